"""Budgeted maximum coverage of weighted concepts."""

from typing import NamedTuple

import numpy as np

from fasttopic.kernels.jit import inlined, kernel

#: A pass accepts any sentence whose rate is within this factor of the best possible.
NEARLY_BEST = 0.99
#: So many of the latest picks are always compared with a new one.
RECENT_PICKS = 64


class Candidates(NamedTuple):
    """Sentences as CSR rows of concepts, sorted within a row, with their terms first."""

    indptr: np.ndarray  # (sentences + 1,) int32
    concepts: np.ndarray  # (entries,) int32
    counts: np.ndarray  # (entries,) int32
    n_terms: np.ndarray  # (sentences,) how many of a row's concepts are terms
    values: np.ndarray  # (concepts,) the worth of a concept's first occurrence in the summary
    decays: np.ndarray  # (concepts,) each further occurrence is worth this share of the last
    bonuses: np.ndarray  # (sentences,) worth apart from concepts


class Likeness(NamedTuple):
    """What decides, beside their terms, whether sentences are repeats. Each is (sentences,)."""

    wording: np.ndarray  # the first sentence with the very same tokens: always a repeat
    facts: np.ndarray  # sentences that differ here are otherwise never repeats
    source: np.ndarray  # nor are sentences that agree here


class State(NamedTuple):
    """The state of one search, which `fill` changes in place."""

    picks: np.ndarray  # (sentences,) the choices, in order
    gains: np.ndarray  # (sentences,) what each added
    bounds: np.ndarray  # (sentences,) upper bounds on gain / size, negative to bar a sentence
    is_said: np.ndarray  # (sentences,) by wording; starts as False
    worth: np.ndarray  # (concepts,) of the next occurrence; starts as `Candidates.values`
    holder: np.ndarray  # (concepts,) the latest pick with the concept; starts as -1


@inlined
def gain_of(candidates: Candidates, state: State, sentence: int, take: bool) -> float:
    """What a sentence adds. If `take`, its concepts become covered."""
    gain = candidates.bonuses[sentence]
    for entry in range(candidates.indptr[sentence], candidates.indptr[sentence + 1]):
        concept = candidates.concepts[entry]
        value = state.worth[concept]
        for _ in range(candidates.counts[entry]):
            gain += value
            value *= candidates.decays[concept]
        if take:
            state.worth[concept], state.holder[concept] = value, sentence
    return gain


@inlined
def are_alike(candidates: Candidates, first: int, second: int) -> bool:
    """Whether two sentences have nearly the same terms, or one has most of the other's."""
    n_first, n_second = candidates.n_terms[first], candidates.n_terms[second]
    i = j = shared = 0
    while i < n_first and j < n_second:
        one = candidates.concepts[candidates.indptr[first] + i]
        other = candidates.concepts[candidates.indptr[second] + j]
        shared += one == other
        i += one <= other
        j += one >= other
    if shared > 0 and 2 * shared >= 0.8 * (n_first + n_second):
        return True
    return shared >= 6 and (shared >= 0.7 * n_first or shared >= 0.7 * n_second)


@inlined
def is_repeat(
    candidates: Candidates, likeness: Likeness, state: State, n_picks: int, sentence: int
) -> bool:
    """Whether a sentence repeats a pick.

    Comparing it with every pick would make long summaries quadratic. Beyond the recent picks, it is
    compared with the latest holder of each of its concepts: a repeat shares the rare ones too.
    """
    start, end = candidates.indptr[sentence], candidates.indptr[sentence + 1]
    n_recent = n_picks if n_picks < RECENT_PICKS else RECENT_PICKS
    for i in range(-n_recent, end - start):
        pick = state.picks[n_picks + i] if i < 0 else state.holder[candidates.concepts[start + i]]
        if (
            pick >= 0
            and likeness.facts[pick] == likeness.facts[sentence]
            and likeness.source[pick] != likeness.source[sentence]
            and are_alike(candidates, pick, sentence)
        ):
            return True
    return state.is_said[likeness.wording[sentence]]


@kernel
def fill(
    candidates: Candidates,
    likeness: Likeness,
    costs: np.ndarray,
    sizes: np.ndarray,
    state: State,
    n_picks: int,
    room: int,
    may_overflow: bool,
) -> int:
    """Extend the first `n_picks` greedily by gain per size, and return how many there are then.

    Gains only fall as the summary grows, so a rate once computed bounds all later ones. Each pass
    looks only at sentences whose bound is near the highest (Badanidiyuru and Vondrák 2014), which
    needs no heap and keeps long summaries near linear.

    Args:
        costs: (sentences,) what each takes from `room`, the budget before any pick.
        sizes: (sentences,) what each gain is divided by.
    """
    picks, gains, bounds = state.picks, state.gains, state.bounds
    for place in range(n_picks):
        gains[place] = gain_of(candidates, state, picks[place], True)
        state.is_said[likeness.wording[picks[place]]] = True
        room -= costs[picks[place]]
    threshold = np.inf
    while threshold >= 0 and room > 0:
        highest = -1.0
        for sentence in range(len(bounds)):
            if room <= 0 or (costs[sentence] > room and not may_overflow):
                continue
            if bounds[sentence] >= threshold:
                bounds[sentence] = gain_of(candidates, state, sentence, False) / sizes[sentence]
            if bounds[sentence] >= threshold:
                bounds[sentence] = -1
                if not is_repeat(candidates, likeness, state, n_picks, sentence):
                    picks[n_picks] = sentence
                    gains[n_picks] = gain_of(candidates, state, sentence, True)
                    state.is_said[likeness.wording[sentence]] = True
                    n_picks += 1
                    room -= costs[sentence]
            if bounds[sentence] > highest:
                highest = bounds[sentence]
        threshold = highest * NEARLY_BEST
    return n_picks
