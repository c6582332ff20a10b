"""Tags, lemmas and dependencies from a spaCy pipeline, in any language that has one."""

from collections.abc import Iterable, Iterator
from typing import Any

import polars as pl

from structured_topics.errors import InputError

LONGEST_PIECE = 20_000  # In characters. A parser needs about 10 kB of memory for each.
PIECES_AT_ONCE = 32

_COLUMNS = {
    "sentence": pl.Int64,
    "token": pl.String,
    "lemma": pl.String,
    "pos": pl.String,
    "head": pl.Int32,
    "relation": pl.String,
}


def load_pipeline(name: str) -> Any:
    """By the name of its package, or its folder."""
    try:
        import spacy
    except ImportError as error:
        raise InputError(f"{name} needs spaCy: pip install 'structured-topics[spacy]'") from error
    try:
        return spacy.load(name, exclude=["ner"])
    except OSError as error:
        raise InputError(f"{name}: there is no such spaCy pipeline, installed or in a folder") from error


def parsed(texts: Iterable[str], pipeline: Any) -> pl.DataFrame:
    """A frame of whole sentences, as `conllu.parsed_batches` gives them."""
    rows, sentence = [], 0
    for document in pipeline.pipe(_pieces(texts), batch_size=PIECES_AT_ONCE):
        if not document.has_annotation("POS"):
            raise InputError("the spaCy pipeline that --tagger names gives no parts of speech")
        for token in document:
            sentence += bool(token.is_sent_start)
            head, relation = _dependency(token)
            lemma = token.lemma_ or token.text
            rows.append((sentence, token.text, lemma, token.pos_, head.i - token.i, relation))
    return pl.DataFrame(rows, _COLUMNS, orient="row")


def _pieces(texts: Iterable[str]) -> Iterator[str]:
    """spaCy makes tokens of line breaks and double spaces, and they would stand between neighbours."""
    for text in texts:
        rest = " ".join(text.split())
        while len(rest) > LONGEST_PIECE:
            cut = rest.rfind(". ", 0, LONGEST_PIECE) + 1 or LONGEST_PIECE
            yield rest[:cut]
            rest = rest[cut:].lstrip()
        if rest:
            yield rest


def _dependency(token: Any) -> tuple[Any, str]:
    """The English and German pipelines hang a noun on its adposition. Universal Dependencies reverse that."""
    if token.pos_ == "ADP" and (noun := _object_of(token)) is not None:
        return noun, "case"
    if token.head.pos_ == "ADP" and _object_of(token.head) == token:
        return token.head.head, "obl"
    return token.head, token.dep_


def _object_of(adposition: Any) -> Any:
    if adposition.head == adposition:
        return None
    return next((child for child in adposition.children if child.dep_ in ("pobj", "nk")), None)
