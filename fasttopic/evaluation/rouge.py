"""ROUGE (Lin 2004) of one summary, of many, and of many against the same references."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import accumulate, chain
from typing import Any, NamedTuple

import numpy as np

from fasttopic.errors import InputError
from fasttopic.evaluation.counting import Side, count_hits, count_units
from fasttopic.evaluation.lexicon import Lexicon
from fasttopic.evaluation.limits import cut, cut_bytes_as_script
from fasttopic.evaluation.presets import COMBINATIONS, Metric, Settings, choose_settings
from fasttopic.kernels.pooling import Pooling, pool_references

#: Summaries tokenized at a time, which bounds memory.
_BATCH = 2048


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
        metrics: By default rouge1, rouge2, rougeL, rougeLsum and, except in "rouge-score", rougeSU4.
        preset: "default", "duc" (ROUGE-1.5.5 with NIST's flags) or "rouge-score" (that package).
        **options: `stem`, `remove_stop_words`, `max_words`, `max_bytes`, `combine` and
            `jackknife`; see `fasttopic.evaluation.presets.choose_settings`.
    """
    return References(references, metrics, preset, **options).score(summary)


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
        self._references = _encode(reference_texts(references), self._lexicon, self.settings)

    def score(self, summary: str) -> Scores:
        """What `rouge` gives for `summary`."""
        return to_scores(self.table([summary]), self.settings)[0]

    def table(self, summaries: Iterable[str]) -> np.ndarray:
        """Precision, recall and F of each summary, as an array (summaries, metrics, 3)."""
        texts = _summary_texts(summaries)
        n_references = len(self._references.texts.starts) - 1
        return _score(
            self._references,
            _encode(texts, self._lexicon, self.settings),
            [range(n_references)] * len(texts),
            self.settings,
        )


def score_table(
    summaries: Iterable[str], references: Iterable[str | Iterable[str]], settings: Settings
) -> np.ndarray:
    """`rouge_many` as an array (summaries, metrics, 3) of precision, recall and F."""
    texts = _summary_texts(summaries)
    groups = [reference_texts(group) for group in _listed("references", references)]
    if len(groups) != len(texts):
        raise InputError(
            f"references must have one entry (a text or a list of texts) for each of the "
            f"{len(texts):,} summaries, not {len(groups):,}"
        )
    lexicon = Lexicon(settings)
    table = np.empty((len(texts), len(settings.metrics), 3))
    for start in range(0, len(texts), _BATCH):
        batch = slice(start, start + _BATCH)
        distinct: dict[str, int] = {}
        indices = [
            [distinct.setdefault(text, len(distinct)) for text in group] for group in groups[batch]
        ]
        table[batch] = _score(
            _encode(list(distinct), lexicon, settings),
            _encode(texts[batch], lexicon, settings),
            indices,
            settings,
        )
    return table


def _listed(name: str, values: Any) -> list[Any]:
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        raise InputError(f"{name} must be a list, not {type(values).__name__}")
    return list(values)


def as_text(name: str, value: Any) -> str:
    """A string, or the text of a `Summary` or `Document`."""
    text = getattr(value, "text", value)
    if not isinstance(text, str):
        raise InputError(f"a {name} must be text, not {type(value).__name__}")
    return text


def _summary_texts(summaries: Iterable[str]) -> list[str]:
    return [as_text("summary", summary) for summary in _listed("summaries", summaries)]


def reference_texts(references: str | Iterable[str]) -> list[str]:
    """One summary's references as a list that is not empty."""
    if isinstance(references, str):
        return [references]
    texts = [as_text("reference", text) for text in _listed("references", references)]
    if not texts:
        raise InputError("a summary needs at least one reference, but the list is empty")
    return texts


def _encode(texts: list[str], lexicon: Lexicon, settings: Settings) -> Side:
    encoded = lexicon.encode([cut(text, settings) for text in texts])
    if settings.preset == "duc" and settings.max_bytes:
        lines = [cut_bytes_as_script(text, settings.max_bytes, add_up=False) for text in texts]
        return Side(encoded, lexicon.encode(lines))
    return Side(encoded, encoded)


def _score(
    references: Side, summaries: Side, groups: Sequence[Sequence[int]], settings: Settings
) -> np.ndarray:
    """Score summary i against the references whose indices are `groups[i]`."""
    sizes = list(map(len, groups))
    first_pairs = np.array([0, *accumulate(sizes)], np.int64)
    reference_of = np.fromiter(chain.from_iterable(groups), np.int64)
    summary_of = np.arange(len(groups)).repeat(sizes)
    by_reference = reference_of.argsort(kind="stable")  # so that kernels prepare each one once
    pairs = np.column_stack((reference_of, summary_of))[by_reference]

    as_script = settings.preset == "duc"
    way = COMBINATIONS.index(settings.combine)
    table = np.empty((len(settings.metrics), len(groups), 3))
    counts = np.zeros((4, len(pairs)))
    hits, in_reference, in_summary, merit = counts
    for metric, scores in zip(settings.metrics, table, strict=True):
        hits[by_reference] = count_hits(metric, as_script, references, summaries, pairs)
        in_reference[:] = count_units(metric, as_script, references, is_reference=True)[
            reference_of
        ]
        in_summary[:] = count_units(metric, as_script, summaries, is_reference=False)[summary_of]
        if settings.combine == "best":
            merit[:] = _merit(metric, settings.preset, hits, in_reference, in_summary)
        root = 1 / metric.size if metric.kind == "W" else 1.0
        pool_references(
            counts, first_pairs, Pooling(way, settings.jackknife, root, as_script), scores
        )
    return table.swapaxes(0, 1)


def _merit(
    metric: Metric, preset: str, hits: np.ndarray, in_reference: np.ndarray, in_summary: np.ndarray
) -> np.ndarray:
    """What makes a reference the best: F for rouge-score, and recall for the script."""
    if preset == "duc" and metric.kind == "W":  # here the script weights the length only once
        in_reference = in_reference ** (1 / metric.size)
    recall = hits / np.maximum(in_reference, 1)
    if preset == "rouge-score":
        precision = hits / np.maximum(in_summary, 1)
        return 2 * precision * recall / np.where(hits > 0, precision + recall, 1)
    return recall.round(5) if metric.kind in ("N", "S", "SU") else recall


def to_scores(table: np.ndarray, settings: Settings) -> list[Scores]:
    """The rows of a `score_table` under their names."""
    # Skipping Score's own constructor, which is Python code, halves the time for short texts.
    parts = iter(table.ravel().tolist())
    scores = map(partial(tuple.__new__, Score), zip(parts, parts, parts, strict=True))
    results = [Scores(zip(settings.names, scores, strict=False)) for _ in range(len(table))]
    for result in results:
        result.signature = settings.signature
    return results
