"""The two ways weights are learned: Hennig's search, and logistic regression for `coverage`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, cast

import numpy as np
from threadpoolctl import threadpool_limits

from fasttopic.corpus.cluster import Cluster
from fasttopic.evaluation.rouge import References
from fasttopic.summarizers.budget import Budget
from fasttopic.summarizers.coverage.method import Coverage, logistic
from fasttopic.summarizers.recipe import Recipe
from fasttopic.summarizers.weights import WeightedMethod
from fasttopic.text.sentences import find_sentences
from fasttopic.text.tokens import count_words

Weights = Mapping[str, float]

_GRID = (0.0, 0.25, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0, 12.0, 16.0, 24.0)
_RIDGE = 1.0
_NEWTON_STEPS = 50


class Example:
    """A cluster with its features computed once, to be summarized under many weights."""

    def __init__(self, recipe: Recipe, cluster: Cluster, metric: str, n_jobs: int | None) -> None:
        self.method = cast(WeightedMethod[Any], recipe.method)
        self._recipe = recipe
        self._references = References(cluster.references, [metric])
        self._task = recipe.task(find_sentences(cluster, recipe.text), n_jobs=n_jobs)
        self._features = self.method.measure(self._task)
        self._scores: dict[tuple[float, ...], float] = {}

    def score(self, weights: Weights) -> float:
        """The recall of the summary that these weights give."""
        key = tuple(weights[name] for name in self.method.weights)
        if key not in self._scores:
            selection = replace(self.method, weights=weights).choose(self._task, self._features)
            chosen = self._recipe.arrange(self._task.sentences, selection)
            [score] = self._references.score("\n".join(each.text for each in chosen)).values()
            self._scores[key] = score.recall
        return self._scores[key]

    @cached_property
    def concept_table(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Features (concepts, weights), the share of references with each, and its importance."""
        references = self._task.sentences.cluster.references
        length = sum(map(count_words, references)) // len(references) + 1
        # The references' length, not the budget, is what their content was chosen under.
        features = self.method.measure(
            replace(self._task, budget=Budget(words=length, overflow="cut"))
        )
        concepts = features.concepts
        in_play = concepts.presence @ features.in_play > 0
        columns = [features.columns[name] for name in self.method.weights]
        shares = concepts.count_texts_with(references) / len(references)
        importance = cast(Coverage, self.method).importance(concepts)
        table = np.column_stack(columns).astype(np.float32)
        return table[in_play], shares[in_play], importance[in_play]


def search_weights(examples: Sequence[Example]) -> Weights:
    """Hennig's section 3.3: from all 1, optimise one weight at a time until none improves."""

    def mean_score(weights: Weights) -> float:
        return sum(example.score(weights) for example in examples) / len(examples)

    weights, previous = dict.fromkeys(examples[0].method.weights, 1.0), None
    while weights != previous:
        previous = weights
        for name in previous:
            weights = max([weights, *({**weights, name: value} for value in _GRID)], key=mean_score)
    return weights


def regress_weights(examples: Sequence[Example]) -> Weights:
    """Logistic regression of whether a reference holds a concept, by Newton's method.

    The ridge pulls towards the method's present weights, so what the examples cannot teach (the
    use of a query, if they have none) is kept.
    """
    prior = np.array(list(examples[0].method.weights.values()), float)
    weights = np.zeros_like(prior)
    with threadpool_limits(1, "blas"):  # BLAS rounds differently for each number of threads
        for _ in range(_NEWTON_STEPS):
            gradient, hessian = _RIDGE * (prior - weights), _RIDGE * np.eye(len(prior))
            for table, shares, importance in (example.concept_table for example in examples):
                chances = logistic(table @ weights)
                gradient += (importance * (shares - chances)) @ table
                hessian += (table.T * (importance * chances * (1 - chances))) @ table
            step = np.linalg.solve(hessian, gradient)
            weights += step
            if np.abs(step).max() < 1e-3:
                break
    return dict(zip(examples[0].method.weights, weights.round(3).tolist(), strict=True))


LEARNERS: dict[str, Callable[[Sequence[Example]], Weights]] = {
    "coverage": regress_weights,
    "plsa": search_weights,
    "lsi": search_weights,
}
