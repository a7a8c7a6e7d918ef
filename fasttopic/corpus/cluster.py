"""The two values that every reader makes."""

import datetime
import re
import reprlib
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import accumulate, chain, pairwise
from numbers import Integral
from typing import Any, Self

from fasttopic.corpus.dates import parse_date
from fasttopic.errors import InputError, is_list

# JSON can hold half of an emoji, which no encoder will write out again.
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Document:
    """One text. A blank line always ends a paragraph; a single line break may be a hard wrap.

    Attributes:
        text: Decoded, with markup removed. Sentence spans index this string.
        id: Names the document in a summary. Its position in the cluster serves if there is none.
        title: The headline, which is never part of a summary.
        date: A `datetime.date`. Text, such as "1999-07-07", is converted.
        sentences: The user's own sentences as (start, end) spans of `text`, in place of splitting.
    """

    text: str
    id: str | None = None
    title: str | None = None
    date: datetime.date | None = None
    sentences: tuple[tuple[int, int], ...] | None = None

    def __post_init__(self) -> None:
        vars(self).update(
            text=_as_text("text", self.text),
            id=as_id(self.id),
            title=_as_label("title", self.title),
            date=parse_date(self.date),
            sentences=None if self.sentences is None else _as_spans(self.sentences, len(self.text)),
        )

    @classmethod
    def from_sentences(cls, sentences: Iterable[str], **fields: Any) -> Self:
        """Make a document of sentences that are already split; `fields` are id, title and date."""
        texts = [_as_text("a sentence", text).strip() for text in _as_list("sentences", sentences)]
        spans, start = [], 0
        for text in filter(None, texts):
            spans.append((start, start + len(text)))
            start += len(text) + 1
        return cls("\n".join(filter(None, texts)), sentences=tuple(spans), **fields)


@dataclass(frozen=True)
class Cluster:
    """Documents that are summarized together, with the question and references if there are any.

    Each document gets an id of its own: its position if it has none, and "a#2" for a second "a".
    """

    documents: tuple[Document, ...]
    id: str | None = None
    title: str | None = None
    query: str | None = None
    references: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        references = _as_list("references", self.references)
        vars(self).update(
            documents=_with_unique_ids(_as_list("documents", self.documents)),
            id=as_id(self.id),
            title=_as_label("title", self.title),
            query=_as_label("query", self.query),
            references=tuple(_as_text("a reference", text) for text in references),
        )


def compose_accents(cluster: Cluster) -> Cluster:
    """Put the documents in Unicode's composed form, so that how a file was saved does not show."""
    if all(unicodedata.is_normalized("NFC", document.text) for document in cluster.documents):
        return cluster
    documents = []
    for document in cluster.documents:
        # Piece by piece, so that the user's sentence spans can move with the text.
        bounds = [0, *chain.from_iterable(document.sentences or ()), len(document.text)]
        pieces = [unicodedata.normalize("NFC", document.text[a:b]) for a, b in pairwise(bounds)]
        ends = list(accumulate(map(len, pieces)))
        spans = document.sentences and tuple(zip(ends[::2], ends[1::2], strict=False))
        documents.append(replace(document, text="".join(pieces), sentences=spans))
    return replace(cluster, documents=tuple(documents))


def as_id(value: object) -> str | None:
    """Return the id of a document or cluster as text, or None if it is blank."""
    if isinstance(value, Integral) and not isinstance(value, bool):
        return str(value)
    if isinstance(value, float) and value.is_integer():  # as data frames write whole numbers
        return str(int(value))
    if value is None:
        return None
    return _as_text("id", value) or None


def _as_text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise InputError(f"{name} must be a string, not {reprlib.repr(value)}")
    return str(value) if value.isascii() else _SURROGATE.sub("\ufffd", str(value))


def _as_label(name: str, value: object) -> str | None:
    if value is None or (isinstance(value, float) and value != value):  # a data frame's blank
        return None
    return " ".join(unicodedata.normalize("NFC", _as_text(name, value)).split()) or None


def _as_list(name: str, value: object) -> list[Any]:
    if not is_list(value):
        raise InputError(f"{name} must be a list, not {reprlib.repr(value)}")
    return list(value)


def _as_spans(spans: object, length: int) -> tuple[tuple[int, int], ...]:
    checked, previous_end = [], 0
    for span in _as_list("sentences", spans):
        pair = list(span) if isinstance(span, Iterable) else []
        if len(pair) != 2 or not all(isinstance(bound, Integral) for bound in pair):
            raise InputError(
                f"sentences must be (start, end) spans of the text, not {reprlib.repr(span)}; "
                "Document.from_sentences takes strings"
            )
        start, end = map(int, pair)
        if not previous_end <= start < end <= length:
            raise InputError(
                f"sentence spans must follow one another within the text's {length:,} characters, "
                f"not {(start, end)}"
            )
        checked.append((start, end))
        previous_end = end
    return tuple(checked)


def _with_unique_ids(items: list[Any]) -> tuple[Document, ...]:
    if not items:
        raise InputError("documents must hold at least one document, not none")
    documents = [Document(item) if isinstance(item, str) else item for item in items]
    for item in documents:
        if not isinstance(item, Document):
            raise InputError(f"a document must be a string or a Document, not {reprlib.repr(item)}")

    taken = {document.id for document in documents}
    kept: set[str] = set()
    copies: dict[str, int] = {}
    for position, document in enumerate(documents):
        if document.id is not None and document.id not in kept:
            kept.add(document.id)
            continue
        name = stem = document.id or str(position)
        while name in taken:
            copies[stem] = copies.get(stem, 1) + 1
            name = f"{stem}#{copies[stem]}"
        taken.add(name)
        documents[position] = replace(document, id=name)
    return tuple(documents)
