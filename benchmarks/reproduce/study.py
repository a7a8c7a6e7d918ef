"""What the tables share: summarizing a year's clusters in many ways, and writing Markdown."""

from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

import fasttopic as ft

METRICS = {"rouge1": "ROUGE-1", "rouge2": "ROUGE-2", "rougeSU4": "ROUGE-SU4"}


@dataclass(frozen=True)
class Study:
    duc: Path
    n_jobs: int

    def clusters(self, year, **options):
        return list(ft.read_dataset(self.duc / f"duc{year}", **options))

    def summarize(self, clusters, systems, **text_options):
        """From {name: options of `summarize`} to {name: {cluster id: text}}, sharing every fit."""
        summaries = {name: {} for name in systems}
        for cluster in tqdm(clusters, unit=" clusters", leave=False, disable=None):
            prepared = ft.prepare(cluster, **text_options)
            for name, options in systems.items():
                summaries[name][cluster.id] = prepared.summarize(n_jobs=self.n_jobs, **options).text
        return summaries


def score_as_nist(summaries, clusters):
    """ROUGE-1.5.5 with Hennig's flags, which set no length limit, and NIST's jackknifing."""
    return ft.evaluate(summaries, clusters, METRICS, "duc")


def with_interval(result, system, metric, digits=4):
    low, high = result.interval(system, metric)
    return format_interval(result[system][metric].recall, low, high, digits)


def format_interval(mean, low, high, digits):
    return f"{mean:.{digits}f} ({low:.{digits}f}–{high:.{digits}f})".replace("0.", ".")


def all_metrics(result, system):
    return [with_interval(result, system, metric) for metric in METRICS]


def difference(result, system, other, metric):
    change, p_value = result.compare(system, other, metric)
    significance = "p < .001" if p_value < 0.001 else f"p = {p_value:.3f}"
    return f"{change:+.4f} ({significance})".replace("0.", ".")


def markdown(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, cells))} |" for cells in lines)
