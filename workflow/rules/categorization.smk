# The target `categorization`: the nDCG experiment of thesis chapter 16, on any labelled texts.


rule categorization:
    input:
        files=watched(categorization_files),
    output:
        expand(
            "results/categorization/{table}.{suffix}",
            table=["stems", "nouns", "combined", "default", "methods"],
            suffix=["tsv", "tex", "md"],
        ),
        ranks="results/categorization/ranks.tsv",
    log:
        "results/logs/categorization.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(1000, files=5),
        runtime=scaled(5, files=0.1),
    params:
        topics=names(categorization_path("topics")),
        classes=names(categorization_path("classes")),
        texts=names(categorization_path("texts")),
        contents=contents(categorization_files),
        latex_columns=grid.config["latex_columns"],
        version=VERSION,
    shell:
        step(
            "categorization.experiment",
            "params.topics",
            "params.classes",
            "params.texts",
            "output.ranks",
            "params.latex_columns",
        )
