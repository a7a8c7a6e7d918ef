"""The state of Gibbs chains, laid out for the sampling kernels."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from fasttopic.kernels.alpha import match_moments
from fasttopic.kernels.draws import STATE_WORDS, STRIDE, seed_streams
from fasttopic.kernels.gibbs_chain import Chain, sweep_chain
from fasttopic.kernels.gibbs_lanes import Lanes, sweep_few_topics, sweep_many_topics
from fasttopic.kernels.samples import count_topics, find_document, sort_tokens
from fasttopic.kernels.vectors import LANES, aligned_zeros

#: One number for all topics, or one for each.
Alpha = float | np.ndarray

#: How long one call of a kernel should take. Ctrl-C waits for it.
STRETCH_NS = 5e7

#: Up to here `sweep_few_topics` is the faster kernel for lanes.
FEW_TOPICS = 26

# Lanes keep the counts and the topics of all eight chains, in use or not.
_MAX_LANE_TABLE_BYTES = 2**25
_MAX_LANE_TOKENS_PER_CHAIN = 500_000


@dataclass(frozen=True)
class Tokens:
    """A count matrix as single tokens, sorted by word and then by document."""

    documents: np.ndarray  # (tokens,) int32
    word_starts: np.ndarray  # (words + 1,) int64
    lengths: np.ndarray  # (documents,) int64

    @classmethod
    def from_counts(cls, counts: sparse.csr_array) -> "Tokens":
        word_starts = np.append(0, counts.sum(axis=0).astype(np.int64).cumsum())
        documents = sort_tokens(counts.indptr, counts.indices, counts.data, word_starts)
        return cls(documents, word_starts, counts.sum(axis=1).astype(np.int64))

    def __len__(self) -> int:
        return len(self.documents)

    @property
    def n_words(self) -> int:
        return len(self.word_starts) - 1


class ChainKey(NamedTuple):
    """All that a chain's random numbers depend on."""

    seed: int
    n_topics: int
    number: int

    def start(self, n_tokens: int) -> tuple[np.ndarray, np.random.Generator]:
        """Return a random topic for each token, and the generator that seeds the kernels."""
        generator = np.random.default_rng(np.random.SeedSequence(self.seed, spawn_key=self[1:]))
        return generator.integers(self.n_topics, size=n_tokens, dtype=np.uint16), generator


def lanes_ns(n_topics: int) -> float:
    """Roughly what a token costs in lanes, for all of them together."""
    return 6 + 2.3 * n_topics if n_topics <= FEW_TOPICS else 44 + 0.85 * n_topics


def chain_ns(n_topics: int) -> float:
    """Roughly what a token costs in `sweep_chain`."""
    return 25 + 0.15 * n_topics


