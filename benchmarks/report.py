"""Turns pytest-benchmark's JSON into the tables and the chart of benchmarks.md."""

import json
import os
from collections import defaultdict
from importlib.metadata import version
from pathlib import Path

import click
from matplotlib.figure import Figure

OURS = "fasttopic"
#: Contenders that do not do the task, but show what part of its time is not ours to save.
YARDSTICKS = ("importing numba and scipy.sparse", "summarize alone, in a loop")
SECTIONS = {
    "summarize": "Summaries and start-up",
    "baselines": "Baselines and the LDA summarizers",
    "plsa": "PLSA and LSI",
    "lda": "LDA",
    "rouge": "ROUGE",
    "batch": "Batch jobs",
    "report": "Pages and topics",
}
PACKAGES = (
    "numba",
    "numpy",
    "scipy",
    "scikit-learn",
    "tomotopy",
    "topica",
    "rouge-score-rs",
    "sumy",
)
START, END = "<!-- make bench writes from here -->", "<!-- to here -->"


def read_races(runs):
    """For each section, each (task, threads) with its contenders' best time and quality."""
    races = {section: defaultdict(dict) for section in SECTIONS}
    for run in runs:
        section = Path(run["fullname"].partition("::")[0]).stem.removeprefix("bench_")
        info = run["extra_info"]
        result = run["stats"]["min"], info["quality"]
        races[section][run["group"], info["threads"]][info["contender"]] = result
    return races


def duration(seconds):
    unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{seconds * scale:.3g} {unit}"


def fastest_rival(contenders):
    rivals = [name for name in contenders if name != OURS]
    return min(rivals, key=lambda name: contenders[name][0], default=None)


def table(races):
    yield "| Task | Threads | fasttopic | Fastest rival | Times as fast | Result, ours / rival's |"
    yield "|---|---|---|---|---|---|"
    for (task, threads), contenders in races.items():
        seconds, quality = contenders[OURS]
        against = ratio = ""
        if rival := fastest_rival(contenders):
            theirs, their_quality = contenders[rival]
            against, ratio = f"{rival}, {duration(theirs)}", f"{theirs / seconds:.3g}"
            quality = " / ".join(filter(None, (quality, their_quality)))
        yield f"| {task} | {threads} | {duration(seconds)} | {against} | {ratio} | {quality} |"


def describe_run(results):
    machine = results["machine_info"]
    data = "DUC" if results["duc"] else "generated text"
    packages = ", ".join(f"{name} {version(name)}" for name in PACKAGES)
    return (
        f"Measured on {data}: {machine['cpu']['brand_raw']}, {os.cpu_count()} cores, "
        f"{machine['system']}, Python {machine['python_version']}, {packages}."
    )


def draw(races, path):
    """Every one-thread task that has a rival."""
    bars = {
        f"{task.replace('`', '')} · {rival}": contenders[rival][0] / contenders[OURS][0]
        for section in races.values()
        for (task, threads), contenders in section.items()
        if threads == 1 and (rival := fastest_rival(contenders)) and rival not in YARDSTICKS
    }
    figure = Figure(figsize=(11, 0.24 * len(bars) + 0.8), layout="constrained")
    axes = figure.subplots()
    colours = ["#2a6f97" if ratio >= 1 else "#c8553d" for ratio in bars.values()]
    drawn = axes.barh(list(bars), [ratio - 1 for ratio in bars.values()], left=1, color=colours)
    axes.bar_label(drawn, [f"{ratio:.3g}" for ratio in bars.values()], padding=3, fontsize=8)
    axes.set(xscale="log", xlabel="Times as fast as the rival, on one thread")
    axes.set(
        ylim=(len(bars) - 0.4, -0.6),
        xlim=(min([1, *bars.values()]) / 3, max([1, *bars.values()]) * 3),
    )
    axes.xaxis.set_major_formatter("{x:g}")
    axes.axvline(1, color="black", linewidth=0.8)
    axes.tick_params(axis="y", labelsize=8, length=0)
    axes.spines[["top", "right", "left"]].set_visible(False)
    figure.savefig(path, dpi=100)


@click.command()
@click.argument("results", type=click.File())
@click.argument("folder", type=click.Path(path_type=Path))
def main(results, folder):
    """Write FOLDER/benchmarks.md, keeping the text around its tables, and the chart."""
    results = json.load(results)
    races = read_races(results["benchmarks"])
    (folder / "images").mkdir(parents=True, exist_ok=True)
    draw(races, folder / "images" / "benchmarks.png")
    lines = [START, "", describe_run(results), "", "![Speed beside rivals](images/benchmarks.png)"]
    for section, title in SECTIONS.items():
        lines += ["", f"## {title}", "", *table(races[section])]
    page = folder / "benchmarks.md"
    text = page.read_text("utf-8") if page.exists() else f"{START}{END}\n"
    before, after = text.partition(START)[0], text.partition(END)[2]
    page.write_text(before + "\n".join([*lines, "", END]) + after, "utf-8")
    click.echo(f"Wrote {page}")


if __name__ == "__main__":
    main()
