"""From files to bytes and from bytes to text, within the limit on size."""

import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import IO, cast

from fasttopic.errors import InputError

#: The most that one file, one line of a data set or one cluster may hold, once unpacked.
MAX_BYTES = 256 * 2**20

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
TABLE_SUFFIXES = (".csv", ".tsv", ".tab")

_TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")


@contextmanager
def naming(place: object) -> Iterator[None]:
    """Put the file or line in front of the message of any error that input causes in the block."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{place}: damaged gzip file ({error})") from None
    except OSError as error:
        raise InputError(f"{place}: {error.strerror or error}") from None


def check_size(size: int, what: str) -> None:
    """Refuse more than `MAX_BYTES`."""
    if size > MAX_BYTES:
        raise InputError(f"larger than the limit of {MAX_BYTES // 2**20} MB for {what}")


def suffix_of(name: str) -> str:
    """The suffix that tells a file's format: ".jsonl" for "Clusters.JSONL.gz"."""
    return PurePath(name.lower().removesuffix(".gz")).suffix


def open_bytes(path: Path) -> IO[bytes]:
    """Open a file for reading, and unpack it on the way if its name ends in .gz."""
    return cast(IO[bytes], gzip.open(path)) if path.suffix.lower() == ".gz" else path.open("rb")


def read_all(stream: IO[bytes]) -> bytes:
    """Read to the end, in blocks, so that an endless or highly packed stream is refused early."""
    data = io.BytesIO()
    while block := stream.read(2**16):
        data.write(block)
        check_size(data.tell(), "one file")
    return data.getvalue()


def peek(stream: IO[bytes]) -> str:
    """The ASCII characters with which a file opens, whatever its encoding."""
    opening = stream.read(400)
    stream.seek(0)
    return opening.decode("ascii", "ignore").replace("\0", "")


def check_encoding(encoding: str | None) -> None:
    """Refuse a name that is not one of Python's text encodings."""
    try:
        "".encode(encoding or "utf-8")
    except (LookupError, TypeError, ValueError):
        raise InputError(
            f"encoding must be a name such as utf-8 or cp1252, not {encoding!r}"
        ) from None


def detect_encoding(data: bytes) -> str:
    """Name the encoding of `data`."""
    import chardet

    encoding = chardet.detect(data, max_bytes=sys.maxsize, prefer_superset=True)["encoding"]
    if encoding is None:
        raise InputError("not a text file")
    return encoding


def decode(data: bytes, encoding: str | None = None) -> str:
    """Return the text in `data`, its lines ending in "\\n", without marks that are not text."""
    name = encoding or detect_encoding(data)
    try:
        text = data.decode(name)
    except UnicodeError:
        raise wrong_encoding(name) from None
    if encoding and "\0" in text:  # a one-byte encoding reads anything, pictures too
        raise InputError(f"not a text file in {encoding}")
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")
    return _TERMINAL_COLOUR.sub("", text) if "\x1b" in text else text


def read_text(path: Path, encoding: str | None = None) -> str:
    """Read and decode a whole file."""
    with naming(path), open_bytes(path) as stream:
        return decode(read_all(stream), encoding)


def wrong_encoding(encoding: str) -> InputError:
    """The error for bytes that `encoding` cannot read."""
    return InputError(f"not valid {encoding} text; name its encoding with --encoding")
