"""Choosing a ROUGE metric's kernel, and scoring a short summary from its bytes in one call."""

from typing import NamedTuple

import numpy as np

from fasttopic.kernels.jit import inlined, kernel
from fasttopic.kernels.lcs import count_union_lcs, measure_lcs
from fasttopic.kernels.overlap import count_ngrams, count_skip_bigrams, count_unigrams
from fasttopic.kernels.pooling import pool_references
from fasttopic.kernels.terms import TermRules, encode_texts
from fasttopic.kernels.texts import Texts

#: The kinds of metric here. W is left out: it is rarely wanted, and slow to compile.
KINDS = ("N", "L", "Lsum", "S", "SU")
_N, _L, _LSUM, _S, _SU = range(len(KINDS))


class Plan(NamedTuple):
    """A row of `metrics`, int64, has the kind and size for `count_matches`, and the way to pool."""

    metrics: np.ndarray
    jackknife: bool
    as_script: bool


def count_matches(
    references: Texts, summaries: Texts, pairs: np.ndarray, kind: int, size: int, counts: np.ndarray
) -> None:
    """Fill `counts` (see texts.py). `size` is the order of N, or the reach of S and SU.

    This is plain Python, so that only the kernels that are used get compiled.
    """
    if kind == _N and size == 1:
        count_unigrams(references, summaries, pairs, counts)
    elif kind == _N:
        count_ngrams(references, summaries, pairs, size, counts)
    elif kind == _L:
        measure_lcs(references, summaries, pairs, counts)
    elif kind == _LSUM:
        count_union_lcs(references, summaries, pairs, counts)
    else:
        count_skip_bigrams(references, summaries, pairs, size, kind == _SU, counts)


_count_matches = inlined(count_matches)


@kernel
def score_first_text(
    data: bytearray, n_texts: int, twin: int, rules: TermRules, plan: Plan, scores: np.ndarray
) -> None:
    """Fill `scores`, float64 (metrics, 3), for the first text of `data` against the others.

    On short texts, calling these steps from Python would take several times as long as they do.
    """
    texts, _ = encode_texts(data, n_texts, twin, rules, np.empty(0, np.uint8))
    pairs = np.empty(((twin or n_texts) - 1, 2), np.int64)
    for pair in range(len(pairs)):
        pairs[pair, 0], pairs[pair, 1] = pair + 1, 0
    counts = np.empty((len(pairs), 3), np.float64)
    for m in range(len(scores)):
        kind, size, way = plan.metrics[m, 0], plan.metrics[m, 1], plan.metrics[m, 2]
        _count_matches(texts, texts, pairs, kind, size, counts)
        pool_references(counts, pairs, way, plan.jackknife, 1.0, plan.as_script, scores[m : m + 1])
