"""One name for each topic: a hypernym that covers its central words, or else the first three of them."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from structured_topics.lexicon.isa import IsaTable
from structured_topics.lexicon.kinds import Kinds, isa_kinds, wordnet_kinds
from structured_topics.lexicon.members import central_words, ordered_sum
from structured_topics.text.spelling import folded
from structured_topics.text.vectors import Matrix, unit, word_vectors

LISTED_WORDS = 3
LEAST_WORDS = 2.2  # The sum of the fits, so that two words alone never give a name
NOUN_TAGS = r"^(N|PROPN|$)"


def topic_names(members: pl.DataFrame, isa: IsaTable | None = None, *, english: bool = True) -> pl.DataFrame:
    """`topic, name, named_by`, which is "hypernym" or, for a list of the first three, "words".

    `members` has `topic` and `word`, and may have `pos` and `centrality`. Without a centrality, a topic's
    first rows are its central ones. Unless the words are `english`, only the IS-A table is asked.
    """
    central, name = _central_words(members), pl.col("name")
    names = central.group_by("topic").agg(listed=pl.col("word").head(LISTED_WORDS).str.join(", "))
    best = _candidates(central, isa, english).filter("covers").unique("topic", keep="first")
    named_by = pl.when(name.is_null()).then(pl.lit("words")).otherwise(pl.lit("hypernym"))
    found = names.join(best, on="topic", how="left")
    return found.select("topic", name.fill_null(pl.col("listed")), named_by=named_by).sort("topic")


def _central_words(members: pl.DataFrame) -> pl.DataFrame:
    """`topic, word, noun, weight`"""
    pos = pl.col("pos").cast(pl.String).fill_null("") if "pos" in members.columns else pl.lit("")
    place = pl.int_range(pl.len()).over("topic")
    words = central_words(members.filter(pl.col("topic") >= 0))
    return words.select("topic", "word", noun=pos.str.contains(NOUN_TAGS), weight=10 / (10 + place))


def _candidates(central: pl.DataFrame, isa: IsaTable | None, english: bool) -> pl.DataFrame:
    """`topic, name, covers`, the best first."""
    nouns = central.filter("noun")["word"].unique()
    sources = [wordnet_kinds(nouns if english else nouns.clear())]
    if isa is not None:
        sources.append(isa_kinds(nouns, isa, english))
    found = _coverage(central, Kinds(*map(pl.concat, zip(*sources, strict=True))))
    found = _with_usage(found.filter(pl.col("cover") > 0.25), central)
    cover, rarity = pl.col("cover"), pl.col("rarity").clip(2, 7)
    score = cover + 0.06 * rarity + 0.03 * pl.col("familiarity") + 0.3 * pl.col("nearness")
    covers = cover + 0.05 * rarity + 0.3 * pl.col("nearness") > 0.87
    return found.with_columns(score=score, covers=covers).sort("score", "name", descending=[True, False])


def _coverage(central: pl.DataFrame, kinds: Kinds) -> pl.DataFrame:
    """`topic, name, rarity, cover`: the share of a topic's central words that are of each kind."""
    weight, fit, known = pl.col("weight"), pl.col("fit"), pl.col("known")
    words = central.join(kinds.known.group_by("word").agg(known=_either(known)), on="word", how="left")
    words = words.with_columns(known.fill_null(0))
    votes = _in_one_sense(words.filter("noun").join(kinds.fits, on="word"))
    of_words = votes.group_by("topic", "name", "word").agg(
        pl.first("weight", "known"),
        pl.min("rarity"),
        fit=_either(fit),
        in_wordnet=pl.when(pl.col("synset").is_not_null()).then(fit).otherwise(0).max(),
    )
    hits = of_words.group_by("topic", "name").agg(
        pl.min("rarity"),
        words=ordered_sum(fit),
        hit=ordered_sum(weight * fit),
        known_hit=ordered_sum(weight * fit * known),
        in_wordnet=ordered_sum(weight * pl.col("in_wordnet")),
    )
    totals = words.group_by("topic").agg(all=ordered_sum(weight), known=ordered_sum(weight * known))
    hit = pl.col("hit")
    known_miss = known - pl.col("known_hit")
    unknown_miss = pl.col("all") - hit - known_miss
    # Patterns find few members of a kind and WordNet most, so its lacking Everton speaks against "city".
    doubt = 0.3 + 0.45 * pl.col("in_wordnet") / hit
    enough = hits.filter(pl.col("words") >= LEAST_WORDS).join(totals, on="topic")
    return enough.select("topic", "name", "rarity", cover=hit / (hit + known_miss + doubt * unknown_miss))


def _in_one_sense(votes: pl.DataFrame) -> pl.DataFrame:
    """Of the synsets that bear one name, keep in each topic the one that most words fit."""
    totals = votes.group_by("topic", "name", "synset").agg(
        total=ordered_sum(pl.col("weight") * pl.col("fit"))
    )
    synsets = totals.drop_nulls("synset").sort("total", "synset", descending=True)
    chosen = votes.join(synsets.unique(["topic", "name"], keep="first"), on=["topic", "synset"], how="semi")
    return pl.concat([chosen, votes.filter(pl.col("synset").is_null())])


def _either(chances: pl.Expr) -> pl.Expr:
    return 1 - (1 - chances).product()


def _with_usage(candidates: pl.DataFrame, central: pl.DataFrame) -> pl.DataFrame:
    """Add each name's `familiarity`, and its `nearness`: the cosine with its topic's words, by their use."""
    topics, topic_of = np.unique(candidates["topic"].to_numpy(), return_inverse=True)
    words = central.join(
        pl.DataFrame({"topic": topics}).with_row_index("owner"), on="topic", maintain_order="left"
    )
    centres = _summed_vectors(_tokens(words, "word"), len(topics))
    names = candidates.select(pl.col("name").unique().sort(), weight=1.0).with_row_index("owner")
    tokens, name_of = _tokens(names, "name"), names["name"].search_sorted(candidates["name"]).to_numpy()
    cosines = np.einsum("ij,ij->i", centres[topic_of], _summed_vectors(tokens, len(names))[name_of])
    share = pl.lit(pl.Series(word_vectors().shares)).gather(pl.col("row")).fill_null(0)
    rarest = tokens.with_columns(share=share).group_by("owner").agg(pl.min("share")).sort("owner")["share"]
    return candidates.with_columns(
        familiarity=rarest.clip(3e-7, 3e-5).log10().gather(name_of),
        nearness=np.where(cosines == 0, 0.3, cosines),
    )


def _tokens(phrases: pl.DataFrame, column: str) -> pl.DataFrame:
    """`owner, weight, row` for each word of each phrase; `row` finds its vector, if it has one."""
    tokens = phrases.with_columns(token=folded(pl.col(column)).str.split(" ")).explode("token")
    row = pl.col("token").replace_strict(word_vectors().rows, default=None, return_dtype=pl.UInt32)
    return tokens.select("owner", "weight", row=row)


def _summed_vectors(tokens: pl.DataFrame, owners: int) -> Matrix:
    owner, weight, row = (column.to_numpy() for column in tokens.drop_nulls())
    vectors = word_vectors().vectors
    return unit(csr_array((weight, (owner, row)), shape=(owners, len(vectors)), dtype=np.float32) @ vectors)
