import gzip
import os
import subprocess
import sys
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pandas as pd
import pytest

from structured_topics import InputError, InputWarning
from structured_topics.experiments import published
from structured_topics.experiments.published import PublishedModel, copies_in, published_models
from structured_topics.experiments.published_tables import sizes_table
from structured_topics.model.folder import open_folder
from structured_topics.workflow.steps.published import import_model

CONTENT = b"0\toak#NN#0,elm#NN#1,ash#NN#0\n1\tiron#NN#0\n"
MODEL = PublishedModel("model.csv", "1eeb3847b30b996bbed921ded65a212f82f4f929")  # From `git hash-object`


@pytest.fixture
def repository(tmp_path):
    """A stand-in on the loopback address, which serves `tmp_path`."""
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def test_a_download_is_kept_only_if_its_checksum_is_right(tmp_path, repository, monkeypatch):
    monkeypatch.setattr(published, "REPOSITORY", repository)
    with pytest.raises(InputError, match=r"could not be downloaded \(HTTP 404\).*published\.folder"):
        MODEL.download(tmp_path / "bad.csv")
    (tmp_path / MODEL.file).write_bytes(CONTENT.upper())
    with pytest.raises(InputError, match="checksum differs"):
        MODEL.download(tmp_path / "bad.csv")
    with pytest.raises(InputError, match="checksum differs"):
        MODEL.verify(tmp_path / MODEL.file)
    assert not (tmp_path / "bad.csv").exists()


def test_all_32_models_are_known_and_a_folder_without_any_is_refused(tmp_path):
    assert len({model.git_blob for model in published_models().values()}) == 32
    with pytest.raises(InputError, match="has none of the models"):
        copies_in(tmp_path)


def test_the_target_runs_on_downloads_and_on_a_folder_that_lacks_a_model(tmp_path, repository):
    catalogue = pd.read_csv(published.CATALOGUE, sep="\t").head(2)
    sizes = {"topics": [2, 3], "mean_size": 2, "std_size": 1, "min_size": 1, "max_size": 3}
    catalogue.assign(**sizes, git_blob=MODEL.git_blob).to_csv(tmp_path / "list.tsv", sep="\t", index=False)
    for file in catalogue.file:
        (tmp_path / file).write_bytes(CONTENT)
    # Every process of the run takes the stand-ins.
    (tmp_path / "sitecustomize.py").write_text(
        "import pathlib, structured_topics.experiments.published as published\n"
        f"published.CATALOGUE = pathlib.Path({str(tmp_path / 'list.tsv')!r})\n"
        f"published.REPOSITORY = {repository!r}\n"
    )
    paths = os.pathsep.join(filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")]))

    def run(config):
        (tmp_path / "config.yaml").write_text(f"isa: null\nhypernyms: wordnet\n{config}")
        command = [sys.executable, "-m", "structured_topics", "run", "published", "--cores", "2"]
        ended = subprocess.run(
            command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": paths}, capture_output=True, text=True
        )
        assert ended.returncode == 0, ended.stderr
        return ended.stderr, list(pd.read_csv(tmp_path / "results/published/sizes.tsv", sep="\t").matches)

    assert run("")[1] == [True, False]
    (tmp_path / "copies").mkdir()
    (tmp_path / f"copies/{catalogue.file[0]}.gz").write_bytes(gzip.compress(CONTENT))
    printed, matches = run("published: {folder: copies}")
    assert matches == [True]
    assert printed.count(f"warning: copies lacks 1 of the 2 published models: {catalogue.file[1]}") == 1


@pytest.mark.filterwarnings("ignore:.*items repeat a sense")
def test_tables_7_1_and_7_3_are_reproduced_but_for_one_model(data, tmp_path):
    with pytest.warns(InputWarning, match="lacks 4 of the 32"):
        copies = copies_in(data / "published-models")
    for name, file in copies.items():
        import_model(file, name, 0, tmp_path / name / "model.json")
    sizes = sizes_table([open_folder(tmp_path / name) for name in copies]).rows
    assert sizes.height == 28
    differing = sizes.filter(matches=False).select(
        "method", "thesaurus", "threshold", "topics", "topics_thesis"
    )
    assert differing.rows() == [("chinese-whispers", "news-n200", 0, 584, 595)]
