"""The search for the sentences that cover most: greedy, then swaps."""

from dataclasses import dataclass, replace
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


@dataclass(frozen=True)
class Search:
    """Fills a budget. Gains are divided by `sizes`, and are at most `bounds`."""

    candidates: coverage.Candidates
    likeness: coverage.Likeness
    budget: Selection
    sizes: np.ndarray
    bounds: np.ndarray

    def extend(self, picks: np.ndarray, allowed: np.ndarray) -> Choice:
        """Add allowed sentences to `picks`, greedily."""
        n_sentences, values = len(self.sizes), self.candidates.values
        state = coverage.State(
            picks=np.resize(picks, n_sentences),
            gains=np.empty(n_sentences),
            bounds=np.where(allowed, self.bounds / self.sizes, -1),
            is_said=np.zeros(n_sentences, bool),
            worth=values.copy(),
            holder=np.full(len(values), -1, np.int64),
        )
        budget = self.budget
        problem = self.candidates, self.likeness, budget.costs, self.sizes
        n_picks = coverage.fill(*problem, state, len(picks), budget.room, budget.may_overflow)
        return Choice(state.picks[:n_picks], state.gains[:n_picks])

    def swap(self, choice: Choice, allowed: np.ndarray) -> Choice:
        """Give up each pick in turn, last first, for whatever then adds more than it did.

        Greed by rate leaves part of the budget unused, which a longer sentence can often take.
        """
        by_gain_alone = replace(self, sizes=np.ones_like(self.sizes))
        for pick in choice.picks[::-1][:_MOST_SWAPS]:
            others = allowed.copy()
            others[pick] = False
            rival = by_gain_alone.extend(choice.picks[choice.picks != pick], others)
            if rival.gains.sum() > choice.gains.sum():
                choice = rival
        return choice
