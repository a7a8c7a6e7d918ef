"""The command that prints the tables as Markdown."""

import functools
from pathlib import Path

import click

import fasttopic as ft
from benchmarks.reproduce import arora, baselines, hennig
from benchmarks.reproduce.study import Study

TABLES = {
    "duc2006": functools.partial(hennig.table_1, year=2006),
    "duc2007": functools.partial(hennig.table_1, year=2007),
    "topics": hennig.curve_over_topics,
    "bigrams": hennig.effect_of_ngrams,
    "duc2002": arora.table_2,
    "baselines": baselines.table,
}


@click.command()
@click.argument("duc", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--table",
    "names",
    type=click.Choice(list(TABLES)),
    multiple=True,
    help="Make only this table; may be repeated.",
)
@click.option("--jobs", type=int, default=-1, help="Cores to use.  [default: all]")
def main(duc, names, jobs):
    """Print the papers' tables from DUC, a folder that holds duc2002/, duc2006/ and duc2007/."""
    study = Study(duc, jobs)
    try:
        for name in names or TABLES:
            click.echo(f"## {name}\n\n{TABLES[name](study)}\n")
    except ft.InputError as error:
        raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    main()
