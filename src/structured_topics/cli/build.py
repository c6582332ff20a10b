"""`build`: a thesaurus from the user's own data."""

import os
from pathlib import Path
from typing import Annotated, Any

import typer

from structured_topics.cli.options import ColumnOption, EncodingOption, IdOption


def _option(text: str, default: str | None = None) -> Any:
    """Defaults belong to the library, which is too slow to import for `--help`; this only shows them."""
    return typer.Option(help=text, show_default=default or False)


def build(
    inputs: Annotated[
        list[Path],
        typer.Argument(
            metavar="INPUT...",
            help="Text, tables, JSON Lines, CoNLL-U, or folders or archives of them; or word vectors, "
            "a spaCy pipeline, a plain thesaurus or a sense inventory, with or without a file of counts.",
        ),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to write.")],
    format: Annotated[
        str | None, _option("text, table, conllu, vectors, spacy or thesaurus.", "detected")
    ] = None,
    column: ColumnOption = None,
    id: IdOption = None,
    encoding: EncodingOption = "utf-8",
    tagger: Annotated[
        str | None, _option("A spaCy pipeline to tag and parse with.", "built in, English")
    ] = None,
    tags: Annotated[str | None, _option("The tags of the words to keep, with commas.", "nouns")] = None,
    min_count: Annotated[
        int | None, _option("The fewest occurrences of a word.", "10, and 20 of a name")
    ] = None,
    max_words: Annotated[int | None, _option("Keep only the most frequent words.", "110000")] = None,
    similarity: Annotated[str | None, _option("smooth, or the thesis's: shared.", "smooth")] = None,
    features: Annotated[
        int | None, _option("Context features kept for a word.", "3000, or 1000 if shared")
    ] = None,
    words_per_feature: Annotated[
        int | None, _option("Drop features that more words share.", "no limit, or 1000 if shared")
    ] = None,
    senses: Annotated[
        str | None, _option("classes, or the thesis's: ego.", "classes from a corpus, else ego")
    ] = None,
    resolution: Annotated[
        float | None, _option("With classes: a higher value gives finer senses.", "1")
    ] = None,
    neighbours: Annotated[
        int | None, _option("N: similar words a word.", "60 with classes, else 15 to 200")
    ] = None,
    ego_edges: Annotated[
        int | None, _option("n, with ego: a lower value gives finer senses.", "N/2 from a corpus, else 200")
    ] = None,
    min_sense_size: Annotated[
        int | None, _option("With ego: the fewest neighbours of a further sense.", "5")
    ] = None,
    max_sense_size: Annotated[
        int | None, _option("The most neighbours listed for a sense.", "20 from a corpus, else all")
    ] = None,
    seed: Annotated[int | None, _option("The seed of smoothing and sense induction.", "0")] = None,
    threads: Annotated[int | None, _option("The result is the same with any number.", "all cores")] = None,
    memory: Annotated[
        int | None, _option("Megabytes for counting, besides the vocabulary.", "500 a thread")
    ] = None,
    temp_dir: Annotated[
        Path | None, _option("Where a corpus's counts lie meanwhile.", "the system's")
    ] = None,
) -> None:
    """Build a thesaurus of word senses, with word counts and IS-A pairs where the input gives them."""
    if threads and threads > 0:
        os.environ.setdefault("POLARS_MAX_THREADS", str(threads))
    from structured_topics.thesaurus.build import pipeline

    built = pipeline.build(
        inputs,
        output,
        format=format,
        column=column,
        id=id,
        encoding=encoding,
        tagger=tagger,
        tags=None if tags is None else [tag.strip() for tag in tags.split(",")],
        min_count=min_count,
        max_words=max_words,
        similarity=similarity,
        features=features,
        words_per_feature=words_per_feature,
        senses=senses,
        resolution=resolution,
        neighbours=neighbours,
        ego_edges=ego_edges,
        min_sense_size=min_sense_size,
        max_sense_size=max_sense_size,
        seed=seed,
        threads=threads,
        memory=memory,
        temp_dir=temp_dir,
    )
    words, edges = built.thesaurus.table.n_unique(["word", "pos"]), built.thesaurus.neighbours.nnz
    thesaurus, *tables = pipeline.FILES
    print(f"{output / thesaurus}: {words:,} words, {len(built.thesaurus):,} senses, {edges:,} neighbours")
    for name, rows in zip(tables, ("word counts", "IS-A pairs"), strict=True):
        table = built.tables.get(name)
        print(f"The input gives no {rows}." if table is None else f"{output / name}: {len(table):,} {rows}")
