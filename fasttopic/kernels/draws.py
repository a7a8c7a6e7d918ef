"""Random draws in every lane of a vector, from Blackman and Vigna's generator xoshiro128+."""

from typing import Any

import numpy as np

from fasttopic.kernels.jit import inlined
from fasttopic.kernels.vectors import LANES, load, multiply_add, prefetch, splat, store, to_floats

STATE_WORDS = 4
STRIDE = 2 * LANES  # a cache line of counts


def seed_streams(generator: np.random.Generator, n_streams: int = LANES) -> np.ndarray:
    """Return the (STATE_WORDS, n_streams) int32 state of new streams."""
    return generator.integers(1, 2**32, (STATE_WORDS, n_streams), np.uint32).view(np.int32)


@inlined
def next_uniforms(streams: np.ndarray) -> Any:
    """Advance `streams` (STATE_WORDS, LANES) and return a vector of draws from [0, 1).

    A draw has 24 bits, so its float32 product with a total stays below that total. The first
    running sum above the product therefore exists, and belongs to a topic of positive weight.
    """
    a, b = load(streams, 0), load(streams, LANES)
    c, d = load(streams, 2 * LANES), load(streams, 3 * LANES)
    bits = a + d
    c, d = c ^ a, d ^ b
    store(streams, 0, a ^ d)
    store(streams, LANES, b ^ c)
    store(streams, 2 * LANES, c ^ (b << splat(9)))
    store(streams, 3 * LANES, (d << splat(11)) ^ (d >> splat(21)))
    return to_floats(bits >> splat(8)) * splat(2.0**-24)


@inlined
def draw_in_lanes(
    counts: np.ndarray,
    row: int,
    coming_row: int,
    priors: np.ndarray,
    factors: np.ndarray,
    sums: np.ndarray,
    uniforms: Any,
) -> tuple[Any, Any]:
    """In each lane, draw one of a row's vectors, with weight (counts + priors) * factors.

    Return the vectors' numbers and the lanes' total weights. `row` is a flat position in `counts`,
    and `coming_row` one to fetch for a later call. `sums` is scratch of a row's length, a multiple
    of STRIDE: summing vectors in pairs halves the chain of dependent additions.
    """
    totals, at = splat(0.0), 0
    while at < len(sums):  # LLVM would unroll a range, which slows short rows
        prefetch(counts, coming_row + at)
        second = at + LANES
        first_weight = (to_floats(load(counts, row + at)) + load(priors, at)) * load(factors, at)
        smoothed = to_floats(load(counts, row + second)) + load(priors, second)
        store(sums, at, totals + first_weight)
        totals = totals + multiply_add(smoothed, load(factors, second), first_weight)
        store(sums, second, totals)
        at += STRIDE
    thresholds, drawn, at = uniforms * totals, splat(len(sums) // LANES), 0
    while at < len(sums):
        drawn = drawn + ((thresholds < load(sums, at)) + (thresholds < load(sums, at + LANES)))
        at += STRIDE
    return drawn, totals
