"""From texts to token ids and sparse counts."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, count
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from fasttopic.errors import InputError
from fasttopic.text.options import TextOptions

#: The id of a token that a vocabulary does not have.
UNKNOWN = -1

_TEXTS_AT_ONCE = 512  # bounds the memory held as strings


class Tokens(NamedTuple):
    """The tokens of several texts, in order: token i has id `ids[i]` and is in text `rows[i]`."""

    ids: np.ndarray
    rows: np.ndarray
    n_rows: int

    def where(self, keep: np.ndarray) -> "Tokens":
        """Only the tokens that the mask `keep` marks."""
        return Tokens(self.ids[keep], self.rows[keep], self.n_rows)

    def below(self, n_ids: int) -> "Tokens":
        """Only the tokens with ids from 0 up to `n_ids`."""
        return self.where((self.ids >= 0) & (self.ids < n_ids))

    def joined(self, *others: "Tokens") -> "Tokens":
        """These tokens and others of the same texts."""
        ids, rows, _ = zip(self, *others, strict=True)
        return Tokens(np.concatenate(ids), np.concatenate(rows), self.n_rows)

    def renumbered(self, known: np.ndarray) -> "Tokens":
        """Each id replaced by its position in the sorted array `known`, or by UNKNOWN."""
        positions = np.searchsorted(known, self.ids)
        found = np.append(known, UNKNOWN)[positions] == self.ids
        return self._replace(ids=np.where(found, positions, UNKNOWN))

    def count_texts(self, n_ids: int) -> np.ndarray:
        """For each id below `n_ids`, how many texts hold it."""
        return np.bincount(self._cells(n_ids)[0] % n_ids, minlength=n_ids)

    def counts(self, n_ids: int) -> csr_array:
        """How often each id below `n_ids` is in each text."""
        cells, counts = self._cells(n_ids)
        indptr = np.searchsorted(cells, np.arange(self.n_rows + 1) * n_ids)
        arrays = (
            counts.astype(np.int32),
            (cells % n_ids).astype(np.int32),
            indptr.astype(np.int32),
        )
        return csr_array(arrays, shape=(self.n_rows, n_ids))

    def _cells(self, n_ids: int) -> tuple[np.ndarray, np.ndarray]:
        kept = self.below(n_ids)
        return np.unique(kept.rows * np.int64(n_ids) + kept.ids, return_counts=True)


@dataclass(frozen=True)
class Vocabulary:
    """The columns of a count matrix, and the settings that turn more text into the same columns.

    Attributes:
        terms: The stem that each column counts.
        words: The commonest word with each stem, for display.
        options: The text settings, with the language resolved.
    """

    terms: tuple[str, ...] = field(repr=False)
    words: tuple[str, ...] = field(repr=False)
    options: TextOptions

    def __len__(self) -> int:
        return len(self.terms)

    def encode(self, texts: Iterable[str], stop_words: Sequence[str] = ()) -> Tokens:
        """Each token's column, or UNKNOWN. Any `stop_words` are numbered after the terms."""
        tokens, words = _number_words(texts, self.options)
        stop_ids = dict.fromkeys(self.options.stop_words_among(words), UNKNOWN)
        stop_ids.update(zip(stop_words, count(len(self))))
        columns = [
            stop_ids[word] if word in stop_ids else self.columns.get(stem, UNKNOWN)
            for word, stem in zip(words, self.options.stem(words), strict=True)
        ]
        return tokens._replace(ids=np.array(columns, np.int32)[tokens.ids])

    def count(self, texts: Iterable[str]) -> csr_array:
        """Counts of the known terms, texts by terms."""
        return self.encode(_listed(texts)).counts(len(self))

    def to_json(self) -> dict[str, Any]:
        """The vocabulary as JSON values, which `from_json` reads back."""
        if self.options.tokenizer is not None:
            raise InputError("a vocabulary with your own tokenizer cannot be saved: it is code")
        return {"terms": [*self.terms], "words": [*self.words], "options": self.options.to_json()}

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "Vocabulary":
        """The vocabulary that `to_json` described."""
        return cls(tuple(saved["terms"]), tuple(saved["words"]), TextOptions(**saved["options"]))

    @cached_property
    def columns(self) -> dict[str, int]:
        """The column of each term."""
        return {term: column for column, term in enumerate(self.terms)}


def count_terms(texts: Iterable[str], **options: Any) -> tuple[csr_array, Vocabulary]:
    """Turn raw texts into a count matrix (texts by terms) and its vocabulary.

    The options are `language`, `stemmer`, `stop_words` and `tokenizer`, as in `summarize`.
    """
    texts = _listed(texts)
    tokens, vocabulary, _ = learn_vocabulary(texts, TextOptions(**options).resolved_for(texts))
    return tokens.counts(len(vocabulary)), vocabulary


def learn_vocabulary(
    texts: Iterable[str], options: TextOptions
) -> tuple[Tokens, Vocabulary, tuple[str, ...]]:
    """Number every token: terms from 0, in order of appearance, then the stop words.

    Returns the tokens, the vocabulary of terms, and the stop words that occur.
    """
    tokens, words = _number_words(texts, options)
    stop_words = options.stop_words_among(words)
    is_stop = np.array([word in stop_words for word in words], bool)
    content = np.flatnonzero(~is_stop)
    columns: dict[str, int] = defaultdict(count().__next__)
    ids = np.empty(len(words), np.int32)
    ids[content] = [columns[stem] for stem in options.stem([words[i] for i in content.tolist()])]
    ids[is_stop] = np.arange(len(stop_words)) + len(columns)

    commonest_first = np.argsort(-np.bincount(tokens.ids), kind="stable")
    _, first = np.unique(ids[commonest_first], return_index=True)
    shown = tuple(words[i] for i in commonest_first[first].tolist())
    vocabulary = Vocabulary(tuple(columns), shown[: len(columns)], options)
    return tokens._replace(ids=ids[tokens.ids]), vocabulary, shown[len(columns) :]


def _number_words(texts: Iterable[str], options: TextOptions) -> tuple[Tokens, list[str]]:
    """Give each distinct word a number, so that the slow steps see a word only once."""
    texts = list(texts)
    numbers: dict[str, int] = defaultdict(count().__next__)
    ids, lengths = [np.empty(0, np.int32)], []
    for start in range(0, len(texts), _TEXTS_AT_ONCE):
        words = options.split(texts[start : start + _TEXTS_AT_ONCE])
        lengths += [len(text) for text in words]
        ids.append(np.fromiter(map(numbers.__getitem__, chain.from_iterable(words)), np.int32))
    rows = np.repeat(np.arange(len(texts), dtype=np.int32), lengths)
    return Tokens(np.concatenate(ids), rows, len(texts)), list(numbers)


def _listed(texts: Iterable[str]) -> Sequence[str]:
    listed = [texts] if isinstance(texts, str) else list(texts)
    for position, text in enumerate(listed):
        if not isinstance(text, str):
            raise InputError(f"texts must be strings, but item {position} is {type(text).__name__}")
    return listed
