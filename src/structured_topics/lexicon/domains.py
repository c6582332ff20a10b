"""Domain lexicons: which words belong to which field of knowledge, and how strongly (chapter 12)."""

import polars as pl

from structured_topics.errors import InputError
from structured_topics.files.layout import ROWS_IN_SAMPLE, Layout, find_layout
from structured_topics.files.streams import PathLike
from structured_topics.files.tables import Column, as_number, read_table, reject, reject_numbers
from structured_topics.lexicon import wordnet
from structured_topics.lexicon.members import ordered_sum
from structured_topics.text.spelling import folded

DOMAIN = Column("domain", ("topic", "category", "label"))
WEIGHT = Column("weight", ("confidence", "score"), "number", required=False)
WORD_COLUMNS = (Column("word", ("lemma", "term")), DOMAIN, WEIGHT)
SYNSET_COLUMNS = (
    Column("synset", ("offset", "WordNet offset", "synset id", "id")),
    DOMAIN,
    WEIGHT,
    Column("lemmas", ("words",), required=False),
)

# n02084071, 02084071-n, wn:02084071n, or a noun's bare offset
_SYNSET = r"^(?:[wb]n:)?(?<before>[nvasr])?(?<offset>\d{4,8})-?(?<after>[nvasr])?$"


def read_domains(path: PathLike) -> pl.DataFrame:
    """`word, domain, weight` from a table of words or of WordNet 3.0 synsets, as BabelDomains has them.

    Words are put in lower case. A word weighs the sum of its rows in a domain, each 1 if it gives no weight.
    """
    synsets = _synset_rows(path)
    rows = read_table(path, WORD_COLUMNS) if synsets is None else _lemmas_of(path, synsets)
    weight = pl.col("weight")
    reject_numbers(path, rows, "domain")
    reject(path, rows, weight < 0, "the weight {} is negative", weight)
    entries = rows.select(folded(pl.col("word")), "domain", weight.fill_null(1))
    lexicon = entries.group_by("word", "domain").agg(ordered_sum(weight)).filter(weight > 0)
    if lexicon.is_empty():
        raise InputError(f"{path}: there is no word with a domain and a weight above 0")
    return lexicon.sort("word", "domain")


def _synset_rows(path: PathLike) -> pl.DataFrame | None:
    """`line, synset, domain, weight, lemmas`, or None if the table does not list synsets."""
    layout = find_layout(path, SYNSET_COLUMNS)
    first = next(layout.rows, None)
    if first is None:
        return None
    sample = first.head(ROWS_IN_SAMPLE).select(_cells(layout))["synset"]
    if 2 * sample.str.contains(_SYNSET).sum() <= len(sample):
        return None
    rows = pl.concat([first, *layout.rows]).select("line", *_cells(layout))
    reject(path, rows, pl.col("domain").list.first().is_null(), "the domain is missing")
    # BabelDomains marks some confidences with an asterisk.
    confidence = as_number(pl.col("weight").str.strip_prefix("*"))
    unreadable = pl.col("weight").is_not_null() & confidence.is_null()
    cause = "the confidence {} is not a number; a table with other columns needs a header"
    reject(path, rows, unreadable, cause, pl.col("weight"))
    return rows.with_columns(weight=confidence).explode("domain").drop_nulls("domain")


def _cells(layout: Layout) -> list[pl.Expr]:
    cells = pl.col("cells").list.eval(pl.element().str.strip_chars().replace("", None))
    nothing = pl.lit(None, pl.String)
    named = {column.name: nothing for column in SYNSET_COLUMNS}
    named |= {name: cells.list.get(at, null_on_oob=True) for name, at in layout.positions.items()}
    if layout.has_header:
        named["domain"] = pl.concat_list(named["domain"])
    else:
        # In BabelDomains, a synset's further domains follow the confidence.
        named |= {"domain": pl.concat_list(named["domain"], cells.list.slice(3)), "lemmas": nothing}
    return [cell.alias(name) for name, cell in named.items()]


def _lemmas_of(path: PathLike, rows: pl.DataFrame) -> pl.DataFrame:
    """A row for each word of each synset: the words that its line gives, or else WordNet's."""
    listed = rows.filter(pl.col("lemmas").is_not_null())
    words = pl.col("lemmas").str.to_lowercase().str.extract_all(r"\S+").list.unique()
    return pl.concat(
        [
            listed.with_columns(word=words).explode("word"),
            _looked_up(path, rows.filter(pl.col("lemmas").is_null())),
        ]
    )


def _looked_up(path: PathLike, rows: pl.DataFrame) -> pl.DataFrame:
    synset = pl.col("synset")
    cause = "{} is a BabelNet id; use the file of BabelDomains that lists WordNet synsets"
    reject(path, rows, synset.str.starts_with("bn:"), cause, synset)
    part = synset.str.extract_groups(_SYNSET).struct.field
    keyed = rows.with_columns(
        pos=pl.coalesce(part("before"), part("after"), pl.lit("n")).replace("s", "a"),
        offset=part("offset").cast(pl.Int32),
    )
    senses = pl.concat(
        wordnet.senses(pos).select("lemma", "offset", pos=pl.lit(pos)) for pos in wordnet.PARTS_OF_SPEECH
    )
    found = keyed.join(senses, on=["pos", "offset"], how="left", maintain_order="left")
    cause = "{} is not a synset of WordNet 3.0, such as 02084071-n; other versions have other offsets"
    reject(path, found, pl.col("lemma").is_null(), cause, synset)
    return found.select(*rows.columns, word="lemma")
