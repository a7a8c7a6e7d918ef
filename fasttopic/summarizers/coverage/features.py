"""What predicts that a person's summary holds a concept. Each feature has one fitted weight."""

import re
from collections.abc import Sequence

import numpy as np

from fasttopic.summarizers.coverage.concepts import Concepts
from fasttopic.summarizers.coverage.relevance import Relevance
from fasttopic.summarizers.method import Task
from fasttopic.text.layout import count_quotation_marks
from fasttopic.text.sentences import Sentences
from fasttopic.text.vocabulary import Tokens

Columns = dict[str, np.ndarray]

# Kinds of English word that summaries use more, or much less, than their sources do.
_KINDS = {
    "and": "and",
    "says": "said says say told",
    "first_person": "i me my we us our you your",
    "weekday": "monday tuesday wednesday thursday friday saturday sunday today yesterday tomorrow "
    "tonight here",
}
_YEAR = re.compile(r"(?:19|20)\d\d")
_CAPITAL = re.compile(" [A-Z]")


def describe_concepts(
    task: Task,
    concepts: Concepts,
    in_play: np.ndarray,
    relevance: Relevance,
    topics: Sequence[np.ndarray],
) -> Columns:
    """The features of every concept, counting only the sentences that are `in_play` (0 or 1).

    `topics` has a (sentences, topics) matrix for each topic model.
    """
    sentences, left, right = task.sentences, concepts.left, concepts.right
    n_terms, n_words = len(sentences.vocabulary), len(concepts.words)
    frequency = concepts.presence @ in_play
    log_frequency = np.log(np.maximum(frequency, 1))
    log_documents = np.log(np.maximum(_count_documents(sentences, concepts, in_play), 1))
    has_term = concepts.has_term
    kinds = _mark_kinds(sentences, concepts)
    of_kind = {name: kind[left] | kind[right] for name, kind in kinds.items()}

    def context(values: np.ndarray) -> np.ndarray:
        """How far a concept's sentences are from the average, shrunk if it has few."""
        centred = (values - (values * in_play).sum() / in_play.sum()) * in_play
        return concepts.presence @ centred / (frequency + 1)

    def of_its_terms(values: np.ndarray) -> np.ndarray:
        values = values[:n_words] * has_term[:n_words]
        return values[left] + values[right]

    def through_topics(values: np.ndarray) -> np.ndarray:
        """Each sentence's value replaced by the mean value of its topics."""
        spread = np.zeros(len(sentences))
        for mixture in topics:
            sums, sizes = np.einsum("cs,sk->ck", [values * in_play, in_play], mixture)
            spread += np.einsum("sk,k->s", mixture, sums / (sizes + 1e-9)) / len(topics)
        return spread * in_play

    headlines = (sentences.cluster.documents[i].title for i in set(sentences.document[in_play > 0]))
    in_headlines = concepts.count_texts_with(filter(None, headlines))
    in_query = concepts.count_texts_with([task.query or ""]) * relevance.strength
    lead = 1 / (1 + sentences.position)
    lead_context, nearby_context = context(lead), context(relevance.nearby)
    n_tokens = np.bincount(sentences.tokens.rows, minlength=len(sentences))
    terms = concepts.terms
    breadth = terms @ log_documents[:n_terms] / np.maximum(np.diff(terms.indptr), 1)
    capitals = [0 if text.isupper() else len(_CAPITAL.findall(text)) for text in sentences.texts]
    selection = task.new_selection()
    compression = (selection.costs * in_play).sum() / selection.room
    return {
        "base": np.ones(len(concepts)),
        "compression": np.full(len(concepts), np.log(max(compression, 1))),
        "pair": concepts.is_pair,
        "stop_words_only": ~has_term,
        "sentences": log_frequency,
        "documents": log_documents,
        "rarer_word": np.minimum(log_frequency[left], log_frequency[right]) * concepts.is_pair,
        "in_query": in_query * has_term,
        "in_headlines": np.log1p(in_headlines) * has_term,
        **of_kind,
        "context_late": context(np.log1p(sentences.position)),
        "context_lead_if_generic": lead_context * (1 - relevance.strength),
        "context_quoted": context(np.array(list(map(count_quotation_marks, sentences.texts))) > 0),
        "context_says": context(concepts.counts @ of_kind["says"] > 0),
        "context_weekday": context(concepts.counts @ of_kind["weekday"] > 0) * relevance.strength,
        "context_capitals": context(capitals / sentences.n_words) * relevance.strength,
        "context_stop_words": context(1 - sentences.n_terms / np.maximum(n_tokens, 1)),
        "context_breadth": context(breadth / max(breadth.max(), 0.1)),
        "context_query": context(relevance.match),
        "context_near_query": nearby_context,
        "terms_near_query": of_its_terms(nearby_context),
        "topics_of_query": context(relevance.scale(through_topics(relevance.rare_match))),
        "topics_of_leads": context(through_topics(lead)),
    }


def _count_documents(sentences: Sentences, concepts: Concepts, in_play: np.ndarray) -> np.ndarray:
    counts = concepts.counts
    rows = np.repeat(np.arange(len(sentences)), np.diff(counts.indptr))
    entries = Tokens(counts.indices, sentences.document[rows], len(sentences.cluster.documents))
    return entries.where(in_play[rows] > 0).count_texts(len(concepts))


def _mark_kinds(sentences: Sentences, concepts: Concepts) -> Columns:
    """Which single words are of each kind."""
    marks = np.zeros((len(_KINDS), len(concepts.words)), bool)
    if sentences.vocabulary.options.language == "en":
        found = sentences.vocabulary.encode(_KINDS.values(), sentences.stop_words)
        found = found.below(len(concepts.words))
        marks[found.rows, found.ids] = True
    years = np.array([len(word) == 4 and bool(_YEAR.match(word)) for word in concepts.words])
    return {**dict(zip(_KINDS, marks, strict=True)), "year": years}
