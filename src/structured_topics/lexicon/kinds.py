"""What kinds of thing a word may be, and how surely, by WordNet and by an IS-A table.

A word's `fit` to a kind runs from 0 to 1. A rare sense still fits a narrow kind well, since it would hardly
fall there by chance: "bass" is a musical instrument among guitars and drums. A kind's `rarity` is −ln of the
share of all things that are of it.
"""

import tomllib
from functools import cache
from typing import Any, NamedTuple

import polars as pl

from structured_topics.bundle import bundled
from structured_topics.lexicon import wordnet
from structured_topics.lexicon.isa import IsaTable, has_capital, is_cased, isa_hypernyms
from structured_topics.lexicon.members import ordered_sum
from structured_topics.text.spelling import folded

PERSON = 7846
SMALL_TABLE = 5000  # Fewer hyponyms than these say little of how common a hypernym is.
# The weight of a sense whose case differs from the word's, for a word with a capital and one without
OTHER_CASE = {True: 0.05, False: 0.002}


class Kinds(NamedTuple):
    fits: pl.DataFrame  # word, synset (null in an IS-A table), name, fit, rarity
    known: pl.DataFrame  # word, known: from 0 to 1, how much it says that the word lacks a kind


def wordnet_kinds(words: pl.Series) -> Kinds:
    """The classes above each sense of some distinct words. A phrase that WordNet lacks goes by its head."""
    word, likelihood = pl.col("word"), pl.col("likelihood")
    upper = pl.when(is_cased(word)).then(has_capital(word))  # Null if all words were put in lower case
    forms = words.to_frame("word").with_columns(form=folded(word), upper=upper)
    listed = _senses(forms)
    share = pl.col("share")
    senses = _with_phrases(forms, listed)
    fits = pl.concat([_classes_above(senses), _leaves(senses)], how="diagonal").select(
        "word", "synset", "name", fit=likelihood / (likelihood + 0.02 + 2 * share), rarity=-share.log()
    )
    as_name = pl.when("upper").then(0.9).otherwise(0.65)  # Where case is lost, "rose" may well be no name.
    personal = [
        forms.filter(pl.col("upper").fill_null(True), pl.col("form").is_in(names)).select(
            "word", synset=pl.lit(0, pl.Int32), name=pl.lit(kind), fit=as_name, rarity=3.0
        )
        for kind, names in (("first name", _first_names()), ("surname", _surnames()))
    ]
    # WordNet has nearly all the senses of a common noun, but only the famous bearers of a name.
    sureness = pl.when("capital").then(0.6).otherwise(1.0)
    known = listed.filter("same_case").group_by("word").agg(known=sureness.max())
    return Kinds(pl.concat([fits, *personal]), known)


def isa_kinds(words: pl.Series, isa: IsaTable, english: bool) -> Kinds:
    """The hypernyms of some distinct words. In English, one that is a physicist is also a scientist."""
    count, total = pl.col("count"), pl.col("total")
    name = pl.col("hypernym").str.replace_all("_", " ").alias("name")
    pairs = isa_hypernyms(words, isa).select("word", name, count, total=count.sum().over("word"))
    votes = pairs.filter(~pl.col("name").is_in(_class_names()["vague"] + _class_names()["relational"]))
    wider = _wider_kinds(votes["name"].unique(), english)
    summed = (
        votes.join(wider, on="name")
        .group_by("word", name="kind")
        .agg(ordered_sum(count * pl.col("trust")), total.first(), pl.max("share"))
    )
    # What patterns give to many words, such as "leader", they often give by mistake.
    usual = isa.lazy().group_by(name).agg(usual=pl.len()).collect()
    hyponyms = max(isa.lazy().select(pl.n_unique("hyponym")).collect().item(), SMALL_TABLE)
    noise = (pl.col("usual").fill_null(0) / hyponyms).clip(0.001)
    fits = summed.join(usual, on="name", how="left").select(
        "word",
        synset=pl.lit(None, pl.Int32),
        name="name",
        fit=count / (count + 0.2 + total * (0.03 + 3 * pl.max_horizontal(noise, "share"))),
        rarity=-pl.coalesce("share", noise).log(),
    )
    return Kinds(fits, pairs.group_by("word").agg(known=total.first() / (total.first() + 4)))


def _wider_kinds(names: pl.Series, english: bool) -> pl.DataFrame:
    """`name, kind, trust, share`: each hypernym itself, and the classes above its usual sense."""
    word, likelihood = pl.col("word"), pl.col("likelihood")
    forms = names.to_frame("word").filter(english).with_columns(form=folded(word), upper=False)
    above = _classes_above(_with_phrases(forms, _senses(forms)).filter(likelihood > 0.3))
    wider = above.group_by(name="word", kind="name").agg(trust=0.5 * likelihood.max(), share=pl.max("share"))
    own = names.to_frame("name").with_columns(kind="name", trust=1.0)
    return pl.concat([own, wider], how="diagonal").group_by("name", "kind").max()


