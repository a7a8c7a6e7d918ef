"""Longest common subsequences for ROUGE-L and ROUGE-W (Lin 2004). texts.py describes `pairs`.

The plain LCS is bit-parallel (Hyyrö 2004). A 64-bit word stands for a block of 64 reference tokens
in one column of the usual table: a bit is 0 where the LCS is one longer than in the row above.
"""

from typing import Any

import numpy as np
from numba.cpython.unsafe import numbers

from fasttopic.kernels.jit import inlined, kernel
from fasttopic.kernels.texts import Texts, line_tokens, record, text_tokens

_leading_zeros: Any = numbers.leading_zeros
_trailing_zeros: Any = numbers.trailing_zeros

_ZERO = np.uint64(0)
_ONE = np.uint64(1)
_ALL = ~_ZERO
_TOP = _ONE << np.uint64(63)


@inlined
def _flip_bits(block: np.ndarray, positions: np.ndarray) -> None:
    """Set each token's bit in `positions[term]`; a second call clears them again."""
    for i in range(len(block)):
        positions[np.uint32(block[i])] ^= _ONE << np.uint64(i)


@inlined
def _next_column(
    column: np.uint64, matches: np.uint64, carry: np.uint64
) -> tuple[np.uint64, np.uint64]:
    """A block's next column, and the carry into the block below."""
    usable = column & matches
    total = column + usable + carry
    return total | (column ^ usable), (usable | (column & ~total)) >> np.uint64(63)


@kernel
def measure_lcs(references: Texts, summaries: Texts, pairs: np.ndarray, counts: np.ndarray) -> None:
    """The length of the LCS of each pair's whole texts, in linear memory."""
    positions = np.zeros(max(references.n_terms, summaries.n_terms), np.uint64)
    for pair in range(len(pairs)):
        reference = text_tokens(references, pairs[pair, 0])
        summary = text_tokens(summaries, pairs[pair, 1])
        carries = np.zeros(len(summary), np.uint64)
        length = 0
        for top in range(0, len(reference), 64):
            block = reference[top : top + 64]
            _flip_bits(block, positions)
            column = _ALL
            for j in range(len(summary)):
                column, carries[j] = _next_column(column, positions[summary[j]], carries[j])
            _flip_bits(block, positions)
            while column != _ALL:
                column |= column + _ONE
                length += 1
        record(counts, pair, length, len(reference), len(summary))


@kernel
def _mark_union_lcs(
    line: np.ndarray,
    summary: np.ndarray,
    line_starts: np.ndarray,
    positions: np.ndarray,
    work: np.ndarray,
    marked: np.ndarray,
) -> None:
    """Set a bit of `marked`, uint64 (blocks,), for each token of `line` in any line's LCS with it.

    `line_starts` (summary lines + 1,) index `summary` after their first is subtracted. Of several
    longest subsequences this finds the one that ROUGE-1.5.5 and rouge-score do: from the table's
    last cell take a match, or else go up unless that shortens the LCS, or else go left.
    `work` is uint64 (1 + 2 * blocks, summary tokens): carries, then each block's matches and turns.
    """
    n_blocks = (len(line) + 63) // 64
    carries = work[0]
    for j in range(len(summary)):
        carries[j] = 0
    for b in range(n_blocks):
        block, matches, turns = line[64 * b : 64 * b + 64], work[2 * b + 1], work[2 * b + 2]
        _flip_bits(block, positions)
        for k in range(len(line_starts) - 1):
            column = _ALL
            start, end = line_starts[k] - line_starts[0], line_starts[k + 1] - line_starts[0]
            for j in range(np.uint64(start), np.uint64(end)):
                matches[j] = found = positions[np.uint32(summary[j])]
                column, carries[j] = _next_column(column, found, carries[j])
                turns[j] = found | ~column  # the rows at which the way back stops going up
        _flip_bits(block, positions)
    for k in range(len(line_starts) - 1):
        start, at = line_starts[k] - line_starts[0], line_starts[k + 1] - line_starts[0] - 1
        for b in range(n_blocks - 1, -1, -1):
            rows_left, taken = _ALL, _ZERO
            while at >= start:
                candidates = work[2 * b + 2, np.uint64(at)] & rows_left
                if candidates == _ZERO:
                    break
                skipped = _leading_zeros(candidates)
                match = (_TOP >> skipped) & work[2 * b + 1, np.uint64(at)]
                taken |= match
                rows_left = (_ALL >> skipped) ^ match
                at -= 1
            marked[b] |= taken


@kernel
def _fill_quotas(reference: np.ndarray, summary: np.ndarray, quotas: np.ndarray) -> None:
    """Set `quotas[term, 0]` and `quotas[term, 1]` to the term's counts in the two texts."""
    for term in reference:
        quotas[term, 0] += 1
    for term in summary:
        quotas[term, 1] += 1


@inlined
def _take_quota(term: int, quotas: np.ndarray) -> bool:
    available = min(quotas[term, 0], quotas[term, 1]) > 0
    quotas[term, 0] -= available
    quotas[term, 1] -= available
    return available


@kernel
def _clear_quotas(reference: np.ndarray, summary: np.ndarray, quotas: np.ndarray) -> None:
    for term in reference:
        quotas[term, 0] = 0
    for term in summary:
        quotas[term, 1] = 0


