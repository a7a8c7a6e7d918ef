"""Probabilistic latent semantic analysis (Hofmann 1999), fitted by EM."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from fasttopic.errors import InputError, check_choice, check_integer, check_number
from fasttopic.models.base import TopicModel
from fasttopic.models.checks import check_memory, check_seed, check_topics
from fasttopic.models.plsa_dense import (
    STARTS,
    DenseEM,
    ForEach,
    Problem,
    fold_in,
    padded_zeros,
    slabs,
    to_probabilities,
)
from fasttopic.models.plsa_pruned import PrunedEM, prune
from fasttopic.parallel import Progress, Stretches, count_jobs, run_side_by_side

MAX_RESTARTS = 10_000
#: Iterations between two looks at the likelihood, for the trace and the stop rule.
STRETCH = 10
#: Pruning has a fixed cost, which a fit does not win back before this many iterations × topics.
_WORK_BEFORE_PRUNING = 1500
_PRUNING_GAP = 2  # pairs die ever more slowly, so each pruning comes this many times later


class PLSA(TopicModel):
    """Each document is a mixture of topics, and each topic a distribution over words.

    Args:
        n_topics: K.
        init: "documents" starts each topic from a random document; "spread" does so too, but up
            to 32 topics it picks documents on different subjects; "random" starts from noise.
        max_iter: The most EM iterations that a restart runs.
        tol: Stop when an iteration adds less than this to the log-likelihood per token.
            0 runs all of `max_iter`.
        n_restarts: Fit this many times from different starts, and keep the likeliest.
        fold_in_iter: EM iterations that `transform` runs for each document.
        n_jobs: Threads; -1 is every core. The result is the same for any number.
        random_state: A seed, or None for a new one at each fit.

    Attributes:
        components_: (topics, words), P(w|z).
        doc_topic_: (documents, topics), P(z|d).
        likelihood_trace_: The log-likelihood per token, the mean of log P(w|d), at the E-step of
            every tenth iteration and of the last.
        n_iter_: The iterations that the kept restart ran.
    """

    _arrays = TopicModel._arrays | {"likelihood_trace_": ("looks",), "n_iter_": ()}

    def __init__(
        self,
        n_topics: int = 10,
        *,
        init: str = "spread",
        max_iter: int = 200,
        tol: float = 1e-5,
        n_restarts: int = 1,
        fold_in_iter: int = 50,
        n_jobs: int | None = -1,
        random_state: int | None = 0,
    ) -> None:
        self.n_topics = n_topics
        self.init = init
        self.max_iter = max_iter
        self.tol = tol
        self.n_restarts = n_restarts
        self.fold_in_iter = fold_in_iter
        self.n_jobs = n_jobs
        self.random_state = random_state

    def _fit(
        self, counts: sparse.csr_array, n_topics: int, seed: int, progress: Progress | None
    ) -> None:
        check_integer("fold_in_iter", self.fold_in_iter)
        fits = fit_restarts(
            counts,
            n_topics,
            init=self.init,
            n_restarts=self.n_restarts,
            max_iter=self.max_iter,
            tol=self.tol,
            random_state=seed,
            n_jobs=self.n_jobs,
            progress=progress,
        )
        best = max(fits, key=lambda fit: fit.likelihoods[-1])
        components = np.empty(best.word_topic.shape[::-1], np.float32)
        for slab in slabs(len(best.word_topic)):
            components[:, slab] = best.word_topic[slab].T
        self.components_, self.doc_topic_ = to_probabilities(components), best.doc_topic
        self.likelihood_trace_, self.n_iter_ = np.array(best.likelihoods), best.n_iter

    def _transform(self, counts: sparse.csr_array) -> np.ndarray:
        n_iter, n_topics = check_integer("fold_in_iter", self.fold_in_iter), len(self.components_)
        # Only the words in use are laid out for the kernel, so one short text is cheap.
        in_use = np.flatnonzero(np.bincount(counts.indices))
        word_topic = padded_zeros(len(in_use), n_topics)
        for slab in slabs(len(in_use)):
            word_topic[slab, :n_topics] = self.components_[:, in_use[slab]].T
        return fold_in(counts[:, in_use], word_topic, n_topics, n_iter, self.n_jobs)


@dataclass(frozen=True, eq=False)
class Fit:
    """The result of one restart. Arrays are float32.

    Attributes:
        doc_topic: (documents, topics), P(z|d).
        likelihoods: As `PLSA.likelihood_trace_`.
    """

    doc_topic: np.ndarray
    likelihoods: list[float]
    n_iter: int
    _padded_word_topic: np.ndarray

    @property
    def word_topic(self) -> np.ndarray:
        """(words, topics), P(w|z). Contiguous only if the topics are a multiple of eight."""
        return self._padded_word_topic[:, : self.doc_topic.shape[1]]

    def fold_in(self, counts: sparse.csr_array, n_iter: int) -> np.ndarray:
        """Return P(z|d) for the rows of a valid CSR matrix; uniform where no word is known."""
        if counts.shape[1] != len(self.word_topic):
            raise InputError(f"counts must have {len(self.word_topic)} columns, not {counts.shape}")
        return fold_in(counts, self._padded_word_topic, self.doc_topic.shape[1], n_iter, 1)


def fit_restarts(
    counts: sparse.csr_array,
    n_topics: int,
    *,
    n_restarts: int,
    max_iter: int,
    init: str = "documents",
    tol: float = 0,
    random_state: int | None = 0,
    n_jobs: int | None = 1,
    progress: Progress | None = None,
) -> list[Fit]:
    """Fit PLSA from several starts, and return every result.

    The options are checked, but `counts` is trusted: CSR with at least one entry, all of them
    positive, as the text pass and `check_counts` give it.
    """
    n_topics, seed = check_topics(n_topics), check_seed(random_state)
    n_restarts = check_integer("n_restarts", n_restarts, 1, MAX_RESTARTS)
    max_iter, tol = check_integer("max_iter", max_iter), check_number("tol", tol)
    check_choice("init", init, STARTS)
    check_memory(
        4 * n_topics * (n_restarts + 2) * sum(counts.shape),
        f"n_topics={n_topics:,} with n_restarts={n_restarts:,} on {counts.shape} counts",
    )
    problem = Problem(counts, n_topics)
    # A large problem's blocks keep every thread busy; a small one's restarts run side by side.
    n_threads = count_jobs(n_jobs)
    within, across = (n_threads, 1) if len(problem.doc_blocks) > 1 else (1, n_threads)
    with _block_threads(within) as for_each:
        restarts = [
            _fit_once(problem, init, (seed, n_topics, restart), max_iter, tol, for_each)
            for restart in range(n_restarts)
        ]
        return run_side_by_side(restarts, across, total=n_restarts * max_iter, progress=progress)


def _fit_once(
    problem: Problem,
    init: str,
    stream: tuple[int, ...],
    max_iter: int,
    tol: float,
    for_each: ForEach,
) -> Stretches[Fit]:
    state: DenseEM | PrunedEM = DenseEM(problem, init, np.random.default_rng(stream))
    likelihoods: list[float] = []
    n_iter, next_pruning = 0, _WORK_BEFORE_PRUNING / problem.width
    while n_iter < max_iter:
        if n_iter >= next_pruning:
            if isinstance(state, PrunedEM):
                state.prune()
            else:
                state = prune(state) or state
            if isinstance(state, PrunedEM):
                next_pruning = _PRUNING_GAP * n_iter
        stretch = min(STRETCH, max_iter - n_iter)
        state.iterate(stretch, for_each)
        n_iter += stretch
        likelihoods.append(state.likelihood())
        if tol and len(likelihoods) > 1 and likelihoods[-1] - likelihoods[-2] < tol * stretch:
            yield max_iter - n_iter + stretch
            break
        yield stretch
    doc_topic, word_topic = state.factors()
    return Fit(to_probabilities(doc_topic[:, : problem.n_topics]), likelihoods, n_iter, word_topic)


@contextmanager
def _block_threads(n_threads: int) -> Iterator[ForEach]:
    """Keep one pool for a whole fit: a pass can be shorter than starting a thread."""

    def for_each(function: Callable[[Any], None], blocks: Sequence[Any]) -> None:
        list(map(function, blocks) if n_threads == 1 else pool.map(function, blocks))

    pool = ThreadPoolExecutor(n_threads)
    try:
        yield for_each
    finally:
        pool.shutdown(cancel_futures=True)
