"""The `structured-topics` command. Each subcommand imports what it needs when it runs."""

from typing import Annotated

import typer

from structured_topics import __version__
from structured_topics.cli import wsi
from structured_topics.cli.build import build
from structured_topics.cli.categorize import categorize
from structured_topics.cli.fit import fit
from structured_topics.cli.models import cluster, import_topics
from structured_topics.cli.senses import disambiguate, senses
from structured_topics.cli.serve import serve
from structured_topics.cli.topics import export, topics
from structured_topics.cli.workflow import PASS_THROUGH, init, run
from structured_topics.program import whole_program

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(fit)
app.command()(init)
app.command(context_settings=PASS_THROUGH)(run)
app.command()(build)
app.command()(cluster)
app.command("import")(import_topics)
app.command()(topics)
app.command()(export)
app.command()(categorize)
app.command()(disambiguate)
app.command()(senses)
app.command()(serve)
app.add_typer(wsi.app, name="wsi")


def _show_version(asked: bool) -> None:
    if asked:
        print(__version__)
        raise typer.Exit


@app.callback()
def _program(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    """Find topics as clusters of word senses."""


def main() -> None:
    with whole_program():
        app(prog_name="structured-topics")
