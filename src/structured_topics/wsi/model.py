"""Induce the senses of some words, and assign them to new contexts."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import polars as pl

from structured_topics.errors import InputError, InputWarning, excerpt
from structured_topics.progress import track
from structured_topics.wsi.encoder import DEFAULT_ENCODER, Encoder, full_name, load_encoder
from structured_topics.wsi.lda import Topics, train_topics
from structured_topics.wsi.scores import as_key
from structured_topics.wsi.targets import tagged_words, training_documents
from structured_topics.wsi.word_senses import METHODS, WordSenses, induce_senses

MOST_TOPICS = 1000
MOST_SEED = 2**32 - 1
NO_KEY = pl.DataFrame(schema=dict.fromkeys(("word", "id", "sense"), pl.String))


@dataclass(frozen=True)
class Settings:
    method: str = "auto"
    topics: int = 10
    senses: int | None = None  # k, if the method is not to choose it
    seed: int = 0
    encoder: str | None = None  # A name on the Hugging Face hub, or a folder

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise InputError(f"the method must be one of {', '.join(METHODS)}, not {self.method!r}")
        if not 2 <= self.topics <= MOST_TOPICS:
            raise InputError(f"topics must be from 2 to {MOST_TOPICS}, not {self.topics}")
        if self.senses is not None and self.senses < 1:
            raise InputError(f"senses must be 1 or more, not {self.senses}")
        if not 0 <= self.seed <= MOST_SEED:
            raise InputError(f"the seed must be from 0 to {MOST_SEED}, not {self.seed}")
        if self.method == "encoder":
            object.__setattr__(
                self, "encoder", full_name(DEFAULT_ENCODER if self.encoder is None else self.encoder)
            )
        elif self.encoder is not None:
            raise InputError(
                f"the method {self.method} uses no encoder; choose the method encoder, or name none"
            )

    def load_encoder(self) -> Encoder | None:
        return load_encoder(self.encoder) if self.encoder else None


@dataclass(frozen=True)
class SenseModel:
    settings: Settings
    words: dict[str, WordSenses]
    encoder_checksum: str | None = None

    def assign(self, contexts: pl.DataFrame) -> pl.DataFrame:
        """The key, `word, id, sense`, of contexts of the model's words."""
        if unknown := sorted(set(contexts["word"]) - set(self.words)):
            known = excerpt(", ".join(self.words))
            raise InputError(f"the model has no senses of {excerpt(unknown[0])}; its words are {known}")
        encoder, method = self.load_encoder(), self.settings.method
        words = _prepared(contexts, encoder)
        keys = (as_key(own, self.words[own["word"][0]].assign(own, method)) for own in words)
        return _in_order(contexts, pl.concat([NO_KEY, *keys]))

    def load_encoder(self) -> Encoder | None:
        """The encoder that the senses were found with, if any. They mean nothing under other weights."""
        encoder = self.settings.load_encoder()
        if encoder and encoder.checksum != self.encoder_checksum:
            raise InputError(
                f"the senses were induced with other weights than those of {self.settings.encoder}; "
                "name the right encoder with --encoder, or induce them again"
            )
        return encoder


def induce(
    contexts: pl.DataFrame, training: pl.DataFrame | None = None, **settings: Any
) -> tuple[SenseModel, pl.DataFrame]:
    """A model of the senses of the contexts' words, and the contexts' key. For the keywords, see `Settings`.

    A word's topics are learnt from its `training` contexts if there are any, and else from its contexts.
    """
    chosen = Settings(**settings)
    if training is not None and not training["word"].is_in(contexts["word"].implode()).any():
        raise InputError("the training data has none of the words; write them alike in both, as in bank.n")
    encoder = chosen.load_encoder()
    prepared = _prepared(contexts, encoder)
    if encoder and not chosen.senses:
        prepared = encoder.add_substitutes(prepared)
    words = (
        (own, train_topics(training_documents(own, training).to_list(), chosen.topics, chosen.seed))
        for own in track(prepared, "Inducing senses", len(prepared))
    )
    model, key = fit(words, chosen, encoder.checksum if encoder else None)
    return model, _in_order(contexts, key)


def fit(
    words: Iterable[tuple[pl.DataFrame, Topics]], settings: Settings, encoder_checksum: str | None = None
) -> tuple[SenseModel, pl.DataFrame]:
    """`induce`, from each word's tagged contexts and its topics."""
    senses, keys = {}, [NO_KEY]
    for own, topics in words:
        senses[own["word"][0]], labels = induce_senses(
            own, topics, settings.method, settings.senses, settings.seed
        )
        keys.append(as_key(own, labels))
    return SenseModel(settings, senses, encoder_checksum), pl.concat(keys)


def _prepared(contexts: pl.DataFrame, encoder: Encoder | None) -> list[pl.DataFrame]:
    """Each word's contexts, tagged and perhaps encoded."""
    words = tagged_words(contexts)
    if encoder:
        words = encoder.add_encodings(words)
        is_lacking, outcome = pl.col("encoding").arr.var() == 0, "get its commonest sense"
    else:
        is_lacking, outcome = pl.col("start").is_null(), "are read without regard to its place"
    if lacking := [instance for own in words for instance in own.filter(is_lacking)["id"]]:
        message = f"contexts that hold no form of their word {outcome}"
        warnings.warn(
            f"{message}: {len(lacking):,}, such as {excerpt(lacking[0])}", InputWarning, stacklevel=3
        )
    return words


def _in_order(contexts: pl.DataFrame, key: pl.DataFrame) -> pl.DataFrame:
    return contexts.select("word", "id").join(key, on=["word", "id"], maintain_order="left")
