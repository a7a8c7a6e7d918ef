"""Options and displays that several commands share."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, TypeVar

import click

from fasttopic.parallel import Progress
from fasttopic.summarizers.catalogue import (
    DEFAULT_METHOD,
    DEFAULT_WORDS,
    METHODS,
    ORDERS,
    OVERFLOW_RULES,
)

if TYPE_CHECKING:
    from fasttopic.summarizers.recipe import Recipe

F = TypeVar("F", bound=Callable[..., Any])


def parse_assignments(_: click.Context, __: click.Parameter, given: tuple[str]) -> dict[str, Any]:
    options = {}
    for assignment in given:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise click.BadParameter(f"expected OPTION=VALUE, not {assignment!r}")
        name = name.strip().replace("-", "_")
        as_words = name == "stop_words" and not value.startswith(("[", "null"))
        options[name] = value.split(",") if as_words else _parse_value(value.strip())
    return options


def _parse_value(text: str) -> Any:
    """A JSON value, several with commas between them, or else plain text."""
    for written in (text.lower() if text in ("True", "False") else text, f"[{text}]"):
        with suppress(ValueError):
            return json.loads(written)
    return text


encoding_option = click.option(
    "--encoding", metavar="E", help="Encoding of the input.  [default: detected]"
)
jobs_option = click.option(
    "--jobs", "n_jobs", type=int, default=-1, metavar="N", help="Cores to use.  [default: all]"
)
language_option = click.option(
    "--language", default="auto", metavar="L", help="A code or name.  [default: detected]"
)
seed_option = click.option(
    "--seed", "random_state", type=int, default=0, show_default=True, help="Random seed."
)
set_option = click.option(
    "--set",
    "assignments",
    multiple=True,
    metavar="OPTION=VALUE",
    callback=parse_assignments,
    help="Set one of the options that `fasttopic methods` lists.",
)

_RECIPE_OPTIONS = (
    click.option("--words", type=int, help=f"Budget in words.  [default: {DEFAULT_WORDS}]"),
    click.option("--sentences", "max_sentences", type=int, help="Budget in sentences."),
    click.option("--ratio", type=float, help="Budget as a share of the input's words."),
    click.option(
        "--overflow",
        type=click.Choice(OVERFLOW_RULES),
        default="skip",
        show_default=True,
        help="What happens to a sentence that would cross the budget.",
    ),
    click.option(
        "--method",
        type=click.Choice(list(METHODS)),
        default=DEFAULT_METHOD,
        show_default=True,
        metavar="M",
        help="One of those that `fasttopic methods` lists.",
    ),
    set_option,
    click.option(
        "--order",
        type=click.Choice(ORDERS),
        default="reading",
        show_default=True,
        help="Order of the summary's sentences.",
    ),
    language_option,
    seed_option,
)


def recipe_options(command: F) -> F:
    """Add the options that decide a summary. Take them as `**settings`, for `make_recipe`."""
    for add_option in reversed(_RECIPE_OPTIONS):
        command = add_option(command)
    return command


def make_recipe(assignments: dict[str, Any], **settings: Any) -> "Recipe":
    """The recipe that the options of `recipe_options` describe."""
    from fasttopic.summarizers.recipe import Recipe

    recipe = Recipe.create(**{**settings, **assignments})
    announce_compilation()
    return recipe


def announce_compilation() -> None:
    """From now on, say so once if numba has to compile. Call it after importing the kernels."""
    if "numba" not in sys.modules:
        return
    from numba.core import event

    class Announcer(event.Listener):
        announced = False

        def on_start(self, _: object) -> None:
            if not self.announced:
                click.echo("Compiling kernels for this machine; later runs skip this.", err=True)
            self.announced = True

        def on_end(self, _: object) -> None:
            pass

    listener = event.install_listener("numba:compile", Announcer())
    click.get_current_context().with_resource(listener)


@contextmanager
def progress_bar(description: str, unit: str = "") -> Iterator[Progress | None]:
    """A progress callback that draws a bar on a terminal, once the work has taken a second."""
    if not sys.stderr.isatty():
        yield None
        return
    from tqdm import tqdm

    so_far = "{n_fmt}/{total_fmt}, {rate_fmt}" if unit else "{elapsed} gone"
    layout = "{l_bar}{bar}| " + so_far + ", {remaining} left"
    with tqdm(desc=description, unit=unit, delay=1, leave=False, bar_format=layout) as bar:

        def advance(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield advance
