"""Tag and lemmatise English: a look-up for each distinct spelling, then a few rules over whole arrays."""

import enum
import struct
from functools import cache, lru_cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from structured_topics.bundle import bundled
from structured_topics.text.lemmas import CACHED_SPELLINGS, base_form, is_listed, lexicon, tagged_lemmas
from structured_topics.text.tokens import Texts, Tokens, tokenize

Mask = NDArray[np.bool_]
Codes = NDArray[np.int16]

HEADLINE_WORDS = 3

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
_SUBJECTS = frozenset({"i", "we", "they", "he", "she", "who", "you"})
_AFTER_NOUNS = frozenset({"of", "is", "was", "has", "can"})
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
    GUESSED = enum.auto()  # The lexicon lacks it, and its tag comes from its ending.
    GERUND = enum.auto()
    PLURAL = enum.auto()
    AFTER_NOUN = enum.auto()


def tag(texts: Texts) -> pl.DataFrame:
    """A row a token, marks included: `text, sentence, start, end, token, lemma, pos`.

    `text` is the index of the token's text, and `texts[text][start:end]` is the token as written. Sentences
    are numbered through all texts. `pos` is one of `TAGS`. A text's tags do not depend on the other
    texts, and a call has a fixed cost of a few milliseconds, so pass many at once.
    """
    tokens = tokenize(texts)
    tags, opens = tag_tokens(tokens)
    distinct, rows = readings(tokens, tags)
    places = {"text": tokens.text, "sentence": np.cumsum(opens) - 1, "start": tokens.start, "end": tokens.end}
    return pl.DataFrame(places).hstack(distinct[rows])


def tag_tokens(tokens: Tokens) -> tuple[Codes, Mask]:
    """For each token, the index of its tag in `TAGS`, and whether it opens a sentence."""
    described = np.frombuffer(b"".join(map(_describe, tokens.spellings)), np.int16).reshape(-1, 3)
    as_written, as_common, traits = (column.take(tokens.spelling) for column in described.T)
    opens = _opens_sentence(tokens, traits)
    tags = np.where(_capital_is_idle(as_common, traits, opens), as_common, as_written)
    return _correct_by_context(tags, traits, opens), opens


def readings(tokens: Tokens, tags: Codes) -> tuple[pl.DataFrame, NDArray[np.int32]]:
    """The distinct `token, lemma, pos` of some tagged tokens, and each token's row among them."""
    reading = tokens.spelling * len(TAGS) + tags
    seen = np.zeros(len(tokens.spellings) * len(TAGS), np.bool_)
    seen[reading] = True
    spellings, codes = np.divmod(np.flatnonzero(seen), len(TAGS))
    token, pos = pl.Series(tokens.spellings, dtype=pl.String).gather(spellings), pl.Series(TAGS).gather(codes)
    distinct = pl.DataFrame({"token": token, "lemma": tagged_lemmas(token, pos), "pos": pos})
    return distinct, np.cumsum(seen, dtype=np.int32).take(reading) - 1


@cache
def coarse_tag(penn: str) -> str:
    """The one of `TAGS` that a tag of the Penn Treebank belongs to."""
    return next((tag for prefix, tag in _PENN_PREFIXES.items() if penn.startswith(prefix)), "UH")


def _has(traits: Codes, trait: Trait) -> Mask:
    return traits & trait.value != 0


def _among(tags: Codes, *wanted: str) -> Mask:
    return np.logical_or.reduce([tags == TAGS.index(tag) for tag in wanted])


def _follows(mask: Mask, opens: Mask) -> Mask:
    """Whether the token before, in the same sentence, is in the mask."""
    return np.roll(mask, 1) & ~opens


def _precedes(mask: Mask, opens: Mask) -> Mask:
    return np.roll(mask & ~opens, -1)


def _opens_sentence(tokens: Tokens, traits: Codes) -> Mask:
    # A line that goes on in lower case was only wrapped.
    new_line = tokens.opens_line & _has(traits, Trait.CAPITAL)
    return (np.diff(tokens.text, prepend=-1) > 0) | np.roll(_has(traits, Trait.STOP), 1) | new_line


def _capital_is_idle(tags: Codes, traits: Codes, opens: Mask) -> Mask:
    """Common words that owe their capital to the start of a sentence or quotation, or to a headline."""
    capital, common = _has(traits, Trait.CAPITAL), _has(traits, Trait.COMMON)
    content = _among(tags, *OPEN_CLASSES)
    sentence = np.cumsum(opens) - 1
    lower_words = np.bincount(sentence, content & ~capital)
    headline = (lower_words == 0) & (np.bincount(sentence, common) >= HEADLINE_WORDS)
    first = opens | _follows(_has(traits, Trait.QUOTE), opens)
    starts_name = _has(traits, Trait.LISTED_NAME) & content & _precedes(capital, opens)
    return common & (headline[sentence] | (first & ~starts_name))


def _correct_by_context(tags: Codes, traits: Codes, opens: Mask) -> Codes:
    """The lexicon has one tag a spelling: tell "a bear" from "they bear", and "to vote it" from "a vote"."""
    corrected = tags.copy()
    corrected[_is_noun_here(tags, traits, opens)] = TAGS.index("NN")
    corrected[_is_verb_here(tags, traits, opens)] = TAGS.index("VB")
    return corrected


