"""Contexts of target words, from SemEval's XML, a table or a corpus.

Contexts are a frame of `word, id, before, sentence, after`. The word stands in `sentence`, and the text on
either side may be empty. A word may carry its part of speech, as in `bank.n`.
"""

import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path

import polars as pl

from structured_topics.errors import InputError, InputWarning, excerpt
from structured_topics.files.layout import find_layout
from structured_topics.files.streams import PathLike
from structured_topics.files.tables import Column, read_table, reject
from structured_topics.progress import track
from structured_topics.wsi.scores import unspaced
from structured_topics.wsi.semeval import holds_xml, xml_files
from structured_topics.wsi.targets import PARTS, Target, with_spellings

SCHEMA = dict.fromkeys(("word", "id", *PARTS), pl.String)
WORD = Column("word", ("target", "lemma", "target word"))
CONTEXT = Column("context", ("text", "sentence"))
ID = Column("id", ("instance", "instance id", "context id"), required=False)


def contexts_of(word: str, texts: Iterable[str]) -> pl.DataFrame:
    """Contexts of one word, from strings."""
    table = pl.DataFrame({"context": list(texts)}, {"context": pl.String})
    return _numbered([_from_table(table.with_columns(word=pl.lit(word)))])


def read_contexts(*paths: PathLike) -> pl.DataFrame:
    """Read tables of `word, context` and perhaps `id`, and XML files, or folders or archives of them."""
    frames = []
    for path in map(Path, paths):
        if holds_xml(path):
            files = (pl.DataFrame(rows, SCHEMA, orient="row") for rows in xml_files(path))
            frames.append(pl.concat(files).sort("word", maintain_order=True))
        else:
            frames.append(_read_table(path))
    return _numbered(frames)


def find_contexts(
    corpus: Sequence[PathLike], words: Sequence[str], column: str | None = None
) -> pl.DataFrame:
    """Each sentence of an English corpus that holds a form of a word, in the word's class if it has one."""
    from structured_topics.thesaurus.build.formats import detect, list_files
    from structured_topics.thesaurus.build.texts import tagged_batches

    files = list_files([Path(path) for path in corpus])
    formats = {file: "table" if column or detect(file) == "table" else "text" for file in files}
    names = pl.Series(words, dtype=pl.String).to_frame("word").select(unspaced(pl.col("word")))["word"]
    targets = [Target.named(name) for name in names.unique(maintain_order=True)]
    batches = track(tagged_batches(formats, column), "Searching batches of text")
    contexts = _numbered([frame for tokens in batches for frame in _sentences(tokens, targets)])
    if contexts.is_empty():
        raise InputError("no sentence of the corpus holds any of the words")
    if absent := sorted(set(names) - set(contexts["word"])):
        warnings.warn(f"the corpus lacks {', '.join(map(excerpt, absent))}", InputWarning, stacklevel=2)
    return contexts.sort("word", maintain_order=True)


def read_words(path: PathLike) -> list[str]:
    words = read_table(path, [WORD])["word"].to_list()
    if not words:
        raise InputError(f"{path}: the list of words is empty")
    return words


def _read_table(path: Path) -> pl.DataFrame:
    if find_layout(path, [WORD, CONTEXT]).has_header:
        table = read_table(path, [WORD, CONTEXT, ID])
        repeated = pl.col("id").is_not_null() & ~pl.struct("word", "id").is_first_distinct()
        reject(path, table, repeated, "the id {} was given further up to the same word", pl.col("id"))
    else:
        # Here a third cell is more likely the rest of a context with a comma than an id.
        try:
            table = read_table(path, [WORD, CONTEXT])
        except InputError as error:
            raise InputError(f"{error}. If this is a corpus, name the words to find with --word") from error
    if table.is_empty():
        raise InputError(f"{path}: the table holds no contexts")
    return _from_table(table)


def _sentences(tokens: pl.DataFrame, targets: list[Target]) -> Iterable[pl.DataFrame]:
    space = pl.when(pl.col("start") == pl.col("end").shift()).then(pl.lit("")).otherwise(pl.lit(" "))
    tokens = with_spellings(tokens).with_columns(space=space)
    text = (pl.col("space") + pl.col("token")).str.join().str.strip_chars()
    for target in targets:
        found = pl.col("sentence").filter(target.begins() & target.has_its_class())
        sentences = tokens.filter(pl.col("sentence").is_in(found.implode()))
        table = sentences.group_by("sentence", maintain_order=True).agg(context=text)
        yield _from_table(table.with_columns(word=pl.lit(target.name)))


def _from_table(table: pl.DataFrame) -> pl.DataFrame:
    """Contexts from the columns `word, context` and perhaps `id`."""
    instance = unspaced(pl.col("id")) if "id" in table else pl.lit(None, pl.String)
    return table.with_columns(
        word=unspaced(pl.col("word")), id=instance, before=pl.lit(""), sentence="context", after=pl.lit("")
    ).select(*SCHEMA)


def _numbered(frames: list[pl.DataFrame]) -> pl.DataFrame:
    """Join frames. A context that has no id gets `word.1`, `word.2` and so on, as in SemEval."""
    place = pl.format("{}.{}", "word", pl.int_range(1, pl.len() + 1).over("word"))
    contexts = pl.concat([pl.DataFrame(schema=SCHEMA), *frames]).with_columns(pl.col("id").fill_null(place))
    if (repeats := contexts.filter(pl.struct("word", "id").is_duplicated())).height:
        raise InputError(
            f"two contexts have the id {excerpt(repeats['id'][0])}. Give training data apart, with --train"
        )
    return contexts
