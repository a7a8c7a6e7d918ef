"""The LSI baseline of Hennig (2009)."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from fasttopic.kernels.similarity import cosine
from fasttopic.models.checks import check_topics
from fasttopic.models.lsi import LSI
from fasttopic.summarizers.latent import LatentSummarizer, Space
from fasttopic.summarizers.method import Task, option


@dataclass(frozen=True, kw_only=True)
class LSISummarizer(LatentSummarizer):
    """Hennig's baseline: the features and selection of plsa, by cosine in an SVD's space."""

    name = "lsi"

    n_topics: int = option(128, "Rank of the SVD.")

    def __post_init__(self) -> None:
        super().__post_init__()
        check_topics(self.n_topics)

    def space_key(self) -> tuple[object, ...]:
        return (self.n_topics,)

    def fit_spaces(self, counts: csr_array, task: Task) -> list[Space]:
        model = LSI(self.n_topics, random_state=task.random_state).fit(counts)

        def project(rows: csr_array) -> np.ndarray:
            return np.ascontiguousarray(model.transform(rows), np.float32)

        return [Space(project(counts), project)]

    def compare(self, vectors: np.ndarray, targets: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return cosine(vectors, targets, rows)
