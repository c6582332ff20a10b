# From a DDT to the filtered graphs (thesis chapter 6).


rule compile_kernel:
    output:
        done="results/kernels/{kernel}.compiled",
    log:
        "results/logs/compile_kernel/{kernel}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=500,
        runtime=5,
    shell:
        step("kernels.compile", "wildcards.kernel", "output.done")


rule parse_table:
    input:
        source=watched(table_file),
    output:
        parsed="results/parsed/{kind}/{key}.parquet",
    log:
        "results/logs/parse_table/{kind}/{key}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(300, source=10),
        runtime=scaled(5, source=0.01),
    params:
        source=names(table_file),
        contents=contents(table_file),
        version=VERSION,
    shell:
        step("thesauri.parse_table", "wildcards.kind", "params.source", "output.parsed")


rule parse_thesaurus:
    input:
        compiled("reader"),
        source=watched(thesaurus_file),
    output:
        senses="results/thesauri/{thesaurus}/senses.parquet",
        graph="results/thesauri/{thesaurus}/graph.npz",
    log:
        "results/logs/parse_thesaurus/{thesaurus}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(400, source=4),
        runtime=scaled(5, source=0.01),
    params:
        source=names(thesaurus_file),
        contents=contents(thesaurus_file),
        version=VERSION,
    shell:
        step("thesauri.parse", "params.source", "output.senses")


rule filter:
    input:
        parsed=rules.parse_thesaurus.output.senses,
        graph=rules.parse_thesaurus.output.graph,
        frequencies=lambda wildcards: parsed("frequencies", grid.thesauri[wildcards.thesaurus].frequencies),
    output:
        senses="results/thesauri/{thesaurus}/f{threshold}/senses.parquet",
        graph="results/thesauri/{thesaurus}/f{threshold}/graph.npz",
    log:
        "results/logs/filter/{thesaurus}/f{threshold}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(250, graph=5, frequencies=15),
        runtime=scaled(5, graph=0.01),
    shell:
        step("thesauri.filter", "input.parsed", "input.frequencies", "wildcards.threshold", "output.senses")
