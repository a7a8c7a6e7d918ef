"""Which documents and sentences bear on the query."""

import numpy as np
from scipy.sparse import csr_array

from fasttopic.summarizers.coverage.concepts import mark_entries
from fasttopic.summarizers.method import Task

# Words that say how to answer and not what about.
_ASKING = (
    "describe discuss explain include provide identify give list note summarize summarise summary "
    "tell information details happen story plot article document text"
)
_ASKING_WEIGHT = 0.1
_ON_SUBJECT = 0.35  # share of the best documents' relevance
_RELATED = 0.12  # share of the best documents' likeness to one another
_WINDOW = np.exp(-np.abs(np.arange(-12, 13)) / 4)


def weigh_query(task: Task) -> np.ndarray:
    """A weight for each term: 1 if it is in the query or the title, 2 if in both."""
    vocabulary = task.sentences.vocabulary
    query, title, asking = vocabulary.count([task.query or "", task.title or "", _ASKING]).toarray()
    if task.query and not query.any():
        task.warn_of_unmatched_query()
    return np.minimum(query, 1) * np.where(asking, _ASKING_WEIGHT, 1) + np.minimum(title, 1)


def find_subject(counts: csr_array, query: np.ndarray, can_fill: np.ndarray) -> np.ndarray:
    """Which documents (rows of `counts`) are on the query's subject.

    The query's words find some by BM25, and the words that those share find the rest. Neither
    step discounts common words much, or a folder on one subject would split along its rare ones.
    `can_fill` is each document's length in budgets: too little text is widened to related text.
    """
    n_documents = counts.shape[0]
    if n_documents == 1 or query.max() < 1:
        return np.ones(n_documents, bool)
    presence = mark_entries(counts)
    document_frequency = presence.sum(axis=0)
    idf = np.log1p(n_documents / document_frequency)
    lengths = counts.sum(axis=1)
    row = np.repeat(np.arange(n_documents), np.diff(counts.indptr))

    saturation = 1.2 * (0.25 + 0.75 * lengths / lengths.mean())
    burstiness = np.sqrt(counts.sum(axis=0) / document_frequency)  # subject words come in runs
    term_weights = (query * idf * burstiness)[counts.indices]
    bm25 = np.bincount(
        row, term_weights * counts.data / (counts.data + saturation[row]), n_documents
    )
    match = bm25 / bm25.max()
    seeds = match**4 / (match**4).sum()

    weights = np.log1p(counts.data) * idf[counts.indices]
    weights /= np.sqrt(np.bincount(row, weights**2))[row]
    vectors = csr_array((weights, counts.indices, counts.indptr), counts.shape)
    likeness = vectors @ ((seeds @ vectors) * (seeds @ presence) ** 2)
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

    def __init__(self, counts: csr_array, query: np.ndarray, in_play: np.ndarray) -> None:
        presence = mark_entries(counts)
        idf = np.log((in_play.sum() + 1) / (in_play @ presence + 0.5))
        self.strength = min(query.max(), 1.0)
        self.match = self.scale(np.sqrt(presence @ query) * in_play)
        rarity = np.minimum(query, 1) * idf
        covered = presence @ rarity * in_play / (rarity.sum() or 1)
        self.rare_match = self.scale(covered)
        reach = len(_WINDOW) // 2
        self.nearby = self.scale(np.convolve(self.match, _WINDOW)[reach:-reach])
        evidence = covered**3
        self.answers = self.strength * covered * evidence / (evidence.sum() or 1)

    def scale(self, values: np.ndarray) -> np.ndarray:
        """Values scaled so that the largest is the query's strength."""
        return values * (self.strength / (values.max() or 1))
