"""Options that every command that reads documents has."""

from typing import Annotated

import typer

ColumnOption = Annotated[
    str | None,
    typer.Option("--column", metavar="NAME", help="The column that holds the text.", show_default="text"),
]
IdOption = Annotated[
    str | None,
    typer.Option("--id", metavar="NAME", help="The column that holds each document's id.", show_default="id"),
]
EncodingOption = Annotated[
    str, typer.Option("--encoding", metavar="NAME", help="The encoding of the files, such as cp1252.")
]
