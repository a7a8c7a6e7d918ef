"""Files and folders as one cluster."""

import os
import reprlib
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from fasttopic.corpus import nist
from fasttopic.corpus.cluster import Cluster, Document, compose_accents
from fasttopic.corpus.decoding import check_encoding, check_size, naming, open_bytes, read_all
from fasttopic.corpus.folders import Skip, walk, warn_skipped
from fasttopic.corpus.formats import check_suffix, choose_parser
from fasttopic.errors import InputError

STANDARD_INPUT = Path("-")


class Source(NamedTuple):
    """A file's bytes, which can be parsed on another machine."""

    #: The id of its document: the path below the folder that the files share.
    name: str
    #: What messages call it.
    place: str
    data: bytes
    #: Whether it was found in a folder, and so is skipped if it holds no text.
    optional: bool


def read_cluster(*paths: str | os.PathLike[str], encoding: str | None = None) -> Cluster:
    """Read files and folders, with their subfolders, as one cluster. "-" is standard input.

    A file that is named must hold text. One in a folder that does not is skipped with an
    `InputWarning`. Each file's encoding is detected unless `encoding` is given.
    """
    check_encoding(encoding)
    if not paths:
        raise InputError("read_cluster needs at least one file or folder")
    for path in paths:
        if not isinstance(path, str | os.PathLike) or not os.fspath(path) or "\0" in str(path):
            raise InputError(f"a path must name a file or folder, not {reprlib.repr(path)}")
    given = list(map(Path, paths))
    fields: dict[str, Any] = {}
    if len(given) == 1 and _is_folder(given[0]):
        fields = {"id": _absolute(given[0]).name, **nist.find_topic(given[0])}
    sources = fetch_sources(given, warn_skipped)
    return parse_sources(sources, ", ".join(map(str, given)), encoding, fields, warn_skipped)


def as_cluster(documents: object) -> Cluster:
    """Make a cluster of a string, `Document` or `Path`, or of several. A string is text."""
    if isinstance(documents, Cluster):
        return documents
    if isinstance(documents, str | Document | os.PathLike):
        documents = [documents]
    # A set has no order, and a mapping or data frame would give its keys as the texts.
    unordered = isinstance(documents, bytes | set | frozenset | Mapping)
    if unordered or hasattr(documents, "columns") or not isinstance(documents, Iterable):
        raise InputError(
            "documents must be a Cluster, or a list of strings, Documents or Paths, "
            f"not a {type(documents).__name__}"
        )
    items = list(documents)
    if items and all(isinstance(item, os.PathLike) for item in items):
        return read_cluster(*items)
    found: list[Any] = []
    for item in items:
        if isinstance(item, Cluster):
            raise InputError("documents must be one Cluster; run_batch summarizes several")
        found += read_cluster(item).documents if isinstance(item, os.PathLike) else [item]
    return Cluster(tuple(found))


def fetch_sources(paths: Sequence[Path], skip: Skip) -> list[Source]:
    """Read the bytes of each file once: paths in the order given, folders in order of name."""
    files: dict[Path, tuple[Path, bool]] = {}
    tops = []
    for path in paths:
        if _is_folder(path):
            tops.append(_absolute(path))
            for folder, names in walk(path, skip):
                for name in names:
                    files.setdefault(_absolute(folder / name), (folder / name, True))
        else:
            files[_absolute(path)] = (path, False)
            tops += [] if path == STANDARD_INPUT else [_absolute(path).parent]
    top = os.path.commonpath(tops) if tops else ""

    sources, size = [], 0
    for absolute, (path, optional) in files.items():
        if path == STANDARD_INPUT and not optional:
            with naming("standard input"):
                sources.append(Source("stdin", "standard input", read_all(sys.stdin.buffer), False))
            continue
        name = unicodedata.normalize("NFC", absolute.relative_to(top).as_posix())
        with _skipping(optional, skip), naming(path):
            sources.append(Source(name, str(path), _read_file(path, optional), optional))
            size += len(sources[-1].data)
        with naming(paths[0]):
            check_size(size, "one cluster")
    return sources


def parse_sources(
    sources: Sequence[Source],
    place: str,
    encoding: str | None,
    fields: Mapping[str, Any],
    skip: Skip,
) -> Cluster:
    """Parse files into one cluster, called `place` in messages, that has the given `fields`."""
    parts, size = [], 0
    for source in sources:
        with naming(source.place):
            parse = choose_parser(source.name, source.data)  # a missing extra is never skipped
        with _skipping(source.optional, skip), naming(source.place):
            part = parse(source.name, source.data, encoding)
            if not any(document.text.strip() for document in part.documents):
                raise InputError("holds no text")
            parts.append(compose_accents(part))
            size += sum(len(document.text) for document in part.documents)
        with naming(place):
            check_size(size, "one cluster")
    if not parts:
        raise InputError(f"{place}: holds no text files")
    if len(parts) == 1:  # a JSON file brings its own title, query and references
        return replace(parts[0], **fields)
    return Cluster(tuple(document for part in parts for document in part.documents), **fields)


@contextmanager
def _skipping(optional: bool, skip: Skip) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if not optional:
            raise
        skip(error)


def _is_folder(path: Path) -> bool:
    with naming(path):
        return path != STANDARD_INPUT and path.is_dir()


def _absolute(path: Path) -> Path:
    """Without ".." but with links left alone, so that documents keep the names the user sees."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def _read_file(path: Path, optional: bool) -> bytes:
    size = path.stat().st_size
    if optional and not path.is_file():  # opening a pipe would wait for ever
        raise InputError("not a regular file")
    check_suffix(path.name)
    check_size(size, "one file")
    with open_bytes(path) as stream:
        return read_all(stream)
