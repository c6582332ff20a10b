"""Keys, with a line an instance as `word instance sense`, and their scores as in SemEval-2010 task 14."""

import warnings
from dataclasses import dataclass

import polars as pl
from numpy.typing import NDArray

from structured_topics.errors import InputError, InputWarning, excerpt
from structured_topics.files.layout import Column, Layout, find_layout
from structured_topics.files.streams import PathLike, write_lines
from structured_topics.files.tables import reject

COLUMNS = (
    Column("word", ("lemma", "target", "lexelt")),
    Column("id", ("instance", "instance id", "context id")),
    Column("sense", ("label", "cluster", "sense id")),
)
FROM_FIRST_WEIGHT = r"/[\d.,]+([eE][-+]?\d+)?(\s.*)?$"
INSTANCE = ["word", "id"]
PARTS = {
    "all": pl.lit(True),
    "nouns": pl.col("word").str.ends_with(".n"),
    "verbs": pl.col("word").str.ends_with(".v"),
}


def unspaced(name: pl.Expr) -> pl.Expr:
    """A word or an id as a key holds it, where spaces separate the fields."""
    return name.str.strip_chars().str.replace_all(r"\s+", "_")


def read_key(path: PathLike) -> pl.DataFrame:
    """`word, id, sense`. As in the official scorer, only a line's first label counts, whatever its weight."""
    layout = find_layout(path, COLUMNS)
    batches = list(layout.rows)
    if not any(batch.height for batch in batches):
        raise InputError(f"{path}: the key is empty")
    line = pl.col("cells").list.join(" ").str.strip_chars().alias("text")
    key = pl.concat(batches).select("line", line, **_fields(layout))

    incomplete = pl.any_horizontal(pl.col("word", "id", "sense").fill_null("") == "")
    reject(path, key, incomplete, "{} is not of the form `word instance sense`", pl.col("text"))
    disputed = pl.col("sense") != pl.col("sense").first().over("word", "id")
    reject(path, key, disputed, "the instance {} has another sense further up; keep one line", pl.col("id"))
    return key.select("word", "id", "sense").unique(maintain_order=True)


def _fields(layout: Layout) -> dict[str, pl.Expr]:
    cells = pl.col("cells")
    if not layout.has_header:
        # Lines with several labels or uneven spacing fit no table, and are split at white space.
        filled = cells.list.head(len(COLUMNS)).list.eval(pl.element() != "").list.sum()
        spaced = cells.list.join(" ").str.extract_all(r"\S+")
        cells = pl.when(filled == len(COLUMNS)).then(cells).otherwise(spaced)
    word, instance, labels = (cells.list.get(layout.positions[c.name], null_on_oob=True) for c in COLUMNS)
    sense = labels.str.strip_chars().str.replace(FROM_FIRST_WEIGHT, "")
    return {"word": unspaced(word), "id": unspaced(instance), "sense": sense}


def key_lines(key: pl.DataFrame) -> list[str]:
    return [" ".join(row) for row in key.select("word", "id", "sense").iter_rows()]


def write_key(key: pl.DataFrame, path: PathLike) -> None:
    write_lines(path, key_lines(key))


def as_key(contexts: pl.DataFrame, labels: NDArray) -> pl.DataFrame:
    """`word, id, sense` for contexts and the numbers of their senses. No two words share a sense's name."""
    return contexts.select("word", "id", sense=pl.format("{}#{}", "word", pl.Series(labels)))


@dataclass(frozen=True)
class Score:
    """Means over words. All but `clusters` weigh a word by its instances, and run from 0 to 1."""

    v_measure: float
    f_score: float
    geometric_mean: float
    precision: float
    recall: float
    clusters: float
    words: int
    instances: int


def score(key: pl.DataFrame, gold: pl.DataFrame) -> dict[str, Score | None]:
    """The scores of `all` words, the `nouns` and the `verbs`. Keys are frames of `word, id, sense`."""
    words = word_scores(key, gold)
    return {part: mean_score(words.filter(chosen)) for part, chosen in PARTS.items()}


def mean_score(words: pl.DataFrame) -> Score | None:
    if words.is_empty():
        return None
    weights = pl.col("instances") / pl.col("instances").sum()
    means = words.select(
        (pl.col("v_measure", "f_score", "precision", "recall") * weights).sum().clip(0, 1),
        pl.mean("clusters"),
        pl.sum("instances"),
        words=pl.len(),
    )
    means = means.with_columns(geometric_mean=(pl.col("v_measure") * pl.col("f_score")).sqrt())
    return Score(**means.row(0, named=True))


def word_scores(key: pl.DataFrame, gold: pl.DataFrame) -> pl.DataFrame:
    """A row for each word of the gold key. Its unanswered instances form one more cluster."""
    answers = gold.join(
        key.select(*INSTANCE, cluster="sense"), on=INSTANCE, how="left", maintain_order="left"
    )
    _check_overlap(answers, key.join(gold, on=INSTANCE, how="anti", maintain_order="left"))
    # Each instance knows the sizes of its groups, which turns both measures into sums over instances.
    sizes = answers.select(
        "word",
        "cluster",
        in_word=pl.len().over("word").cast(pl.Float64),
        in_sense=pl.len().over("word", "sense").cast(pl.Float64),
        in_cluster=pl.len().over("word", "cluster").cast(pl.Float64),
        in_both=pl.len().over("word", "sense", "cluster").cast(pl.Float64),
    )
    precision, recall = _pairs_found("in_cluster"), _pairs_found("in_sense")
    words = sizes.group_by("word").agg(
        v_measure=_harmonic_mean(_explained("in_sense", "in_cluster"), _explained("in_cluster", "in_sense")),
        f_score=_harmonic_mean(precision, recall),
        precision=precision,
        recall=recall,
        clusters=pl.col("cluster").n_unique(),
        instances=pl.len(),
    )
    return words.sort("word")


def _explained(group: str, other: str) -> pl.Expr:
    """1 − H(group | other) / H(group): homogeneity for senses given clusters, and else completeness."""
    entropy = (pl.col("in_word") / pl.col(group)).log().sum()
    remaining = (pl.col(other) / pl.col("in_both")).log().sum()
    return pl.when(entropy > 0).then(1 - remaining / entropy).otherwise(1.0)


def _pairs_found(group: str) -> pl.Expr:
    """The share of one key's pairs that the other has too. An instance that is alone pairs with itself."""
    alone_in_both = (pl.col("in_sense") == 1) & (pl.col("in_cluster") == 1)
    hits = (pl.col("in_both") - 1) / 2 + alone_in_both
    return hits.sum() / ((pl.col(group) - 1) / 2 + (pl.col(group) == 1)).sum()


def _harmonic_mean(a: pl.Expr, b: pl.Expr) -> pl.Expr:
    return pl.when(a + b > 0).then(2 * a * b / (a + b)).otherwise(0.0)


def _check_overlap(answers: pl.DataFrame, unknown: pl.DataFrame) -> None:
    unanswered = answers.filter(pl.col("cluster").is_null())
    if unanswered.height == answers.height:
        raise InputError("the key answers no instance of the gold key; both must use the same words and ids")
    for instances, message in (
        (unanswered, "instances with no answer count as one more cluster of their word"),
        (unknown, "instances that the gold key lacks are not scored"),
    ):
        if instances.height:
            first = excerpt(" ".join(instances.select(INSTANCE).row(0)))
            warnings.warn(f"{message}: {instances.height:,}, such as {first}", InputWarning, stacklevel=3)
