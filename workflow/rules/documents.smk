# The target `documents`: our topics of any collection against those of LDA and NMF.

collection = one_line_errors()(lambda wildcards: [required_path(grid.config, "documents", "path")])


rule documents:
    input:
        files=watched(collection),
    output:
        expand("results/documents/comparison.{suffix}", suffix=["tsv", "tex", "md"]),
        runs="results/documents/runs.tsv",
    log:
        "results/logs/documents.log",
    conda:
        ENVIRONMENT
    # The systems are timed, so they take all the cores of a small machine.
    threads: 8
    resources:
        mem_mb=scaled(1500, files=40),
        runtime=scaled(10, files=3),
    params:
        path=names(collection),
        settings=lambda wildcards: json.dumps(grid.config["documents"]),
        latex_columns=grid.config["latex_columns"],
        contents=contents(collection),
        version=VERSION,
    shell:
        step("documents.comparison", "params.path", "params.settings", "params.latex_columns", "output.runs")
