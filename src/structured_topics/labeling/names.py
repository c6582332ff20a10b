"""One name for each topic: a hypernym that covers its central words, or else the first three of them."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from structured_topics.lexicon.isa import IsaTable, has_capital
from structured_topics.lexicon.kinds import isa_kinds, wordnet_kinds
from structured_topics.lexicon.members import central_words
from structured_topics.text.spelling import folded
from structured_topics.text.vectors import Matrix, unit, word_vectors

LISTED_WORDS = 3
RIVAL_COVER, LEAST_COVER, SURE_COVER = 1 / 3, 0.4, 0.8
LEAST_WORDS = 2.2  # The sum of the fits, so that two words alone never give a name
PERSONAL_NAMES = ["first name", "surname"]
# Texts seldom call a person "person", so these names get the nearness of a name that has no vector.
UNSAID, USUAL_NEARNESS = ["person", *PERSONAL_NAMES], 0.3
NOUN_TAGS = r"^(N|PROPN|$)"


def topic_names(members: pl.DataFrame, isa: IsaTable | None = None, *, english: bool = True) -> pl.DataFrame:
    """`topic, name, named_by`, which is "hypernym" or, for a list of the first three, "words".

    `members` has `topic` and `word`, and may have `pos` and `centrality`. Without a centrality, a topic's
    first rows are its central ones. Unless the words are `english`, only the IS-A table is asked.
    """
    central, name, cover = _central_words(members), pl.col("name"), pl.col("cover")
    names = central.group_by("topic").agg(listed=pl.col("word").head(LISTED_WORDS).str.join(", "))
    good = ((pl.col("odds") > 0) & (cover >= LEAST_COVER)) | (cover >= SURE_COVER)
    best = _candidates(central, isa, english).filter(good).unique("topic", keep="first")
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
    """`topic, name, cover, odds`, the best first."""
    nouns = central.filter("noun")["word"].unique()
    sources = [wordnet_kinds(nouns if english else nouns.clear())]
    if isa is not None:
        sources.append(isa_kinds(nouns, isa, english))
    fits, known = map(pl.concat, zip(*sources, strict=True))
    # That Patton is a person is worth saying, but not that a carpenter is.
    fits = fits.filter((pl.col("name") != "person") | has_capital(pl.col("word")))
    found = _coverage(central, fits, known).filter(pl.col("cover") >= RIVAL_COVER)
    found = _with_nearness(found, central if english else central.clear())
    return found.with_columns(odds=_log_odds()).sort("odds", "name", descending=[True, False])


def _log_odds() -> pl.Expr:
    """That a reader accepts a name, by a logistic regression on model-labelled topics.

    See docs/methods/labels.md.
    """
    cover, nearness = pl.col("cover"), pl.col("nearness")
    return (
        0.8
        + 3.4 * cover.log()
        - 2.8 * (cover.max().over("topic") - cover)
        + 2.0 * nearness.clip(0, 0.75)
        - 4.0 * (nearness.max().over("topic") - nearness)
        + 0.46 * pl.col("rarity").clip(2, 7)
        - 1.3 * pl.col("wordnet_hit") / pl.col("hit")
        + pl.when(pl.col("name").is_in(PERSONAL_NAMES)).then(2.7).otherwise(0)
    )


def _coverage(central: pl.DataFrame, fits: pl.DataFrame, known_words: pl.DataFrame) -> pl.DataFrame:
    """`topic, name, rarity, cover`: the share of a topic's central words that are of each kind.

    A word that is not of the kind counts against it in full only if the lexicons know the word well.
    """
    weight, known, hit = pl.col("weight"), pl.col("known"), pl.col("hit")
    either = known_words.group_by("word").agg(known=1 - (1 - known).product())
    words = central.join(either, on="word", how="left").with_columns(known.fill_null(0))
    totals = words.group_by("topic").agg(all=_exact(weight).sum(), known=_exact(weight * known).sum())
    known_miss = known - pl.col("known_hit")
    unknown_miss = pl.col("all") - hit - known_miss
    # Patterns find few members of a kind and WordNet most, so its lacking Everton speaks against "city".
    doubt = 0.3 + 0.45 * pl.col("wordnet_hit") / hit
    hits = _hits(words.filter("noun"), fits).join(totals, on="topic")
    return hits.with_columns(cover=hit / (hit + known_miss + doubt * unknown_miss))


def _hits(words: pl.DataFrame, fits: pl.DataFrame) -> pl.DataFrame:
    """Sum the words' fits by topic and name. Of the synsets that bear one name, only the best counts."""
    fit, hit, in_wordnet = pl.col("fit"), pl.col("hit"), pl.col("synset").is_not_null()
    # Where both sources say the same of a word, WordNet adds only to what the IS-A pairs leave open.
    claimed = fits.filter(~in_wordnet).select("word", "name", claimed=fit)
    fits = fits.join(claimed, on=["word", "name"], how="left").with_columns(
        pl.when(in_wordnet).then(fit * (1 - pl.col("claimed").fill_null(0))).otherwise(fit),
        kind=pl.struct("name", "synset").rank("dense"),
    )
    votes = words.join(fits.select("word", "kind", "fit"), on="word").select(
        "topic",
        "kind",
        words=_exact(fit),
        hit=_exact(fit * pl.col("weight")),
        known_hit=_exact(fit * pl.col("weight") * pl.col("known")),
    )
    kinds = fits.group_by("kind").agg(pl.first("name", "synset"), pl.min("rarity"))
    sums = votes.group_by("topic", "kind").sum().join(kinds, on="kind")
    possible = sums.filter(pl.sum("words").over("topic", "name") >= LEAST_WORDS)
    ranked = possible.sort(hit, "kind", descending=True)
    best = ranked.filter(pl.struct("topic", "name", in_wordnet).is_first_distinct())
    both = best.with_columns(wordnet_hit=pl.when(in_wordnet).then(hit).otherwise(0)).group_by("topic", "name")
    found = both.agg(pl.sum("words", "hit", "known_hit", "wordnet_hit"), pl.min("rarity"))
    return found.filter(pl.col("words") >= LEAST_WORDS)


