"""From texts to the term ids that the ROUGE kernels compare."""

import functools
import re
import unicodedata
from collections.abc import Callable, Sequence

import numpy as np

from fasttopic.evaluation.limits import cut, cut_bytes_as_script
from fasttopic.evaluation.presets import Settings
from fasttopic.evaluation.stemming import WORD_LISTS, nltk_stemmer, no_stemmer, script_stemmer
from fasttopic.kernels import characters
from fasttopic.kernels.terms import TermRules, encode_texts, pack_rules
from fasttopic.kernels.texts import TEXT_SEPARATOR, Texts
from fasttopic.text.tokens import UNSPACED, split_words

_SEPARATOR = bytearray([TEXT_SEPARATOR])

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
        self._known = np.empty(0, np.uint8)

    def encode(self, texts: Sequence[str]) -> Texts:
        """Cut, tokenize and stem `texts`."""
        encoded, self._known = encode_texts(*kernel_input(texts, self._settings), self._known)
        return encoded


def kernel_input(texts: Sequence[str], settings: Settings) -> tuple[bytearray, int, int, TermRules]:
    """The first arguments of `encode_texts`."""
    texts, twin = _apply_limit(texts, settings)
    rules = _term_rules(settings.preset == "rouge-score", settings.stem, settings.remove_stop_words)
    return _to_bytes(texts, settings.preset), len(texts), twin, rules


@functools.cache
def _term_rules(like_nltk: bool, stem: bool, remove_stop_words: bool) -> TermRules:
    """A stemmer with its irregular forms, and the stop words, as the kernels take them."""
    stemmer = (nltk_stemmer() if like_nltk else script_stemmer()) if stem else no_stemmer()
    stop_words = (WORD_LISTS / "stop_words.txt").read_bytes().split() if remove_stop_words else []
    return pack_rules(stemmer.rules, stemmer.irregular | dict.fromkeys(stop_words, b"\n"))


def _apply_limit(texts: Sequence[str], settings: Settings) -> tuple[Sequence[str], int]:
    """The texts as cut, then their twins if they have any (see `Texts`), and where those start."""
    if not (settings.max_words or settings.max_bytes):
        return texts, 0
    twins = []
    if settings.preset == "duc" and settings.max_bytes:
        twins = [cut_bytes_as_script(text, settings.max_bytes, add_up=False) for text in texts]
    return [*(cut(text, settings) for text in texts), *twins], len(twins)


def _to_bytes(texts: Sequence[str], preset: str) -> bytearray:
    """The texts with separators, as UTF-8 in which all beyond ASCII is part of a word."""
    if all(map(str.isascii, texts)):
        return bytearray(chr(TEXT_SEPARATOR).join([*texts, ""]), "latin-1")
    fold = _FOLDS[preset]
    data = _SEPARATOR.join([*(t.encode() if t.isascii() else fold(t) for t in texts), b""])
    if preset != "default":
        return data
    while True:
        spaced, complete = characters.space_words(data, _CHARACTER_KINDS)
        if complete:
            return bytearray(spaced)
        for code in np.flatnonzero(characters.WANTED == _CHARACTER_KINDS):
            _CHARACTER_KINDS[code] = _character_kind(chr(code))


def _character_kind(character: str) -> int:
    """What `split_words` makes of a character. In scripts without spaces, a letter is a word."""
    words = split_words(f"0{character}0")
    if "".join(words) == "00":
        return characters.INVISIBLE if len(words) == 1 else characters.SEPARATOR
    return characters.WORD if re.match(f"[{UNSPACED}]", character) else characters.LETTER
