"""The search for the sentences that cover most: greedy, then swaps."""

from typing import NamedTuple

import numpy as np

from fasttopic.kernels import coverage
from fasttopic.summarizers.budget import Selection

_MOST_SWAPS = 40  # in a longer summary, one swap gains too little for its time


class Choice(NamedTuple):
    """Sentences in the order chosen, and what each added."""

    picks: np.ndarray
    gains: np.ndarray


NOTHING = Choice(np.empty(0, np.int64), np.empty(0))


class Search:
    """Fills a budget. Gains are divided by `sizes`, and are at most `bounds`."""

    def __init__(
        self,
        candidates: coverage.Candidates,
        budget: Selection,
        sizes: np.ndarray,
        bounds: np.ndarray,
    ) -> None:
        self._candidates, self._budget = candidates, budget
        self._sizes, self._bounds = sizes, bounds

    def extend(self, picks: np.ndarray, allowed: np.ndarray, by_rate: bool = True) -> Choice:
        """Add allowed sentences to `picks`, by gain per size or else by gain alone."""
        sizes = self._sizes if by_rate else np.ones_like(self._sizes)
        chosen, gains = np.empty(len(sizes), np.int64), np.empty(len(sizes))
        chosen[: len(picks)] = picks
        n_chosen = coverage.fill(
            self._candidates,
            self._budget.costs,
            sizes,
            np.where(allowed, self._bounds / sizes, -1),
            self._candidates.values.copy(),
            chosen,
            gains,
            len(picks),
            self._budget.room,
            self._budget.may_overflow,
        )
        return Choice(chosen[:n_chosen], gains[:n_chosen])

    def swap(self, choice: Choice, allowed: np.ndarray) -> Choice:
        """Give up each pick in turn, last first, for whatever then adds more than it did.

        Greed by rate leaves part of the budget unused, which a longer sentence can often take.
        """
        for pick in choice.picks[::-1][:_MOST_SWAPS]:
            others = allowed.copy()
            others[pick] = False
            rival = self.extend(choice.picks[choice.picks != pick], others, by_rate=False)
            if rival.gains.sum() > choice.gains.sum():
                choice = rival
        return choice
