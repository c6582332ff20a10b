# Topics, found or imported, and their labels (thesis chapters 7 and 8).


rule cluster:
    input:
        kernels_of,
        watched(method_file),
        senses=rules.filter.output.senses,
        graph=rules.filter.output.graph,
    output:
        multiext(
            "results/models/{thesaurus}/f{threshold}/{method}/",
            "senses.parquet",
            "structure.parquet",
            "graph.npz",
        ),
        model="results/models/{thesaurus}/f{threshold}/{method}/model.json",
    log:
        "results/logs/cluster/{thesaurus}/f{threshold}/{method}.log",
    conda:
        ENVIRONMENT
    threads: threads_for_method
    resources:
        mem_mb=memory_for_method,
        runtime=scaled(10, graph=0.2),
    params:
        name=lambda wildcards: cell_of(wildcards).name,
        settings=lambda wildcards: json.dumps(method_of(wildcards), sort_keys=True),
        seed=lambda wildcards: cell_of(wildcards).seed,
        contents=contents(method_file),
    shell:
        step(
            "models.cluster", "input.senses", "params.name", "params.settings", "params.seed", "output.model"
        )


rule import_topics:
    input:
        source=watched(topic_file),
    output:
        multiext("results/imported/{name}/", "senses.parquet", "structure.parquet"),
        model="results/imported/{name}/model.json",
    log:
        "results/logs/import_topics/{name}.log",
    wildcard_constraints:
        name=any_of(grid.imported),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(300, source=30),
        runtime=5,
    params:
        source=names(topic_file),
        contents=contents(topic_file),
        seed=SEED,
        version=VERSION,
    shell:
        step("models.import_topics", "params.source", "wildcards.name", "params.seed", "output.model")


rule label:
    input:
        model="results/{model}/model.json",
        senses="results/{model}/senses.parquet",
        parts=[part_of(name) for name, entry in MEASURES.items() if entry.shown and entry.part != WITH_LABELS],
        isa=isa_of,
    output:
        # Not deleted before the job, which keeps names and edits that are people's.
        [update(f"results/{{model}}/{name}") for name in ("topics.tsv", "topics.parquet", "senses.tsv")],
    log:
        "results/logs/label/{model}.log",
    group:
        "describe"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(250, senses=150, isa=20),
        runtime=10,
    params:
        strategies=json.dumps(grid.config["labels"], sort_keys=True),
    shell:
        step("models.label", "input.model", "input.parts", "input.isa", "params.strategies")
