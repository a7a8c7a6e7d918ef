"""`fasttopic summarize`."""

import json
import warnings
from typing import Any

import click

from fasttopic.cli import shared
from fasttopic.errors import InputWarning


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option("--query", metavar="Q", help="The question that the summary should answer.")
@click.option("--title", metavar="T", help="What the documents are about.")
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["text", "json", "html"]),
    default="text",
    show_default=True,
    help="Sentences, a record with spans and settings, or a page with the sources.",
)
@click.option("--explain", is_flag=True, help="Say why each sentence was chosen.")
@shared.recipe_options
@shared.encoding_option
@shared.jobs_option
def summarize(
    paths: tuple[str, ...],
    query: str | None,
    title: str | None,
    output_format: str,
    explain: bool,
    encoding: str | None,
    n_jobs: int,
    **settings: Any,
) -> None:
    """Summarize files and folders as one cluster; - is standard input."""
    from fasttopic.corpus.files import read_cluster

    cluster = read_cluster(*paths, encoding=encoding)
    recipe = shared.make_recipe(**settings)
    with shared.progress_bar("Fitting") as bar:
        summary = recipe.summarize(cluster, query=query, title=title, n_jobs=n_jobs, progress=bar)
    for message in summary.warnings:
        warnings.warn(message, InputWarning, stacklevel=1)

    if output_format == "html":
        from fasttopic.report.page import summary_page

        click.echo(summary_page(summary))
    elif output_format == "json":
        click.echo(json.dumps(summary.to_record(explain=explain), ensure_ascii=False))
    else:
        click.echo(summary.explain() if explain else summary.text)
