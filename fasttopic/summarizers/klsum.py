"""KLSum, by Haghighi and Vanderwende."""

from dataclasses import dataclass

import numpy as np

from fasttopic.errors import check_number
from fasttopic.summarizers.budget import Selection
from fasttopic.summarizers.greedy import pick_greedily, row_of
from fasttopic.summarizers.method import Method, Task, option


@dataclass(frozen=True, kw_only=True)
class KLSum(Method):
    """Sentences that bring the summary's distribution of terms closest to the documents'.

    Each step takes the sentence that most lowers KL(documents || summary); that fall is its score.
    """

    smoothing: float = option(0.1, "Added to the summary's count of every term.")

    def __post_init__(self) -> None:
        check_number("smoothing", self.smoothing, 1e-6, 1000)

    def select(self, task: Task) -> Selection:
        counts, n_terms = task.sentences.counts, task.sentences.n_terms
        shares = counts.sum(axis=0) / counts.sum()
        in_summary = np.full(len(shares), float(self.smoothing))
        log_growth = counts.astype(np.float64)

        def fall_in_divergence() -> np.ndarray:
            np.log1p(counts.data / in_summary[counts.indices], out=log_growth.data)
            return log_growth @ shares - np.log1p(n_terms / in_summary.sum())

        selection = task.new_selection()
        for sentence in pick_greedily(selection, fall_in_divergence):
            terms, occurrences = row_of(counts, sentence)
            in_summary[terms] += occurrences
        return selection
