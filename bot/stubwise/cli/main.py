"""The `stubwise` command."""

import logging
import os
import sys
from typing import Annotated

import typer

from stubwise.cli import bot, evaluate, gadget, harvest, recommend, worklist
from stubwise.cli.terminal import Messages, say
from stubwise.errors import StubwiseError

app = typer.Typer(
    help="Tell a wiki's editors which sections and links a stub is missing.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,  # they would print local variables, passwords among them
)
for commands in (harvest, recommend, worklist, evaluate, bot, gadget):
    app.add_typer(commands.app)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"stubwise {version('stubwise')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    pass


def main() -> None:
    # The matrices are small and the work is spread over processes: BLAS threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Once so large a block is freed, glibc keeps smaller ones for reuse, and each array need not fault its pages in.
    bytes(30 << 20)
    sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    log = logging.getLogger("stubwise")
    log.addHandler(Messages())
    log.setLevel(logging.INFO)
    log.propagate = False
    try:
        app(prog_name="stubwise")
    except (StubwiseError, OSError) as error:
        say(f"stubwise: {error}", "red")
        sys.exit(1)
