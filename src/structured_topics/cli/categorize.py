"""`categorize`: the best topics for texts. Polars writes the answers, as Python would be slower."""

import sys
from typing import TYPE_CHECKING, Annotated, Literal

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

MATCHED_WORDS_SHOWN = 20
LABELS = ("name", "wordnet_labels", "isa_labels")
METHOD_HELP = "stems, nouns and combined are the thesis's methods 1, 2 and 3."


def categorize(
    model: ModelArgument,
    text: TextArgument = None,
    file: FileOption = None,
    column: ColumnOption = None,
    id: IdOption = None,
    encoding: EncodingOption = "utf-8",
    top: Annotated[int, typer.Option(min=1, max=LARGEST, help="Topics for each text.")] = 3,
    method: Annotated[
        Literal["default", "stems", "nouns", "combined"], typer.Option(help=METHOD_HELP)
    ] = "default",
    as_json: JsonOption = False,
) -> None:
    """Find the topics that fit a text, or each of many."""
    from structured_topics.model.model import load

    source = Source(text, file, column, id, encoding)
    opened = load(model, graph=False)

    def answered(texts: "list[str] | pl.Series") -> tuple["pl.Series", "pl.Series"]:
        """For each text, its matches as one string, and the reason if it has none."""
        rows = opened.categorizer.rank(texts, top, method, words=True, reasons=True)
        matches, reasons = rows.drop_nulls("topic"), rows.unique("text", maintain_order=True)["reason"]
        topics = opened.topic_table.join(matches, on="topic", how="semi")
        if as_json:
            return "[" + joined_by_text(_records(matches, topics), len(texts), ",") + "]", reasons
        shown = joined_by_text(_paragraphs(matches, topics), len(texts), "\n")
        return shown.zip_with(reasons.is_null(), "Nothing matched: " + reasons + "."), reasons

    def records(documents: "pl.DataFrame") -> str:
        matches, reasons = answered(documents["text"])
        return json_records(documents, matches=matches, reason=('"' + reasons + '"').fill_null("null"))

    if source.file is None:
        [answer], [reason] = answered([source.one_text()])
        print(answer)
        if as_json and reason:
            print(f"Nothing matched: {reason}.", file=sys.stderr)
    elif as_json:
        sys.stdout.writelines(json_array(map(records, source.documents())))
    else:
        sys.stdout.writelines(under_headings(rows, answered(rows["text"])[0]) for rows in source.documents())


def _records(matches: "pl.DataFrame", topics: "pl.DataFrame") -> "pl.DataFrame":
    import polars as pl

    labels = [name for name in LABELS if name in topics]
    labelled = matches.join(topics.select("topic", *labels), on="topic", maintain_order="left")
    return labelled.select(
        "text", shown=pl.struct("topic", "score", "words", "spans", *labels).struct.json_encode()
    )


def _paragraphs(matches: "pl.DataFrame", topics: "pl.DataFrame") -> "pl.DataFrame":
    import polars as pl

    from structured_topics.model.listing import listing

    lines = listing(topics).split("\n")  # Two a topic
    listed = topics.select(
        "topic",
        heading=pl.Series(lines[:-1:2], dtype=pl.String),
        central=pl.Series(lines[1::2], dtype=pl.String),
    )
    words, score = pl.col("words"), pl.col("score").cast(pl.Decimal(4, 3))
    more = pl.when(words.list.len() > MATCHED_WORDS_SHOWN).then(pl.lit(", …")).otherwise(pl.lit(""))
    matched = printable(words.list.head(MATCHED_WORDS_SHOWN).list.join(", "))
    shown = pl.format("{} {}\n{}\n    matched: {}{}", score, "heading", "central", matched, more)
    return matches.join(listed, on="topic", maintain_order="left").select("text", shown=shown)
