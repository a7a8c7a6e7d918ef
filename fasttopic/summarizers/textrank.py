"""TextRank, by Mihalcea and Tarau."""

from dataclasses import dataclass

import numpy as np

from fasttopic.summarizers.budget import Selection
from fasttopic.summarizers.graph import rank_sentences
from fasttopic.summarizers.method import Method, Task

_DAMPING = 0.85
_SERIES_LENGTH = 10  # edges are then right to 1e-6 with sentences of up to 100 terms


@dataclass(frozen=True, kw_only=True)
class TextRank(Method):
    """PageRank over sentences linked by the terms they share.

    An edge weighs the number of shared terms over the sum of the logarithms of the two lengths.
    """

    def select(self, task: Task) -> Selection:
        sentences = task.sentences
        log_lengths = np.log(np.maximum(sentences.n_terms, 2))  # log 1 would divide by zero
        scales = _factor_reciprocal_sums(log_lengths)
        visits = rank_sentences(sentences.counts.sign(), scales, np.ones(len(sentences)), _DAMPING)
        return task.new_selection().add_by_rank(visits)


def _factor_reciprocal_sums(values: np.ndarray) -> np.ndarray:
    """Rows f such that f[i] · f[j] = 1 / (values[i] + values[j]), for positive values.

    With r(x) = (x - c) / (x + c), 1 / (a + b) is 2c / ((a + c) (b + c)) times the geometric series
    in r(a) r(b), which falls fastest when c is the geometric middle of the values.
    """
    middle = np.sqrt(values.min() * values.max())
    powers = np.vander((values - middle) / (values + middle), _SERIES_LENGTH, increasing=True)
    return powers * (np.sqrt(2 * middle) / (values + middle))[:, None]
