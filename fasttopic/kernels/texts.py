"""Tokenized texts as the ROUGE kernels take them.

Those kernels also take `pairs`, int64 (pairs, 2): the index of a reference and of a summary. Each
writes one number per pair into `hits`, float64 (pairs,).
"""

from typing import NamedTuple

import numpy as np

from fasttopic.kernels.jit import inlined, kernel

#: Ids that stand for no term.
STOP_WORD, END_OF_LINE, END_OF_TEXT = -1, -2, -3


class Texts(NamedTuple):
    """Texts end to end. No line is empty.

    Attributes:
        tokens: int32 (tokens,), term ids.
        starts: int64 (texts + 1,), where each text starts in `tokens`.
        line_starts: int64 (lines + 1,), where each line starts in `tokens`.
        first_lines: int64 (texts + 1,), where each text starts in `line_starts`.
        n_terms: Above every id.
        longest: The most tokens in a text.
        longest_line: The most tokens in a line.
    """

    tokens: np.ndarray
    starts: np.ndarray
    line_starts: np.ndarray
    first_lines: np.ndarray
    n_terms: int
    longest: int
    longest_line: int


@inlined
def text_tokens(texts: Texts, index: int) -> np.ndarray:
    """The tokens of one text."""
    return texts.tokens[texts.starts[index] : texts.starts[index + 1]]


@inlined
def line_tokens(texts: Texts, index: int) -> np.ndarray:
    """The tokens of one line."""
    return texts.tokens[texts.line_starts[index] : texts.line_starts[index + 1]]


@kernel
def take_out_marks(ids: np.ndarray, n_texts: int, max_lines: int) -> Texts:
    """Turn `ids`, int32, in which a mark ends each line and then each text, into `Texts` in place."""
    starts = np.empty(n_texts + 1, np.int64)
    first_lines = np.empty(n_texts + 1, np.int64)
    line_starts = np.empty(max_lines + 1, np.int64)
    starts[0] = first_lines[0] = line_starts[0] = 0
    token = line = text = n_terms = longest = longest_line = 0
    for term in ids:
        if term >= 0:
            ids[token] = term
            token += 1
            n_terms = max(n_terms, term + 1)
        elif term == END_OF_LINE and token > line_starts[line]:
            longest_line = max(longest_line, token - line_starts[line])
            line += 1
            line_starts[line] = token
        elif term == END_OF_TEXT:
            longest = max(longest, token - starts[text])
            text += 1
            starts[text], first_lines[text] = token, line
    return Texts(
        ids[:token], starts, line_starts[: line + 1], first_lines, n_terms, longest, longest_line
    )
