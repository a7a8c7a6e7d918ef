"""Fitting a method's weights to reference summaries, with optional cross-validation."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from fasttopic.atomic import replace_atomically
from fasttopic.corpus.cluster import Cluster
from fasttopic.corpus.datasets import read_dataset
from fasttopic.corpus.decoding import naming
from fasttopic.errors import InputError, check_choice, check_integer
from fasttopic.evaluation.learners import LEARNERS, Example
from fasttopic.parallel import Progress
from fasttopic.summarizers.catalogue import DEFAULT_METHOD
from fasttopic.summarizers.recipe import Recipe
from fasttopic.summarizers.weights import format_weights


@dataclass(frozen=True)
class Tuning:
    """Weights for a method, and the mean ROUGE recall that they gave.

    Attributes:
        before: With the weights that the method had.
        after: With the new weights, on the clusters they were fitted to.
        cross_validated: For each cluster, with weights fitted without its fold; None if not asked.
        settings: The settings of the summaries.
    """

    method: str
    weights: Mapping[str, float]
    metric: str
    n_clusters: int
    before: float
    after: float
    cross_validated: float | None
    settings: Mapping[str, Any]

    def to_json(self) -> str:
        """The text of the weights file."""
        return format_weights(**vars(self))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the file that the option `weights` takes."""
        with replace_atomically(path) as stream:
            stream.write(f"{self.to_json()}\n".encode())


def tune(
    dataset: str | os.PathLike[str] | Iterable[Cluster],
    method: str = DEFAULT_METHOD,
    *,
    metric: str = "rouge2",
    folds: int | None = None,
    n_jobs: int | None = -1,
    progress: Progress | None = None,
    **options: Any,
) -> Tuning:
    """Fit the weights of `coverage`, `plsa` or `lsi` to clusters that have references.

    Args:
        dataset: A path for `read_dataset`, or the clusters.
        metric: The ROUGE metric whose recall is reported, and for `plsa` and `lsi` maximised.
        folds: Also cross-validate; cluster i is in fold i mod `folds`.
        **options: The budget and any other options of `summarize`.
    """
    recipe = Recipe.create(method, **options)
    clusters = list(read_dataset(dataset) if isinstance(dataset, str | os.PathLike) else dataset)
    return tune_recipe(recipe, clusters, metric, folds, n_jobs, progress)


def tune_recipe(
    recipe: Recipe,
    clusters: Sequence[Cluster],
    metric: str,
    folds: int | None,
    n_jobs: int | None,
    progress: Progress | None,
) -> Tuning:
    """Do `tune` with settings that are already checked."""
    method = recipe.method_name
    check_choice("the method to tune", method, LEARNERS)
    _check_references(clusters)
    n_folds = 0 if folds is None else check_integer("folds", folds, 2, len(clusters))
    report = progress or (lambda done, total: None)
    n_steps = len(clusters) * (2 + n_folds)

    examples: list[Example] = []
    for cluster in clusters:
        with naming(f"cluster {cluster.id or len(examples)}"):
            examples.append(Example(recipe, cluster, metric, n_jobs))
        report(len(examples), n_steps)
    learn = LEARNERS[method]
    held_out = []
    for fold in range(n_folds):
        weights = learn([example for i, example in enumerate(examples) if i % n_folds != fold])
        held_out += [example.score(weights) for example in examples[fold::n_folds]]
        report(len(clusters) * (2 + fold), n_steps)
    weights = learn(examples)
    report(n_steps, n_steps)
    settings = recipe.settings()
    del settings["options"]["weights"]
    return Tuning(
        method,
        weights,
        metric,
        len(clusters),
        before=_mean([example.score(example.method.weights) for example in examples]),
        after=_mean([example.score(weights) for example in examples]),
        cross_validated=_mean(held_out) if held_out else None,
        settings=settings,
    )


def _check_references(clusters: Sequence[Cluster]) -> None:
    if not clusters:
        raise InputError("there are no clusters to tune on")
    for position, cluster in enumerate(clusters):
        if not any(reference.strip() for reference in cluster.references):
            raise InputError(f"cluster {cluster.id or position} has no references to tune on")


def _mean(scores: list[float]) -> float:
    return round(float(np.mean(scores)), 5)
