"""Categorization: its quality on labelled texts, and its speed on one of the thesis's models."""

import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import polars as pl
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.harness import DATA, Result, in_subprocess, timed
from structured_topics.categorization import METHODS, Categorizer
from structured_topics.experiments.categorization import (
    by_class,
    by_method,
    outcomes,
    read_labelled,
    read_members,
)
from structured_topics.files.tables import Column, read_batches

LABELLED = DATA / "categorization"
WHOLE_MODEL = DATA / "published-models" / "CWddt-wiki-n200-380k-v3-closure-f0-e0_0.csv.xz"
WHOLE = "CW wiki-n200 f0"
SHORT_TEXT = "Marcus is cooking chicken with rice"
# The default's constants were chosen on the first, third, fifth… text of each class.
UNSEEN = pl.int_range(pl.len()) % 2 == 1
TINY, GIANT = 20, 3000
PROGRAM = (sys.executable, "-m", "structured_topics")


def run(quick: bool) -> Iterator[Result]:
    if not LABELLED.is_dir():
        print(f"Skipped: {LABELLED} is missing.", file=sys.stderr)
        return
    chosen, whole = read_members(LABELLED / "topics.csv"), read_members(WHOLE_MODEL)
    labelled = read_labelled(LABELLED / "texts.tsv", LABELLED / "classes.tsv", chosen["topic"].unique())
    found = outcomes(chosen, labelled)
    yield from quality(found, "11 topics, all texts")
    yield from quality(found.filter(UNSEEN.over("method", "class")), "11 topics, unseen half")
    yield from crowding(whole, outcomes(whole, labelled, ["default"] if quick else list(METHODS)))
    yield from calibration(whole, labelled.filter(UNSEEN.over("class")))
    yield from speed(whole, paragraphs(2_000 if quick else 20_000))
    if not quick:
        yield whole_command()


def quality(found: pl.DataFrame, name: str) -> Iterator[Result]:
    for method, ndcg, first in by_method(by_class(found)).select("method", "ndcg", "first").rows():
        yield Result(f"nDCG, {method}", name, ndcg, "", note=f"right topic first for {first:.1%}")


def crowding(members: pl.DataFrame, found: pl.DataFrame) -> Iterator[Result]:
    sizes = members.group_by(first_topic="topic").len()
    yield from quality(found, f"all {sizes.height} topics of {WHOLE}")
    yield from quality(found.filter(UNSEEN.over("method", "class")), f"all topics of {WHOLE}, unseen half")
    winners = found.join(sizes, on="first_topic", how="left", maintain_order="left")
    for kind, among in {
        f"under {TINY}": pl.col("len") < TINY,
        f"over {GIANT}": pl.col("len") > GIANT,
    }.items():
        share = among.fill_null(False).mean()
        note = f"{sizes.select(share).item():.1%} of the topics"
        for method, won in winners.group_by("method", maintain_order=True).agg(share).rows():
            yield Result(f"first topic has {kind} senses, {method}", WHOLE, 100 * won, "%", note=note)


def calibration(members: pl.DataFrame, labelled: pl.DataFrame) -> Iterator[Result]:
    first = Categorizer(members, members).rank(labelled["text"], top=1, reasons=True)
    judged = first.select(pl.col("score").fill_null(0), right=first["topic"].eq_missing(labelled["topic"]))
    bands = judged.group_by(band=(pl.col("score") * 4).floor() / 4).agg(pl.mean("score", "right"), pl.len())
    for band, score, right, count in bands.sort("band").rows():
        step, note = f"first topic right at a score from {band}", f"{count} texts, mean score {score:.2f}"
        yield Result(step, f"{WHOLE}, unseen half", 100 * right, "%", note=note)


def paragraphs(count: int) -> list[str]:
    texts: list[str] = []
    for rows in read_batches(DATA / "corpora" / "enwiki-2015.tsv.xz", [Column("paragraph")]):
        texts += rows["paragraph"].to_list()
        if len(texts) >= count:
            break
    return texts[:count]


def speed(members: pl.DataFrame, texts: list[str]) -> Iterator[Result]:
    documents = members.group_by("topic").agg(pl.col("word").str.join(" "))
    vectorizer = TfidfVectorizer()
    fitting, topics = timed(lambda: vectorizer.fit_transform(documents["word"]).T.tocsr())
    peer, _ = timed(lambda: vectorizer.transform(texts) @ topics, 3)
    batch = f"{WHOLE}, {len(texts):,} paragraphs"
    categorizer = Categorizer(members, documents)
    for method in METHODS:
        short = partial(categorizer.categorize, [SHORT_TEXT], method=method)
        yield Result(f"build the index, {method}", WHOLE, timed(short)[0], "s", "scikit-learn", fitting)
        yield Result(f"one short text, {method}", WHOLE, 1000 * timed(short, 20)[0], "ms")
        calls: dict[str, Callable[..., object]] = {"table": categorizer.rank}
        if method == "default":
            calls["table with words"] = partial(categorizer.rank, words=True)
            calls["Python objects with words"] = categorizer.categorize
        for name, call in calls.items():
            seconds, _ = timed(partial(call, texts, method=method), 3 if method == "default" else 1)
            note = "the peer gives scores alone, and no ranking or words"
            yield Result(f"top 3 as {name}, {method}", batch, seconds, "s", "scikit-learn", peer, note=note)


def whole_command() -> Result:
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder) / "model"
        in_subprocess([*PROGRAM, "import", WHOLE_MODEL, "-o", model])
        usage = in_subprocess([*PROGRAM, "categorize", model, SHORT_TEXT])
    return Result("structured-topics categorize", WHOLE, usage.seconds, note=f"{usage.gigabytes:.2f} GB")
