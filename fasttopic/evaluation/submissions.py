"""Reading what systems wrote: summary records, plain lines, NIST's peers folders, dictionaries."""

import os
import re
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from fasttopic.corpus.cluster import as_id
from fasttopic.corpus.decoding import (
    JSON_SUFFIXES,
    TABLE_SUFFIXES,
    naming,
    open_bytes,
    peek,
    read_text,
    suffix_of,
)
from fasttopic.corpus.jsonl import read_json_lines
from fasttopic.corpus.nist import read_peers
from fasttopic.errors import InputError
from fasttopic.evaluation.rouge import as_text
from fasttopic.summarizers.summary import RECORD_FORMAT

Location = str | os.PathLike[str]
Systems = Location | Iterable[Location] | Mapping[str, Location | Mapping[str, Any]]


@dataclass
class Submission:
    """One system's summaries, and its errors for the clusters that failed, by cluster id."""

    summaries: dict[str, str] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)
    #: One of NIST's assessors, who wrote a reference for some of the clusters.
    is_human: bool = False

    def add(self, cluster: object, summary: object) -> None:
        """Take a summary, which makes good an earlier failure on its cluster."""
        name = as_id(cluster)
        if not name:
            raise InputError('a summary needs the "id" of its cluster')
        if name in self.summaries:
            raise InputError(f"a second summary has the id {name!r}")
        self.summaries[name] = as_text("summary", summary)
        self.errors.pop(name, None)


def read_systems(
    systems: Systems, cluster_ids: Sequence[str], encoding: str | None
) -> dict[str, Submission]:
    """Read every system. Unnamed files go by their stems, or by their paths if two stems agree.

    `cluster_ids` are in the data set's order, which is that of a file with a line for each summary.
    """
    sources = systems if isinstance(systems, Mapping) else _name_paths(systems)
    if not sources:
        raise InputError("systems must hold at least one system")
    submissions: dict[str, Submission] = {}
    for label, source in sources.items():
        found = _read_source(str(label), source, len(sources) > 1, cluster_ids, encoding)
        for name, submission in found.items():
            if name in submissions:
                raise InputError(f"two systems have the name {name!r}")
            submissions[name] = submission
    return submissions


def _read_file(path: Path, cluster_ids: Sequence[str], encoding: str | None) -> Submission:
    with naming(path), open_bytes(path) as stream:
        opens_as_json = re.match(r'[\s\[]*\{\s*"', peek(stream))
    if opens_as_json or suffix_of(path.name) in JSON_SUFFIXES + TABLE_SUFFIXES:
        return _read_records(path, encoding)
    text = read_text(path, encoding)
    lines = text.removesuffix("\n").split("\n") if text else []
    if len(lines) != len(cluster_ids):
        raise InputError(
            f"{path}: a text file must have a line for each of the data set's "
            f"{len(cluster_ids):,} clusters, not {len(lines):,}"
        )
    return Submission(dict(zip(cluster_ids, lines, strict=True)))


def _read_records(path: Path, encoding: str | None) -> Submission:
    """Read the JSON Lines that `fasttopic batch` writes; only "id" and "summary" are needed."""
    submission = Submission()
    for line, record in read_json_lines(path, encoding):
        if isinstance(record, InputError):
            raise record
        with naming(f"{path}, line {line}"):
            _add_record(submission, record)
    if not submission.summaries and not submission.errors:
        raise InputError(f"{path}: holds no summaries")
    return submission


def _add_record(submission: Submission, record: object) -> None:
    if not isinstance(record, dict) or not ("summary" in record or "error" in record):
        raise InputError(
            f'a record must be an object with "id" and "summary", not {reprlib.repr(record)}'
        )
    if record.get("format", RECORD_FORMAT) != RECORD_FORMAT:
        raise InputError(
            f"this version reads records of format {RECORD_FORMAT}, "
            f"not {reprlib.repr(record['format'])}"
        )
    if record.get("summary") is not None or "error" not in record:
        submission.add(record.get("id"), record.get("summary"))
    elif (name := str(as_id(record.get("id")))) not in submission.summaries:
        submission.errors[name] = str(record["error"])


def _name_paths(systems: Any) -> dict[str, Path]:
    listed = (
        systems if isinstance(systems, Iterable) and not isinstance(systems, str) else [systems]
    )
    paths = [_as_path("systems", source) for source in listed]
    for names in ([Path(path.name.removesuffix(".gz")).stem for path in paths], map(str, paths)):
        named = dict(zip(names, paths, strict=True))
        if len(named) == len(paths):
            return named
    raise InputError(f"{max(paths, key=paths.count)} is given twice")


def _as_path(name: str, source: object) -> Path:
    if not isinstance(source, str | os.PathLike):
        raise InputError(
            f"{name} must be a path, a list of paths or a dictionary, not {type(source).__name__}"
        )
    return Path(source)


def _read_source(
    name: str,
    source: object,
    is_one_of_several: bool,
    cluster_ids: Sequence[str],
    encoding: str | None,
) -> dict[str, Submission]:
    if isinstance(source, Mapping):
        submission = Submission()
        for cluster, summary in source.items():
            with naming(f"system {name!r}, cluster {cluster!r}"):
                submission.add(cluster, summary)
        return {name: submission}
    path = _as_path(f"system {name!r}", source)
    if not path.is_dir():
        return {name: _read_file(path, cluster_ids, encoding)}
    prefix = f"{name}/" if is_one_of_several else ""
    return {
        prefix + peer: Submission(summaries, is_human=peer.isalpha() and len(peer) == 1)
        for peer, summaries in read_peers(path).items()
    }
