"""How well the coherence score tells good topics from bad ones."""

import random
from collections.abc import Iterator

import numpy as np
import polars as pl
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

from benchmarks.harness import DATA, Result
from structured_topics import cluster, read_thesaurus
from structured_topics.bundle import SAMPLES, sample_thesaurus
from structured_topics.evaluation.coherence import LEAST_WORDS, coherence
from structured_topics.experiments.published import CATALOGUE, copies_in, published_models
from structured_topics.lexicon.members import distinct_words
from structured_topics.lexicon.wordnet import entries
from structured_topics.model.imported import read_topics

PUBLISHED = DATA / "published-models"


def spoiled(members: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The topics of 10 or more words that WordNet mostly knows, and the same with a third of them swapped."""
    words = distinct_words(members).sort("topic", "word")
    known = pl.col("word").is_in(entries(words["word"])["word"].implode())
    real = words.filter(pl.len().over("topic") >= LEAST_WORDS, known.mean().over("topic") > 0.5)
    chance, vocabulary = random.Random(0), words["word"].unique(maintain_order=True).to_list()

    def swap(own: list[str]) -> list[str]:
        third, inside = round(len(own) / 3), set(own)
        drawn = chance.sample(vocabulary, min(len(own) + third, len(vocabulary)))
        return chance.sample(own, len(own) - third) + [word for word in drawn if word not in inside][:third]

    topics = real.group_by("topic", maintain_order=True).agg("word")
    swapped = topics.with_columns(word=pl.Series([swap(own) for own in topics["word"].to_list()]))
    return real, swapped.explode("word")


def against_swapped(name: str, models: list[pl.DataFrame]) -> Iterator[Result]:
    pairs = [[coherence(topics)["coherence"].fill_null(0) for topics in spoiled(model)] for model in models]
    real, swapped = (pl.concat(side).to_numpy() for side in zip(*pairs, strict=True))
    note = f"{len(real)} topics"
    paired = np.mean((real > swapped) + (real == swapped) / 2)
    yield Result("AUC, a topic against its own swapped copy", name, float(paired), "", note=note)
    pooled = roc_auc_score(np.repeat([1, 0], len(real)), np.concatenate([real, swapped]))
    yield Result("AUC, a topic against any swapped topic", name, pooled, "", note=note)


def against_people(models: list[pl.DataFrame], human: pl.Series) -> Iterator[Result]:
    """Correlations of each model's mean coherence with its share of interpretable topics in Table 10.3."""
    scores = [coherence(model)["coherence"] for model in models]
    means, fewness = [score.mean() for score in scores], [-len(score) for score in scores]
    rho = spearmanr([human.to_list(), means, fewness], axis=1).statistic
    partial = (rho[0, 1] - rho[0, 2] * rho[1, 2]) / np.sqrt((1 - rho[0, 2] ** 2) * (1 - rho[1, 2] ** 2))
    name = f"{len(models)} published models"
    yield Result("Spearman with people's ratios", name, rho[0, 1], "", "fewer topics", rho[0, 2])
    yield Result("The same, the number of topics held fixed", name, partial, "")


def sample_model(name: str) -> pl.DataFrame:
    thesaurus = read_thesaurus(sample_thesaurus(name))
    return thesaurus.table.select("word", topic=pl.Series(cluster(thesaurus, "chinese-whispers")))


def run(quick: bool) -> Iterator[Result]:
    names = SAMPLES[:1] if quick else SAMPLES
    yield from against_swapped(f"Chinese Whispers on {', '.join(names)}", [sample_model(n) for n in names])
    if quick or not PUBLISHED.is_dir():
        return
    copies = copies_in(PUBLISHED)
    at_hand = [name in copies for name in published_models()]
    thesis = pl.read_csv(CATALOGUE.read_bytes(), separator="\t").filter(at_hand)
    models = [read_topics(path).senses for path in copies.values()]
    smallest = [
        model for model, threshold in zip(models, thesis["threshold"], strict=True) if threshold == 2000
    ]
    yield from against_swapped(f"{len(smallest)} published models at threshold 2000", smallest)
    yield from against_people(models, thesis["interpretable_ratio"])
