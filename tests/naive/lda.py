"""LDA as the textbooks have it. A token is a (document, word) pair."""

import itertools

import numpy as np
from scipy.special import digamma, gammaln


def tables(tokens, topics, shape, n_topics):
    """The (documents, topics) and (topics, words) counts."""
    doc_topic, topic_word = np.zeros((shape[0], n_topics)), np.zeros((n_topics, shape[1]))
    for (d, w), k in zip(tokens, topics, strict=True):
        doc_topic[d, k] += 1
        topic_word[k, w] += 1
    return doc_topic, topic_word


def log_polya(counts, prior):
    """The log-probability of sequences with these rows of counts under a Dirichlet prior."""
    prior = np.broadcast_to(prior, counts.shape[1])
    rows = gammaln(prior.sum()) - gammaln(prior.sum() + counts.sum(axis=1))
    return rows.sum() + (gammaln(counts + prior) - gammaln(prior)).sum()


def posterior(tokens, shape, alpha, beta):
    """The probability of each assignment of topics, in the order of `itertools.product`."""
    weights = []
    for topics in itertools.product(range(len(alpha)), repeat=len(tokens)):
        doc_topic, topic_word = tables(tokens, topics, shape, len(alpha))
        weights.append(np.exp(log_polya(doc_topic, alpha) + log_polya(topic_word, beta)))
    return np.array(weights) / sum(weights)


def posterior_of_new_document(words, components, alpha):
    """As `posterior`, with P(word | topic) fixed."""
    weights = []
    for topics in itertools.product(range(len(alpha)), repeat=len(words)):
        counts = np.bincount(topics, minlength=len(alpha))[None]
        weights.append(np.exp(log_polya(counts, alpha)) * components[topics, words].prod())
    return np.array(weights) / sum(weights)


def stationary(tokens, shape, alpha, beta, remove_token):
    """What Gibbs sweeps converge to. Leaving the token in the counts is the classic mistake."""
    states = list(itertools.product(range(len(alpha)), repeat=len(tokens)))
    sweep = np.eye(len(states))
    for i, (d, w) in enumerate(tokens):
        step = np.zeros_like(sweep)
        for before, topics in enumerate(states):
            doc_topic, topic_word = tables(tokens, topics, shape, len(alpha))
            own = (np.arange(len(alpha)) == topics[i]) * remove_token
            weights = (doc_topic[d] - own + alpha) * (topic_word[:, w] - own + beta)
            weights /= topic_word.sum(axis=1) - own + shape[1] * beta
            for k, weight in enumerate(weights):
                after = states.index((*topics[:i], k, *topics[i + 1 :]))
                step[before, after] = weight / weights.sum()
        sweep = sweep @ step
    return np.linalg.matrix_power(sweep, 256)[0]


def match_moments(doc_topic):
    """Arora and Ravindran's equations 25 to 28."""
    shares = np.array([row / row.sum() for row in doc_topic if row.any()])
    first, second = shares.mean(axis=0), (shares**2).mean(axis=0)
    return first * np.exp(np.log((first - second) / (second - first**2)).mean())


def minka_step(doc_topic, alpha):
    topics = (digamma(doc_topic + alpha) - digamma(alpha)).sum(axis=0)
    lengths = (digamma(doc_topic.sum(axis=1) + alpha.sum()) - digamma(alpha.sum())).sum()
    return alpha * topics / lengths


def xoshiro128_plus(state, n):
    """The generator's first n outputs, from four 32-bit words."""
    s, outputs = [int(word) % 2**32 for word in state], []
    for _ in range(n):
        outputs.append((s[0] + s[3]) % 2**32)
        shifted = (s[1] << 9) % 2**32
        s[2] ^= s[0]
        s[3] ^= s[1]
        s[1] ^= s[2]
        s[0] ^= s[3]
        s[2] ^= shifted
        s[3] = (s[3] << 11) % 2**32 | s[3] >> 21
    return outputs
