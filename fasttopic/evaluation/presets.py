"""The settings of a ROUGE run: the presets, what each leaves open, and the signature."""

import functools
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import fasttopic
from fasttopic.errors import InputError, check_choice, check_integer

PRESETS = ("default", "duc", "rouge-score")

COMBINATIONS = ("pooled", "average", "best")

_OPTIONS = ("stem", "remove_stop_words", "max_words", "max_bytes", "combine", "jackknife")

_METRIC = re.compile(
    r"rouge(?:(?P<N>[1-9])|(?P<L>L)|(?P<Lsum>Lsum)|W(?P<W>[1-4](?:\.\d{1,3})?|)"
    r"|S(?P<S>\d{0,4})|SU(?P<SU>\d{0,4}))",
    re.ASCII,
)


class Metric(NamedTuple):
    """A parsed name. `size` is N's order, W's exponent, or the most words that S and SU skip."""

    name: str
    kind: str
    size: float


@dataclass(frozen=True, eq=False)  # a key of caches, so hashed by identity, which is quick
class Settings:
    """Everything that a score depends on. `choose_settings` describes the fields."""

    preset: str
    metrics: tuple[Metric, ...]
    stem: bool
    remove_stop_words: bool
    max_words: int | None
    max_bytes: int | None
    combine: str
    jackknife: bool

    @functools.cached_property
    def names(self) -> tuple[str, ...]:
        """The metrics' names, in order."""
        return tuple(metric.name for metric in self.metrics)

    @functools.cached_property
    def signature(self) -> str:
        """The settings in one line, to be reported with the scores."""
        limit = f"{self.max_words}-words" if self.max_words else f"{self.max_bytes}-bytes"
        fields = {
            "preset": self.preset,
            "stem": "yes" if self.stem else "no",
            "stop-words": "removed" if self.remove_stop_words else "kept",
            "limit": limit if self.max_words or self.max_bytes else "none",
            "references": self.combine,
            "jackknife": "yes" if self.jackknife else "no",
            "fasttopic": fasttopic.__version__,
        }
        return "|".join(f"{name}:{value}" for name, value in fields.items())


def choose_settings(
    metrics: Iterable[str] | None = None,
    preset: str = "default",
    *,
    stem: bool | None = None,
    remove_stop_words: bool = False,
    max_words: int | None = None,
    max_bytes: int | None = None,
    combine: str | None = None,
    jackknife: bool = False,
    **unknown: object,
) -> Settings:
    """Check the options of a ROUGE run, and take from the preset those that are None.

    Args:
        metrics: Names such as rouge2, rougeL, rougeLsum, rougeW1.2, rougeS4 and rougeSU4.
        preset: "duc" is ROUGE-1.5.5 with NIST's flags, "rouge-score" is that package, and
            "default" is "duc" for every writing system and without the script's bugs.
        stem: Stem English words. On, except in "rouge-score".
        remove_stop_words: Drop the words of ROUGE-1.5.5's English stop list.
        max_words: Cut summaries and references after this many words.
        max_bytes: Or after this many bytes of UTF-8.
        combine: "pooled" adds up the counts of all references, "average" takes the mean of their
            scores and "best" the highest. Pooled, except in "rouge-score", which takes the best.
        jackknife: Take the mean of the scores with each reference left out in turn.
    """
    for name in unknown:
        check_choice("an option", name, _OPTIONS)
    if metrics is not None:
        is_one = isinstance(metrics, str) or not isinstance(metrics, Iterable)
        metrics = (str(metrics),) if is_one else tuple(map(str, metrics))
    options = (metrics, preset, stem, remove_stop_words, max_words, max_bytes, combine, jackknife)
    try:
        return _resolve(*options)
    except TypeError:  # an option that cannot be hashed: let the checks name it
        return _resolve.__wrapped__(*options)


@functools.lru_cache(typed=True)  # the checks take as long as scoring a short pair
def _resolve(
    metrics: tuple[str, ...] | None,
    preset: str,
    stem: bool | None,
    remove_stop_words: bool,
    max_words: int | None,
    max_bytes: int | None,
    combine: str | None,
    jackknife: bool,
) -> Settings:
    check_choice("preset", preset, PRESETS)
    like_script = preset != "rouge-score"
    if metrics is None:
        metrics = ("rouge1", "rouge2", "rougeL", "rougeLsum") + (
            ("rougeSU4",) if like_script else ()
        )
    if not metrics:
        raise InputError("metrics must name at least one metric, such as rouge2")
    stem = like_script if stem is None else stem
    if combine is None:
        combine = "pooled" if like_script else "best"
    check_choice("combine", combine, COMBINATIONS)
    check_choice("stem", stem, (True, False))
    check_choice("remove_stop_words", remove_stop_words, (True, False))
    check_choice("jackknife", jackknife, (True, False))
    if max_words is not None and max_bytes is not None:
        raise InputError("give a limit in words or in bytes, not both")
    return Settings(
        preset,
        tuple(map(_parse_metric, dict.fromkeys(metrics))),
        bool(stem),
        bool(remove_stop_words),
        None if max_words is None else check_integer("max_words", max_words, 1, 10**9),
        None if max_bytes is None else check_integer("max_bytes", max_bytes, 1, 10**9),
        combine,
        bool(jackknife),
    )


def _parse_metric(name: str) -> Metric:
    match = _METRIC.fullmatch(name)
    if match is None:
        raise InputError(
            "a metric must be rouge1 to rouge9, rougeL, rougeLsum, rougeW, rougeS or rougeSU, the "
            f"last three with an optional number (rougeW1.2, rougeSU4), not {name!r}"
        )
    kind = str(match.lastgroup)
    if kind in ("L", "Lsum"):
        return Metric(name, kind, 0)
    return Metric(name, kind, float(match[kind] or (1.2 if kind == "W" else math.inf)))
