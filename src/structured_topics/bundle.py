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


def companion_tables(thesaurus: Path) -> dict[str, Path]:
    """The `frequencies` and `isa` that a sample or a file from `build` comes with."""
    kinds = ("frequencies", "isa")
    if thesaurus in map(sample_thesaurus, SAMPLES):
        return {kind: embedded_table(kind) for kind in kinds}
    beside = {kind: thesaurus.with_name(BUILT_FILES[kind]) for kind in kinds}
    is_built = thesaurus.name == BUILT_FILES["thesaurus"]
    return {kind: table for kind, table in beside.items() if is_built and table.exists()}
