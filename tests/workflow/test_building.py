"""A build that the workflow scatters gives the thesaurus of `build`, and repeats no finished work."""

import os
import random
import re
import shutil
import signal
import subprocess
import sys
from collections import Counter
from string import ascii_lowercase

import pytest
import yaml

import structured_topics as st
from structured_topics.bundle import BUILT_FILES

RUN = [sys.executable, "-m", "structured_topics", "run", "--cores", "2"]
GRAINS = {"coarse": {}, "fine": {"resolution": 1.5, "max_sense_size": 10}}


def configure(job, grains=GRAINS, corpus="corpus.csv"):
    thesauri = [{"name": name, "build": corpus, "build_settings": own} for name, own in grains.items()]
    config = {"thesauri": thesauri, "shard_mb": 0.2, "temp_dir": "../scratch"}
    (job / "config.yaml").write_text(yaml.safe_dump(config))
    return [f"results/built/{name}/thesaurus.tsv.gz" for name in grains]


def planned(job, targets):
    shown = subprocess.run([*RUN, "--dry-run", *targets], cwd=job, capture_output=True, text=True, check=True)
    return Counter(re.findall(r"^rule (\w+):", shown.stdout, re.MULTILINE))


@pytest.fixture(scope="module")
def resumed(tmp_path_factory):
    """A job that was killed after its first shard and run again, and the plans before either run."""
    job = tmp_path_factory.mktemp("builds") / "my job"
    job.mkdir()
    chance = random.Random(0)
    classes = [[f"z{kind}{member}ot" for member in ascii_lowercase[:24]] for kind in ascii_lowercase]
    lines = [
        "They put toys such as {} and the {} near the {}.".format(*chance.sample(words, 3))
        for words in classes * 300
    ]
    (job / "corpus.csv").write_text("\n".join(["text", *lines]))
    targets = configure(job)
    first = planned(job, targets)
    options = {"cwd": job, "stderr": subprocess.PIPE, "text": True, "start_new_session": True}
    with subprocess.Popen([*RUN[:-1], "1", *targets], **options) as process:
        next(line for line in process.stderr if re.match(r"[2-9] of \d+ jobs done", line))
        os.killpg(process.pid, signal.SIGKILL)
    subprocess.run([*RUN, "--unlock"], cwd=job, check=True)
    second = planned(job, targets)
    subprocess.run([*RUN, *targets], cwd=job, check=True)
    return job, first, second


def test_shards_and_blocks_are_jobs_and_two_grains_share_their_counts(resumed):
    once = dict.fromkeys(["split_corpus", "choose_vocabulary", "merge_counts", "word_profiles"], 1)
    each = {"similar_words": 6, "word_senses": 6, "resolve_senses": 2}
    assert resumed[1] == {"tag_shard": 3, "count_shard": 3, **once, **each}


def test_a_killed_build_keeps_its_finished_shards(resumed):
    _, first, second = resumed
    assert "split_corpus" not in second
    assert second["tag_shard"] < first["tag_shard"]


@pytest.mark.parametrize("name", GRAINS)
def test_the_files_are_those_of_the_command(resumed, name, tmp_path):
    job = resumed[0]
    st.build(job / "corpus.csv", tmp_path, **GRAINS[name])
    for file in BUILT_FILES.values():
        assert (job / "results/built" / name / file).read_bytes() == (tmp_path / file).read_bytes()


def test_temporary_files_are_removed(resumed):
    scratch = resumed[0].parent / "scratch"
    assert [path for path in scratch.rglob("*") if path.is_file()] == []


def test_another_grain_needs_no_new_counts_but_another_corpus_does(resumed):
    job = resumed[0]
    assert not planned(job, configure(job))
    finer = configure(job, GRAINS | {"finer": {"resolution": 3}})
    assert planned(job, finer) == {"similar_words": 3, "word_senses": 3, "resolve_senses": 1}
    shared = configure(job, GRAINS | {"shared": {"similarity": "shared"}})
    assert set(planned(job, shared)) == {"word_profiles", "similar_words", "word_senses", "resolve_senses"}

    corpus = job / "corpus.csv"
    text, status = corpus.read_text(), corpus.stat()
    corpus.write_text(text.replace("toys", "gems"))
    os.utime(corpus, ns=(status.st_atime_ns, status.st_mtime_ns))
    changed = planned(job, configure(job))
    corpus.write_text(text)
    assert changed == resumed[1]


def test_vectors_are_one_job_even_in_an_archive(tmp_path):
    (tmp_path / "packed").mkdir()
    (tmp_path / "packed/words.vec").write_text("cod 1 0 0\neel 1 1 0\n")
    shutil.make_archive(tmp_path / "vectors", "zip", tmp_path / "packed")
    assert planned(tmp_path, configure(tmp_path, {"mine": {}}, "vectors.zip")) == {"build_thesaurus": 1}
