"""`senses` and `disambiguate`: the senses that a word has, and which of them it has in a text."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from structured_topics.cli.options import ColumnOption, EncodingOption, IdOption
from structured_topics.cli.texts import (
    FileOption,
    JsonOption,
    Source,
    TextArgument,
    joined_by_text,
    json_array,
    json_records,
    under_headings,
)
from structured_topics.cli.topics import ModelArgument
from structured_topics.errors import printable
from structured_topics.settings import LARGEST

if TYPE_CHECKING:
    import polars as pl

    from structured_topics.model.model import Model


def senses(
    model: ModelArgument,
    word: Annotated[str, typer.Argument(help="A word or phrase, in any case and number.")],
    words: Annotated[int, typer.Option(min=1, max=LARGEST, help="Neighbours shown for each sense.")] = 10,
    as_json: JsonOption = False,
) -> None:
    """List a word's senses, with their neighbours and topics."""
    import polars as pl

    from structured_topics.model.model import load

    opened = load(model)
    found = _named(opened.disambiguator.inventory(word, words), opened)
    if as_json:
        print(found.write_json())
    else:
        lines = pl.format("{}\n    {}\n", _heading(), printable(pl.col("neighbours").list.join(", ")))
        print(found.select(lines.str.join("")).item(), end="")


def disambiguate(
    model: ModelArgument,
    text: TextArgument = None,
    file: FileOption = None,
    word: Annotated[
        str | None, typer.Option(help="Only this word or phrase, in any case and number.")
    ] = None,
    column: ColumnOption = None,
    id: IdOption = None,
    encoding: EncodingOption = "utf-8",
    as_json: JsonOption = False,
) -> None:
    """Give each known word of a text, or of each of many, its sense and topic."""
    import polars as pl

    from structured_topics.model.model import load

    source = Source(text, file, column, id, encoding)
    opened = load(model)

    def answers(texts: "list[str] | pl.Series") -> "pl.Series":
        found = _named(opened.disambiguator.disambiguate(texts, word), opened)
        if as_json:
            records = found.select("text", shown=pl.struct(pl.exclude("text")).struct.json_encode())
            return "[" + joined_by_text(records, len(texts), ",") + "]"
        line = pl.format("{}-{} {} {}", "start", "end", pl.col("score").cast(pl.Decimal(4, 3)), _heading())
        return joined_by_text(found.select("text", shown=line), len(texts), "\n").replace(
            "", "No known word."
        )

    if source.file is None:
        print(answers([source.one_text()]).item())
    elif as_json:
        pieces = (json_records(rows, senses=answers(rows["text"])) for rows in source.documents())
        sys.stdout.writelines(json_array(pieces))
    else:
        sys.stdout.writelines(under_headings(rows, answers(rows["text"])) for rows in source.documents())


def _named(found: "pl.DataFrame", model: "Model") -> "pl.DataFrame":
    names = model.topic_table.select(model.topic_table["topic"].cast(found["topic"].dtype), "name")
    return found.join(names, on="topic", how="left", maintain_order="left")


def _heading() -> "pl.Expr":
    import polars as pl

    from structured_topics.thesaurus.senses import sense_name

    topic = pl.format("topic {}: {}", "topic", "name").fill_null("no topic")
    return printable(pl.format("{} | {}", sense_name(), topic))
