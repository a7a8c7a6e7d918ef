"""Running each metric's kernel over pairs of a reference and a summary."""

import functools
from collections.abc import Sequence

import numpy as np

from fasttopic.errors import InputError
from fasttopic.evaluation.lexicon import Lexicon, kernel_input
from fasttopic.evaluation.presets import Metric, Settings
from fasttopic.kernels import lcs, pooling, scoring
from fasttopic.kernels.texts import Texts

#: The most tokens in a text, for the metrics whose time grows with the product of two lengths.
MAX_TOKENS = {"L": 50_000, "Lsum": 50_000, "W": 20_000, "S": 20_000, "SU": 20_000}

#: S and SU count as linear up to this gap, and then have no limit on length.
_SHORT_GAP = 100

#: Token comparisons in one kernel call, so that Ctrl-C is prompt.
_STRETCH = 10**8

#: Bytes that one kernel call scores promptly, and too few to pass `MAX_TOKENS`.
_SHORT_INPUT = 20_000


def score_first(texts: Sequence[str], settings: Settings) -> np.ndarray:
    """Precision, recall and F, as (metrics, 3), of the first text against the others."""
    plan = _plan(settings)
    if plan is not None:
        data, n_texts, twin, rules = kernel_input(texts, settings)
        if len(data) <= _SHORT_INPUT:
            scores = np.empty((len(settings.metrics), 3))
            scoring.score_first_text(data, n_texts, twin, rules, plan, scores)
            return scores
    encoded = Lexicon(settings).encode(texts)
    pairs = np.array([(reference, 0) for reference in range(1, len(texts))], np.int64)
    return score_pairs(encoded, encoded, pairs, 1, settings)[0]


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
    if metric.kind == "W":
        weigh = lcs.weigh_union_lcs_runs if as_script else lcs.measure_weighted_lcs
        weigh(references, summaries, pairs, metric.size, counts)
    else:
        scoring.count_matches(references, summaries, pairs, *_kind_and_size(metric), counts)


@functools.lru_cache
def _plan(settings: Settings) -> scoring.Plan | None:
    if any(metric.kind == "W" for metric in settings.metrics):
        return None
    rows = [(*_kind_and_size(metric), _way(metric, settings)) for metric in settings.metrics]
    return scoring.Plan(np.array(rows, np.int64), settings.jackknife, settings.preset == "duc")


def _kind_and_size(metric: Metric) -> tuple[int, int]:
    size = metric.size if metric.kind == "N" else min(metric.size + 1, MAX_TOKENS["S"])
    return scoring.KINDS.index(metric.kind), int(size)


def _way(metric: Metric, settings: Settings) -> int:
    if settings.combine != "best":
        return pooling.POOLED if settings.combine == "pooled" else pooling.AVERAGE
    if settings.preset == "rouge-score":
        return pooling.BEST_F
    return pooling.BEST_ROUNDED_RECALL if metric.kind in ("N", "S", "SU") else pooling.BEST_RECALL
