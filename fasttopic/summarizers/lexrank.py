"""Continuous LexRank, by Erkan and Radev, and its query-biased form, by Otterbacher and both."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from fasttopic.errors import check_number
from fasttopic.summarizers.budget import Selection
from fasttopic.summarizers.graph import rank_sentences
from fasttopic.summarizers.method import Method, Task, option


@dataclass(frozen=True, kw_only=True)
class LexRank(Method):
    """PageRank over sentences linked by tf-idf cosine, drawn towards the query if there is one."""

    query = "used"

    damping: float = option(0.85, "Chance of following an edge; lower keeps closer to the query.")

    def __post_init__(self) -> None:
        check_number("damping", self.damping, 0, 0.99)

    def select(self, task: Task) -> Selection:
        counts = task.sentences.counts
        n_sentences = len(task.sentences)
        idf = np.log((n_sentences + 1) / (np.bincount(counts.indices) + 0.5))
        prior = np.ones(n_sentences)
        if task.query:
            asked = task.sentences.vocabulary.count([task.query]).toarray()[0]
            if asked.any():
                prior = counts.log1p() @ (np.log1p(asked) * idf)
            else:
                task.warn_of_unmatched_query()
        vectors = _unit_rows(counts, idf)
        visits = rank_sentences(vectors, np.ones((n_sentences, 1)), prior, self.damping)
        return task.new_selection().add_by_rank(visits)


def _unit_rows(counts: csr_array, idf: np.ndarray) -> csr_array:
    """tf-idf vectors of length 1, so that their products are cosines."""
    vectors = counts.astype(np.float64)
    vectors.data *= idf[vectors.indices]
    vectors.data /= np.sqrt(vectors.power(2).sum(axis=1)).repeat(np.diff(vectors.indptr))
    return vectors
