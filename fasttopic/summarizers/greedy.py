"""Greedy selection for methods whose scores change with every pick."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.sparse import csr_array

from fasttopic.summarizers.budget import Selection

#: Picks that are made one at a time. Later rounds grow the summary by one part in this many.
EXACT_PICKS = 100
_ALL = slice(None)


def pick_greedily(
    selection: Selection, score: Callable[[], np.ndarray], among: np.ndarray | slice = _ALL
) -> Iterator[int]:
    """Fill `selection` with the best sentences that fit, yielding each for the caller to take in.

    `score` gives every sentence's score as things stand. Calling it for each pick of a long summary
    would take quadratic time, so after EXACT_PICKS its result serves a growing number of picks.
    """
    unchosen = np.zeros(len(selection.costs), bool)
    unchosen[among] = True
    while len(candidates := np.flatnonzero(unchosen & selection.fits(selection.costs))):
        scores = score()[candidates]
        for _ in range(min(1 + len(selection.picks) // EXACT_PICKS, len(candidates))):
            best = scores.argmax()
            sentence = int(candidates[best])
            if selection.fits(selection.costs[sentence]):
                selection.add(sentence, scores[best])
                unchosen[sentence] = False
                yield sentence
            scores[best] = -np.inf


def fill_in_order(selection: Selection) -> Selection:
    """Spend what is left of the budget on the first sentences that fit, at the lowest score yet."""
    lowest = min((pick.score for pick in selection.picks), default=0)
    spare = selection.fits(selection.costs)
    spare[[pick.sentence for pick in selection.picks]] = False
    for sentence in np.flatnonzero(spare).tolist():
        if selection.fits(selection.costs[sentence]):
            selection.add(sentence, lowest)
    return selection


def row_of(matrix: csr_array, row: int) -> tuple[np.ndarray, np.ndarray]:
    """The columns and values of one row, without the cost of SciPy's indexing."""
    entries = slice(matrix.indptr[row], matrix.indptr[row + 1])
    return matrix.indices[entries], matrix.data[entries]
