"""Makes the shipped weights again: `python -m benchmarks.shipped_weights DUC SQUALITY`."""

from pathlib import Path

import click

import fasttopic as ft
from benchmarks.datasets import coverage_training_set

SHIPPED = Path(ft.__file__).parent / "summarizers" / "shipped_weights"


@click.command()
@click.argument("duc", type=click.Path(exists=True, path_type=Path))
@click.argument("squality", type=click.Path(exists=True, path_type=Path))
def main(duc, squality):
    """DUC holds duc2002/ and duc2006/; SQUALITY holds train.jsonl."""
    ft.tune(coverage_training_set(duc, squality)).save(SHIPPED / "coverage.json")
    for method in ("plsa", "lsi"):
        ft.tune(duc / "duc2006", method, overflow="cut").save(SHIPPED / f"{method}.json")


if __name__ == "__main__":
    main()
