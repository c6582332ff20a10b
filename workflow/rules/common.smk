# How a rule calls its step, and what the step may use.

import json
import shlex
import sys
from pathlib import Path

from snakemake.settings.types import DeploymentMethod

from structured_topics import __version__ as VERSION
from structured_topics.clustering import METHODS
from structured_topics.workflow.changes import megabytes
from structured_topics.workflow.conda import write_environment

# Jobs use Snakemake's interpreter, or with `--sdm conda` an environment that Snakemake creates.
if DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method:
    EXTRA = "encoder" if grid.config["wsi"]["encoder"] else None
    ENVIRONMENT = str(write_environment(Path(".snakemake/structured-topics").absolute(), EXTRA))
    PYTHON = f"PYTHONPATH={shlex.quote(str(Path(ENVIRONMENT).parent))} command python"
else:
    ENVIRONMENT = str(bundled("envs/structured-topics.yaml"))
    PYTHON = shlex.quote(sys.executable)
shell.prefix(f'set -euo pipefail; python() {{{{ {PYTHON} "$@"; }}}}; ')


wildcard_constraints:
    model=r"(models/[^/]+/f\d+|imported|published/models)/[^/]+",
    thesaurus=r"[\w-]+",
    threshold=r"\d+",


def step(function, *arguments):
    """The command that calls a function of `structured_topics.workflow.steps`; `input.isa` becomes its `isa`."""
    options = " ".join(f"--{argument.split('.')[-1]} {{{argument}:q}}" for argument in arguments)
    limits = "STRUCTURED_TOPICS_THREADS={threads} POLARS_MAX_THREADS={threads}"
    call = f"{limits} python -P -m structured_topics.workflow.steps {function} {options}"
    # The log ends with the job's time. The `benchmark` directive would poll every job's processes.
    return f"TIMEFORMAT='%R seconds'; {{{{ time {call}; }}}} >{{log:q}} 2>&1"


def scaled(base, **per_megabyte):
    """A resource that grows with the size of the named inputs, and doubles with each retry."""

    def amount(wildcards, input, attempt):
        sizes = (factor * megabytes(input.get(name)) for name, factor in per_megabyte.items())
        return round(base + sum(sizes)) * 2 ** (attempt - 1)

    return amount


def threads_for(size, most):
    """One thread for a source of few megabytes, whose job is mostly start-up, and more for a large one."""
    return min(most, 1 + int(size / 30))


def threads_for_thesaurus(wildcards):
    source = grid.thesauri[wildcards.thesaurus]
    return threads_for(megabytes(files_in(source.corpus or [source.path])), most=4)


def threads_for_method(wildcards):
    entry = METHODS.get(method_of(wildcards)["algorithm"])
    return threads_for_thesaurus(wildcards) if entry and entry.threaded else 1


def memory_for_method(wildcards, input, attempt):
    """A user's method probably copies the graph into a library's larger form."""
    entry = METHODS.get(method_of(wildcards)["algorithm"])
    extra = min(entry.extra_megabytes, 400 * megabytes(input.graph)) if entry else 0
    return scaled(350 + extra, graph=8 if entry else 30)(wildcards, input, attempt)
