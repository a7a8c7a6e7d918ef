"""From bytes to the tokenized texts that the ROUGE kernels take.

Those kernels also take `pairs`, int64 (pairs, 2): the index of a reference and of a summary. They
write into `counts`, float64 (pairs, 3): the matches, and the most there could be for the reference
and for the summary.
"""

from typing import NamedTuple

import numpy as np

from fasttopic.kernels.jit import inlined, kernel

#: Follows each text. UTF-8 never has this byte.
TEXT_SEPARATOR = 0xFF

_END_OF_LINE, _END_OF_TEXT = -1, -2

_SPACE, _NEWLINE = b" \n"

# Each byte of a word in lower case, and 0 for the rest. Bytes beyond ASCII are parts of letters.
_FOLDED = np.array(
    [ord(chr(byte).lower()) * chr(byte).isalnum() for byte in range(128)] + [*range(128, 255), 0],
    np.uint8,
)


class Texts(NamedTuple):
    """Texts end to end. No line is empty.

    Attributes:
        tokens: int32 (tokens,), term ids.
        line_starts: int64 (lines + 1,), where each line starts in `tokens`.
        first_lines: int64 (texts + 1,), where each text starts in `line_starts`.
        n_terms: Above every id.
        longest: The most tokens in a text.
        twin: Where lines are aligned, text `i + twin` stands in for text i. It is 0 except under
            ROUGE-1.5.5's byte limit, which cuts texts in two ways.
    """

    tokens: np.ndarray
    line_starts: np.ndarray
    first_lines: np.ndarray
    n_terms: int
    longest: int
    twin: int

    @property
    def starts(self) -> np.ndarray:
        """Where each text starts in `tokens`, and where the last one ends."""
        return self.line_starts[self.first_lines]


@inlined
def text_tokens(texts: Texts, index: int) -> np.ndarray:
    """The tokens of one text."""
    first, end = texts.first_lines[index], texts.first_lines[index + 1]
    return texts.tokens[texts.line_starts[first] : texts.line_starts[end]]


@inlined
def line_tokens(texts: Texts, index: int) -> np.ndarray:
    """The tokens of one line."""
    return texts.tokens[texts.line_starts[index] : texts.line_starts[index + 1]]


@inlined
def record(
    counts: np.ndarray, pair: int, hits: float, in_reference: float, in_summary: float
) -> None:
    """Write one pair's row of `counts`."""
    counts[pair, 0], counts[pair, 1], counts[pair, 2] = hits, in_reference, in_summary


@kernel
def number_words(data: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Split `data`, uint8 in which `TEXT_SEPARATOR` follows each text, into lower-case words.

    Returns int32 ids, with marks for the ends of lines and texts, and the uint8 letters of the
    distinct words in the order of their ids, each followed by a space. A word's code holds its
    letters exactly if it has at most eight, so most look-ups compare one number.
    """
    ids = np.empty(len(data), np.int32)
    letters = np.empty(len(data), np.uint8)
    codes = np.empty(len(data), np.uint64)
    starts = np.empty(len(data) + 1, np.uint32)
    next_in_bucket = np.empty(len(data), np.int32)
    buckets = np.empty(64 + len(data) // 16, np.int32)
    for bucket in range(len(buckets)):
        buckets[bucket] = -1
    n_ids = n_words = start = end = starts[0] = 0
    code = np.uint64(0)
    for at in range(len(data)):
        byte = data[np.uint64(at)]
        letter = _FOLDED[byte]
        if letter:
            letters[np.uint64(end)] = letter
            end += 1
            code = (code << np.uint64(8) | code >> np.uint64(56)) ^ letter
            continue
        if end > start:
            mixed = (code ^ code >> np.uint64(29)) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(32)
            slot = mixed * np.uint64(len(buckets)) >> np.uint64(32)
            word = buckets[slot]
            while word >= 0:
                known = starts[np.uint32(word)]
                if (
                    codes[np.uint32(word)] == code
                    and starts[np.uint32(word + 1)] - known == end - start + 1
                ):
                    k = 8  # the code and the later letters together fix the first eight
                    while start + k < end and letters[known + k] == letters[start + k]:
                        k += 1
                    if start + k >= end:
                        break
                word = next_in_bucket[np.uint32(word)]
            if word < 0:
                word, codes[n_words], next_in_bucket[n_words] = n_words, code, buckets[slot]
                buckets[slot] = word
                letters[end] = _SPACE
                n_words += 1
                start = starts[n_words] = end + 1
            ids[np.uint64(n_ids)] = word
            n_ids += 1
            end, code = start, np.uint64(0)
        if (byte == _NEWLINE) | (byte == TEXT_SEPARATOR):
            ids[n_ids] = _END_OF_LINE if byte == _NEWLINE else _END_OF_TEXT
            n_ids += 1
    return ids[:n_ids], letters[:start]


@kernel
def lay_out(
    ids: np.ndarray, terms: np.ndarray, line_starts: np.ndarray, first_lines: np.ndarray
) -> tuple[int, int, int, int]:
    """Make the arrays of `Texts` in place, from the ids of `number_words` and each word's term.

    A word whose term is negative is dropped. `line_starts` has room for a line per id, and one
    more. Returns the numbers of tokens and of lines, `n_terms` and `longest`.
    """
    first_lines[0] = line_starts[0] = 0
    token = line = text = n_terms = longest = 0
    for word in ids:
        if word >= 0:
            term = ids[np.uint64(token)] = terms[np.uint32(word)]
            token += term >= 0
            n_terms = max(n_terms, term + 1)
            continue
        if token > line_starts[line]:
            line += 1
            line_starts[line] = token
        if word == _END_OF_TEXT:
            longest = max(longest, token - line_starts[first_lines[text]])
            text += 1
            first_lines[text] = line
    return token, line, n_terms, longest
