import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import adjusted_mutual_info_score as ami
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

import structured_topics as st
from structured_topics.documents import learn
from structured_topics.documents.words import content_lemmas

FOOTER = " This message is confidential, and the sender of record accepts no legal liability for its content."


def first_topics(shares):
    dense = shares.toarray()
    return np.where(dense.any(axis=1), dense.argmax(axis=1), -1).tolist()


def all_words(model):
    return set(model.senses["word"].str.lower())


def test_topics_are_the_subjects(model, collection, topic_of):
    assert ami(collection["subject"], model.documents["topic"]) == pytest.approx(1)
    assert model.topics["documents"].tolist() == [60] * 4
    assert model.topics["share"].tolist() == [0.25] * 4
    assert {"violin", "guitar", "opera"} <= set(model.topics["words"][topic_of["music"]])
    assert model.topics["domain"][topic_of["music"]] == "Music"


def test_a_word_has_a_sense_in_each_of_its_subjects(model, topic_of):
    assert set(model.senses_of("bank")["topic"]) == {topic_of["rivers"], topic_of["money"]}
    assert model.senses_of("violin")["topic"].tolist() == [topic_of["music"]]


def test_it_chooses_the_number_of_topics(collection):
    assert len(st.fit(iter(collection["text"])).topics) == 4


@pytest.mark.parametrize("count", [1, 2, 9])
def test_it_gives_as_many_topics_as_asked_for(collection, count):
    topics = st.fit(collection, topics=count).topics
    assert topics["topic"].tolist() == list(range(count))
    assert topics["documents"].is_monotonic_decreasing
    assert topics["size"].min() > 0


def test_neither_threads_nor_order_change_the_topics(collection):
    one, other = st.fit(collection, topics=7, threads=1), st.fit(collection[::-1], topics=7, threads=3)
    assert one.sense_table.equals(other.sense_table)
    pd.testing.assert_frame_equal(one.documents, other.documents[::-1].reset_index(drop=True))


def test_every_text_has_a_row(collection):
    texts = [None, "", "zzyzx 12", *collection["text"], collection["text"][0]]
    documents = st.fit(texts, topics=4).documents
    assert documents.columns.tolist() == ["id", "topic", "share"]
    assert documents["id"].tolist() == list(range(len(texts)))
    assert documents["topic"][:3].tolist() == [-1] * 3
    assert documents["share"][:3].isna().all()
    assert documents.iloc[3, 1:].tolist() == documents.iloc[-1, 1:].tolist()


def test_transform_repeats_the_documents_in_every_copy_of_a_model(model, collection, tmp_path):
    model.save(tmp_path / "model")
    for copy in (model, st.load(tmp_path / "model"), pickle.loads(pickle.dumps(model))):
        shares = copy.transform(collection["text"])
        assert first_topics(shares) == model.documents["topic"].tolist()
        assert shares.toarray().max(axis=1).tolist() == model.documents["share"].tolist()
        pd.testing.assert_frame_equal(copy.documents, model.documents)


def test_transform_of_new_texts(model, topic_of):
    shares = model.transform(["Two VIOLINS and guitars", "zzyzx", None, "oven flour violin guitar"]).toarray()
    assert shares.sum(axis=1) == pytest.approx([1, 0, 0, 1])
    assert shares[0, topic_of["music"]] == 1
    assert shares[3, [topic_of["music"], topic_of["cooking"]]].min() > 0.15
    assert model.transform([]).shape == (0, 4)
    with pytest.raises(st.InputError, match="in a list"):
        model.transform("a violin")


def test_a_sample_serves_for_a_large_collection(collection, monkeypatch):
    monkeypatch.setattr(learn, "SAMPLE_DOCUMENTS", 120)
    monkeypatch.setattr("structured_topics.documents.scorer.BATCH_BYTES", 5000)
    monkeypatch.setattr("structured_topics.documents.scorer.FITS_AT_ONCE", 100)
    model = st.fit(collection, topics=4)
    assert ami(collection["subject"], model.documents["topic"]) == pytest.approx(1)


