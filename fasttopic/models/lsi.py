"""Latent semantic indexing (Deerwester et al. 1990): a truncated singular value decomposition."""

import functools
import threading
from typing import Any

import numpy as np
from scipy import sparse
from threadpoolctl import ThreadpoolController

from fasttopic.models.base import CountModel
from fasttopic.models.checks import check_not_empty
from fasttopic.parallel import Progress

#: Up to this many times the topics, a side is short enough to decompose its whole Gram matrix.
_DIRECT_RATIO = 7
_DIRECT_SIZES = 200, 2000  # always worth it; too long to wait for without Ctrl-C
#: Squaring the matrix leaves singular values below this share of the largest as rounding noise.
_NOISE = 1e-6
#: The limit on BLAS threads is one for the whole process, so fits take turns to set and restore it.
_BLAS_LIMIT = threading.Lock()


class LSI(CountModel):
    """Documents as points in the space of the largest singular vectors.

    Args:
        n_topics: K. Topics beyond the rank of the counts are all zeros.
        random_state: A seed for the solver's start, or None for a new one at each fit.

    Attributes:
        components_: (topics, words), orthonormal rows, each with its largest weight positive.
        doc_topic_: (documents, topics), the documents' singular vectors times the singular values.
        singular_values_: (topics,), in falling order.
    """

    _arrays = CountModel._arrays | {"singular_values_": ("topics",)}

    def __init__(self, n_topics: int = 10, *, random_state: int | None = 0) -> None:
        self.n_topics = n_topics
        self.random_state = random_state

    def score(self, X: Any, y: object = None) -> float:
        """Return the share of the squared counts that the topics keep, from 0 to 1."""
        counts = self._check_new_counts(X)
        check_not_empty(counts)
        return float(np.square(self._transform(counts)).sum() / np.square(counts.data).sum())

    def _fit(
        self, counts: sparse.csr_array, n_topics: int, seed: int, progress: Progress | None
    ) -> None:
        few_documents = counts.shape[0] <= counts.shape[1]
        scale = counts.data.max()  # so that squares cannot underflow
        wide = (counts if few_documents else counts.T.tocsr()) / scale
        squares, vectors = _largest_eigenpairs(wide, min(n_topics, wide.shape[0]), seed)
        rank = int(np.count_nonzero(squares > _NOISE**2 * squares[0]))
        values, vectors = np.sqrt(squares[:rank]), vectors[:, :rank]

        word_topic = np.zeros((counts.shape[1], n_topics))
        word_topic[:, :rank] = wide.T @ (vectors / values) if few_documents else vectors
        word_topic[:, word_topic.max(axis=0) < -word_topic.min(axis=0)] *= -1
        self.components_, self.doc_topic_ = word_topic.T, counts @ word_topic
        self.singular_values_ = np.pad(values * scale, (0, n_topics - rank))
        if progress is not None:
            progress(1, 1)

    def _transform(self, counts: sparse.csr_array) -> np.ndarray:
        return counts @ self.components_.T


def _largest_eigenpairs(wide: sparse.csr_array, n: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The `n` largest eigenvalues of `wide @ wide.T`, falling, and their vectors as columns."""
    from scipy.linalg import eigh

    with _BLAS_LIMIT, _blas().limit(limits=1):  # rounding depends on the number of threads
        if wide.shape[0] <= max(2 * n, np.clip(_DIRECT_RATIO * n, *_DIRECT_SIZES)):
            values, vectors = eigh((wide @ wide.T).toarray(), driver="evd")
            return _largest(values, vectors, n)
        return _lanczos(wide, n, np.random.default_rng(seed))


@functools.cache
def _blas() -> ThreadpoolController:
    """Finding the libraries takes milliseconds. SciPy's must be loaded before the first call."""
    return ThreadpoolController().select(user_api="blas")


def _lanczos(
    wide: sparse.csr_array, n: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """ARPACK can miss copies of a repeated eigenvalue, so search what it leaves until none is."""
    from scipy.sparse.linalg import LinearOperator, eigsh

    size, tall = wide.shape[0], wide.T
    values, vectors = np.empty(0), np.empty((size, 0))

    def search(n_wanted: int, shift: float, tol: float = 0) -> tuple[np.ndarray, np.ndarray]:
        def rest(x: np.ndarray) -> np.ndarray:
            return wide @ (tall @ x) - vectors @ (values * (x @ vectors)) + shift * x

        operator = LinearOperator((size, size), rest, dtype=float)
        found, found_vectors = eigsh(operator, n_wanted, which="LA", tol=tol, rng=rng)
        return found - shift, found_vectors

    values, vectors = _largest(*search(n, 0), n)
    # The shift keeps the operator from vanishing when the counts have no rank left.
    while search(1, values[0], _NOISE)[0][0] > values[-1] + _NOISE**2 * values[0]:
        more, more_vectors = search(n, values[0])
        values, vectors = _largest(np.append(values, more), np.hstack([vectors, more_vectors]), n)
    return values, vectors


def _largest(values: np.ndarray, vectors: np.ndarray, n: int) -> tuple[np.ndarray, np.ndarray]:
    order = np.argsort(-values, kind="stable")[:n]
    return values[order], vectors[:, order]
