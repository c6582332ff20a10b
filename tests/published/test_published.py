import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from structured_topics import InputError
from structured_topics.experiments.published import fetch
from structured_topics.experiments.published.catalogue import PublishedModel, published_models
from structured_topics.experiments.published.comparison import comparison_tables
from structured_topics.model.folder import open_folder
from structured_topics.workflow.steps.published import import_model

CONTENT = b"0\ta#NN#0,b#NN#1\n"
MODEL = PublishedModel("model.csv", hashlib.sha256(CONTENT).hexdigest())


@pytest.fixture
def repository(tmp_path):
    """A stand-in on the loopback address, which serves `tmp_path`."""
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def test_a_download_is_kept_only_if_its_checksum_is_right(tmp_path, repository):
    (tmp_path / MODEL.file).write_bytes(CONTENT)
    fetch.download(MODEL, tmp_path / "good.csv", repository)
    assert (tmp_path / "good.csv").read_bytes() == CONTENT

    (tmp_path / MODEL.file).write_bytes(CONTENT.upper())
    with pytest.raises(InputError, match=r"could not be downloaded.*published\.folder"):
        fetch.download(MODEL, tmp_path / "bad.csv", repository)
    assert not (tmp_path / "bad.csv").exists()
    with pytest.raises(InputError, match="checksum differs"):
        fetch.verify(MODEL, tmp_path / MODEL.file)


@pytest.mark.filterwarnings("ignore:.*items repeat a sense")
def test_tables_7_1_and_7_3_are_reproduced_but_for_one_model(data, tmp_path):
    folders = []
    for name, model in published_models().items():
        import_model(model.copy_in(data / "published-models"), name, 0, tmp_path / name / "model.json")
        folders.append(open_folder(tmp_path / name))
    sizes = comparison_tables(folders)[0].rows
    assert sizes.height == 28
    differing = sizes.filter(matches=False).select(
        "method", "thesaurus", "threshold", "topics", "topics_thesis"
    )
    assert differing.rows() == [("chinese-whispers", "news-n200", 0, 584, 595)]
