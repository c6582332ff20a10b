import polars as pl
import pytest

from structured_topics.text.languages import guess_language, stop_words
from structured_topics.text.lemmas import base_form, lemmas, singular
from structured_topics.text.spelling import singular_among
from structured_topics.text.tokens import tokenize


def pairs(text):
    return dict(pair.split(":") for pair in text.split())


def test_nouns_become_singular():
    expected = pairs(
        "viruses:virus berries:berry movies:movie foxes:fox glasses:glass leaves:leaf children:child "
        "analyses:analysis e-books:e-book news:news physics:physics bass:bass training:training"
    )
    assert {word: singular(word) for word in expected} == expected
    assert lemmas(expected).to_list() == list(expected.values())


def test_verbs_get_their_modern_infinitive():
    expected = pairs(
        "swore:swear playing:play singing:sing travelling:travel developed:develop panicked:panic gone:go "
        "won:win hoping:hope hopping:hop fixed:fix parsing:parse was:be"
    )
    assert {word: base_form(word) for word in expected} == expected


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("en", "Jones:jones Texas:texas Played:play better:better C#:c#"),
        ("de", "Häuser:haus Spielen:spiel spielte:spielen"),
        ("ru", "скрипки:скрипка"),
        (None, "Häuser:häuser"),
    ],
)
def test_lemmas_without_tags(language, words):
    assert lemmas(pairs(words), language).to_list() == list(pairs(words).values())


def test_a_plural_is_traced_to_a_known_noun_only():
    words = pl.Series(["cities", "buses", "ross", "firemen", "city", "dogs"])
    nouns = pl.Series(["city", "bus", "ros", "fireman"])
    assert singular_among(words, nouns).to_list() == ["city", "bus", None, "fireman", None, None]
    assert singular_among(words[4:5], nouns).to_list() == [None]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("She said that the onions were in the pan with some butter.", "en"),
        ("Die Zwiebeln schälen und in einer Pfanne mit Butter anbraten.", "de"),
        ("Les oignons sont dans la poêle avec du beurre, et nous les mangeons.", "fr"),
        ("Он сказал, что лук уже на сковороде.", "ru"),
        ("violin cello x y", None),
        ("", None),
    ],
)
def test_function_words_tell_the_language(text, language):
    assert guess_language(tokenize([text])) == language


def test_stop_words_are_function_words():
    assert {"der", "und", "außer", "ausser"} <= stop_words("de")
    assert "don’t" in stop_words("en") and not {"computer", "fire"} & stop_words("en")
    assert not stop_words(None) and not stop_words("grc")
