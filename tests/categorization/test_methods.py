"""What every method promises, and what each does differently."""

import pickle
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from nltk.stem.snowball import EnglishStemmer
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer

from structured_topics.categorization import MAX_CHARACTERS, METHODS, Categorizer, categorizer, ranking
from structured_topics.errors import InputError

CASES = Path(__file__).parents[1] / "cases"
FISH, MUSIC, FOOD, TRAINS = 3, 40, 7, 900
TOPICS = {
    FISH: "bass,trout,salmon,cod,herring,carp,pike,perch,tuna,eel,shark,mackerel",
    MUSIC: "bass,violin,cello,guitar,piano,flute,trumpet,drum,harp,oboe,clarinet,organ",
    FOOD: "chicken,chicken,salmon,bread,cheese,soup,pasta,salad,butter,sauce,stew,cake",
    TRAINS: "train,tram,locomotive,wagon",
    -1: "umbrella",
}
TEXTS = ["The violins, a bass and a violin", "", "Training with salmon, salmon and soup", "zzxq", "a tram"]


@pytest.fixture(scope="module")
def model(categorizer_of):
    return categorizer_of(TOPICS)


def scores(model, texts, method):
    found = [
        {match.topic: match.score for match in matches} for matches in model.categorize(texts, 9, method)
    ]
    return np.array([[row.get(topic, 0) for topic in (FISH, MUSIC, FOOD, TRAINS)] for row in found])


def topics(model, text, method="default"):
    return [match.topic for match in model.categorize([text], 9, method)[0]]


@pytest.mark.parametrize("method", METHODS)
class TestEveryMethod:
    def test_a_match_says_which_words_matched_and_where(self, model, method):
        best = model.categorize(["😀 cellos,\r\na flute and a flute"], method=method)[0][0]
        assert (best.topic, best.words) == (MUSIC, ("cellos", "flute"))
        assert best.spans == ((2, 8), (13, 18), (25, 30))
        assert 0 < best.score <= 1

    def test_nothing_matched_is_an_empty_list(self, model, method):
        texts = ["", "the of and", "zzxq ?!", "umbrella", "\ud800", None, float("nan")]
        found = model.categorize(texts, method=method)
        assert found == [[]] * 7
        assert [found[1].reason, found[2].reason] == [
            "the text has no content words",
            "no word of the text is in a topic",
        ]
        table = model.rank([*texts, "a cello"], 1, method, reasons=True)
        assert table["reason"].to_list() == [*(matches.reason for matches in found), None]
        assert model.categorize([], method=method) == []
        assert model.rank([""], method=method, words=True).is_empty()

    def test_batches_change_nothing(self, model, method, monkeypatch):
        alone = [model.categorize([text], method=method)[0] for text in TEXTS]
        assert model.categorize(TEXTS, method=method) == alone
        monkeypatch.setattr(categorizer, "_BATCH_BYTES", 1000)
        monkeypatch.setattr(ranking, "_PAIRS_AT_ONCE", 3)
        assert model.categorize(TEXTS, method=method) == alone
        assert model.rank(TEXTS, method=method, words=True).rows() == [
            (text, rank, match.topic, match.score, list(match.words), list(map(list, match.spans)))
            for text, matches in enumerate(alone)
            for rank, match in enumerate(matches, start=1)
        ]

    def test_top_cuts_the_same_order_short(self, model, method):
        [every] = model.categorize(["salmon and soup with a bass"], 100, method)
        assert [match.score for match in every] == sorted((match.score for match in every), reverse=True)
        assert len(every) == 3
        assert model.categorize(["salmon and soup with a bass"], 2, method) == [every[:2]]

    def test_a_model_in_another_language_matches_its_own_words(self, categorizer_of, method):
        german = "Hund,Katze,Pferd,Kuh,Schwein,Ziege,Bär,Hahn,Ente,Gans,Wolf,Hamster"
        model = categorizer_of({0: german, 1: "скрипка,флейта", 2: "Straße,Weg,Gasse"})
        texts = ["Die Katze und der Ba\u0308r", "Скрипка и флейта", "STRASSE"]
        found = model.categorize(texts, method=method)
        assert [[match.topic for match in matches] for matches in found] == [[0], [1], [2]]

    def test_a_plural_finds_its_singular_and_nothing_else(self, categorizer_of, method):
        model = categorizer_of({0: "news,press", 1: "virus,germ"})
        assert [topics(model, text, method) for text in ("a new carpet", "the viruses")] == [[], [1]]

    def test_typography_is_no_obstacle(self, categorizer_of, method):
        texts = (CASES / "typography.txt").read_text(encoding="utf-8").splitlines()
        found = categorizer_of({0: "flute,trumpet,oboe,cello", 1: "pet,amp"}).categorize(texts, method=method)
        assert [(match.topic, match.words) for [match] in found] == [
            (0, ("flute",)),
            (0, ("trumpet",)),
            (0, ("oboe", "cello")),
        ]
        assert texts[1][slice(*found[1][0].spans[0])] == "trum\xadpet"

    def test_a_model_without_topics_matches_nothing(self, categorizer_of, method):
        assert categorizer_of({-1: "violin"}).categorize(["violin"], method=method) == [[]]


