"""Contexts of target words, from SemEval's XML, a table or a corpus.

Contexts are a frame of `word, id, before, sentence, after`. The word stands in `sentence`, and the text on
either side may be empty. A word may carry its part of speech, as in `bank.n`.
"""

import warnings
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

import numpy as np
import polars as pl

from structured_topics.errors import InputError, InputWarning, excerpt
from structured_topics.files.folders import Member, members_of
from structured_topics.files.layout import Column, find_layout
from structured_topics.files.rows import NO_SEPARATOR
from structured_topics.files.streams import EncodingError, InputFile, PathLike
from structured_topics.files.tables import read_table, reject
from structured_topics.progress import track
from structured_topics.text.documents import (
    as_documents,
    listing_undecodable,
    read_documents,
    read_records,
    running_texts,
)
from structured_topics.text.file_types import Format, format_of
from structured_topics.text.tagger import tag
from structured_topics.text.tokens import as_series, tokenize
from structured_topics.wsi.scores import unspaced
from structured_topics.wsi.semeval import is_xml, read_xml
from structured_topics.wsi.targets import PARTS, SPELLINGS, Target, foreign_language, with_spellings

SCHEMA = dict.fromkeys(("word", "id", *PARTS), pl.String)
WORD = Column("word", ("target", "lemma", "target word"))
CONTEXT = Column("context", ("text", "sentence"), option="--column")
ID = Column("id", ("instance", "instance id", "context id"), required=False)
_IF_CORPUS = "If this is a corpus, name the words to find with --word"


def contexts_of(word: str, texts: Iterable[str | None]) -> pl.DataFrame:
    """Contexts of one word, from strings."""
    name = pl.lit(_targets([word])[0].name)
    frames = as_documents([texts] if isinstance(texts, str) else texts)
    return _numbered([_from_table(frame.select(context="text", word=name)) for frame in frames])


def read_contexts(
    *paths: PathLike, column: str | None = None, id: str | None = None, encoding: str = "utf-8"
) -> pl.DataFrame:
    """Read tables of `word, context` and perhaps `id`, and XML files, or folders or archives of them.

    `column` and `id` are the tables' headings for the contexts and their ids, if these are unusual.
    """
    frames, tables = [], []
    for path in paths:
        with members_of([path], encoding) as members:
            if xml := [member.file for member in members if is_xml(member.file)]:
                files = (pl.DataFrame(read_xml(file), SCHEMA, orient="row") for file in xml)
                frames.append(pl.concat(files).sort("word", maintain_order=True))
                continue
            tables.append(path)
            with listing_undecodable([member.file for member in members]):
                frames += [_read_table(member, column, id) for member in members]
    if paths and not tables and (column or id or encoding != "utf-8"):
        raise InputError(f"{paths[0]} is XML, to which --column, --id and --encoding do not apply")
    return _numbered(frames)


def find_contexts(
    corpus: Sequence[PathLike],
    words: Sequence[str],
    column: str | None = None,
    id: str | None = None,
    encoding: str = "utf-8",
    *,
    but: Sequence[Path] = (),
) -> pl.DataFrame:
    """Each sentence of a corpus that holds a form of a word, in the word's class if it has one.

    With `id`, a context is named after its document: `a7.2` is the word's second sentence in `a7`.
    `but` are paths in the corpus's folders that are no part of it.
    """
    targets = _targets(words)
    if id:
        batches = read_documents(corpus, column, id, encoding, but=but)
    else:
        batches = (
            pl.DataFrame({"text": texts}) for texts in running_texts(corpus, column, encoding, but=but)
        )
    found = [_sentences(batch, targets) for batch in track(batches, "Searching batches of text")]
    contexts = pl.concat([pl.DataFrame(schema=SCHEMA), *chain.from_iterable(found)])
    if contexts.is_empty():
        raise InputError("no sentence of the corpus holds any of the words")
    if absent := sorted({target.name for target in targets} - set(contexts["word"])):
        warnings.warn(f"the corpus lacks {', '.join(map(excerpt, absent))}", InputWarning, stacklevel=2)
    return contexts.with_columns(id=_counted("id" if id else "word")).sort("word", maintain_order=True)


def read_words(path: PathLike, encoding: str = "utf-8") -> list[str]:
    """A word a line. Only `word` heads such a list, since "target" may well be its first word."""
    with members_of([path], encoding) as members:
        words = [word for member in members for word in read_table(member.file, [Column("word")])["word"]]
    if not words:
        raise InputError(f"{path}: the list of words is empty")
    return words


def _targets(words: Sequence[str]) -> list[Target]:
    names = pl.select(unspaced(pl.lit(pl.Series(words, dtype=pl.String)))).to_series()
    if not all(names):
        raise InputError("a word is empty")
    return [Target.named(name) for name in names.unique(maintain_order=True)]


