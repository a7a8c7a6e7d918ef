"""Concepts: a cluster's words and pairs of neighbouring words, stop words included."""

from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array

from fasttopic.text.ngrams import ngrams
from fasttopic.text.sentences import Sentences
from fasttopic.text.vocabulary import UNKNOWN, Tokens


class Concepts:
    """The concepts of some sentences, numbered terms first, then stop words, then pairs.

    Attributes:
        words: The readable form of each single word.
        left, right: The words of each concept. A single word is both its left and its right.
        is_pair: Which concepts are pairs.
        has_term: Which hold more than stop words.
        counts: Sentences by concepts.
        presence: Concepts by sentences, 1 where `counts` is positive.
        terms: Sentences by terms, likewise.
    """

    def __init__(self, sentences: Sentences) -> None:
        self._sentences = sentences
        self.words = sentences.vocabulary.words + sentences.stop_words
        self._base = len(self.words) + 1  # the last digit is for words from elsewhere
        pairs = ngrams(sentences.tokens, 2, self._base)
        self._pair_keys, pair_ids = np.unique(pairs.ids, return_inverse=True)
        singles = np.arange(len(self.words))
        self.left, self.right = (
            np.concatenate([singles, side]) for side in np.divmod(self._pair_keys, self._base)
        )
        self.is_pair = np.arange(len(self)) >= len(self.words)
        self.has_term = np.minimum(self.left, self.right) < len(sentences.vocabulary)
        self.counts = self._join(sentences.tokens, pairs._replace(ids=pair_ids)).counts(len(self))
        self.presence = _mark_entries(self.counts).T
        self.terms = _mark_entries(sentences.counts)

    def __len__(self) -> int:
        return len(self.left)

    def count_sentences_with_terms(self, in_play: np.ndarray) -> np.ndarray:
        """For each term, how many of the sentences `in_play` (0 or 1) hold it."""
        return (self.presence @ in_play)[: self.terms.shape[1]]

    def name(self, concept: int) -> str:
        """A concept as it reads."""
        left, right = self.words[self.left[concept]], self.words[self.right[concept]]
        return f"{left} {right}" if self.is_pair[concept] else left

    def count_texts_with(self, texts: Iterable[str]) -> np.ndarray:
        """For each concept, how many of `texts` hold it."""
        tokens = self._sentences.vocabulary.encode(texts, self._sentences.stop_words)
        digits = np.where(tokens.ids == UNKNOWN, self._base - 1, tokens.ids)
        pairs = ngrams(tokens._replace(ids=digits), 2, self._base).renumbered(self._pair_keys)
        return self._join(tokens, pairs.where(pairs.ids != UNKNOWN)).count_texts(len(self))

    def _join(self, singles: Tokens, pairs: Tokens) -> Tokens:
        return singles.joined(pairs._replace(ids=pairs.ids + len(self.words)))


def _mark_entries(counts: csr_array) -> csr_array:
    """A matrix with 1 for each entry of `counts`."""
    return csr_array((np.ones(counts.nnz), counts.indices, counts.indptr), counts.shape)
