"""Spacing out the words of UTF-8 text by a table of what each character is."""

import numpy as np

from fasttopic.kernels.jit import kernel

#: What a character is. The first two mean that the table does not say yet.
UNSEEN, WANTED, LETTER, WORD, SEPARATOR, INVISIBLE = range(6)

_SPACE = ord(" ")


@kernel
def space_words(data: bytearray, kinds: np.ndarray) -> tuple[np.ndarray, bool]:
    """Copy `data`, so that each character left beyond ASCII is part of a word between spaces.

    Bytes that start no longer character pass through. `kinds` is uint8 (0x110000,). Characters that
    it lacks are set to `WANTED` in place, and then the second result says that the copy is void.
    """
    spaced = np.empty(2 * len(data), np.uint8)
    at = end = 0
    complete = True
    while at < len(data):
        lead = data[np.uint64(at)]
        if not 0xC0 <= lead < 0xF8:
            spaced[np.uint64(end)] = lead
            at, end = at + 1, end + 1
            continue
        length = 2 + (lead >= 0xE0) + (lead >= 0xF0)
        code = lead & (0x7F >> length)
        for k in range(1, length):
            code = code << 6 | data[np.uint64(at + k)] & 0x3F
        kind = kinds[code]
        if kind <= WANTED:
            kinds[code], complete = WANTED, False
        spaced[np.uint64(end)] = _SPACE
        end += (kind == WORD) | (kind == SEPARATOR)
        if (kind == LETTER) | (kind == WORD):
            for k in range(length):
                spaced[np.uint64(end + k)] = data[np.uint64(at + k)]
            spaced[np.uint64(end + length)] = _SPACE
            end += length + (kind == WORD)
        at += length
    return spaced[:end], complete
