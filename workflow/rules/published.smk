# The target `published`: the thesis's own models, measured as ours are.

from structured_topics.experiments.published.catalogue import published_models


rule download_published:
    output:
        target="results/published/downloads/{name}.csv",
    log:
        "results/logs/download_published/{name}.log",
    localrule: True  # A cluster's nodes often have no network.
    conda:
        ENVIRONMENT
    shell:
        step("published.download", "wildcards.name", "output.target")


rule import_published:
    input:
        watched(published_file),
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
        source=names(published_file),
        seed=SEED,
        version=VERSION,
    shell:
        step("published.import_model", "params.source", "wildcards.name", "params.seed", "output.model")


rule published:
    input:
        [measured(f"published/models/{name}") for name in published_models()],
        models=expand(rules.import_published.output.model, name=published_models()),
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
    shell:
        step("published.compare", "input.models", "output.sizes")
