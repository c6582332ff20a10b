"""What a model of documents knows of its collection. It is stored as further parts of the model."""

import contextlib
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from structured_topics.bundle import SAMPLES
from structured_topics.documents.scorer import Scorer, first_topics, joined_shares
from structured_topics.documents.word_weights import Sparse
from structured_topics.errors import InputError
from structured_topics.files.provenance import Sourced, folder_provenance, provenance
from structured_topics.files.streams import read_lines
from structured_topics.graph.partition import Labels
from structured_topics.model.folder import BOILERPLATE, DOCUMENTS, SHARES, TYPICAL, VOCABULARY
from structured_topics.settings import unknown
from structured_topics.text.document_frames import unused
from structured_topics.text.documents import as_documents

if TYPE_CHECKING:
    from structured_topics.documents.learn import Learned
    from structured_topics.model.model import Model

OWN_COLUMNS = ("id", "topic", "share")
TYPICAL_DOCUMENTS = 5
EXCERPT = 200  # Characters
MOST_PERIODS = 48


def gathered(frames: Iterable[pl.DataFrame]) -> pl.DataFrame:
    """The reader's frames as one: `id`, `text` and the user's other columns."""
    none = pl.DataFrame(schema={"id": pl.Int64, "text": pl.String})
    return pl.concat(list(frames) or [none], how="diagonal_relaxed")


def documents_in(source: Any, column: str | None, id: str | None, encoding: str) -> Iterator[pl.DataFrame]:
    if _is_thesaurus(source):
        raise InputError("this is a thesaurus, not documents; open it with st.read_thesaurus")
    return as_documents(source, column, id, encoding)


def _is_thesaurus(source: Any) -> bool:
    """Whether it is a graph, a sample's name or a DDT, which `fit` is easily given by mistake."""
    if not isinstance(source, str | Path):
        return hasattr(source, "number_of_edges")
    if not Path(source).is_file():
        return str(source) in SAMPLES and not Path(source).exists()
    with contextlib.suppress(InputError):  # What is not text is left to the reader of documents.
        return any(re.search(r"\t\d+\t.*#\d+(\.0)?:\d", line) for line in islice(read_lines(source), 3))
    return False


def inputs_among(source: Any, but: Sequence[Path] = ()) -> dict[str, dict[str, str]]:
    """The `inputs` of a model: the files and folders of a path or a list of `Path`s, less those in `but`."""
    if isinstance(source, str | Path):
        source = [Path(source)]
    paths = [path for path in source if isinstance(path, Path)] if isinstance(source, list | tuple) else []
    found = [
        folder_provenance(path, but) if path.is_dir() else provenance(path)
        for path in paths
        if path.is_dir() or path.is_file()
    ]
    return {f"documents-{number}": one for number, one in enumerate(found, 1)}


def collection_parts(documents: pl.DataFrame, learned: "Learned") -> dict[str, Sourced]:
    scorer = learned.scorer
    rows = _with_topics(_with_free_names(documents), learned.shares)
    typical = rows.select(*OWN_COLUMNS, typicality=learned.typicality).with_row_index("row")
    typical = _most_typical(typical.filter(pl.col("typicality") > 0))
    opening = documents["text"].gather(typical["row"]).str.head(10 * EXCERPT)
    words = scorer.vocabulary.with_columns(scores=pl.Series(scorer.scores))
    settings = {"language": scorer.language, "ignored": scorer.ignored, "topics": scorer.topics.tolist()}
    return {
        DOCUMENTS: Sourced(rows),
        SHARES: Sourced(_cells(learned.shares)),
        TYPICAL: Sourced(typical.with_columns(excerpt=_excerpts(opening))),
        VOCABULARY: Sourced(words, settings),
        BOILERPLATE: Sourced(scorer.boilerplate.to_frame("hash")),
    }


def reduced_parts(model: "Model", themes: Labels) -> dict[str, Sourced]:
    """The same parts once topics are joined. A document's share of a theme is the sum of its topics'."""
    vocabulary, cells = model.parts[VOCABULARY], model.parts[SHARES].table
    topics, rows = themes[vocabulary.metadata["topics"]], model.parts[DOCUMENTS].table
    places = cells["row"].to_numpy(), cells["column"].to_numpy()
    shares = Sparse((cells["share"].to_numpy(), places), shape=(rows.height, len(topics)))
    rows = _with_topics(rows.drop("topic", "share"), joined_shares(shares, topics))
    typical = model.parts[TYPICAL].table
    # Each of a theme's topics lends its best document before any lends its second.
    turn = pl.int_range(pl.len()).over("topic")
    typical = typical.with_columns(typicality=1 / (1 + turn + pl.col("topic") / len(themes)))
    typical = typical.with_columns(rows.select("topic", "share")[typical["row"]])
    return {
        DOCUMENTS: Sourced(rows),
        SHARES: model.parts[SHARES],
        TYPICAL: Sourced(_most_typical(typical)),
        VOCABULARY: Sourced(vocabulary.table, vocabulary.metadata | {"topics": topics.tolist()}),
        BOILERPLATE: model.parts[BOILERPLATE],
    }


