import pytest

from structured_topics.errors import InputError
from structured_topics.files.outputs import RECORD, OutputFolder, output_file


def write(path, text, kind="key", inputs=()):
    with output_file(path, kind, inputs) as file:
        file.write_text(text)


def test_a_command_replaces_its_own_output(tmp_path):
    write(tmp_path / "a.key", "first")
    write(tmp_path / "a.key", "second")
    assert (tmp_path / "a.key").read_text() == "second"


def test_a_users_file_stays(tmp_path):
    (tmp_path / "a.key").write_text("mine")
    with pytest.raises(InputError, match="was not written by this command"):
        write(tmp_path / "a.key", "new")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("a.key", "mine")]


def test_another_kind_of_output_stays(tmp_path):
    write(tmp_path / "a", "first")
    with pytest.raises(InputError, match="was not written by this command"):
        write(tmp_path / "a", "second", kind="export")


def test_an_edited_output_stays(tmp_path):
    write(tmp_path / "a.key", "first")
    (tmp_path / "a.key").write_text("first, with a note")
    with pytest.raises(InputError, match="has changed since"):
        write(tmp_path / "a.key", "second")


def test_an_input_is_not_replaced_under_another_name(tmp_path):
    write(tmp_path / "a.key", "first")
    (tmp_path / "link").symlink_to("a.key")
    with pytest.raises(InputError, match="both an input and an output"):
        write(tmp_path / "a.key", "second", inputs=[tmp_path / "link"])


def test_one_refusal_leaves_the_whole_folder(tmp_path):
    write(tmp_path / "a", "old")
    (tmp_path / "b").write_text("mine")
    with pytest.raises(InputError), OutputFolder(tmp_path, "key").replacing() as folder:
        (folder / "a").write_text("new")
        (folder / "b").write_text("new")
    assert [(tmp_path / name).read_text() for name in "ab"] == ["old", "mine"]


def test_outdated_files_go_and_others_stay(tmp_path):
    write(tmp_path / "old", "old")
    (tmp_path / "notes").write_text("mine")
    output = OutputFolder(tmp_path, "key")
    with output.replacing(output.earlier_outputs()) as folder:
        (folder / "new").write_text("new")
    assert {file.name for file in tmp_path.iterdir()} == {RECORD, "notes", "new"}


def test_a_failure_leaves_no_folder(tmp_path):
    with pytest.raises(ZeroDivisionError), OutputFolder(tmp_path / "out", "key").replacing() as folder:
        (folder / "a").write_text(str(1 / 0))
    assert not (tmp_path / "out").exists()
