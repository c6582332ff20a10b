# The target `published`: the thesis's own models, measured as ours are.

from structured_topics.experiments.published import model_files

DOWNLOAD = "results/published/downloads/{name}.csv"
published_files = one_line_errors()(lambda: model_files(grid.config["published"]["folder"], DOWNLOAD))
published_source = lambda wildcards: [published_files()[wildcards.name]]


rule download_published:
    output:
        target=DOWNLOAD,
    log:
        "results/logs/download_published/{name}.log",
    localrule: True  # A cluster's nodes often have no network.
    conda:
        ENVIRONMENT
    shell:
        step("published.download", "wildcards.name", "output.target")


rule import_published:
    input:
        watched(published_source),
    output:
        multiext("results/published/models/{name}/", "senses.parquet", "structure.parquet"),
        model="results/published/models/{name}/model.json",
    log:
        "results/logs/import_published/{name}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=500,
        runtime=5,
    params:
        source=names(published_source),
        seed=SEED,
        version=VERSION,
    shell:
        step("published.import_model", "params.source", "wildcards.name", "params.seed", "output.model")


rule published:
    input:
        lambda wildcards: [
            file for name in published_files() for file in measured(f"published/models/{name}")
        ],
        models=lambda wildcards: expand(rules.import_published.output.model, name=published_files()),
    output:
        multiext("results/published/measures", ".tsv", ".tex", ".md"),
        multiext("results/published/conclusions", ".tsv", ".tex", ".md"),
        multiext("results/published/sizes", ".tex", ".md"),
        sizes="results/published/sizes.tsv",
    log:
        "results/logs/published.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=500,
        runtime=5,
    params:
        latex_columns=grid.config["latex_columns"],
    shell:
        step("published.compare", "input.models", "output.sizes", "params.latex_columns")
