"""The probabilities that Arora and Ravindran (2008) derive from a fitted LDA model."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from fasttopic.errors import InputError
from fasttopic.kernels.sentence_probabilities import FORMS, likelihood_per_token, pool_words
from fasttopic.models.lda import LDA
from fasttopic.text.sentences import Sentences


class SentenceScores(NamedTuple):
    """log P(sentence | topic) is `varying[sentence, topic] + constant[topic]`.

    The constant is kept apart so that its rounding cannot reorder a topic's sentences.
    """

    varying: np.ndarray
    constant: np.ndarray


@dataclass(frozen=True)
class Probabilities:
    """A model of the documents of `sentences`, with their weights P(D) as the option gives them."""

    model: LDA
    sentences: Sentences
    document_weights: str | Sequence[float]

    @cached_property
    def documents(self) -> np.ndarray:
        """P(D), section 4.2. A document without terms says nothing of topics, and gets none."""
        counts = self.sentences.document_counts
        if self.document_weights == "uniform":
            weights = np.ones(counts.shape[0])
        elif self.document_weights == "model":  # per token, or the shortest would take it all
            weights = np.exp(self._likelihood_per_token(counts, self.model.doc_topic_))
        else:
            weights = np.array(self.document_weights) / max(map(float, self.document_weights))
        weights *= np.diff(counts.indptr) > 0
        if not weights.any():
            raise InputError("document_weights must be above 0 for some document that has terms")
        return weights / weights.sum()

    @cached_property
    def topics(self) -> np.ndarray:
        """P(T), equation 20."""
        topics = np.einsum("d,dk->k", self.documents, self.model.doc_topic_)
        return topics / topics.sum()  # rounding aside, it is 1 already

    def inference(self, form: str) -> SentenceScores:
        """Equation 16; 15 if `form` is "sum", and 1 if it is "product"."""
        scores = self._pool(self._word_topic, form, document_power=1)
        return SentenceScores(scores, np.zeros(len(self.topics)))

    def partial_generative(self, form: str) -> SentenceScores:
        """Equation 18, which is equation 16 over P(T); 5 if `form` is "product"."""
        return self.inference(form)._replace(constant=-np.log(self.topics))

    def full_generative(self) -> SentenceScores:
        """Equation 19."""
        words = np.einsum("wk,k->w", self._word_topic, self.topics)  # P(W), equation 12
        scores = self._pool(self._word_topic / words[:, None], "product", document_power=2)
        return SentenceScores(scores, np.zeros(len(self.topics)))

    def summary_likelihood(self, chosen: Sequence[int]) -> float:
        """Step 6 of section 5, but per token, or the shortest summary would always win."""
        tokens = self.sentences.tokens
        summary = tokens.where(np.isin(tokens.rows, chosen))
        as_one_text = summary._replace(rows=np.zeros_like(summary.rows), n_rows=1)
        counts = as_one_text.counts(len(self._word_topic))
        return float(self._likelihood_per_token(counts, self.model.transform(counts))[0])

    @cached_property
    def _word_topic(self) -> np.ndarray:
        return np.ascontiguousarray(self.model.components_.T, np.float64)

    def _pool(self, word_topic: np.ndarray, form: str, document_power: int) -> np.ndarray:
        """The logarithm of the pooled words, times P(T | D), times a power of P(D)."""
        counts = self.sentences.counts
        scores = pool_words(
            counts.indptr, counts.indices, counts.data, word_topic, FORMS.index(form)
        )
        with np.errstate(divide="ignore"):
            priors = document_power * np.log(self.documents)
        scores += (np.log(self.model.doc_topic_) + priors[:, None])[self.sentences.document]
        return scores

    def _likelihood_per_token(self, counts: csr_array, text_topic: np.ndarray) -> np.ndarray:
        mixtures = np.ascontiguousarray(text_topic, np.float64)
        arrays = counts.indptr, counts.indices, counts.data
        return likelihood_per_token(*arrays, self._word_topic, mixtures)
