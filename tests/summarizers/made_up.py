"""Clusters of made-up words such as "w7", whose terms a test can tell without the text pass."""

import numpy as np

import fasttopic as ft


def draw_sentences(seed, n_sentences=30, n_terms=60, longest=12):
    """Lists of terms, some much commoner than others."""
    rng = np.random.default_rng(seed)
    lengths = rng.integers(1, longest + 1, n_sentences)
    return [[f"w{int(n_terms * u**2)}" for u in rng.random(length)] for length in lengths]


def as_cluster(sentences, per_document=1, **fields):
    """A sentence without terms becomes one of stop words."""
    texts = [" ".join(terms) or "It is so" for terms in sentences]
    documents = [
        ft.Document.from_sentences(texts[start : start + per_document])
        for start in range(0, len(texts), per_document)
    ]
    return ft.Cluster(tuple(documents), **fields)


def ranked_picks(cluster, method, **options):
    """The number and score of each chosen sentence, best first, if each is a document."""
    summary = ft.summarize(cluster, method=method, order="rank", language="en", **options)
    return [(int(sentence.document), sentence.score) for sentence in summary.sentences]
