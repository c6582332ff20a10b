# From the user's own data to a DDT (thesis chapter 4).
# A corpus is counted in shards, and its words are compared in blocks. Thesauri share the stages that they can.

from structured_topics.bundle import BUILT_FILES
from structured_topics.workflow.builds import shard_folder

TEMP = str(shard_folder(grid.config))
BUILT = {kind: f"results/built/{{build}}/{name}" for kind, name in BUILT_FILES.items()}


wildcard_constraints:
    build=r"[\w-]+",
    shard=r"\d+",
    block=r"\d+",


rule build_thesaurus:
    input:
        files=watched(corpus_of),
    output:
        **BUILT,
    log:
        "results/logs/build_thesaurus/{build}.log",
    wildcard_constraints:
        build=any_of(name for name in grid.to_build if name not in grid.scattered),
    conda:
        ENVIRONMENT
    threads: threads_for_whole
    resources:
        mem_mb=scaled(1000, files=10),
        runtime=scaled(10, files=0.1),
    params:
        corpus=names(corpus_of),
        settings=settings_of,
        origin=origin_of,
    shell:
        step("build.build", "params.corpus", "params.settings", *(f"output.{kind}" for kind in BUILT))


rule split_corpus:
    input:
        files=watched(corpus_of),
    output:
        texts=temp(directory(f"{TEMP}/{{build}}/texts")),
    log:
        "results/logs/split_corpus/{build}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory_for(300),
        runtime=minutes_for(0.005),
    params:
        corpus=names(corpus_of),
        settings=settings_of,
        shards=lambda wildcards: build_of(wildcards).shards,
        shard_mb=grid.config["shard_mb"],
        origin=origin_of,
    shell:
        step(
            "build.split",
            "params.corpus",
            "params.settings",
            "params.shards",
            "params.shard_mb",
            "output.texts",
        )


rule tag_shard:
    input:
        texts=rules.split_corpus.output.texts,
    output:
        tagged=temp(directory(f"{TEMP}/{{build}}/tagged-{{shard}}")),
    log:
        "results/logs/tag_shard/{build}/{shard}.log",
    conda:
        ENVIRONMENT
    threads: threads_for_part
    resources:
        mem_mb=memory_for(700),
        runtime=minutes_for(0.02, of_shard=True),
    params:
        settings=settings_of,
        origin=origin_of,
    shell:
        step("build.tag", "input.texts", "wildcards.shard", "params.settings", "output.tagged")


rule choose_vocabulary:
    input:
        tagged=all_shards(rules.tag_shard.output.tagged),
    output:
        vocabulary=temp(directory(f"{TEMP}/{{build}}/vocabulary")),
    log:
        "results/logs/choose_vocabulary/{build}.log",
    conda:
        ENVIRONMENT
    threads: threads_for_whole
    resources:
        mem_mb=memory_for(700, 0.5, 6000),
        runtime=minutes_for(0.002),
    params:
        settings=settings_of,
        origin=origin_of,
    shell:
        step("build.choose_vocabulary", "input.tagged", "params.settings", "output.vocabulary")


rule count_shard:
    input:
        tagged=rules.tag_shard.output.tagged,
        vocabulary=rules.choose_vocabulary.output.vocabulary,
    output:
        counted=temp(directory(f"{TEMP}/{{build}}/counted-{{shard}}")),
    log:
        "results/logs/count_shard/{build}/{shard}.log",
    conda:
        ENVIRONMENT
    threads: threads_for_part
    resources:
        mem_mb=memory_for(500),
        runtime=minutes_for(0.01, of_shard=True),
    params:
        settings=settings_of,
        origin=origin_of,
    shell:
        step("build.count", "input.tagged", "input.vocabulary", "params.settings", "output.counted")


rule merge_counts:
    input:
        counted=all_shards(rules.count_shard.output.counted),
        vocabulary=rules.choose_vocabulary.output.vocabulary,
    output:
        counts=directory("results/counts/{build}"),
    log:
        "results/logs/merge_counts/{build}.log",
    conda:
        ENVIRONMENT
    threads: threads_for_whole
    resources:
        mem_mb=memory_for(500, 0.5, 6000),
        runtime=minutes_for(0.005),
    params:
        settings=settings_of,
        origin=origin_of,
    shell:
        step("build.merge", "input.counted", "input.vocabulary", "params.settings", "output.counts")


rule word_profiles:
    input:
        counts=counts_of,
    output:
        profiles="results/profiles/{build}.npz",
        salient=temp(directory(f"{TEMP}/{{build}}/salient")),
    log:
        "results/logs/word_profiles/{build}.log",
    conda:
        ENVIRONMENT
    threads: threads_for_whole
    resources:
        mem_mb=memory_for(700, 2, 2000),
        runtime=minutes_for(0.01),
    params:
        settings=settings_of,
    shell:
        step("build.profile", "input.counts", "params.settings", "output.salient", "output.profiles")


rule similar_words:
    input:
        counts=counts_of,
        profiles=profiles_of,
    output:
        similar=temp(f"{TEMP}/{{build}}/similar-{{block}}.npz"),
    log:
        "results/logs/similar_words/{build}/{block}.log",
    conda:
        ENVIRONMENT
    threads: threads_for_part
    resources:
        mem_mb=scaled(600, profiles=4),
        runtime=scaled(10, profiles=0.1),
    params:
        settings=settings_of,
        blocks=lambda wildcards: build_of(wildcards).blocks,
    shell:
        step(
            "build.similar_words",
            "input.counts",
            "input.profiles",
            "params.settings",
            "wildcards.block",
            "params.blocks",
            "output.similar",
        )


rule word_senses:
    input:
        counts=counts_of,
        profiles=profiles_of,
        similar=all_blocks(rules.similar_words.output.similar),
    output:
        senses=temp(f"{TEMP}/{{build}}/senses-{{block}}.npz"),
    log:
        "results/logs/word_senses/{build}/{block}.log",
    conda:
        ENVIRONMENT
    threads: threads_for_part
    resources:
        mem_mb=scaled(600, profiles=2, similar=6),
        runtime=scaled(10, similar=0.1),
    params:
        settings=settings_of,
    shell:
        step(
            "build.word_senses",
            "input.counts",
            "input.profiles",
            "input.similar",
            "params.settings",
            "wildcards.block",
            "output.senses",
        )


rule resolve_senses:
    input:
        counts=counts_of,
        senses=all_blocks(rules.word_senses.output.senses),
    output:
        **BUILT,
    log:
        "results/logs/resolve_senses/{build}.log",
    wildcard_constraints:
        build=any_of(grid.scattered),
    conda:
        ENVIRONMENT
    threads: threads_for_whole
    resources:
        mem_mb=memory_for(700, 1, 3000),
        runtime=scaled(10, senses=0.1),
    params:
        settings=settings_of,
    shell:
        step(
            "build.resolve",
            "input.counts",
            "input.senses",
            "params.settings",
            *(f"output.{kind}" for kind in BUILT),
        )