@kernel
def count_union_lcs(
    references: Texts, summaries: Texts, pairs: np.ndarray, counts: np.ndarray
) -> None:
    """Summary-level LCS (equations 5-6): the union LCS of each reference line, added up.

    A term counts no more often than it occurs in either text.
    """
    n_terms = max(references.n_terms, summaries.n_terms)
    positions = np.zeros(n_terms, np.uint64)
    quotas = np.zeros((n_terms, 2), np.int32)
    marked = np.zeros(1 + references.longest // 64, np.uint64)
    work = np.empty((1 + 2 * len(marked), summaries.longest), np.uint64)
    for pair in range(len(pairs)):
        bags = text_tokens(references, pairs[pair, 0]), text_tokens(summaries, pairs[pair, 1])
        r, s = pairs[pair, 0] + references.twin, pairs[pair, 1] + summaries.twin
        summary = text_tokens(summaries, s)
        first, end = summaries.first_lines[s], summaries.first_lines[s + 1]
        line_starts = summaries.line_starts[first : end + 1]
        _fill_quotas(bags[0], bags[1], quotas)
        total = 0
        for k in range(references.first_lines[r], references.first_lines[r + 1]):
            line = line_tokens(references, k)
            _mark_union_lcs(line, summary, line_starts, positions, work, marked)
            for b in range((len(line) + 63) // 64):
                while marked[b]:
                    at = 64 * b + np.int64(_trailing_zeros(marked[b]))
                    total += _take_quota(line[at], quotas)
                    marked[b] &= marked[b] - _ONE
        _clear_quotas(bags[0], bags[1], quotas)
        record(counts, pair, total, len(text_tokens(references, r)), len(bags[1]))


@kernel
def _weigh_runs(longest: int, exponent: float) -> np.ndarray:
    """Lin's f(k) for each length k of a run."""
    weights = np.empty(longest + 1, np.float64)
    for k in range(longest + 1):
        weights[k] = k**exponent
    return weights


@kernel
def _align_weighted(
    reference: np.ndarray, summary: np.ndarray, run_weights: np.ndarray, went_up: np.ndarray
) -> float:
    """The weighted LCS of Lin's section 4, where `run_weights[k]` is f(k).

    `went_up`, bool (rows, summary tokens), receives the way back from each cell without a match.
    A caller that only wants the value passes one row, which is written over.
    """
    scores = np.zeros(len(summary) + 1, np.float64)
    runs = np.zeros(len(summary) + 1, np.int64)
    for i in range(len(reference)):
        row = went_up[i % len(went_up)]
        diagonal, run, left = 0.0, 0, 0.0
        for j in range(len(summary)):
            above, run_above = scores[j + 1], runs[j + 1]
            if reference[i] == summary[j]:
                left = diagonal + run_weights[run + 1] - run_weights[run]
                runs[j + 1] = run + 1
            else:
                row[j] = above >= left
                left = max(above, left)
                runs[j + 1] = 0
            scores[j + 1] = left
            diagonal, run = above, run_above
    return scores[len(summary)]


@kernel
def measure_weighted_lcs(
    references: Texts, summaries: Texts, pairs: np.ndarray, exponent: float, counts: np.ndarray
) -> None:
    """WLCS of each pair's whole texts (equations 13-14), in linear memory."""
    run_weights = _weigh_runs(max(references.longest, summaries.longest), exponent)
    for pair in range(len(pairs)):
        reference = text_tokens(references, pairs[pair, 0])
        summary = text_tokens(summaries, pairs[pair, 1])
        went_up = np.empty((1, len(summary)), np.bool_)
        most = run_weights[len(reference)], run_weights[len(summary)]
        hits = _align_weighted(reference, summary, run_weights, went_up)
        record(counts, pair, min(hits, most[0], most[1]), most[0], most[1])  # despite rounding


@kernel
def weigh_union_lcs_runs(
    references: Texts, summaries: Texts, pairs: np.ndarray, exponent: float, counts: np.ndarray
) -> None:
    """ROUGE-1.5.5's W: the weights of the runs in each reference line's union of weighted LCSs.

    As in the script, a run whose last token is over its quota goes on into the line's next run.
    """
    run_weights = _weigh_runs(max(references.longest, summaries.longest), exponent)
    n_terms = max(references.n_terms, summaries.n_terms)
    quotas = np.zeros((n_terms, 2), np.int32)
    for pair in range(len(pairs)):
        bags = text_tokens(references, pairs[pair, 0]), text_tokens(summaries, pairs[pair, 1])
        r, s = pairs[pair, 0] + references.twin, pairs[pair, 1] + summaries.twin
        _fill_quotas(bags[0], bags[1], quotas)
        total = weighted_lines = 0.0
        for k in range(references.first_lines[r], references.first_lines[r + 1]):
            line = line_tokens(references, k)
            weighted_lines += run_weights[len(line)]
            marked = np.zeros(len(line) + 1, np.uint8)
            for m in range(summaries.first_lines[s], summaries.first_lines[s + 1]):
                other = line_tokens(summaries, m)
                went_up = np.empty((len(line), len(other)), np.bool_)
                _align_weighted(line, other, run_weights, went_up)
                i, j = len(line) - 1, len(other) - 1
                while i >= 0 and j >= 0:
                    if line[i] == other[j]:
                        marked[i] = 1
                        i, j = i - 1, j - 1
                    elif went_up[i, j]:
                        i -= 1
                    else:
                        j -= 1
            run = 0
            for i in range(len(line)):
                if marked[i] and _take_quota(line[i], quotas):
                    run += 1
                    if not marked[i + 1]:
                        total += run_weights[run]
                        run = 0
        _clear_quotas(bags[0], bags[1], quotas)
        record(counts, pair, total, weighted_lines, run_weights[len(bags[1])])
