"""Listing folders in an order that no file system decides."""

import os
import re
import unicodedata
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

from fasttopic.corpus.decoding import naming
from fasttopic.errors import InputError, InputWarning

MAX_DEPTH = 32

# What Unix hides, and what macOS, Windows, Word and text editors leave lying about.
_HIDDEN = re.compile(r"\..*|~\$.*|.*~|_DS_Store|__MACOSX|Thumbs\.db|desktop\.ini", re.I | re.S)
_DIGITS = re.compile(r"([0-9]+)")


#: Is told of each thing that is left out, in words that begin with its name.
Skip = Callable[[object], None]


def natural_order(name: str) -> tuple[list[int | str], str]:
    """A sort key that puts "part2" before "Part10"."""
    pieces = _DIGITS.split(unicodedata.normalize("NFC", name).casefold())
    return [int(piece) if i % 2 else piece for i, piece in enumerate(pieces)], name


def list_folder(folder: Path) -> tuple[list[str], list[str]]:
    """Name the visible subfolders of `folder`, and the other things in it."""
    subfolders: list[str] = []
    others: list[str] = []
    with naming(folder), os.scandir(folder) as entries:
        for entry in entries:
            if not _HIDDEN.fullmatch(entry.name):
                is_folder = Path(entry).is_dir() if entry.is_symlink() else entry.is_dir()
                (subfolders if is_folder else others).append(entry.name)
    return sorted(subfolders, key=natural_order), sorted(others, key=natural_order)


def walk(top: Path, skip: Skip) -> Iterator[tuple[Path, list[str]]]:
    """Yield each folder from `top` down with its files' names.

    Links are followed, but no folder is entered twice, so loops end and nothing is read double.
    """
    with naming(top):
        seen = {_identity(folder) for folder in top.resolve().parents}

    def descend(folder: Path, depth: int) -> Iterator[tuple[Path, list[str]]]:
        if depth > MAX_DEPTH:
            raise InputError(f"{top}: folders nest deeper than the limit of {MAX_DEPTH}")
        if (identity := _identity(folder)) in seen:
            return
        seen.add(identity)
        try:
            subfolders, files = list_folder(folder)
        except InputError as error:
            if depth == 0:
                raise
            skip(error)
            return
        yield folder, files
        for name in subfolders:
            yield from descend(folder / name, depth + 1)

    return descend(top, 0)


def warn_skipped(reason: object) -> None:
    """The `Skip` that tells the user."""
    warnings.warn(f"skipped {reason}", InputWarning, stacklevel=2)


def ignore_skipped(reason: object) -> None:
    """The `Skip` for a look at files that are read, and reported, at another time."""


def _identity(folder: Path) -> tuple[int, int]:
    status = folder.stat()
    return status.st_dev, status.st_ino
