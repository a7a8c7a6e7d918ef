"""The output file, which is all that a job needs to resume: one writer, a whole record a line."""

import json
import os
import shutil
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import filelock

from fasttopic.atomic import replace_atomically
from fasttopic.batch.records import Outcome
from fasttopic.corpus.decoding import MAX_BYTES
from fasttopic.corpus.scratch import scratch_database
from fasttopic.errors import InputError
from fasttopic.summarizers.summary import RECORD_FORMAT

_SCHEMA = "CREATE TABLE records (id PRIMARY KEY, input, position, start, length) WITHOUT ROWID"
_OPENINGS = (b'{"format": %d, "id": "' % RECORD_FORMAT, b'{"id": "')
_REMEDY = "name another output, or start again with --overwrite"


class Journal:
    """The records in the output file, with an index of them on disk.

    The file stays as it was until `begin`, so a refusal never costs anything.
    """

    def __init__(self, path: Path, index: sqlite3.Connection) -> None:
        self.path = path
        self._index = index

    def load(self, settings: dict[str, Any]) -> None:
        """Index the summaries of an earlier run. Error records and a torn end are left out."""
        start = 0
        with self.path.open("rb") as stream:
            for number, line in enumerate(iter(lambda: stream.readline(MAX_BYTES), b""), 1):
                if record := self._parse(line, number):
                    self._check_settings(record["settings"], settings)
                    try:
                        self._add(record["id"], record["input"], None, start, len(line))
                    except sqlite3.IntegrityError:
                        raise self.refusal(f"holds two records for {record['id']!r}") from None
                start += len(line)

    def input_of(self, name: str) -> str | None:
        """The fingerprint of the cluster from which an earlier run made its summary, if it did."""
        row = self._index.execute("SELECT input FROM records WHERE id = ?", (name,)).fetchone()
        return row[0] if row else None

    def keep(self, name: str, position: int) -> None:
        """Note that a loaded record belongs to this job, and where."""
        self._index.execute("UPDATE records SET position = ? WHERE id = ?", (position, name))

    def begin(self) -> None:
        """Leave only the kept records in the file."""
        stray = self._index.execute("SELECT id FROM records WHERE position IS NULL").fetchone()
        if stray:
            raise self.refusal(f"holds {stray[0]!r}, which is not in this data set or shard")
        self.path.touch()
        self.tidy()

    def append(self, outcomes: Sequence[Outcome]) -> None:
        """Hand records to the operating system, after which killing the process loses nothing."""
        with self._writing(), self.path.open("ab") as stream:
            start = stream.tell()
            stream.write(b"".join(outcome.line for outcome in outcomes))
        for outcome in outcomes:
            self._add(outcome.id, None, outcome.position, start, len(outcome.line))
            start += len(outcome.line)

    def tidy(self) -> None:
        """Make the file hold the indexed records and no more, in the order of the data set."""
        end = 0
        for start, length in self._extents():
            if start != end:
                self._rewrite()
                return
            end += length
        with self._writing(), self.path.open("r+b") as stream:
            if stream.seek(0, os.SEEK_END) > end:
                stream.truncate(end)
            os.fsync(stream.fileno())

    def refusal(self, reason: str) -> InputError:
        """The error for a file that this job must not add to."""
        return InputError(f"{self.path} {reason}; {_REMEDY}")

    def _rewrite(self) -> None:
        with self._writing(), replace_atomically(self.path) as new, self.path.open("rb") as old:
            shutil.copymode(self.path, new.name)
            for start, length in self._extents():
                old.seek(start)
                new.write(old.read(length))
        self._index.execute("""
            UPDATE records SET start = moved.start FROM (
                SELECT id, sum(length) OVER (ORDER BY position) - length AS start FROM records
            ) AS moved WHERE records.id = moved.id""")

    def _extents(self) -> Iterator[tuple[int, int]]:
        return self._index.execute("SELECT start, length FROM records ORDER BY position")

    def _add(self, *row: object) -> None:
        self._index.execute("INSERT INTO records VALUES (?, ?, ?, ?, ?)", row)

    def _parse(self, line: bytes, number: int) -> dict[str, Any] | None:
        """The record on a line if it is a whole summary, and None if it is ours to drop."""
        whole = line.endswith(b"\n")
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            written = line.rstrip(b"\0")  # a power cut can leave zeros
            ours = any(written[: len(opening)] == opening[: len(written)] for opening in _OPENINGS)
            if line.isspace() or (ours and not whole):
                return None
            record = None
        match record:
            case {"id": str(), "error": str(), **others} if not others:
                return None
            case {"format": version, "id": str(), "input": str(), "settings": dict()}:
                if version != RECORD_FORMAT:
                    raise self.refusal(f"has records of format {version}, not {RECORD_FORMAT}")
                return record if whole else None
        raise self.refusal(f"exists, and its line {number} is not a batch record")

    def _check_settings(self, stored: Any, asked: Any, name: str = "") -> None:
        if stored == asked or name == "resolved":
            return
        if not (isinstance(stored, dict) and isinstance(asked, dict)):
            was, now = json.dumps(stored), json.dumps(asked)
            raise self.refusal(f"was made with other settings ({name} {was:.60}, not {now:.60})")
        for key in {**asked, **stored}:
            self._check_settings(stored.get(key), asked.get(key), key)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            error.filename = str(self.path)  # a full disk names no file
            raise


@contextmanager
def open_journal(path: Path, settings: dict[str, Any], overwrite: bool) -> Iterator[Journal]:
    """Lock the output, and load what it holds unless it is to be overwritten."""
    if str(path) == "-" or path.suffix == ".gz" or (path.exists() and not path.is_file()):
        raise InputError(f"output must be a plain file, which a later run can resume, not {path}")
    target = path.resolve()
    if not target.parent.is_dir():
        raise InputError(f"{path}: its folder does not exist")
    # The lock is on a file of its own because tidying replaces the output. The operating system
    # releases it however the job ends.
    lock = filelock.FileLock(target.with_name(f".{target.name}.lock"), blocking=False)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise InputError(f"{path}: another job is writing this file") from None
    try:
        with scratch_database(_SCHEMA) as index:
            journal = Journal(path, index)
            if path.exists() and not overwrite:
                journal.load(settings)
            yield journal
    finally:
        lock.release()
