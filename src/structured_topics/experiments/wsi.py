"""The paper's Table 1 with our figures beside it, and the two halves of the words."""

from collections.abc import Collection
from itertools import product, repeat
from typing import Any

import numpy as np
import polars as pl

from structured_topics.wsi.scores import PARTS, as_key, mean_score, word_scores

# V-measure for all words, nouns and verbs, then F-score likewise, in per cent.
PUBLISHED = {
    "paper-3": (12.3, 14.6, 9.0, 27.0, 26.7, 27.5),
    "paper-4": (12.6, 15.3, 8.7, 25.6, 25.7, 25.4),
    "paper-5": (12.9, 15.2, 9.6, 25.4, 25.9, 26.2),
    "paper-6": (12.4, 14.4, 9.4, 24.8, 24.1, 25.7),
    "paper-7": (12.5, 14.6, 9.4, 24.8, 24.2, 25.7),
    "paper-8": (13.2, 15.9, 9.2, 25.4, 25.2, 25.7),
    "paper-9": (13.0, 15.5, 9.4, 24.9, 24.3, 25.9),
    "paper-10": (14.0, 16.7, 10.1, 25.9, 25.5, 26.3),
    "most-frequent-sense": (0.0, 0.0, 0.0, 63.5, 57.0, 72.2),
    "random": (4.4, 4.2, 4.6, 31.9, 30.4, 34.1),
}
MEASURES = {"v": "v_measure", "f": "f_score"}
SHARES = ("v_measure", "f_score", "geometric_mean", "precision", "recall")
RANDOM_CLUSTERS = 4


def baselines(gold: pl.DataFrame, seed: int) -> dict[str, pl.DataFrame]:
    draws = np.random.default_rng(seed).integers(RANDOM_CLUSTERS, size=gold.height)
    return {"most-frequent-sense": as_key(gold, np.zeros_like(draws)), "random": as_key(gold, draws)}


def table_one(keys: dict[str, pl.DataFrame], gold: pl.DataFrame, trained: Collection[str]) -> pl.DataFrame:
    """A row a system, in per cent. `trained` are the words that have training data."""
    has_training = pl.col("word").is_in(list(trained))
    parts = PARTS | {
        "nouns_trained": PARTS["nouns"] & has_training,
        "nouns_untrained": PARTS["nouns"] & ~has_training,
    }
    rows = []
    for system, key in keys.items():
        words = word_scores(key, gold)
        scores = {part: mean_score(words.filter(chosen)) for part, chosen in parts.items()}
        published = dict(zip(product(MEASURES, PARTS), PUBLISHED.get(system, repeat(None)), strict=False))
        row: dict[str, Any] = {"system": system, "clusters": words["clusters"].mean()}
        for (letter, measure), (part, score) in product(MEASURES.items(), scores.items()):
            row[f"{letter}_{part}"] = score and 100 * getattr(score, measure)
            if part in PARTS:
                row[f"{letter}_{part}_published"] = published[letter, part]
        rows.append(row)
    return _rounded(rows)


def halves(keys: dict[str, pl.DataFrame], gold: pl.DataFrame, tuning: Collection[str]) -> pl.DataFrame:
    """Each system on the words that the default's settings were chosen on, on the others, and on all."""
    tuned = pl.col("word").is_in(list(tuning))
    rows = []
    for system, key in keys.items():
        words = word_scores(key, gold)
        for half, chosen in {"reporting": ~tuned, "tuning": tuned, "all": PARTS["all"]}.items():
            if score := mean_score(words.filter(chosen)):
                percentages = {name: 100 * getattr(score, name) for name in SHARES}
                rows.append(
                    {"system": system, "half": half, "words": score.words, "clusters": score.clusters}
                    | percentages
                )
    return _rounded(rows)


def tuning_half(gold: pl.DataFrame) -> list[str]:
    """The first, third, fifth and so on of the nouns in alphabetical order, and likewise of the verbs."""
    words = gold.select(pl.col("word").unique().sort())
    return [word for part in ("nouns", "verbs") for word in words.filter(PARTS[part])["word"][::2]]


def _rounded(rows: list[dict[str, Any]]) -> pl.DataFrame:
    return pl.from_dicts(rows, infer_schema_length=None).with_columns(pl.col(pl.Float64).round(1))
