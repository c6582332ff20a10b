"""IS-A pairs from Hearst's (1992) patterns in English (thesis 4.2).

Each token becomes one letter, so that a pattern is a regular expression and a match's offsets are tokens.
"""

import re
from collections.abc import Iterator

import numpy as np
import polars as pl
from numpy.typing import NDArray

from structured_topics.text.phrases import ADJECTIVE_TAGS, COMMON_NOUN_TAGS, LINKS, NAME_TAGS
from structured_topics.thesaurus.build.corpus import Corpus
from structured_topics.thesaurus.build.entries import Mentions

# A plural common noun is N, and any other token is a full stop.
_TAG_LETTERS = {
    "n": COMMON_NOUN_TAGS,
    "P": NAME_TAGS,
    "j": (*ADJECTIVE_TAGS, "CD", "NUM"),
    "d": ("DT", "DET"),
    "r": ("RB", "ADV"),
}
_WORD_LETTERS = {
    ",": (",",),
    "(": ("(",),
    ")": (")",),
    "&": ("and", "or"),
    "s": ("such",),
    "a": ("as",),
    "i": ("include", "including", "like", "especially", "particularly", "notably"),
    "o": ("other",),
    "b": ("be",),
    "1": ("a", "an"),
    "f": ("of",),
    "k": ("type", "kind", "sort", "form", "species", "genus", "variety"),
    "j": tuple(link for link in LINKS if link != "of"),  # Parts of names, not titles
    "w": ("who", "which", "that", "in", "from", "on", "base", "locate", "."),  # What ends an apposition
    "^": ("",),  # Between sentences
}

_PHRASE = rb"[d1]?[jnNP]{0,5}[nNP](?:(?<=P)fP{1,3})?"
_LIST = rb"(?P<hyponyms>%b(?:(?:,%b){0,30},?&%b)?)(?![jnNP])" % (_PHRASE, _PHRASE, _PHRASE)
_NAMES = rb"(?P<hyponyms>P{1,4}(?:(?:,P{1,4}){0,30},?&P{1,4})?)(?![jnNP])"
_CLASS = rb"[jrP]{0,4}(?:kf)?[jnP]{0,4}(?P<hypernym>n)"
_ASIDE = rb"(?:\([^()^]{0,40}\))?"
_PATTERNS = (
    rb"(?P<hypernym>[nN])[,(]?sa" + _LIST,  # instruments such as guitars and flutes
    rb"(?P<hypernym>N)[,(]?r?i" + _LIST,  # instruments, including guitars
    rb"s[jn]{0,3}(?P<hypernym>N)a" + _LIST,  # such instruments as guitars
    rb"(?P<hyponyms>[nNP](?:,%b){0,30}),?&o[jnP]{0,3}(?P<hypernym>N)(?!f)"
    % _PHRASE,  # … and other instruments
    # The guitar (…) is a (type of) string instrument
    rb"\^(?P<hyponyms>%b)%bbr?1%b(?![jnNPfk])" % (_PHRASE, _ASIDE, _CLASS),
    rb"\^d?P{0,3}(?P<hyponyms>P)%bbdj%b(?![jnNPfk])" % (_ASIDE, _CLASS),  # Lagos is the largest city
    rb"(?P<hyponyms>P),1%b[,w)]" % _CLASS,  # Everton, an English football club,
)
_TITLE = re.compile(rb"(?<=[djnP])(?P<hypernym>[nN])" + _NAMES)  # the guitarist Jimi Hendrix
_PLACE = re.compile(rb"(?<=[djP])(?P<hypernym>[nN])f" + _NAMES)  # the city of Lagos
_PLACES = (
    "city", "town", "village", "port", "suburb", "borough", "district", "county", "province", "region",
    "state", "kingdom", "republic", "island", "month",
)  # fmt: skip
# Brahms is Johannes Brahms, but Africa is not South Africa.
_FIRST_WORDS_OF_PLACES = (
    r"^(North|South|East|West|Central|New|Great|United|Lake|Mount|Port|Fort|San|St\.?)(ern)?"
)
_HEAD = re.compile(rb"[nN](?![jnNP])|P(?![jnNP]|fP)")


