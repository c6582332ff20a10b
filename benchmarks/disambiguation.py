"""Senses in context: agreement with CoarseWSD's senses, and speed, with the default model of wiki-coarse."""

import sys
from collections.abc import Iterator
from functools import partial

import numpy as np
import polars as pl
from sklearn.metrics import adjusted_mutual_info_score

import structured_topics as st
from benchmarks.categorization import paragraphs
from benchmarks.harness import DATA, Result, timed
from structured_topics.categorization import Disambiguator
from structured_topics.files.tables import Column, read_table

SENTENCES = DATA / "senses" / "coarsewsd.tsv.xz"
COLUMNS = [Column("word"), Column("sense"), Column("token", kind="integer"), Column("context")]
THESAURUS = "wiki-coarse"


def run(quick: bool) -> Iterator[Result]:
    if not SENTENCES.is_file():
        print(f"Skipped: {SENTENCES} is missing.", file=sys.stderr)
        return
    model = st.fit(st.read_thesaurus(THESAURUS))
    by_word = read_table(SENTENCES, COLUMNS).sort("word", maintain_order=True).partition_by("word")
    for name, disambiguator in {
        "AMI": model.disambiguator,
        "AMI without the graph": Disambiguator(model.sense_table, None),
    }.items():
        found = {sentences["word"][0]: agreement(disambiguator, sentences) for sentences in by_word}
        words = list(found)
        # The constants were chosen on the first, third, fifth… word.
        for part, chosen in {
            "all words": words,
            "tuning words": words[::2],
            "unseen words": words[1::2],
        }.items():
            note = "" if chosen is words else ", ".join(f"{word} {found[word]:.2f}" for word in chosen)
            yield Result(
                name, f"{THESAURUS}, {part}", np.mean([found[word] for word in chosen]), "", note=note
            )

    texts = paragraphs(2_000 if quick else 20_000)
    length = sum(len(text.split()) for text in texts)
    seconds, table = timed(partial(model.disambiguate, texts))
    note = f"{length / seconds:,.0f} words a second; {len(table):,} have a sense"
    yield Result("all known words", f"{THESAURUS}, {length:,} words", seconds, note=note)


def agreement(disambiguator: Disambiguator, sentences: pl.DataFrame) -> float:
    """The AMI for one word. Occurrences that get no sense are one more group."""
    before = pl.col("context").str.split(" ").list.head("token")
    start = before.list.join("").str.len_chars() + before.list.len()
    targets = sentences.select(gold="sense", text=pl.int_range(pl.len()), start=start.cast(pl.Int64))
    found = disambiguator.disambiguate(sentences["context"], sentences["word"][0])
    answers = targets.join(found, on=["text", "start"], how="left")
    chosen = answers.select(pl.format("{}#{}#{}", "word", "pos", "sense").fill_null("")).to_series()
    return adjusted_mutual_info_score(answers["gold"].to_list(), chosen.to_list())
