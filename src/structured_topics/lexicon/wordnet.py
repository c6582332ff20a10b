"""WordNet 3.0, from the tables that scripts/build_wordnet.py derives with NLTK.

A synset is known by its offset, and a noun by its `entry`, a number that its spellings and its plural share.
Hypernyms include instance hypernyms: Paris is a national capital.
"""

from functools import cache

import polars as pl

from structured_topics.bundle import bundled
from structured_topics.files.tables import read_parquet
from structured_topics.text.spelling import folded, singular_among

FOLDER = bundled("resources/wordnet")
PARTS_OF_SPEECH = ("n", "v", "a", "r")
NOUN_SYNSETS = 82_115
NAMED_SYNSETS = 7_730  # Those that are instances: people, places and other things with a name


@cache
def _table(name: str) -> pl.DataFrame:
    return read_parquet(FOLDER / f"{name}.parquet").rechunk()


def senses(pos: str) -> pl.DataFrame:
    """`lemma, rank, offset` for one of `PARTS_OF_SPEECH`, sorted. A lemma's commonest sense has rank 1.

    Nouns also have `capital`, and `uses`: how often the sense occurs in WordNet's tagged texts.
    """
    return _table(f"senses-{pos}")


def classes() -> pl.DataFrame:
    """`hypernym, name, depth, size` of each synset that has hyponyms.

    Depth is the fewest steps from "entity", and size the number of synsets below it.
    """
    return _table("classes")


def sense_count(word: str, pos: str) -> int:
    """How many senses a word has as a noun ("n"), verb ("v"), adjective ("a") or adverb ("r")."""
    if pos == "n":
        return noun_senses(entries(pl.Series([word]))["entry"]).height
    return senses(pos).filter(pl.col("lemma") == folded(pl.lit(word))).height


def entries(words: pl.Series) -> pl.DataFrame:
    """`word, entry` for the distinct words that WordNet has as nouns. An entry is its first row in `senses`.

    Case and underscores do not matter. A word with no entry of its own is tried as a plural.
    """
    lemma, plurals = pl.col("lemma"), _table("plurals")
    exact = words.cast(pl.String).unique().to_frame("word").with_columns(lemma=folded(pl.col("word")))
    irregular = exact.join(plurals, left_on=lemma, right_on="plural").select("word", lemma="singular")
    lemmas = senses("n")["lemma"]
    regular = exact.with_columns(lemma=singular_among(exact["lemma"], lemmas)).drop_nulls()
    guesses = pl.concat([exact, irregular, regular], rechunk=True)
    # A binary search spares a job the hashing of all WordNet's lemmas.
    rows = lemmas.search_sorted(guesses["lemma"], side="left").clip(0, len(lemmas) - 1)
    found = guesses.with_columns(entry=rows).filter(lemmas.gather(rows) == guesses["lemma"])
    return found.select("word", "entry").unique("word", keep="first")


def is_english(words: pl.Series) -> bool:
    """Whether a vocabulary is English, by the share of its words that WordNet has. French reaches a third.

    A large vocabulary consists mostly of rare words, but makes up for that by having the commonest nouns.
    Names tell little, so words with a capital count only where nearly all have one, as German nouns do.
    """
    distinct = words.cast(pl.String).drop_nulls().unique()
    lower = distinct.filter(distinct == distinct.str.to_lowercase())
    telling = lower if 10 * len(lower) >= len(distinct) else distinct
    sample = telling.sort().gather_every(1 + len(telling) // 2000).str.replace(r".*[ _]", "")
    others = pl.concat(senses(pos)["lemma"] for pos in PARTS_OF_SPEECH[1:])
    listed = sample.is_in(entries(sample)["word"].implode()) | sample.is_in(others.implode())
    share = len(sample.filter(listed)) / len(sample) if len(sample) else 1
    commonest = senses("n").filter(pl.col("uses") >= 50, ~pl.col("capital"))["lemma"]
    present = commonest.filter(commonest.is_in(lower.implode()))
    return share >= 0.5 or share + len(present) / len(commonest) > 0.75


def noun_senses(nouns: pl.Series) -> pl.DataFrame:
    """`entry, rank, offset, capital, uses` for each sense of some entries."""
    entry = pl.int_range(1, pl.len() + 1, dtype=pl.UInt32) - pl.col("rank")
    return senses("n").select(pl.exclude("lemma"), entry=entry).filter(pl.col("entry").is_in(nouns.implode()))


def ancestors(nouns: pl.Series, most_steps: int | None = None) -> pl.DataFrame:
    """`entry, hypernym, steps, rank`: the synsets that stand above any sense of some entries.

    A hypernym that an entry reaches in several ways has the fewest steps and the lowest rank among them.
    """
    paths = _table("ancestors")
    if most_steps is not None:
        paths = paths.filter(pl.col("steps") <= most_steps)
    reached = noun_senses(nouns).join(_table("parents"), on="offset").join(paths, on="parent")
    return reached.group_by("entry", "hypernym").agg(pl.min("steps", "rank"))


def hypernyms(offsets: pl.Series) -> pl.DataFrame:
    """`offset, hypernym, steps`: the synsets that stand above some synsets, by the fewest steps."""
    parents = _table("parents").filter(pl.col("offset").is_in(offsets.implode()))
    return parents.join(_table("ancestors"), on="parent").group_by("offset", "hypernym").agg(pl.min("steps"))


def direct_hypernyms(words: pl.Series) -> pl.DataFrame:
    """`word, hypernym`, with hypernyms such as "feline#2120997": synsets that share a name stay apart."""
    known = entries(words)
    named = ancestors(known["entry"], most_steps=1).join(classes(), on="hypernym").join(known, on="entry")
    return named.select("word", hypernym=pl.format("{}#{}", "name", "hypernym")).sort("word", "hypernym")
