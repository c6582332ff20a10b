"""A small grid, end to end, in a folder whose name holds a space."""

import gzip
import os
import re
import shutil
import signal
import subprocess
import sys

import pandas as pd
import pytest
import yaml

import structured_topics as st
from structured_topics.bundle import bundled
from structured_topics.model.staleness import changed_inputs

RUN = [sys.executable, "-m", "structured_topics", "run"]
CELL = "results/models/tiny/f500/louvain"
CONFIG = {
    "thesauri": [{"name": "tiny", "path": "my {ddt} <b>.tsv", "frequencies": "counts.tsv"}],
    "isa": "isa.tsv",
    "thresholds": [500, 5000],
    "methods": ["chinese-whispers", "louvain"],
    "method_settings": {"leiden": {"function": "mine.py:leiden", "resolution": 1}},
    "extra_cells": [{"method": "leiden", "threshold": 500}],
    "measures": {"largest": {"function": "mine.py:largest", "better": "lower"}},
    "imported": [{"name": "other", "path": "other.tsv"}],
}


def run(job, *options, succeeds=True):
    result = subprocess.run([*RUN, *options], cwd=job, capture_output=True, text=True)
    assert (result.returncode == 0) == succeeds, result.stderr
    return result.stdout + result.stderr


def planned(job, *options):
    """How many jobs of each rule a run would start."""
    counts = dict(
        re.findall(r"^(\w+) +(\d+)$", run(job, "--dry-run", "--cores", "1", *options), re.MULTILINE)
    )
    return {rule: int(count) for rule, count in counts.items() if rule not in ("all", "total")}


def new_job(folder, tiny):
    folder.mkdir()
    for source, target in {"ddt.tsv": "my {ddt} <b>.tsv", "counts.tsv": "", "isa.tsv": ""}.items():
        shutil.copy(tiny / source, folder / target)
    shutil.copy(bundled("workflow/examples/leiden/mine.py"), folder)
    (folder / "other.tsv").write_text("4\toak,elm,ash\n")
    (folder / "config.yaml").write_text(yaml.safe_dump(CONFIG))
    return folder


@pytest.fixture(scope="module")
def finished(tmp_path_factory, tiny):
    job = new_job(tmp_path_factory.mktemp("runs") / "my job", tiny)
    return job, run(job, "--cores", "4")


@pytest.fixture
def job(finished, tmp_path):
    return shutil.copytree(finished[0], tmp_path / "copy")


def test_the_grid_is_compared_and_an_emptied_cell_is_undefined(finished):
    job, printed = finished
    models = pd.read_csv(job / "results/tables/models.tsv", sep="\t")
    full, emptied = models.query("threshold == 500"), models.query("threshold == 5000")
    assert full[["topics", "mean_size", "min_size", "max_size"]].values.tolist() == [[2, 6.5, 6, 7]] * 3
    assert full["davies_bouldin"].tolist() == pytest.approx([(6 / 7 + 5 / 6) / 0.9 / 20] * 3, rel=1e-4)
    assert emptied["topics"].tolist() == [0, 0]
    assert (
        emptied[["mean_size", "davies_bouldin", "hypernym_clustering", "domain_cosine"]].isna().all(axis=None)
    )
    assert len(models) == 6
    assert full["largest"].tolist() == pytest.approx([7 / 13] * 3, rel=1e-4)
    assert models["interpretable_ratio"].isna().all()
    assert "the threshold 5000 keeps only 0 of 18 senses" in printed
    assert "results/tables" in printed
    assert "violin" in (job / "results/report.html").read_text()


def test_a_second_run_does_nothing(finished):
    assert "Nothing to be done" in run(finished[0], "--cores", "1")


def test_a_change_reruns_only_what_depends_on_it(job):
    per_model = {"cluster", "label", "davies_bouldin", "hypernym_graph", "domain_cosine", "filter"}

    def rerun(*options):
        return {rule: count for rule, count in planned(job, *options).items() if rule in per_model}

    assert rerun("--config", "hypernyms=wordnet") == {"hypernym_graph": 6}
    assert rerun("--config", "method_settings={louvain: {level: top}}") == dict.fromkeys(
        per_model - {"filter"}, 2
    )
    (job / "isa.tsv").write_text("oak\ttree\t1\n")
    assert rerun() == {"label": 6, "hypernym_graph": 6}


def test_the_library_the_command_and_the_workflow_make_one_model(finished, tiny, command, tmp_path):
    tables = {"frequencies": tiny / "counts.tsv", "isa": tiny / "isa.tsv", "threshold": 500}
    fitted = st.fit(st.read_thesaurus(tiny / "ddt.tsv"), "louvain", **tables)
    options = [word for name, value in tables.items() for word in (f"--{name}", value)]
    command("cluster", tiny / "ddt.tsv", "-o", tmp_path, "--method", "louvain", *options)
    for model in map(st.load, (tmp_path, finished[0] / CELL)):
        assert model.senses.equals(fitted.senses)
        assert model.topics.equals(fitted.topics)
        assert model.measures.items() >= fitted.measures.items()
        assert model.manifest["statistics"] == fitted.manifest["statistics"]


