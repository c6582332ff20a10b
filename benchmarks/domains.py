"""How well the embedded domain lexicon agrees with a sample of BabelDomains."""

import random
import zlib
from collections.abc import Iterator

import polars as pl

from benchmarks.harness import DATA, Result
from structured_topics.bundle import bundled
from structured_topics.evaluation.domains import best_domains
from structured_topics.lexicon.domains import read_domains
from structured_topics.text.spelling import folded

SAMPLE = DATA / "domains" / "babeldomains-part.tsv"
TOPIC_SIZES = (10, 20, 50)
TOPICS_PER_DOMAIN = 100


def half_of_sample(held_out: bool) -> pl.DataFrame:
    """`synset, domain, word`. The lexicon's roots were revised with sight of the other half alone."""
    sample = pl.read_csv(SAMPLE, separator="\t", quote_char=None)
    odd = pl.Series([zlib.crc32(synset.encode()) % 2 == 1 for synset in sample["synset"]])
    half = sample.filter(odd == held_out).with_columns(word=pl.col("lemmas").str.split(" "))
    return half.explode("word").select("synset", "domain", folded(pl.col("word")))


def drawn_topics(sample: pl.DataFrame, size: int) -> pl.DataFrame:
    """Topics of one domain's words, drawn at random; all its words where it has fewer than `size`."""
    chance = random.Random(0)
    vocabularies = sample.group_by("domain").agg(pl.col("word").unique().sort()).sort("domain")
    topics = [
        (domain, chance.sample(words, min(size, len(words))))
        for domain, words in vocabularies.iter_rows()
        for _ in range(TOPICS_PER_DOMAIN)
    ]
    return pl.DataFrame(topics, ["domain", "word"], orient="row").with_row_index("topic").explode("word")


def agreement(topics: pl.DataFrame, lexicon: pl.DataFrame) -> pl.DataFrame:
    """`domain, right, mapped`: the shares of a domain's topics that map to it, and to any domain."""
    found = best_domains(topics, lexicon).select("topic", found="domain")
    judged = topics.select("topic", "domain").unique().join(found, on="topic")
    right = pl.col("found").eq_missing(pl.col("domain"))
    shares = {"right": right.mean(), "mapped": pl.col("found").is_not_null().mean(), "topics": pl.len()}
    return judged.group_by("domain").agg(**shares).sort("right", "domain")


def by_topic(sample: pl.DataFrame, lexicon: pl.DataFrame, name: str) -> Iterator[Result]:
    for size in TOPIC_SIZES:
        domains = agreement(drawn_topics(sample, size), lexicon)
        weak = [f"{domain} {right:.2f}" for domain, right, *_ in domains.rows() if right < 0.8]
        note = f"mean of {domains.height} domains; under 0.8: {'; '.join(weak)}"
        mean = domains.select(pl.mean("right")).item()
        yield Result(f"Topics of {size} words in their domain", name, mean, "", note=note)


def run(quick: bool) -> Iterator[Result]:
    if not SAMPLE.exists():
        return
    lexicon = read_domains(bundled("resources/domains.tsv.xz"))
    held_out = half_of_sample(held_out=True)
    yield from by_topic(held_out, lexicon, "held-out half")
    if not quick:
        yield from by_topic(half_of_sample(held_out=False), lexicon, "seen half")