def test_texts_may_come_from_a_generator(model):
    assert model.categorize(iter(TEXTS)) == model.categorize(TEXTS)
    assert model.rank(iter(TEXTS)).equals(model.rank(TEXTS))


def test_a_categorizer_that_was_used_can_be_pickled(model):
    answers = [model.categorize(TEXTS, method=method) for method in METHODS]
    copy = pickle.loads(pickle.dumps(model))
    assert [copy.categorize(TEXTS, method=method) for method in METHODS] == answers


def test_a_short_text_gets_the_scores_that_it_has_in_a_long_batch(model):
    assert model.categorize(TEXTS * 400)[: len(TEXTS)] == model.categorize(TEXTS)


def test_a_sense_of_an_unlisted_topic_is_refused():
    senses = pl.DataFrame({"topic": [0, 1], "word": ["violin", "trout"]})
    with pytest.raises(InputError, match="the topic 1, which is not among"):
        Categorizer(senses, pl.DataFrame({"topic": [0, 2]}))


def test_ties_go_to_the_lower_id(categorizer_of):
    model = categorizer_of({9: "violin", 2: "violin", 5: "violin"})
    assert [model.rank(["violin"], top, "stems")["topic"].to_list() for top in (2, 3)] == [[2, 5], [2, 5, 9]]


def test_method_1_is_the_cosine_that_scikit_learn_gives(model):
    counter = CountVectorizer(
        tokenizer=lambda text: map(EnglishStemmer().stem, text.replace(",", " ").split()), token_pattern=None
    )
    documents = counter.fit_transform(TOPICS[topic] for topic in (FISH, MUSIC, FOOD, TRAINS))
    tfidf = TfidfTransformer().fit(documents)
    expected = tfidf.transform(counter.transform(TEXTS).sqrt()) @ tfidf.transform(documents.sqrt()).T
    assert scores(model, TEXTS, "stems") == pytest.approx(expected.toarray(), abs=1e-6)


def test_method_2_takes_only_whole_nouns(model):
    assert topics(model, "They train daily", "stems") == [TRAINS]
    assert topics(model, "They train daily", "nouns") == []
    assert topics(model, "The trains", "nouns") == [TRAINS]


def test_method_3_is_ten_times_method_2_plus_method_1(model):
    expected = 10 * scores(model, TEXTS, "nouns") + scores(model, TEXTS, "stems")
    assert 11 * scores(model, TEXTS, "combined") == pytest.approx(expected, abs=1e-5)


def test_compounds_match_and_their_spans_never_overlap(categorizer_of):
    model = categorizer_of({0: "ice cream,Hip-Hop", 1: "C#,N/A", 2: "C"})
    assert model.categorize(["I like Hip-Hop"], method="combined")[0][0].words == ("Hip-Hop",)
    assert [topics(model, text, "stems") for text in ("an ice cream", "C#", "C")] == [[0], [1], [2]]


def test_the_rest_of_the_text_decides_between_the_topics_of_a_word(model):
    assert topics(model, "Fishermen catch bass and catfish")[0] == FISH
    assert topics(model, "He played the bass in a jazz band")[0] == MUSIC


