# Word sense induction on SemEval-2010 task 14: an LDA model for each word and number of topics.

WSI_TOPICS = sorted(grid.config["wsi"]["topics"])
WSI_ENCODER = grid.config["wsi"]["encoder"]
WSI_METHODS = ["auto", "encoder"] if WSI_ENCODER else ["auto"]


rule wsi:
    input:
        "results/wsi/table1.tsv",
        "results/wsi/halves.tsv",


rule wsi_tag:
    input:
        watched(semeval_files),
    output:
        contexts="results/wsi/contexts.parquet",
        documents=directory("results/wsi/documents"),
    log:
        "results/logs/wsi_tag.log",
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        mem_mb=scaled(2500),
        runtime=20,
    params:
        test=semeval("test"),
        training=semeval("training"),
        contents=contents(semeval_files),
        words=lambda wildcards: semeval_words(),
        version=VERSION,
    shell:
        step(
            "wsi.tag",
            "params.test",
            "params.training",
            "params.words",
            "output.contexts",
            "output.documents",
        )


rule wsi_lda:
    input:
        documents="results/wsi/documents",
    output:
        model=r"results/wsi/lda/{topics,\d+}/{word}.npz",
    log:
        "results/logs/wsi_lda/{topics}/{word}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(300),
        runtime=10,
    params:
        seed=SEED,
    shell:
        step(
            "wsi.lda", "input.documents", "wildcards.word", "wildcards.topics", "params.seed", "output.model"
        )


rule wsi_paper:
    input:
        contexts="results/wsi/contexts.parquet",
        models=lambda wildcards: lda_models(WSI_TOPICS),
    output:
        systems=expand("results/wsi/paper-{topics}/senses.key", topics=WSI_TOPICS),
    log:
        "results/logs/wsi_paper.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(500),
        runtime=10,
    params:
        topics=WSI_TOPICS,
        seed=SEED,
    shell:
        step("wsi.paper", "input.contexts", "input.models", "params.topics", "params.seed", "output.systems")


rule wsi_encode:
    input:
        contexts="results/wsi/contexts.parquet",
    output:
        encoded="results/wsi/encoded.parquet",
    log:
        "results/logs/wsi_encode.log",
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        mem_mb=scaled(2500),
        runtime=60,
    params:
        encoder=WSI_ENCODER,
        contents=contents(lambda wildcards: [Path(WSI_ENCODER).expanduser()] if WSI_ENCODER else []),
    shell:
        step("wsi.encode", "input.contexts", "params.encoder", "output.encoded")


rule wsi_induce:
    input:
        contexts=lambda wildcards: (
            rules.wsi_encode.output.encoded
            if wildcards.method == "encoder"
            else rules.wsi_tag.output.contexts
        ),
        models=lambda wildcards: lda_models(WSI_TOPICS[-1]),
    output:
        multiext("results/wsi/{method}/", "model.npz", "senses.tsv", "blueprints.tsv", "assignments.tsv"),
        key="results/wsi/{method}/senses.key",
    log:
        "results/logs/wsi_{method}.log",
    wildcard_constraints:
        method=any_of(WSI_METHODS),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(800),
        runtime=10,
    params:
        topics=WSI_TOPICS[-1],
        seed=SEED,
    shell:
        step("wsi.induce", "input.contexts", "input.models", "params.topics", "params.seed", "output.key")


rule wsi_tables:
    input:
        watched(semeval_gold),
        systems=[*rules.wsi_paper.output.systems, *expand(rules.wsi_induce.output.key, method=WSI_METHODS)],
        contexts="results/wsi/contexts.parquet",
    output:
        table="results/wsi/table1.tsv",
        halves="results/wsi/halves.tsv",
    log:
        "results/logs/wsi_tables.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(300),
        runtime=5,
    params:
        gold=names(semeval_gold),
        contents=contents(semeval_gold),
        seed=SEED,
    shell:
        step(
            "wsi.tables",
            "input.systems",
            "params.gold",
            "input.contexts",
            "params.seed",
            "output.table",
            "output.halves",
        )
