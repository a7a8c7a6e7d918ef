"""Cutting a text to ROUGE's word or byte limit. Line breaks stay, since they end sentences."""

import re

from fasttopic.evaluation.presets import Settings
from fasttopic.text.tokens import end_of_words

_SCRIPT_SPACE = re.compile(r"\s+", re.ASCII)


def cut(text: str, settings: Settings) -> str:
    """The part of `text` that is scored."""
    if settings.max_words:
        if settings.preset == "duc":
            return _cut_words_as_script(text, settings.max_words)
        return text[: end_of_words(text, settings.max_words)]
    if settings.max_bytes:
        if settings.preset == "duc":
            return cut_bytes_as_script(text, settings.max_bytes, add_up=True)
        return _first_bytes(text.replace("\r\n", "\n"), settings.max_bytes)
    return text


def cut_bytes_as_script(text: str, limit: int, *, add_up: bool) -> str:
    """ROUGE-1.5.5's -b, which does not count line breaks.

    For L and W the script does not add up the lines: it stops at one that reaches the limit alone.
    """
    kept = []
    for line in text.split("\n"):
        size = len(line.encode(errors="replace"))
        kept.append(_first_bytes(line, limit))
        if size >= limit:
            break
        limit -= size if add_up else 0
    return "\n".join(kept)


def _first_bytes(text: str, limit: int) -> str:
    return text.encode(errors="replace")[:limit].decode(errors="ignore")


def _cut_words_as_script(text: str, limit: int) -> str:
    """ROUGE-1.5.5's -l, for which the space at the start of a line is a word."""
    kept = []
    for line in text.split("\n"):
        words = _SCRIPT_SPACE.split(line)
        while words and not words[-1]:
            words.pop()
        kept.append(" ".join(words[:limit]))
        limit -= len(words)
        if limit <= 0:
            break
    return "\n".join(kept)
