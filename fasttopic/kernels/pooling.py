"""From a summary's matches with each of its references to one precision, recall and F."""

from typing import NamedTuple

import numpy as np

from fasttopic.kernels.jit import inlined, kernel

#: The columns of `counts`. MERIT ranks a summary's references where only the best one counts.
HITS, REFERENCE_TOTAL, SUMMARY_TOTAL, MERIT = range(4)

#: Ways to combine references.
POOLED, AVERAGE, BEST = range(3)


class Pooling(NamedTuple):
    """How to combine; `root` undoes ROUGE-W's weighting and `rounded` keeps five decimals."""

    way: int
    jackknife: bool
    root: float
    rounded: bool


@inlined
def _five_decimals(value: float) -> float:
    """Round as printf does, by the exact binary value, with ties to even."""
    below = np.floor(value * 1e5)
    high = np.float64(np.float32(value))  # in two parts, each product with 1e5 is exact
    excess = (high * 1e5 - (below + 0.5)) + (value - high) * 1e5
    return (below + (excess > 0 or (excess == 0 and int(below) & 1 == 1))) / 1e5


@kernel
def _ratios(
    hits: float, in_references: float, in_summary: float, pooling: Pooling
) -> tuple[float, float, float]:
    precision = hits / in_summary if in_summary > 0 else 0.0
    recall = hits / in_references if in_references > 0 else 0.0
    if pooling.root != 1:
        precision, recall = precision**pooling.root, recall**pooling.root
    if pooling.rounded:
        precision, recall = _five_decimals(precision), _five_decimals(recall)
    f = 2 * precision * recall / (precision + recall) if precision + recall > 0 else 0.0
    return precision, recall, _five_decimals(f) if pooling.rounded else f


@kernel
def pool_references(
    counts: np.ndarray, first_pairs: np.ndarray, pooling: Pooling, scores: np.ndarray
) -> None:
    """Write each summary's precision, recall and F into `scores`, float64 (summaries, 3).

    `counts` is float64 (4, pairs), and summary i has the pairs from `first_pairs[i]` up to
    `first_pairs[i + 1]`, at least one. Jackknifing takes the mean over leaving each one out.
    """
    for i in range(len(scores)):
        start, end = first_pairs[i], first_pairs[i + 1]
        jackknife = pooling.jackknife and end - start > 1
        precision = recall = f = 0.0
        n_scores = 0
        for left_out in range(start if jackknife else end - 1, end):
            hits = in_references = in_summary = 0.0
            merit = -1.0
            last = end - 2 if jackknife and left_out == end - 1 else end - 1
            for pair in range(start, last + 1):
                if jackknife and pair == left_out:
                    continue
                if pooling.way != BEST or counts[MERIT, pair] > merit:
                    if pooling.way != POOLED:
                        hits = in_references = in_summary = 0.0
                    merit = counts[MERIT, pair]
                    hits += counts[HITS, pair]
                    in_references += counts[REFERENCE_TOTAL, pair]
                    in_summary += counts[SUMMARY_TOTAL, pair]
                if pooling.way == AVERAGE or pair == last:
                    ratios = _ratios(hits, in_references, in_summary, pooling)
                    precision, recall, f = precision + ratios[0], recall + ratios[1], f + ratios[2]
                    n_scores += 1
        scores[i, 0], scores[i, 1], scores[i, 2] = (
            precision / n_scores,
            recall / n_scores,
            f / n_scores,
        )
