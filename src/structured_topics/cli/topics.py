"""`topics` and `export`: reading a model."""

import json
from pathlib import Path
from typing import Annotated, Literal

import typer

from structured_topics.errors import InputError
from structured_topics.settings import LARGEST

ModelArgument = Annotated[Path, typer.Argument(help="A model folder.")]


def topics(
    model: ModelArgument,
    word: Annotated[str | None, typer.Option(help="Only the topics that hold this word.")] = None,
    sort: Annotated[
        Literal["size", "score", "coherence"] | None,
        typer.Option(help="Highest first.", show_default="size, or the share of the documents"),
    ] = None,
    top: Annotated[int | None, typer.Option(min=1, max=LARGEST, help="Only so many topics.")] = None,
    words: Annotated[int, typer.Option(min=1, max=50, help="Words shown for each topic.")] = 10,
) -> None:
    """List or search a model's topics."""
    from structured_topics.model.listing import listing
    from structured_topics.model.model import load

    opened = load(model, graph=False)
    found = opened.topic_table
    if word is not None:
        senses = opened.word_table(word)
        found = found.join(senses, on="topic", how="semi")
        if senses.is_empty():
            print(f"No topic holds {word!r}.")
        elif unassigned := (senses["topic"] < 0).sum():
            print(f"Senses of {word!r} that are unassigned: {unassigned}\n")
    by = sort or ("share" if opened.has_documents else "size")
    ordered = found.sort(by, "topic", descending=[True, False], nulls_last=True)
    print(listing(ordered[:top], words), end="")


def export(
    model: ModelArgument,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A .svg, .pdf, .png, .graphml or .json file.")
    ],
    topic: Annotated[int | None, typer.Option(help="Only this topic, as the explorer draws it.")] = None,
    nodes: Annotated[
        int | None,
        typer.Option(min=1, max=400, help="Senses in the drawing.", show_default="as stored, or 100"),
    ] = None,
    annotations: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where the positions are. By default, as for `serve`.")
    ] = None,
    words: Annotated[int | None, typer.Option(min=1, help="Words in each list.", show_default="20")] = None,
    keep_case: Annotated[
        bool, typer.Option("--keep-case", help="List words as the model spells them, not in lower case.")
    ] = False,
) -> None:
    """Write a topic's drawing, a graph as GraphML, or the word lists that gensim's coherence takes."""
    from structured_topics.files.outputs import output_file
    from structured_topics.model.export import write_graphml
    from structured_topics.model.model import load

    suffix = output.suffix.lower()
    if suffix not in ((".graphml", ".json") if topic is None else (".graphml", ".svg", ".pdf", ".png")):
        raise InputError(
            f"{output}: name a .graphml file, a .json file without --topic, or a .svg, .pdf or .png with it"
        )
    if topic is None and (nodes or annotations):
        raise InputError("--nodes and --annotations are for the drawing of a --topic")
    if suffix != ".json" and (words or keep_case):
        raise InputError("--words and --keep-case are for a .json file of word lists")
    with output_file(output, "export") as file:
        if topic is not None:
            from structured_topics.explorer.catalogue import default_annotations
            from structured_topics.explorer.downloads import export_drawing

            export_drawing(load(model), topic, file, annotations or default_annotations(model), nodes)
        elif suffix == ".json":
            lists = load(model, graph=False).word_lists(words or 20, keep_case=keep_case)
            file.write_text(json.dumps(lists, ensure_ascii=False) + "\n", encoding="utf-8")
        else:
            write_graphml(load(model), topic, file)
