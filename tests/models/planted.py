"""Counts drawn from known topics, and quick models to fit to them."""

import numpy as np

import fasttopic as ft

QUICK_MODELS = {
    "PLSA": lambda n_topics, **params: ft.PLSA(n_topics, max_iter=30, **params),
    "LDA": lambda n_topics, **params: ft.LDA(n_topics, n_chains=2, n_iter=40, **params),
    "LSI": lambda n_topics, **params: ft.LSI(n_topics, **params),
}

TEXTS = [
    "The ferry left the harbour with cargo for the island.",
    "Cargo ships wait outside the harbour for the ferry.",
    "The island ferry carries cargo and passengers.",
    "Bakers knead flour and butter into bread.",
    "Fresh bread needs flour, yeast and an oven.",
    "The bakers heat the oven for bread with butter.",
]


def planted_counts(n_topics=4, n_docs=120, length=60, seed=0, concentration=0.2):
    """Return (counts, topics). Each topic has ten words of its own."""
    rng = np.random.default_rng(seed)
    topics = np.kron(np.eye(n_topics), np.arange(10, 0, -1) / 55)
    mixtures = rng.dirichlet(np.full(n_topics, concentration), n_docs)
    return rng.multinomial(length, mixtures @ topics), topics
