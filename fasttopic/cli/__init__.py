"""The `fasttopic` command. Subcommands import the library only when they run."""

import gc
import os
import pkgutil
import sys
import warnings
from typing import Any

import click

import fasttopic
from fasttopic.errors import InputError, InputWarning
from fasttopic.parallel import collect_garbage_rarely

_COMMANDS = ("summarize", "batch", "evaluate", "tune", "topics", "methods")
_INTERRUPTED = 130


class _Commands(click.Group):
    """Loads a subcommand when it is named, and reports what goes wrong in one line."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        return pkgutil.resolve_name(f"fasttopic.cli.{cmd_name}:{cmd_name}")

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("always", InputWarning)
                warnings.showwarning = _show_warning
                return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise  # click ends quietly
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{place}{error.strerror or error}") from error
        except MemoryError as error:
            raise click.ClickException("out of memory") from error
        except KeyboardInterrupt:
            ctx.exit(_INTERRUPTED)


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    click.echo(f"Warning: {message}", err=True)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(fasttopic.__version__, prog_name="fasttopic")
def cli() -> None:
    """Extractive summaries of many documents, with topic models."""


def main() -> None:
    """Run the command line as a program."""
    # Threads come from --jobs alone, and starting BLAS's own would slow every command.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    collect_garbage_rarely()
    try:
        cli(prog_name="fasttopic")
    finally:
        gc.freeze()  # spares one more collection, at exit
