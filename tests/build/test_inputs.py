"""Whole builds, from each kind of input."""

import errno
import gzip
import multiprocessing
import os
import random
import re
import shutil
import struct
import subprocess
import sys
import time
import warnings
from pathlib import Path
from string import ascii_lowercase

import numpy as np
import pandas as pd
import pytest

from structured_topics import progress
from structured_topics.errors import InputError, InputWarning
from structured_topics.files import streams
from structured_topics.text import spacy_pipelines
from structured_topics.thesaurus.build import workspace
from structured_topics.thesaurus.build.build_settings import Settings
from structured_topics.thesaurus.build.inputs import detect, open_inputs
from structured_topics.thesaurus.build.pipeline import FILES, build
from structured_topics.thesaurus.frequencies import read_frequencies
from structured_topics.thesaurus.read import read_thesaurus
from structured_topics.workflow.steps.build import build as build_step

CASES = Path(__file__).parents[1] / "cases"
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
    return {path.name: path.read_bytes() for path in folder.glob("*.gz")}


def articles(sentences):
    for number in range(0, len(sentences), 100):
        yield from (f'<doc id="{number}" url="?curid={number}" title="Lake">', "Lake", "")
        yield from (*sentences[number : number + 100], "", "</doc>")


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
        "zip": (shutil.make_archive(tmp_path / "packed", "zip", tmp_path / "folder"), {}),
        "jsonl": (write("wiki_00", [f'{{"text": "{line}"}}' for line in sentences]), {}),
        "wikiextractor": (write("AA/wiki_00", articles(sentences)), {}),
        "list": ([*sentences, None, ""], {}),
        "generator": (iter(sentences), {}),
        "frame": (pd.DataFrame({"post": sentences}), {"column": "post"}),
    }
    for name, (path, settings) in forms.items():
        build(path, tmp_path / f"out-{name}", **settings)
        assert contents(tmp_path / f"out-{name}") == contents(tmp_path / "plain"), name


def test_the_thesiss_similarity_splits_bass(sentences, groups, tmp_path):
    build(sentences, tmp_path, similarity="shared", **SMALL)
    assert_bass_splits(tmp_path, groups)


def test_by_default_a_word_gets_a_sense_in_each_of_its_classes_and_no_more(tmp_path):
    chance = random.Random(0)
    classes = [[f"z{kind}{member}ot" for member in ascii_lowercase[:24]] for kind in ascii_lowercase]
    classes[0][0] = classes[1][0] = "bass"
    lines = [
        "They put the {} near the {} and the {}.".format(*chance.sample(words, 3)) for words in classes * 300
    ]
    build(lines, tmp_path)
    assert sorted("".join({word[1] for word in sense}) for sense in senses_of(tmp_path, "bass")) == ["a", "b"]
    assert read_thesaurus(tmp_path / FILES[0]).table.filter(sense=1)["word"].to_list() == ["bass"]


def test_shards_and_parts_change_nothing_and_leave_nothing(sentences, tmp_path, monkeypatch):
    texts = [*sentences, *["We met the guitarist Jimi Hendrix at the lake."] * 30]
    random.Random(0).shuffle(texts)
    built = build(texts, tmp_path / "whole", threads=1, features=20)
    assert "Jimi Hendrix#NP" in set(built.frequencies["word"])
    monkeypatch.setattr(streams, "BLOCK_BYTES", 20_000)
    monkeypatch.setattr(workspace, "TOKENS_IN_MEGABYTE", 10)
    monkeypatch.setattr(workspace, "ROWS_IN_MEGABYTE", 2)
    (tmp_path / "temp [1]").mkdir()
    build(texts, tmp_path / "cut", threads=3, features=20, memory=800, temp_dir=tmp_path / "temp [1]")
    assert contents(tmp_path / "cut") == contents(tmp_path / "whole")
    assert not any((tmp_path / "temp [1]").iterdir())


