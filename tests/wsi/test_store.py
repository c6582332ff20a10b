import json
from pathlib import Path

import numpy as np
import pytest

from structured_topics.errors import InputError
from structured_topics.wsi.contexts import contexts_of
from structured_topics.wsi.model import induce
from structured_topics.wsi.model_file import load_model, save_model

METHODS = ("auto", "paper")
SAVED = {method: Path(__file__).with_name(f"format-1-{method}.npz") for method in METHODS}


@pytest.mark.parametrize("method", METHODS)
def test_a_loaded_model_is_the_saved_one(method, bank, tmp_path):
    model, key = induce(bank, method=method, topics=3, seed=5)
    save_model(model, tmp_path / "model.npz")
    loaded = load_model(tmp_path)
    assert loaded.settings == model.settings and loaded.words["bank.n"].senses == model.words["bank.n"].senses
    assert loaded.assign(bank).equals(key)


@pytest.mark.parametrize("method", METHODS)
def test_models_of_format_1_still_work(method):
    model = load_model(SAVED[method])
    key = model.assign(
        contexts_of("bank.n", ["The river rose over its bank.", "The bank pays interest on money."])
    )
    river, money = (model.words["bank.n"].senses[int(sense[-1])] for sense in key["sense"])
    assert "river" in river.words and "money" in money.words and river != money


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 3}, "has format 3.*upgrade"),
        ({"word_vectors": "0"}, "other word vectors"),
        ({"words": 3}, "damaged"),
    ],
)
def test_a_model_that_this_version_cannot_use_is_refused(tmp_path, change, message):
    with np.load(SAVED["auto"]) as arrays:
        header = json.dumps(json.loads(arrays["header"].item()) | change).encode()
        np.savez(tmp_path / "model.npz", **{**arrays, "header": header})
    with pytest.raises(InputError, match=message):
        load_model(tmp_path)


def test_damage_anywhere_is_refused_or_harmless(tmp_path):
    content, whole = SAVED["paper"].read_bytes(), load_model(SAVED["paper"]).words["bank.n"]
    flipped = [
        content[:at] + bytes([content[at] ^ 0x55]) + content[at + 1 :] for at in range(0, len(content), 7)
    ]
    refused = 0
    for damaged in [b"", content[:-30], *flipped]:
        (tmp_path / "model.npz").write_bytes(damaged)
        try:
            word = load_model(tmp_path).words["bank.n"]
        except InputError:
            refused += 1
        else:
            assert word.senses == whole.senses and np.array_equal(word.centroids, whole.centroids)
    assert refused > len(flipped) / 2
