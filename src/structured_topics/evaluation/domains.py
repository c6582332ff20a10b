"""The domain that each topic is most like (chapter 12)."""

import polars as pl

from structured_topics.lexicon.members import central_words, distinct_words, for_every_topic, ordered_sum
from structured_topics.text.spelling import folded

LEAST_WORDS = 3
LEAST_SUPPORT = 2.5


def best_domains(members: pl.DataFrame, lexicon: pl.DataFrame) -> pl.DataFrame:
    """`topic, domain, domain_cosine`, for a `lexicon` from `read_domains`.

    A topic is a binary vector over its lower-cased words. A tie goes to the domain that is first in the
    alphabet. The cosine is 0 for a topic that shares no word with the lexicon. The domain is null unless the
    central words bear it out, as one word of a small domain can outweigh all the others.
    """
    weight, cosine = pl.col("weight"), pl.col("domain_cosine")
    members = members.with_columns(folded(pl.col("word").cast(pl.String)))
    words = distinct_words(members)
    topic_norms = words.group_by("topic").agg(topic_norm=pl.len().sqrt())
    domain_norms = lexicon.group_by("domain").agg(domain_norm=ordered_sum(weight**2).sqrt())
    products = words.join(lexicon, on="word").group_by("topic", "domain").agg(ordered_sum(weight))
    cosines = (
        products.join(topic_norms, on="topic")
        .join(domain_norms, on="domain")
        .select("topic", "domain", domain_cosine=weight / (pl.col("topic_norm") * pl.col("domain_norm")))
    )
    best = cosines.sort(cosine, "domain", descending=[True, False]).unique("topic", keep="first")
    rows = for_every_topic(members, best.join(_support(members, lexicon), on=["topic", "domain"], how="left"))
    return rows.select("topic", pl.when("supported").then("domain"), cosine.fill_null(0))


def _support(members: pl.DataFrame, lexicon: pl.DataFrame) -> pl.DataFrame:
    """`topic, domain, supported`. Each central word shares out a support of 1 among its domains."""
    weight = pl.col("weight")
    words = central_words(members).select("topic", "word", size=pl.len().over("topic"))
    listed = lexicon.join(words, on="word", how="semi").with_columns(weight / weight.sum().over("word"))
    least = (pl.first("size") / 2).clip(0, LEAST_SUPPORT)
    supported = (pl.len() >= LEAST_WORDS) & (ordered_sum(weight) >= least)
    return words.join(listed, on="word").group_by("topic", "domain").agg(supported=supported)
