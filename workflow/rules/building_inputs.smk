# What each job of a build reads, and what it may use.

from structured_topics.thesaurus.build.build_settings import MEMORY_A_THREAD


def build_of(wildcards):
    return grid.builds[wildcards.build]


def corpus_of(wildcards):
    return build_of(wildcards).corpus


def settings_of(wildcards):
    return json.dumps(build_of(wildcards).settings)


def origin_of(wildcards):
    """As a parameter of every stage, since the temporary files between them may be gone."""
    return f"{VERSION} {corpus_fingerprint(corpus_of(wildcards))} {build_of(wildcards).shards}"


@cache
def corpus_fingerprint(corpus):
    """Hundreds of jobs ask, and a corpus may have thousands of files."""
    return contents(lambda _: corpus)(None)


def all_shards(pattern):
    return lambda wildcards: expand(pattern, build=wildcards.build, shard=range(build_of(wildcards).shards))


def all_blocks(pattern):
    return lambda wildcards: expand(pattern, build=wildcards.build, block=range(build_of(wildcards).blocks))


def counts_of(wildcards):
    return f"results/counts/{build_of(wildcards).counts.name}"


def profiles_of(wildcards):
    return f"results/profiles/{build_of(wildcards).profiles.name}.npz"


def threads_for_whole(wildcards):
    return threads_for(build_of(wildcards).megabytes, most=8)


def threads_for_part(wildcards):
    """Many jobs use many cores better than many threads do."""
    return max(1, threads_for_whole(wildcards) // build_of(wildcards).blocks)


def memory_for(base, per_megabyte=0, most=0):
    """The budget for counting, and what grows with the corpus up to some limit. A retry doubles it."""

    def amount(wildcards, threads, attempt):
        growing = min(per_megabyte * build_of(wildcards).megabytes, most)
        return round(base + threads * MEMORY_A_THREAD + growing) * 2 ** (attempt - 1)

    return amount


def minutes_for(per_megabyte, of_shard=False):
    def amount(wildcards, attempt):
        build = build_of(wildcards)
        size = build.megabytes / (build.shards if of_shard else 1)
        slowness = 200 if of_shard and build.settings.get("tagger") else 1
        return round(10 + slowness * per_megabyte * size) * 2 ** (attempt - 1)

    return amount
