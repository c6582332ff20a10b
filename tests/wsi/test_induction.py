import lzma
import re
import sys

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import adjusted_rand_score

from structured_topics.errors import InputError, InputWarning
from structured_topics.text.vectors import unit
from structured_topics.wsi import grouping
from structured_topics.wsi.contexts import contexts_of, read_contexts
from structured_topics.wsi.encoder import substitutes_differ
from structured_topics.wsi.lda import Topics, train_topics
from structured_topics.wsi.model import induce
from structured_topics.wsi.scores import read_key, score
from structured_topics.wsi.word_senses import wordnet_senses

TOPICS = Topics(["loan", "river", "bank"], np.array([[0.6, 0], [0, 0.8], [0.4, 0.2]], np.float32))


def test_a_context_is_the_mean_signature_of_its_known_words():
    found = TOPICS.signatures([["loan", "bank", "bank", "zorp"], ["zorp"], []])
    assert found == pytest.approx(np.array([[1.4 / 3, 0.4 / 3], [0, 0], [0, 0]]))
    assert TOPICS.top_words(2) == [["loan", "bank"], ["river", "bank"]]


def test_a_topic_mix_counts_words_and_the_prior():
    assert TOPICS.mixes([["loan", "loan", "river"], []]) == pytest.approx(
        np.array([[2.3, 1.3], [1.8, 1.8]]) / 3.6
    )


def test_lda_finds_planted_topics():
    topics = train_topics([["loan", "cash"] * 3, ["river", "mud"] * 3, []] * 10, 2)
    assert sorted(map(sorted, topics.top_words(2))) == [["cash", "loan"], ["mud", "river"]]


@pytest.mark.parametrize("sizes", [[30, 8], [40, 20, 10, 5], [150, 100, 50]])
def test_linkage_finds_the_number_of_planted_senses_and_gives_outliers_none(sizes, monkeypatch):
    monkeypatch.setattr(grouping, "MOST_LINKED", 100)
    planted = np.repeat(np.arange(len(sizes) + 1), [*sizes, 1])
    points = unit(np.eye(50)[planted] + np.random.default_rng(0).normal(0, 0.05, (len(planted), 50)))
    centroids = grouping.by_linkage(points, seed=0)
    assert len(centroids) == len(sizes)
    assert grouping.nearest(points, centroids)[:-1].tolist() == planted[:-1].tolist()


def test_the_default_tells_the_banks_apart_and_describes_them(bank, sentences):
    training = contexts_of("bank.n", ["Money, loans and interest.", "A river, a stream and a lake."] * 20)
    model, key = induce(bank, training, topics=2)
    money, river = key["sense"][0], key["sense"][-1]
    assert key["sense"].to_list() == [money] * 6 + [river] * 6 and money != river
    sense = model.words["bank.n"].senses[int(river[-1])]
    assert (sense.size, sense.words[0]) == (6, "river")
    assert len(sense.examples) == 3 and set(sense.examples) < set(sentences[6:])
    strongest = int(np.argmax(sense.blueprint))
    assert "river" in model.words["bank.n"].topic_words[strongest][:3]
    new = contexts_of("bank.n", ["Ducks nest by the bank of the canal.", "The bank lends dollars."])
    assert model.assign(new)["sense"].to_list() == [river, money]


def test_the_paper_takes_k_from_wordnet_and_its_blueprints_are_centroids(bank):
    assert [wordnet_senses(word) for word in ("bank.n", "bank.v", "bank", "zorp.n")] == [10, 8, 18, 3]
    word = induce(bank, method="paper")[0].words["bank.n"]
    assert [sense.blueprint for sense in word.senses] == word.centroids.tolist()
    assert word.centroids.shape == (10, 10)


@pytest.mark.parametrize("method", ["auto", "paper"])
class TestMethodsWithoutExtras:
    def test_a_seed_fixes_the_model_and_assigning_repeats_the_key(self, method, bank):
        (first, key), (again, same), (other, _) = (
            induce(bank, method=method, seed=seed) for seed in (0, 0, 1)
        )
        assert key.equals(same) and key.equals(first.assign(bank))
        assert first.words["bank.n"].senses == again.words["bank.n"].senses != other.words["bank.n"].senses

    def test_the_number_of_senses_can_be_set(self, method, bank):
        assert induce(bank, method=method, senses=4)[1]["sense"].n_unique() == 4

    def test_a_context_with_no_known_word_gets_the_commonest_sense(self, method, bank):
        model, _ = induce(bank, method=method)
        with pytest.warns(InputWarning, match="no form of their word"):
            assert model.assign(contexts_of("bank.n", ["", " "]))["sense"].to_list() == ["bank.n#0"] * 2

    @pytest.mark.parametrize("texts", [["run"], ["They run."] * 9, ["Dogs run.", "We run the shop."]])
    def test_few_or_equal_contexts_get_an_answer(self, method, texts):
        model, key = induce(contexts_of("run.v", texts), method=method)
        assert sum(sense.size for sense in model.words["run.v"].senses) == key["sense"].count() == len(texts)
        assert key["sense"].n_unique() <= len(set(texts))

    def test_topics_come_from_training_contexts(self, method, bank):
        model, _ = induce(bank, contexts_of("bank.n", ["The bank has a vault."]), method=method)
        assert set(model.words["bank.n"].topic_words[0]) == {"bank", "vault"}


