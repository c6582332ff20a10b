"""Whole builds, from each kind of input."""

import gzip
import random
import re
import warnings

import numpy as np
import pytest

from structured_topics.errors import InputError, InputWarning
from structured_topics.files import streams
from structured_topics.thesaurus.build.formats import detect
from structured_topics.thesaurus.build.pipeline import FILES, build
from structured_topics.thesaurus.frequencies import read_frequencies
from structured_topics.thesaurus.read import read_thesaurus
from structured_topics.workflow.steps.build import build as build_step

SMALL = {"neighbours": 14, "ego_edges": 6, "min_sense_size": 3}


def senses_of(folder, word):
    thesaurus = read_thesaurus(folder / FILES[0])
    words = thesaurus.table["word"]
    return [set(words.gather(thesaurus.neighbours[[row]].indices)) for row in (words == word).arg_true()]


def assert_bass_splits(folder, groups):
    senses = senses_of(folder, "bass")
    homes = [max(range(len(senses)), key=lambda sense: len(senses[sense] & group)) for group in groups]
    assert homes[0] != homes[1]
    for home, own, other in zip(homes, groups, groups[::-1], strict=True):
        assert len(senses[home] & own) >= 4
        assert not senses[home] & other


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_text_gives_senses_counts_and_isa_pairs(write, sentences, groups, tmp_path):
    build(write("corpus.txt", sentences), tmp_path / "out", **SMALL)
    assert_bass_splits(tmp_path / "out", groups)
    counts = dict(read_frequencies(tmp_path / "out" / FILES[1]).rows())
    assert counts["guitar#NN"] == " ".join(sentences).count("guitar")
    isa = gzip.decompress((tmp_path / "out" / FILES[2]).read_bytes())
    assert isa == b"hyponym\thypernym\tcount\nflute\tinstrument\t1\nguitar\tinstrument\t1\n"


def test_every_form_of_a_corpus_and_thread_count_gives_the_same_bytes(write, sentences, tmp_path):
    build(write("corpus.txt", sentences), tmp_path / "plain", threads=1)
    write("folder/b.txt", sentences[700:])
    write("folder/a.txt", sentences[:700])
    write("folder/.hidden", ["Not part of the corpus."])
    forms = {
        "folder": (tmp_path / "folder", {"threads": 3}),
        "tsv": (write("a.tsv", ["id\tText", *(f"7\t{line}" for line in sentences)]), {}),
        "csv": (
            write("a.csv", ["Our posts", "post;id", *(f'"{s}";1' for s in sentences)]),
            {"column": "post"},
        ),
        "windows": (write("w.txt", ["\ufeff" + "\r\n".join(sentences)]), {}),
    }
    for name, (path, settings) in forms.items():
        build(path, tmp_path / f"out-{name}", **settings)
        assert contents(tmp_path / f"out-{name}") == contents(tmp_path / "plain"), name


def conllu(sentences):
    tree = ["PRON 2 nsubj", "VERB 0 root", "DET 5 det", "ADJ 5 amod", "NOUN 2 obj"]
    tree += ["ADP 8 case", "DET 8 det", "NOUN 5 nmod"]
    for sentence in sentences[1:]:
        yield from (f"# text = {sentence}", "1-2\tThey're" + "\t_" * 8)
        for index, (word, node) in enumerate(zip(sentence[:-1].split(), tree, strict=True), 1):
            pos, head, relation = node.split()
            yield f"{index}\t{word}\t{word}\t{pos}\t_\t_\t{head}\t{relation}\t_\t_"
        yield ""


def test_conllu_is_read_whole_wherever_its_blocks_end(write, sentences, groups, tmp_path, monkeypatch):
    path = write("parsed.txt", conllu(sentences))
    built = build(path, tmp_path / "whole", **SMALL)
    assert set(built.thesaurus.table["pos"]) == {"NOUN"}
    assert_bass_splits(tmp_path / "whole", groups)
    monkeypatch.setattr(streams, "BLOCK_BYTES", 50_001)
    build(path, tmp_path / "cut", **SMALL)
    assert contents(tmp_path / "cut") == contents(tmp_path / "whole")


def vector_lines(groups):
    chance = np.random.default_rng(0)
    for word in sorted(groups[0] | groups[1]):
        vector = np.array([word in groups[0], word in groups[1], 0, 0]) + chance.normal(0, 0.05, 4)
        yield f"{word} " + " ".join(f"{value:.4f}" for value in vector)


def test_word2vec_and_glove(write, groups, tmp_path):
    lines = list(vector_lines(groups))
    build(write("glove.txt", lines), tmp_path / "glove", **SMALL)
    build(write("word2vec.txt", ["15 4", *(line + " " for line in lines)]), tmp_path / "word2vec", **SMALL)
    assert_bass_splits(tmp_path / "glove", groups)
    assert contents(tmp_path / "glove") == contents(tmp_path / "word2vec")
    assert list(contents(tmp_path / "glove")) == [FILES[0]]


def test_spacy_words_are_taken_in_the_order_of_keys_not_rows(tmp_path):
    spacy = pytest.importorskip("spacy")
    pipeline = spacy.blank("xx")
    pipeline.vocab.vectors = spacy.vectors.Vectors(data=np.array([[1, 0], [1, 1], [1, 2]], np.float32))
    for word, row in [("common", 2), ("Common", 2), ("usual", 1), ("rare", 0)]:
        pipeline.vocab.vectors.add(pipeline.vocab.strings.add(word), row=row)
    pipeline.to_disk(tmp_path / "pipeline")
    with pytest.warns(InputWarning, match="first 2 words"):
        built = build(tmp_path / "pipeline", tmp_path / "out", max_words=2)
    assert built.thesaurus.table["word"].to_list() == ["common", "usual"]


