"""A context as a vector: what it is about, and which words stand right next to the target."""

import numpy as np
import polars as pl
from scipy import sparse

from structured_topics.text.vectors import Matrix, as_form, unit, word_vectors
from structured_topics.wsi.targets import Target

# These were chosen on the tuning half of SemEval-2010's words.
DECAY = 0.75  # A word counts distance^−DECAY.
OTHER_SENTENCE = 0.5
COMMON = 3e-4  # A word with this share of running text counts half.
KINSHIP = (
    3.0  # A word counts exp(KINSHIP × its cosine with the target): "loan" says more of "bank" than "Tuesday".
)
SLOTS = {-2: 0.5, -1: 1.0, 1: 1.0, 2: 0.5}
WEIGHT_OF_SLOTS = 0.6

# These keep most words of one meaning whole, for under a point on all of SemEval-2010.
MAIN_AXES = 3
LEAST_SPREAD = 0.6
SPREAD_BY_CHANCE = 2  # Divided by the number of contexts, since few always lie along a few axes


def context_vectors(contexts: pl.DataFrame) -> Matrix:
    """A unit vector for each of one word's tagged contexts; zeros for one that has no other word."""
    target = Target.named(contexts["word"][0])
    tokens, vectors, weights = _other_tokens(contexts, target)

    def summed(weight: pl.Expr) -> Matrix:
        values = tokens.select(weight.cast(pl.Float32)).to_series().to_numpy()
        places = (tokens["context"].to_numpy(), tokens["row"].to_numpy())
        return sparse.csr_array((values, places), (contexts.height, len(vectors))) @ vectors

    offset, beside = pl.col("offset"), pl.col("beside")
    nearness = offset.abs().fill_null(1) ** -DECAY * pl.when(~beside).then(OTHER_SENTENCE).otherwise(1)
    theme = summed(nearness * pl.lit(weights).gather("row"))
    slots = [
        summed(pl.when(offset == slot, beside).then(weight).otherwise(0)) for slot, weight in SLOTS.items()
    ]
    return unit(np.hstack([unit(theme), WEIGHT_OF_SLOTS * unit(np.hstack(slots))]))


def themes_differ(vectors: Matrix) -> bool:
    """Whether what contexts are about spreads along its main axes, compared with what all have in common.

    The words beside the target are left out: they tell "years old" from "last year", which is one meaning.
    """
    themes = unit(vectors[vectors.any(axis=1), : vectors.shape[1] // (1 + len(SLOTS))])
    if not len(themes):
        return False
    common = themes.mean(axis=0)
    variances = np.linalg.svd(themes - common, compute_uv=False)[:MAIN_AXES] ** 2 / len(themes)
    return variances.sum() > (LEAST_SPREAD + SPREAD_BY_CHANCE / len(themes)) * (common @ common)


def _other_tokens(contexts: pl.DataFrame, target: Target) -> tuple[pl.DataFrame, Matrix, Matrix]:
    """All tokens but the target, each with its `row` in the vectors and weights of the distinct words."""
    tokens = (
        contexts.select("tokens")
        .with_row_index("context")
        .explode("tokens")
        .unnest("tokens")
        .filter(pl.col("token").is_not_null(), pl.col("offset").ne_missing(0))
        .with_columns(form=as_form(pl.col("token")), lemma=pl.col("lemma").str.to_lowercase())
    )
    words = tokens.select("form", "lemma").unique(maintain_order=True).with_row_index("row")
    own, _ = word_vectors().look_up(target.pieces[-1], target.pieces[-1])
    vectors, weights = np.zeros((words.height, len(own)), np.float32), np.zeros(words.height, np.float32)
    for row, form, lemma in words.iter_rows():
        vectors[row], share = word_vectors().look_up(form, lemma)
        # A second occurrence of the target says nothing of the first.
        weights[row] = 0 if {form, lemma} & {*target.pieces} else COMMON / (COMMON + share)
    kinship = np.exp(KINSHIP * vectors @ own)
    return tokens.join(words, on=["form", "lemma"], maintain_order="left"), vectors, weights * kinship
