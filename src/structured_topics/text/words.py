"""What a spelling says about its tag and lemma, before its context is seen."""

import enum
from functools import cache, lru_cache

from structured_topics.bundle import bundled
from structured_topics.text.lemmas import CACHED_SPELLINGS, base_form, is_listed, lexicon
from structured_topics.text.lemmas import lemma as lemma

# Penn tags, with one tag for all forms of a class and the thesis's NP for names. "." is any mark.
TAGS = ("NN", "NP", "VB", "JJ", "RB", "CD", "DT", "IN", "CC", "PRP", "MD", "TO", "POS", "WH", "UH", ".")
NOUNS = ("NN", "NP")
OPEN_CLASSES = ("NN", "NP", "VB", "JJ", "RB")

_PENN_PREFIXES = {
    **{"NNP": "NP", "PRP$": "DT", "PDT": "DT", "EX": "PRP", "RP": "IN", "W": "WH", "FW": "NN"},
    **{tag: tag for tag in TAGS},
}
_SUFFIXES = {
    "RB": ("ly",),
    "VB": ("ing", "ed", "ize", "izes", "ise", "ify"),
    "JJ": ("able", "al", "ful", "ible", "ic", "ish", "ive", "less", "ous"),
}
_DETERMINERS = frozenset({"a", "an", "the", "its", "their", "our", "my", "your", "his", "every"})
_SUBJECTS = frozenset({"i", "we", "they", "he", "she", "who"})
_AUXILIARIES = frozenset({"be", "have", "do"})


class Trait(enum.IntFlag):
    """The facts about a spelling that the rules of context ask for."""

    CAPITAL = enum.auto()
    COMMON = enum.auto()  # A capitalised spelling of what is mostly written in lower case.
    LISTED_NAME = enum.auto()
    STOP = enum.auto()
    QUOTE = enum.auto()
    DETERMINER = enum.auto()
    SUBJECT = enum.auto()
    MAY_BE_NOUN = enum.auto()
    MAY_BE_VERB = enum.auto()


@cache
def _names() -> frozenset[str]:
    return frozenset(bundled("resources/names.txt").read_text(encoding="utf-8").split())


@lru_cache(CACHED_SPELLINGS)
def describe(spelling: str) -> tuple[int, int, int]:
    """The index of its tag in mid-sentence, that of its tag if capitals mean nothing, and its traits."""
    word = spelling.lower().replace("’", "'")
    tag = _common_tag(word)
    capital = spelling != spelling.lower()
    listed_name = lexicon().get(spelling, "").startswith("NNP")
    acronym = spelling.isupper() and len(spelling) > 1
    name = capital and (tag in OPEN_CLASSES or listed_name or acronym)
    traits = {
        Trait.CAPITAL: capital,
        Trait.COMMON: capital and "." not in word and spelling not in _names() and is_listed(word),
        Trait.LISTED_NAME: listed_name,
        Trait.STOP: word in ".!?¶",
        Trait.QUOTE: word in "\"'“”‘():—",
        Trait.DETERMINER: word in _DETERMINERS,
        Trait.SUBJECT: word in _SUBJECTS or tag == "MD",
        Trait.MAY_BE_NOUN: _may_be_noun(word, tag),
        Trait.MAY_BE_VERB: tag == "NN" and _may_be_verb(base_form(word)),
    }
    flags = sum(trait.value for trait, holds in traits.items() if holds)
    return TAGS.index("NP" if name else tag), TAGS.index(tag), flags


def _common_tag(word: str) -> str:
    if word.endswith("n't"):
        return "MD"
    if word == "that":  # As a preposition it would make a noun of the verb in "laws that require".
        return "WH"
    if not any(map(str.isalpha, word)):
        return "CD" if word[0].isdigit() else "."
    if word[0].isdigit():
        return "CD"
    if penn := lexicon().get(word):
        tag = next((tag for prefix, tag in _PENN_PREFIXES.items() if penn.startswith(prefix)), "UH")
        return "NN" if tag == "NP" else tag
    if "-" in word and not word.endswith("s"):
        return "JJ"
    return next((tag for tag, suffixes in _SUFFIXES.items() if word.endswith(suffixes)), "NN")


def _may_be_noun(word: str, tag: str) -> bool:
    if tag == "JJ":
        return lexicon().get(word + "s") == "NNS"
    return lexicon().get(word) in ("VB", "VBP", "VBZ") and base_form(word) not in _AUXILIARIES


def _may_be_verb(word: str) -> bool:
    participles = (word.removesuffix("e") + "ed", word + word[-1] + "ed", word.removesuffix("y") + "ied")
    return any(lexicon().get(participle) in ("VBD", "VBN") for participle in participles)
