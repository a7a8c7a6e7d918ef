"""What ROUGE returns, made from an array (summaries, metrics, 3) of precision, recall and F."""

from collections.abc import Iterator
from itertools import repeat
from typing import NamedTuple

import numpy as np

from fasttopic.evaluation.presets import Settings


class Score(NamedTuple):
    """One metric's result, each part from 0 to 1."""

    precision: float
    recall: float
    fmeasure: float


class Scores(dict[str, Score]):
    """A summary's `Score` under each metric's name, and the `signature` of the settings."""

    __slots__ = ("signature",)
    signature: str


def name_row(row: np.ndarray, settings: Settings) -> Scores:
    """One summary's scores under their names."""
    scores = Scores(zip(settings.names, _as_scores(row), strict=True))
    scores.signature = settings.signature
    return scores


def name_rows(table: np.ndarray, settings: Settings) -> list[Scores]:
    """`name_row` of every row.

    For short texts, making the objects would take as long as scoring. But their scores are ratios
    of small numbers and recur, so each distinct `Score` is made once.
    """
    distinct, which = _distinct_rows(table.reshape(-1, 3))
    columns = np.fromiter(_as_scores(distinct), object)[which].reshape(table.shape[:2]).T
    results = [Scores() for _ in range(len(table))]
    for name, column in zip(settings.names, columns.tolist(), strict=True):
        for result, score in zip(results, column, strict=True):
            result[name] = score
    signature = settings.signature
    for result in results:
        result.signature = signature
    return results


def _as_scores(rows: np.ndarray) -> Iterator[Score]:
    return map(tuple.__new__, repeat(Score), rows.tolist())  # Score's own constructor is Python


def _distinct_rows(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """As `np.unique(rows, axis=0, return_inverse=True)`, far faster, but a rare row may repeat."""
    order = np.argsort(rows[:, 0] + np.pi * rows[:, 1])
    precision, recall, f = rows.T.take(order, axis=1)
    is_new = np.ones(len(rows), bool)
    is_new[1:] = (precision[1:] != precision[:-1]) | (recall[1:] != recall[:-1]) | (f[1:] != f[:-1])
    which = np.empty_like(order)
    which[order] = is_new.cumsum() - 1
    return rows[order[is_new]], which
