"""Runs of neighbouring tokens, numbered like tokens."""

import numpy as np

from fasttopic.text.vocabulary import Tokens


def ngrams(tokens: Tokens, n: int, n_ids: int) -> Tokens:
    """Every run of n tokens within one text. Its id has theirs as digits in base `n_ids`."""
    n_runs = max(len(tokens.ids) - n + 1, 0)
    keys = np.zeros(n_runs, np.int64)
    for offset in range(n):
        keys = keys * n_ids + tokens.ids[offset : offset + n_runs]
    rows = tokens.rows[:n_runs]
    return Tokens(keys, rows, tokens.n_rows).where(rows == tokens.rows[n - 1 :])


def ngrams_up_to(tokens: Tokens, longest: int, n_ids: int) -> Tokens:
    """The runs of every length from 1 to `longest`, shortest first, with ids that do not clash."""
    # No digit is 0, so a longer run always has a larger id.
    shifted = tokens._replace(ids=tokens.ids + 1)
    return shifted.joined(*(ngrams(shifted, n, n_ids + 1) for n in range(2, longest + 1)))
