"""ROUGE (Lin 2004) of one summary, of many, and of many against the same references."""

import copy
from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from itertools import chain, count
from typing import Any

import numpy as np

from fasttopic.errors import InputError, is_list
from fasttopic.evaluation.counting import score_first, score_pairs
from fasttopic.evaluation.lexicon import Lexicon
from fasttopic.evaluation.presets import Settings, choose_settings
from fasttopic.evaluation.scores import Scores, name_row, name_rows

#: Characters tokenized at a time, which bounds memory.
_BATCH = 1 << 23


def rouge(
    summary: str,
    references: str | Iterable[str],
    metrics: Iterable[str] | None = None,
    preset: str = "default",
    **options: Any,
) -> Scores:
    """Score a summary against one reference or several. A line is a sentence, for rougeLsum.

    Args:
        summary: Text, or a `Summary`.
        references: Text, or several.
        metrics: By default rouge1, rouge2, rougeL, rougeLsum and (not in "rouge-score") rougeSU4.
        preset: "default", "duc" (ROUGE-1.5.5 with NIST's flags) or "rouge-score" (that package).
        **options: `stem`, `remove_stop_words`, `max_words`, `max_bytes`, `combine` and
            `jackknife`; see `fasttopic.evaluation.presets.choose_settings`.
    """
    settings = choose_settings(metrics, preset, **options)
    given = [as_text("summary", summary), *reference_texts(references)]
    return name_row(score_first(given, settings), settings)


def rouge_many(
    summaries: Iterable[str],
    references: Iterable[str | Iterable[str]],
    metrics: Iterable[str] | None = None,
    preset: str = "default",
    **options: Any,
) -> list[Scores]:
    """`rouge` of each summary against the reference, or references, at the same position."""
    settings = choose_settings(metrics, preset, **options)
    return name_rows(score_table(summaries, references, settings), settings)


class References:
    """The references of one cluster, prepared once to score many summaries.

    The arguments are those of `rouge`.
    """

    def __init__(
        self,
        references: str | Iterable[str],
        metrics: Iterable[str] | None = None,
        preset: str = "default",
        **options: Any,
    ) -> None:
        self.settings = choose_settings(metrics, preset, **options)
        self._lexicon = Lexicon(self.settings)
        texts = reference_texts(references)
        self._references, self._n_references = self._lexicon.encode(texts), len(texts)

    def score(self, summary: str) -> Scores:
        """What `rouge` gives for `summary`."""
        return name_row(self.table([summary])[0], self.settings)

    def table(self, summaries: Iterable[str]) -> np.ndarray:
        """Precision, recall and F of each summary, as an array (summaries, metrics, 3)."""
        texts = _texts("summary", _listed("summaries", summaries))
        pairs = np.empty((len(texts), self._n_references, 2), np.int64)
        pairs[..., 0], pairs[..., 1] = np.arange(self._n_references), np.arange(len(texts))[:, None]
        encoded = copy.copy(self._lexicon).encode(texts)
        return score_pairs(
            self._references, encoded, pairs.reshape(-1, 2), len(texts), self.settings
        )


def score_table(
    summaries: Iterable[str], references: Iterable[str | Iterable[str]], settings: Settings
) -> np.ndarray:
    """`rouge_many` as an array (summaries, metrics, 3) of precision, recall and F."""
    texts = _texts("summary", _listed("summaries", summaries))
    flat, sizes = _flatten(references)
    if len(sizes) != len(texts):
        raise InputError(
            f"references must have one entry (a text or a list of texts) for each of the "
            f"{len(texts):,} summaries, not {len(sizes):,}"
        )
    table = np.empty((len(texts), len(settings.metrics), 3))
    starts = np.concatenate([[0], sizes.cumsum()])
    step = 1 + len(texts) * _BATCH // (1 + sum(map(len, texts)) + sum(map(len, flat)))
    for first in range(0, len(texts), step):
        end = min(first + step, len(texts))
        table[first:end] = _score_batch(
            texts[first:end], flat[starts[first] : starts[end]], sizes[first:end], settings
        )
    return table


def _score_batch(
    summaries: Sequence[str], references: Sequence[str], sizes: np.ndarray, settings: Settings
) -> np.ndarray:
    distinct: dict[str, int] = defaultdict(count(len(summaries)).__next__)  # each is encoded once
    pairs = np.empty((len(references), 2), np.int64)
    pairs[:, 0] = np.fromiter(map(distinct.__getitem__, references), np.int64, len(references))
    pairs[:, 1] = np.arange(len(summaries)).repeat(sizes)
    texts = Lexicon(settings).encode([*summaries, *distinct])
    return score_pairs(texts, texts, pairs, len(summaries), settings)


def as_text(name: str, value: Any) -> str:
    """A string, or the text of a `Summary` or `Document`."""
    text = getattr(value, "text", value)
    if not isinstance(text, str):
        raise InputError(f"a {name} must be text, not {type(value).__name__}")
    return text


def reference_texts(references: str | Iterable[str]) -> Sequence[str]:
    """One summary's references as a sequence that is not empty."""
    texts = any_reference_texts(references)
    if not texts:
        raise InputError("a summary needs at least one reference, but the list is empty")
    return texts


def any_reference_texts(references: Any) -> Sequence[str]:
    """One summary's references as a sequence."""
    if isinstance(text := getattr(references, "text", references), str):
        return (text,)
    return _texts("reference", _listed("references", references))


def _flatten(references: Iterable[str | Iterable[str]]) -> tuple[Sequence[str], np.ndarray]:
    """All summaries' references end to end, and how many each summary has."""
    groups = _listed("references", references)
    types = set(map(type, groups))
    if types <= {str}:
        return groups, np.ones(len(groups), np.int64)
    if not (types <= {list, tuple} and all(groups)):
        groups = list(map(reference_texts, groups))
    flat = _texts("reference", list(chain.from_iterable(groups)))
    return flat, np.fromiter(map(len, groups), np.int64, len(groups))


def _texts(name: str, values: Sequence[Any]) -> Sequence[str]:
    if set(map(type, values)) <= {str}:  # for short texts, a Python loop costs as much as scoring
        return values
    return [as_text(name, value) for value in values]


def _listed(name: str, values: Any) -> Sequence[Any]:
    if isinstance(values, (list, tuple)):
        return values
    if isinstance(values, Set) or not is_list(values):
        raise InputError(f"{name} must be a list, not {type(values).__name__}")
    return list(values)