def _senses(forms: pl.DataFrame) -> pl.DataFrame:
    """Each noun sense of `word, form, upper`, with its `likelihood`.

    They sum to 1, or to less if none has the word's case: "Arsenal" is seldom an arsenal.
    """
    upper, same_case, weight = pl.col("upper"), pl.col("same_case"), pl.col("weight")
    entries = wordnet.entries(forms["form"]).rename({"word": "form"})
    senses = forms.join(entries, on="form").join(wordnet.noun_senses(entries["entry"]), on="entry")
    usual = (pl.col("uses") + 1.0) ** 0.7 / pl.col("rank").sqrt()
    case = pl.when(same_case).then(1.0).otherwise(upper.replace_strict(OTHER_CASE, default=None))
    weighed = senses.with_columns(same_case=(upper == pl.col("capital")).fill_null(True))
    weighed = weighed.with_columns(weight=usual * case, case=case).sort("word", "rank")
    whole = (6 * pl.max("case")).clip(0, 1)  # 0.3 for "Arsenal", and 0.01 for "paris"
    return weighed.with_columns(likelihood=(whole * weight / weight.sum()).over("word"))


def _with_phrases(forms: pl.DataFrame, listed: pl.DataFrame) -> pl.DataFrame:
    """`word, entry, offset, likelihood` of the `listed` senses, and guesses for the phrases that have none.

    A "sea bass" is a bass, the "Bank of England" a bank, "Lake Eyre" a lake and "Jimmy Page" a person.
    """
    parts = pl.col("form").str.replace(r" (of|de|for|in|on|at) .*", "").str.split(" ")
    unlisted = forms.join(listed, on="word", how="anti")
    phrases = unlisted.filter(pl.col("form").str.contains(" ")).with_columns(
        personal=pl.col("upper").fill_null(False) & _is_first_name(parts.list.first())
    )
    names = phrases.filter("upper", ~pl.col("personal"), parts.list.len() > 1)
    heads = (
        phrases.with_columns(form=parts.list.last(), trust=pl.when("personal").then(0.02).otherwise(0.8)),
        names.with_columns(form=parts.list.first(), trust=0.1),
    )
    likelihood = pl.col("likelihood") * pl.col("trust")
    return pl.concat(
        [
            listed.select("word", "entry", "offset", "likelihood"),
            *(
                _senses(head.with_columns(upper=False)).select("word", "entry", "offset", likelihood)
                for head in heads
            ),
            phrases.filter("personal").select("word", offset=pl.lit(PERSON, pl.Int32), likelihood=0.9),
        ],
        how="diagonal",
    )


def _classes_above(senses: pl.DataFrame) -> pl.DataFrame:
    """`word, synset, name, share, likelihood` for the classes that hold a sense of a word, or are one."""
    offsets = senses.select(pl.col("offset").unique())
    above = wordnet.hypernyms(offsets["offset"]).select("offset", synset="hypernym")
    paths = pl.concat([offsets.with_columns(synset="offset"), above])
    reached = paths.join(_classes(), on="synset", how="semi")
    under = senses.join(reached, on="offset", maintain_order="left").group_by("word", "synset")
    return under.agg(pl.sum("likelihood")).join(_classes(), on="synset")


def _leaves(senses: pl.DataFrame) -> pl.DataFrame:
    """The same for senses with no hyponym in WordNet, which can still head phrases, as "climate" does."""
    leaves = senses.join(wordnet.classes(), left_on="offset", right_on="hypernym", how="anti")
    name = pl.lit(wordnet.senses("n")["lemma"]).gather(pl.col("entry"))
    named = leaves.select("word", "likelihood", synset="offset", name=name, share=1 / wordnet.NOUN_SYNSETS)
    common = wordnet.senses("n").filter(~pl.col("capital"))["offset"].implode()
    usable = named.filter(pl.col("synset").is_in(common), ~pl.col("name").is_in(_class_names()["vague"]))
    return usable.group_by("word", "synset", "name").max()


@cache
def _classes() -> pl.DataFrame:
    """`synset, name, share` of WordNet's classes that make a name, in plain words."""
    name, key = pl.col("name"), pl.format("{}#{}", "name", "hypernym")
    vague, plain = _class_names()["vague"], _class_names()["plain"]
    return (
        wordnet.classes()
        .filter(~name.is_in(vague), ~key.is_in(vague))
        .select(
            synset="hypernym",
            name=key.replace_strict(plain, default=name.replace(plain)),
            share=(pl.col("size") + 1) / wordnet.NOUN_SYNSETS,
        )
    )


@cache
def _class_names() -> dict[str, Any]:
    return tomllib.loads(bundled("resources/class-names.toml").read_text("utf-8"))


def _is_first_name(form: pl.Expr) -> pl.Expr:
    return form.is_in(_first_names())


@cache
def _first_names() -> list[str]:
    return bundled("resources/first-names/names.txt").read_text("utf-8").lower().splitlines()


@cache
def _surnames() -> list[str]:
    """The last words of the names in WordNet that start with a first name."""
    parts = folded(pl.col("lemma")).str.split(" ")
    people = wordnet.senses("n").filter("capital", parts.list.len() > 1, _is_first_name(parts.list.first()))
    return people.select(parts.list.last().unique()).to_series().to_list()
