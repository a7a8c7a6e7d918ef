"""`fasttopic methods`."""

import dataclasses
import inspect
import json

import click

from fasttopic.summarizers.catalogue import DEFAULT_METHOD, METHODS, load_method


@click.command()
def methods() -> None:
    """List the methods, with the options that --set takes."""
    page = click.HelpFormatter()
    for name in METHODS:
        method = load_method(name)
        notes = ["default"] if name == DEFAULT_METHOD else []
        notes.append("uses a query" if method.query == "used" else "generic")
        with page.section(f"{name} ({', '.join(notes)})"):
            page.write_text(inspect.cleandoc(method.__doc__ or "").partition("\n")[0])
            options = [
                (f"{field.name}={_as_typed(field.default)}", field.metadata["description"])
                for field in dataclasses.fields(method)
            ]
            if options:
                page.write_dl(options)
    with page.section("Every method also takes"):
        page.write_dl(
            [
                ("splitter=auto", "Sentence splitter: auto, or NLTK's punkt."),
                ("stemmer=snowball", "snowball, NLTK's porter, or none."),
                ("stop_words=null", "Words, with commas, in place of the language's list."),
            ]
        )
    click.echo(page.getvalue().strip())


def _as_typed(value: object) -> str:
    """A default as one would write it after --set."""
    if isinstance(value, tuple):
        return ",".join(map(_as_typed, value))
    return value if isinstance(value, str) else json.dumps(value)
