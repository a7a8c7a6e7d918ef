"""What the models check before any kernel runs: counts, sizes and seeds."""

import os
import secrets
from typing import Any

import numpy as np
from scipy import sparse

from fasttopic.errors import InputError, check_integer

MAX_TOPICS = 2**15 - 1
MAX_INDEX = 2**31 - 1  # kernels index rows, columns and entries with 32 bits
MAX_SEED = 2**64 - 1
MAX_COUNT = 1e12  # sums and quotients of counts then stay well inside float32's range


def check_counts(X: Any, *, whole: bool = False, n_words: int | None = None) -> sparse.csr_array:
    """Return a documents-by-words matrix in the one form that the models take.

    That is CSR with contiguous int32 indices, sorted within each row and without repeats, and
    positive float64 data. It may share arrays with `X`, which is never changed.

    Args:
        X: A SciPy sparse matrix, a NumPy array or nested lists.
        whole: Refuse fractions, such as tf-idf weights.
        n_words: The number of columns that `X` must have.
    """
    matrix = X if sparse.issparse(X) else _as_array(X)
    if matrix.dtype.kind not in "biuf":
        raise InputError(
            f"counts must be a matrix of real numbers, not of {matrix.dtype}; "
            "count_terms makes one from texts"
        )
    if matrix.ndim != 2 or matrix.shape[1] == 0:
        raise InputError(
            f"counts must be a matrix, documents by words, not of shape {matrix.shape}"
        )
    if n_words is not None and matrix.shape[1] != n_words:
        raise InputError(
            f"counts must have the {n_words:,} columns that the model was fitted on, "
            f"not {matrix.shape[1]:,}"
        )
    if max(*matrix.shape, getattr(matrix, "nnz", 0)) > MAX_INDEX:
        raise InputError(
            f"counts may have at most {MAX_INDEX:,} rows, columns and entries; "
            f"its shape is {matrix.shape}"
        )
    counts = _as_csr(matrix)
    _check_values(counts.data, whole and matrix.dtype.kind == "f")
    if not (counts.has_canonical_format and counts.data.all()):
        counts = counts.copy()
        counts.sum_duplicates()
        counts.eliminate_zeros()
    return counts


def check_not_empty(counts: sparse.csr_array) -> None:
    """Refuse counts that there is nothing to learn from, or to score."""
    if counts.nnz == 0:
        raise InputError("counts must hold at least one word, but every entry is 0")


def check_topics(n_topics: object) -> int:
    """Return `n_topics` as an int if the models can have that many."""
    return check_integer("n_topics", n_topics, 1, MAX_TOPICS)


def check_memory(n_bytes: float, cause: str) -> None:
    """Refuse a job that needs more than the machine's memory; `cause` names its sizes."""
    if not hasattr(os, "sysconf"):  # Windows does not overcommit, so allocation fails at once
        return
    limit = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    if n_bytes > limit:
        raise InputError(
            f"{cause} needs {n_bytes / 1e9:,.0f} GB; the limit is this machine's memory, "
            f"{limit / 1e9:,.0f} GB"
        )


def check_seed(random_state: object) -> int:
    """Return the seed that `random_state` stands for. None stands for a new one each time."""
    if random_state is None:
        return secrets.randbits(63)
    return check_integer("random_state", random_state, 0, MAX_SEED)


def _as_array(X: Any) -> np.ndarray:
    try:
        array = np.asarray(X)
    except ValueError as error:
        raise InputError("counts must be a matrix, but its rows differ in length") from error
    unknown_to_scipy = array.dtype == np.float16 or not array.dtype.isnative
    return array.astype(np.float64) if unknown_to_scipy else array


def _as_csr(matrix: Any) -> sparse.csr_array:
    """Convert, but only after checking the indices, which SciPy's conversions trust."""
    try:
        if sparse.issparse(matrix) and matrix.format in ("csr", "csc", "bsr"):
            # A new wrapper forgets stale flags, and lets the check leave the caller's alone.
            arrays = (matrix.data, matrix.indices, matrix.indptr)
            matrix = type(matrix)(arrays, shape=matrix.shape)
            if (np.diff(matrix.indptr) < 0).any():
                raise ValueError("indptr must not decrease")
            matrix.check_format(full_check=True)
        elif sparse.issparse(matrix) and matrix.format == "coo":
            data = matrix.data.astype(np.float64)  # so that repeats add up without overflow
            matrix = sparse.coo_array((data, matrix.coords), shape=matrix.shape)
        counts = sparse.csr_array(matrix)
    except ValueError as error:
        raise InputError(f"counts is not a valid sparse matrix: {error}") from error
    # numba would compile once more for read-only arrays, such as joblib's memory maps.
    counts.data = np.require(counts.data, np.float64, ["C", "W"])
    counts.indices = np.require(counts.indices, np.int32, ["C", "W"])
    counts.indptr = np.require(counts.indptr, np.int32, ["C", "W"])
    return counts


def _check_values(values: np.ndarray, whole: bool) -> None:
    allowed = (values >= 0) & (values <= MAX_COUNT)
    if not allowed.all():
        raise InputError(
            f"counts must be numbers from 0 to {MAX_COUNT:,.0f}, not {values[~allowed][0]}"
        )
    if whole and (fractions := values[values != np.floor(values)]).size:
        raise InputError(
            f"counts must be whole numbers for this model, not {fractions[0]:g}; "
            "PLSA and LSI take weights such as tf-idf"
        )
