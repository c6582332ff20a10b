"""The folder that an induction leaves."""

import contextlib
import hashlib
import textwrap
from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

import polars as pl

from structured_topics.errors import InputError
from structured_topics.files.outputs import OutputFolder
from structured_topics.files.streams import PathLike
from structured_topics.files.tables import write_table
from structured_topics.wsi.model import SenseModel
from structured_topics.wsi.model_file import MODEL, load_model, save_model
from structured_topics.wsi.scores import write_key

KIND = "senses"
KEY = "senses.key"
SENSES, BLUEPRINTS, ASSIGNMENTS = "senses.tsv", "blueprints.tsv", "assignments.tsv"
LONGEST_STEM = 200  # File systems allow a name 255 bytes.


def output_folder(path: Path, inputs: Collection[PathLike]) -> OutputFolder:
    """Version 0.1 kept no record of what it wrote, so the model in such a folder vouches for its files."""
    folder = OutputFolder(path, KIND, inputs)
    if not folder.has_record:
        with contextlib.suppress(InputError, OSError):
            return replace(folder, recognised=file_names(load_model(path / MODEL).words))
    return folder


def file_names(words: Iterable[str]) -> list[str]:
    return [MODEL, KEY, SENSES, BLUEPRINTS, ASSIGNMENTS, *map(_spider_name, words)]


def write_folder(model: SenseModel, key: pl.DataFrame, contexts: pl.DataFrame, output: OutputFolder) -> None:
    """Replace what an earlier induction left, the diagrams of its other words included."""
    from structured_topics.wsi.spider import write_spider  # Assigning senses needs no matplotlib.

    with output.replacing(output.earlier_outputs()) as folder:
        save_model(model, folder / MODEL)
        write_key(key, folder / KEY)
        write_table(sense_table(model), folder / SENSES)
        write_table(blueprint_table(model), folder / BLUEPRINTS)
        write_table(assignment_table(key, contexts), folder / ASSIGNMENTS)
        for name, word in model.words.items():
            write_spider(name, word, folder / _spider_name(name))


def _spider_name(word: str) -> str:
    stem = quote(word, safe="")
    if len(stem) > LONGEST_STEM:
        stem = f"{stem[:LONGEST_STEM]}-{hashlib.sha256(word.encode()).hexdigest()[:16]}"
    return f"spiders/{stem}.png"


def assignment_table(key: pl.DataFrame, contexts: pl.DataFrame) -> pl.DataFrame:
    """A row a context: `word, id, sense, context`."""
    sentences = contexts.select("word", "id", context=pl.col("sentence").str.replace_all(r"\s+", " "))
    return key.join(sentences, on=["word", "id"], maintain_order="left")


def sense_table(model: SenseModel) -> pl.DataFrame:
    """A row a sense: `word, sense, size, words, example_1`, and further examples."""
    return pl.from_dicts(
        [
            {"word": name, "sense": f"{name}#{number}", "size": sense.size, "words": ", ".join(sense.words)}
            | {f"example_{rank}": example for rank, example in enumerate(sense.examples, start=1)}
            for name, word in model.words.items()
            for number, sense in enumerate(word.senses)
        ],
        infer_schema_length=None,
    )


def blueprint_table(model: SenseModel) -> pl.DataFrame:
    """A row for each sense and topic, the strongest first: `word, sense, topic, amplitude, words`."""
    rows = [
        (name, f"{name}#{number}", topic, amplitude, ", ".join(word.topic_words[topic]))
        for name, word in model.words.items()
        for number, sense in enumerate(word.senses)
        for topic, amplitude in sorted(enumerate(sense.blueprint), key=lambda pair: -pair[1])
    ]
    return pl.DataFrame(rows, ["word", "sense", "topic", "amplitude", "words"], orient="row")


def listing(model: SenseModel) -> str:
    """Each sense with its words and its closest context, for a terminal."""
    lines = []
    for name, word in model.words.items():
        for number, sense in enumerate(word.senses):
            lines.append(f"{name}#{number} ({sense.size:,}): {', '.join(sense.words)}")
            lines += [f"    {textwrap.shorten(example, 100)}" for example in sense.examples[:1]]
    return "\n".join("".join(filter(str.isprintable, line)) for line in lines)
