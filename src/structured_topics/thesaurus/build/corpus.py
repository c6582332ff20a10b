"""A batch of a tagged corpus, held as a few bytes a token."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from structured_topics.text.phrases import NAME_TAGS
from structured_topics.text.spacy_pipelines import load_pipeline, parsed
from structured_topics.text.tagger import readings, tag_tokens
from structured_topics.text.tokens import Texts, numbered, tokenize

BOUNDARY = 0  # The term that stands before and after every sentence


@dataclass(frozen=True)
class Corpus:
    terms: pl.DataFrame  # form (as written, in lower case unless it is a name), word (its lemma), pos
    tokens: NDArray[np.int32]  # Rows of `terms`
    parse: pl.DataFrame | None  # For each token, the distance to its `head` (0 if none) and their `relation`

    def where(self, condition: pl.Expr) -> NDArray[np.bool_]:
        """Which tokens have a term that meets the condition."""
        return self.terms.select(condition).to_series().to_numpy().take(self.tokens)

    def counted_terms(self) -> pl.DataFrame:
        return self.terms.with_columns(count=np.bincount(self.tokens))[BOUNDARY + 1 :]

    def save(self, path: Path) -> None:
        self.terms.write_ipc(path.with_suffix(".terms"), compression="lz4")
        columns = pl.DataFrame({"token": self.tokens}).hstack([] if self.parse is None else self.parse)
        columns.write_ipc(path, compression="lz4")

    @classmethod
    def load(cls, path: Path) -> "Corpus":
        terms, columns = (pl.read_ipc(file.read_bytes()) for file in (path.with_suffix(".terms"), path))
        return cls(terms, columns["token"].to_numpy(), columns.drop("token") if "head" in columns else None)


def tag_to_file(batch: pl.DataFrame, tagger: str | PathLike[str] | None, path: Path) -> int:
    """A batch has a `text` in each row, or is parsed already. `tagger` names a spaCy pipeline.

    Gives the number of its words.
    """
    if tagger:
        batch = parsed(batch["text"], load_pipeline(str(tagger)))
    corpus = tag_texts(batch["text"]) if "text" in batch else encode(batch)
    corpus.save(path)
    return int(corpus.where(pl.col("form").str.contains(r"^\w")).sum())


def tag_texts(texts: Texts) -> Corpus:
    tokens = tokenize(texts)
    tags, opens = tag_tokens(tokens)
    return _of_readings(*readings(tokens, tags), np.flatnonzero(opens), None)


def encode(batch: pl.DataFrame) -> Corpus:
    """Take a frame of whole sentences: `sentence, token, lemma, pos, head, relation`."""
    starts = np.flatnonzero(np.diff(batch["sentence"].to_numpy(), prepend=-1))
    distinct, rows = numbered(batch.select("token", "lemma", "pos").to_struct())
    return _of_readings(distinct.struct.unnest(), rows, starts, batch.select("head", "relation"))


def _of_readings(
    distinct: pl.DataFrame, rows: NDArray, starts: NDArray, parse: pl.DataFrame | None
) -> Corpus:
    def with_boundaries(numbers: NDArray) -> NDArray[np.int32]:
        return np.insert(numbers.astype(np.int32) + 1, np.append(starts, len(rows)), BOUNDARY)

    token = pl.col("token")
    terms = distinct.select(
        form=pl.when(pl.col("pos").is_in(NAME_TAGS)).then(token).otherwise(token.str.to_lowercase()),
        word="lemma",
        pos="pos",
    )
    if parse is not None:
        unattached = pl.DataFrame({"head": 0, "relation": ""}, parse.schema)
        parse = pl.concat([unattached, parse])[with_boundaries(np.arange(len(rows)))]
    boundary = pl.DataFrame(dict.fromkeys(terms.columns, ""))
    return Corpus(pl.concat([boundary, terms]), with_boundaries(rows), parse)
