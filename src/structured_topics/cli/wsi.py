"""`wsi`: induce word senses, assign them to new contexts, and score keys."""

import json
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from structured_topics.cli.models import Seed
from structured_topics.cli.options import ColumnOption, EncodingOption, IdOption
from structured_topics.errors import InputError

if TYPE_CHECKING:
    import polars as pl

app = typer.Typer(no_args_is_help=True, help="Induce the senses of words from their contexts.")

Inputs = Annotated[
    list[Path],
    typer.Argument(
        metavar="INPUT...",
        help="Tables of `word, context`; SemEval-2010 XML files, or folders or archives of them; "
        "or, with --word or --words, a corpus.",
    ),
]
Word = Annotated[
    list[str] | None,
    typer.Option("--word", metavar="WORD", help="Look for this word, such as bank or bank.n, in a corpus."),
]
Words = Annotated[
    Path | None, typer.Option("--words", metavar="FILE", help="A list of such words, one a line.")
]


@app.command()
def induce(
    inputs: Inputs,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to write.")],
    word: Word = None,
    words: Words = None,
    column: ColumnOption = None,
    id: IdOption = None,
    encoding: EncodingOption = "utf-8",
    train: Annotated[
        list[Path] | None, typer.Option(metavar="INPUT", help="Other contexts to learn the topics from.")
    ] = None,
    method: Annotated[
        str,
        typer.Option(help="auto; encoder, which is better and slower; or paper, for that of Knopp et al."),
    ] = "auto",
    encoder: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="For --method encoder: a masked language model on the Hugging Face hub, or its folder.",
            show_default="google-bert/bert-base-uncased",
        ),
    ] = None,
    topics: Annotated[int, typer.Option(help="The number of LDA topics a word.")] = 10,
    senses: Annotated[
        int | None, typer.Option(help="The number of senses a word.", show_default="chosen by the method")
    ] = None,
    seed: Seed = 0,
) -> None:
    """Group each word's contexts into senses. Write a key, a model, tables and diagrams."""
    from structured_topics.wsi import model
    from structured_topics.wsi.contexts import read_contexts
    from structured_topics.wsi.output import KEY, file_names, listing, output_folder, write_folder
    from structured_topics.wsi.semeval import Task

    settings = model.Settings(method, topics, senses, seed, encoder)
    train = train or [path for folder in inputs for path in Task(folder).training]
    folder = output_folder(output, _files([*inputs, *train, words], but=[output]))
    folder.check(file_names([]))
    settings.load_encoder()  # A search of a corpus may be long, and should not be in vain.
    contexts = _contexts(inputs, word, words, column, id, encoding, but=[output])
    folder.check(file_names(contexts["word"].unique()))
    heading = None if word or words else column  # A corpus's column is not that of a table of contexts.
    training = read_contexts(*train, column=heading, encoding=encoding) if train else None
    induced, key = model.induce(contexts, training, **asdict(settings))
    write_folder(induced, key, contexts, folder)
    print(
        f"{listing(induced)}\n\n{output / KEY}: {key.height:,} contexts in {key['sense'].n_unique():,} senses"
    )


@app.command()
def assign(
    model: Annotated[Path, typer.Argument(help="A folder from `wsi induce`, or its model.npz.")],
    inputs: Inputs,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="KEY", help="The key to write, instead of printing it."),
    ] = None,
    table: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also write a table of the contexts with their senses."),
    ] = None,
    word: Word = None,
    words: Words = None,
    column: ColumnOption = None,
    id: IdOption = None,
    encoding: EncodingOption = "utf-8",
    encoder: Annotated[
        str | None, typer.Option(metavar="NAME", help="Where the model's encoder is, if it has moved.")
    ] = None,
) -> None:
    """Give new contexts the senses of a saved model."""
    from structured_topics.files.outputs import output_file
    from structured_topics.files.tables import write_table
    from structured_topics.wsi.model_file import MODEL, load_model
    from structured_topics.wsi.output import assignment_table
    from structured_topics.wsi.scores import key_lines, write_key

    if output and table and output.resolve() == table.resolve():
        raise InputError(f"{output} cannot hold both the key and the table; choose another output")
    senses = load_model(model, encoder)
    read = _files([model / MODEL if model.is_dir() else model, *inputs, words])
    with ExitStack() as outputs:
        key_file = output and outputs.enter_context(output_file(output, "key", read))
        table_file = table and outputs.enter_context(output_file(table, "assignments", read))
        senses.load_encoder()
        contexts = _contexts(inputs, word, words, column, id, encoding)
        key = senses.assign(contexts)
        if table_file:
            write_table(assignment_table(key, contexts), table_file)
        if key_file:
            write_key(key, key_file)
    if not output:
        print(*key_lines(key), sep="\n")


@app.command()
def score(
    key: Annotated[Path, typer.Argument(help="Lines of `word instance sense`.")],
    gold: Annotated[Path, typer.Argument(help="The right answers, in the same form.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, with scores from 0 to 1.")] = False,
) -> None:
    """V-measure and paired F-score, as in SemEval-2010 task 14."""
    from structured_topics.wsi import scores
    from structured_topics.wsi.scores import read_key

    parts = scores.score(read_key(key), read_key(gold))
    if as_json:
        fields = {name: part and asdict(part) for name, part in parts.items()}
        print(json.dumps({**(fields.pop("all") or {}), **fields}, indent=2))
        return
    print(f"{'':5}  V-measure  F-score  geometric mean  clusters  words")
    for name, part in parts.items():
        if part:
            shares = f"{part.v_measure:9.1%}  {part.f_score:7.1%}  {part.geometric_mean:14.1%}"
            print(f"{name:5}  {shares}  {part.clusters:8.1f}  {part.words:5}")


def _files(paths: list[Path | None], but: Sequence[Path] = ()) -> list[Path]:
    from structured_topics.files.folders import files_below

    return [file for path in paths if path for file in (files_below(path, but) if path.is_dir() else [path])]


def _contexts(
    inputs: list[Path],
    word: list[str] | None,
    words: Path | None,
    column: str | None,
    id: str | None,
    encoding: str,
    but: Sequence[Path] = (),
) -> "pl.DataFrame":
    from structured_topics.wsi.contexts import find_contexts, read_contexts, read_words
    from structured_topics.wsi.semeval import Task, is_xml

    targets = [*(word or []), *(read_words(words, encoding) if words else [])]
    if not targets:
        paths = (Task(path).test if Task(path).is_present else path for path in inputs)
        return read_contexts(*paths, column=column, id=id, encoding=encoding)
    if xml := [path for path in inputs if Task(path).is_present or is_xml(path)]:
        raise InputError(f"{xml[0]} names its own words; --word and --words are for a corpus")
    return find_contexts(inputs, targets, column, id, encoding, but=but)
