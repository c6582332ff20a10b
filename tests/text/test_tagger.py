import random

import polars as pl
import pytest

from structured_topics.text.tagger import tag


def tagged(text):
    return " ".join(f"{lemma}/{pos}" for lemma, pos in tag([text]).select("lemma", "pos").iter_rows())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The children bought two knives.", "the/DT child/NN buy/VB two/CD knife/NN ./."),
        ("Guitars are loud. China is large.", "guitar/NN be/VB loud/JJ ./. China/NP be/VB large/JJ ./."),
        ("Bill Clinton signed a bill", "Bill/NP Clinton/NP sign/VB a/DT bill/NN"),
        (
            "He met Mr. Baker in the U.S. today",
            "he/PRP meet/VB Mr./NP Baker/NP in/IN the/DT U.S./NP today/NN",
        ),
        ("They bear the leaves of a bear", "they/PRP bear/VB the/DT leaf/NN of/IN a/DT bear/NN"),
        ("laws that require it", "law/NN that/WH require/VB it/PRP"),
        ("We didn’t vote in the vote", "we/PRP didn't/MD vote/VB in/IN the/DT vote/NN"),
        ("Colleges Raise Prices In France", "college/NN raise/VB price/NN in/IN France/NP"),
        ("She said: “Music is life”", "she/PRP say/VB :/. “/. music/NN be/VB life/NN ”/."),
        ("the clustering of monomials", "the/DT clustering/NN of/IN monomial/NN"),
        ("A monomial in an e-book.", "a/DT monomial/NN in/IN an/DT e-book/NN ./."),
        ("a kind of machine learning.", "a/DT kind/NN of/IN machine/NN learning/NN ./."),
        ("a growing well-known band", "a/DT grow/VB well-known/JJ band/NN"),
        ("He swore to change things", "he/PRP swear/VB to/TO change/VB thing/NN"),
        ("AT&T's C++ costs $1,000.50", "AT&T/NP 's/POS C++/NP cost/NN $/. 1,000.50/CD"),
    ],
)
def test_tags_and_lemmas(text, expected):
    assert tagged(text) == expected


def test_a_wrapped_line_goes_on_but_a_capital_opens_a_sentence():
    rows = tag(["the violin\nis old\nFlutes are new"])
    assert rows["sentence"].to_list() == [0, 0, 0, 0, 1, 1, 1]
    assert rows["lemma"][4] == "flute"


def random_texts(seed):
    chance = random.Random(seed)
    pieces = [
        "Dogs",
        "the",
        "é",
        "😀",
        "'s",
        " ",
        "  ",
        "\n",
        "\t",
        "\xa0",
        ".",
        "U.S.",
        "İ",
        "1,5",
        "-",
        "\x1c",
    ]
    return ["".join(chance.choices(pieces, k=chance.randrange(25))) for _ in range(200)]


def test_offsets_find_every_token_and_miss_only_white_space():
    texts = random_texts(0)
    remains = [list(text) for text in texts]
    for index, start, end, token in tag(texts).select("text", "start", "end", "token").iter_rows():
        assert texts[index][start:end] == token
        remains[index][start:end] = " " * (end - start)
    assert not "".join(map("".join, remains)).strip()


def test_a_text_is_tagged_the_same_alone_and_among_others():
    texts = random_texts(1)[:40]
    alone = pl.concat(tag([text]) for text in texts)
    assert alone.drop("text", "sentence").equals(tag(texts).drop("text", "sentence"))


def test_empty_and_missing_texts_keep_their_index():
    assert tag(["", None, " ", "cat"]).select("text", "lemma").rows() == [(3, "cat")]
    assert tag([]).schema == tag(["cat"]).schema
