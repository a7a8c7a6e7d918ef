"""`fasttopic batch`."""

import re
from contextlib import ExitStack
from typing import Any

import click

from fasttopic.cli import shared
from fasttopic.parallel import count_jobs


def _parse_shard(_: click.Context, __: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    if not (match := re.fullmatch(r"(\d{1,9})/(\d{1,9})", text.strip())):
        raise click.BadParameter(f"expected I/N, such as 3/8, not {text!r}")
    return int(match[1]), int(match[2])


@click.command()
@click.argument("dataset")
@click.option("--output", "-o", required=True, metavar="OUT.jsonl", help="A record a cluster.")
@click.option("--overwrite", is_flag=True, help="Start again instead of resuming.")
@shared.recipe_options
@shared.encoding_option
@click.option("--cluster-column", metavar="NAME", help="A table's column of cluster ids.")
@click.option("--text-column", metavar="NAME", help="A table's column of texts.")
@click.option("--date-format", metavar="F", help="A table's dates, as in %d/%m/%Y.")
@shared.jobs_option
@click.option(
    "--shard",
    metavar="I/N",
    callback=_parse_shard,
    help="Do every Nth cluster; I runs from 1 to N, or from 0 to N-1.",
)
@click.option("--scheduler", metavar="ADDRESS", help="Run on a Dask scheduler's workers.")
def batch(
    dataset: str,
    output: str,
    overwrite: bool,
    encoding: str | None,
    cluster_column: str | None,
    text_column: str | None,
    date_format: str | None,
    n_jobs: int,
    shard: tuple[int, int] | None,
    scheduler: str | None,
    **settings: Any,
) -> None:
    """Summarize every cluster of a data set.

    DATASET is JSON Lines, CSV, TSV, a folder of folders, or a DUC or TAC release. Run the same
    command again to do what is missing or failed.
    """
    from fasttopic.batch.job import run_recipe
    from fasttopic.corpus.datasets import read_dataset

    clusters = read_dataset(
        dataset,
        encoding=encoding,
        cluster_column=cluster_column,
        text_column=text_column,
        date_format=date_format,
    )
    recipe = shared.make_recipe(**settings)
    with ExitStack() as stack:
        executor = None
        if scheduler is not None:
            from fasttopic.batch.dask import connect

            executor, n_threads = stack.enter_context(connect(scheduler))
            n_jobs = min(max(n_threads, count_jobs(n_jobs)), 4096)
        progress = stack.enter_context(shared.progress_bar("Summarizing", unit=" clusters"))
        try:
            result = run_recipe(
                recipe, clusters, output, n_jobs, executor, shard, overwrite, progress
            )
        except KeyboardInterrupt:
            stack.close()
            again = "without --overwrite" if overwrite else "again"
            click.echo(f"Interrupted; run the command {again} to resume.", err=True)
            raise
    if result.first_error:
        click.echo(f"First error: {result.first_error}", err=True)
    click.echo(str(result), err=True)
    click.get_current_context().exit(1 if result.failed else 0)
