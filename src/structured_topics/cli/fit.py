"""`fit`: the topics of a user's documents."""

from pathlib import Path
from typing import Annotated

import typer

from structured_topics.cli.models import Output, Seed
from structured_topics.cli.options import ColumnOption, EncodingOption, IdOption


def fit(
    corpus: Annotated[
        list[Path], typer.Argument(help="Tables, text files, folders or archives of documents.")
    ],
    output: Output,
    topics: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="The number of topics.", show_default="chosen")
    ] = None,
    column: ColumnOption = None,
    id: IdOption = None,
    encoding: EncodingOption = "utf-8",
    language: Annotated[
        str, typer.Option(metavar="CODE", help="The language, such as de; auto to tell it, or none.")
    ] = "auto",
    stop_words: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Further words to leave out, one or more a line.")
    ] = None,
    seed: Seed = 0,
) -> None:
    """Find the topics of a collection of documents, and each document's topic."""
    from structured_topics.files.streams import read_lines
    from structured_topics.model.collection import gathered
    from structured_topics.model.fit import fit as fit_model
    from structured_topics.model.folder import DOCUMENT_LIST, model_output, save_model
    from structured_topics.model.listing import listing
    from structured_topics.text.documents import read_documents

    folder = model_output(output, [*corpus, *filter(None, [stop_words])])
    folder.check([DOCUMENT_LIST])
    model = fit_model(
        gathered(read_documents(corpus, column, id, encoding, but=[output])),
        column="text",
        topics=topics,
        seed=seed,
        language=None if language == "none" else language,
        stop_words=list(read_lines(stop_words)) if stop_words else (),
    )
    save_model(model, folder)
    table, documents = model.topic_table, model.manifest["documents"]
    unassigned = documents - table["documents"].sum()
    left = f"; {unassigned:,} have no known word, and so no topic" if unassigned else ""
    language = model.language or "unknown"
    print(f"{output}: {table.height} topics of {documents:,} documents (language: {language}){left}\n")
    print(listing(table))
    print(f"Each document's topic is in {output / DOCUMENT_LIST}")
