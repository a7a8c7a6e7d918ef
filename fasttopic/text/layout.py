"""Finds the blocks of a plain text (paragraphs, headings, list items), which no sentence crosses.

A blank line always ends a block. A single line break is either a hard wrap or the end of a
heading, item or one-line review, and the habits of the whole document tell which.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

Span = tuple[int, int]

# What ends a sentence, in the scripts that mark it, and the closing marks that may follow.
_STOPS = ".!?…。！？｡।॥؟۔։።။។"
_CLOSERS = "\"'”’»«›“)]」』）*_ \t\r"

_BLANK_LINE = re.compile(r"\n\s*\n")
_ANY_PARAGRAPH_BREAK = re.compile(r"\n\s*\n|[\f\u2029]")
_ANY_STOP = re.compile(f"[{_STOPS}](?![0-9A-Za-z])")
_UNFINISHED = re.compile(r"(?:,| (?:the|an?|of|to|and|or|by|from|with|at|as|than)) *\r?$")
_MARKER = re.compile(r"\s*(?:(?:[-*+•·▪◦‣–>]|#{1,6}|\(?\d{1,2}[.)])[ \t]+)+(?=\S)")
_RULE = re.compile(r"\s*(?:[-=*_~]\s?){3,}\s*")
_FULL_LINE = 0.8  # of the wrap width: wrapping in a proportional font is ragged
_WRAP_WIDTHS = range(20, 200)
_LONGEST_SENTENCES = 350  # characters per stop, beyond which a text is not punctuated prose


class _Habits(NamedTuple):
    """How a document uses line breaks."""

    width: int | None  # where lines are wrapped, if they are
    capitalised: bool  # sentences start with capitals, so a lower-case line continues one


def ends_sentence(text: str) -> bool:
    """Whether a text ends with a full stop or the like, quotation marks aside."""
    return (text.rstrip(_CLOSERS)[-1:] or " ") in _STOPS


def count_quotation_marks(text: str) -> int:
    """How many double quotation marks a text has, in any style."""
    plain = text.count('"') + text.count("``") + text.count("''")
    return plain if text.isascii() else plain + sum(map(text.count, "“”„«»「」"))


def find_blocks(text: str) -> Iterator[Span]:
    """The spans of a text's blocks, without their list or heading markers."""
    # The usual pattern is several times as fast, since it starts with a plain character.
    gaps = _ANY_PARAGRAPH_BREAK if "\f" in text or "\u2029" in text else _BLANK_LINE
    edges = [0, *(i for gap in gaps.finditer(text) for i in gap.span()), len(text)]
    starts = edges[::2]
    paragraphs = [
        text[start:end].rstrip().split("\n") for start, end in zip(starts, edges[1::2], strict=True)
    ]
    habits = _learn_habits(text, paragraphs)
    for start, lines in zip(starts, paragraphs, strict=True):
        end = start + len(lines[0])
        marker = _MARKER.match(lines[0])
        for line, following in pairwise(lines):
            if not _continues(line, following, habits, in_list=marker is not None):
                yield start + (marker.end() if marker else 0), end
                start, marker = end + 1, _MARKER.match(following)
            end += 1 + len(following)
        yield start + (marker.end() if marker else 0), end


def _learn_habits(text: str, paragraphs: list[list[str]]) -> _Habits:
    breaks = [pair for lines in paragraphs for pair in pairwise(lines)]
    if not breaks:
        return _Habits(None, False)
    inside, openings = [], [lines[0] for lines in paragraphs]
    for line, following in breaks:
        if ends_sentence(line):
            openings.append(following)
        elif not _MARKER.match(following):
            inside.append((line, following))
    n_stops = len(_ANY_STOP.findall(text))
    # In wrapped prose, stops also fall within lines, or at least close the paragraphs.
    n_closed = sum(ends_sentence(lines[-1]) for lines in paragraphs)
    n_at_breaks = len(openings) - len(paragraphs)
    n_within = n_stops - n_closed - n_at_breaks
    if not (inside and (n_within or n_closed)) or n_stops * _LONGEST_SENTENCES < len(text):
        return _Habits(None, False)

    capitalised = sum(map(_starts_lower, openings)) <= len(openings) / 5
    lengths = sorted(len(line.rstrip()) for lines in paragraphs if lines[1:] for line in lines)
    width = lengths[len(lengths) * 19 // 20]
    mostly_full = sum(_is_full(*pair, width) for pair in inside) >= len(inside) * 0.6
    # Lines of like length are still separate items if they start as sentences do. One or two such
    # lines may be chance, unless others end as sentences do.
    itemised = (
        sum(_starts_capitalised(following) for _, following in inside) > len(inside) * 0.6
        and (len(inside) > 2 or n_at_breaks > 0)
        and not (n_within > n_at_breaks and n_closed == len(paragraphs))
        and not any(_is_unfinished(line) for line, _ in inside)
    )
    wrapped = width in _WRAP_WIDTHS and mostly_full and not itemised
    return _Habits(width if wrapped else None, capitalised)


def _continues(line: str, following: str, habits: _Habits, in_list: bool) -> bool:
    """Whether the break after `line` is only a wrap."""
    if line.startswith("#") or _RULE.fullmatch(line) or _RULE.fullmatch(following):
        return False
    full = habits.width is not None and _is_full(line, following, habits.width)
    if _MARKER.match(following):  # unless a dash or a number happens to start a wrapped line
        return full and not (in_list or ends_sentence(line) or line.rstrip().endswith(":"))
    if full or (habits.capitalised and _is_unfinished(line)):
        return True
    return habits.capitalised and _starts_lower(following) and not ends_sentence(line)


def _is_full(line: str, following: str, width: int) -> bool:
    """Whether the first word of `following` would hardly have fitted on `line`."""
    return len(line.rstrip()) + 1 + len(following.lstrip().partition(" ")[0]) > _FULL_LINE * width


def _is_unfinished(line: str) -> bool:
    """Whether a line that is more than a greeting ends where no sentence can."""
    return line.count(" ") > 2 and _UNFINISHED.search(line[-12:]) is not None


def _starts_lower(line: str) -> bool:
    return line.lstrip()[:1].islower()


def _starts_capitalised(line: str) -> bool:
    return line.lstrip()[:1].isupper() and not line.isupper()
