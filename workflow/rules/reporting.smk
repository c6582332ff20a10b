# The tables, figures and report that compare the models (thesis chapter 13).

from structured_topics.reporting.contents import INDEX, TABLES

MANIFESTS = [f"results/{model}/model.json" for model in MODELS]
MEASURED = [file for model in MODELS for file in measured(model)]
GRID_SETTINGS = {
    key: value for key, value in grid.config.items() if key not in ("published", "categorization", "wsi")
}


rule tables:
    input:
        MEASURED,
        watched(sheets),
        models=MANIFESTS,
    output:
        [file for table in TABLES for file in formats_of(table)],
        index=f"results/tables/{INDEX}",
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
    shell:
        step("reporting.tables", "input.models", "params.sheets", "output.index")


rule report:
    input:
        # Snakemake ignores an input that is rewritten with the same content, as the index mostly is.
        MEASURED,
        watched(sheets),
        rules.tables.output.index,
        models=MANIFESTS,
    output:
        page=report("results/report.html", "../report/page.rst", "Comparison"),
        figures=report(
            directory("results/figures"),
            "../report/figure.rst",
            "Figures",
            labels={"figure": "{name}"},
            patterns=["{name}.png"],
        ),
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
            "output.figures",
            "output.summary",
        )


onsuccess:
    if "all" in (job.rule.name for job in workflow.dag.targetjobs):
        logger.info(
            Path(rules.report.output.summary).read_text(encoding="utf-8"), extra={"summary": True}
        )