def test_an_input_that_is_replaced_by_an_older_one_is_noticed(job):
    assert changed_inputs(job / CELL) == []
    for name in ("my {ddt} <b>.tsv", "counts.tsv", "other.tsv"):
        (job / name).write_text((job / name).read_text().replace("violin", "fiddle").replace("oak", "fir"))
        os.utime(job / name, (0, 0))
    assert planned(job).items() >= {"parse_thesaurus": 1, "parse_table": 1, "import_topics": 1}.items()
    assert set(changed_inputs(job / CELL)) == {"my {ddt} <b>.tsv", "counts.tsv"}


def test_a_measure_that_the_config_drops_leaves_the_tables(job):
    (job / "config.yaml").write_text(yaml.safe_dump(CONFIG | {"measures": {}}))
    run(job, "tables", "--cores", "1")
    assert "largest" not in pd.read_csv(job / "results/tables/models.tsv", sep="\t")


def test_editing_ones_own_functions_reruns_their_cells(job):
    (job / "mine.py").write_text("def leiden(adjacency, seed, resolution):\n    return 1 / 0\n")
    assert planned(job).items() >= {"cluster": 1, "users_measure": 6}.items()
    printed = run(job, "results/models/tiny/f500/leiden/model.json", "--cores", "1", succeeds=False)
    assert "error: mine.py:leiden failed at line 2: ZeroDivisionError: division by zero" in printed


def test_a_sheet_that_was_filled_in_place_outlives_every_run(job):
    sheet = job / CELL / "sample.tsv"
    filled = sheet.read_text().replace("\t\t", "\tyes\t", 1)
    sheet.write_text(filled)
    run(job, f"{CELL}/sample.tsv", "--force", "--cores", "1")
    assert sheet.read_text() == filled
    run(job, "--delete-all-output", "--cores", "1")
    assert sheet.read_text() == filled


def test_names_and_edits_outlive_a_rerun(job):
    st.load(job / CELL).rename({1: "My fish"}).save(job / CELL)
    (job / CELL / "senses.tsv").write_text("my notes")
    run(job, f"{CELL}/topics.tsv", "--forcerun", "cluster", "--cores", "1")
    assert st.load(job / CELL).topics["name"][1] == "My fish"
    assert [file.read_text() for file in (job / CELL).glob("*-edited-*")] == ["my notes"]


def test_a_built_thesaurus_that_the_config_now_names_is_not_built_again(tmp_path, tiny):
    built = tmp_path / "results/built/mine"
    built.mkdir(parents=True)
    (built / "thesaurus.tsv.gz").write_bytes(gzip.compress((tiny / "ddt.tsv").read_bytes()))
    thesauri = [{"name": "mine", "path": "results/built/mine/thesaurus.tsv.gz"}]
    (tmp_path / "config.yaml").write_text(yaml.safe_dump({"thesauri": thesauri, "thresholds": [0]}))
    rules = planned(tmp_path, "--forceall")
    assert ("parse_thesaurus" in rules, "build_thesaurus" in rules) == (True, False)


def test_one_cell_runs_only_what_it_needs(tmp_path, tiny):
    rules = planned(new_job(tmp_path / "job", tiny), f"{CELL}/topics.tsv")
    steps = {"parse_thesaurus": 1, "filter": 1, "cluster": 1, "domain_cosine": 1, "label": 1}
    assert rules == {"compile_kernel": 3, "parse_table": 3, **steps}


def test_a_killed_run_on_one_core_ends_with_the_same_topics(finished, tmp_path, tiny):
    job = new_job(tmp_path / "job", tiny)
    options = [f"{CELL}/topics.tsv", "--cores", "1"]
    with subprocess.Popen(
        [*RUN, *options, "-p"], cwd=job, stderr=subprocess.PIPE, start_new_session=True
    ) as process:
        assert any(b"rule cluster" in line for line in process.stderr)
        os.killpg(process.pid, signal.SIGKILL)
    assert "--unlock" in run(job, *options, succeeds=False)
    run(job, "--unlock")
    run(job, *options)
    for name in ("topics.tsv", "senses.tsv", "model.json"):
        assert (job / CELL / name).read_bytes() == (finished[0] / CELL / name).read_bytes()


def test_annotations_reach_the_tables_and_outlive_the_results(job):
    sheet = job / "annotations" / "mine.csv"
    sheet.parent.mkdir()
    pd.read_csv(job / CELL / "sample.tsv", sep="\t").assign(interpretable=["yes", "no"]).to_csv(sheet)
    saved = sheet.read_bytes()
    run(job, "tables", "--cores", "1")
    models = pd.read_csv(job / "results/tables/models.tsv", sep="\t").dropna(subset="interpretable_ratio")
    assert models[["threshold", "method", "interpretable_ratio"]].values.tolist() == [[500, "louvain", 0.5]]
    run(job, "--delete-all-output", "--cores", "1")
    assert not (job / CELL / "topics.tsv").exists()
    assert sheet.read_bytes() == saved


def test_a_misspelt_key_stops_the_run_with_one_line(tmp_path):
    (tmp_path / "config.yaml").write_text("threshold: [0]\n")
    printed = run(tmp_path, "--cores", "1", succeeds=False)
    assert printed.splitlines()[-1] == "error: config: unknown setting 'threshold'; did you mean thresholds?"
    assert not (tmp_path / "results").exists()


def test_no_rule_asks_for_the_number_of_cores_which_a_cluster_lacks():
    rules = list(bundled("workflow/rules").glob("*.smk"))
    assert rules
    assert [file.name for file in rules if "workflow.cores" in file.read_text()] == []
