"""From bytes to `Texts`: numbering words, stemming the distinct ones, and numbering the stems."""

from typing import NamedTuple

import numpy as np

from fasttopic.kernels.jit import inlined, kernel
from fasttopic.kernels.porter import Rules, stem_words
from fasttopic.kernels.texts import TEXT_SEPARATOR, Texts, lay_out, number_words

_SPACE = ord(" ")

#: A listed word's term is at most this many times as long as the word.
_GROWTH = 3

#: A listed word is filed under its last letters, as many as fit in an int64.
_N_KEY_LETTERS = 7


class TermRules(NamedTuple):
    """How a word becomes a term: by a list, or else by Porter's rules. It is flat to pass quickly.

    Attributes:
        table, first: `porter.Rules`.
        entries: uint8. Each listed word and its term, with a space after both.
        buckets: int64 (buckets + 1,), where the entries of each bucket start.
    """

    table: np.ndarray
    first: np.ndarray
    entries: np.ndarray
    buckets: np.ndarray


def pack_rules(rules: Rules, listed: dict[bytes, bytes]) -> TermRules:
    """Lay out the arrays. A word whose listed term is a line break is dropped from texts."""
    assert all(len(term) <= _GROWTH * len(word) for word, term in listed.items())  # kernels trust
    n_buckets = 2 ** (8 * len(listed)).bit_length() + 1  # odd, so that every letter counts
    keys = np.array([int.from_bytes(word[-_N_KEY_LETTERS:]) % n_buckets for word in listed], int)
    entries = [b"%b %b " % entry for entry in listed.items()]
    buckets = np.bincount(keys + 1, list(map(len, entries)), n_buckets + 1).cumsum()
    in_order = bytearray().join(entries[at] for at in keys.argsort())
    return TermRules(*rules, np.frombuffer(in_order, np.uint8), buckets.astype(np.int64))


@inlined
def _end_of_word(letters: np.ndarray, at: int) -> int:
    while letters[np.uint64(at)] != _SPACE:
        at += 1
    return at


@inlined
def _find_listed(letters: np.ndarray, start: int, end: int, rules: TermRules) -> int:
    """Where the term of `letters[start:end]` starts in `rules.entries`, or -1."""
    key = 0
    for at in range(max(start, end - _N_KEY_LETTERS), end):
        key = key << 8 | letters[np.uint64(at)]
    bucket = key % (len(rules.buckets) - 1)
    entry = rules.buckets[bucket]
    while entry < rules.buckets[bucket + 1]:
        k = 0
        while start + k <= end and rules.entries[entry + k] == letters[start + k]:
            k += 1
        if start + k > end:
            return entry + k
        entry = _end_of_word(rules.entries, _end_of_word(rules.entries, entry) + 1) + 1
    return -1


@kernel
def spell_terms(words: np.ndarray, rules: TermRules, known: np.ndarray) -> np.ndarray:
    """`known`, then the term of each of `words`, then `TEXT_SEPARATOR`. All are spaced uint8."""
    stems = np.empty(len(words), np.uint8)
    for at in range(len(words)):
        stems[at] = words[at]
    if len(rules.first):
        stem_words(stems, Rules(rules.table, rules.first))
    terms = np.empty(len(known) + _GROWTH * len(words) + 1, np.uint8)
    for at in range(len(known)):
        terms[at] = known[at]
    size, start = len(known), 0
    while start < len(words):
        end = _end_of_word(words, start)
        listed = _find_listed(words, start, end, rules) if len(rules.entries) else -1
        if listed < 0:
            for at in range(start, end + 1):
                terms[np.uint64(size + at - start)] = stems[np.uint64(at)]
            size += end + 1 - start
        else:
            for at in range(listed, _end_of_word(rules.entries, listed) + 1):
                terms[size] = rules.entries[at]
                size += 1
        start = end + 1
    terms[size] = TEXT_SEPARATOR
    return terms[: size + 1]


@kernel
def encode_texts(
    data: bytearray, n_texts: int, twin: int, rules: TermRules, known: np.ndarray
) -> tuple[Texts, np.ndarray]:
    """Tokenize `data`, as `number_words` takes it, and give each term an id.

    `known`, uint8, spells the terms that have ids already, in order and each followed by a space.
    The second result is the same with the new terms.
    """
    ids, words = number_words(np.frombuffer(data, np.uint8))
    terms, all_known = number_words(spell_terms(words, rules, known))
    n_known = 0
    for letter in known:
        n_known += letter == _SPACE
    line_starts = np.empty(len(ids) + 1, np.int64)
    first_lines = np.empty(n_texts + 1, np.int64)
    n_tokens, n_lines, n_terms, longest = lay_out(ids, terms[n_known:], line_starts, first_lines)
    texts = Texts(ids[:n_tokens], line_starts[: n_lines + 1], first_lines, n_terms, longest, twin)
    return texts, all_known
