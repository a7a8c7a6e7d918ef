"""Data sets: many clusters, read one at a time."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from fasttopic.corpus import nist
from fasttopic.corpus.cluster import Cluster, as_id
from fasttopic.corpus.decoding import check_encoding, naming
from fasttopic.corpus.files import fetch_sources, parse_sources
from fasttopic.corpus.folders import list_folder, warn_skipped
from fasttopic.corpus.jsonl import cluster_from_json, read_json_lines
from fasttopic.errors import InputError

#: Makes a cluster from data that it carries, so it can be pickled and run on another machine.
Parser = Callable[[], Cluster]


class Entry(NamedTuple):
    """A cluster that has been found but not read. Both later steps may raise `InputError`."""

    id: str
    #: The line or folder, for messages.
    place: str
    #: Does whatever needs this machine's disk, and leaves the slow part to the parser.
    fetch: Callable[[], Parser]


@dataclass(frozen=True)
class Dataset:
    """The clusters in a file or folder. Each loop over it reads them afresh, one at a time."""

    path: Path
    encoding: str | None = None
    references: str | None = None

    def __iter__(self) -> Iterator[Cluster]:
        return (entry.fetch()() for entry in refuse_duplicates(self.entries()))

    def entries(self) -> Iterator[Entry]:
        """List the clusters, broken ones included."""
        entries = self._folders() if self.path.is_dir() else self._json_lines()
        first = next(entries, None)
        if first is None:
            raise InputError(f"{self.path}: holds no clusters")
        yield first
        yield from entries

    def _json_lines(self) -> Iterator[Entry]:
        for position, (line, value) in enumerate(read_json_lines(self.path, self.encoding), 1):
            yield _json_entry(value, position, self.path, f"line {line}")

    def _folders(self) -> Iterator[Entry]:
        if release := nist.find_release(self.path):
            describe = partial(release.describe, kind=release.pick_kind(self.references))
            folders: Iterable[Path] = release.folders
        else:
            describe = partial(nist.find_topic)
            names, files = list_folder(self.path)
            for name in files if names else ():
                warn_skipped(f"{self.path / name}: not in a cluster's folder")
            folders = (self.path / name for name in names)
        for folder in folders:
            yield Entry(folder.name, str(folder), partial(self._fetch_folder, folder, describe))

    def _fetch_folder(self, folder: Path, describe: Callable[[Path], dict[str, Any]]) -> Parser:
        fields = {"id": folder.name, **describe(folder)}
        return partial(parse_sources, fetch_sources([folder]), str(folder), self.encoding, fields)


def read_dataset(
    path: str | os.PathLike[str], *, encoding: str | None = None, references: str | None = None
) -> Dataset:
    """Open JSON Lines, CSV, a folder of folders, or a DUC or TAC release, as lazy clusters."""
    check_encoding(encoding)
    with naming(path):
        Path(path).stat()
    return Dataset(Path(path), encoding, references)


def refuse_duplicates(entries: Iterable[Entry]) -> Iterator[Entry]:
    """Pass entries on until an id comes for the second time."""
    places: dict[str, str] = {}
    for entry in entries:
        if entry.id in places:
            raise InputError(
                f"two clusters have the id {entry.id!r}: {places[entry.id]} and {entry.place}"
            )
        places[entry.id] = entry.place
        yield entry


def _json_entry(value: object, position: int, path: Path, where: str) -> Entry:
    place = f"{path}, {where}"
    try:
        name = (as_id(value.get("id")) or str(position)) if isinstance(value, dict) else where
    except InputError:
        name = where
    return Entry(name, place, lambda: partial(_parse_json, value, name, place))


def _parse_json(value: object, name: str, place: str) -> Cluster:
    if isinstance(value, InputError):
        raise value
    with naming(place):
        return cluster_from_json(value, name)
