"""The two values that every reader makes."""

import datetime
from dataclasses import dataclass


@dataclass(frozen=True)
class Document:
    """One text. A blank line always ends a paragraph; a single line break may be a hard wrap.

    Attributes:
        text: Decoded, with markup removed. Sentence spans index this string.
        id: Names the document in a summary. Its position in the cluster serves if there is none.
        title: The headline, which is never part of a summary.
        date: A `datetime.date`, or ISO 8601 text.
        sentences: The user's own sentences as (start, end) spans of `text`, in place of splitting.
    """

    text: str
    id: str | None = None
    title: str | None = None
    date: datetime.date | str | None = None
    sentences: tuple[tuple[int, int], ...] | None = None


@dataclass(frozen=True)
class Cluster:
    """Documents that are summarized together, with the question and references if there are any."""

    documents: tuple[Document, ...]
    id: str | None = None
    title: str | None = None
    query: str | None = None
    references: tuple[str, ...] = ()
