# The measures of any model folder (thesis 7.5 and chapters 10 to 12), and the user's own.


for measure_name, measure in MEASURES.items():
    if measure.part != WITH_LABELS:
        hypernyms = grid.config["hypernyms"] if "hypernyms" in measure.needs else None

        rule:
            name:
                measure_name
            input:
                compiled(measure_name) if measure.compiled else [],
                parts_before_model() if "model" in measure.needs else [],
                model="results/{model}/model.json",
                senses="results/{model}/senses.parquet",
                graph=graph_of if {"adjacency", "model"} & set(measure.needs) else [],
                isa=isa_of if hypernyms == "isa" else [],
                domains=parsed("domains", grid.domains) if "domains" in measure.needs else [],
            output:
                part_of(measure_name),
            log:
                f"results/logs/{measure_name}/{{model}}.log",
            group:
                "describe"
            conda:
                ENVIRONMENT
            resources:
                mem_mb=scaled(300, senses=150, graph=6, isa=20, domains=20),
                runtime=scaled(10, senses=1, graph=0.01),
            params:
                name=measure_name,
                hypernyms=hypernyms or "isa",
            shell:
                step(
                    "models.measure",
                    "input.model",
                    "params.name",
                    "input.isa",
                    "input.domains",
                    "params.hypernyms",
                )


rule users_measure:
    input:
        parts_before_model(),
        watched(measure_file),
        model="results/{model}/model.json",
        graph=graph_of,
    output:
        f"results/{{model}}/{USERS_OWN}{{name}}.parquet",
    log:
        "results/logs/users_measure/{model}/{name}.log",
    wildcard_constraints:
        name=any_of(grid.measures),
    group:
        "describe"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(1000, graph=10),
        runtime=scaled(20),
    params:
        entry=lambda wildcards: json.dumps(grid.measures[wildcards.name], sort_keys=True),
        contents=contents(measure_file),
    shell:
        step("models.measure_by_user", "input.model", "wildcards.name", "params.entry")


rule interpretability_sample:
    input:
        model="results/{model}/model.json",
        topics="results/{model}/topics.parquet",
    output:
        # Snakemake does not delete it before the job, as someone may have marked it since the run began.
        update(r"results/{model}/{sheet,sample(-\d+)?}.tsv"),
    log:
        "results/logs/interpretability_sample/{model}/{sheet}.log",
    group:
        "describe"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(250, topics=20),
        runtime=5,
    shell:
        step("models.sample", "input.model", "input.topics")
