"""From a summary's matches with each of its references to one precision, recall and F."""

import numpy as np

from fasttopic.kernels.jit import inlined, kernel

#: Ways to combine references. The last three take the best one: by recall, by recall in five
#: decimals, or by F.
POOLED, AVERAGE, BEST_RECALL, BEST_ROUNDED_RECALL, BEST_F = range(5)


@inlined
def _five_decimals(value: float) -> float:
    """Round as printf does, by the exact binary value, with ties to even."""
    below = np.floor(value * 1e5)
    high = np.float64(np.float32(value))  # in two parts, each product with 1e5 is exact
    excess = (high * 1e5 - (below + 0.5)) + (value - high) * 1e5
    return (below + ((excess > 0) | ((excess == 0) & (int(below) & 1 == 1)))) / 1e5


@kernel
def _ratios(
    hits: float, in_references: float, in_summary: float, root: float, rounded: bool
) -> tuple[float, float, float]:
    """Precision, recall and F. A `rounded` F is made from the other two after their rounding."""
    if hits == 0:
        return 0.0, 0.0, 0.0
    precision, recall = hits / in_summary, hits / in_references
    if root != 1:
        precision, recall = precision**root, recall**root
    if rounded:
        precision, recall = _five_decimals(precision), _five_decimals(recall)
    f = 2 * precision * recall / (precision + recall) if precision + recall > 0 else 0.0
    return precision, recall, _five_decimals(f) if rounded else f


@kernel
def pool_references(
    counts: np.ndarray,
    pairs: np.ndarray,
    way: int,
    jackknife: bool,
    exponent: float,
    as_script: bool,
    scores: np.ndarray,
) -> None:
    """Write each summary's precision, recall and F into a row of `scores`, float64 (summaries, 3).

    Each summary's `pairs` are together (see texts.py). Jackknifing takes the mean over leaving each
    one out. `exponent` is ROUGE-W's, or else 1, and `as_script` rounds as ROUGE-1.5.5 does.
    """
    root = 1 / exponent
    end = 0
    for row in range(len(scores)):
        start = end
        while end < len(pairs) and pairs[end, 1] == pairs[start, 1]:
            end += 1
        precision = recall = f = 0.0
        n_scores = 0
        leaves_out = jackknife and end - start > 1
        for left_out in range(start if leaves_out else end, end if leaves_out else end + 1):
            hits = in_references = in_summary = 0.0
            best = -1.0
            last = end - 1 - (left_out == end - 1)
            for pair in range(start, last + 1):
                if pair == left_out:
                    continue
                own_hits, in_own, in_other = counts[pair, 0], counts[pair, 1], counts[pair, 2]
                merit = 0.0
                if way > AVERAGE:
                    ratios = _ratios(own_hits, in_own, in_other, root, way == BEST_ROUNDED_RECALL)
                    merit = ratios[2] if way == BEST_F else ratios[1]
                if as_script and exponent != 1:  # the script weights the reference a second time
                    in_own **= exponent
                if way <= AVERAGE or merit > best:
                    kept = way == POOLED
                    hits = kept * hits + own_hits
                    in_references = kept * in_references + in_own
                    in_summary = kept * in_summary + in_other
                    best = merit
                if way == AVERAGE or pair == last:
                    ratios = _ratios(hits, in_references, in_summary, root, as_script)
                    precision, recall, f = precision + ratios[0], recall + ratios[1], f + ratios[2]
                    n_scores += 1
        scores[row, 0] = precision / n_scores
        scores[row, 1] = recall / n_scores
        scores[row, 2] = f / n_scores