def test_batches_without_a_word_change_nothing(sentences, tmp_path, monkeypatch):
    build(sentences, tmp_path / "clean")
    monkeypatch.setattr(streams, "BLOCK_BYTES", 20_000)
    (tmp_path / "corpus.txt").write_text("\n".join([*sentences, *[" " * 99] * 900]))
    build(tmp_path / "corpus.txt", tmp_path / "blank", threads=1)
    assert contents(tmp_path / "blank") == contents(tmp_path / "clean")


def test_a_worker_of_a_pool_can_build(sentences):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        built = pool.apply(build, [sentences * 100], {"threads": 2})
    assert "bass" in built.thesaurus.table["word"]


def test_a_full_disk_is_told_and_the_counts_are_removed(sentences, tmp_path, monkeypatch):
    def write_parquet(*_, **__):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr("polars.DataFrame.write_parquet", write_parquet)
    with pytest.raises(InputError, match="too full for the counts; name another folder with --temp-dir"):
        build(sentences, temp_dir=tmp_path)
    assert not any(tmp_path.iterdir())


def test_a_build_that_is_ended_removes_its_temporary_files(sentences, write, tmp_path):
    (temporary := tmp_path / "temp").mkdir()
    command = ["build", write("corpus.txt", sentences * 100), "-o", tmp_path / "out", "--temp-dir", temporary]
    with subprocess.Popen([sys.executable, "-m", "structured_topics", *command]) as process:
        while not list(temporary.glob("*/tagged")):
            assert process.poll() is None
            time.sleep(0.01)
        process.terminate()
    assert process.returncode == 143
    assert not any(temporary.iterdir())


def test_progress_tells_the_words_a_second_and_the_time_left(sentences, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 20_000)
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_LINES", -1)
    (tmp_path / "corpus.gz").write_bytes(gzip.compress("\n".join(sentences).encode(), compresslevel=0))
    build(tmp_path / "corpus.gz")
    lines = re.findall(
        r"Tagging: ([\d,]+) words, [\d,]+ a second, (\d:\d\d:\d\d) left", capsys.readouterr().err
    )
    assert len(lines) > 1
    assert lines[-1] == (f"{len(' '.join(sentences).split()):,}", "0:00:00")


def test_the_share_read_counts_the_bytes_of_all_files(sentences, write, monkeypatch):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 1000)
    files = [write("a.txt", sentences[:300]), write("b.txt", sentences[300:])]
    with open_inputs(files, Settings()) as inputs:
        lengths, shares = zip(
            *((batch["text"].str.len_chars().sum(), share) for batch, share in inputs.batches()), strict=True
        )
    np.testing.assert_allclose(shares, np.cumsum(lengths) / sum(lengths), atol=0.02)


@pytest.fixture
def spacy_tagger(groups, tmp_path):
    """A pipeline that knows the nouns of the tests, and nothing else."""
    spacy = pytest.importorskip("spacy")
    pipeline = spacy.blank("en")
    pipeline.add_pipe("sentencizer")
    ruler = pipeline.add_pipe("attribute_ruler")
    ruler.add([[{}]], {"POS": "X"})
    ruler.add([[{"LOWER": {"IN": sorted(groups[0] | groups[1])}}]], {"POS": "NOUN"})
    pipeline.to_disk(tmp_path / "tagger")
    return tmp_path / "tagger"


def test_a_spacy_pipeline_tags(sentences, groups, spacy_tagger, tmp_path):
    built = build(
        [line.replace(" the ", "  the\n") for line in sentences], tmp_path / "out", tagger=spacy_tagger
    )
    assert set(built.thesaurus.table["pos"]) == {"NOUN"}
    assert_bass_splits(tmp_path / "out", groups)


