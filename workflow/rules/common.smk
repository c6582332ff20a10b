# How a rule calls its step, and what the step may use.

import json
import shlex
import sys
from pathlib import Path

from snakemake.settings.types import DeploymentMethod

from structured_topics import __version__ as VERSION

# With `--sdm conda`, jobs run in the environment made from envs/. Otherwise they use Snakemake's interpreter.
if DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method:
    ENVIRONMENT = "structured-topics"
else:
    ENVIRONMENT = str(bundled("envs/structured-topics.yaml"))
    shell.prefix(f'set -euo pipefail; python() {{{{ {shlex.quote(sys.executable)} "$@"; }}}}; ')


wildcard_constraints:
    model=r"(models/[^/]+/f\d+|imported|published/models)/[^/]+",
    thesaurus=r"[\w-]+",
    threshold=r"\d+",


onstart:
    # Snakemake's limit on submissions wakes the scheduler once a second for every job that has ever run,
    # which soon fills a core. No option turns it off, and only a cluster needs it.
    if workflow.local_exec:
        workflow.scheduler.job_rate_limiter = None


def step(function, *arguments):
    """The command that calls a function of `structured_topics.workflow.steps`; `input.isa` becomes its `isa`."""
    options = " ".join(f"--{argument.split('.')[-1]} {{{argument}:q}}" for argument in arguments)
    limits = "STRUCTURED_TOPICS_THREADS={threads} POLARS_MAX_THREADS={threads}"
    call = f"{limits} python -P -m structured_topics.workflow.steps {function} {options}"
    # The log ends with the job's time. The `benchmark` directive would poll every job's processes.
    return f"TIMEFORMAT='%R seconds'; (time {call} 2>&1 | tee {{log:q}} >&3) 3>&2 2>>{{log:q}}"


def scaled(base, **per_megabyte):
    """A resource that grows with the size of the named inputs, and doubles with each retry."""

    def amount(wildcards, input, attempt):
        sizes = (factor * megabytes(input.get(name)) for name, factor in per_megabyte.items())
        return round(base + sum(sizes)) * 2 ** (attempt - 1)

    return amount


def megabytes(files):
    """The size of some files once unpacked; text packs to about a sixth."""
    paths = [Path(files)] if isinstance(files, str) else [Path(file) for file in files]
    packed = (".gz", ".xz", ".bz2", ".zst")
    return sum(path.stat().st_size * (6 if path.suffix in packed else 1) for path in paths) / 1e6


def threads_for_thesaurus(wildcards):
    """One thread for a small source, whose job is mostly start-up, and up to four for a large one."""
    source = grid.thesauri[wildcards.thesaurus]
    return min(4, 1 + int(megabytes(files_in(source.corpus or [source.path])) / 30))


def threads_for_method(wildcards):
    """Chinese Whispers and Louvain move one node at a time."""
    return threads_for_thesaurus(wildcards) if method_of(wildcards)["algorithm"] in ("mcl", "refined") else 1


def memory_for_method(wildcards, input, attempt):
    """MCL also holds its flow, which it prunes to at most 3.2 GB."""
    flow = min(3200, 400 * megabytes(input.graph)) if method_of(wildcards)["algorithm"] == "mcl" else 0
    return scaled(350 + flow, graph=8)(wildcards, input, attempt)