def test_the_default_matches_words_that_no_topic_holds(model):
    [[best, *_]] = model.categorize(["Marcus is frying onions with rice"])
    assert (best.topic, best.words) == (FOOD, ("frying", "onions", "rice"))


def test_a_score_grows_with_the_evidence(model):
    texts = ["a harp in the long hall by the window", "a harp, a flute and an oboe by the window"]
    weak, strong = scores(model, texts, "default")
    assert weak[1] < strong[1] and strong[1] > 0.9 and strong.sum() <= 1


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ((CASES / "german-recipe.txt").read_text(encoding="utf-8"), "the text is not in English"),
        ("asdf qwerty zzzz", "most words of the text are unknown"),
        ("Thanks, see you tomorrow", "too few words"),
    ],
)
def test_weak_evidence_gives_a_reason_and_no_match(categorizer_of, text, reason):
    [found] = categorizer_of(TOPICS | {0: "MIT,Stanford,Yale", 1: "QWERTY,Dvorak,keypad"}).categorize([text])
    assert found == [] and found.reason.startswith(reason)


def test_function_words_of_another_language_draw_no_text(categorizer_of):
    model = categorizer_of({0: "der,und,die,Der,mit", 1: "Zwiebeln,Kartoffeln,Pfanne,Butter"})
    assert topics(model, "Der Koch mit der Pfanne und die Zwiebeln und die Kartoffeln") == [1]


def test_a_model_of_another_language_matches_lemmas():
    senses = pl.DataFrame({"topic": [0, 0, 1, 1], "word": ["haus", "dach", "der", "gift"]})
    [[match]] = Categorizer(senses, senses, "de").categorize(["Die Dächer der Häuser"])
    assert (match.topic, match.words) == (0, ("Dächer", "Häuser"))


def test_a_model_of_documents_gives_the_scores():
    senses = pl.DataFrame({"topic": [0, 1], "word": ["violin", "trout"]})
    model = Categorizer(senses, senses, transform=lambda _: csr_array([[0.25, 0.75], [0, 0], [1, 0]]))
    texts = ["a violin", "zzxq", "asdf trout zzzz qwrt"]
    assert model.categorize(texts) == [
        [(1, 0.75, (), ()), (0, 0.25, ("violin",), ((2, 8),))],
        [],
        [],
    ]
    assert model.rank(texts, words=True)["words"].to_list() == [[], ["violin"]]


@pytest.mark.parametrize("method", ["default", "nouns"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Two sea basses", [(0, ("sea basses",))]),
        ("a sea-bass", [(0, ("sea-bass",))]),
        ("the sea, bass", [(1, ("bass",))]),
        ("New\nYork", [(2, ("New York",))]),
        ("the New York Times", [(3, ("New York Times",))]),
        ("York", []),
        ("in The Hague", [(2, ("The Hague",))]),
        ("the game", []),
    ],
)
def test_a_phrase_matches_only_as_a_whole(categorizer_of, method, text, expected):
    model = categorizer_of({0: "sea bass", 1: "bass", 2: "New_York,The Hague", 3: "New York Times,The Game"})
    assert [(match.topic, match.words) for match in model.categorize([text], method=method)[0]] == expected


def test_phrases_neither_overlap_nor_cross_texts(categorizer_of):
    model = categorizer_of({0: "zzq zzr,zzr zzs,zzs zzt"})
    found = model.categorize(["zzq zzr zzs zzt", "zzq", "zzr"])
    assert [[match.words for match in matches] for matches in found] == [[("zzq zzr", "zzs zzt")], [], []]


def test_a_name_counts_for_less_than_a_common_noun(model):
    assert topics(model, "Ann Salmon has a cello")[0] == MUSIC
    assert topics(model, "Ann Cello has a trout")[0] == FISH


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ((["a" * (MAX_CHARACTERS + 1)],), "1,000,001 characters, and the limit is 1,000,000"),
        (("one text",), "a list of texts"),
        ((["a", b"b"],), "must be a string, not bytes"),
        ((["a"], 0), "top must be 1 or more"),
        ((["a"], 3, "tfidf"), "no method 'tfidf'; choose from default, stems"),
    ],
)
def test_a_bad_request_is_refused(model, request_, message):
    with pytest.raises(InputError, match=message):
        model.categorize(*request_)
