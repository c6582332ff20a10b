"""Where the workflow and the embedded data are."""

from pathlib import Path

SAMPLES = ("wiki-coarse", "wiki-fine", "news-coarse", "news-fine")

# What `build` writes in its folder
BUILT_FILES = {kind: f"{kind}.tsv.gz" for kind in ("thesaurus", "frequencies", "isa")}

_PACKAGE = Path(__file__).resolve().parent


def bundled(name: str) -> Path:
    """The path of `Snakefile`, `config.yaml`, or a file in `workflow`, `envs` or `resources`."""
    installed = _PACKAGE / "bundle"
    return (installed if installed.is_dir() else _PACKAGE.parents[1]) / name


def embedded_table(kind: str) -> Path:
    """The embedded `frequencies`, `isa` or `domains`."""
    return bundled(f"resources/{kind}.tsv.xz")


def sample_thesaurus(name: str) -> Path:
    return bundled(f"resources/thesauri/{name}.tsv.xz")
