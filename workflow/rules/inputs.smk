# Which files each job reads. A target's own settings are looked up only when that target is asked for.

from functools import cache

from structured_topics.annotations.folder import sheet_files
from structured_topics.files.streams import checksum
from structured_topics.workflow.sources import required_path, table_key
from structured_topics.experiments.published.catalogue import published_models
from structured_topics.reporting.contents import TABLES, file_stem
from structured_topics.wsi.semeval import Task, words_of

SEED = grid.config["seeds"][0]

# The folders, below results/, of the models that the tables compare.
MODELS = [*(f"models/{cell.name}" for cell in grid.cells), *(f"imported/{name}" for name in grid.imported)]


def files_in(paths):
    """A folder stands for its files, so that a change to any of them counts."""
    return [file for path in paths for file in (sorted(path.rglob("*")) or [path]) if file.is_file()]


def compiled(*kernels):
    return [ancient(f"results/kernels/{kernel}.compiled") for kernel in kernels]


def parsed(kind, path):
    return f"results/parsed/{kind}/{table_key(path)}.parquet" if path else []


@one_line_errors()
def cell_of(wildcards):
    return grid.cell(f"{wildcards.thesaurus}/f{wildcards.threshold}/{wildcards.method}")


def method_of(wildcards):
    return grid.methods[cell_of(wildcards).method]


def kernels_of(wildcards):
    method = method_of(wildcards)
    return compiled("structure", *[method["algorithm"]] * (method["backend"] == "compiled"))


def isa_of(wildcards):
    """The parsed IS-A table of a model, if it has one."""
    kind, name = wildcards.model.split("/")[:2]
    source = {"models": grid.thesauri, "imported": grid.imported}.get(kind, {}).get(name, grid)
    return parsed("isa", source.isa)


def measured(model):
    """The files of a model that has been labelled, measured and sampled."""
    files = ["topics.tsv", "topics.parquet", "davies-bouldin.parquet", "hypernym-graph.parquet", "sample.tsv"]
    return [f"results/{model}/{file}" for file in files]


@one_line_errors()
def sheets(wildcards):
    return [str(file) for file in sheet_files(Path(grid.config["annotations"]).expanduser())]


def sheet_inputs(wildcards):
    """Snakemake reads braces in a name as a wildcard. The checksums watch over such a sheet."""
    return [sheet for sheet in sheets(wildcards) if "{" not in sheet]


def sheet_checksums(wildcards):
    """A sheet that is copied over another may keep an old date."""
    return [checksum(sheet) for sheet in sheets(wildcards)]


def formats_of(table):
    stem, (number, title) = f"results/tables/{file_stem(table)}", TABLES[table]
    labels = {"table": title, "in the thesis": number or "none"}
    tsv = report(f"{stem}.tsv", "../report/table.rst", "Tables", labels=labels)
    return [tsv, f"{stem}.md", f"{stem}.tex"]


@one_line_errors()
def published_file(wildcards):
    folder = grid.config["published"]["folder"]
    if folder is None:
        return f"results/published/downloads/{wildcards.name}.csv"
    return published_models()[wildcards.name].copy_in(Path(folder))


def categorization_path(key):
    return one_line_errors()(lambda wildcards: required_path(grid.config, "categorization", key))


def categorization_topics(wildcards):
    """A model stands for its `model.json`, which changes with its topics and may have to be made first."""
    path = categorization_path("topics")(wildcards)
    return path if path.is_file() else path / "model.json"


def semeval(part):
    return one_line_errors()(
        lambda wildcards: getattr(Task(required_path(grid.config, "wsi", "folder")), part)
    )


@cache
@one_line_errors()
def semeval_words():
    return words_of(semeval("test")(None), grid.config["wsi"]["words"])


def lda_models(topics):
    return expand("results/wsi/lda/{topics}/{word}.npz", topics=topics, word=semeval_words())
