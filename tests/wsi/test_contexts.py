import shutil
from functools import partial
from pathlib import Path

import polars as pl
import pytest

from structured_topics.errors import InputError, InputWarning
from structured_topics.wsi.contexts import contexts_of, find_contexts, read_contexts, read_words
from structured_topics.wsi.targets import tagged_words


@pytest.fixture
def read(tmp_path):
    def saved(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return read_contexts(tmp_path / name)

    return saved


def test_xml_keeps_the_marked_sentence_apart(read):
    text = """<lie.v.test>
        <lie.v.7>A &amp; B.<TargetSentence>He lied.</TargetSentence>-LRB- End</lie.v.7>
        <x>Lie.</x>
    </lie.v.test>"""
    assert read("a.xml", text).rows() == [
        ("lie.v", "lie.v.7", "A & B.", "He lied.", "( End"),
        ("lie.v", "x", "", "Lie.", ""),
    ]


def test_an_archive_reads_like_its_folder(semeval, tmp_path):
    archive = shutil.make_archive(tmp_path / "test_data", "xztar", semeval, "test_data")
    assert read_contexts(archive).equals(read_contexts(semeval / "test_data"))
    cut = tmp_path / "cut.tar.xz"
    cut.write_bytes((tmp_path / "test_data.tar.xz").read_bytes()[:-100])
    with pytest.raises(InputError, match="truncated or damaged"):
        read_contexts(cut)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<a.n.test>\n<a.n.1>x</a.n.1>\n<a.n.2>R & D</a.n.2>", "line 3: broken XML"),
        ("<a.n.test>\n<a.n.1>x", "line 2: broken XML"),
        ("<html/>", "line 1: the root is <html>"),
        ("<a.n.test><a.n.1/>\n<a.n.1/></a.n.test>", "line 2: a second context"),
        ("<a.n.test><a.n.1>\n<b>x</b></a.n.1></a.n.test>", "line 2: <b> stands in a context"),
        ("<a.n.test>\nx</a.n.test>", "line 2: there is text outside"),
        ('<?xml version="1.0" encoding="klingon"?><a.n.test/>', "line 1: .* save the file as UTF-8"),
    ],
)
def test_broken_xml_names_its_file_and_line(read, text, message):
    with pytest.raises(InputError, match=rf"a\.xml, {message}"):
        read("a.xml", text)


@pytest.mark.parametrize("doctype", ['[<!ENTITY x SYSTEM "{}">]', '[<!ENTITY x "inner">]', 'SYSTEM "{}"'])
def test_entities_are_refused(read, tmp_path, doctype):
    (tmp_path / "outside").write_text('<!ENTITY x "outer">')
    declaration = doctype.format((tmp_path / "outside").as_uri())
    with pytest.raises(InputError, match="line 1: the entity &x; is not expanded"):
        read("a.xml", f"<!DOCTYPE a.n.test {declaration}><a.n.test><a.n.1>&x;</a.n.1></a.n.test>")


@pytest.mark.parametrize(
    "text",
    [
        "hot dog\tA hot dog, please\nbank\tA bank\n",
        'Context,Word,Note\n"A hot dog, please",hot dog,\nA bank,bank,seen\n',
        "word;id;context\nhot dog;hot_dog.1;A hot dog, please\nbank;;A bank\n",
    ],
)
def test_tables(read, text):
    rows = read("a.csv", text).select("word", "id", "sentence").rows()
    assert rows == [("hot_dog", "hot_dog.1", "A hot dog, please"), ("bank", "bank.1", "A bank")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word,context\n", "holds no contexts"),
        ("word,context,id\nbank,A bank,1\nbank,The bank,1\n", "line 3: the id '1'"),
        ("Prose.\nMore of it.\n", "line 1: .* If this is a corpus"),
        ("bank,A bank\nbank,The bank, alas\n", "line 2: .* after the last column"),
    ],
)
def test_bad_tables(read, text, message):
    with pytest.raises(InputError, match=message):
        read("a.csv", text)


def test_a_corpus_gives_the_sentences_that_hold_a_form_in_the_right_class(tmp_path):
    (tmp_path / "a.txt").write_text(
        'The banks (two) shut. They bank it. A banker ate hot dogs.\nIt was\n"hot".'
    )
    with pytest.warns(InputWarning, match="lacks 'zorp'"):
        found = find_contexts([tmp_path], ["bank.n", "bank", "hot dog.n", "zorp"])
    assert found.select("id", "sentence").rows() == [
        ("bank.1", "The banks (two) shut."),
        ("bank.2", "They bank it."),
        ("bank.n.1", "The banks (two) shut."),
        ("hot_dog.n.1", "A banker ate hot dogs."),
    ]


DOCUMENTS = [
    {"key": "a7", "story": "The café by the bank shut. Banks fail."},
    {"key": "b", "story": "A bank."},
]


