"""What fasttopic raises, and the argument checks that every public function shares."""

import importlib
import math
from collections.abc import Collection, Iterable, Mapping
from numbers import Integral, Real
from types import ModuleType
from typing import Any, TypeGuard


class InputError(ValueError):
    """Something the user gave cannot be used. The message is one line that names the cause."""


class InputWarning(UserWarning):
    """Part of what the user gave was set aside, such as a picture in a folder of texts."""


def check_integer(name: str, value: object, low: int = 1, high: float = math.inf) -> int:
    """Return `value` as an int if it is a whole number from `low` to `high`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(f"{name} must be a whole number {_span(low, high)}, not {value!r}")
    return int(value)


def check_number(name: str, value: object, low: float = 0, high: float = math.inf) -> float:
    """Return `value` as a float if it is a finite number from `low` to `high`."""
    number = float(value) if isinstance(value, Real) and not isinstance(value, bool) else math.nan
    if not (math.isfinite(number) and low <= number <= high):
        raise InputError(f"{name} must be a number {_span(low, high)}, not {value!r}")
    return number


def check_choice(name: str, value: object, choices: Collection[object]) -> None:
    """Refuse a `value` that is not among `choices`."""
    if value not in list(choices):
        raise InputError(f"{name} must be one of {', '.join(map(str, choices))}, not {value!r}")


def is_list(value: object) -> TypeGuard[Iterable[Any]]:
    """Whether `value` holds items, as opposed to characters, bytes or keys."""
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def import_extra(module: str, extra: str, purpose: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise InputError(
            f'{purpose} needs the "{extra}" extra: in a clone of fasttopic, '
            f'run pip install ".[{extra}]"'
        ) from error


def _span(low: float, high: float) -> str:
    return f"of at least {low:,}" if high == math.inf else f"from {low:,} to {high:,}"
