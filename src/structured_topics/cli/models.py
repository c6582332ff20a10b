"""`cluster` and `import`: one labelled model, without the workflow."""

from inspect import signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from structured_topics.clustering.methods import DEFAULT_METHOD, METHODS, method_settings
from structured_topics.errors import InputError
from structured_topics.settings import AUTO, LARGEST, literal

if TYPE_CHECKING:
    from structured_topics.model.model import Model

TOPICS_SHOWN = 5

Output = Annotated[Path, typer.Option("--output", "-o", metavar="MODEL", help="The model folder to write.")]
Seed = Annotated[int, typer.Option(min=0, max=LARGEST, help="The seed of every random choice.")]
Isa = Annotated[str, typer.Option(metavar="FILE", help="An IS-A table, embedded or none.")]
Domains = Annotated[str, typer.Option(metavar="FILE", help="A domain lexicon, or embedded.")]


def cluster(
    thesaurus: Annotated[
        Path, typer.Argument(help="A DDT, an edge list, a folder from `build`, or a sample's name.")
    ],
    output: Output,
    method: Annotated[
        str, typer.Option(help=f"{', '.join(METHODS)}, or your own as FILE.py:FUNCTION.")
    ] = DEFAULT_METHOD,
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
    from structured_topics.model.fit import fit
    from structured_topics.model.folder import model_output, save_model
    from structured_topics.thesaurus.read import read_thesaurus

    options = {"min_size": min_size, "max_size": max_size}
    given = _parsed(settings or [], {name: size for name, size in options.items() if size is not None})
    method_settings(method, **given)
    folder = model_output(output, [path for path in (thesaurus, frequencies, isa, domains) if path])
    model = fit(
        read_thesaurus(thesaurus),
        method,
        seed=seed,
        threshold=threshold,
        frequencies=frequencies,
        isa=None if isa == "none" else isa or AUTO,
        domains=domains,
        **given,
    )
    save_model(model, folder)
    _announce(model, output)


def import_topics(
    topics: Annotated[Path, typer.Argument(help="Lines of `id, senses` or `id, size, members`.")],
    output: Output,
    seed: Seed = 0,
    isa: Isa = "embedded",
    domains: Domains = "embedded",
) -> None:
    """Label and measure topics that were made elsewhere."""
    from structured_topics.model import fit
    from structured_topics.model.folder import model_output, save_model

    folder = model_output(output, [topics, isa, domains])
    model = fit.import_topics(topics, seed=seed, isa=None if isa == "none" else isa, domains=domains)
    save_model(model, folder)
    _announce(model, output)


def _parsed(settings: list[str], options: dict[str, Any]) -> dict[str, Any]:
    """The method's settings, from `--set` and from options of their own."""
    from structured_topics.model.fit import fit

    parsed = dict(options)
    for setting in settings:
        name, equals, value = (part.strip() for part in setting.partition("="))
        if not equals:
            raise InputError(f"write --set as NAME=VALUE, not {setting!r}")
        if name in parsed:
            raise InputError(f"{name} is set twice; keep one")
        if name in signature(fit).parameters:
            raise InputError(f"--set is for the method's settings, and {name} is not one")
        parsed[name] = literal(value)
    return parsed


def _announce(model: "Model", output: Path) -> None:
    from structured_topics.model.listing import listing

    topics, unassigned = model.topic_table, (model.sense_table["topic"] < 0).sum()
    left = f", and {unassigned:,} unassigned" if unassigned else ""
    print(f"{output}: {topics.height:,} topics of {topics['size'].sum():,} senses{left}\n")
    if model.sense_table.is_empty():
        print("No sense is left that has a neighbour with a weight above 0.")
    print(listing(topics.head(TOPICS_SHOWN)), end="")
