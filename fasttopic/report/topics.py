"""The topics of some documents as people read them: words, share and best sentence."""

import inspect
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from scipy.sparse import csc_array, csr_array

import fasttopic
from fasttopic.corpus.files import as_cluster
from fasttopic.errors import check_choice, check_integer
from fasttopic.models.base import TopicModel, Words
from fasttopic.models.checks import check_topics
from fasttopic.parallel import Progress
from fasttopic.report.choices import MODELS, MOST_TOPICS_UNASKED, UNITS
from fasttopic.text.options import TextOptions
from fasttopic.text.sentences import Sentences, find_sentences
from fasttopic.text.vocabulary import Tokens

_NEGLIGIBLE = 1e-7  # a word this unlikely is not listed, however few the topic has
_MOST_RESTARTS = 20
_RESTART_WORK = 150_000  # entries × topics, over all restarts
_ROWS_PER_TOPIC = 2  # with fewer, each topic only copies a row
_WORDS_MATCHED = 20  # of a topic's, when its best sentence is sought
_FULL_SENTENCE = 12  # terms; a shorter sentence gains nothing by being short
_LONGEST_SHOWN = 400  # characters of a sentence
_CONTROL_CODE = re.compile(r"[\x00-\x1f\x7f-\x9f]")  # a terminal would obey it


@dataclass(frozen=True)
class Outline:
    """What a model alone tells of a topic.

    Attributes:
        number: Its row in the model's `components_`.
        share: The part of all tokens that it accounts for.
        words: Its likeliest words.
    """

    number: int
    share: float
    words: tuple[str, ...]


@dataclass(frozen=True)
class Topic(Outline):
    """A topic with the sentence that shows it best, and the id of that sentence's document."""

    sentence: str
    document: str


@dataclass(frozen=True, eq=False, repr=False)
class Topics:
    """A fitted model with its topics described, the largest first.

    Attributes:
        model: It holds its vocabulary, so `model.save(path)` stores both.
        unit: What a row of `model.doc_topic_` is: "document", "paragraph" or "sentence".
    """

    topics: tuple[Topic, ...]
    model: TopicModel
    unit: str

    def __repr__(self) -> str:
        return "\n\n".join(map(_describe, self.topics))


def find_topics(
    documents: Any,
    n_topics: int | None = None,
    *,
    model: str = "plsa",
    unit: str = "auto",
    n_words: int = 10,
    progress: Progress | None = None,
    **options: Any,
) -> Topics:
    """Fit a topic model to raw documents, and describe each topic.

    Args:
        documents: As for `summarize`.
        n_topics: By default 10, or fewer for under 200 sentences.
        model: "plsa" or "lda".
        unit: The text that has one mixture of topics. "auto" is the largest of "document",
            "paragraph" and "sentence" of which there are two for each topic.
        n_words: How many words describe a topic.
        progress: Called with the work done and its total while the model is fitted.
        **options: The text options of `summarize`, and the model's own, such as `random_state`.
    """
    check_choice("model", model, MODELS)
    check_choice("unit", unit, ("auto", *UNITS))
    check_integer("n_words", n_words)
    if n_topics is not None:
        check_topics(n_topics)
    model_class = getattr(fasttopic, model.upper())
    text_names = [field.name for field in fields(TextOptions)]
    known = [*inspect.signature(model_class).parameters, *text_names]
    for name in options:
        check_choice(f"an option of {model}", name, known)
    text = TextOptions(**{name: options.pop(name) for name in text_names if name in options})

    sentences = find_sentences(as_cluster(documents), text)
    n_topics = n_topics or suitable_topic_count(sentences)
    if unit == "auto":
        enough = _ROWS_PER_TOPIC * n_topics
        plentiful = (u for u in UNITS if len(np.unique(_rows(sentences, u))) >= enough)
        unit = next(plentiful, "sentence")
    counts = _counts(sentences, unit)
    if model == "plsa":
        options.setdefault("n_restarts", suitable_restarts(counts, n_topics))
    fitted = model_class(n_topics, **options).fit(counts, progress=progress)
    fitted.vocabulary_ = sentences.vocabulary
    outlines = outline_topics(fitted, sentences.vocabulary, n_words)
    topics = _with_best_sentences(outlines, fitted, sentences, _rows(sentences, unit))
    return Topics(tuple(topics), fitted, unit)


