"""Why `coverage` chose a sentence."""

from functools import cache

import numpy as np

from fasttopic.models.plsa import Fit
from fasttopic.summarizers.coverage.concepts import Concepts

_N_CONCEPTS, _N_TOPICS, _N_TOPIC_WORDS = 6, 2, 4


def likeliest_concepts(sentence: int, concepts: Concepts, chances: np.ndarray) -> dict[str, float]:
    """A sentence's concepts with the highest chance of being in a person's summary."""
    counts = concepts.counts
    held = counts.indices[counts.indptr[sentence] : counts.indptr[sentence + 1]]
    held = held[concepts.has_term[held]]
    likeliest = held[np.argsort(-chances[held], kind="stable")[:_N_CONCEPTS]]
    return {concepts.name(concept): float(chances[concept]) for concept in likeliest}


def main_topics(
    picks: list[int], models: list[Fit], words: tuple[str, ...]
) -> list[dict[str, float]]:
    """For each sentence, its largest topics, named by their likeliest words, and their shares."""
    if not models:
        return [{} for _ in picks]
    model = models[0]

    @cache
    def name(topic: int) -> str:
        weights = -model.word_topic[:, topic]
        best = np.argpartition(weights, min(_N_TOPIC_WORDS, len(weights) - 1))[:_N_TOPIC_WORDS]
        return " ".join(words[word] for word in sorted(best, key=weights.__getitem__))

    return [
        {
            name(topic): float(shares[topic])
            for topic in np.argsort(-shares, kind="stable")[:_N_TOPICS].tolist()
            if shares[topic] >= shares.max() / 4
        }
        for shares in model.doc_topic[picks]
    ]
