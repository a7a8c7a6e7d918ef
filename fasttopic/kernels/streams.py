"""Eight streams of random numbers side by side, from Blackman and Vigna's xoshiro128+."""

from typing import Any

import numpy as np

from fasttopic.kernels.jit import inlined
from fasttopic.kernels.vectors import LANES, load, splat, store, to_floats

STATE_WORDS = 4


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
