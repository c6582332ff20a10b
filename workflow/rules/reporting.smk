# The tables, figures and report that compare the models (thesis chapter 13).

from structured_topics.reporting.contents import INDEX, TABLES

MANIFESTS = [f"results/{model}/model.json" for model in MODELS]
MEASURED = [file for model in MODELS for file in measured(model)]
EXPERIMENTS = ("published", "categorization", "documents", "wsi")
GRID_SETTINGS = {key: value for key, value in grid.config.items() if key not in EXPERIMENTS}


# People edit tables and keep files of their own beside the figures, and Snakemake deletes a job's outputs before
# it starts. So the steps decide what may be replaced, and an empty hidden file tells that they have finished.
rule tables:
    input:
        MEASURED,
        watched(sheets),
        models=MANIFESTS,
    output:
        [update(file) for table in TABLES for file in formats_of(table)],
        touch("results/tables/.finished"),
        index=update(f"results/tables/{INDEX}"),
    log:
        "results/logs/tables.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        # Snakemake compares inputs as a set, but the rows follow the order of the config.
        order=" ".join(MODELS),
        sheets=sheets,
        contents=contents(sheets),
        latex_columns=grid.config["latex_columns"],
        measures=lambda wildcards: json.dumps(grid.measures),
        version=VERSION,
    shell:
        step(
            "reporting.tables",
            "input.models",
            "params.sheets",
            "output.index",
            "params.latex_columns",
            "params.measures",
        )


rule report:
    input:
        # Snakemake ignores an input that is rewritten with the same content, as the empty file is.
        MEASURED,
        watched(sheets),
        "results/tables/.finished",
        models=MANIFESTS,
    output:
        touch("results/figures/.finished"),
        page=report("results/report.html", "../report/page.rst", "Comparison"),
        summary="results/summary.txt",
    log:
        "results/logs/report.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        sheets=sheets,
        contents=contents(sheets),
        settings=lambda wildcards: json.dumps(GRID_SETTINGS),
    shell:
        step(
            "reporting.report",
            "input.models",
            "params.sheets",
            "params.settings",
            "output.page",
            "output.summary",
        )


onsuccess:
    if {"all", "report"} & {job.rule.name for job in workflow.dag.targetjobs}:
        logger.info(
            Path(rules.report.output.summary).read_text(encoding="utf-8"), extra={"summary": True}
        )
