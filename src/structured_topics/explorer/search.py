"""Finding words and topics by what people type: in any case or number, with or without accents."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass

import polars as pl
from rapidfuzz.distance import OSA
from rapidfuzz.process import extract

from structured_topics.model.topic_table import IS_NAMED
from structured_topics.text.languages import stop_words
from structured_topics.text.lemmas import singular
from structured_topics.text.spelling import PLURAL_ENDINGS, folded

# What a match is worth. A word's worth falls with its rank in the topic, and a label's with its place.
ID, NAME, FIRST_WORD, LAST_WORD, FIRST_LABEL, DOMAIN = 1000.0, 8.0, 5.0, 1.5, 2.0, 0.5
HALF_RANK = 8
PART = 0.4  # The share of that for one word of a phrase
OTHER_NUMBER = 0.9  # And for the singular of a plural, or the reverse
MATCHES_COUNTED = 5

_BREAKS = r"[\s,;/-]+"
_TOPIC_ID = re.compile(r"(?:topic\s*)?#?(\d{1,18})")


def search_key(text: pl.Expr) -> pl.Expr:
    unaccented = folded(text).str.normalize("NFKD").str.replace_all(r"[\u0300-\u036f]", "")
    return unaccented.str.replace_many({"’": "'", "-": " "}).str.replace_all(r"\s+", " ").str.strip_chars()


def key_of(text: str) -> str:
    return pl.select(search_key(pl.lit(text))).item()


def both_numbers(key: str) -> list[str]:
    """A key itself, then its singular or its plurals."""
    head, space, last = key.rpartition(" ")
    guesses = {last.removesuffix(end) + plural for plural, end in PLURAL_ENDINGS if last.endswith(end)}
    plurals = [word for word in sorted(guesses) if singular(word) == last]
    return [head + space + word for word in dict.fromkeys([last, singular(last), *plurals])]


@dataclass(frozen=True)
class Terms:
    """A table sorted by the `key` of its `text`, in which a word is found without a scan."""

    table: pl.DataFrame

    @classmethod
    def of(cls, table: pl.DataFrame) -> "Terms":
        keyed = table if "key" in table else table.with_columns(key=search_key(pl.col("text")))
        return cls(keyed.sort("key", maintain_order=True).rechunk())

    def exactly(self, key: str) -> pl.DataFrame:
        return self._between(key, key)

    def in_any_number(self, key: str) -> pl.DataFrame:
        return pl.concat(map(self.exactly, both_numbers(key)))

    def near(self, key: str, most: int = 10) -> list[str]:
        """Texts that are a slip or two of the finger away, and then those that begin so."""
        slips = min(len(key) // 3, 2)
        alike = self.table.filter(
            pl.col("key").str.len_chars().is_between(len(key) - slips, len(key) + slips)
        )
        keys = alike["key"].unique(maintain_order=True).to_list()
        close = [
            self.exactly(found) for found, *_ in extract(key, keys, scorer=OSA.distance, score_cutoff=slips)
        ]
        found = pl.concat([*close, self._between(key, key + "\U0010ffff").head(20 * most)])
        return (
            found.filter(pl.col("key") != key)
            .unique("key", keep="first", maintain_order=True)["text"]
            .head(most)
            .to_list()
        )

    def _between(self, first: str, last: str) -> pl.DataFrame:
        keys = self.table["key"]
        return self.table[bisect_left(keys, first) : bisect_right(keys, last)]


@dataclass(frozen=True)
class TopicSearch:
    """Every word, name, label and domain of every topic, with what a match of it is worth."""

    terms: Terms

    @classmethod
    def of(cls, topics: pl.DataFrame, members: pl.DataFrame) -> "TopicSearch":
        """`members` stand topic by topic, the most central first."""
        rank = pl.int_range(pl.len()).over("topic")
        words = members.filter(pl.col("topic") >= 0).select(
            "topic", text="word", worth=LAST_WORD + (FIRST_WORD - LAST_WORD) / (1 + rank / HALF_RANK)
        )
        labels = (
            topics.select("topic", text=column).explode("text").with_columns(worth=FIRST_LABEL / (1 + rank))
            for column in ("wordnet_labels", "isa_labels")
        )
        names = topics.filter(IS_NAMED).select("topic", text="name", worth=NAME)
        domains = topics.select(
            "topic", text="domain", worth=DOMAIN + DOMAIN * pl.col("domain_cosine").rank() / pl.len()
        )
        kinds = [words.unique(["topic", "text"], keep="first"), *labels, names, domains]
        whole = (
            pl.concat(kinds, how="vertical_relaxed").drop_nulls().with_columns(key=search_key(pl.col("text")))
        )
        parts = whole.filter(pl.col("key").str.contains(_BREAKS)).with_columns(
            pl.col("key").str.replace_all(_BREAKS, " ").str.split(" "), pl.col("worth") * PART
        )
        return cls(Terms.of(pl.concat([whole, parts.explode("key")])))

    def find(self, query: str, ids: pl.Series) -> pl.DataFrame:
        """`topic, relevance, matched` for the topics that hold the query as a whole, or each of its words."""
        key = key_of(query)
        pieces = [piece for piece in dict.fromkeys(re.split(_BREAKS, key.replace('"', " "))) if piece]
        words = [piece for piece in pieces if piece not in stop_words("en")] or pieces
        found = [self._holding(key)]
        if words and words != [key]:
            each = pl.concat(map(self._holding, words))
            found.append(
                each.filter(pl.len().over("topic") == len(words)).with_columns(
                    pl.col("relevance") / len(words)
                )
            )
        if (number := _TOPIC_ID.fullmatch(key)) and int(number[1]) in ids.cast(pl.Int64):
            found.append(pl.DataFrame([(int(number[1]), ID, [])], found[0].schema, orient="row"))
        matched = pl.col("matched").explode().drop_nulls().unique(maintain_order=True)
        return pl.concat(found).group_by("topic").agg(pl.sum("relevance"), matched)

    def _holding(self, key: str) -> pl.DataFrame:
        worth = pl.when(pl.col("key") == key).then("worth").otherwise(OTHER_NUMBER * pl.col("worth"))
        matches = (
            self.terms.in_any_number(key)
            .with_columns(worth)
            .sort("worth", descending=True, maintain_order=True)
        )
        return matches.group_by("topic").agg(
            relevance=pl.col("worth").head(MATCHES_COUNTED).sum(), matched="text"
        )
