"""The environment that Snakemake creates for the jobs under `--sdm conda`."""

import contextlib
from importlib.metadata import requires
from pathlib import Path

import yaml

from structured_topics.bundle import bundled
from structured_topics.files.streams import write_text

_PACKAGE = Path(__file__).resolve().parents[1]


def write_environment(folder: Path, extra: str | None) -> Path:
    """The environment file, beside a link to this package, so that the folder can be the jobs' PYTHONPATH.

    Snakemake moves an environment file, which breaks a relative path in it, and an installed package has no
    source to install from. So the environment gets the dependencies, with those of an `extra`, and the
    jobs run this very code.
    """
    environment = yaml.safe_load(bundled("envs/structured-topics.yaml").read_bytes())
    requirements = (line.partition(";") for line in requires("structured-topics") or ())
    needed = [name for name, _, marker in requirements if not marker or (extra and extra in marker)]
    from_conda = [package for package in environment["dependencies"] if isinstance(package, str)]
    file, link = folder / "environment.yaml", folder / _PACKAGE.name
    write_text(
        file,
        yaml.safe_dump({"channels": ["conda-forge"], "dependencies": [*from_conda, {"pip": needed}]}),
    )
    if link.resolve() != _PACKAGE:
        link.unlink(missing_ok=True)
        with contextlib.suppress(FileExistsError):  # On a cluster, every job reads the Snakefile.
            link.symlink_to(_PACKAGE)
    return file
