"""The spellings that lexicons treat as one word."""

import polars as pl

from structured_topics.text.spelling import PLURAL_ENDINGS
from structured_topics.text.spelling import folded as folded


def singulars(word: pl.Expr) -> list[pl.Expr]:
    """What a folded word would be the plural of by each rule; null where the rule does not apply."""
    # Without these limits, "Ross" would be a plural and so would most acronyms that end in S.
    may_be_plural = (word.str.len_bytes() > 3) & ~word.str.ends_with("ss")
    return [
        pl.when(may_be_plural & word.str.ends_with(plural)).then(word.str.strip_suffix(plural) + singular)
        for plural, singular in PLURAL_ENDINGS
    ]
