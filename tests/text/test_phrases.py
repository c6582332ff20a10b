import polars as pl

from structured_topics.text.phrases import candidates, choose_phrases
from structured_topics.thesaurus.build.corpus import tag_texts


def spans(text):
    corpus = tag_texts([text])
    return candidates(corpus.terms, corpus.tokens)


def test_candidates_are_whole_names_and_the_last_two_words_of_a_noun_phrase():
    found = spans("We gave the Bank of New York and Vincent van Gogh some old sports cars. Then Paris fell.")
    assert set(found.filter("whole")["word"]) == {
        "Bank of New York",
        "New York",
        "Vincent van Gogh",
        "sports car",
    }
    assert set(found.filter(~pl.col("whole"))["word"]) == {"Bank of New"}


def test_no_phrase_crosses_a_sentence_or_a_comma():
    assert spans("We saw Paris. London was big, guitars, violins").is_empty()


def test_an_adjective_needs_more_evidence_than_a_noun_and_a_name_none():
    counts = {"sea#NN": 1000, "large#JJ": 1000, "striped#JJ": 100, "bass#NN": 1000, "day#NN": 9000}
    counts |= {"New#NP": 9000, "York#NP": 9000, "the#DT": 10**7}
    rows = [(term.split("#")[0], *term.split("#"), count) for term, count in counts.items()]
    terms = pl.DataFrame(rows, ["form", "word", "pos", "count"], orient="row")
    pairs = ["sea bass", "large bass", "striped bass", "sea day", "New York"]
    counted = pl.DataFrame({"word": pairs, "pos": ["NN"] * 4 + ["NP"], "count": 10})
    assert set(choose_phrases(counted, terms)["word"]) == {"sea bass", "striped bass", "New York"}
