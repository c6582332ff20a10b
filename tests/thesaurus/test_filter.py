import networkx as nx
import polars as pl
import pytest

import structured_topics as st
from structured_topics.errors import InputWarning
from structured_topics.thesaurus.filter import connected, frequent, nouns


def path_of(*names):
    return st.read_thesaurus(nx.path_graph(names, nx.DiGraph))


def counts(**by_word):
    return pl.DataFrame(
        {"word": [word.replace("_", "#") for word in by_word], "count": list(by_word.values())}
    )


def words(thesaurus):
    return thesaurus.table["word"].to_list()


def test_only_nouns_stay_unless_there_are_no_tags():
    assert words(nouns(path_of("a#NN#0", "b#VB#0", "c#PROPN#0", "d#NNS#1", "e#JJ#0"))) == ["a", "c", "d"]
    assert words(nouns(path_of("a#0", "b#0"))) == ["a", "b"]


def test_a_count_must_be_above_the_threshold_and_the_tagged_one_comes_first():
    thesaurus = path_of("a#NN#0", "a#NN#1", "b#NN#0", "c#NP#0", "d#NN#0")
    frequencies = counts(a=501, b_NN=500, b=9000, c_NP=1)
    assert words(frequent(thesaurus, frequencies, 0)) == ["a", "a", "b", "c"]
    assert words(frequent(thesaurus, frequencies, 500)) == ["a", "a"]


def test_an_untagged_word_is_counted_under_all_its_tags():
    assert words(frequent(path_of("a#0", "b#0"), counts(a_NN=3, a_VB=3, b_NN=5), 5)) == ["a"]


def test_a_sense_that_is_only_listed_has_an_edge():
    kept = connected(nouns(path_of("a#NN#0", "b#NN#0", "c#VB#0", "d#NN#0")))
    assert words(kept) == ["a", "b"]
    assert kept.statistics() == {"words": 2, "senses": 2, "mean_polysemy": 1, "mean_neighbours": 0.5}


def test_the_cause_is_told_when_nearly_everything_goes():
    with pytest.warns(InputWarning, match="commonest tags are Subst"):
        nouns(path_of("a#Subst#0", "b#Subst#0"))
    with pytest.warns(InputWarning, match="lacks 2 of 2 senses .such as a#NN"):
        frequent(path_of("a#NN#0", "b#NN#0"), counts(A=5, B=5), 0)
    with pytest.warns(InputWarning, match="threshold 99 keeps only 0 of 2 .* highest 7"):
        frequent(path_of("a#NN#0", "b#NN#0"), counts(a=5, b=7), 99)