def saved_as(path, rows):
    frame = pl.DataFrame(rows)
    {".csv": frame.write_csv, ".jsonl": frame.write_ndjson, ".parquet": frame.write_parquet}[path.suffix](
        path
    )
    return path


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.parquet"])
def test_a_corpus_in_any_table_names_contexts_after_their_documents(tmp_path, name):
    path = saved_as(tmp_path / name, DOCUMENTS)
    assert find_contexts([path], ["bank"], "story", "key").select("id", "sentence").rows() == [
        ("a7.1", "The café by the bank shut."),
        ("a7.2", "Banks fail."),
        ("b.1", "A bank."),
    ]


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.parquet"])
def test_contexts_under_other_headings(tmp_path, name):
    path = saved_as(tmp_path / name, [{"Word": "bank", "text": "no", "line": "A bank.", "key": 7}])
    assert read_contexts(path, column="line", id="key").rows() == [("bank", "7", "", "A bank.", "")]
    assert read_contexts(path).rows() == [("bank", "bank.1", "", "no", "")]
    for heading in ("column", "id"):
        with pytest.raises(InputError, match="'absent'"):
            read_contexts(path, **{heading: "absent"})


def test_an_archive_in_another_encoding(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.tsv").write_text("word\ttext\nbank\tA café by a bank.\n", encoding="cp1252")
    archive = shutil.make_archive(tmp_path / "in", "zip", tmp_path / "in")
    for read in (partial(read_contexts, archive), partial(find_contexts, [archive], ["bank"])):
        assert read(encoding="cp1252")["sentence"].to_list() == ["A café by a bank."]
        with pytest.raises(InputError, match="--encoding"):
            read()


def test_a_treebank_is_a_corpus_of_its_sentences(tmp_path):
    words = (f"{n}\t{word}\t{word}\tX\t_\t_\t0\tdep\t_\t_\n" for n, word in enumerate(["Banks", "fail"], 1))
    (tmp_path / "a.conllu").write_text("# text = Banks fail\n" + "".join(words))
    assert find_contexts([tmp_path / "a.conllu"], ["bank"])["sentence"].to_list() == ["Banks fail"]
    with pytest.raises(InputError, match="If this is a corpus"):
        read_contexts(tmp_path / "a.conllu")


def test_options_for_tables_are_refused_with_xml(semeval):
    with pytest.raises(InputError, match="is XML, to which --column"):
        read_contexts(semeval / "test_data", column="text")


def test_a_phrase_does_not_match_across_documents(tmp_path):
    texts = ["the day was hot", "dogs bark", "one hot dog"]
    path = saved_as(tmp_path / "a.csv", {"text": texts})
    assert find_contexts([path], ["hot dog"])["sentence"].to_list() == texts[2:]
    (tmp_path / "a.txt").write_text("the day was hot\ndogs bark.\none hot dog")
    assert find_contexts([tmp_path / "a.txt"], ["hot dog"])["sentence"].to_list() == texts[2:]
    [tagged] = tagged_words(contexts_of("hot dog", texts))
    assert tagged["start"].to_list() == [None, None, 5]


@pytest.mark.parametrize("word", ["C#", "AT&T", "Crohn's disease"])
def test_a_word_is_cut_as_its_contexts_are(tmp_path, word):
    path = saved_as(tmp_path / "a.csv", {"text": [f"We wrote of {word} today.", "We wrote of C at T."]})
    assert find_contexts([path], [word])["sentence"].to_list() == [f"We wrote of {word} today."]


def test_forms_are_found_in_another_language(tmp_path):
    texts = ["Sie ging mit dem Hund in den Park.", "Er ist nicht zu Hause."]
    found = find_contexts([saved_as(tmp_path / "a.csv", {"text": texts})], ["gehen.v"])
    [tagged] = tagged_words(found)
    assert [token["token"] for token in tagged["tokens"].item() if token["offset"] == 0] == ["ging"]


def test_a_list_of_words_may_hold_a_heading(tmp_path):
    case = Path(__file__).parents[1] / "cases/words-with-target.txt"
    assert read_words(case) == ["bank", "plant", "bass", "target", "crane"]
    (tmp_path / "words.txt").write_text("target\nhot dog\nword\n")
    assert read_words(tmp_path / "words.txt") == ["target", "hot dog", "word"]


def test_missing_texts_keep_their_rows():
    assert contexts_of("bank", [None, "A bank.", float("nan")])["sentence"].to_list() == ["", "A bank.", ""]
    with pytest.raises(InputError, match="a word is empty"):
        contexts_of(" ", ["A bank."])


@pytest.mark.parametrize(
    ("word", "text", "offsets"),
    [
        ("lie.v", "The lie she lied", [-3, -2, -1, 0]),
        ("swim.v", "He swam it", [-1, 0, 1]),
        ("hot dog", "Two hot dogs please", [-1, 0, 0, 1]),
    ],
)
def test_the_target_is_found(word, text, offsets):
    [tagged] = tagged_words(contexts_of(word, [text]))
    assert [token["offset"] for token in tagged["tokens"][0]] == offsets


def test_split_contractions_leave_no_nouns():
    [tagged] = tagged_words(contexts_of("bank", ["I do n't bank , and it ' s a dog that won ' t ."]))
    assert "dog" in tagged["nouns"][0] and min(map(len, tagged["nouns"][0])) > 1


def test_the_marked_sentence_holds_the_target(read):
    text = "<bank.n.test><a>Banks fail.<TargetSentence>Rivers have banks</TargetSentence></a></bank.n.test>"
    [tagged] = tagged_words(read("a.xml", text))
    assert [token["offset"] for token in tagged["tokens"][0]] == [-5, -4, -3, -2, -1, 0]
    assert tagged["nouns"].to_list() == [["bank", "river", "bank"]]
    text, start, end = tagged.select("text", "start", "end").row(0)
    assert (text[:start], text[start:end]) == ("Banks fail. Rivers have ", "banks")