def suits_lanes(tokens: Tokens, n_topics: int, n_chains: int) -> bool:
    """Whether chains are faster in lanes than one by one, and their tables and sweeps are small."""
    n_vectors = -(-n_chains // LANES)
    return (
        n_vectors * lanes_ns(n_topics) < n_chains * chain_ns(n_topics)
        and 4 * LANES * n_topics * (tokens.n_words + len(tokens.lengths)) <= _MAX_LANE_TABLE_BYTES
        and len(tokens) <= _MAX_LANE_TOKENS_PER_CHAIN * min(n_chains, LANES)
        and len(tokens) * lanes_ns(n_topics) <= 5 * STRETCH_NS
    )


def pad_topics(n_topics: int, multiple: int = STRIDE) -> int:
    """The width of a row that holds `n_topics` in whole vectors."""
    return n_topics + -n_topics % multiple


def new_chain(topics: np.ndarray, n_documents: int, alpha: np.ndarray) -> Chain:
    """A chain's padded arrays, with nothing counted and its streams not yet seeded."""
    width = pad_topics(len(alpha))
    chain = Chain(
        topics,
        doc_topic=aligned_zeros((n_documents, width, 1), np.int32),
        totals=aligned_zeros((width, 1), np.int32),
        alpha=aligned_zeros((width, 1), np.float32),
        streams=aligned_zeros((STATE_WORDS, LANES), np.int32),
    )
    chain.alpha[: len(alpha), 0] = alpha
    return chain


class LaneSampler:
    """Up to LANES chains that share vectors. Their topics are all few, or all many."""

    def __init__(self, tokens: Tokens, keys: Sequence[ChainKey], alpha: Alpha, beta: float) -> None:
        self.tokens, self.keys, self.beta = tokens, keys, beta
        width, self._kernel = max(key.n_topics for key in keys), sweep_few_topics
        if width > FEW_TOPICS:
            width, self._kernel = pad_topics(width, 2), sweep_many_topics
        self.state = state = Lanes(
            topics=aligned_zeros((len(tokens), LANES), np.uint16),
            word_topic=aligned_zeros((tokens.n_words, width, LANES), np.int32),
            doc_topic=aligned_zeros((len(tokens.lengths), width, LANES), np.int32),
            totals=aligned_zeros((width, LANES), np.int32),
            alpha=aligned_zeros((width, LANES), np.float32),
            streams=aligned_zeros((STATE_WORDS, LANES), np.int32),
        )
        words = np.repeat(np.arange(tokens.n_words, dtype=np.int32), np.diff(tokens.word_starts))
        by_document = np.argsort(tokens.documents, kind="stable")
        self._words, self._by_word = words[by_document], np.argsort(by_document)
        for lane in range(LANES):
            key = keys[lane % len(keys)]  # spare lanes repeat a chain, and are never read
            topics, generator = key.start(len(tokens))
            state.topics[self._by_word, lane] = topics
            count_topics(words, topics, state.word_topic, lane)
            count_topics(tokens.documents, topics, state.doc_topic, lane)
            state.alpha[: key.n_topics, lane] = alpha
            state.streams[:, [lane]] = seed_streams(generator, 1)
        state.doc_topic.sum(axis=0, out=state.totals)

    def topics(self, chain: int) -> np.ndarray:
        """The topic of each of `tokens` in one chain."""
        return self.state.topics[:, chain][self._by_word]

    def sweep(self, n_sweeps: int, moments: bool) -> Iterator[int]:
        """Run `n_sweeps` in stretches, and yield the number that each stretch completes."""
        steps = len(self.tokens) + len(self.tokens.lengths)  # a document costs about a token
        at_once = 1 + int(STRETCH_NS / (steps * lanes_ns(len(self.state.totals))))
        for done in range(0, n_sweeps, at_once):
            n = min(at_once, n_sweeps - done)
            self._kernel(self.state, self._words, self.tokens.lengths, self.beta, n, moments)
            yield n


class ChainSampler:
    """One chain, whose sweeps may be split into blocks that `map_blocks` runs side by side.

    Block b owns a range of documents, and works through the groups of words in an order
    that no other block shares. So blocks never touch the same document or word at once. They do
    share the topics' totals: each changes a copy, and the copies are merged after every group.
    """

    def __init__(
        self,
        tokens: Tokens,
        key: ChainKey,
        alpha: Alpha,
        beta: float,
        n_blocks: int = 1,
        map_blocks: Callable[..., Iterator[Any]] = map,
    ) -> None:
        self.tokens, self.keys, self.beta, self._map_blocks = tokens, [key], beta, map_blocks
        topics, generator = key.start(len(tokens))
        self.state = state = new_chain(topics, len(tokens.lengths), np.full(key.n_topics, alpha))
        count_topics(tokens.documents, topics, state.doc_topic, 0)
        state.doc_topic.sum(axis=0, out=state.totals)
        self._blocks = [
            state._replace(totals=_own_lines(state.totals), streams=_own_lines(streams))
            for streams in (seed_streams(generator) for _ in range(n_blocks))
        ]
        self._cuts = _cut_documents(tokens, n_blocks)
        # Words are dealt out in turn, by frequency, so that groups have about equally many tokens.
        n_stretches = 1 + int(len(tokens) * chain_ns(key.n_topics) / (n_blocks**2 * STRETCH_NS))
        by_frequency = np.argsort(-np.diff(tokens.word_starts), kind="stable")
        n_groups = n_blocks * n_stretches
        self._groups = [by_frequency[group::n_groups].copy() for group in range(n_groups)]

    def topics(self, chain: int) -> np.ndarray:
        """The topic of each of `tokens`."""
        return self.state.topics

    def sweep(self, n_sweeps: int, moments: bool) -> Iterator[int]:
        """Run `n_sweeps` in stretches, and yield the number that each stretch completes."""
        blocks, totals = range(len(self._blocks)), self.state.totals
        for _ in range(n_sweeps):
            for turn in range(len(self._groups)):
                totals += sum(self._map_blocks(partial(self._sweep_block, turn), blocks))
                yield 0
            if moments:
                match_moments(self.state.doc_topic, self.tokens.lengths, self.state.alpha)
            yield 1

    def _sweep_block(self, turn: int, b: int) -> np.ndarray:
        """Sweep one block's tokens of one group of words, and return the change in the totals."""
        block, tokens = self._blocks[b], self.tokens
        block.totals[:] = self.state.totals
        words = self._groups[(turn + b) % len(self._groups)]
        starts, ends = self._cuts[b : b + 2]
        sweep_chain(block, tokens.documents, tokens.word_starts, starts, ends, words, self.beta)
        return block.totals - self.state.totals


def _own_lines(array: np.ndarray) -> np.ndarray:
    """A copy that shares no cache line with what another thread writes."""
    copy = aligned_zeros(array.shape, array.dtype.type)
    copy[...] = array
    return copy


def _cut_documents(tokens: Tokens, n_blocks: int) -> list[np.ndarray]:
    """Where each word's tokens pass from one block of documents to the next, ends included."""
    starts, ends = tokens.word_starts[:-1], tokens.word_starts[1:]
    firsts = np.searchsorted(
        tokens.lengths.cumsum(), np.arange(1, n_blocks) * len(tokens) / n_blocks, side="right"
    )
    return [starts, *(find_document(tokens.documents, tokens.word_starts, d) for d in firsts), ends]
