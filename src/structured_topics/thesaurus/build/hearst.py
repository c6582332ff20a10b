"""IS-A pairs from Hearst's (1992) patterns in English (thesis 4.2).

Each token becomes one letter, so that a pattern is a regular expression and a match's offsets are tokens.
"""

import re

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

_PHRASE = "[d1]?[jnNP]{0,5}[nNP](?:(?<=P)fP{1,3})?"
_MORE = "(?:," + _PHRASE + "){0,30}"
_LIST = f"(?P<hyponyms>{_PHRASE}(?:{_MORE},?&{_PHRASE})?)(?![jnNP])"
_NAMES = "(?P<hyponyms>P{1,4}(?:(?:,P{1,4}){0,30},?&P{1,4})?)(?![jnNP])"
_CLASS = "[jrP]{0,4}(?:kf)?[jnP]{0,4}(?P<hypernym>n)"
_ASIDE = r"(?:\([^()^]{0,40}\))?"
_PATTERNS = (
    "(?P<hypernym>[nN])[,(]?sa" + _LIST,  # instruments such as guitars and flutes
    "(?P<hypernym>N)[,(]?r?i" + _LIST,  # instruments, including guitars
    "s[jn]{0,3}(?P<hypernym>N)a" + _LIST,  # such instruments as guitars
    "(?P<hyponyms>[nNP]" + _MORE + "),?&o[jnP]{0,3}(?P<hypernym>N)(?!f)",  # … and other instruments
    rf"\^(?P<hyponyms>{_PHRASE}){_ASIDE}br?1{_CLASS}(?![jnNPfk])",  # The guitar (…) is a (type of) instrument
    r"\^d?P{0,3}(?P<hyponyms>P)" + f"{_ASIDE}bdj{_CLASS}(?![jnNPfk])",  # Lagos is the largest city
    f"(?P<hyponyms>P),1{_CLASS}[,w)]",  # Everton, an English football club,
)
_TITLE = "(?<=[djnP])(?P<hypernym>[nN])" + _NAMES  # the guitarist Jimi Hendrix
_PLACE = "(?<=[djP])(?P<hypernym>[nN])f" + _NAMES  # the city of Lagos
_PLACES = (
    "city", "town", "village", "port", "suburb", "borough", "district", "county", "province", "region",
    "state", "kingdom", "republic", "island", "month",
)  # fmt: skip
# Brahms is Johannes Brahms, but Africa is not South Africa.
_FIRST_WORDS_OF_PLACES = (
    r"^(North|South|East|West|Central|New|Great|United|Lake|Mount|Port|Fort|San|St\.?)(ern)?"
)
_HEAD = re.compile("[nN](?![jnNP])|P(?![jnNP]|fP)")


def isa_pairs(corpus: Corpus, mentions: Mentions, entries: pl.Series) -> pl.DataFrame:
    """`hyponym, hypernym, title` of each match. A phrase gives a row, and so does its last word."""
    letters, words, tokens = _letters(corpus), corpus.terms["word"], corpus.tokens
    sentences = "^" + pl.Series([letters[1:].decode()]).str.split("^").explode()
    places, titles = _pairs(_PLACE, sentences), _pairs(_TITLE, sentences)
    places = places[corpus.where(pl.col("word").is_in(_PLACES))[places[:, 1]]]
    matches = np.concatenate([*(_pairs(pattern, sentences) for pattern in _PATTERNS), places])
    hyponyms, hypernyms = np.concatenate([matches, titles]).T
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


def counted(pairs: pl.LazyFrame) -> pl.DataFrame:
    """`hyponym, hypernym, count`.

    A title counts once for each wording. News repeats some so often that they would label whole topics.
    """
    title = pl.col("title")
    wordings = pairs.group_by("hyponym", "hypernym", title).len()
    counts = wordings.group_by("hyponym", "hypernym").agg(
        count=pl.when(title.is_null()).then("len").otherwise(1).sum()
    )
    table = counts.sort("hyponym", "count", "hypernym", descending=[False, True, False])
    return table.collect(engine="streaming")


def _letters(corpus: Corpus) -> bytes:
    def letter(column: str, table: dict[str, tuple[str, ...]]) -> pl.Expr:
        codes = {name: ord(letter) for letter, names in table.items() for name in names}
        return pl.col(column).replace_strict(codes, default=None, return_dtype=pl.UInt8)

    plain = pl.coalesce(letter("word", _WORD_LETTERS), letter("pos", _TAG_LETTERS), ord("."))
    is_plural = (plain == ord("n")) & (pl.col("form") != pl.col("word").str.to_lowercase())
    of_terms = corpus.terms.select(pl.when(is_plural).then(ord("N")).otherwise(plain).cast(pl.UInt8))
    return of_terms.to_series().to_numpy().take(corpus.tokens).tobytes()


def _pairs(pattern: str, sentences: pl.Series) -> NDArray[np.int64]:
    """Rows of the positions of a hyponym's last token and of its hypernym.

    Polars knows no look-around, but passes over the sentences that cannot match far faster than `re`.
    """
    loose = re.sub(r"\(\?<?[=!][^()]*\)", "", pattern.replace("(?<=[", "(?:["))
    chosen, lengths = sentences.str.contains(loose), sentences.str.len_bytes().to_numpy()
    letters = sentences.filter(chosen).str.join().item()
    positions = np.flatnonzero(chosen.to_numpy().repeat(lengths))
    pairs = [
        (head.start(), match.start("hypernym"))
        for match in re.finditer(pattern, letters)
        for head in _HEAD.finditer(letters, *match.span("hyponyms"))
    ]
    return positions[np.array(pairs, np.int64).reshape(-1, 2)]
