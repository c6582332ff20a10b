"""The senses of one word: how each method finds them, and what people are shown of them."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from structured_topics.lexicon.wordnet import PARTS_OF_SPEECH, sense_count
from structured_topics.text.languages import stop_words
from structured_topics.wsi.context_vectors import context_vectors, themes_differ
from structured_topics.wsi.encoder import substitutes_differ
from structured_topics.wsi.grouping import as_one, by_k_means, by_linkage, by_linkage_of_encodings, nearest
from structured_topics.wsi.lda import Topics
from structured_topics.wsi.targets import Target, foreign_language

METHODS = ("auto", "paper", "encoder")
SENSES_WITHOUT_WORDNET = 3
WORDS_OF_TOPIC = 10

TELLING_TAGS = ("NN", "NP", "VB", "JJ")
AUXILIARIES = ("be", "have", "do")
WORDS = 10
EXAMPLES = 3


@dataclass(frozen=True)
class Sense:
    size: int
    words: list[str]  # Those that set its contexts apart from the word's others
    examples: list[str]  # The contexts closest to its centroid
    blueprint: list[float]  # Its amplitude on each topic


@dataclass(frozen=True)
class WordSenses:
    senses: list[Sense]  # By falling size
    topic_words: list[list[str]]  # The axes of the blueprints
    centroids: NDArray
    topics: Topics | None  # Only the paper's method needs them to place a context.

    def assign(self, contexts: pl.DataFrame, method: str) -> NDArray[np.intp]:
        """The number of the sense of each tagged context."""
        return nearest(_points(contexts, method, self.topics), self.centroids)


def induce_senses(
    contexts: pl.DataFrame, topics: Topics, method: str, k: int | None, seed: int
) -> tuple[WordSenses, NDArray[np.intp]]:
    """The senses of one word's tagged contexts, and the number of each context's sense."""
    space = topics if method == "paper" else None
    points = _points(contexts, method, space)
    if k or method == "paper":
        centroids = by_k_means(points, k or wordnet_senses(contexts["word"][0]), seed)
    else:
        centroids = _by_meaning(contexts, points, method, seed)
    labels = nearest(points, centroids)

    if method == "paper":
        blueprints = centroids
    else:
        mixes = topics.mixes(contexts["nouns"].to_list())
        blueprints = np.array([mixes[labels == sense].mean(axis=0) for sense in range(len(centroids))])
    senses = describe(contexts, labels, np.linalg.norm(points - centroids[labels], axis=1), blueprints)
    return WordSenses(senses, topics.top_words(WORDS_OF_TOPIC), centroids, space), labels


def wordnet_senses(name: str) -> int:
    """The paper's k. A word with no part of speech has the senses of all."""
    target = Target.named(name)
    classes = [target.pos] if target.pos else PARTS_OF_SPEECH
    return sum(sense_count(target.word, pos) for pos in classes) or SENSES_WITHOUT_WORDNET


def _by_meaning(contexts: pl.DataFrame, points: NDArray, method: str, seed: int) -> NDArray:
    """Linkage splits any word, if only by its uses, so each method also asks whether the meaning varies."""
    if method == "auto":
        return by_linkage(points, seed) if themes_differ(points) else as_one(points)
    centroids = by_linkage_of_encodings(points, seed)
    if "substitutes" not in contexts:
        return centroids
    differ = substitutes_differ(contexts["substitutes"], nearest(points, centroids), contexts["spread"][0])
    return centroids if differ else as_one(points)


def _points(contexts: pl.DataFrame, method: str, topics: Topics | None) -> NDArray:
    if method == "encoder":
        return contexts["encoding"].to_numpy()
    return topics.signatures(contexts["nouns"].to_list()) if topics else context_vectors(contexts)


def describe(contexts: pl.DataFrame, labels: NDArray, distances: NDArray, blueprints: NDArray) -> list[Sense]:
    """Describe the senses of one word's tagged contexts, given each context's distance from its centroid."""
    contexts = contexts.with_columns(sense=labels, distance=distances)
    words = _telling_words(contexts)
    closest = contexts.sort("distance", maintain_order=True).unique(
        "sentence", keep="first", maintain_order=True
    )
    return [
        Sense(
            size=int(np.sum(labels == sense)),
            words=words.filter(sense=sense)["lemma"][:WORDS].to_list(),
            examples=closest.filter(sense=sense)["sentence"][:EXAMPLES].to_list(),
            blueprint=blueprint.tolist(),
        )
        for sense, blueprint in enumerate(blueprints)
    ]


def _telling_words(contexts: pl.DataFrame) -> pl.DataFrame:
    """`sense, lemma` by falling lexicographer's mutual information, counted in contexts."""
    foreign = stop_words(foreign_language(contexts["sentence"]))  # English tags take these for nouns.
    left_out = [*AUXILIARIES, *foreign, *Target.named(contexts["word"][0]).pieces]
    count = pl.col("len")
    expected = count.sum().over("lemma") * pl.col("size") / contexts.height
    return (
        contexts.select("id", "sense", "tokens", size=pl.len().over("sense"))
        .explode("tokens")
        .unnest("tokens")
        .filter(pl.col("pos").is_in(TELLING_TAGS), pl.col("offset").ne_missing(0))
        .with_columns(pl.col("token", "lemma").str.to_lowercase())
        .filter(~pl.any_horizontal(pl.col("token", "lemma").is_in(left_out)))
        .unique(["id", "lemma"])
        .group_by("sense", "size", "lemma")
        .len()
        .with_columns(score=count * (count / expected).log())
        .sort("score", "len", "lemma", descending=[True, True, False])
    )
