"""`fasttopic topics`."""

import os
from pathlib import Path
from typing import Any

import click

from fasttopic.cli import shared
from fasttopic.errors import InputError
from fasttopic.report.choices import MODELS, MOST_TOPICS_UNASKED, UNITS


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option(
    "--topics",
    "-k",
    "n_topics",
    type=int,
    metavar="K",
    help=f"Number of topics.  [default: {MOST_TOPICS_UNASKED}, or fewer for little text]",
)
@click.option("--model", type=click.Choice(MODELS), default="plsa", show_default=True)
@click.option(
    "--unit",
    type=click.Choice(["auto", *UNITS]),
    default="auto",
    help="What has one mixture of topics.  [default: the largest with two for each topic]",
)
@click.option("--words", "n_words", default=10, show_default=True, help="Words shown of a topic.")
@click.option("--output", "-o", metavar="MODEL", help="Save the model with its vocabulary.")
@click.option("--overwrite", is_flag=True, help="Replace MODEL if it exists.")
@click.option(
    "--set",
    "assignments",
    multiple=True,
    metavar="OPTION=VALUE",
    callback=shared.parse_assignments,
    help="Set an option of the model or the text pass, such as n_iter=2000 or stemmer=none.",
)
@click.option("--text-column", metavar="NAME", help="A table's column of texts.")
@shared.language_option
@shared.encoding_option
@shared.seed_option
@shared.jobs_option
def topics(
    paths: tuple[str, ...],
    output: str | None,
    overwrite: bool,
    assignments: dict[str, Any],
    text_column: str | None,
    encoding: str | None,
    **settings: Any,
) -> None:
    """Find topics, and print each one's share, words and best sentence.

    A PATH is a file, a folder, a data set of many clusters, or - for standard input.
    """
    if arguments := assignments.keys() & {"documents", "progress"}:
        raise InputError(f"--set takes options of the model or the text, not {min(arguments)!r}")
    if output is not None:
        _check_output(output, overwrite)  # now, since a fit may take minutes
    from fasttopic.corpus.pooled import read_corpus
    from fasttopic.report.topics import find_topics

    corpus = read_corpus(*paths, encoding=encoding, text_column=text_column)
    shared.announce_compilation()
    with shared.progress_bar("Fitting") as bar:
        found = find_topics(corpus, progress=bar, **settings | assignments)
    try:
        if output is not None:  # before printing, which `| head` may cut short
            _check_output(output, overwrite)
            found.model.save(output)
    finally:
        n_rows, n_terms = len(found.model.doc_topic_), found.model.n_features_in_
        click.echo(f"Fitted to {found.unit}s: {n_rows:,}; terms: {n_terms:,}", err=True)
        click.echo(found)


def _check_output(output: str, overwrite: bool) -> None:
    path = Path(output)
    if path.exists() and not path.is_file():
        raise InputError(f"{path}: --output must name a regular file")
    if path.exists() and not overwrite:
        raise InputError(f"{path} exists; give --overwrite to replace it")
    folder = path.resolve().parent
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise InputError(f"{path}: its folder is missing or cannot be written to")