def test_a_plain_thesaurus_in_any_order_with_its_counts(write, groups, tmp_path):
    lines = [f"{a}\t{b}\t0.5" for group in groups for a in sorted(group) for b in sorted(group)]
    counts = write("counts.tsv", ["bass\t12", "cod\t3"])
    build([write("a.tsv", lines), counts], tmp_path / "a")
    random.Random(0).shuffle(lines)
    build([counts, write("b.csv", [line.replace("\t", ";") for line in lines])], tmp_path / "b")
    assert_bass_splits(tmp_path / "a", groups)
    assert contents(tmp_path / "a") == contents(tmp_path / "b")
    assert read_frequencies(tmp_path / "a" / FILES[1]).rows() == [("bass", 12), ("cod", 3)]


@pytest.mark.parametrize(
    ("lines", "kind"),
    [
        (["score\tword\tneighbour\tsource", "0.5\tcod\teel\twiki"], "thesaurus"),
        (["cluster\tnote\tcid\tword", "eel:1,pike:2\tfish\t0\tcod"], "thesaurus"),
        (["count\tword", "12\tcod"], "counts"),
        (["from\tto\tbody", "me\tyou\tHello there."], "table"),
    ],
)
def test_a_header_tells_the_kind_whatever_the_order_of_columns(write, lines, kind):
    assert detect(write("input.tsv", lines)) == kind


def test_an_inventory_keeps_its_ids_and_reports_unknown_neighbours(write, tmp_path):
    path = write("senses.tsv", ["bass\t3\tcod:1,eel:1", "bass\t7\tflute:1", "flute\t2\tbass:1"])
    outputs = [tmp_path / name for name in FILES]
    with pytest.warns(InputWarning, match="2 of 4 listed neighbours"):
        build_step([path], *outputs, {})
    thesaurus, frequencies, isa = (gzip.decompress(output.read_bytes()).decode() for output in outputs)
    assert "flute\t2\tbass#7:1.0\n" in thesaurus
    assert "bass\t3\tcod#0:1.0,eel#0:1.0\n" in thesaurus
    assert (frequencies, isa) == ("word\tcount\n", "hyponym\thypernym\tcount\n")


@pytest.mark.parametrize(
    "names",
    [
        ["dt-josimtext.csv.gz", "counts-josimtext.csv"],
        ["senses-josimtext.csv"],
        ["senses-ukwac.csv.gz"],
        ["senses-wikipedia.csv.gz"],
    ],
)
def test_real_files(data, names, tmp_path):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", InputWarning)
        built = build([data / "thesauri" / name for name in names], tmp_path)
    again = read_thesaurus(tmp_path / FILES[0])
    assert again.table.equals(built.thesaurus.table)
    assert (again.neighbours != built.thesaurus.neighbours).nnz == 0
    assert again.neighbours.nnz > 500


@pytest.mark.parametrize(
    "line",
    ["In 1999, 12,000 people came at 12:30.", "Yes, she said, 5 times", "\tAn indented line.", "# A heading"],
)
def test_prose_is_taken_for_nothing_else(write, line):
    assert detect(write("prose.txt", [line] * 3)) == "text"


WORD = "1\tcat\tcat\tNOUN\t_\t_\t0\troot\t_\t_"


@pytest.mark.parametrize(
    ("lines", "settings", "message"),
    [
        ([], {}, "holds no text"),
        (["The cat sat on the mat."], {}, "too small: in its 7 tokens"),
        (
            ["Cats purr.", "We like the dog"],
            {"min_count": 1, "words_per_feature": 1},
            "share a telling context",
        ),
        ([WORD], {"tags": ["N"]}, "its tags are NOUN"),
        ([WORD, "", WORD, "2\tdog"], {}, "line 4: CoNLL-U has 10 fields"),
        ([WORD.replace("\t0", "\t5")], {}, "line 1: the head '5' is not in the sentence"),
        ([WORD, "3" + WORD[1:]], {}, "line 2: the id '3' does not follow"),
        (["a 1 2 3", "b 1 2 3", "c 1 2"], {}, "line 3: 'c 1 2' is not a word and 3 finite numbers"),
        (["a 1 2 3", "b 1 2 3", "c 1 2 3 4"], {}, "line 3"),
        (["a 1 2 3", "b 1 2 3", "c 1 2 nan"], {}, "line 3"),
        (["3 3", "a 1 2 3", "b 1 2 3"], {}, "promises 3 words, but there are 2"),
        (["id\tpost", "1\tHello there."], {}, "--column"),
        (["body\ttext", "Hi.\tHello there."], {}, "the columns text and body"),
        (["cat\t0\tdog#0:1"], {}, "disambiguated already"),
        (["cat\t5", "dog\t3"], {}, "is counts"),
        (["Text."], {"neighbors": 5}, "no setting 'neighbors'"),
        (["Text."], {"neighbours": 0}, "neighbours must be a whole number from 1"),
    ],
)
def test_bad_input_is_told_and_nothing_is_written(write, tmp_path, lines, settings, message):
    with pytest.raises(InputError, match=re.escape(message)):
        build(write("input.txt", lines), tmp_path / "out", **settings)
    assert not (tmp_path / "out").exists()


def test_an_input_is_never_overwritten(write, tmp_path):
    with pytest.raises(InputError, match="both an input and an output"):
        build(write(FILES[0], ["a\tb\t1"]), tmp_path)


def test_markup_is_not_taken_for_prose(write, tmp_path):
    with pytest.raises(InputError, match="save its text as plain text"):
        build(write("posts.jsonl", ['{"text": "A cat."}']), tmp_path)