def suitable_topic_count(sentences: Sentences) -> int:
    """The rule of thumb for clusters, the root of half the items, up to what a reader takes in."""
    return min(round(math.sqrt(len(sentences) / 2)), len(sentences.vocabulary), MOST_TOPICS_UNASKED)


def suitable_restarts(counts: csr_array, n_topics: int) -> int:
    """Many for little text, where EM often ends in a poor optimum and they cost next to nothing."""
    return min(max(_RESTART_WORK // (counts.nnz * n_topics), 1), _MOST_RESTARTS)


def outline_topics(model: TopicModel, vocabulary: Words, n_words: int) -> list[Outline]:
    """Each topic's share of the training tokens and its likeliest words, the largest first."""
    top_words = model.top_words(vocabulary, n_words)
    sizes = (model.components_ > _NEGLIGIBLE).sum(axis=1)
    tokens = np.einsum("d,dk->k", model.doc_lengths_, model.doc_topic_)
    shares = (tokens / tokens.sum()).tolist()
    return [
        Outline(number, shares[number], tuple(top_words[number][: sizes[number]]))
        for number in np.argsort(-tokens, kind="stable").tolist()
    ]


def _rows(sentences: Sentences, unit: str) -> np.ndarray:
    """The row of the count matrix that each sentence goes to."""
    if unit == "document":
        return sentences.document
    if unit == "sentence":
        return np.arange(len(sentences))
    begins = (np.diff(sentences.document) != 0) | (np.diff(sentences.block) != 0)
    return np.concatenate([[0], begins.cumsum()])


def _counts(sentences: Sentences, unit: str) -> csr_array:
    if unit == "paragraph":
        rows = _rows(sentences, unit)
        tokens = Tokens(sentences.tokens.ids, rows[sentences.tokens.rows], rows[-1] + 1)
        return tokens.counts(len(sentences.vocabulary))
    return sentences.counts if unit == "sentence" else sentences.document_counts


def _with_best_sentences(
    outlines: list[Outline], model: TopicModel, sentences: Sentences, rows: np.ndarray
) -> Iterator[Topic]:
    """Give each topic a sentence that is rich in its words, reads well, and is its own."""
    from fasttopic.summarizers.coverage.readability import rate_sentences

    presence = csc_array(sentences.counts > 0, dtype=np.float32)
    scale = 0.5 ** rate_sentences(sentences) / np.sqrt(sentences.n_terms.clip(_FULL_SENTENCE))
    n_matched = min(_WORDS_MATCHED, presence.shape[1])
    for outline in outlines:
        probabilities = model.components_[outline.number]
        top = np.argpartition(probabilities, -n_matched)[-n_matched:]
        richness = presence[:, top] @ np.sqrt(probabilities[top])
        best = int(np.argmax(richness * scale * model.doc_topic_[rows, outline.number]))
        scale[best] *= 1e-3  # it comes again only for a topic that has no other
        document = sentences.cluster.documents[sentences.document[best]]
        yield Topic(**vars(outline), sentence=sentences.texts[best], document=str(document.id))


def _describe(topic: Topic) -> str:
    sentence = topic.sentence[:_LONGEST_SHOWN] + "…" * (len(topic.sentence) > _LONGEST_SHOWN)
    heading = f"Topic {topic.number} ({topic.share:.1%}): {', '.join(topic.words)}"
    example = _CONTROL_CODE.sub("\ufffd", f"{sentence} [{topic.document}]")
    return f"{heading}\n    {example}"
