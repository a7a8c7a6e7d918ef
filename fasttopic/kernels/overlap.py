"""Clipped n-gram and skip-bigram matches (Lin 2004). texts.py describes `pairs` and `counts`."""

from typing import Any

import numpy as np

from fasttopic.kernels.jit import inlined, kernel
from fasttopic.kernels.texts import Texts, record, text_tokens


@kernel
def count_unigrams(
    references: Texts, summaries: Texts, pairs: np.ndarray, counts: np.ndarray
) -> None:
    """`count_ngrams` for n = 1, where a term's id is its slot and no branch is needed."""
    unmatched = np.zeros(max(references.n_terms, summaries.n_terms), np.int32)
    for pair in range(len(pairs)):
        reference = text_tokens(references, pairs[pair, 0])
        summary = text_tokens(summaries, pairs[pair, 1])
        for term in summary:
            unmatched[np.uint32(term)] += 1
        hits = 0
        for term in reference:
            is_hit = unmatched[np.uint32(term)] > 0
            unmatched[np.uint32(term)] -= is_hit
            hits += is_hit
        for term in summary:
            unmatched[np.uint32(term)] = 0
        record(counts, pair, hits, len(reference), len(summary))


@inlined
def _find_slot(
    table: np.ndarray, size: int, known: np.ndarray, tokens: np.ndarray, at: int, n: int
) -> int:
    """The slot of the n-gram at `tokens[at]`, or the free slot where it would go."""
    code = 0
    for k in range(n):
        code = (code + tokens[np.uint64(at + k)]) * 0x2545F4914F6CDD1D
    slot = (code >> 32) & (size - 1)
    while True:
        position = table[np.uint64(slot)]
        if position < 0:
            return slot
        k = 0
        while k < n and known[np.uint64(position + k)] == tokens[np.uint64(at + k)]:
            k += 1
        if k == n:
            return slot
        slot = (slot + 1) & (size - 1)


@kernel
def count_ngrams(
    references: Texts, summaries: Texts, pairs: np.ndarray, n: int, counts: np.ndarray
) -> None:
    """Count the n-grams that each pair shares (equation 1).

    A hash table holds a position of each of a summary's n-grams, so matches are exact for any n.
    It is built once for a run of pairs with the same summary.
    """
    table = np.empty(16 * summaries.longest + 16, np.int32)
    occurrences = np.empty(summaries.longest, np.int64)  # under the position that the table holds
    taken = np.empty(summaries.longest, np.int64)  # matches so far, counted from `floor`
    size = floor = 0
    for pair in range(len(pairs)):
        reference = text_tokens(references, pairs[pair, 0])
        summary = text_tokens(summaries, pairs[pair, 1])
        if pair == 0 or pairs[pair, 1] != pairs[pair - 1, 1]:
            size = 8
            while size < 8 * len(summary):  # sparse, so that collisions are rare
                size *= 2
            for slot in range(size):
                table[slot] = -1
            for at in range(len(summary) - n + 1):
                slot = _find_slot(table, size, summary, summary, at, n)
                if table[slot] < 0:
                    table[slot] = at
                    occurrences[at] = taken[at] = 0
                occurrences[table[slot]] += 1
        hits = 0
        for at in range(len(reference) - n + 1):
            position = table[_find_slot(table, size, summary, reference, at, n)]
            if position >= 0:
                taken[position] = max(taken[position], floor) + 1
                hits += taken[position] - floor <= occurrences[position]
        floor += len(reference)  # above every entry of `taken`, which saves clearing it
        record(counts, pair, hits, max(len(reference) - n + 1, 0), max(len(summary) - n + 1, 0))


@inlined
def _count_units(length: int, reach: int, with_unigrams: bool) -> int:
    """The skip-bigrams, and unigrams if they count, in a text of `length` tokens."""
    firsts = max(length - 1, 0)
    gaps = min(firsts, reach)
    return gaps * firsts - gaps * (gaps - 1) // 2 + firsts * with_unigrams


@inlined
def _link_positions(tokens: np.ndarray, last: np.ndarray, previous: np.ndarray) -> None:
    """Chain each term's positions, from `last[term]` through `previous`, down to -1."""
    for at in range(len(tokens) - 1):
        previous[at] = last[tokens[at]]
        last[tokens[at]] = at


@kernel
def count_skip_bigrams(
    references: Texts,
    summaries: Texts,
    pairs: np.ndarray,
    reach: int,
    with_unigrams: bool,
    counts: np.ndarray,
) -> None:
    """Count the shared ordered pairs of tokens at most `reach` positions apart (equations 16-17).

    As in ROUGE-1.5.5, the last token of a text gives no unigram. Pairs are matched one first word
    at a time, so memory is linear even when the reach is the whole text.
    """
    n_terms = max(references.n_terms, summaries.n_terms)
    last_in_reference = np.empty(n_terms, np.int64)
    last_in_summary = np.empty(n_terms, np.int64)
    followers: Any = np.empty(n_terms, np.int64)  # unmatched so far, counted from `floor`
    for term in range(n_terms):
        last_in_reference[term] = last_in_summary[term] = followers[term] = -1
    previous_in_reference = np.empty(references.longest, np.int64)
    previous_in_summary = np.empty(summaries.longest, np.int64)
    floor = 0
    for pair in range(len(pairs)):
        reference = text_tokens(references, pairs[pair, 0])
        summary = text_tokens(summaries, pairs[pair, 1])
        _link_positions(reference, last_in_reference, previous_in_reference)
        _link_positions(summary, last_in_summary, previous_in_summary)
        hits = 0
        for first in reference:
            at, last_in_reference[first] = last_in_reference[first], -1
            if at < 0 or last_in_summary[first] < 0:
                continue
            occurrences = 0
            while at >= 0:
                for second in reference[at + 1 : at + 1 + reach]:
                    followers[second] = max(followers[second], floor) + 1
                occurrences += 1
                at = previous_in_reference[at]
            next_floor = floor + occurrences * len(reference)
            at = last_in_summary[first]
            while at >= 0:
                for second in summary[at + 1 : at + 1 + reach]:
                    hits += followers[second] > floor
                    followers[second] -= 1
                hits += with_unigrams and occurrences > 0
                occurrences -= 1
                at = previous_in_summary[at]
            floor = next_floor
        for first in summary:
            last_in_summary[first] = -1
        in_reference = _count_units(len(reference), reach, with_unigrams)
        record(counts, pair, hits, in_reference, _count_units(len(summary), reach, with_unigrams))
