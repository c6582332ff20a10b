"""Steps that compare models. `models` are their `model.json` files, and `sheets` the filled sheets."""

import warnings
from pathlib import Path
from typing import Any

from structured_topics.annotations.ratios import stale_warning
from structured_topics.errors import InputWarning
from structured_topics.files.outputs import OutputFolder
from structured_topics.files.streams import write_text
from structured_topics.reporting.comparison import compare
from structured_topics.reporting.formats import write_formats
from structured_topics.reporting.tables import all_tables, index_page

# Release 0.1 kept no record of its files. Snakemake marked the folder of its figures with this one.
_MARKER = ".snakemake_timestamp"
_FIRST_FIGURES = (
    *("coherent-topics", "davies-bouldin", "domain-cosine", "hypernym-clustering", "interpretable-ratio"),
    *("time-per-step", "topic-sizes", "topics-by-domain"),
)


def tables(models: list[Path], sheets: list[Path], index: Path, latex_columns: int = 1) -> None:
    """Write the tables beside their index."""
    comparison = compare([model.parent for model in models], sheets)
    made = all_tables(comparison)
    output = OutputFolder(index.parent, "tables", sheets, _unrecorded_tables(index))
    with output.replacing(output.earlier_outputs()) as folder:
        for table in made.values():
            write_formats(table, folder, latex_columns)
        write_text(folder / index.name, index_page(made, comparison))
    if warning := stale_warning(comparison.marks):
        warnings.warn(warning, InputWarning, stacklevel=1)


def report(
    models: list[Path], sheets: list[Path], settings: dict[str, Any], page: Path, summary: Path
) -> None:
    """Write the page, the figures beside it, and the summary with which a run ends."""
    from structured_topics.reporting.advice import recommend
    from structured_topics.reporting.figures import draw_figures
    from structured_topics.reporting.page import report_page, summary_text

    comparison = compare([model.parent for model in models], sheets)
    figures = page.with_name("figures")
    output = OutputFolder(figures, "figures", sheets, _unrecorded_figures(figures))
    with output.replacing(output.earlier_outputs()) as folder:
        pictures = draw_figures(comparison, page.with_name("logs"), folder)
    advice = recommend(comparison)
    write_text(page, report_page(comparison, advice, pictures, settings))
    write_text(summary, summary_text(comparison, advice, page))


def _unrecorded_tables(index: Path) -> list[str]:
    """An index of ours that is older than the record names our files."""
    if OutputFolder(index.parent, "tables").has_record or not index.is_file():
        return []
    text = index.read_text(encoding="utf-8", errors="replace")
    listed = [file.name for file in index.parent.iterdir() if f"]({file.name})" in text]
    return [index.name, *listed] if "| In the thesis | Table | Rows | Files |" in text else []


def _unrecorded_figures(folder: Path) -> list[str]:
    if not (folder / _MARKER).is_file():
        return []
    return [_MARKER, *(name + suffix for name in _FIRST_FIGURES for suffix in (".png", ".pdf"))]
