"""What a build keeps, replaces and leaves unread in its output folder."""

import gzip

import pandas as pd
import pytest

from structured_topics.errors import InputError, InputWarning
from structured_topics.thesaurus.build.pipeline import FILES, build


@pytest.fixture
def pairs(write, groups):
    return write("dt.tsv", [f"{a}\t{b}\t0.5" for group in groups for a in group for b in group])


def test_an_input_is_never_overwritten(pairs, tmp_path):
    (tmp_path / FILES[0]).write_bytes(gzip.compress(pairs.read_bytes()))
    with pytest.raises(InputError, match="both an input and an output"):
        build(tmp_path / FILES[0], tmp_path)


def test_a_users_counts_are_kept_and_the_build_stops_before_its_work(write, pairs, tmp_path):
    own = gzip.compress(b"word\tcount\nbass\t1\n", mtime=1)
    corpus = write("out/corpus.txt", ["Too small to build from."])
    (tmp_path / "out" / FILES[1]).write_bytes(own)
    with pytest.raises(InputError, match=r"frequencies\.tsv\.gz was not written by this command"):
        build(corpus, tmp_path / "out")
    with pytest.warns(InputWarning, match="is not from this build"):
        build(pairs, tmp_path / "out")
    assert (tmp_path / "out" / FILES[1]).read_bytes() == own


@pytest.mark.parametrize("has_record", [True, False])
def test_a_former_builds_tables_do_not_stay(sentences, pairs, tmp_path, has_record):
    build(sentences, tmp_path / "out")
    if not has_record:  # As version 0.1 left its folders
        (tmp_path / "out" / ".structured-topics").unlink()
    build(pairs, tmp_path / "out")
    assert [path.name for path in (tmp_path / "out").glob("*.gz")] == [FILES[0]]


@pytest.mark.parametrize("inside", [".", "built"])
def test_an_output_among_the_corpus_is_not_read(write, sentences, inside):
    corpus = write("corpus/a.txt", sentences).parent
    first, second = (build(corpus, corpus / inside) for _ in range(2))
    pd.testing.assert_frame_equal(first.frequencies, second.frequencies)
    assert first.isa.to_numpy().tolist() == [["flute", "instrument", 1], ["guitar", "instrument", 1]]


def test_texts_in_the_output_folder_are_not_left_out_in_silence(write, sentences):
    corpus = write("corpus/a.txt", sentences).parent
    write("corpus/2020/b.txt", sentences)
    with pytest.warns(InputWarning, match=r"b\.txt is in the output folder"):
        build(corpus, corpus / "2020")
