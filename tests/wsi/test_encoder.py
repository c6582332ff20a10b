import re
import shutil
import subprocess
import sys

import numpy as np
import polars as pl
import pytest
import yaml

from structured_topics.errors import InputError, InputWarning
from structured_topics.wsi.contexts import contexts_of
from structured_topics.wsi.encoder import GUESSES, MASKED_CONTEXTS, WINDOW, load_encoder
from structured_topics.wsi.model import induce
from structured_topics.wsi.model_file import load_model, save_model
from structured_topics.wsi.targets import tagged_words

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

SMALL_MODEL = "distilbert/distilbert-base-uncased"
YEAR = [
    "She was ten years old when the family moved.",
    "The war ended three years later.",
    "He lived in Paris for many years.",
    "The bridge was built two years ago.",
    "After four years of study she left the college.",
    "They were married for twenty years.",
    "Prices rose sharply last year.",
    "The following year he returned to England.",
    "The festival is held every year in the old town.",
    "We hope to finish the work next year.",
    "Later that year the company opened a second shop.",
    "The team has won more games this year than ever.",
]


def save_bert(folder, sentences, seed):
    """A BERT with random weights. It knows the sentences' words, but spells `banks` in two pieces."""
    words = sorted({*re.findall(r"\w+|\S", " ".join(sentences).lower()), "##s", *"我去银行了"} - {"banks"})
    vocabulary = {word: n for n, word in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words])}
    transformers.BertTokenizer(vocab=vocabulary).save_pretrained(folder)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 5, "num_attention_heads": 2}
    torch.manual_seed(seed)
    config = transformers.BertConfig(vocab_size=len(vocabulary), initializer_range=0.3, **sizes)
    transformers.BertForMaskedLM(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="module")
def bert(tmp_path_factory, sentences):
    return save_bert(tmp_path_factory.mktemp("bert"), sentences, seed=0)


def encodings(bert, word, texts):
    [own] = load_encoder(bert).add_encodings(tagged_words(contexts_of(word, texts)))
    return own["encoding"].to_numpy()


def by_transformers(bert, text, pieces):
    """The sum of the last four layers at these pieces of a text that is encoded alone."""
    inputs = transformers.AutoTokenizer.from_pretrained(bert)(text, return_tensors="pt")
    layers = transformers.BertModel.from_pretrained(bert)(**inputs, output_hidden_states=True).hidden_states
    vector = torch.stack(layers[2:])[:, 0, pieces].sum((0, 1)).detach().numpy()
    return pytest.approx(vector / np.linalg.norm(vector), abs=1e-4)


def test_each_context_gets_the_states_at_its_target_whatever_shares_its_batch(bert):
    long, short = "Willows grow on the banks of the stream.", "The bank."
    found = encodings(bert, "bank.n", [long, short, long])
    assert found[0] == by_transformers(bert, long, [5, 6])
    assert found[1] == by_transformers(bert, short, [2])
    assert np.array_equal(found[0], found[2])


@pytest.mark.parametrize(
    ("word", "text", "pieces"),
    [
        ("central bank", "The central bank cut", [2, 3]),
        ("银行", "我去银行了", [3, 4]),
        ("rivver", "The river", [2]),
    ],
)
def test_phrases_scripts_without_spaces_and_unknown_forms_are_found(bert, word, text, pieces):
    assert encodings(bert, word, [text])[0] == by_transformers(bert, text, pieces)


def test_a_long_context_is_cut_around_its_target_between_words(bert):
    count = WINDOW // len("river ")
    [found] = encodings(bert, "bank", ["river " * 900 + "bank" + " money" * 900])
    assert found == by_transformers(bert, "river " * count + "bank" + " money" * count, [1 + count])


def test_substitutes_are_the_likeliest_other_words_for_a_sample(bert):
    texts = [f"The {'muddy ' * count}bank of the river." for count in range(9)] + ["The river."]
    texts += [f"A bank{' money' * count}." for count in range(MASKED_CONTEXTS)]
    encoder = load_encoder(bert)
    [own] = encoder.add_substitutes(encoder.add_encodings(tagged_words(contexts_of("bank", texts))))
    assert own["substitutes"].count() == MASKED_CONTEXTS and own["substitutes"][9] is None

    fill = transformers.pipeline("fill-mask", bert, top_k=GUESSES)
    for text, found in own[:9].select("sentence", "substitutes").drop_nulls().iter_rows():
        guesses = fill(text.replace("bank", "[MASK]"))
        words = [guess for guess in guesses if guess["token_str"].isalpha() and guess["token_str"] != "bank"]
        assert [one["chance"] for one in found] == pytest.approx([word["score"] for word in words[:10]], 1e-3)