def _exact(terms: pl.Expr) -> pl.Expr:
    """Rounded so that their sum is the same in any order, and so with any number of threads."""
    return (terms * 2**24).round() / 2**24


def _with_nearness(candidates: pl.DataFrame, central: pl.DataFrame) -> pl.DataFrame:
    """Add each name's `nearness`: the cosine of its word vector with that of its topic's words."""
    topics, topic_of = np.unique(candidates["topic"].to_numpy(), return_inverse=True)
    owners = pl.DataFrame({"topic": topics}).with_row_index("owner")
    words = central.join(owners, on="topic", maintain_order="left")
    centres = _summed_vectors(words, "word", len(topics))
    names = candidates.select(pl.col("name").unique().sort(), weight=1.0).with_row_index("owner")
    name_of = names["name"].search_sorted(candidates["name"]).to_numpy()
    cosines = np.einsum("ij,ij->i", centres[topic_of], _summed_vectors(names, "name", len(names))[name_of])
    untold = (cosines == 0) | candidates["name"].is_in(UNSAID).to_numpy()
    return candidates.with_columns(nearness=np.where(untold, USUAL_NEARNESS, cosines))


def _summed_vectors(phrases: pl.DataFrame, column: str, owners: int) -> Matrix:
    """For each `owner`, the direction of the words of its phrases, by their `weight`."""
    tokens = phrases.with_columns(token=folded(pl.col(column)).str.split(" ")).explode("token")
    rows = pl.col("token").replace_strict(word_vectors().rows, default=None, return_dtype=pl.UInt32)
    owner, weight, row = (part.to_numpy() for part in tokens.select("owner", "weight", rows).drop_nulls())
    vectors = word_vectors().vectors
    return unit(csr_array((weight, (owner, row)), shape=(owners, len(vectors)), dtype=np.float32) @ vectors)
