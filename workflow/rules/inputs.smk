# Which files each job reads. A target's own settings are looked up only when that target is asked for.

import re
from functools import cache

from structured_topics.annotations.sheet_files import sheet_files
from structured_topics.evaluation.measures import MEASURES, USERS_OWN, WITH_LABELS, part_name
from structured_topics.model.sheet import blank_sheet_path
from structured_topics.plugins import file_of
from structured_topics.reporting.contents import TABLES, file_stem
from structured_topics.workflow.changes import declarable, files_in, fingerprint
from structured_topics.workflow.sources import required_path, table_key
from structured_topics.wsi.semeval import Task, words_of

SEED = grid.config["seeds"][0]

# The folders, below results/, of the models that the tables compare.
MODELS = [*(f"models/{cell.name}" for cell in grid.cells), *(f"imported/{name}" for name in grid.imported)]


def watched(paths):
    """As an input: the user's files and folders that `paths(wildcards)` gives."""
    return lambda wildcards: declarable(files_in(paths(wildcards)))


def contents(paths):
    """As a parameter: a change to the same files reruns the rule, whatever their names and dates."""
    return lambda wildcards: fingerprint(file for file in files_in(paths(wildcards)) if not grid.makes(file))


def names(paths):
    """As a parameter: the paths, for the step."""
    return lambda wildcards: [str(path) for path in paths(wildcards)]


def thesaurus_file(wildcards):
    return [grid.thesauri[wildcards.thesaurus].path]


def table_file(wildcards):
    return [grid.table(wildcards.kind, wildcards.key)]


def topic_file(wildcards):
    return [grid.imported[wildcards.name].path]


def method_file(wildcards):
    """The file of a user's own method."""
    return filter(None, [file_of(method_of(wildcards)["algorithm"])])


def measure_file(wildcards):
    return filter(None, [file_of(grid.measures[wildcards.name]["function"])])


def any_of(names):
    """A wildcard's constraint, so that a rule never claims a file that it is not set up to make."""
    return "|".join(map(re.escape, names)) or "(?!)"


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
    is_compiled = method["algorithm"] in METHODS and method["backend"] == "compiled"
    return compiled("structure", method["algorithm"]) if is_compiled else compiled("structure")


def isa_of(wildcards):
    """The parsed IS-A table of a model, if it has one."""
    kind, name = wildcards.model.split("/")[:2]
    source = {"models": grid.thesauri, "imported": grid.imported}.get(kind, {}).get(name, grid)
    return parsed("isa", source.isa)


def graph_of(wildcards):
    return f"results/{wildcards.model}/graph.npz" if wildcards.model.startswith("models") else []


def part_of(name, model="{model}"):
    """The file of one of `MEASURES`."""
    return f"results/{model}/{part_name(name, MEASURES[name])}.parquet"


def parts_before_model():
    """The parts of the `Model` that a measure of the whole model is given."""
    return [part_of(name) for name, measure in MEASURES.items() if "model" not in measure.needs]


def measured(model):
    """The files of a model that has been labelled, measured and sampled. A filled sheet is none of them."""
    own = [f"results/{model}/{USERS_OWN}{name}.parquet" for name in grid.measures]
    parts = dict.fromkeys(part_of(name, model) for name in MEASURES)
    return [f"results/{model}/topics.tsv", *parts, *own, str(blank_sheet_path(Path("results", model)))]


@one_line_errors()
def sheets(wildcards):
    return [str(file) for file in sheet_files(Path(grid.config["annotations"]).expanduser())]


def formats_of(table):
    stem, (number, title) = f"results/tables/{file_stem(table)}", TABLES[table]
    labels = {"table": title, "in the thesis": number or "none"}
    tsv = report(f"{stem}.tsv", "../report/table.rst", "Tables", labels=labels)
    return [tsv, f"{stem}.md", f"{stem}.tex"]


def categorization_path(key):
    return one_line_errors()(lambda wildcards: [required_path(grid.config, "categorization", key)])


def categorization_topics(wildcards):
    """A model stands for its `model.json`, which changes with its topics and may have to be made first."""
    (path,) = categorization_path("topics")(wildcards)
    return [path if path.is_file() else path / "model.json"]


def categorization_files(wildcards):
    return categorization_topics(wildcards) + [
        path for key in ("classes", "texts") for path in categorization_path(key)(wildcards)
    ]


def semeval(part):
    return one_line_errors()(
        lambda wildcards: getattr(Task(required_path(grid.config, "wsi", "folder")), part)
    )


def semeval_files(wildcards):
    return [semeval("test")(wildcards), *semeval("training")(wildcards)]


def semeval_gold(wildcards):
    return [semeval("gold")(wildcards)]


@cache
@one_line_errors()
def semeval_words():
    return words_of(semeval("test")(None), grid.config["wsi"]["words"])


def lda_models(topics):
    return expand("results/wsi/lda/{topics}/{word}.npz", topics=topics, word=semeval_words())