def scorer_of(model: "Model") -> Scorer:
    words = model.collection_part(VOCABULARY)
    return Scorer(
        language=words.metadata["language"],
        ignored=words.metadata["ignored"],
        boilerplate=model.collection_part(BOILERPLATE).table["hash"],
        vocabulary=words.table.drop("scores"),
        scores=words.table["scores"].to_numpy(),
        topics=np.array(words.metadata["topics"], np.int32),
    )


def transform(scorer: Scorer, texts: Iterable[str]) -> Sparse:
    if isinstance(texts, str):
        raise InputError("transform takes several texts; put a single one in a list")
    return scorer.shares(gathered(as_documents(texts))["text"])


def topics_by(model: "Model", by: Any) -> pl.DataFrame:
    """A row for each value and topic. The first column holds the values, under their own name."""
    documents = model.collection_part(DOCUMENTS).table
    values = _in_periods(_values(documents, by))
    assigned = pl.DataFrame({"value": values, "topic": documents["topic"]}).filter(pl.col("topic") >= 0)
    counts = assigned.group_by("value", "topic").agg(documents=pl.len().cast(pl.Int64))
    cells = counts.select(pl.col("value").unique()).join(
        model.topic_table.select("topic", "name"), how="cross"
    )
    table = cells.join(counts, on=["value", "topic"], how="left", nulls_equal=True)
    table = table.with_columns(pl.col("documents").fill_null(0)).sort("value", "topic", nulls_last=True)
    table = table.with_columns(share=pl.col("documents") / pl.sum("documents").over("value"))
    heading = _free_name(values.name or "value")
    return table.rename({"value": heading + "_" if heading in table.columns[1:] else heading})


def _values(documents: pl.DataFrame, by: Any) -> pl.Series:
    if isinstance(by, str):
        columns = [name for name in documents.columns if name not in OWN_COLUMNS[1:]]
        name = _free_name(by)
        if name not in columns:
            raise InputError(unknown("column", by, columns))
        values = documents[name]
    else:
        import pandas as pd

        series = by.to_pandas() if isinstance(by, pl.Series) else pd.Series(by)
        values = pl.Series(series.astype("string") if series.dtype == object else series)
        if len(values) != documents.height:
            raise InputError(f"there are {documents.height:,} documents, but {len(values):,} values to go by")
    if values.dtype.is_nested():
        raise InputError(f"the column {values.name!r} holds lists, and needs one value for each document")
    return values


def _in_periods(values: pl.Series) -> pl.Series:
    """Dates as the first day of their day, week, month, quarter or year. Other values stay."""
    dates = values
    if values.dtype == pl.String:
        dates = values.str.extract(r"^\s*(\d{4}-\d\d-\d\d)(?:[T ]|$)").str.to_date("%Y-%m-%d", strict=False)
        if 10 * dates.count() < 9 * (values.str.strip_chars() != "").sum():
            return values
    if not isinstance(dates.dtype, pl.Date | pl.Datetime) or not dates.count():
        return values
    periods = (dates.dt.date().dt.truncate(period) for period in ("1d", "1w", "1mo", "1q"))
    return next(
        (days for days in periods if days.n_unique() <= MOST_PERIODS), dates.dt.date().dt.truncate("1y")
    )


def _with_free_names(documents: pl.DataFrame) -> pl.DataFrame:
    taken, columns = set(documents.columns), []
    for column in documents:
        name = _free_name(column.name)
        if name != column.name:
            name = unused(name, taken)
        taken.add(name)
        columns.append(column.alias(name))
    return pl.DataFrame([column for column in columns if column.name != "text"])


def _free_name(heading: str) -> str:
    """A user's heading, with `_` added if it is one of ours or if Polars would read it as a pattern."""
    is_pattern = heading == "*" or (heading.startswith("^") and heading.endswith("$"))
    return heading + "_" if is_pattern or heading in OWN_COLUMNS[1:] else heading


def _with_topics(documents: pl.DataFrame, shares: Sparse) -> pl.DataFrame:
    """Add each document's first topic and its share of it, or -1 and null."""
    share = pl.Series("share", shares.max(axis=1).toarray().ravel()).replace(0.0, None)
    return documents.select("id", pl.Series("topic", first_topics(shares)), share, pl.exclude("id"))


def _cells(shares: Sparse) -> pl.DataFrame:
    cells = shares.tocoo()
    return pl.DataFrame({"row": cells.row, "column": cells.col, "share": cells.data})


def _most_typical(documents: pl.DataFrame) -> pl.DataFrame:
    ranked = documents.filter(pl.col("topic") >= 0).sort(
        "topic", "typicality", "row", descending=[False, True, False]
    )
    return ranked.filter(pl.int_range(pl.len()).over("topic") < TYPICAL_DOCUMENTS).drop("typicality")


def _excerpts(texts: pl.Series) -> pl.Series:
    line = pl.lit(texts).str.replace_all(r"[\s\p{Cc}]+", " ").str.strip_chars()
    cut = line.str.head(EXCERPT - 1).str.replace(r" \S*$", "") + "…"
    return pl.select(pl.when(line.str.len_chars() > EXCERPT).then(cut).otherwise(line)).to_series()
