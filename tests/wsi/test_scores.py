import csv
import json
from itertools import combinations

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import v_measure_score

from structured_topics.errors import InputError, InputWarning
from structured_topics.experiments.wsi import tuning_half
from structured_topics.wsi.scores import read_key, score


def key(**words):
    rows = [
        (f"{word}.n", str(n), str(sense)) for word, senses in words.items() for n, sense in enumerate(senses)
    ]
    return pl.DataFrame(rows, ["word", "id", "sense"], orient="row")


def pairs(labels):
    groups = [[n for n, other in enumerate(labels) if other == label] for label in set(labels)]
    return {pair for group in groups for pair in combinations(group * (2 if len(group) == 1 else 1), 2)}


@pytest.mark.parametrize("seed", range(8))
def test_a_word_scores_as_in_scikit_learn_and_by_listing_pairs(seed):
    rng = np.random.default_rng(seed)
    gold, answers = rng.integers(1 + seed % 5, size=12), rng.integers(1 + seed, size=12)
    found = score(key(bank=answers), key(bank=gold))["all"]
    assert found.v_measure == pytest.approx(v_measure_score(gold, answers))
    assert found.f_score == pytest.approx(
        2 * len(pairs(gold) & pairs(answers)) / (len(pairs(gold)) + len(pairs(answers)))
    )


def test_an_instance_alone_in_both_keys_is_a_hit():
    found = score(key(bank="xxyz"), key(bank="aaab"))["all"]
    assert (found.precision, found.recall) == pytest.approx((2 / 3, 2 / 4))


def test_words_weigh_as_their_instances():
    found = score(key(bank="xxxyyy", bass="xx"), key(bank="aaabbb", bass="ab"))
    assert (found["all"].v_measure, found["all"].clusters) == (0.75, 1.5)
    assert found["nouns"] == found["all"] and found["verbs"] is None


def test_unanswered_instances_are_one_cluster_and_strangers_are_reported():
    with pytest.warns(InputWarning) as told:
        found = score(key(bank="xx", bass="x"), key(bank="aabb"))["all"]
    assert (found.v_measure, found.f_score, found.clusters) == (1, 1, 2)
    assert [str(warning.message).split(": ")[1] for warning in told] == [
        "2, such as 'bank.n 2'",
        "1, such as 'bass.n 0'",
    ]
    with pytest.raises(InputError, match="answers no instance"):
        score(key(bass="x"), key(bank="a"))


@pytest.mark.filterwarnings("ignore:instances with no answer")
def test_every_official_score_is_reproduced(data):
    folder = data / "semeval2010"
    gold = read_key(folder / "gold.key")
    rows = list(csv.DictReader((folder / "official-scores.tsv").read_text().splitlines(), delimiter="\t"))
    scores = {name: score(read_key(folder / "keys" / name), gold) for name in {row["key"] for row in rows}}
    assert len(rows) == 15
    for row in rows:
        found = scores[row["key"]][{"all": "all", "n": "nouns", "v": "verbs"}[row["pos"]]]
        assert (round(found.v_measure, 3), f"{found.f_score:.6f}") == (
            float(row["v_measure"]),
            row["f_score"],
        ), row


@pytest.mark.parametrize(
    "text",
    [
        "bank.n 0 a\nbank.n 1 b\n",
        "\ufeffbank.n  0   a \r\n\r\nbank.n\t1\tb",
        "bank.n 0 a/0.2 b/0.8\nbank.n 1 b/1\nbank.n 1 b\n",
        "bank.n 0 a\nbank.n 0 a\nbank.n 1 b/0.5 a/0.5\n",
        "bank.n\t0\ta/0.2 b/0.8\nbank.n\t1\tb\ta\n",
        "bank.n;0;a\nbank.n;1;b\n",
        'My key\nSense,Word,Instance\na,bank.n,0\n"b",bank.n,1\n',
    ],
)
def test_keys_as_people_save_them(tmp_path, text):
    (tmp_path / "key").write_bytes(text.encode())
    assert read_key(tmp_path / "key").equals(key(bank="ab"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the key is empty"),
        ("bank.n 0 a\nbank.n 1\n", "line 2: 'bank.n 1' is not of the form"),
        ("bank.n 0 a\nbank.n 0 b\n", "line 2: the instance '0' has another sense"),
    ],
)
def test_bad_keys(tmp_path, text, message):
    (tmp_path / "key").write_text(text)
    with pytest.raises(InputError, match=message):
        read_key(tmp_path / "key")


def test_the_command_prints_json(tmp_path, command):
    (tmp_path / "key").write_text("lie.v 1 x\nlie.v 2 x\nlie.v 3 x\n")
    (tmp_path / "gold").write_text("lie.v 1 a\nlie.v 2 a\nlie.v 3 b\n")
    found = json.loads(command("wsi", "score", tmp_path / "key", tmp_path / "gold", "--json"))
    assert (found["v_measure"], found["f_score"]) == pytest.approx((0, 0.4))
    assert found["nouns"] is None and found["verbs"]["instances"] == 3


def test_the_tuning_half_alternates_within_each_class():
    gold = pl.DataFrame({"word": ["c.n", "b.v", "a.n", "b.n", "a.n", "c.v"]})
    assert tuning_half(gold) == ["a.n", "c.n", "b.v"]
