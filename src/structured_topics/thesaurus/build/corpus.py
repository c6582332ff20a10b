"""A shard of a tagged corpus, held as a few bytes a token."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from structured_topics.text.phrases import NAME_TAGS
from structured_topics.text.tokens import numbered

BOUNDARY = 0  # The term that stands before and after every sentence


@dataclass(frozen=True)
class Parse:
    heads: NDArray[np.int32]  # The distance from a token to its head; 0 if it has none
    relations: NDArray[np.int32]  # Items of `names`
    names: pl.Series


@dataclass(frozen=True)
class Corpus:
    terms: pl.DataFrame  # form (as written, in lower case unless it is a name), word (its lemma), pos
    tokens: NDArray[np.int32]  # Rows of `terms`
    parse: Parse | None

    def where(self, condition: pl.Expr) -> NDArray[np.bool_]:
        """Which tokens have a term that meets the condition."""
        return self.terms.select(condition).to_series().to_numpy()[self.tokens]

    def counted_terms(self) -> pl.DataFrame:
        return self.terms.with_columns(count=np.bincount(self.tokens))[BOUNDARY + 1 :]


def encode(batch: pl.DataFrame) -> Corpus:
    """Take a frame of whole sentences: `sentence, token, lemma, pos` and, if parsed, `head, relation`."""
    ends = np.append(0, np.flatnonzero(np.diff(batch["sentence"].to_numpy(), append=-1)) + 1)

    def with_boundaries(column: NDArray) -> NDArray[np.int32]:
        return np.insert(column.astype(np.int32), ends, BOUNDARY)

    distinct, rows = numbered(batch.select("token", "lemma", "pos").to_struct())
    token = pl.col("token")
    terms = distinct.struct.unnest().select(
        form=pl.when(pl.col("pos").is_in(NAME_TAGS)).then(token).otherwise(token.str.to_lowercase()),
        word="lemma",
        pos="pos",
    )
    parse = None
    if "head" in batch:
        names, relations = numbered(batch["relation"])
        parse = Parse(with_boundaries(batch["head"].to_numpy()), with_boundaries(relations), names)
    boundary = pl.DataFrame(dict.fromkeys(terms.columns, ""))
    return Corpus(pl.concat([boundary, terms]), with_boundaries(rows + 1), parse)
