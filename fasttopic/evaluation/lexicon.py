"""From texts to the term ids that the ROUGE kernels compare."""

import functools
import itertools
import re
import string
from collections.abc import Sequence

import numpy as np

from fasttopic.evaluation.presets import Settings
from fasttopic.evaluation.stemming import WORD_LISTS, nltk_stem, script_stem
from fasttopic.kernels.texts import END_OF_LINE, END_OF_TEXT, STOP_WORD, Texts, take_out_marks
from fasttopic.text.tokens import UNSPACED, split_words

# All texts are split as one string, in which these marks are words.
_LINE_MARK, _TEXT_MARK = "/", "#"

_KEPT = f"{string.ascii_letters}{string.digits}\n".encode()
_ASCII_WORDS = bytes(byte if byte in _KEPT else ord(" ") for byte in range(256)).lower()


class Lexicon(dict[str, int]):
    """Each word met so far with the id of its stem, so that a word is stemmed once."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(_stop_words() if settings.remove_stop_words else ())
        self.update({_LINE_MARK: END_OF_LINE, _TEXT_MARK: END_OF_TEXT})
        self._preset = settings.preset
        stem = nltk_stem if settings.preset == "rouge-score" else script_stem
        self._stem = stem if settings.stem else str
        self._terms: dict[str, int] = {}
        self._unused_ids = itertools.count()

    def __missing__(self, word: str) -> int:
        term = self._stem(word) if len(word) > 3 and word.isascii() else word
        self[word] = term_id = self._terms.setdefault(term, next(self._unused_ids))
        return term_id

    def encode(self, texts: Sequence[str]) -> Texts:
        """Tokenize `texts`. Their ids are comparable with all others from this lexicon."""
        stream = f"\n{_TEXT_MARK} ".join([*(space_words(text, self._preset) for text in texts), ""])
        words = stream.replace("\n", f" {_LINE_MARK} ").split()
        ids = np.fromiter(map(self.__getitem__, words), np.int32, len(words))
        return take_out_marks(ids, len(texts), stream.count("\n"))


def space_words(text: str, preset: str) -> str:
    """`text` as lower-case words between spaces and line breaks."""
    if not text.isascii():
        if preset == "default":
            return _space_unicode_words(text)
        if preset == "rouge-score":
            text = text.lower()  # which turns "İ" and the kelvin sign into ASCII
    return text.encode("ascii", "replace").translate(_ASCII_WORDS).decode()


def _space_unicode_words(text: str) -> str:
    """In scripts that put no spaces between words, each character is a token."""
    spaced = "\n".join(" ".join(split_words(line)) for line in text.split("\n"))
    return re.sub(f"[{UNSPACED}]+", lambda run: f" {' '.join(run[0])} ", spaced)


@functools.cache
def _stop_words() -> dict[str, int]:
    return dict.fromkeys((WORD_LISTS / "stop_words.txt").read_text("ascii").split(), STOP_WORD)
