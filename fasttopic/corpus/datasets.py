"""Data sets: many clusters, read one at a time."""

import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from fasttopic.corpus import jsonl, nist
from fasttopic.corpus.cluster import Cluster, as_id, compose_accents
from fasttopic.corpus.decoding import (
    JSON_SUFFIXES,
    TABLE_SUFFIXES,
    check_encoding,
    naming,
    open_bytes,
    suffix_of,
)
from fasttopic.corpus.files import fetch_sources, parse_sources
from fasttopic.corpus.folders import Skip, list_folder, warn_skipped
from fasttopic.corpus.scratch import scratch_database
from fasttopic.corpus.tables import Group, TableOptions, read_groups
from fasttopic.errors import InputError

#: Makes a cluster from data that it carries, so it can be pickled and run on another machine.
Parser = Callable[[Skip], Cluster]


class Entry(NamedTuple):
    """A cluster that has been found but not read. Either later step may raise `InputError`."""

    id: str
    #: Its line or folder, for messages.
    place: str
    #: Does whatever needs this machine's disk, and leaves the slow part to the parser.
    fetch: Callable[[Skip], Parser]

    def read(self, skip: Skip) -> Cluster:
        """Fetch and parse."""
        return self.fetch(skip)(skip)


class Dataset(Iterator[Cluster]):
    """An iterator over the clusters in a file or folder, which a batch job can also list."""

    def __init__(
        self, path: Path, encoding: str | None, references: str | None, table: TableOptions
    ) -> None:
        self.path = path
        self.started = False
        self._encoding = encoding
        self._references = references
        self._table = table
        self._entries = refuse_duplicates(self.entries(warn_skipped))

    def __next__(self) -> Cluster:
        self.started = True
        return next(self._entries).read(warn_skipped)

    def entries(self, skip: Skip) -> Iterator[Entry]:
        """List the clusters from the beginning, broken ones included."""
        entries = self._folders(skip) if self.path.is_dir() else self._file()
        first = next(entries, None)
        if first is None:
            raise InputError(f"{self.path}: holds no clusters")
        yield first
        yield from entries

    def _file(self) -> Iterator[Entry]:
        suffix = suffix_of(self.path.name)
        with naming(self.path), open_bytes(self.path) as stream:
            if suffix in TABLE_SUFFIXES:
                for group in read_groups(stream, self._encoding, self._table):
                    place = f"{self.path}, line {group.rows[0][0]}"
                    yield ready_entry(group.id, place, partial(_parse_group, group, str(self.path)))
                return
            items = jsonl.parse_json_file(stream, self._encoding)
            for position, (where, value) in enumerate(items, 1):
                if position == 1 and suffix not in JSON_SUFFIXES and not isinstance(value, dict):
                    raise InputError("not JSON Lines; a table's name must end in .csv or .tsv")
                name, place = _json_id(value, position) or where, f"{self.path}, {where}"
                yield ready_entry(name, place, partial(_parse_json, value, name, place))

    def _folders(self, skip: Skip) -> Iterator[Entry]:
        describe: Callable[[Path], dict[str, Any]] = nist.find_topic
        folders: Iterable[Path]
        if release := nist.find_release(self.path):
            describe = partial(release.describe, kind=release.pick_kind(self._references))
            folders = release.folders
        else:
            names, files = list_folder(self.path)
            if files and not names:
                raise InputError(
                    f"{self.path}: a data set has a folder for each cluster, and this has none; "
                    "`fasttopic summarize` takes a folder of documents"
                )
            for name in files:
                skip(f"{self.path / name}: not in a cluster's folder")
            folders = (self.path / name for name in names)
        for folder in folders:
            fetch = partial(self._fetch_folder, folder, describe)
            yield Entry(str(as_id(folder.name)), str(folder), fetch)

    def _fetch_folder(
        self, folder: Path, describe: Callable[[Path], dict[str, Any]], skip: Skip
    ) -> Parser:
        fields = {"id": folder.name, **describe(folder)}
        sources = fetch_sources([folder], skip)
        return partial(parse_sources, sources, str(folder), self._encoding, fields)


def read_dataset(
    path: str | os.PathLike[str],
    *,
    encoding: str | None = None,
    references: str | int | None = None,
    cluster_column: str | None = None,
    text_column: str | None = None,
    date_format: str | None = None,
) -> Dataset:
    """Iterate over the clusters in JSON Lines, CSV, a folder of folders, or a DUC or TAC release.

    Args:
        encoding: In place of the one that is detected.
        references: Which of a release's to use. DUC 2002 has extracts, "200e" (the default) and
            "400e", and abstracts, "10", "50", "100" and "200".
        cluster_column, text_column: A table's headers, if they are not among the usual ones.
        date_format: A table's dates for `strptime`, if day and month could be confused.
    """
    check_encoding(encoding)
    if not isinstance(path, str | os.PathLike) or not os.fspath(path):
        raise InputError(f"path must name a file or folder, not {path!r:.80}")
    path = Path(path)
    with naming(path):
        path.stat()
        if not (path.is_dir() or path.is_file()):
            raise InputError("a data set is read more than once, so it cannot be a pipe")
    kind = None if references is None else str(references)
    return Dataset(path, encoding, kind, TableOptions(cluster_column, text_column, date_format))


def ready_entry(name: str, place: str, parser: Parser) -> Entry:
    """An entry that has nothing left to fetch."""
    return Entry(name, place, lambda _: parser)


def refuse_duplicates(entries: Iterable[Entry]) -> Iterator[Entry]:
    """Pass entries on until an id comes for the second time."""
    with scratch_database("CREATE TABLE seen (id PRIMARY KEY, place) WITHOUT ROWID") as database:
        for entry in entries:
            try:
                database.execute("INSERT INTO seen VALUES (?, ?)", (entry.id, as_id(entry.place)))
            except sqlite3.IntegrityError:
                query = database.execute("SELECT place FROM seen WHERE id = ?", (entry.id,))
                raise InputError(
                    f"two clusters have the id {entry.id!r}: {next(query)[0]} and {entry.place}"
                ) from None
            yield entry


def _json_id(value: object, position: int) -> str | None:
    """The id given, else the position; None for an item too broken to tell."""
    try:
        return (as_id(value.get("id")) or str(position)) if isinstance(value, dict) else None
    except InputError:
        return None


def _parse_json(value: object, name: str, place: str, _: Skip) -> Cluster:
    with naming(place):
        if isinstance(value, InputError):
            raise value
        return compose_accents(jsonl.cluster_from_json(value, name))


def _parse_group(group: Group, place: str, _: Skip) -> Cluster:
    with naming(place):
        return compose_accents(group.to_cluster())
