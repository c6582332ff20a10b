"""Labels from an IS-A table (section 8.2)."""

from collections.abc import Iterator, Sequence

import polars as pl

from structured_topics.labeling.best_labels import check_strategy, top_labels
from structured_topics.lexicon.isa import IsaTable, isa_hypernyms
from structured_topics.lexicon.members import distinct_words
from structured_topics.text.spelling import folded, singular_among

ISA_STRATEGIES = ("plain", "counts", "tfidf", "counts-tfidf")
SHORTLIST = 100
VOTES_IN_BATCH = 500_000


def isa_labels(members: pl.DataFrame, isa: IsaTable, strategy: str = "counts-tfidf") -> pl.DataFrame:
    """`topic, labels`: the three hypernyms that score highest over a topic's words.

    A word gives each hypernym 1, or with "counts" the pair's count. With "tfidf" the sums are multiplied by
    the hypernym's inverse document frequency, a document being a topic's best 100 hypernyms.
    """
    check_strategy(strategy, ISA_STRATEGIES)
    return labels_by_strategy(members, isa, [strategy])[strategy]


def labels_by_strategy(
    members: pl.DataFrame, isa: IsaTable, strategies: Sequence[str]
) -> dict[str, pl.DataFrame]:
    words = distinct_words(members)
    terms = {strategy: "count" if "counts" in strategy else "words" for strategy in strategies}
    shortlists = _shortlists(words, isa_hypernyms(words["word"], isa), set(terms.values()))

    def labels(strategy: str) -> pl.DataFrame:
        ranked = shortlists[terms[strategy]]
        if "tfidf" in strategy:
            ranked = _by_tfidf(ranked, terms[strategy], words["topic"].n_unique())
        return top_labels(members, ranked.filter(pl.struct("topic", "singular").is_first_distinct()))

    return {strategy: labels(strategy) for strategy in strategies}


def _shortlists(words: pl.DataFrame, pairs: pl.DataFrame, terms: set[str]) -> dict[str, pl.DataFrame]:
    """For each term, the best hypernyms of each topic in order, with their `name` and `singular`."""
    # A large model casts tens of millions of votes, so hypernyms go by their place in the alphabet.
    names = pairs.select(name=pl.col("hypernym").unique().sort()).with_row_index("hypernym")
    numbered = pairs.rename({"hypernym": "name"}).join(names, on="name").drop("name")
    batches = [{term: _best(totals, term) for term in terms} for totals in _totals(words, numbered)]
    best = {term: pl.concat(batch[term] for batch in batches) for term in terms}
    return {term: _spelled(best[term], names) for term in terms}


def _totals(words: pl.DataFrame, pairs: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """`topic, hypernym, words, count`, a batch of whole topics at a time to bound the memory."""
    choices = pairs.group_by("word").agg("hypernym", "count")
    voters = words.join(choices.select("word").with_row_index("row"), on="word").sort("topic")
    cast = choices["count"].list.len().gather(voters["row"]).cast(pl.Int64).cum_sum()
    batched = voters.with_columns(batch=cast // VOTES_IN_BATCH).with_columns(pl.min("batch").over("topic"))
    for batch in batched.partition_by("batch") or [batched]:
        votes = choices.drop("word")[batch["row"]].with_columns(batch["topic"]).explode("hypernym", "count")
        yield votes.group_by("topic", "hypernym").agg(words=pl.len(), count=pl.sum("count"))


def _best(totals: pl.DataFrame, term: str) -> pl.DataFrame:
    """Each topic's shortlist by `term`. A tie goes by the other total, and then by the alphabet."""
    other = "words" if term == "count" else "count"
    contenders = totals.filter(pl.col(term) >= pl.col(term).top_k(SHORTLIST).min().over("topic"))
    ranked = contenders.sort(term, other, "hypernym", descending=[True, True, False])
    return ranked.filter(pl.int_range(pl.len()).over("topic") < SHORTLIST)


def _by_tfidf(shortlist: pl.DataFrame, term: str, topics: int) -> pl.DataFrame:
    """Ties keep the shortlist's order, which decides alone in a model of one topic."""
    idf = (topics / pl.len().over("hypernym")).log()
    return shortlist.sort(pl.col(term) * idf, descending=True, maintain_order=True)


def _spelled(shortlist: pl.DataFrame, names: pl.DataFrame) -> pl.DataFrame:
    """Patterns find "cities", "city" and "City" alike. They get one `singular`, so that one is a label."""
    listed = names.join(shortlist, on="hypernym", how="semi")
    forms = listed.select(folded(pl.col("name"))).to_series()
    spelled = listed.with_columns(singular=singular_among(forms, forms).fill_null(forms).rank("dense"))
    return shortlist.join(spelled, on="hypernym", maintain_order="left")