def test_spacys_prepositions_become_cases_of_their_nouns():
    spacy = pytest.importorskip("spacy")
    pipeline = spacy.blank("en")
    parsed = spacy.tokens.Doc(
        pipeline.vocab,
        ["Ann", "suffers", "from", "flu"],
        pos=["PROPN", "VERB", "ADP", "NOUN"],
        heads=[1, 1, 1, 2],
        deps=["nsubj", "ROOT", "prep", "pobj"],
    )
    pipeline.tokenizer = lambda text: parsed
    batch = spacy_pipelines.parsed(["Ann suffers from flu"], pipeline)
    assert batch.select("head", "relation").rows() == [(1, "nsubj"), (0, "ROOT"), (1, "case"), (-2, "obl")]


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


def test_small_conllu_files_are_one_batch_and_keep_their_sentences_apart(write, sentences):
    files = [write(f"{n}.conllu", conllu(sentences[n : n + 2])) for n in range(5)]
    with open_inputs(files, Settings()) as inputs:
        ((batch, _),) = inputs.batches()
    assert batch["sentence"].rle().struct.field("len").to_list() == [8] * 5


def test_a_generator_of_texts_is_not_read_ahead(sentences):
    texts = iter(sentences)
    with open_inputs(texts, Settings()):
        assert len(list(texts)) >= len(sentences) - 1


def test_tagging_in_processes_tells_a_fault_in_one_line(sentences, monkeypatch):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 20_000)
    with pytest.raises(InputError, match="spaCy"):
        build(sentences, tagger="xx_nothing", threads=2)


def test_a_built_thesaurus_brings_its_tables(sentences):
    built = build(sentences)
    assert built.thesaurus.companions["isa"]["hypernym"].to_list() == ["instrument"] * 2


def test_lemmas_of_compounds_keep_their_entries():
    words = set(build(CASES / "underscore-lemmas.conllu", min_count=2).thesaurus.table["word"])
    assert {"maa_ilm", "raud_tee", "peal_kiri", "au_sammas"} <= words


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
    build(tmp_path / "glove.txt", tmp_path / "classes", senses="classes")
    assert len(senses_of(tmp_path / "classes", "bass")) == 2


def word2vec_binary(lines, end):
    rows = [line.split() for line in lines]
    entries = (
        f"{word} ".encode() + struct.pack("<4f", *map(float, numbers)) + end for word, *numbers in rows
    )
    return f"{len(rows)} 4\n".encode() + b"".join(entries)


@pytest.mark.parametrize(("name", "end"), [("word2vec.bin", b"\n"), ("gensim", b"")])
def test_binary_vectors_give_what_their_text_gives(write, groups, tmp_path, monkeypatch, name, end):
    monkeypatch.setattr("structured_topics.thesaurus.build.vector_files.BLOCK_BYTES", 30)
    lines = list(vector_lines(groups))
    build(write("glove.txt", lines), tmp_path / "text", **SMALL)
    (tmp_path / name).write_bytes(word2vec_binary(lines, end))
    build(tmp_path / name, tmp_path / "binary", **SMALL)
    assert contents(tmp_path / "binary") == contents(tmp_path / "text")
    (tmp_path / name).write_bytes(word2vec_binary(lines, end)[:-5])
    with pytest.raises(InputError, match="promises 15 words, but there are 14"):
        build(tmp_path / name)


@pytest.mark.parametrize("start", [b"\n", b"1\n", b" \n"])
def test_a_float_that_starts_like_the_end_of_a_line_is_still_binary(tmp_path, start):
    first = start.ljust(3, b"\x01") + b"\x3f" + struct.pack("<3f", 1, 0, 0)
    (tmp_path / "vectors").write_bytes(b"2 4\ncod " + first + b"eel " + struct.pack("<4f", 1, 1, 0, 0))
    assert build(tmp_path / "vectors").thesaurus.table["word"].to_list() == ["cod", "eel"]


