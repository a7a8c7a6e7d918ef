"""Porter's (1980) suffix stripping, driven by a table of rules so that it serves every variant."""

from typing import NamedTuple

import numpy as np

from fasttopic.kernels.jit import inlined, kernel

#: What a rule can ask of the stem, the part of the word before the letters that it removes.
ANY = 1
HAS_VOWEL = 2
MEASURE_1 = 4  # Porter's m is at least 1
MEASURE_2 = 8
SHORT = 16  # m is 1, and it ends consonant, vowel, consonant other than w, x or y
VOWEL_CONSONANT = 32  # just those two letters
ONE_LETTER = 64
ENDS_IN_VOWEL = 128
ENDS_IN_CONSONANT = 256  # and has more than one letter

#: The columns of `Rules.table`. Strings are packed into integers, the last letter lowest.
SUFFIX, SUFFIX_LENGTH, N_REMOVED, ADDED, N_ADDED, CONDITION = range(6)

_SPACE, _A, _E, _I, _O, _U, _W, _Y = b" aeiouwy"


class Rules(NamedTuple):
    """A stemmer. No rule adds more letters than it removes, and no suffix is over seven.

    Attributes:
        table: int64 (rules, 6), by step, then last letter, then from the longest suffix down.
        first: int64 (steps, 129), where the rules of each step and last letter start.
    """

    table: np.ndarray
    first: np.ndarray


@inlined
def _describe_stem(letters: np.ndarray, start: int, end: int) -> int:
    """The conditions that `letters[start:end]` meets."""
    measure = n_vowels = shape = 0  # a bit of `shape` for each of the last letters: 1 for a vowel
    for at in range(start, end):
        letter = letters[at]
        is_vowel = (letter == _A) | (letter == _E) | (letter == _I) | (letter == _O)
        is_vowel |= (letter == _U) | ((letter == _Y) & (at > start) & (shape & 1 == 0))
        shape = (shape << 1 | is_vowel) & 0b111
        measure += shape & 0b11 == 0b10
        n_vowels += is_vowel
    length = end - start
    is_short = length > 2 and measure == 1 and shape == 0b010 and not _W <= letters[end - 1] <= _Y
    return (
        ANY
        | HAS_VOWEL * (n_vowels > 0)
        | MEASURE_1 * (measure > 0)
        | MEASURE_2 * (measure > 1)
        | SHORT * is_short
        | VOWEL_CONSONANT * ((length == 2) & (shape == 0b10))
        | ONE_LETTER * (length == 1)
        | ENDS_IN_VOWEL * (shape & 1)
        | ENDS_IN_CONSONANT * ((length > 1) & (shape & 1 == 0))
    )


@kernel
def stem_words(letters: np.ndarray, rules: Rules) -> None:
    """Stem in place each ASCII word of over three `letters`, uint8, in which a space ends a word.

    What is removed turns into spaces. In each step the longest suffix that the word has decides:
    the first of its rules whose condition holds is applied, or else none.
    """
    table, first = rules
    start = 0
    while start < len(letters):
        end, tail, all_bits = start, 0, 0
        while letters[end] != _SPACE:
            tail = tail << 8 | letters[end]
            all_bits |= letters[end]
            end += 1
        following = end + 1
        for step in range(len(first) if end - start > 3 and all_bits < 128 else 0):
            matched = 0
            for rule in range(first[step, tail & 127], first[step, (tail & 127) + 1]):
                length = table[rule, SUFFIX_LENGTH]
                if length < matched or tail & ((1 << 8 * length) - 1) != table[rule, SUFFIX]:
                    continue
                matched = length
                stem_end = end - table[rule, N_REMOVED]
                if _describe_stem(letters, start, stem_end) & table[rule, CONDITION]:
                    for at in range(stem_end, end):
                        letters[at] = _SPACE
                    end, tail = stem_end + table[rule, N_ADDED], 0
                    for at in range(start, end):
                        if at >= stem_end:
                            letters[at] = table[rule, ADDED] >> 8 * (end - 1 - at) & 255
                        tail = tail << 8 | letters[at]
                    break
        start = following
