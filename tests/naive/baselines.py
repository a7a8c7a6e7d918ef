"""The baselines as their papers state them. A sentence is a list of terms."""

import math
from collections import Counter

import numpy as np


def pagerank(sentences, edge, prior, damping):
    n = len(sentences)
    prior = np.array(prior) / sum(prior)
    steps = np.zeros((n, n))
    for i, one in enumerate(sentences):
        row = np.array([0 if i == j else edge(one, other) for j, other in enumerate(sentences)])
        steps[i] = row / row.sum() if row.any() else prior
    return np.linalg.solve(np.eye(n) - damping * steps.T, (1 - damping) * prior)


def textrank(sentences):
    def edge(one, other):
        lengths = math.log(max(len(one), 2)) + math.log(max(len(other), 2))
        return len(set(one) & set(other)) / lengths

    return pagerank(sentences, edge, [1] * len(sentences), 0.85)


def lexrank(sentences, query, damping):
    def idf(term):
        return math.log((len(sentences) + 1) / (0.5 + sum(term in each for each in sentences)))

    def product(one, other):
        return sum(one.count(term) * other.count(term) * idf(term) ** 2 for term in set(one))

    def cosine(one, other):
        shared = product(one, other)
        return shared and shared / math.sqrt(product(one, one) * product(other, other))

    def relevance(sentence):
        return sum(
            math.log(sentence.count(term) + 1) * math.log(query.count(term) + 1) * idf(term)
            for term in set(query)
        )

    return pagerank(sentences, cosine, [relevance(s) if query else 1 for s in sentences], damping)


def term_shares(sentences):
    terms = [term for sentence in sentences for term in sentence]
    return {term: count / len(terms) for term, count in Counter(terms).items()}


def sumbasic_step(sentences, chosen):
    """The mean probability of each sentence that may be next. Of tied terms, the first wins."""
    probability = term_shares(sentences)
    for i in chosen:
        for term in set(sentences[i]):
            probability[term] *= probability[term]
    left = {i: sentence for i, sentence in enumerate(sentences) if i not in chosen}
    available = [term for term in probability if any(term in each for each in left.values())]
    likeliest = max(available, key=probability.get)
    return {i: sum(map(probability.get, s)) / len(s) for i, s in left.items() if likeliest in s}


def divergence(sentences, chosen, smoothing):
    """KL(documents || summary)."""
    shares = term_shares(sentences)
    summary = [term for i in chosen for term in sentences[i]]
    total = len(summary) + smoothing * len(shares)
    return sum(
        share * math.log(share / ((summary.count(term) + smoothing) / total))
        for term, share in shares.items()
    )


def ngram_recall(summary, references, n):
    """Pooled ROUGE-N recall, with no n-gram across two sentences of `summary`."""

    def ngrams(words):
        return Counter(tuple(words[i : i + n]) for i in range(len(words) - n + 1))

    offered = sum(map(ngrams, summary), Counter())
    wanted = [ngrams(reference) for reference in references]
    return sum((each & offered).total() for each in wanted) / sum(each.total() for each in wanted)