def test_a_model_without_its_head_still_finds_senses(bert, bank, tmp_path):
    transformers.AutoTokenizer.from_pretrained(bert).save_pretrained(tmp_path)
    transformers.BertModel.from_pretrained(bert).save_pretrained(tmp_path)
    with pytest.warns(InputWarning, match="cannot predict a masked word"):
        model, key = induce(bank, method="encoder", encoder=tmp_path)
    assert model.assign(bank).equals(key)


def test_a_pretrained_model_splits_two_meanings_and_not_one(bank):
    try:
        load_encoder(SMALL_MODEL)
    except InputError as error:
        pytest.skip(str(error))
    year = contexts_of("year", YEAR)
    _, key = induce(pl.concat([bank, year]), method="encoder", encoder=SMALL_MODEL, topics=2)
    money, river = key["sense"][0], key["sense"][11]
    assert key["sense"].to_list() == [money] * 6 + [river] * 6 + ["year#0"] * 12 and money != river


def test_a_context_without_its_word_gets_the_commonest_sense(bert, bank):
    model, _ = induce(bank, method="encoder", encoder=bert, senses=3)
    with pytest.warns(InputWarning, match="get its commonest sense: 2"):
        assert (
            model.assign(contexts_of("bank.n", ["The river.", None]))["sense"].to_list() == ["bank.n#0"] * 2
        )


def test_a_saved_model_knows_its_encoder(bert, bank, sentences, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(bert, "bert")
    model, key = induce(bank, method="encoder", encoder="bert", senses=3)
    save_model(model, "model.npz")
    monkeypatch.chdir(tmp_path.parent)
    assert load_model(tmp_path).assign(bank).equals(key) and key["sense"].n_unique() == 3

    moved = (tmp_path / "bert").rename(tmp_path / "moved")
    with pytest.raises(InputError, match=r"there is no folder .* --encoder"):
        load_model(tmp_path).assign(bank)
    assert load_model(tmp_path, moved).assign(bank).equals(key)
    save_bert(moved, sentences, seed=1)
    with pytest.raises(InputError, match="other weights"):
        load_model(tmp_path, moved).assign(bank)


@pytest.mark.parametrize(
    ("removed", "message"),
    [("*", "no masked language model"), ("model.*", "no masked language model"), ("token*", "tokeniser")],
)
def test_an_incomplete_folder_is_refused_in_one_line(bert, tmp_path, removed, message):
    shutil.copytree(bert, tmp_path / "bert", ignore=shutil.ignore_patterns(removed))
    with pytest.raises(InputError, match=rf"\A.*{message}.*\Z"):
        load_encoder(str(tmp_path / "bert"))


def test_missing_weights_are_not_made_up(bert, tmp_path):
    shutil.copytree(bert, tmp_path, dirs_exist_ok=True)
    transformers.AutoConfig.from_pretrained(bert, num_hidden_layers=6).save_pretrained(tmp_path)
    with pytest.raises(InputError, match="lacks some weights"):
        load_encoder(str(tmp_path))


def test_the_workflow_agrees_with_the_command_and_encodes_once(bert, semeval, command, tmp_path):
    def run(seed):
        config = {"seeds": [seed], "wsi": {"folder": str(semeval), "topics": [2], "encoder": bert}}
        (tmp_path / "config.yaml").write_text(yaml.safe_dump(config))
        words = [sys.executable, "-m", "structured_topics", "run", "wsi", "--cores", "2"]
        result = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
        return (results / "encoded.parquet").stat().st_mtime_ns

    results, out = tmp_path / "results/wsi", tmp_path / "out"
    encoded = run(seed=1)
    (results / "encoder/spiders/mine.png").write_text("mine")
    assert run(seed=0) == encoded and (results / "encoder/spiders/mine.png").exists()

    command("wsi", "induce", semeval, "--method", "encoder", "--encoder", bert, "--topics", 2, "-o", out)
    for name in ("senses.key", "senses.tsv", "blueprints.tsv", "assignments.tsv"):
        assert (out / name).read_text() == (results / "encoder" / name).read_text()
    assert command("wsi", "assign", results / "encoder", semeval) == (out / "senses.key").read_text()
    assert "encoder" in pl.read_csv(results / "halves.tsv", separator="\t")["system"]
