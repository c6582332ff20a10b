"""`fit`: the topics of a user's documents."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from structured_topics.cli.models import Output, Seed
from structured_topics.cli.options import ColumnOption, EncodingOption, IdOption
from structured_topics.errors import InputError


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
    from structured_topics.model.collection import inputs_among
    from structured_topics.model.fit import from_documents
    from structured_topics.model.folder import DOCUMENT_LIST, MANIFEST, model_output, save_model
    from structured_topics.model.listing import listing
    from structured_topics.text.documents import read_documents

    # The output is left out of the corpus, so it may hold none of the documents.
    for path in corpus:
        if path.is_dir() and output.is_dir() and output.resolve().is_relative_to(path.resolve()):
            is_other = any(output.iterdir()) and not (output / MANIFEST).exists()
            if is_other or output.samefile(path):
                raise InputError(f"{output} is part of the corpus; choose a new folder for the model")
    folder = model_output(output, [*corpus, *filter(None, [stop_words])])
    folder.check([DOCUMENT_LIST])
    model = from_documents(
        read_documents(corpus, column, id, encoding, but=[output]),
        topics=topics,
        seed=seed,
        language=None if language == "none" else language,
        stop_words=list(read_lines(stop_words)) if stop_words else (),
    )
    save_model(
        replace(model, manifest=model.manifest | {"inputs": inputs_among(corpus, but=[output])}), folder
    )
    table, documents = model.topic_table, model.manifest["documents"]
    unassigned = documents - table["documents"].sum()
    left = f"; {unassigned:,} have no known word, and so no topic" if unassigned else ""
    language = model.language or "unknown"
    print(f"{output}: {table.height} topics of {documents:,} documents (language: {language}){left}\n")
    print(listing(table))
    print(f"Each document's topic is in {output / DOCUMENT_LIST}")
