"""Sequences of neighbouring tokens, numbered like tokens."""

import numpy as np

from fasttopic.text.vocabulary import Tokens


def find_ngrams(tokens: Tokens, n: int) -> tuple[Tokens, np.ndarray]:
    """Every run of n tokens within one text, and the (distinct runs, n) token ids of each."""
    last = max(len(tokens.ids) - n + 1, 0)
    starts = np.flatnonzero(tokens.rows[:last] == tokens.rows[n - 1 :])
    base = np.int64(tokens.ids.max(initial=0)) + 1
    ids, members = tokens.ids[starts], np.arange(base)[:, None]
    for offset in range(1, n):
        distinct, ids = np.unique(ids * base + tokens.ids[starts + offset], return_inverse=True)
        members = np.column_stack([members[distinct // base], distinct % base])
    return Tokens(ids, tokens.rows[starts], tokens.n_rows), members
