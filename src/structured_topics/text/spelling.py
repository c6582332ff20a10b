"""The spellings that count as one word, whatever their case and number."""

from collections.abc import Callable

import polars as pl

# WordNet's rules for regular plurals, the likeliest first.
PLURAL_ENDINGS = (
    ("ies", "y"),
    ("sses", "ss"),
    ("s", ""),
    ("ses", "s"),
    ("xes", "x"),
    ("zes", "z"),
    ("ches", "ch"),
    ("shes", "sh"),
    ("men", "man"),
)


def folded(word: pl.Expr) -> pl.Expr:
    """In lower case, with spaces between the parts of a compound. "STRASSE" is "Straße"."""
    return word.str.to_lowercase().str.replace_many({"_": " ", "\xa0": " ", "ß": "ss"})


def regular_singular(word: str, is_noun: Callable[[str], bool]) -> str | None:
    """The noun of which a word in lower case is the regular plural, if there is one."""
    return next(filter(is_noun, _possible_singulars(word)), None)


def singular_among(words: pl.Series, nouns: pl.Series) -> pl.Series:
    """For each folded word, the one of these nouns that it is the regular plural of, or null."""
    plurals = words.filter(words.str.contains("(s|men)$")).unique()
    possible = [singular for word in plurals.to_list() for singular in _possible_singulars(word)]
    is_noun = set(nouns.filter(nouns.is_in(possible)).to_list() if possible else ()).__contains__
    singulars = pl.Series([regular_singular(word, is_noun) for word in plurals.to_list()], dtype=pl.String)
    return words.replace_strict(plurals, singulars, default=None, return_dtype=pl.String)


def _possible_singulars(word: str) -> list[str]:
    # Without these limits, "Ross" would be a plural and so would most acronyms that end in S.
    if len(word) <= 3 or word.endswith("ss"):
        return []
    return [word.removesuffix(plural) + end for plural, end in PLURAL_ENDINGS if word.endswith(plural)]
