"""`fasttopic tune`."""

from pathlib import Path
from typing import Any

import click

from fasttopic.cli import shared
from fasttopic.errors import InputError


@click.command()
@click.argument("datasets", nargs=-1, required=True, metavar="DATASET...")
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The weights file to write.  [default: standard output]",
)
@click.option("--overwrite", is_flag=True, help="Replace the output if it exists.")
@click.option("--folds", type=int, metavar="N", help="Also cross-validate over N folds.")
@click.option("--metric", default="rouge2", show_default=True, help="Whose recall is the score.")
@shared.recipe_options
@shared.encoding_option
@shared.jobs_option
def tune(
    datasets: tuple[str, ...],
    output: Path | None,
    overwrite: bool,
    encoding: str | None,
    folds: int | None,
    metric: str,
    n_jobs: int,
    **settings: Any,
) -> None:
    """Fit the weights of coverage, plsa or lsi to references.

    Use the result with --set weights=FILE.
    """
    from fasttopic.corpus.datasets import read_dataset
    from fasttopic.evaluation import tuning

    if output is not None and output.exists() and not overwrite:
        raise InputError(f"{output}: exists already; give --overwrite to replace it")
    if output is not None and not output.parent.is_dir():
        raise InputError(f"{output}: its folder does not exist")
    recipe = shared.make_recipe(**settings)
    clusters = [cluster for path in datasets for cluster in read_dataset(path, encoding=encoding)]
    with shared.progress_bar("Tuning") as bar:
        result = tuning.tune_recipe(recipe, clusters, metric, folds, n_jobs, bar)
    if output is None:
        click.echo(result.to_json())
    else:
        result.save(output)
    report = f"{result.metric} recall: {result.before:.4f} before, {result.after:.4f} after"
    if result.cross_validated is not None:
        report += f", {result.cross_validated:.4f} cross-validated"
    click.echo(report, err=True)