def test_a_few_books_are_read_in_parts(writer):
    subjects = {name: " ".join(f"{name}{letter}" for letter in "abcdefghijkl") for name in ("xx", "yy", "zz")}
    sentences = writer(subjects, ["the", "of"], 2400)
    books = sentences.groupby(sentences.index // 1200).agg({"subject": "first", "text": " ".join})
    assert ami(books["subject"], st.fit(books, topics=3).documents["topic"]) == pytest.approx(1)


def test_boilerplate_forms_no_topic_and_pulls_no_text(collection):
    footers = [
        FOOTER,
        " Sent from my phone.",
        "",
        " We thank the orchestra, the choir, the band and the opera singer.",
    ]
    texts = [text + footers[row % 4] for row, text in enumerate(collection["text"])]
    model = st.fit(texts, topics=4)
    assert ami(collection["subject"], model.documents["topic"]) == pytest.approx(1)
    assert not all_words(model) & {"confidential", "liability", "phone"}
    assert (model.transform(["Garlic." + footers[3]]) != model.transform(["Garlic."])).nnz == 0


def test_stock_answers_have_no_topic(collection):
    answers = ["don't know", "Don't know!", "no comment", "N/A"] * 150
    texts = [*collection["text"], "a comment on the violin", *answers, *["the garlic soup"] * 30]
    topics = st.fit(texts, topics=4).documents["topic"]
    assert ami(collection["subject"], topics[:240]) == pytest.approx(1)
    assert set(topics[241:-30]) == {-1}
    assert set(topics[-30:]) == {topics[239]}


def test_texts_made_of_stock_sentences_keep_them(collection):
    random = np.random.default_rng(0)
    stock = collection.groupby("subject")["text"].agg(lambda texts: list(texts[:8]))
    texts = [" ".join(random.choice(sentences, 3)) for sentences in stock for _ in range(50)]
    assert ami(np.repeat(range(4), 50), st.fit(texts, topics=4).documents["topic"]) == pytest.approx(1)


def test_a_stop_word_goes_in_all_its_forms(collection):
    model = st.fit(collection, topics=4, stop_words=["Violins", "loan"])
    assert {"violin", "loan", "guitar"} & all_words(model) == {"guitar"}
    assert model.transform(["violin loans"]).nnz == 0


def test_german_has_its_own_stop_words_and_no_english_labels(writer):
    subjects = {
        "Fußball": "Tor Ball Trainer Elfmeter Stürmer Liga Verein Rasen Pokal Fan Spieler Team",
        "Wohnen": "Bad Herd Küche Miete Zimmer Keller Dach Garten Lampe Sofa Wand Bett",
    }
    texts = writer(subjects, ["der", "und", "mit dem", "für die"], 60)
    model = st.fit(texts, topics=2)
    assert model.language == "de"
    assert set(model.senses["word"]) == set(" ".join(subjects.values()).split())
    assert model.topics["named_by"].tolist() == ["words"] * 2
    assert not model.topics["wordnet_labels"].sum() + model.topics["isa_labels"].sum()
    assert model.topics["domain"].isna().all()
    assert first_topics(model.transform(["die Küchen", "der und die"])) == [model.documents["topic"][119], -1]


def test_text_without_spaces_needs_a_tokeniser(writer):
    subjects = {
        "a": "足球 比赛 球队 教练 冠军 联赛 进球 球员",
        "b": "银行 贷款 利率 股票 市场 投资 经济 基金",
    }
    texts = writer(subjects, [""], 60)
    assert ami(texts["subject"], st.fit(texts, topics=2).documents["topic"]) == pytest.approx(1)
    with pytest.raises(st.InputError, match="need a tokeniser"):
        st.fit(texts["text"].str.replace(" ", ""))


@pytest.mark.parametrize("texts", [[], [None] * 99, ["the river bank"] * 500, ["a river", "a loan"]], ids=len)
def test_too_few_documents(texts):
    with pytest.raises(st.InputError, match="too few documents"):
        st.fit(texts)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"topics": 0}, "topics must be"),
        ({"topics": 121}, "too few for 121 topics"),
        ({"topics": 110}, "topics at most"),
        ({"language": "english"}, "unknown language"),
        ({"stop_words": "the"}, "a list of words"),
        ({"threshold": 5}, "apply to a thesaurus"),
        ({"topic": 5}, "topic"),
    ],
)
def test_bad_settings(collection, settings, message):
    with pytest.raises(st.InputError, match=message):
        st.fit(collection, **settings)


def test_it_stands_in_a_pipeline(collection):
    pipeline = make_pipeline(st.TopicTransformer(4), LogisticRegression())
    assert cross_val_score(pipeline, collection["text"], collection["subject"], cv=2).min() == 1
    step = pipeline.fit(collection["text"], collection["subject"])[0]
    assert step.get_feature_names_out()[3] == f"3: {step.model_.topics['name'][3]}"


@pytest.mark.parametrize(("name", "least"), [("agnews", 0.5), ("german", 0.39)])
def test_real_collections(data, name, least):
    table = pd.read_csv(data / f"documents/{name}.csv.xz")
    documents = st.fit(table, topics=table["class"].nunique()).documents
    assert ami(documents["class"], documents["topic"]) > least


def test_english_titles_bring_no_function_words_into_another_language():
    spellings = pl.Series(["University", "of", "and", "Forscher"])
    assert content_lemmas(spellings, "de", []).is_null().to_list() == [False, True, True, False]
