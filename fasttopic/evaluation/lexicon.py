"""From texts to the term ids that the ROUGE kernels compare."""

import functools
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from fasttopic.evaluation.limits import cut, cut_bytes_as_script
from fasttopic.evaluation.presets import Settings
from fasttopic.evaluation.stemming import WORD_LISTS, nltk_stemmer, script_stemmer
from fasttopic.kernels import characters
from fasttopic.kernels.porter import stem_words
from fasttopic.kernels.texts import TEXT_SEPARATOR, Texts, lay_out, number_words
from fasttopic.text.tokens import UNSPACED, split_words

_SEPARATOR = bytes([TEXT_SEPARATOR])

# How each preset encodes text that is not ASCII. Lower case turns "İ" into an ASCII letter.
_FOLDS: dict[str, Callable[[str], bytes]] = {
    "default": lambda text: unicodedata.normalize("NFKC", text).casefold().encode(errors="replace"),
    "duc": lambda text: text.encode("ascii", "replace"),
    "rouge-score": lambda text: text.lower().encode("ascii", "replace"),
}

# Filled as characters are met.
_CHARACTER_KINDS = np.zeros(0x110000, np.uint8)


class Lexicon:
    """Gives ids to terms. Ids from one lexicon are comparable, and a copy starts with the same."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._known = b""  # the terms so far in the order of their ids, each followed by a space

    def encode(self, texts: Sequence[str]) -> Texts:
        """Cut, tokenize and stem `texts`."""
        texts, twin = _apply_limit(texts, self._settings)
        ids, letters = number_words(_to_bytes(texts, self._settings.preset))
        terms, known = number_words(self._known + _to_terms(letters, self._settings) + _SEPARATOR)
        terms, self._known = terms[self._known.count(b" ") :], known.tobytes()
        line_starts = np.empty(len(ids) + 1, np.int64)
        first_lines = np.empty(len(texts) + 1, np.int64)
        n_tokens, n_lines, n_terms, longest = lay_out(ids, terms, line_starts, first_lines)
        return Texts(
            ids[:n_tokens], line_starts[: n_lines + 1], first_lines, n_terms, longest, twin
        )


def _to_terms(letters: np.ndarray, settings: Settings) -> bytes:
    """Replace each distinct word by its stem, and each stop word by a line break."""
    if not (settings.stem or settings.remove_stop_words):
        return letters.tobytes()
    words = letters.tobytes().split()
    terms: Iterable[bytes] = words
    if settings.stem:
        stemmer = nltk_stemmer() if settings.preset == "rouge-score" else script_stemmer()
        stem_words(letters, stemmer.rules)
        terms = map(stemmer.irregular.get, words, letters.tobytes().split())
    if settings.remove_stop_words:
        terms = map(_stop_words().get, words, terms)
    return b" ".join(terms)


def _apply_limit(texts: Sequence[str], settings: Settings) -> tuple[Sequence[str], int]:
    """The texts as cut, then their twins if they have any (see `Texts`), and where those start."""
    if not (settings.max_words or settings.max_bytes):
        return texts, 0
    twins = []
    if settings.preset == "duc" and settings.max_bytes:
        twins = [cut_bytes_as_script(text, settings.max_bytes, add_up=False) for text in texts]
    return [*(cut(text, settings) for text in texts), *twins], len(twins)


def _to_bytes(texts: Sequence[str], preset: str) -> bytes:
    """The texts with separators, as UTF-8 in which all beyond ASCII is part of a word."""
    fold = _FOLDS[preset]
    data = _SEPARATOR.join([*(t.encode() if t.isascii() else fold(t) for t in texts), b""])
    if preset != "default" or all(map(str.isascii, texts)):
        return data
    while True:
        spaced, complete = characters.space_words(data, _CHARACTER_KINDS)
        if complete:
            return spaced.tobytes()
        for code in np.flatnonzero(characters.WANTED == _CHARACTER_KINDS):
            _CHARACTER_KINDS[code] = _character_kind(chr(code))


def _character_kind(character: str) -> int:
    """What `split_words` makes of a character. In scripts without spaces, a letter is a word."""
    words = split_words(f"0{character}0")
    if "".join(words) == "00":
        return characters.INVISIBLE if len(words) == 1 else characters.SEPARATOR
    return characters.WORD if re.match(f"[{UNSPACED}]", character) else characters.LETTER


@functools.cache
def _stop_words() -> dict[bytes, bytes]:
    return dict.fromkeys((WORD_LISTS / "stop_words.txt").read_bytes().split(), b"\n")
