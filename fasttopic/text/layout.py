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

_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")
_ANY_STOP = re.compile(f"[{_STOPS}]")
_MARKER = re.compile(r"\s*(?:(?:[-*+•·▪◦‣–>]|#{1,6}|\(?\d{1,2}[.)])[ \t]+)+(?=\S)")
_RULE = re.compile(r"\s*(?:[-=*_~]\s?){3,}\s*")
_FULL_LINE = 0.8  # of the wrap width: wrapping in a proportional font is ragged
_WRAP_WIDTHS = range(20, 200)
_LONGEST_SENTENCES = 400  # characters per stop, beyond which a text is not punctuated prose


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
    edges = [0, *(i for gap in _PARAGRAPH_BREAK.finditer(text) for i in gap.span()), len(text)]
    starts = edges[::2]
    paragraphs = [
        text[start:end].rstrip().split("\n") for start, end in zip(starts, edges[1::2], strict=True)
    ]
    habits = _learn_habits(text, paragraphs)
    for start, lines in zip(starts, paragraphs, strict=True):
        end = start + len(lines[0])
        for line, following in pairwise(lines):
            if not _continues(line, following, habits, _MARKER.match(text, start) is not None):
                yield _without_marker(text, start, end)
                start = end + 1
            end += 1 + len(following)
        yield _without_marker(text, start, end)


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
    if not inside or n_stops * _LONGEST_SENTENCES < len(text):
        return _Habits(None, False)

    capitalised = sum(map(_starts_lower, openings)) <= len(openings) / 5
    lengths = sorted(len(line.rstrip()) for lines in paragraphs for line in lines)
    width = lengths[len(lengths) * 19 // 20]
    mostly_full = sum(_is_full(*pair, width) for pair in inside) >= len(inside) * 0.6
    # Lines of like length are still separate items if every one of them starts with a capital.
    itemised = len(inside) > 2 and all(_starts_capitalised(following) for _, following in inside)
    wrapped = width in _WRAP_WIDTHS and mostly_full and not itemised
    return _Habits(width if wrapped else None, capitalised)


def _continues(line: str, following: str, habits: _Habits, in_list: bool) -> bool:
    """Whether the break after `line` is only a wrap."""
    if line.startswith("#") or _RULE.fullmatch(line) or _RULE.fullmatch(following):
        return False
    full = habits.width is not None and _is_full(line, following, habits.width)
    if _MARKER.match(following):  # unless a dash or a number happens to start a wrapped line
        return full and not (in_list or ends_sentence(line) or line.rstrip().endswith(":"))
    if full or (habits.capitalised and line.rstrip().endswith(",")):
        return True
    return habits.capitalised and _starts_lower(following) and not ends_sentence(line)


def _is_full(line: str, following: str, width: int) -> bool:
    """Whether the first word of `following` would hardly have fitted on `line`."""
    return len(line.rstrip()) + 1 + len(following.lstrip().partition(" ")[0]) > _FULL_LINE * width


def _starts_lower(line: str) -> bool:
    return line.lstrip()[:1].islower()


def _starts_capitalised(line: str) -> bool:
    return line.lstrip()[:1].isupper() and not line.isupper()


def _without_marker(text: str, start: int, end: int) -> Span:
    marker = _MARKER.match(text, start, end)
    return (marker.end() if marker else start), end