def isa_pairs(corpus: Corpus, mentions: Mentions, entries: pl.Series) -> pl.DataFrame:
    """`hyponym, hypernym, title` of each match. A phrase gives a row, and so does its last word."""
    letters, words, tokens = _letters(corpus), corpus.terms["word"], corpus.tokens
    matches = [pair for pattern in _PATTERNS for pair in _pairs(re.compile(pattern), letters)]
    is_place = corpus.where(pl.col("word").is_in(_PLACES))
    matches += [pair for pair in _pairs(_PLACE, letters) if is_place[pair[1]]]
    titles = list(_pairs(_TITLE, letters))
    hyponyms, hypernyms = np.array(matches + titles, np.int64).reshape(-1, 2).T
    ending_at = pl.Series(mentions.ending_at(len(tokens))).replace(-1, None)

    def around(positions: NDArray[np.int64]) -> pl.Series:
        return words.gather(tokens[positions])

    is_compound = np.frombuffer(letters, np.uint8)[hypernyms - 1] == ord("n")
    found = pl.DataFrame(
        {
            "word": around(hyponyms),
            "phrase": entries.gather(ending_at.gather(hyponyms)),
            "head": around(hypernyms),
            "entry": entries.gather(ending_at.gather(hypernyms)),
            "compound": corpus.terms["form"].gather(tokens[hypernyms - 1]) + " " + around(hypernyms),
            "title": around(hypernyms - 1) + " " + around(hypernyms + 1),
        }
    )
    stands_for_phrase = ~pl.col("phrase").str.contains(f"{_FIRST_WORDS_OF_PLACES} | of ").fill_null(False)
    pairs = found.select(
        hyponym=pl.concat_list(pl.when(stands_for_phrase).then("word"), "phrase").list.unique(),
        hypernym=pl.concat_list(
            "head", pl.when(pl.Series(is_compound)).then("compound").otherwise("entry")
        ).list.unique(),
        title=pl.when(pl.int_range(pl.len()) >= len(matches)).then("title"),
    )
    pairs = pairs.explode("hyponym").explode("hypernym").drop_nulls(["hyponym", "hypernym"])
    last_word = pl.col("hypernym").str.split(" ").list.last()
    return pairs.filter(pl.col("hyponym") != pl.col("hypernym"), pl.col("hyponym") != last_word)


def counted(pairs: pl.LazyFrame) -> pl.DataFrame | None:
    """`hyponym, hypernym, count`, if there are any.

    A title counts once for each wording. News repeats some so often that they would label whole topics.
    """
    title = pl.col("title")
    wordings = pairs.group_by("hyponym", "hypernym", title).len()
    counts = wordings.group_by("hyponym", "hypernym").agg(
        count=pl.when(title.is_null()).then("len").otherwise(1).sum()
    )
    table = counts.sort("hyponym", "count", "hypernym", descending=[False, True, False])
    found = table.collect(engine="streaming")
    return found if found.height else None


def _letters(corpus: Corpus) -> bytes:
    def letter(column: str, table: dict[str, tuple[str, ...]]) -> pl.Expr:
        codes = {name: ord(letter) for letter, names in table.items() for name in names}
        return pl.col(column).replace_strict(codes, default=None, return_dtype=pl.UInt8)

    plain = pl.coalesce(letter("word", _WORD_LETTERS), letter("pos", _TAG_LETTERS), ord("."))
    is_plural = (plain == ord("n")) & (pl.col("form") != pl.col("word").str.to_lowercase())
    of_terms = corpus.terms.select(pl.when(is_plural).then(ord("N")).otherwise(plain).cast(pl.UInt8))
    return of_terms.to_series().to_numpy()[corpus.tokens].tobytes()


def _pairs(pattern: re.Pattern[bytes], letters: bytes) -> Iterator[tuple[int, int]]:
    """The positions of each hyponym's last token and of its hypernym."""
    for match in pattern.finditer(letters):
        for head in _HEAD.finditer(letters, *match.span("hyponyms")):
            yield head.start(), match.start("hypernym")
