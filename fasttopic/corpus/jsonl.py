"""JSON and JSON Lines, and the clusters written in them."""

import io
import json
import re
import reprlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from fasttopic.corpus.cluster import Cluster, Document
from fasttopic.corpus.decoding import (
    MAX_BYTES,
    check_size,
    decode,
    naming,
    open_bytes,
    peek,
    read_all,
)
from fasttopic.errors import InputError

_DECODER = json.JSONDecoder(strict=False)
# Users name both kinds of file .json or .jsonl, so the opening tells them apart.
_ONE_VALUE = re.compile(
    r"""\s* (?: \[ (?! .*\] \s*\n\s* \S ) \s* [{"\[]  # a list, unless it is only the first line
              | \{ (?: .*[,\[{] )? \s*\n [ \t]+ ["{]   # an object that goes on, indented
              | \{ \s*\n " )""",
    re.X,
)


def read_json_lines(path: Path, encoding: str | None = None) -> Iterator[tuple[int, Any]]:
    """Yield each line's number and value, lazily, from a file that may be gzipped.

    Blank lines are passed over. A broken line's value is an `InputError`, not raised, that names
    the file and line, so the caller decides whether the rest is still wanted.
    """
    with naming(path), open_bytes(path) as stream:
        for number, value in _parse_lines(stream, encoding):
            broken = isinstance(value, InputError)
            yield number, InputError(f"{path}, line {number}: {value}") if broken else value


def _parse_lines(stream: IO[bytes], encoding: str | None) -> Iterator[tuple[int, Any]]:
    # Each line is decoded apart, so that one damaged line cannot change how the others are read.
    # That needs its end to be found first, and only UTF-16 and UTF-32 spell "\n" their own way.
    family = json.detect_encoding(stream.read(4))
    stream.seek(0)
    wide = not family.startswith("utf-8")
    lines = io.TextIOWrapper(stream, family if wide else "latin-1", errors="replace")
    for number, line in enumerate(iter(lambda: lines.readline(MAX_BYTES + 1), ""), 1):
        check_size(len(line), f"one line, at line {number}")
        try:
            text = line if wide or line.isascii() else decode(line.encode("latin-1"), encoding)
            if text.strip():
                yield number, parse_json(text.rstrip())
        except InputError as error:
            yield number, error


def parse_json_file(stream: IO[bytes], encoding: str | None) -> Iterator[tuple[str, Any]]:
    """Yield the place and value of each item in JSON Lines, a JSON list or one indented object."""
    if not _ONE_VALUE.match(peek(stream)):
        for number, value in _parse_lines(stream, encoding):
            yield f"line {number}", value
        return
    value = parse_json(decode(read_all(stream), encoding))
    for position, item in enumerate(value if isinstance(value, list) else [value], 1):
        yield f"item {position}", item


def parse_json(text: str) -> Any:
    """Parse one JSON value. Tabs and line breaks typed inside a string are let through."""
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if error.lineno > 1 else ""
        raise InputError(f"not valid JSON ({error.msg}: {line}column {error.colno})") from None
    except ValueError:
        raise InputError("holds a number with too many digits") from None
    except RecursionError:
        raise InputError("JSON nests deeper than Python's recursion limit") from None


def cluster_from_json(value: object, default_id: str | None = None) -> Cluster:
    """Make a cluster of a JSON object. Only "documents" is required; unknown keys are ignored."""
    if not isinstance(value, dict) or "documents" not in value:
        raise InputError(f'a cluster must be an object with "documents", not {reprlib.repr(value)}')
    items = value["documents"]
    if not isinstance(items, list):
        raise InputError(f"documents must be a list, not {reprlib.repr(items)}")
    documents = []
    for position, item in enumerate(items):
        with naming(f"document {position}"):
            documents.append(document_from_json(item))
    references = value.get("references") or ()
    return Cluster(
        tuple(documents),
        default_id if value.get("id") in (None, "") else value["id"],
        value.get("title"),
        value.get("query"),
        (references,) if isinstance(references, str) else references,
    )


def document_from_json(item: object) -> Document:
    """Make a document of a string, or of an object with "text" or "sentences"."""
    if isinstance(item, str):
        return Document(item)
    if not isinstance(item, dict) or not ("text" in item or "sentences" in item):
        raise InputError(
            f'must be a string, or an object with "text" or "sentences", not {reprlib.repr(item)}'
        )
    fields = {name: item.get(name) for name in ("id", "title", "date")}
    sentences = item.get("sentences")
    if not sentences and "text" in item:
        return Document(item["text"], **fields)
    if "text" in item and isinstance(sentences, list) and not any(map(_is_text, sentences)):
        return Document(item["text"], sentences=tuple(sentences), **fields)
    return Document.from_sentences(item["sentences"], **fields)


def _is_text(value: object) -> bool:
    return isinstance(value, str)
