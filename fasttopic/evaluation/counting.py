"""What each metric counts in pairs of a reference and a summary."""

import math
from typing import NamedTuple

import numpy as np

from fasttopic.errors import InputError
from fasttopic.evaluation.presets import Metric
from fasttopic.kernels import lcs, overlap
from fasttopic.kernels.texts import Texts

#: The most tokens in a text, for the metrics whose time grows with the product of two lengths.
MAX_TOKENS = {"L": 50_000, "Lsum": 50_000, "W": 20_000, "S": 20_000, "SU": 20_000}

#: S and SU are linear up to this gap, and then have no limit on length.
_SHORT_GAP = 100

#: Token comparisons in one kernel call, so that Ctrl-C is prompt.
_STRETCH = 10**8


class Side(NamedTuple):
    """References or summaries. `lines` differs from `texts` only under the script's byte limit."""

    texts: Texts
    lines: Texts


def count_hits(
    metric: Metric, as_script: bool, references: Side, summaries: Side, pairs: np.ndarray
) -> np.ndarray:
    """The matches in each of `pairs`; `as_script` asks for ROUGE-1.5.5's W."""
    longest = references.lines.longest, summaries.lines.longest
    is_linear = metric.kind == "N" or (metric.kind in ("S", "SU") and metric.size <= _SHORT_GAP)
    if not is_linear and max(longest) > MAX_TOKENS[metric.kind]:
        raise InputError(
            f"{metric.name} takes texts of at most {MAX_TOKENS[metric.kind]:,} tokens, not "
            f"{max(longest):,}; leave it out of the metrics or set a word limit"
        )
    step = 1 + _STRETCH // (1 + (sum(longest) if is_linear else math.prod(longest)))
    hits = np.empty(len(pairs))
    for start in range(0, len(pairs), step):
        stretch = slice(start, start + step)
        _run_kernel(metric, as_script, references, summaries, pairs[stretch], hits[stretch])
    return hits


def count_units(metric: Metric, as_script: bool, side: Side, *, is_reference: bool) -> np.ndarray:
    """Each text's denominator: its n-grams, skip-bigrams, tokens or weighted length."""
    texts = side.lines if is_reference and _aligns_lines(metric, as_script) else side.texts
    lengths = texts.starts[1:] - texts.starts[:-1]
    if metric.kind == "N":
        return np.maximum(lengths - (metric.size - 1), 0)
    if metric.kind in ("S", "SU"):
        firsts = np.maximum(lengths - 1, 0)
        reach = np.minimum(firsts, metric.size + 1)
        return reach * (firsts - (reach - 1) / 2) + firsts * (metric.kind == "SU")
    if metric.kind != "W":
        return lengths
    if as_script and is_reference:  # the script weights each line, and then their sum again
        owners = np.repeat(np.arange(len(lengths)), np.diff(texts.first_lines))
        lengths = np.bincount(owners, np.diff(texts.line_starts) ** metric.size, len(lengths))
    return lengths**metric.size


def _aligns_lines(metric: Metric, as_script: bool) -> bool:
    return metric.kind == "Lsum" or (metric.kind == "W" and as_script)


def _run_kernel(
    metric: Metric,
    as_script: bool,
    references: Side,
    summaries: Side,
    pairs: np.ndarray,
    hits: np.ndarray,
) -> None:
    texts, lines = (references.texts, summaries.texts), (references.lines, summaries.lines)
    if metric.kind == "N":
        overlap.count_ngram_hits(*texts, pairs, int(metric.size), hits)
    elif metric.kind in ("S", "SU"):
        reach = int(min(metric.size + 1, MAX_TOKENS["S"]))
        overlap.count_skip_bigram_hits(*texts, pairs, reach, metric.kind == "SU", hits)
    elif metric.kind == "L":
        lcs.measure_lcs(*texts, pairs, hits)
    elif metric.kind == "Lsum":
        lcs.count_union_lcs_hits(*lines, *texts, pairs, hits)
    else:
        # Python's power is the C library's, as Perl's is; NumPy's can differ in the last bit.
        run_weights = np.array([k**metric.size for k in range(references.lines.longest + 1)])
        if as_script:
            lcs.weigh_union_lcs_runs(*lines, *texts, pairs, run_weights, hits)
        else:
            lcs.measure_weighted_lcs(*texts, pairs, run_weights, hits)
