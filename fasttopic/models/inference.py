"""The topics of new documents, by Gibbs sampling against topics that stay fixed."""

from itertools import pairwise

import numpy as np
from scipy import sparse

from fasttopic.kernels.draws import seed_streams
from fasttopic.kernels.gibbs_chain import sweep_new_documents
from fasttopic.kernels.vectors import aligned_zeros
from fasttopic.models.samplers import STRETCH_NS, chain_ns, new_chain, pad_topics
from fasttopic.parallel import Stretches, run_side_by_side

_BURN_IN, _N_SAMPLES = 20, 80
_MIN_PROBABILITY = 1e-24  # times the least alpha, this is still a normal float32


def infer_topics(
    counts: sparse.csr_array,
    components: np.ndarray,
    alpha: np.ndarray,
    seed: int,
    n_jobs: int | None,
) -> np.ndarray:
    """Return P(topic | document), (documents, topics). A row depends on its document alone."""
    n_topics = len(alpha)
    lengths = counts.sum(axis=1).astype(np.int64)
    used, columns = np.unique(counts.indices, return_inverse=True)
    word_topic = aligned_zeros((len(used), pad_topics(n_topics)), np.float32)
    word_topic[:, :n_topics] = components.T[used]
    np.maximum(word_topic, _MIN_PROBABILITY, out=word_topic)
    sums = np.zeros((len(lengths), n_topics), np.float32)

    def sample(first: int, end: int) -> Stretches[None]:
        entries = slice(counts.indptr[first], counts.indptr[end])
        words = np.repeat(columns[entries].astype(np.int32), counts.data[entries].astype(np.int64))
        generator = np.random.default_rng(seed)
        chain = new_chain(np.zeros(len(words), np.uint16), end - first, alpha)
        for sweep in range(_BURN_IN + _N_SAMPLES):
            chain.streams[:] = seed_streams(generator)
            sweep_new_documents(chain, words, lengths[first:end], word_topic, sweep == 0)
            if sweep >= _BURN_IN:
                sums[first:end] += chain.doc_topic[:, :n_topics, 0]
            yield 0

    # All of a part's sweeps take about a stretch, so its words' rows stay in the cache.
    parts = (lengths + 1).cumsum() * chain_ns(n_topics) * _N_SAMPLES // STRETCH_NS
    firsts = np.flatnonzero(np.diff(parts, prepend=-1))
    run_side_by_side([sample(*part) for part in pairwise([*firsts, len(lengths)])], n_jobs)
    sums += _N_SAMPLES * alpha
    sums /= sums.sum(axis=1, keepdims=True)
    return sums