@pytest.mark.parametrize("skipped", [0, 1])
def test_keys_of_vectors_may_hold_spaces_and_numbers(write, skipped):
    lines = (CASES / "vectors-odd-keys.txt").read_text().splitlines()[skipped:]
    words = set(build(write("vectors.txt", lines)).thesaurus.table["word"])
    assert "Route 66" in words
    assert len(words) == 31  # The key that is only a space is no word.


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
        (["id,stars,date,text", *["1,5,2020-01-01 12:30:45,Good"] * 3], "table"),
        (["id,stars,date,review", *["1,5,2020-01-01 12:30:45,Good"] * 3], "table"),
        (["id,text,stars", *["1,Very good,5"] * 3], "table"),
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
        (["x " * 300], {}, "too small: in its 300 tokens"),
        (["We saw New York."] * 30, {}, "parts of one name"),
        (["a 1 0 0", "b 0 1 0"], {"senses": "classes"}, "no word of the input has a neighbour"),
        ([WORD], {"tags": ["N"]}, "its tags are NOUN"),
        ([WORD, "", WORD, "2\tdog"], {}, "line 4: CoNLL-U has 10 fields"),
        ([WORD.replace("\t0", "\t5")], {}, "line 1: the head '5' is not in the sentence"),
        ([WORD, "3" + WORD[1:]], {}, "line 2: the id '3' does not follow"),
        (["a 1 2 3", "b 1 2 3", "c 1 2"], {}, "line 3: 'c 1 2' is not a word and 3 finite numbers"),
        (["a 1 2 3", "b 1 2 3", "c 1 2 3 4"], {}, "line 3"),
        (["a 1 2 3", "b 1 2 3", "c 1 2 nan"], {}, "line 3"),
        (["3 3", "a 1 2 3", "b 1 2 3"], {}, "promises 3 words, but there are 2"),
        (["id\tpost", "1\tHello there."], {}, "--column"),
        (["body\tabstract", "Hi.\tHello there."], {}, "may each be the text; name one with --column"),
        (["<html><body>A cat.</body></html>"], {}, "this is HTML"),
        (["A cat sat."], {"column": "post"}, "has no column 'post'"),
        (["a\tb\t1", "b\ta\t1"], {"min_count": 25}, "min_count (--min-count) has no effect on a thesaurus"),
        (["a 1 2 3", "b 1 2 4"], {"tags": ["NN"]}, "has no effect on word vectors"),
        (["a\t0\tb:1", "b\t0\ta:1"], {"ego_edges": 5}, "has no effect on a sense inventory"),
        ([WORD], {"column": "text"}, "has no effect on CoNLL-U"),
        (["Text."], {"encoding": "klingon"}, "there is no encoding 'klingon'"),
        (["cat\t0\tdog#0:1"], {}, "disambiguated already"),
        (["cat\t5", "dog\t3"], {}, "is counts"),
        (["Text."], {"similarity": "svd"}, "similarity must be one of smooth, shared"),
        (["Text."], {"resolution": 0}, "resolution must be a number above 0"),
        (["Text."], {"resolution": 2, "ego_edges": 5}, "ego_edges goes with senses=ego"),
        (["Text."], {"temp_dir": "nowhere"}, "temp_dir nowhere is not a folder"),
        (["Text."], {"memory": 2}, "memory must be a whole number from 250"),
        (['<mediawiki xml:lang="en">', "<page>"], {}, "extract its text with WikiExtractor first"),
        (['<doc id="1" url="?curid=1" title="Cod">', "Cod"], {}, "line 1: the file ends inside this article"),
        (["Text."], {"tagger": "xx_nothing"}, "spaCy"),
        (["Text."], {"neighbors": 5}, "no setting 'neighbors'"),
        (["Text."], {"neighbours": 0}, "neighbours must be a whole number from 1"),
    ],
)
def test_bad_input_is_told_and_nothing_is_written(write, tmp_path, lines, settings, message):
    with pytest.raises(InputError, match=re.escape(message)):
        build(write("input.txt", lines), tmp_path / "out", **settings)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("name", ["artcles/", "my articles.txt", "x" * 5000])
def test_a_mistyped_path_is_not_taken_for_a_text(name):
    with pytest.raises(InputError, match="there is no such file"):
        build([name])