def test_the_key_keeps_the_order_of_the_contexts_and_words_do_not_affect_each_other(bank):
    both = pl.concat([bank[:5], contexts_of("zorp", ["A zorp."]), bank[5:]])
    key = induce(both)[1]
    assert key["id"].equals(both["id"]) and key.filter(word="bank.n").equals(induce(bank)[1])


def test_function_words_of_another_language_describe_no_sense():
    model, _ = induce(contexts_of("Bank", ["Die Katze ist auf der Bank und nicht als Katze in dem Garten."]))
    assert sorted(model.words["Bank"].senses[0].words) == ["garten", "katze"]


def test_mistakes_are_named(bank):
    with pytest.raises(InputError, match="no senses of 'bank'; its words are 'bank"):
        induce(bank)[0].assign(contexts_of("bank", ["A bank."]))
    with pytest.raises(InputError, match="training data has none of the words"):
        induce(bank, contexts_of("bank", ["A bank."]))
    for setting in ({"method": "lda"}, {"topics": 1}, {"senses": 0}, {"seed": 2**32}):
        with pytest.raises(InputError, match=f"{next(iter(setting))} must be"):
            induce(bank, **setting)


def test_an_encoder_needs_its_method_and_its_extra(bank, monkeypatch, tmp_path):
    with pytest.raises(InputError, match="the method auto uses no encoder"):
        induce(bank, encoder=tmp_path)
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(InputError, match=re.escape("pip install 'structured-topics[encoder]'")):
        induce(bank, method="encoder", encoder=tmp_path)


@pytest.mark.parametrize(
    ("lemmas", "labels", "differ"),
    [
        (["shore edge", "shore side", "firm fund", "firm lender"], [0, 0, 1, 1], True),
        (["month day", "month week", "month day", "month season"], [0, 0, 1, 1], False),
        (["shore edge", "shore side", "", "firm fund"], [0, 0, 1, 0], False),
        (["", ""], [0, 1], False),
    ],
)
def test_groups_are_senses_if_other_words_fit_them(lemmas, labels, differ):
    rows = [[{"lemma": lemma, "chance": 0.2} for lemma in row.split()] or None for row in lemmas]
    substitutes = pl.Series(rows, dtype=pl.List(pl.Struct({"lemma": pl.String, "chance": pl.Float64})))
    assert substitutes_differ(substitutes, np.array(labels), spread=1) == differ


def test_a_word_whose_encodings_hardly_vary_needs_clearer_substitutes():
    rows = [[{"lemma": "clinic", "chance": 0.2}, {"lemma": lemma, "chance": 0.2}] for lemma in "aabb"]
    found = [substitutes_differ(pl.Series(rows), np.array([0, 0, 1, 1]), spread) for spread in (0.3, 0.9)]
    assert found == [False, True]


def test_one_meaning_is_one_sense_and_a_pseudo_word_of_two_is_split(data):
    with lzma.open(data / "corpora/enwiki-2015.tsv.xz", "rt", encoding="utf-8") as corpus:
        text = corpus.read(20_000_000)
    sentences = pl.Series(re.split(r"\. |[\t\n]", text))
    found = {
        word: sentences.filter(sentences.str.contains(rf" {word}s? ")).sample(100, seed=0)
        for word in ("year", "oxygen", "daughter")
    }
    pseudo = pl.concat([found["oxygen"], found["daughter"].str.replace_all("daughter", "oxygen")])
    contexts = [*(contexts_of(word, texts) for word, texts in found.items()), contexts_of("oxygen.n", pseudo)]
    model, key = induce(pl.concat(contexts), topics=2)
    assert [len(model.words[word].senses) for word in found] == [1, 1, 1]
    assert adjusted_rand_score([0] * 100 + [1] * 100, key.filter(word="oxygen.n")["sense"]) > 0.7


def test_quality_on_real_words(data):
    chosen = pl.col("word").is_in(["air.n", "body.n", "chip.n", "lie.v"])
    _, key = induce(read_contexts(data / "semeval2010/test_data.tar.xz").filter(chosen), topics=2)
    assert score(key, read_key(data / "semeval2010/gold.key").filter(chosen))["all"].geometric_mean > 0.4
