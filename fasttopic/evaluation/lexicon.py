"""From texts to the term ids that the ROUGE kernels compare."""

import functools
import re
from collections.abc import Iterable, Sequence

import numpy as np

from fasttopic.evaluation.limits import cut, cut_bytes_as_script
from fasttopic.evaluation.presets import Settings
from fasttopic.evaluation.stemming import WORD_LISTS, nltk_stemmer, script_stemmer
from fasttopic.kernels.porter import stem_words
from fasttopic.kernels.texts import TEXT_SEPARATOR, Texts, lay_out, number_words
from fasttopic.text.tokens import UNSPACED, split_words

_SEPARATOR = bytes([TEXT_SEPARATOR])


class Lexicon:
    """Gives ids to terms. Ids from one lexicon are comparable, and a copy starts with the same."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._known = b""  # the terms so far in the order of their ids, each followed by a space

    def encode(self, texts: Sequence[str]) -> Texts:
        """Cut, tokenize and stem `texts`."""
        texts, twin = _apply_limit(texts, self._settings)
        preset = self._settings.preset
        encoded = [text.encode() if text.isascii() else _to_bytes(text, preset) for text in texts]
        ids, letters = number_words(_SEPARATOR.join([*encoded, b""]))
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


def _to_bytes(text: str, preset: str) -> bytes:
    """UTF-8 in which every character beyond ASCII is part of a word."""
    if preset == "default":
        spaced = "\n".join(" ".join(split_words(line)) for line in text.split("\n"))
        # In scripts that put no spaces between words, each character is a token.
        return re.sub(f"[{UNSPACED}]+", lambda run: f" {' '.join(run[0])} ", spaced).encode()
    if preset == "rouge-score":
        text = text.lower()  # which turns "İ" and the kelvin sign into ASCII
    return text.encode("ascii", "replace")


@functools.cache
def _stop_words() -> dict[bytes, bytes]:
    return dict.fromkeys((WORD_LISTS / "stop_words.txt").read_bytes().split(), b"\n")
