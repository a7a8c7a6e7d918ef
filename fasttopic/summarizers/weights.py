"""Methods with fitted weights, and the versioned file that holds such weights."""

import json
import os
from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

from fasttopic.errors import InputError, check_choice, check_number
from fasttopic.summarizers.budget import Selection
from fasttopic.summarizers.method import Method, Task, option

WEIGHTS_FORMAT = 1
_LARGEST_WEIGHT = 1000
_LARGEST_FILE = 1 << 20

F = TypeVar("F")


@dataclass(frozen=True, kw_only=True)
class WeightedMethod(Method, Generic[F]):
    """A method in two halves, so that tuning can measure once and choose many times."""

    query = "used"
    #: The name of this method in weights files.
    name: ClassVar[str]

    weights: Any = option(
        None, 'A file from `fasttopic tune`, or {"name": weight} to replace shipped weights.'
    )

    def __post_init__(self) -> None:
        given = {} if self.weights is None else self.weights
        if isinstance(given, str | os.PathLike):
            given = read_weights(given, self.name)
        if not isinstance(given, Mapping):
            raise InputError(f"weights must be a file or map names to numbers, not {given!r}")
        weights = dict(_shipped_weights(self.name))
        for name, weight in given.items():
            check_choice("the name of a weight", name, weights)
            weights[name] = check_number(name, weight, -_LARGEST_WEIGHT, _LARGEST_WEIGHT)
        object.__setattr__(self, "weights", weights)

    def select(self, task: Task) -> Selection:
        return self.choose(task, self.measure(task))

    @abstractmethod
    def measure(self, task: Task) -> F:
        """Compute the features, which do not depend on the weights."""

    @abstractmethod
    def choose(self, task: Task, features: F) -> Selection:
        """Weigh the features and choose the sentences."""


def read_weights(path: str | os.PathLike[str], method: str) -> dict[str, float]:
    """The weights in a file, which must have been made for `method`."""
    with Path(path).open("rb") as stream:
        content = stream.read(_LARGEST_FILE)
    try:
        saved = json.loads(content)
        version, tuned_for, weights = saved["format"], saved["method"], dict(saved["weights"])
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise InputError(f"{path}: not a weights file as `fasttopic tune` writes it") from error
    if version != WEIGHTS_FORMAT:
        raise InputError(
            f"{path}: weights format {version!r} is not {WEIGHTS_FORMAT}; use a newer fasttopic"
        )
    if tuned_for != method:
        raise InputError(f"{path}: these weights are for the method {tuned_for}, not {method}")
    return weights


def format_weights(method: str, weights: Mapping[str, float], **origin: Any) -> str:
    """The text of a weights file, with a note of their origin that reading ignores."""
    saved = {"format": WEIGHTS_FORMAT, "method": method, "weights": weights, "origin": origin}
    return json.dumps(saved, indent=2)


@cache
def _shipped_weights(method: str) -> Mapping[str, float]:
    return read_weights(Path(__file__).with_name("shipped_weights") / f"{method}.json", method)
