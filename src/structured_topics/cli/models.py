"""`cluster` and `import`: one labelled model, without the workflow."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from structured_topics.errors import InputError

if TYPE_CHECKING:
    from structured_topics.workflow.steps.whole import Lexicons

TOPICS_SHOWN = 5

Output = Annotated[Path, typer.Option("--output", "-o", metavar="MODEL", help="The model folder to write.")]
Seed = Annotated[int, typer.Option(min=0, help="The seed of every random choice.")]
Isa = Annotated[str, typer.Option(metavar="FILE", help="An IS-A table, embedded or none.")]
Domains = Annotated[str, typer.Option(metavar="FILE", help="A domain lexicon, or embedded.")]


def cluster(
    thesaurus: Annotated[
        Path, typer.Argument(help="A DDT, an edge list, a folder from `build`, or a sample's name.")
    ],
    output: Output,
    method: Annotated[str, typer.Option(help="chinese-whispers, louvain, mcl or refined.")] = "refined",
    seed: Seed = 0,
    frequencies: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Word counts to filter by.")
    ] = None,
    threshold: Annotated[
        int | None, typer.Option(min=0, help="Keep words whose count is above this.")
    ] = None,
    min_size: Annotated[int | None, typer.Option(help="The fewest senses in a topic.")] = None,
    max_size: Annotated[int | None, typer.Option(help="The most senses in a topic.")] = None,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="A setting of the method.")
    ] = None,
    isa: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="An IS-A table, embedded or none. By default, that of `build`."),
    ] = None,
    domains: Domains = "embedded",
) -> None:
    """Find, label and measure the topics of a thesaurus."""
    from structured_topics.clustering.methods import method_settings
    from structured_topics.workflow.sources import with_companions
    from structured_topics.workflow.steps.whole import cluster_model

    chosen = method_settings(method, **{"min_size": min_size, "max_size": max_size} | _parsed(settings or []))
    source = with_companions(thesaurus)
    if threshold is not None:
        frequencies = frequencies or source.frequencies
    if threshold and not frequencies:
        raise InputError("--threshold needs word counts; name them with --frequencies")
    lexicons = _lexicons(isa or str(source.isa or "embedded"), domains)
    cluster_model(
        source.path, output, {"algorithm": method, **chosen}, seed, frequencies, threshold or 0, lexicons
    )
    _announce(output)


def import_topics(
    topics: Annotated[Path, typer.Argument(help="Lines of `id, senses` or `id, size, members`.")],
    output: Output,
    seed: Seed = 0,
    isa: Isa = "embedded",
    domains: Domains = "embedded",
) -> None:
    """Label and measure topics that were made elsewhere."""
    from structured_topics.workflow.steps.whole import import_model

    import_model(topics, output, seed, _lexicons(isa, domains))
    _announce(output)


def _parsed(settings: list[str]) -> dict[str, Any]:
    from structured_topics.workflow.schema import literal

    for setting in settings:
        if "=" not in setting:
            raise InputError(f"write --set as NAME=VALUE, not {setting!r}")
    return {name: literal(value) for name, _, value in (setting.partition("=") for setting in settings)}


def _lexicons(isa: str, domains: str) -> "Lexicons":
    from structured_topics.bundle import embedded_table
    from structured_topics.workflow.steps.whole import Lexicons

    def path(kind: str, value: str) -> Path:
        return embedded_table(kind) if value == "embedded" else Path(value)

    return Lexicons(None if isa == "none" else path("isa", isa), path("domains", domains))


def _announce(output: Path) -> None:
    from structured_topics.model.listing import listing
    from structured_topics.model.model import load

    model = load(output)
    topics, unassigned = model.topic_table, (model.sense_table["topic"] < 0).sum()
    left = f", and {unassigned:,} unassigned" if unassigned else ""
    print(f"{output}: {topics.height:,} topics of {topics['size'].sum():,} senses{left}\n")
    if model.sense_table.is_empty():
        print("No sense is left that has a neighbour with a weight above 0.")
    print(listing(topics.head(TOPICS_SHOWN)), end="")
