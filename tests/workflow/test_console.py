"""What Snakemake shows with our logger, on a workflow of jobs that take no time."""

import os
import pty
import subprocess
import sys

import pytest

SNAKEMAKE = [sys.executable, "-m", "snakemake", "--logger", "structured-topics", "--cores", "4"]
SNAKEFILE = """
rule all:
    input: expand("out/{number}", number=range(40))

rule work:
    output: "out/{number}"
    log: "logs/{number}.log"
    params: failing=config.get("failing", "none")
    shell:
        '''
        exec > {log}
        echo 'warning: of all'; echo 'warning: of job {wildcards.number}.'; echo 'Reading: 3 of 4'
        if [ {wildcards.number} = {params.failing} ]; then echo 'KeyError: 7'; exit 1; fi
        touch {output}; echo 0.01 seconds
        '''

onsuccess:
    logger.info("Use this model.", extra={"summary": True})
"""


@pytest.fixture
def snakemake(tmp_path):
    (tmp_path / "Snakefile").write_text(SNAKEFILE)
    return lambda *options: subprocess.run(
        [*SNAKEMAKE, *options], cwd=tmp_path, capture_output=True, text=True
    )


def test_a_run_is_short_and_its_log_is_whole(snakemake, tmp_path):
    run = snakemake()
    lines = run.stderr.splitlines()
    (log,) = tmp_path.glob(".snakemake/log/*")
    assert run.stdout == "Use this model.\n"
    assert lines[0] == "0 of 41 jobs done"
    assert lines[-2:] == ["41 of 41 jobs done", f"Complete log(s): {log}"]
    assert len(lines) == 11 + 15 + 2
    assert lines.count("warning: of all") == 1
    assert "The rule work has more to say in its logs: logs/" in run.stderr
    assert log.read_text().count("rule work:") == 40
    assert snakemake().stderr.startswith("Nothing to be done")


def test_a_failure_shows_its_cause_once_even_when_quiet(snakemake):
    run = snakemake("out/3", "--config", "failing=3", "--quiet", "all")
    assert run.returncode == 1
    assert run.stderr.splitlines() == [
        "The rule work failed. Its log: logs/3.log",
        "warning: of all",
        "warning: of job 3.",
        "Reading: 3 of 4",
        "KeyError: 7",
    ]
    assert "No rule to produce absent" in snakemake("absent").stderr


def test_options_that_ask_for_details_get_them(snakemake):
    assert snakemake("--dry-run").stdout.count("reason: Missing output files") == 40
    printed = snakemake("out/3", "--printshellcmds").stderr
    assert "touch out/3" in printed
    assert "\nwarning: of job 3.\n" in printed


def test_a_terminal_gets_a_bar(snakemake, tmp_path):
    reader, terminal = pty.openpty()
    environment = os.environ | {"TERM": "xterm"}
    subprocess.run([*SNAKEMAKE, "out/1"], cwd=tmp_path, stderr=terminal, env=environment, check=True)
    shown = os.read(reader, 1 << 16).decode()
    os.close(reader)
    os.close(terminal)
    assert "1/1" in shown
    assert "jobs done" not in shown
