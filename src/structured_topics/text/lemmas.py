"""The lemmatiser: simplemma's dictionaries, whose English answers are checked against Brill's lexicon."""

from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.metadata import distribution
from pathlib import Path

import polars as pl

from structured_topics.text.spelling import regular_singular

CACHED_SPELLINGS = 1 << 18

# simplemma knows no tags, and takes these past forms for words of their own or of another verb.
_PAST_FORMS = """
bade:bid bent:bend bit:bite bore:bear born:bear bound:bind broke:break drunk:drink felt:feel gone:go
ground:grind left:leave lit:light rose:rise shot:shoot slew:slay thought:think won:win
"""
_IRREGULAR_VERBS = dict(pair.split(":") for pair in _PAST_FORMS.split())
_NOUN_ENDINGS = ("al", "ant", "ase", "ent", "er", "ide", "ing", "ion", "ism", "ist", "ite", "oid", "or")


@cache
def lexicon() -> dict[str, str]:
    """Brill's most frequent Penn tag of 94,000 spellings. Importing TextBlob for it would take seconds."""
    path = Path(str(distribution("textblob").locate_file("textblob/en/en-lexicon.txt")))
    lines = path.read_text(encoding="utf-8").splitlines()
    return dict(line.split()[:2] for line in lines if not line.startswith(";;;"))


def is_listed(word: str) -> bool:
    """Whether the lexicon has this lower-case word or its lemma."""
    return word in lexicon() or base_form(word) in lexicon()


def lemmas(spellings: Iterable[str], language: str | None = "en") -> pl.Series:
    """The dictionary form of each spelling in lower case, without regard to its context.

    `language` is one of `languages()`. With None, the spellings are only put in lower case.
    """
    return pl.Series([_untagged_lemma(spelling, language) for spelling in spellings], dtype=pl.String)


def tagged_lemmas(spellings: pl.Series, tags: pl.Series) -> pl.Series:
    """The dictionary form of each English spelling with its tag. A name stays as it is written."""
    plain = spellings.str.replace_all("’", "'", literal=True)
    found = plain.zip_with(tags == "NP", plain.str.to_lowercase())
    for tag, lemma in (("NN", singular), ("VB", base_form)):
        rows = (tags == tag).arg_true()
        found.scatter(rows, pl.Series(list(map(lemma, found.gather(rows).to_list())), dtype=pl.String))
    return found


@lru_cache(CACHED_SPELLINGS)
def singular(word: str) -> str:
    """The singular of an English noun in lower case. "news", "physics" and "training" stay as they are."""
    listed = lexicon().get(word)
    if listed not in ("NNS", "VBZ") and (listed or not word.endswith(("s", "men", "ae", "i", "a"))):
        return word
    if word.endswith("ves"):  # simplemma reads "leaves" and "lives" as verbs.
        nouns = _from_dictionary(word, "en"), word[:-3] + "f", word[:-3] + "fe"
        return next(filter(_is_noun, nouns), nouns[0])
    if not listed and lexicon().get(word.capitalize()) == "NNP":  # Jones, Texas
        return word
    found = _from_dictionary(word, "en")
    return found if listed or found != word else regular_singular(word, _looks_like_noun) or word


@lru_cache(CACHED_SPELLINGS)
def base_form(word: str) -> str:
    """The infinitive of an English verb in lower case."""
    found = _IRREGULAR_VERBS.get(word) or _from_dictionary(word, "en")
    # The dictionary has old spellings, such as "sweare", "playe" and "travell".
    is_old = found != word and found.endswith(("e", "k", found[-2:-1])) and found not in lexicon()
    return found[:-1] if is_old and _is_inflected(found[:-1], found) else found


def _is_inflected(verb: str, longer: str) -> bool:
    """Whether the lexicon speaks for a verb such as "play" rather than a longer one such as "playe"."""
    listed = lexicon().get(verb, "")
    return listed.startswith("VB") or (
        bool(listed) and verb + "s" in lexicon() and longer + "s" not in lexicon()
    )


def _is_noun(word: str) -> bool:
    return lexicon().get(word) == "NN"


def _looks_like_noun(word: str) -> bool:
    """No dictionary has "monomials" or "embeddings", but an unknown "nodejs" is no plural."""
    return _is_noun(word) or word.endswith(_NOUN_ENDINGS)


@lru_cache(CACHED_SPELLINGS)
def _untagged_lemma(spelling: str, language: str | None) -> str:
    word = spelling.lower().replace("’", "'")
    if language is None:
        return word
    if language != "en":
        return _from_dictionary(spelling, language)  # A German noun is known by its capital.
    return base_form(word) if lexicon().get(word) in ("VBD", "VBG", "VBN", "VBP") else singular(word)


def _from_dictionary(word: str, language: str) -> str:
    import simplemma  # Commands that lemmatise nothing are spared its import.

    return simplemma.lemmatize(word, lang=language).lower() if word else word
