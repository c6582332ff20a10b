"""Find a target word in any of its forms, and see the tokens of its contexts from there."""

from dataclasses import dataclass
from functools import cached_property

import polars as pl

from structured_topics.runs import lists_by_row
from structured_topics.text.languages import guess_language, sampled_tokens
from structured_topics.text.lemmas import lemmas, tagged_lemmas
from structured_topics.text.tagger import NOUNS, tag
from structured_topics.text.tokens import tokenize

PARTS = ("before", "sentence", "after")  # Of a context
TAGS_OF_CLASS = {"n": NOUNS, "v": ("VB",), "a": ("JJ",), "r": ("RB",)}
SPELLINGS = ("lower", "NN", "VB", "foreign")
CONTEXTS_IN_BATCH = 5000


@dataclass(frozen=True)
class Target:
    name: str  # bank, bank.n or hot_dog.n
    word: str
    pos: str | None

    @classmethod
    def named(cls, name: str) -> "Target":
        word, _, pos = name.rpartition(".")
        return cls(name, word, pos) if word and pos in TAGS_OF_CLASS else cls(name, name, None)

    @cached_property
    def pieces(self) -> list[str]:
        """Its tokens, in lower case."""
        tokens = tokenize([self.word.replace("_", " ")])
        return [tokens.spellings[spelling].lower() for spelling in tokens.spelling] or [self.word]

    def begins(self) -> pl.Expr:
        """Whether the word starts at a token of a frame `with_spellings`."""
        matches = (
            pl.any_horizontal(pl.col(SPELLINGS) == piece).shift(-place)
            for place, piece in enumerate(self.pieces)
        )
        in_one_sentence = pl.col("sentence") == pl.col("sentence").shift(1 - len(self.pieces))
        return pl.all_horizontal(in_one_sentence, *matches).fill_null(False)

    def has_its_class(self) -> pl.Expr:
        """Whether a token has the word's part of speech. A phrase's first token says nothing of it."""
        if self.pos is None or len(self.pieces) > 1:
            return pl.col("pos").is_not_null()
        return pl.col("pos").is_in(TAGS_OF_CLASS[self.pos])


def foreign_language(texts: pl.Series) -> str | None:
    """The texts' language, if it is plain and is not English."""
    language = guess_language(sampled_tokens(texts))
    return None if language == "en" else language


def with_spellings(tokens: pl.DataFrame, language: str | None = None) -> pl.DataFrame:
    """Add the `SPELLINGS`: a token's lemmas as a noun and verb, whatever its tag, and in `language`."""
    distinct = tokens["token"].unique()
    lower = distinct.str.to_lowercase()
    bases = {tag: tagged_lemmas(lower, pl.repeat(tag, len(lower), eager=True)) for tag in ("NN", "VB")}
    forms = pl.DataFrame(
        {"token": distinct, "lower": lower, **bases, "foreign": lemmas(distinct.to_list(), language)}
    )
    return tokens.join(forms, on="token", how="left", maintain_order="left")


def training_documents(own: pl.DataFrame, training: pl.DataFrame | None) -> pl.Series:
    """The nouns that a word's topics are learnt from: of its training contexts, or else of its own."""
    if training is None or (extra := training.filter(word=own["word"][0])).is_empty():
        return own["nouns"]
    return pl.concat(_nouns(_tokens(batch), batch.height) for batch in extra.iter_slices(CONTEXTS_IN_BATCH))


def tagged_words(contexts: pl.DataFrame) -> list[pl.DataFrame]:
    """A frame for each word, of `word, id, sentence, nouns, tokens, text, start, end`.

    A token is a struct of `token, lemma, pos, offset, beside`. The target's offset is 0, and `beside` tells
    whether a token is in its sentence. `text` is the whole context, and `text[start:end]` is the target.
    Offsets, start and end are null in a context that lacks the word.
    """
    return [
        pl.concat(map(_tagged, own.iter_slices(CONTEXTS_IN_BATCH))) for own in contexts.partition_by("word")
    ]


def _tagged(contexts: pl.DataFrame) -> pl.DataFrame:
    target, tokens = Target.named(contexts["word"][0]), _tokens(contexts)
    placed = _from_target(tokens, target)
    if placed["offset"].has_nulls() and (language := foreign_language(contexts["sentence"])):
        placed = _from_target(tokens, target, language)
    structs = placed.select("token", "lemma", "pos", "offset", "beside").to_struct()
    tagged = contexts.select(
        "word",
        "id",
        pl.col("sentence").str.replace_all(r"\s+", " ").str.strip_chars(),
        nouns=_nouns(tokens, contexts.height),
        tokens=lists_by_row(structs, placed["context"], contexts.height),
    )
    return tagged.hstack(_spans(_parts(contexts), placed))


def _parts(contexts: pl.DataFrame) -> pl.Series:
    """The `PARTS` of one context after another."""
    texts = contexts.select(pl.concat_list(PARTS)).to_series().explode()
    # SemEval has "do n't", "don ' t" and "it ' s", whose loose letters would pass for nouns.
    return texts.str.replace_all(r" ?n ?['’] ?t\b", "n't").str.replace_all(r" ['’] (s|re|ve|ll|d|m) ", "'$1 ")


def _tokens(contexts: pl.DataFrame) -> pl.DataFrame:
    return tag(_parts(contexts)).with_columns(
        context=pl.col("text") // len(PARTS), marked=pl.col("text") % len(PARTS) == PARTS.index("sentence")
    )


def _spans(parts: pl.Series, placed: pl.DataFrame) -> pl.DataFrame:
    """Each context's parts as one `text`, with the `start` and `end` of its target."""
    targets = placed.filter(offset=0).group_by(index="text").agg(pl.min("start"), pl.max("end"))
    rows = (
        parts.to_frame("part").with_row_index().join(targets, on="index", how="left", maintain_order="left")
    )
    length = pl.col("part").str.len_chars() + 1
    return (
        rows.group_by(pl.col("index") // len(PARTS), maintain_order=True)
        .agg(
            pl.col("part").str.join(" ").alias("text"),
            (pl.col("start", "end") + length.cum_sum() - length).max(),
        )
        .drop("index")
    )


def _nouns(tokens: pl.DataFrame, size: int) -> pl.Series:
    """The lemmatised nouns of each context, in lower case. As in the paper, a target noun is one of them."""
    chosen = tokens.filter(pl.col("pos").is_in(NOUNS))
    return lists_by_row(chosen["lemma"].str.to_lowercase(), chosen["context"], size)


def _from_target(tokens: pl.DataFrame, target: Target, language: str | None = None) -> pl.DataFrame:
    """Of several occurrences, the target is the first in the marked sentence that has the word's class."""
    tokens = with_spellings(tokens, language).with_columns(place=pl.int_range(pl.len()))
    candidates = tokens.filter(target.begins()).sort(~pl.col("marked"), ~target.has_its_class(), "place")
    chosen = candidates.unique("context", keep="first").select("context", first="place", home="sentence")
    distance = pl.col("place") - pl.col("first")
    return tokens.join(chosen, on="context", how="left", maintain_order="left").with_columns(
        offset=distance - distance.clip(0, len(target.pieces) - 1),
        beside=pl.col("sentence") == pl.col("home"),
    )
