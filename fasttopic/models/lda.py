"""Latent Dirichlet allocation by collapsed Gibbs sampling, with several chains combined."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from fasttopic.errors import InputError, check_integer, check_number
from fasttopic.kernels.alpha import MAX_PRIOR, MIN_PRIOR
from fasttopic.models.alignment import merge_chains
from fasttopic.models.base import TopicModel
from fasttopic.models.chains import ChainRecord, Plan, run_chains
from fasttopic.models.checks import check_memory, check_seed, check_topics
from fasttopic.models.diagnostics import log_harmonic_mean, split_rhat
from fasttopic.models.inference import infer_topics
from fasttopic.models.samplers import Alpha, Tokens, pad_topics
from fasttopic.parallel import Progress

MAX_TOKENS = 2**31 - 1  # counts have 32 bits
MAX_SWEEPS = 10**9
MAX_CHAINS, MAX_BLOCKS = 1024, 64

_DEFAULT_SAMPLES = 10


class LDA(TopicModel):
    """Latent Dirichlet allocation, fitted by collapsed Gibbs sampling.

    Samples are averaged within each chain and then across chains, with their topics aligned.

    Args:
        n_topics: The number of topics, K.
        n_chains: The number of independent chains.
        n_iter: The sweeps of each chain, burn-in included.
        burn_in: The sweeps before sampling begins. None is half of `n_iter`.
        thin: The sweeps from one sample to the next, counted back from the last sweep. None
            gives about ten samples a chain.
        alpha: The Dirichlet prior on a document's topics, per topic: one number, or one for each
            topic. It is the starting value if it is optimized.
        beta: The Dirichlet prior on a topic's words, per word.
        optimize_alpha: True estimates an asymmetric alpha by Minka's fixed point every ten
            sweeps, "moments" by Arora and Ravindran's moment matching after every sweep, and
            False keeps it fixed.
        n_blocks: Above 1, a chain is split into blocks that threads sweep side by side, each with
            slightly stale totals of tokens per topic. 1 is exact.
        n_jobs: Threads for chains, or else for blocks; -1 is every core. Results do not depend
            on it.
        random_state: A seed, or None for a new one at each fit.

    Attributes:
        alpha_: (topics,), the mean over the samples.
        log_likelihood_: log P(words), estimated as Griffiths and Steyvers do, by the harmonic mean
            of P(words | topics) over the samples.
        likelihood_traces_: (chains, points), log P(words, topics) per token after each of
            `trace_sweeps_`.
        burn_in_: The number that `burn_in` stood for. Later points of a trace are samples.
        topic_agreement_: (topics,), each topic's mean Bhattacharyya coefficient between two
            chains: 1 if all chains found the same topic, or there is only one chain.
    """

    _whole_counts = True
    _arrays = TopicModel._arrays | {
        "alpha_": ("topics",),
        "log_likelihood_": (),
        "likelihood_traces_": ("chains", "points"),
        "trace_sweeps_": ("points",),
        "burn_in_": (),
        "topic_agreement_": ("topics",),
    }

    def __init__(
        self,
        n_topics: int = 10,
        *,
        n_chains: int = 5,
        n_iter: int = 500,
        burn_in: int | None = None,
        thin: int | None = None,
        alpha: float | Sequence[float] | np.ndarray = 0.1,
        beta: float = 0.01,
        optimize_alpha: bool | str = True,
        n_blocks: int = 1,
        n_jobs: int | None = -1,
        random_state: int | None = 0,
    ) -> None:
        self.n_topics = n_topics
        self.n_chains = n_chains
        self.n_iter = n_iter
        self.burn_in = burn_in
        self.thin = thin
        self.alpha = alpha
        self.beta = beta
        self.optimize_alpha = optimize_alpha
        self.n_blocks = n_blocks
        self.n_jobs = n_jobs
        self.random_state = random_state

    @property
    def rhat_(self) -> float:
        """Split R-hat of the samples' likelihoods: near 1 if the chains have mixed."""
        return split_rhat(self.likelihood_traces_[:, self.trace_sweeps_ > self.burn_in_])

    def _fit(
        self, counts: sparse.csr_array, n_topics: int, seed: int, progress: Progress | None
    ) -> None:
        plan = self._plan([n_topics])
        self._combine(self._sample(counts, plan, [n_topics], seed, progress)[n_topics], plan)

    def _transform(self, counts: sparse.csr_array) -> np.ndarray:
        _check_tokens(counts, bytes_per_token=6)
        return infer_topics(counts, self.components_, self.alpha_, self.seed_, self.n_jobs)

    def _check_loaded(self) -> None:
        super()._check_loaded()
        if not ((self.alpha_ >= MIN_PRIOR / 2) & (self.alpha_ <= 2 * MAX_PRIOR)).all():
            raise InputError("its alpha is out of range")

    def _plan(self, ks: list[int]) -> Plan:
        n_iter = check_integer("n_iter", self.n_iter, 1, MAX_SWEEPS)
        burn_in = n_iter // 2 if self.burn_in is None else check_integer("burn_in", self.burn_in, 0)
        if burn_in >= n_iter:
            raise InputError(
                f"burn_in must be less than n_iter={n_iter:,}, which includes it, not {burn_in:,}"
            )
        thin = max(1, (n_iter - burn_in) // _DEFAULT_SAMPLES) if self.thin is None else self.thin
        method = self.optimize_alpha
        if isinstance(method, bool | np.bool_):
            method = bool(method)
        elif not (isinstance(method, str) and method == "moments"):
            raise InputError(f'optimize_alpha must be True, False or "moments", not {method!r}')
        return Plan(
            n_chains=check_integer("n_chains", self.n_chains, 1, MAX_CHAINS),
            n_iter=n_iter,
            burn_in=burn_in,
            thin=check_integer("thin", thin, 1, MAX_SWEEPS),
            alpha=_check_alpha(self.alpha, ks),
            beta=_check_prior("beta", self.beta),
            optimize_alpha=method,
            n_blocks=check_integer("n_blocks", self.n_blocks, 1, MAX_BLOCKS),
        )

    def _sample(
        self,
        counts: sparse.csr_array,
        plan: Plan,
        ks: list[int],
        seed: int,
        progress: Progress | None,
    ) -> dict[int, list[ChainRecord]]:
        _check_tokens(counts, bytes_per_token=4 + 2 * plan.n_chains)
        cells = sum(counts.shape) * sum(map(pad_topics, set(ks)))
        check_memory(
            (8 * plan.n_chains + 16) * cells + 32 * max(ks) ** 2,
            f"n_topics={max(ks):,} with n_chains={plan.n_chains:,} on {counts.shape} counts",
        )
        return run_chains(Tokens.from_counts(counts), plan, ks, seed, self.n_jobs, progress)

    def _combine(self, chains: list[ChainRecord], plan: Plan) -> None:
        # The others are aligned to the chain that explains the words best.
        ranked = sorted(chains, key=lambda chain: -sum(chain.word_likelihoods))
        agreement, sums = merge_chains([chain.sums for chain in ranked]), ranked[0].sums
        if not plan.optimize_alpha:  # aligning the samples would blend unequal values
            sums.alpha[:] = sums.n_samples * np.float32(plan.alpha).astype(np.float64)
        self.components_, self.doc_topic_ = sums.into_probabilities(plan.beta)
        self.topic_agreement_ = agreement
        self.alpha_: np.ndarray = sums.alpha / sums.n_samples
        if not plan.optimize_alpha:
            self.alpha_[:] = plan.alpha  # as given, not as float32 rounds it
        self.log_likelihood_ = log_harmonic_mean(np.array([c.word_likelihoods for c in chains]))
        self.likelihood_traces_ = np.array([chain.trace for chain in chains])
        self.trace_sweeps_ = np.array([*plan.burn_in_sweeps, *plan.sample_sweeps], np.float64)
        self.burn_in_ = float(plan.burn_in)


def fit_topic_counts(
    model: LDA, counts: Any, topic_counts: Iterable[int], *, progress: Progress | None = None
) -> list[LDA]:
    """Return a fitted copy of `model` for each number of topics.

    Each equals the model fitted alone, but chains of neighbouring sizes share vectors and threads.
    """
    ks, seed = [check_topics(k) for k in topic_counts], check_seed(model.random_state)
    if not ks:
        raise InputError("topic_counts must hold at least one number of topics")
    counts, plan = model._check_training_counts(counts), model._plan(ks)
    records = model._sample(counts, plan, ks, seed, progress)
    fitted = {k: type(model)(**model.get_params()).set_params(n_topics=k) for k in records}
    for k, copy in fitted.items():
        copy._combine(records.pop(k), plan)
        copy._describe_fit(counts, seed)
    return [fitted[k] for k in ks]


def _check_prior(name: str, value: object) -> float:
    return check_number(name, value, MIN_PRIOR, int(MAX_PRIOR))


def _check_alpha(alpha: Any, ks: list[int]) -> Alpha:
    if not (isinstance(alpha, list | tuple) or getattr(alpha, "ndim", 0) > 0):
        return _check_prior("alpha", alpha)
    if wrong := set(ks) - {len(alpha)}:
        raise InputError(
            f"alpha must be one number, or one for each of the {min(wrong):,} topics, "
            f"not {len(alpha):,}"
        )
    return np.array([_check_prior("alpha", value) for value in alpha])


def _check_tokens(counts: sparse.csr_array, bytes_per_token: int) -> None:
    n_tokens = int(counts.data.sum())
    if n_tokens > MAX_TOKENS:
        raise InputError(f"counts may add up to at most {MAX_TOKENS:,} for LDA, not {n_tokens:,}")
    check_memory(n_tokens * bytes_per_token, f"LDA on {n_tokens:,} tokens")
