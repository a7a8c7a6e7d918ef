"""An evaluation as a table for the terminal, a paper or a notebook, or as CSV or JSON."""

import csv
import html
import io
import json
import unicodedata
from typing import Any, NamedTuple

from fasttopic.errors import check_choice
from fasttopic.evaluation.results import MEASURES, Evaluation

_STATISTICS = ("mean", "low", "high", "difference", "p_value")
_MEASURE_NAMES = {"precision": "Precision", "recall": "Recall", "fmeasure": "F"}
_LATEX_ESCAPES = str.maketrans(
    {
        **{character: f"\\{character}" for character in "&%$#_{}"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)


class _Grid(NamedTuple):
    """Cells as text, under a header. The first `n_labels` columns hold names, the rest numbers."""

    caption: str
    header: list[str]
    rows: list[list[str]]
    n_labels: int = 1


def terminal_table(
    result: Evaluation, measure: str | None = None, per_cluster: bool = False
) -> str:
    """Aligned columns of one measure: the means and tests, or else each cluster's scores."""
    lines = []
    for grid in _grids(result, measure, per_cluster):
        widths = [max(map(_width, column)) for column in zip(grid.header, *grid.rows, strict=True)]
        lines.append(grid.caption)
        for row in (grid.header, ["-" * width for width in widths], *grid.rows):
            pads = [" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)]
            cells = (
                cell + pad if i < grid.n_labels else pad + cell
                for i, (cell, pad) in enumerate(zip(row, pads, strict=True))
            )
            lines.append("  ".join(cells))
        lines.append("")
    return "\n".join([*lines, result.signature])


def latex_table(result: Evaluation, measure: str | None = None, per_cluster: bool = False) -> str:
    """`tabular` environments that need no package, with captions and the signature as comments."""
    lines = [f"% {result.signature}"]
    for grid in _grids(result, measure, per_cluster):
        header, *rows = (
            " & ".join(cell.translate(_LATEX_ESCAPES) for cell in row) + r" \\"
            for row in (grid.header, *grid.rows)
        )
        # The \\ before a row would take a leading [ or * as its own option.
        rows = [f"{{}}{row}" if row.startswith(("[", "*")) else row for row in rows]
        alignment = ("l" * grid.n_labels).ljust(len(grid.header), "r")
        lines += [f"% {grid.caption}", rf"\begin{{tabular}}{{{alignment}}}", r"\hline", header]
        lines += [r"\hline", *rows, r"\hline", r"\end{tabular}", ""]
    return "\n".join(lines[:-1])


def html_table(result: Evaluation, measure: str | None = None) -> str:
    """A fragment that takes its style from the notebook around it."""

    def table_row(tag: str, cells: list[str], n_labels: int) -> str:
        return "<tr>{}</tr>".format(
            "".join(
                f'<{tag} style="text-align:{"left" if i < n_labels else "right"};'
                f'white-space:nowrap">{html.escape(cell)}</{tag}>'
                for i, cell in enumerate(cells)
            )
        )

    tables = "".join(
        f'<table><caption style="caption-side:top">{html.escape(grid.caption)}</caption>'
        f"<thead>{table_row('th', grid.header, grid.n_labels)}</thead><tbody>"
        f"{''.join(table_row('td', row, grid.n_labels) for row in grid.rows)}</tbody></table>"
        for grid in _grids(result, measure, per_cluster=False)
    )
    # The classes keep MathJax from reading dollar signs in names as mathematics.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore" style="overflow-x:auto">{tables}'
        f"<p><small>{html.escape(result.signature)}</small></p></div>"
    )


def csv_table(result: Evaluation, per_cluster: bool = False) -> str:
    """A row for each system, metric and measure, or for each system, cluster and metric."""
    rows: list[list[Any]]
    if per_cluster:
        header = ["system", "cluster", "metric", *MEASURES]
        rows = [
            [_inert(system), _inert(cluster), metric, *score]
            for system in result
            for cluster, scores in result.per_cluster(system).items()
            for metric, score in scores.items()
        ]
    else:
        header = ["system", "clusters", "failed", "words", "metric", "measure", *_STATISTICS]
        rows = [
            [_inert(name), system["clusters"], len(system["failed"]), system["words"], metric, part]
            + [values.get(statistic) for statistic in _STATISTICS]
            for name, system in result.to_record()["systems"].items()
            for metric, score in system["scores"].items()
            for part, values in score.items()
        ]
    stream = io.StringIO()
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerows([[*header, "signature"], *([*row, result.signature] for row in rows)])
    return stream.getvalue().removesuffix("\n")


def json_table(result: Evaluation) -> str:
    """The whole record on one line."""
    return json.dumps(result.to_record(), ensure_ascii=False)


def _grids(result: Evaluation, measure: str | None, per_cluster: bool) -> list[_Grid]:
    measure = measure or result.measure
    check_choice("measure", measure, MEASURES)
    shown = _MEASURE_NAMES[measure]
    titles = [metric.replace("rouge", "ROUGE-") for metric in result.metrics]
    if per_cluster:
        rows = [
            [_label(system), _label(cluster), *(f"{getattr(s, measure):.5f}" for s in row.values())]
            for system in result
            for cluster, row in result.per_cluster(system).items()
        ]
        return [_Grid(f"{shown} on each cluster", ["System", "Cluster", *titles], rows, 2)]

    means = _Grid(f"{shown}: mean [95% interval]", ["System", "Clusters", "Words", *titles], [])
    caption = f"Difference from {_label(result.baseline)} (p of a paired randomization test)"
    tests = _Grid(caption, ["System", *titles], [])
    for name, system in result.to_record()["systems"].items():
        scores = [score[measure] for score in system["scores"].values()]
        failures = f" ({len(system['failed'])} failed)" if system["failed"] else ""
        sizes = [f"{system['clusters']}{failures}", f"{system['words']:.0f}"]
        cells = map("{mean:.4f} [{low:.4f}, {high:.4f}]".format_map, scores)
        means.rows.append([_label(name), *sizes, *cells])
        if "p_value" in scores[0]:
            cells = map("{difference:+.4f} ({p_value:.4f})".format_map, scores)
            tests.rows.append([_label(name), *cells])
    return [means, tests] if tests.rows else [means]


def _label(name: str) -> str:
    """`name` with line breaks and terminal control codes spelled out."""
    return "".join(ascii(c)[1:-1] if unicodedata.category(c) in ("Cc", "Cs") else c for c in name)


def _width(cell: str) -> int:
    letters = [c for c in cell if unicodedata.category(c) not in ("Mn", "Cf")]
    return len(letters) + sum(unicodedata.east_asian_width(c) in "WF" for c in letters)


def _inert(name: str) -> str:
    """An apostrophe keeps a spreadsheet from running a name as a formula."""
    label = _label(name)
    return f"'{label}" if label.lstrip().startswith(("=", "+", "-", "@")) else label
