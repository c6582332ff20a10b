"""A few topics of a model to show to a reader."""

import polars as pl

from structured_topics.annotations.sheets import sample
from structured_topics.model.listing import listing
from structured_topics.model.model import Model, load
from structured_topics.reporting.comparison import Comparison


def richest(comparison: Comparison) -> Model:
    """The model with the most coherent topics."""
    models = comparison.models.sort("coherent_topics", descending=True, nulls_last=True, maintain_order=True)
    return load(comparison.folders[models["model"][0]].path)


def good_topics(model: Model, count: int) -> pl.DataFrame:
    """Coherent topics, one of each domain before a second of any.

    The large and pure come first, above all where WordNet and the IS-A table agree on a label.
    """
    confirmed = pl.col("wordnet_labels").list.set_intersection("isa_labels").list.len() > 0
    merit = ("coherent", confirmed, pl.col("coherence") * pl.col("words").list.len().sqrt())
    ranked = model.topic_table.sort(merit, descending=True, nulls_last=True, maintain_order=True)
    return ranked.sort(~pl.col("coherent"), pl.row_index().over("domain"), maintain_order=True).head(count)


def random_topics(model: Model, count: int) -> pl.DataFrame:
    """The start of the model's sheet."""
    return sample(model.topic_table, model.seed).head(count)


def showcase(comparison: Comparison, count: int) -> str:
    model = richest(comparison)
    topics = good_topics(model, count)
    if topics.is_empty():
        return "No model has any topics.\n"
    return f"Some of the best topics of {model.name}:\n\n{listing(topics)}"
