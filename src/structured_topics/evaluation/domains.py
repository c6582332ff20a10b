"""The domain that each topic is most like (chapter 12)."""

import polars as pl

from structured_topics.lexicon.members import distinct_words, for_every_topic, ordered_sum
from structured_topics.text.spelling import folded


def best_domains(members: pl.DataFrame, lexicon: pl.DataFrame) -> pl.DataFrame:
    """`topic, domain, domain_cosine`, for a `lexicon` from `read_domains`.

    A topic is a binary vector over its lower-cased words. A tie goes to the domain that is first in the
    alphabet. A topic that shares no word with the lexicon has no domain, and a cosine of 0.
    """
    weight, cosine = pl.col("weight"), pl.col("domain_cosine")
    words = distinct_words(members.with_columns(folded(pl.col("word").cast(pl.String))))
    topic_norms = words.group_by("topic").agg(topic_norm=pl.len().sqrt())
    domain_norms = lexicon.group_by("domain").agg(domain_norm=ordered_sum(weight**2).sqrt())
    products = words.join(lexicon, on="word").group_by("topic", "domain").agg(ordered_sum(weight))
    cosines = (
        products.join(topic_norms, on="topic")
        .join(domain_norms, on="domain")
        .select("topic", "domain", domain_cosine=weight / (pl.col("topic_norm") * pl.col("domain_norm")))
    )
    best = cosines.sort(cosine, "domain", descending=[True, False]).unique("topic", keep="first")
    return for_every_topic(members, best).with_columns(cosine.fill_null(0))
