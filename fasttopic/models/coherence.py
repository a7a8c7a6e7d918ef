"""Topic coherence, from how often a topic's top words share a document."""

import numpy as np
from scipy import sparse

from fasttopic.errors import check_choice, check_integer

MAX_WORDS = 1000
#: Added to the probability of a pair, so that its logarithm is finite. gensim adds the same.
EPSILON = 1e-12


def coherence(counts: sparse.csr_array, topics: np.ndarray, measure: str) -> np.ndarray:
    """Return each topic's mean score over the pairs of its words.

    Args:
        counts: The reference documents, as `check_counts` returns them.
        topics: (topics, top words), columns of `counts`, the heaviest first.
        measure: "npmi" or "umass".
    """
    check_choice("measure", measure, _MEASURES)
    later, earlier = np.tril_indices(check_integer("n_words", topics.shape[1], 2, MAX_WORDS), -1)
    present = counts.sign().tocsc()
    scores = np.empty(len(topics))
    for topic, columns in enumerate(topics):
        words = present[:, columns]
        together = (words.T @ words).toarray() / max(counts.shape[0], 1)
        alone = together.diagonal()
        pairs = _MEASURES[measure](together[later, earlier], alone[later], alone[earlier])
        scores[topic] = pairs.mean()
    return scores


def _npmi(both: np.ndarray, later: np.ndarray, earlier: np.ndarray) -> np.ndarray:
    """Pointwise mutual information, scaled to lie from -1 (also for an absent word) to 1."""
    with np.errstate(divide="ignore"):
        scores = np.log((both + EPSILON) / (later * earlier)) / -np.log(both + EPSILON)
    return np.select([both == 1, later * earlier == 0], [1, -1], scores)


def _umass(both: np.ndarray, later: np.ndarray, earlier: np.ndarray) -> np.ndarray:
    """The log probability of a word given a heavier one; the lowest there is if that is absent."""
    return np.log((both + EPSILON) / np.where(earlier > 0, earlier, 1))


_MEASURES = {"npmi": _npmi, "umass": _umass}
