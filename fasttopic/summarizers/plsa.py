"""The PLSA summarizer of Hennig (2009)."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from fasttopic.errors import check_choice, check_integer
from fasttopic.kernels import similarity as measures
from fasttopic.models.checks import check_topics
from fasttopic.models.plsa import fit_restarts
from fasttopic.summarizers.latent import LatentSummarizer, Space, scale_to_unit
from fasttopic.summarizers.method import Task, option


def _kl_similarity(vectors: np.ndarray, targets: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Equation 6: the divergences scaled to [0, 1], and inverted."""
    return 1 - scale_to_unit(measures.symmetric_kl(vectors, targets, rows))


_MEASURES = {"js": measures.jensen_shannon, "kl": _kl_similarity, "cosine": measures.cosine}


@dataclass(frozen=True, kw_only=True)
class PLSASummarizer(LatentSummarizer):
    """Hennig (2009): similarity to query, titles and centroid among PLSA topics, with MMR."""

    name = "plsa"

    n_topics: int = option(192, "Number of topics.")
    similarity: str = option("js", "js (Jensen-Shannon), kl (symmetric) or cosine.")
    n_restarts: int = option(5, "Models whose features are averaged.")
    n_iter: int = option(20, "EM iterations.")
    fold_in_iter: int = option(10, "EM iterations when folding in.")

    def __post_init__(self) -> None:
        super().__post_init__()
        check_topics(self.n_topics)
        check_choice("similarity", self.similarity, _MEASURES)
        check_integer("n_restarts", self.n_restarts, 1, 1000)
        check_integer("n_iter", self.n_iter)
        check_integer("fold_in_iter", self.fold_in_iter)

    def space_key(self) -> tuple[object, ...]:
        return self.n_topics, self.n_restarts, self.n_iter, self.fold_in_iter

    def fit_spaces(self, counts: csr_array, task: Task) -> list[Space]:
        fits = fit_restarts(
            counts,
            self.n_topics,
            n_restarts=self.n_restarts,
            max_iter=self.n_iter,
            init="random",
            random_state=task.random_state,
            n_jobs=task.n_jobs,
            progress=task.progress,
        )
        return [Space(f.doc_topic, partial(f.fold_in, n_iter=self.fold_in_iter)) for f in fits]

    def compare(self, vectors: np.ndarray, targets: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return _MEASURES[self.similarity](vectors, targets, rows)
