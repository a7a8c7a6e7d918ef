"""The text pass: from a cluster to everything that the methods need to know of its sentences."""

import dataclasses
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from fasttopic.corpus.cluster import Cluster, Document
from fasttopic.errors import InputError
from fasttopic.text.options import TextOptions
from fasttopic.text.splitting import split_sentences
from fasttopic.text.tokens import count_words
from fasttopic.text.vocabulary import Tokens, Vocabulary, learn_vocabulary


@dataclass(frozen=True, eq=False, repr=False)
class Sentences:
    """A cluster's sentences, document by document. Arrays have an entry for each sentence.

    Attributes:
        cluster: Where they come from.
        texts: Each sentence, with its whitespace collapsed.
        document: The position of its document in the cluster.
        block: The number of its paragraph, heading or list item within the document.
        start, end: Its span in the document's text.
        n_words: Its length, as a budget counts.
        tokens: All tokens in order. Terms have their column as id; stop words follow them.
        vocabulary: The terms.
        stop_words: The stop words that occur, by id less the number of terms.
    """

    cluster: Cluster
    texts: list[str]
    document: np.ndarray
    block: np.ndarray
    start: np.ndarray
    end: np.ndarray
    n_words: np.ndarray
    tokens: Tokens
    vocabulary: Vocabulary
    stop_words: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def counts(self) -> csr_array:
        """Counts of terms, sentences by terms."""
        return self.tokens.counts(len(self.vocabulary))

    @cached_property
    def document_counts(self) -> csr_array:
        """Counts of terms, documents by terms."""
        rows, n_documents = self.document[self.tokens.rows], len(self.cluster.documents)
        return Tokens(self.tokens.ids, rows, n_documents).counts(len(self.vocabulary))

    @cached_property
    def n_terms(self) -> np.ndarray:
        """How many of each sentence's tokens are not stop words."""
        return np.bincount(self.tokens.below(len(self.vocabulary)).rows, minlength=len(self))

    @cached_property
    def position(self) -> np.ndarray:
        """Each sentence's number within its document, from 0."""
        return np.arange(len(self)) - np.searchsorted(self.document, self.document)


def find_sentences(cluster: Cluster, options: TextOptions) -> Sentences:
    """Split, tokenize, stem and count a cluster."""
    options = options.resolved_for([document.text for document in cluster.documents])
    texts, places = [], []
    for number, document in enumerate(cluster.documents):
        for start, end, block in _spans(document, options):
            text = " ".join(document.text[start:end].split())
            if any(map(str.isalnum, text)):
                texts.append(text)
                places.append((number, block, start, end, count_words(text)))

    tokens, vocabulary, stop_words = learn_vocabulary(texts, options)
    if not vocabulary:  # a text of nothing but stop words is about those
        options = dataclasses.replace(options, stop_words=())
        tokens, vocabulary, stop_words = learn_vocabulary(texts, options)
    if not vocabulary:
        name = cluster.documents[0].id if len(cluster.documents) == 1 else cluster.id
        raise InputError(f"{name or 'the input'}: there are no words to summarize")
    numbers, blocks, starts, ends, n_words = np.array(places).T.copy()
    return Sentences(
        cluster, texts, numbers, blocks, starts, ends, n_words, tokens, vocabulary, stop_words
    )


def _spans(document: Document, options: TextOptions) -> list[tuple[int, int, int]]:
    if document.sentences is None:
        return list(split_sentences(document.text, options))
    return [(start, end, 0) for start, end in document.sentences]