def _is_noun_here(tags: Codes, traits: Codes, opens: Mask) -> Mask:
    verb, adjective = _among(tags, "VB"), _among(tags, "JJ")
    after_determiner = _follows(_has(traits, Trait.DETERMINER), opens)
    after_adjective, after_preposition = (
        _follows(adjective, opens),
        _follows(_among(tags, "IN", "POS"), opens),
    )
    in_phrase = after_determiner | (after_adjective & _follows(after_determiner | after_preposition, opens))
    ends_phrase = ~_precedes(_among(tags, "NN", "NP", "JJ", "CD", "CC", "RB"), opens)
    # "the clustering of" and "machine learning is", but not "a growing number" or "people learning it"
    is_subject_or_head = _precedes(_has(traits, Trait.AFTER_NOUN), opens)
    gerund = _has(traits, Trait.GERUND) & (
        (in_phrase & ends_phrase & ~_precedes(_has(traits, Trait.DETERMINER), opens))
        | (
            _follows(_among(tags, "NN") & ~_has(traits, Trait.PLURAL), opens)
            & _precedes(_among(tags, "."), opens)
        )
        | (is_subject_or_head & ~_follows(verb | _among(tags, "RB"), opens))
    )
    by_lexicon = _has(traits, Trait.MAY_BE_NOUN) & (
        (verb & (after_determiner | after_adjective | after_preposition))
        | (adjective & ends_phrase & (in_phrase | (_has(traits, Trait.GUESSED) & after_preposition)))
    )
    return (verb & gerund) | by_lexicon


def _is_verb_here(tags: Codes, traits: Codes, opens: Mask) -> Mask:
    subject = _has(traits, Trait.SUBJECT) & ~_among(tags, "NP")
    after_subject = _follows(subject | (_among(tags, "RB") & _follows(subject, opens)), opens)
    before_object = _precedes(_has(traits, Trait.DETERMINER) | _among(tags, "PRP"), opens)
    takes_object = before_object & _follows(_among(tags, "TO", "NP", "RB", "WH", "PRP"), opens)
    # "to change things", but not "to school." or "to changes"
    infinitive = (
        _follows(_among(tags, "TO"), opens)
        & ~_has(traits, Trait.PLURAL)
        & _precedes(_among(tags, "NN", "NP", "JJ", "DT", "RB", "WH", "CD", "IN", "TO"), opens)
    )
    return _among(tags, "NN") & _has(traits, Trait.MAY_BE_VERB) & (after_subject | takes_object | infinitive)


@cache
def _names() -> frozenset[str]:
    return frozenset(bundled("resources/names.txt").read_text(encoding="utf-8").split())


@lru_cache(CACHED_SPELLINGS)
def _describe(spelling: str) -> bytes:
    """The index of its tag in mid-sentence, that of its tag if capitals mean nothing, and its traits.

    They are packed as three `Codes`, since a corpus has millions of spellings.
    """
    word = spelling.lower().replace("’", "'")
    tag = _common_tag(word)
    capital = spelling != spelling.lower()
    listed_name = lexicon().get(spelling, "").startswith("NNP")
    acronym = spelling.isupper() and len(spelling) > 1
    name = capital and (tag in OPEN_CLASSES or listed_name or acronym)
    traits = (
        (Trait.CAPITAL, capital),
        (Trait.COMMON, capital and "." not in word and spelling not in _names() and is_listed(word)),
        (Trait.LISTED_NAME, listed_name),
        (Trait.STOP, word in ".!?¶"),
        (Trait.QUOTE, word in "\"'“”‘():—"),
        (Trait.DETERMINER, word in _DETERMINERS),
        (Trait.SUBJECT, word in _SUBJECTS or tag == "MD"),
        (Trait.MAY_BE_NOUN, _may_be_noun(word, tag)),
        (Trait.MAY_BE_VERB, tag == "NN" and _may_be_verb(word)),
        (Trait.GUESSED, word not in lexicon()),
        (Trait.GERUND, word.endswith("ing") and lexicon().get(word, "VBG") == "VBG"),
        (Trait.PLURAL, word.endswith("s") and not word.endswith("ss")),
        (Trait.AFTER_NOUN, word in _AFTER_NOUNS),
    )
    flags = sum([trait for trait, holds in traits if holds])
    return struct.pack("3h", TAGS.index("NP" if name else tag), TAGS.index(tag), flags)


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
        return coarse_tag(penn).replace("NP", "NN")
    if word.endswith("s") and lexicon().get(word[:-1]) == "VB":
        return "VB"
    if "-" in word and not word.endswith("s"):
        return "JJ"
    for tag, suffixes in _SUFFIXES.items():
        if word.endswith(suffixes):
            return tag
    return "NN"


def _may_be_noun(word: str, tag: str) -> bool:
    if word not in lexicon():
        return not word.endswith(("ed", "ing", "ous", "less", "ful"))
    if tag == "JJ":
        return lexicon().get(word + "s") == "NNS"
    return lexicon()[word] in ("VB", "VBP", "VBZ") and base_form(word) not in _AUXILIARIES


def _may_be_verb(word: str) -> bool:
    stem = base_form(word) if word.endswith(("s", "ing")) else word
    participles = (stem.removesuffix("e") + "ed", stem + stem[-1] + "ed", stem.removesuffix("y") + "ied")
    return not _past_forms().isdisjoint(participles)


@cache
def _past_forms() -> frozenset[str]:
    return frozenset(word for word, penn in lexicon().items() if penn in ("VBD", "VBN"))
