"""Steps that compare models. `models` are their `model.json` files, and `sheets` the filled sheets."""

import warnings
from pathlib import Path
from typing import Any

from structured_topics.errors import InputWarning
from structured_topics.files.streams import write_text
from structured_topics.reporting.comparison import compare
from structured_topics.reporting.contents import INDEX
from structured_topics.reporting.formats import write_formats
from structured_topics.reporting.index import index as index_page
from structured_topics.reporting.judgements import stale_warning
from structured_topics.reporting.tables import all_tables


def tables(models: list[Path], sheets: list[Path], index: Path) -> None:
    """Write the tables beside their index."""
    comparison = compare([model.parent for model in models], sheets)
    made = all_tables(comparison)
    for table in made.values():
        write_formats(table, index.parent)
    write_text(index, index_page(made, comparison))
    if warning := stale_warning(comparison.marks):
        warnings.warn(warning, InputWarning, stacklevel=1)


def report(
    models: list[Path], sheets: list[Path], settings: dict[str, Any], page: Path, figures: Path, summary: Path
) -> None:
    """Write the page and its figures, and the summary with which a run ends."""
    from structured_topics.reporting.gallery import draw_figures
    from structured_topics.reporting.page import report_page
    from structured_topics.reporting.showcase import showcase
    from structured_topics.reporting.times import step_times

    comparison = compare([model.parent for model in models], sheets)
    pictures = draw_figures(comparison, step_times(page.with_name("logs")), figures)
    write_text(page, report_page(comparison, pictures, settings))
    warning = stale_warning(comparison.marks)
    places = f"Tables: {page.with_name('tables')}/ ({INDEX} lists them)\nReport: {page}\n"
    write_text(summary, f"{showcase(comparison, 5)}\n{places}" + f"warning: {warning}\n" * bool(warning))
