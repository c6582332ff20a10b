import html
import random
from pathlib import Path

import pytest

from structured_topics.text.tokens import tokenize

CASES = Path(__file__).parents[1] / "cases"


def words(text):
    found = tokenize([text]).words()
    return [found.spellings[spelling] for spelling in found.spelling]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("C# or C++ + #jazz, issue#12", "C# or C++ jazz issue 12"),
        ("AT&T's e-book isn't 1,000.50 ___", "AT&T e-book isn't 1,000.50"),
        ("#संगीत и м'ячі, l'été, col·legi", "संगीत и м'ячі l été col·legi"),
        ("Ba\u0308r ｗｉｄｅ non‑stop Apple™", "Bär wide non-stop Apple"),
        ("AT&amp;T caf&eacute; it&#39;s &#x41;&shy;B R&notes;", "AT&T café it AB R&notes"),
        ("\ufefftrum\xad\npet half\ud800way", "trumpet half way"),
    ],
)
def test_words(text, expected):
    assert words(text) == expected.split()


def test_typography_gives_the_clean_word_and_the_span_as_written():
    texts = (CASES / "typography.txt").read_text(encoding="utf-8").splitlines()
    found = tokenize(texts).words()
    written = {
        found.spellings[spelling]: texts[text][start:end]
        for spelling, text, start, end in zip(found.spelling, found.text, found.start, found.end, strict=True)
    }
    assert written.keys() == {
        "She",
        "He",
        "They",
        "plays",
        "like",
        "the",
        "flute",
        "trumpet",
        "oboe",
        "cello",
    }
    assert [written[word] for word in ("flute", "trumpet", "oboe", "cello")] == [
        "ﬂute",
        "trum\xadpet",
        "oboe",
        "cello",
    ]


def test_every_span_decodes_to_its_token():
    chance = random.Random(0)
    pieces = ["ab", "é", "😀", " ", " ", ".", "\xad", "&amp;", "&nbsp;", "&eacute;", "&#65;", "&no;", "\t"]
    texts = ["".join(chance.choices(pieces, k=chance.randrange(6))) for _ in range(500)]
    found = tokenize(texts)
    spans = zip(found.text, found.start, found.end, strict=True)
    decoded = [html.unescape(texts[text][start:end]).replace("\xad", "") for text, start, end in spans]
    assert decoded == [found.spellings[code] for code in found.spelling]
    assert found.spellings == list(dict.fromkeys(decoded))


def test_empty_and_missing_texts_keep_their_index():
    assert tokenize(["", None, "\xad", "cat"]).text.tolist() == [3]
    assert len(tokenize([]).words()) == len(tokenize([None]).words()) == 0
