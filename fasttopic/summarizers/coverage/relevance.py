"""Which documents and sentences bear on the query."""

import numpy as np
from scipy.sparse import csr_array

from fasttopic.summarizers.coverage.concepts import Concepts
from fasttopic.summarizers.method import Task
from fasttopic.text.vocabulary import Vocabulary

# Words that say how to answer and not what about.
_ASKING = (
    "describe discuss explain include provide identify give list note summarize summarise summary "
    "tell information details happen story plot article document text"
)
_ASKING_WEIGHT = 0.1
_ON_SUBJECT = 0.35  # share of the best documents' relevance
_RELATED = 0.12  # share of the best documents' likeness to one another
_AN_ASIDE = 0.5  # share of the query's idf
_HEADING_EVIDENCE = 0.1
_WINDOW = np.exp(-np.abs(np.arange(-12, 13)) / 4)


def weigh_query(task: Task) -> np.ndarray:
    """A weight for each term: 1 if it is in the query or the title, 2 if in both."""
    vocabulary = task.sentences.vocabulary
    query, title, asking = map(vocabulary.options.terms_of, (task.query, task.title, _ASKING))
    weights = np.zeros(len(vocabulary))
    weights[_columns(query & asking, vocabulary)] = _ASKING_WEIGHT
    weights[_columns(query - asking, vocabulary)] = 1
    # A title whose words are mostly not in the text is a label, and says nothing of the subject.
    if 2 * len(known := _columns(title, vocabulary)) >= len(title):
        weights[known] += 1
    return weights


def _columns(terms: set[str], vocabulary: Vocabulary) -> list[int]:
    columns = [vocabulary.columns[term] for term in terms if term in vocabulary.columns]
    if vocabulary.options.language in ("ja", "zh"):  # a word of one character is within pairs
        single = {term for term in terms if len(term) == 1 and not term.isascii()}
        columns += [i for i, term in enumerate(vocabulary.terms) if not single.isdisjoint(term)]
    return columns


def find_sentences_in_play(task: Task, concepts: Concepts, query: np.ndarray) -> np.ndarray:
    """Which sentences the summary may draw on. Warns if the query finds none."""
    sentences, budget = task.sentences, task.new_selection()
    vocabulary, documents = sentences.vocabulary, sentences.cluster.documents
    terms_of = vocabulary.options.terms_of
    asked = terms_of(task.query)
    asked = asked - terms_of(_ASKING) or asked
    if task.query and not _columns(asked, vocabulary):
        titled = np.array([not asked.isdisjoint(terms_of(each.title)) for each in documents])
        if titled[sentences.document].any():
            return titled[sentences.document]
        task.warn_of_unmatched_query()
    if len(documents) == 1 or query.max() < 1:
        return np.ones(len(sentences), bool)

    lengths = np.bincount(sentences.document, budget.costs, len(documents))
    in_play = _find_subject(sentences.document_counts, query, lengths / budget.room)[
        sentences.document
    ]
    # The answer may be an aside in a document about something else.
    rarity = _rarity(
        query, concepts.count_sentences_with_terms(np.ones(len(sentences))), len(sentences)
    )
    found_nowhere_else = rarity * (concepts.count_sentences_with_terms(in_play * 1.0) == 0)
    return in_play | (concepts.terms @ found_nowhere_else > _AN_ASIDE * rarity.sum())


def _rarity(query: np.ndarray, frequency: np.ndarray, n_sentences: float) -> np.ndarray:
    """The idf of the query's terms."""
    return np.minimum(query, 1) * np.log((n_sentences + 1) / (frequency + 0.5))


def _find_subject(counts: csr_array, query: np.ndarray, can_fill: np.ndarray) -> np.ndarray:
    """Which documents (rows of `counts`) are on the query's subject.

    The query's words find some by BM25, and the words that those share find the rest. Neither
    step discounts common words much, or a folder on one subject would split along its rare ones.
    `can_fill` is each document's length in budgets: too little text is widened to related text.
    """
    n_documents, n_terms = counts.shape
    # Sums over the entries, since SciPy's calls would cost a small cluster more than the work.
    row, term = np.repeat(np.arange(n_documents), np.diff(counts.indptr)), counts.indices

    def by_document(values: np.ndarray) -> np.ndarray:
        return np.bincount(row, values, n_documents)

    def by_term(values: np.ndarray | None) -> np.ndarray:
        return np.bincount(term, values, n_terms)

    document_frequency, lengths = by_term(None), by_document(counts.data)
    idf = np.log1p(n_documents / document_frequency)
    burstiness = np.sqrt(by_term(counts.data) / document_frequency)  # subject words come in runs
    saturation = 1.2 * (0.25 + 0.75 * lengths / lengths.mean())
    hits = counts.data / (counts.data + saturation[row])
    bm25 = by_document((query * idf * burstiness)[term] * hits)
    match = bm25 / bm25.max()
    seeds = match**4 / (match**4).sum()

    vectors = np.log1p(counts.data) * idf[term]
    vectors /= np.sqrt(by_document(vectors**2))[row]
    shared = by_term(seeds[row] * vectors) * by_term(seeds[row]) ** 2
    likeness = by_document(vectors * shared[term])
    likeness /= (seeds * likeness).sum()

    relevance = np.sqrt(likeness * (match + 0.1))
    on_subject = relevance > _ON_SUBJECT * (seeds * relevance).sum()
    return on_subject if can_fill[on_subject].sum() >= 2 else on_subject | (likeness > _RELATED)


class Relevance:
    """How each sentence bears on the query. Values are in [0, 1], and 0 without a query.

    Attributes:
        strength: 1 for a query about something, 0 for none, little for "Describe the story".
        match: By how many of the query's words the sentence has.
        rare_match: The same, with rare words counting more.
        nearby: `match`, averaged over the sentences around it.
        answers: Near 1 if it has the query's words and no other sentence does.
    """

    def __init__(
        self, concepts: Concepts, query: np.ndarray, in_play: np.ndarray, is_prose: np.ndarray
    ) -> None:
        presence, frequency = concepts.terms, concepts.count_sentences_with_terms(in_play)
        self.strength = min(query.max(), 1.0)
        self.match = self.scale(np.sqrt(presence @ query) * in_play)
        rarity = _rarity(query, frequency, in_play.sum())
        covered = presence @ rarity * in_play / (rarity.sum() or 1)
        self.rare_match = self.scale(covered)
        reach = len(_WINDOW) // 2
        self.nearby = self.scale(np.convolve(self.match, _WINDOW)[reach:-reach])
        evidence = covered**3 * np.where(is_prose, 1, _HEADING_EVIDENCE)
        stands_out = covered * evidence / (evidence.sum() or 1)
        alone_covers = presence @ (rarity * (frequency == 1)) / (rarity.sum() or 1)
        is_aside = (alone_covers > _AN_ASIDE) & (in_play > 0)
        self.answers = self.strength * np.where(is_aside, covered, stands_out)

    def scale(self, values: np.ndarray) -> np.ndarray:
        """Values scaled so that the largest is the query's strength."""
        return values * (self.strength / (values.max() or 1))