def _read_table(member: Member, column: str | None, id: str | None) -> pl.DataFrame:
    file, format = member.file, format_of(member.file, column)
    if format == "conllu" or (format == "text" and member.place):
        raise InputError(f"{file}: this is neither a table of `word, context` nor XML. {_IF_CORPUS}")
    columns = {
        "word": WORD,
        "context": Column(f"context under {column!r}", (column,)) if column else CONTEXT,
        "id": Column(f"id under {id!r}", (id,)) if id else ID,
    }
    if format in ("jsonl", "parquet"):
        table = _from_records(file, format, columns)
    elif find_layout(file, list(columns.values())).has_header:
        table = read_table(file, list(columns.values())).rename({c.name: key for key, c in columns.items()})
    elif column or id:
        wanted = ", ".join(map(excerpt, filter(None, ("word", column or "context", id))))
        raise InputError(f"{file}: no header names the columns {wanted}. {_IF_CORPUS}")
    else:
        table = _without_header(file)
    repeated = pl.col("id").is_not_null() & ~pl.struct("word", "id").is_first_distinct()
    reject(file, table, repeated, "the id {} was given further up to the same word", pl.col("id"))
    if table.is_empty():
        raise InputError(f"{file}: the table holds no contexts")
    return _from_table(table)


def _without_header(file: InputFile) -> pl.DataFrame:
    """Here a third cell is more likely the rest of a context with a comma than an id."""
    try:
        return read_table(file, [WORD, CONTEXT]).with_columns(id=pl.lit(None, pl.String))
    except EncodingError:
        raise
    except InputError as error:
        raise InputError(f"{error}. {_IF_CORPUS}") from error


def _from_records(file: InputFile, format: Format, columns: dict[str, Column]) -> pl.DataFrame:
    records = pl.concat([pl.DataFrame({"line": []}), *read_records(file, format)], how="diagonal_relaxed")
    headings = [name for name, kind in records.schema.items() if name != "line" and not kind.is_nested()]
    cells = {}
    for name, column in columns.items():
        places = column.places(headings)
        if column.required and len(places) != 1:
            raise InputError(f"{file}: no single column holds the {column.name}. {_IF_CORPUS}")
        cells[name] = (
            (pl.lit(records[headings[places[0]]]) if places else pl.lit(None)).cast(pl.String).str.normalize()
        )
    table = records.select("line", **cells)
    reject(file, table, unspaced(pl.col("word")).fill_null("") == "", "the word is missing")
    return table


def _sentences(documents: pl.DataFrame, targets: list[Target]) -> list[pl.DataFrame]:
    """Each word's contexts, with the ids of their documents if these have any."""
    language = foreign_language(documents["text"])
    documents = _passages_with(targets, documents, language)
    space = pl.when(pl.col("start") == pl.col("end").shift()).then(pl.lit("")).otherwise(pl.lit(" "))
    tokens = with_spellings(tag(documents["text"]), language).with_columns(space=space)
    text = (pl.col("space") + pl.col("token")).str.join().str.strip_chars()
    if any(len(target.pieces) > 1 for target in targets):
        tokens = tokens.with_columns(line=tokenize(documents["text"]).opens_line.cumsum())
    frames = []
    for target in targets:
        # The tags are English.
        found = target.begins() if language else target.begins() & target.has_its_class()
        if len(target.pieces) > 1:  # The next line of a plain file may be another document.
            found &= pl.col("line") == pl.col("line").shift(1 - len(target.pieces))
        sentences = tokens.filter(pl.col("sentence").is_in(pl.col("sentence").filter(found).implode()))
        table = sentences.group_by("sentence", maintain_order=True).agg(pl.first("text"), context=text)
        if "id" in documents:
            table = table.with_columns(documents["id"].gather(table["text"]))
        frames.append(_from_table(table.with_columns(word=pl.lit(target.name))))
    return frames


def _passages_with(targets: list[Target], documents: pl.DataFrame, language: str | None) -> pl.DataFrame:
    """The stretches of whole lines that hold a form of a word. Tagging all the rest would take far longer."""
    # A plain file comes as one long text, in which a capital after a stop and a line break starts a sentence.
    lines = pl.col("text").str.replace_all(r"([.!?])\n([A-Z])", f"$1{NO_SEPARATOR}$2").str.split(NO_SEPARATOR)
    passages = documents.with_columns(lines).explode("text")
    tokens = tokenize(passages["text"])
    spellings = with_spellings(as_series(tokens.spellings).to_frame("token"), language)
    openings = [target.pieces[0] for target in targets]
    is_form = spellings.select(pl.any_horizontal(pl.col(SPELLINGS).is_in(openings))).to_series().to_numpy()
    return passages[np.unique(tokens.text[is_form[tokens.spelling]])]


def _from_table(table: pl.DataFrame) -> pl.DataFrame:
    """Contexts from the columns `word, context` and perhaps `id`."""
    instance = unspaced(pl.col("id")) if "id" in table else pl.lit(None, pl.String)
    sentence = pl.col("context").fill_null("")
    return table.with_columns(
        word=unspaced(pl.col("word")), id=instance, before=pl.lit(""), sentence=sentence, after=pl.lit("")
    ).select(*SCHEMA)


def _counted(stem: str) -> pl.Expr:
    """`stem.1`, `stem.2` and so on, within each word."""
    return pl.format("{}.{}", stem, pl.int_range(1, pl.len() + 1).over(list({"word", stem})))


def _numbered(frames: list[pl.DataFrame]) -> pl.DataFrame:
    """Join frames. A context that has no id gets `word.1`, `word.2` and so on, as in SemEval."""
    contexts = pl.concat([pl.DataFrame(schema=SCHEMA), *frames])
    contexts = contexts.with_columns(pl.col("id").fill_null(_counted("word")))
    if (repeats := contexts.filter(pl.struct("word", "id").is_duplicated())).height:
        raise InputError(
            f"two contexts have the id {excerpt(repeats['id'][0])}. Give training data apart, with --train"
        )
    return contexts
