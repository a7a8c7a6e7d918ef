"""Budgeted maximum coverage of weighted concepts."""

from typing import NamedTuple

import numpy as np

from fasttopic.kernels.jit import inlined, kernel

#: A pass accepts any sentence whose rate is within this factor of the best possible.
NEARLY_BEST = 0.99


class Candidates(NamedTuple):
    """Sentences as CSR rows of concepts, sorted within a row, with their terms first."""

    indptr: np.ndarray  # (sentences + 1,) int32
    concepts: np.ndarray  # (entries,) int32
    counts: np.ndarray  # (entries,) int32
    n_terms: np.ndarray  # (sentences,) how many of a row's concepts are terms
    values: np.ndarray  # (concepts,) the worth of a concept's first occurrence in the summary
    decays: np.ndarray  # (concepts,) each further occurrence is worth this share of the last
    bonuses: np.ndarray  # (sentences,) worth apart from concepts


@inlined
def gain_of(candidates: Candidates, worth: np.ndarray, sentence: int, take: bool) -> float:
    """What a sentence adds, given the `worth` of each concept's next occurrence.

    If `take`, the sentence is added: `worth` is lowered in place.
    """
    gain = candidates.bonuses[sentence]
    for entry in range(candidates.indptr[sentence], candidates.indptr[sentence + 1]):
        concept = candidates.concepts[entry]
        value = worth[concept]
        for _ in range(candidates.counts[entry]):
            gain += value
            value *= candidates.decays[concept]
        if take:
            worth[concept] = value
    return gain


@inlined
def repeats(candidates: Candidates, first: int, second: int) -> bool:
    """Whether two sentences have nearly the same terms, or one has most of the other's."""
    n_first, n_second = candidates.n_terms[first], candidates.n_terms[second]
    i = j = shared = 0
    while i < n_first and j < n_second:
        one = candidates.concepts[candidates.indptr[first] + i]
        other = candidates.concepts[candidates.indptr[second] + j]
        shared += one == other
        i += one <= other
        j += one >= other
    alike = shared > 0 and 2 * shared >= 0.8 * (n_first + n_second)
    return alike or (shared >= 6 and (shared >= 0.7 * n_first or shared >= 0.7 * n_second))


@kernel
def fill(
    candidates: Candidates,
    costs: np.ndarray,
    sizes: np.ndarray,
    bounds: np.ndarray,
    worth: np.ndarray,
    picks: np.ndarray,
    gains: np.ndarray,
    n_picks: int,
    room: int,
    may_overflow: bool,
) -> int:
    """Extend `picks[:n_picks]` greedily by gain per size, and return how many there are then.

    Gains only fall as the summary grows, so a rate once computed bounds all later ones. Each pass
    looks only at sentences whose bound is near the highest (Badanidiyuru and Vondrák 2014), which
    needs no heap and keeps long summaries near linear.

    Args:
        costs: (sentences,) what each takes from `room`, the budget before any pick.
        sizes: (sentences,) what each gain is divided by.
        bounds: (sentences,) upper bounds on gain / size, negative to bar one. Overwritten.
        worth: (concepts,) a copy of `candidates.values`. Overwritten.
        picks, gains: (sentences,) filled in with the choices and what each added.
    """
    for place in range(n_picks):
        gains[place] = gain_of(candidates, worth, picks[place], True)
        bounds[picks[place]] = -1
        room -= costs[picks[place]]
    threshold = np.inf
    while threshold >= 0 and room > 0:
        highest = -1.0
        for sentence in range(len(bounds)):
            if room <= 0 or (costs[sentence] > room and not may_overflow):
                continue
            if bounds[sentence] >= threshold:
                bounds[sentence] = gain_of(candidates, worth, sentence, False) / sizes[sentence]
            if bounds[sentence] >= threshold:
                bounds[sentence] = -1
                place = 0
                while place < n_picks and not repeats(candidates, picks[place], sentence):
                    place += 1
                if place == n_picks:
                    picks[place], gains[place] = (
                        sentence,
                        gain_of(candidates, worth, sentence, True),
                    )
                    n_picks += 1
                    room -= costs[sentence]
            if bounds[sentence] > highest:
                highest = bounds[sentence]
        threshold = highest * NEARLY_BEST
    return n_picks
