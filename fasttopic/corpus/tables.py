"""CSV and TSV, a document a row, as programs and spreadsheets save them."""

import csv
import datetime
import io
import json
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from typing import IO, Any, NamedTuple

from fasttopic.corpus import dates
from fasttopic.corpus.cluster import Cluster, Document
from fasttopic.corpus.decoding import (
    MAX_BYTES,
    check_size,
    detect_encoding,
    naming,
    wrong_encoding,
)
from fasttopic.corpus.scratch import scratch_database
from fasttopic.errors import InputError

MAX_ROWS_ABOVE_HEADER = 50
MAX_MISQUOTED_ROWS = 100

#: The headers that each field goes by, best first. Case, spaces and punctuation do not count.
HEADERS = {
    "cluster": ("cluster", "cluster_id", "group", "group_id", "topic_id", "docset", "topic"),
    "text": ("text", "document_text", "content", "body", "review", "article", "document"),
    "id": ("document_id", "doc_id", "id", "docno"),
    "title": ("title", "headline"),
    "date": ("date", "published"),
    "cluster_title": ("cluster_title", "topic_title"),
    "query": ("query", "question"),
    "reference": ("reference", "references"),
}
_DELIMITERS = ",\t;|"
_SAMPLE_BYTES = 2**22

#: A row's line and its cells by field. The field "error" says why a row could not be read.
Row = tuple[int, dict[str, str]]


@dataclass(frozen=True)
class TableOptions:
    """What the user says of a table whose header or dates do not speak for themselves."""

    cluster_column: str | None = None
    text_column: str | None = None
    date_format: str | None = None


class Group(NamedTuple):
    """The rows of one cluster."""

    id: str
    rows: list[Row]
    date_formats: Sequence[str]

    def to_cluster(self) -> Cluster:
        """Make the cluster. Its title and query may be on any of its rows."""
        documents = []
        for line, cells in self.rows:
            with naming(f"line {line}"):
                if "error" in cells:
                    raise InputError(cells["error"])
                if "text" in cells:
                    date = self._date(cells.get("date"))
                    documents.append(
                        Document(cells["text"], cells.get("id"), cells.get("title"), date)
                    )
        with naming(f"line {self.rows[0][0]}"):
            if not documents:
                raise InputError(f"cluster {self.id!r} has no text")
            title, query = self._shared("cluster_title"), self._shared("query")
            return Cluster(tuple(documents), self.id, title, query, self._values("reference"))

    def _date(self, text: str | None) -> datetime.date | None:
        try:
            return dates.parse_date(text, self.date_formats)
        except InputError as error:
            raise InputError(f"{error}; give its form with --date-format, as in %d/%m/%Y") from None

    def _values(self, field: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(cells[field] for _, cells in self.rows if field in cells))

    def _shared(self, field: str) -> str | None:
        values = self._values(field)
        if len(values) > 1:
            raise InputError(f"cluster {self.id!r} has more than one {field}")
        return values[0] if values else None


def read_groups(
    stream: IO[bytes], encoding: str | None, options: TableOptions, *, lone: bool = False
) -> Iterator[Group]:
    """Yield clusters in order of first appearance, wherever their other rows are.

    With `lone`, a table that has no cluster column is one cluster.
    """
    schema = """CREATE TABLE clusters (position INTEGER PRIMARY KEY, id UNIQUE);
        CREATE TABLE rows (cluster, line, date, cells); CREATE INDEX by_cluster ON rows (cluster)"""
    with scratch_database(schema) as database:
        for line, cells in _read_rows(stream, encoding, options, lone):
            name = cells.pop("cluster", f"line {line}")
            database.execute("INSERT OR IGNORE INTO clusters (id) VALUES (?)", (name,))
            row = (name, line, cells.get("date"), json.dumps(cells))
            database.execute("INSERT INTO rows VALUES (?, ?, ?, ?)", row)

        column = database.execute("SELECT DISTINCT date FROM rows WHERE date NOT NULL")
        given = options.date_format
        formats = [given] if given else dates.formats_that_fit(date for (date,) in column)
        rows = database.execute(
            "SELECT id, line, cells FROM clusters CROSS JOIN rows ON cluster = id "
            "ORDER BY position, rows.rowid"
        )
        for name, group in groupby(rows, key=lambda row: row[0]):
            members, size = [], 0
            for _, line, cells in group:
                members.append((line, json.loads(cells)))
                size += len(members[-1][1].get("text", ""))
                check_size(size, f"one cluster, at line {line}")
            yield Group(name, members, formats)


