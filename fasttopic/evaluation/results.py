"""The result of `evaluate`, and the record that stores it."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from fasttopic.errors import InputError, check_choice
from fasttopic.evaluation.presets import Settings
from fasttopic.evaluation.scores import Score, Scores, name_row, name_rows
from fasttopic.evaluation.statistics import N_RESAMPLES, bootstrap_interval, paired_p_values

RECORD_FORMAT = 1
MEASURES = Score._fields


class SystemScores(NamedTuple):
    """One system on its clusters. `table` is (clusters, metrics, 3); `words` is the mean length."""

    clusters: tuple[str, ...]
    table: np.ndarray
    words: float
    failed: tuple[str, ...]


class Comparison(NamedTuple):
    """The mean difference between two systems, and the chance of one as large were they alike."""

    difference: float
    p_value: float


class Evaluation(Mapping[str, Scores]):
    """Each system's plain means over clusters: `result["lead"]["rouge2"].recall`.

    Attributes:
        metrics: The metrics' names.
        signature: The settings in one line.
        baseline: The system that the others are compared with in tables.
        measure: What is shown unless another is named: recall, or F under "rouge-score".
    """

    def __init__(
        self, systems: dict[str, SystemScores], settings: Settings, baseline: str, seed: int
    ) -> None:
        self._systems = systems
        self._settings = settings
        self._seed = seed
        self.metrics = settings.names
        self.signature = settings.signature
        self.baseline = baseline
        self.measure = "fmeasure" if settings.preset == "rouge-score" else "recall"

    def __getitem__(self, system: str) -> Scores:
        return name_row(self._systems[system].table.mean(axis=0), self._settings)

    def __iter__(self) -> Iterator[str]:
        return iter(self._systems)

    def __len__(self) -> int:
        return len(self._systems)

    def per_cluster(self, system: str) -> dict[str, Scores]:
        """The scores that the system's means are made of, by cluster id."""
        scores = self._system(system)
        return dict(zip(scores.clusters, name_rows(scores.table, self._settings), strict=True))

    def interval(self, system: str, metric: str, measure: str | None = None) -> tuple[float, float]:
        """The 95% interval of a mean, bootstrapped over clusters."""
        low, high = self._intervals(system)[:, self._column(metric, measure)].tolist()
        return low, high

    def compare(
        self, system: str, other: str, metric: str, measure: str | None = None
    ) -> Comparison:
        """`system` minus `other`, with a paired, two-sided randomization test over clusters."""
        tests = self._tests(system, other)
        if tests is None:
            raise InputError(f"systems {system!r} and {other!r} share no cluster")
        return Comparison(*tests[:, self._column(metric, measure)].tolist())

    def to_record(self) -> dict[str, Any]:
        """Everything, as the versioned JSON record that `fasttopic evaluate` prints."""
        return {
            "format": RECORD_FORMAT,
            "signature": self.signature,
            "metrics": list(self.metrics),
            "baseline": self.baseline,
            "seed": self._seed,
            "resamples": N_RESAMPLES,
            "systems": {system: self._system_record(system) for system in self},
        }

    def __repr__(self) -> str:
        from fasttopic.report.tables import terminal_table

        return terminal_table(self)

    def _repr_html_(self) -> str:
        from fasttopic.report.tables import html_table

        return html_table(self)

    def _system_record(self, system: str) -> dict[str, Any]:
        scores = self._systems[system]
        low, high = self._intervals(system)
        statistics = {"mean": scores.table.mean(axis=0).ravel(), "low": low, "high": high}
        if system != self.baseline and (tests := self._tests(system, self.baseline)) is not None:
            statistics |= zip(Comparison._fields, tests, strict=True)
        return {
            "clusters": len(scores.clusters),
            "failed": list(scores.failed),
            "words": scores.words,
            "scores": {
                metric: {
                    measure: {
                        name: float(values[self._column(metric, measure)])
                        for name, values in statistics.items()
                    }
                    for measure in MEASURES
                }
                for metric in self.metrics
            },
            "per_cluster": {
                cluster: {metric: score._asdict() for metric, score in row.items()}
                for cluster, row in self.per_cluster(system).items()
            },
        }

    def _system(self, system: str) -> SystemScores:
        check_choice("system", system, self._systems)
        return self._systems[system]

    def _column(self, metric: str, measure: str | None) -> int:
        measure = measure or self.measure
        check_choice("metric", metric, self.metrics)
        check_choice("measure", measure, MEASURES)
        return self.metrics.index(metric) * len(MEASURES) + MEASURES.index(measure)

    def _intervals(self, system: str) -> np.ndarray:
        table = self._system(system).table
        return bootstrap_interval(table.reshape(len(table), -1), self._seed)

    def _tests(self, system: str, other: str) -> np.ndarray | None:
        """Mean differences and p-values, on the clusters that both have (assessors have few)."""
        ours, theirs = self._system(system), self._system(other)
        shared, i, j = np.intersect1d(ours.clusters, theirs.clusters, return_indices=True)
        if len(shared) == 0:
            return None
        differences = (ours.table[i] - theirs.table[j]).reshape(len(shared), -1)
        return np.array([differences.mean(axis=0), paired_p_values(differences, self._seed)])
