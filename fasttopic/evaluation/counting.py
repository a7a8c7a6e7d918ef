"""Running each metric's kernel over pairs of a reference and a summary."""

import numpy as np

from fasttopic.errors import InputError
from fasttopic.evaluation.presets import Metric, Settings
from fasttopic.kernels import lcs, overlap, pooling
from fasttopic.kernels.texts import Texts

#: The most tokens in a text, for the metrics whose time grows with the product of two lengths.
MAX_TOKENS = {"L": 50_000, "Lsum": 50_000, "W": 20_000, "S": 20_000, "SU": 20_000}

#: S and SU count as linear up to this gap, and then have no limit on length.
_SHORT_GAP = 100

#: Token comparisons in one kernel call, so that Ctrl-C is prompt.
_STRETCH = 10**8


def score_pairs(
    references: Texts, summaries: Texts, pairs: np.ndarray, n_summaries: int, settings: Settings
) -> np.ndarray:
    """Precision, recall and F as (summaries, metrics, 3). Each summary's `pairs` are together."""
    as_script = settings.preset == "duc"
    table = np.empty((len(settings.metrics), n_summaries, 3))
    counts = np.empty((len(pairs), 3))
    for index, metric in enumerate(settings.metrics):
        step = 1 + _STRETCH // _cost(metric, references.longest, summaries.longest)
        for start in range(0, len(pairs), step):
            part = slice(start, start + step)
            _count(metric, as_script, references, summaries, pairs[part], counts[part])
        way, exponent = _way(metric, settings), metric.size if metric.kind == "W" else 1.0
        pooling.pool_references(
            counts, pairs, way, settings.jackknife, exponent, as_script, table[index]
        )
    return table.swapaxes(0, 1)


def _cost(metric: Metric, in_reference: int, in_summary: int) -> int:
    """A bound on the steps for one pair, given the most tokens on each side."""
    if metric.kind == "N" or (metric.kind in ("S", "SU") and metric.size <= _SHORT_GAP):
        return 1 + (in_reference + in_summary) * int(metric.size + 1)
    longest = max(in_reference, in_summary)
    if longest > MAX_TOKENS[metric.kind]:
        raise InputError(
            f"{metric.name} takes texts of at most {MAX_TOKENS[metric.kind]:,} tokens, not "
            f"{longest:,}; leave it out of the metrics or set a word limit"
        )
    return 1 + longest**2


def _count(
    metric: Metric,
    as_script: bool,
    references: Texts,
    summaries: Texts,
    pairs: np.ndarray,
    counts: np.ndarray,
) -> None:
    if metric.kind == "N":
        overlap.count_ngrams(references, summaries, pairs, int(metric.size), counts)
    elif metric.kind == "L":
        lcs.measure_lcs(references, summaries, pairs, counts)
    elif metric.kind == "Lsum":
        lcs.count_union_lcs(references, summaries, pairs, counts)
    elif metric.kind == "W":
        weigh = lcs.weigh_union_lcs_runs if as_script else lcs.measure_weighted_lcs
        weigh(references, summaries, pairs, metric.size, counts)
    else:
        reach = int(min(metric.size + 1, MAX_TOKENS["S"]))
        overlap.count_skip_bigrams(references, summaries, pairs, reach, metric.kind == "SU", counts)


def _way(metric: Metric, settings: Settings) -> int:
    if settings.combine != "best":
        return pooling.POOLED if settings.combine == "pooled" else pooling.AVERAGE
    if settings.preset == "rouge-score":
        return pooling.BEST_F
    return pooling.BEST_ROUNDED_RECALL if metric.kind in ("N", "S", "SU") else pooling.BEST_RECALL