def _read_rows(
    stream: IO[bytes], encoding: str | None, options: TableOptions, lone: bool
) -> Iterator[Row]:
    encoding = encoding or detect_encoding(_sample(stream))
    csv.field_size_limit(max(csv.field_size_limit(), MAX_BYTES))
    text = io.TextIOWrapper(stream, encoding)
    try:
        delimiter, header_line, header = _find_header(text, options)
        columns = _find_columns(header, options)
        if "cluster" not in columns and not lone:
            raise _no_column("cluster", options.cluster_column, header)
        width = max(i for i, name in enumerate(header) if name) + 1
        for line, row, error in _split(text, delimiter):
            if line <= header_line or not any(row) or row[:width] == header[:width]:
                continue
            cells = {field: row[i] for field, i in columns.items() if i < len(row) and row[i]}
            if "cluster" not in columns:
                cells["cluster"] = ""
            if any(row[width:]):
                error = (
                    error
                    or f"more cells than the header has; put quotes round text with {delimiter!r}"
                )
            elif "cluster" not in cells:
                error = error or "the cluster's cell is empty"
            yield line, {**cells, "error": error} if error else cells
    except UnicodeError:
        raise wrong_encoding(encoding) from None


def _sample(stream: IO[bytes]) -> bytes:
    """A large table's opening and the later lines that say anything about its encoding."""
    sample = bytearray(stream.read(_SAMPLE_BYTES))
    sample += stream.readline(_SAMPLE_BYTES)
    while len(sample) < 2 * _SAMPLE_BYTES and (line := stream.readline(_SAMPLE_BYTES)):
        sample += b"" if line.isascii() else line
    return bytes(sample)


def _split(text: IO[str], delimiter: str) -> Iterator[tuple[int, list[str], str | None]]:
    """Yield each row's first line, its cells, and what is wrong with it.

    An unclosed quote swallows the rows below it, so after an error those lines are read again.
    """
    text.seek(0)
    again: deque[str] = deque()
    taken: list[str] = []

    def next_line() -> str:
        taken.append(again.popleft() if again else text.readline(MAX_BYTES + 1))
        check_size(len(taken[-1]), "one line")
        return taken[-1].removeprefix("\ufeff")

    number, n_misquoted = 1, 0
    quoting: Any = csv.QUOTE_MINIMAL
    while True:
        taken.clear()
        error = None
        lines = iter(next_line, "")
        try:
            row = _next_row(lines, delimiter, quoting=quoting, strict=True)
        except csv.Error:
            again.extendleft(filter(None, reversed(taken[1:])))
            del taken[1:]
            row = taken[0].split(delimiter)
            if delimiter != "\t":  # much TSV is never quoted, and then a quote is only a quote
                row = [cell.strip('"') for cell in row]
                error = "a quote is left open, or is not doubled inside quoted text"
            n_misquoted += bool(error)
            if n_misquoted > MAX_MISQUOTED_ROWS:
                raise InputError(
                    f"over {MAX_MISQUOTED_ROWS} broken rows; line {number}: {error}"
                ) from None
            quoting = csv.QUOTE_MINIMAL if error else csv.QUOTE_NONE
        if row is None:
            return
        yield number, [cell.strip() for cell in row], error
        number += len(taken)


def _next_row(lines: Iterable[str], delimiter: str, **dialect: Any) -> list[str] | None:
    return next(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, **dialect), None)


def _find_header(text: IO[str], options: TableOptions) -> tuple[str, int, list[str]]:
    """The delimiter, line and cells of the header, which may lie below a title or notes."""
    text.seek(0)
    lines = list(islice(iter(lambda: text.readline(2**16), ""), MAX_ROWS_ABOVE_HEADER + 1))
    candidates = []
    for number, line in enumerate(lines, 1):
        for delimiter in _DELIMITERS:
            row = _next_row([line.removeprefix("\ufeff")], delimiter)
            candidates.append((delimiter, number, [cell.strip() for cell in row or []]))
    if not any(any(row) for *_, row in candidates):
        raise InputError("holds no text")
    for needed in ({"text", "cluster"}, {"text"}):
        for candidate in candidates:
            if needed <= _find_columns(candidate[2], options).keys():
                return candidate
    first = next(number for _, number, row in candidates if any(row))
    header = max((row for _, number, row in candidates if number == first), key=len)
    raise _no_column("text", options.text_column, header)


def _find_columns(header: list[str], options: TableOptions) -> dict[str, int]:
    keys = list(map(_key, header))
    given = {"cluster": options.cluster_column, "text": options.text_column}
    columns: dict[str, int] = {}
    for field in sorted(HEADERS, key=lambda field: not given.get(field)):
        for name in [given[field]] if given.get(field) else HEADERS[field]:
            if (key := _key(str(name))) in keys and keys.index(key) not in columns.values():
                columns[field] = keys.index(key)
                break
    return columns


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold() or name


def _no_column(field: str, given: str | None, header: list[str]) -> InputError:
    found = ", ".join(filter(None, header))[:200]
    if given:
        return InputError(f"no column is called {given!r}; the header has: {found}")
    return InputError(f"no {field} column among: {found}; name it with --{field}-column")
