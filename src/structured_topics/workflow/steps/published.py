"""Steps for the models that the thesis published."""

from pathlib import Path

from structured_topics.experiments.published import published_models


def download(name: str, target: Path) -> None:
    published_models()[name].download(target)


def import_model(source: Path, name: str, seed: int, model: Path) -> None:
    from structured_topics.workflow.steps.models import import_topics

    published_models()[name].verify(source)
    import_topics(source, name, seed, model)


def compare(models: list[Path], sizes: Path, latex_columns: int = 1) -> None:
    """Write the table of `sizes`, and the others beside it."""
    from structured_topics.experiments.published_tables import measure_tables, sizes_table
    from structured_topics.model.folder import open_folder
    from structured_topics.reporting.formats import write_formats

    folders = [open_folder(model.parent) for model in models]
    for table in (sizes_table(folders), *measure_tables(folders)):
        write_formats(table, sizes.parent, latex_columns, "published")
    print(f"Our figures and the thesis's, for {len(models)} of its models, are in {sizes.parent}/.")
