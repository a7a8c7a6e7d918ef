"""`fasttopic evaluate`."""

from typing import Any

import click

from fasttopic.cli import shared
from fasttopic.evaluation.presets import COMBINATIONS, PRESETS


@click.command()
@click.argument("systems", nargs=-1, required=True, metavar="SYSTEM...")
@click.option(
    "--references", required=True, metavar="DATASET", help="The data set that was summarized."
)
@click.option(
    "--reference-kind",
    metavar="K",
    help="For DUC 2002: extracts (200e, 400e) or abstracts (200, ...).",
)
@click.option(
    "--preset",
    type=click.Choice(PRESETS),
    default="default",
    show_default=True,
    help="duc is ROUGE-1.5.5 as NIST ran it.",
)
@click.option(
    "--metrics",
    metavar="M,...",
    help="Such as rouge1,rougeLsum.  [default: rouge1,rouge2,rougeSU4]",
)
@click.option("--words", "max_words", type=int, metavar="N", help="Cut every text after N words.")
@click.option("--bytes", "max_bytes", type=int, metavar="N", help="Cut every text after N bytes.")
@click.option("--stem/--no-stem", default=None, help="Stem English words.  [default: by preset]")
@click.option("--remove-stop-words", is_flag=True, help="Drop English stop words.")
@click.option(
    "--combine",
    type=click.Choice(COMBINATIONS),
    help="How several references give one score.  [default: by preset]",
)
@click.option(
    "--jackknife/--no-jackknife",
    default=None,
    help="Leave out each reference in turn.  [default: by preset]",
)
@click.option("--baseline", metavar="NAME", help="Test against this system.  [default: the first]")
@click.option(
    "--failed",
    type=click.Choice(["error", "zero"]),
    default="error",
    show_default=True,
    help="What becomes of a cluster that a system failed on.",
)
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", "json", "csv", "latex"]),
    default="table",
    show_default=True,
    help="JSON and CSV hold precision, recall and F; the others show one.",
)
@click.option(
    "--measure",
    type=click.Choice(["precision", "recall", "fmeasure"]),
    help="The one to show.  [default: recall; fmeasure for rouge-score]",
)
@click.option("--per-cluster", is_flag=True, help="List each cluster's scores in place of means.")
@shared.seed_option
@shared.encoding_option
def evaluate(
    systems: tuple[str, ...],
    references: str,
    reference_kind: str | None,
    metrics: str | None,
    output_format: str,
    measure: str | None,
    per_cluster: bool,
    **options: Any,
) -> None:
    """Score systems with ROUGE against a data set's references.

    A SYSTEM is a file of summary records, as `fasttopic batch` writes; a text file with a line
    for each cluster, in the data set's order; or a NIST peers folder.
    """
    from fasttopic.corpus.datasets import read_dataset
    from fasttopic.evaluation.systems import evaluate as evaluate_systems
    from fasttopic.report import tables

    shared.announce_compilation()
    clusters = read_dataset(references, encoding=options["encoding"], references=reference_kind)
    names = None if metrics is None else metrics.replace(",", " ").split()
    result = evaluate_systems(systems, clusters, names, **options)
    if output_format == "json":
        click.echo(tables.json_table(result))
    elif output_format == "csv":
        click.echo(tables.csv_table(result, per_cluster))
    else:
        render = tables.latex_table if output_format == "latex" else tables.terminal_table
        click.echo(render(result, measure, per_cluster))
