"""Running Gibbs chains: when to sample, when to update alpha, and what runs side by side."""

import time
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from heapq import merge
from itertools import groupby, islice

import numpy as np

from fasttopic.kernels.alpha import step_fixed_point
from fasttopic.kernels.samples import Sample, log_likelihoods
from fasttopic.kernels.vectors import LANES
from fasttopic.models.alignment import SampleSums
from fasttopic.models.samplers import (
    FEW_TOPICS,
    Alpha,
    ChainKey,
    ChainSampler,
    LaneSampler,
    Tokens,
    suits_lanes,
)
from fasttopic.parallel import Progress, Stretches, count_jobs, run_side_by_side

_ALPHA_DELAY, _ALPHA_INTERVAL, _ALPHA_STEPS = 50, 10, 3
_TRACE_INTERVAL, _BURN_IN_POINTS = 10, 20
_TURN_SECONDS = 0.02


@dataclass(frozen=True)
class Plan:
    """`LDA`'s settings, checked and with the defaults filled in."""

    n_chains: int
    n_iter: int
    burn_in: int
    thin: int
    alpha: Alpha
    beta: float
    optimize_alpha: bool | str
    n_blocks: int

    @property
    def sample_sweeps(self) -> range:
        """The sweeps after which a sample is taken. The last sweep is always one."""
        return range(self.n_iter, self.burn_in, -self.thin)[::-1]

    @property
    def burn_in_sweeps(self) -> range:
        """The earlier sweeps after which the likelihood is traced."""
        return range(self.burn_in, 0, -max(_TRACE_INTERVAL, self.burn_in // _BURN_IN_POINTS))[::-1]

    @property
    def alpha_sweeps(self) -> range:
        """The sweeps after which Minka's update runs. It waits for topics to form."""
        if self.optimize_alpha is not True:
            return range(0)
        return range(min(_ALPHA_DELAY, 1 + self.n_iter // 5), self.n_iter + 1, _ALPHA_INTERVAL)


@dataclass
class ChainRecord:
    """What is kept of a chain."""

    sums: SampleSums
    trace: list[float] = field(default_factory=list)  # log P(words, topics) per token
    word_likelihoods: list[float] = field(default_factory=list)  # log P(words | topics) of samples


def run_chains(
    tokens: Tokens,
    plan: Plan,
    topic_counts: Sequence[int],
    seed: int,
    n_jobs: int | None,
    progress: Progress | None,
) -> dict[int, list[ChainRecord]]:
    """Run `plan.n_chains` chains for each of the distinct `topic_counts`.

    Progress is counted in sweeps of one chain.
    """
    # The most topics first: a last vector with spare lanes is then the cheapest.
    records: dict[int, list[ChainRecord]] = {k: [] for k in sorted(topic_counts, reverse=True)}
    shape = len(tokens.lengths), tokens.n_words
    alone: list[ChainKey] = []
    in_lanes: list[ChainKey] = []
    for k, chains in records.items():
        group = in_lanes if plan.n_blocks == 1 and suits_lanes(tokens, k, plan.n_chains) else alone
        group += [ChainKey(seed, k, number) for number in range(plan.n_chains)]
        chains += [ChainRecord(SampleSums(*shape, k)) for _ in range(plan.n_chains)]

    def run_alone(key: ChainKey) -> Stretches[None]:
        n_threads = min(count_jobs(n_jobs), plan.n_blocks)
        with ThreadPoolExecutor(n_threads) as pool:  # it starts no thread until it is used
            map_blocks = pool.map if n_threads > 1 else map
            sampler = ChainSampler(tokens, key, plan.alpha, plan.beta, plan.n_blocks, map_blocks)
            yield from _follow_plan(sampler, plan, records)

    def run_in_lanes(keys: list[ChainKey]) -> Stretches[None]:
        yield from _follow_plan(LaneSampler(tokens, keys, plan.alpha, plan.beta), plan, records)

    tasks = [*map(run_alone, alone), *map(run_in_lanes, _pack(in_lanes))]
    total = len(records) * plan.n_chains * plan.n_iter
    n_threads = min(count_jobs(n_jobs), len(tasks)) if plan.n_blocks == 1 else 1
    waiting = deque(tasks)
    workers = tasks if n_threads == 1 else [_take_turns(waiting) for _ in range(n_threads)]
    try:
        run_side_by_side(workers, n_threads, total=total, progress=progress)
    finally:
        for task in tasks:
            task.close()  # after Ctrl-C, this ends the threads of its blocks
    return records


def _take_turns(waiting: deque[Stretches[None]]) -> Stretches[None]:
    """Advance each waiting task for a moment, so that a few long tasks keep all threads busy."""
    while True:
        try:
            task = waiting.popleft()
        except IndexError:
            return
        end_of_turn = time.monotonic() + _TURN_SECONDS
        for units in task:
            yield units
            if time.monotonic() > end_of_turn:
                waiting.append(task)
                break


def _pack(keys: list[ChainKey]) -> Iterator[list[ChainKey]]:
    """Fill vectors with neighbours that need the same kernel, as the kernels round differently."""
    for _, group in groupby(keys, lambda key: key.n_topics <= FEW_TOPICS):
        while pack := list(islice(group, LANES)):
            yield pack


def _follow_plan(
    sampler: LaneSampler | ChainSampler, plan: Plan, records: dict[int, list[ChainRecord]]
) -> Iterator[int]:
    samples, burn_in, updates = plan.sample_sweeps, plan.burn_in_sweeps, plan.alpha_sweeps
    done = 0
    for stop in merge(samples, burn_in, updates):
        if stop == done:
            continue
        for n_sweeps in sampler.sweep(stop - done, plan.optimize_alpha == "moments"):
            yield n_sweeps * len(sampler.keys)
        done = stop
        for _ in range(_ALPHA_STEPS if stop in updates else 0):
            step_fixed_point(sampler.state.doc_topic, sampler.tokens.lengths, sampler.state.alpha)
            yield 0
        if stop in samples or stop in burn_in:
            for chain, key in enumerate(sampler.keys):
                _observe(sampler, chain, records[key.n_topics][key.number], stop in samples)
                yield 0


def _observe(
    sampler: LaneSampler | ChainSampler, chain: int, record: ChainRecord, is_sample: bool
) -> None:
    state, n_topics = sampler.state, sampler.keys[chain].n_topics
    sample = Sample(sampler.tokens.word_starts, sampler.topics(chain), state.doc_topic, chain)
    alpha = state.alpha[:n_topics, chain].astype(np.float64)
    of_words, of_topics = log_likelihoods(sample, alpha, sampler.beta)
    record.trace.append((of_words + of_topics) / len(sampler.tokens))
    if is_sample:
        record.word_likelihoods.append(of_words)
        record.sums.add_sample(sample, state.totals[:n_topics, chain], alpha)
