"""ROUGE (Lin 2004) of one summary, of many, and of many against the same references."""

import copy
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from itertools import chain, count, repeat
from typing import Any, NamedTuple

import numpy as np

from fasttopic.errors import InputError
from fasttopic.evaluation.counting import score_pairs
from fasttopic.evaluation.lexicon import Lexicon
from fasttopic.evaluation.presets import Settings, choose_settings

#: Characters tokenized at a time, which bounds memory.
_BATCH = 1 << 23


class Score(NamedTuple):
    """One metric's result, each part from 0 to 1."""

    precision: float
    recall: float
    fmeasure: float


class Scores(dict[str, Score]):
    """A summary's `Score` under each metric's name, and the `signature` of the settings."""

    __slots__ = ("signature",)
    signature: str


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
    texts = Lexicon(settings).encode(given)
    pairs = np.array([(reference, 0) for reference in range(1, len(given))], np.int64)
    return to_scores(score_pairs(texts, texts, pairs, 1, settings), settings)[0]


def rouge_many(
    summaries: Iterable[str],
    references: Iterable[str | Iterable[str]],
    metrics: Iterable[str] | None = None,
    preset: str = "default",
    **options: Any,
) -> list[Scores]:
    """`rouge` of each summary against the reference, or references, at the same position."""
    settings = choose_settings(metrics, preset, **options)
    return to_scores(score_table(summaries, references, settings), settings)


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
        return to_scores(self.table([summary]), self.settings)[0]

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
    groups = _reference_groups(references)
    if len(groups) != len(texts):
        raise InputError(
            f"references must have one entry (a text or a list of texts) for each of the "
            f"{len(texts):,} summaries, not {len(groups):,}"
        )
    table = np.empty((len(texts), len(settings.metrics), 3))
    for batch in _batches(texts, groups):
        table[batch] = _score_batch(texts[batch], groups[batch], settings)
    return table


def _batches(summaries: Sequence[str], groups: Sequence[Sequence[str]]) -> Iterator[slice]:
    n_characters = sum(map(len, chain(summaries, chain.from_iterable(groups))))
    step = 1 + len(summaries) * _BATCH // (n_characters + 1)
    return (slice(start, start + step) for start in range(0, len(summaries), step))


def _score_batch(
    summaries: Sequence[str], groups: Sequence[Sequence[str]], settings: Settings
) -> np.ndarray:
    references = list(chain.from_iterable(groups))
    distinct = dict(zip(dict.fromkeys(references), count(len(summaries))))  # each is encoded once
    texts = Lexicon(settings).encode([*summaries, *distinct])
    pairs = np.empty((len(references), 2), np.int64)
    pairs[:, 0] = list(map(distinct.__getitem__, references))
    pairs[:, 1] = np.arange(len(summaries)).repeat(list(map(len, groups)))
    return score_pairs(texts, texts, pairs, len(summaries), settings)


def as_text(name: str, value: Any) -> str:
    """A string, or the text of a `Summary` or `Document`."""
    text = getattr(value, "text", value)
    if not isinstance(text, str):
        raise InputError(f"a {name} must be text, not {type(value).__name__}")
    return text


def reference_texts(references: str | Iterable[str]) -> Sequence[str]:
    """One summary's references as a sequence that is not empty."""
    if isinstance(references, str):
        return (references,)
    texts = _texts("reference", _listed("references", references))
    if not texts:
        raise InputError("a summary needs at least one reference, but the list is empty")
    return texts


def _reference_groups(references: Iterable[str | Iterable[str]]) -> Sequence[Sequence[str]]:
    groups = _listed("references", references)
    if _are_strings(groups):
        return list(zip(groups))
    is_plain = set(map(type, groups)) <= {list, tuple} and all(groups)
    if is_plain and _are_strings(chain.from_iterable(groups)):
        return groups
    return list(map(reference_texts, groups))


def _texts(name: str, values: Sequence[Any]) -> Sequence[str]:
    return values if _are_strings(values) else [as_text(name, value) for value in values]


def _are_strings(values: Iterable[object]) -> bool:
    """A check with no Python loop, which for short texts would cost as much as the scoring."""
    return set(map(type, values)) <= {str}


def _listed(name: str, values: Any) -> Sequence[Any]:
    if isinstance(values, (list, tuple)):
        return values
    if isinstance(values, (str, bytes, Mapping, Set)) or not isinstance(values, Iterable):
        raise InputError(f"{name} must be a list, not {type(values).__name__}")
    return list(values)


def to_scores(table: np.ndarray, settings: Settings) -> list[Scores]:
    """The rows of a `score_table` under their names."""
    # Short texts take less time to score than Python loops and Score's constructor would here.
    parts = iter(table.ravel().tolist())
    scores = map(tuple.__new__, repeat(Score), zip(parts, parts, parts, strict=True))
    results = list(map(Scores, map(zip, repeat(settings.names, len(table)), repeat(scores))))
    for result in results:
        result.signature = settings.signature
    return results
