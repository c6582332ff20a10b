"""Steps that compare models. `models` are their `model.json` files, and `sheets` the filled sheets."""

import re
import shutil
import warnings
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from structured_topics.annotations.ratios import stale_warning
from structured_topics.errors import InputWarning
from structured_topics.files.outputs import COPYING_SECONDS, OutputFolder
from structured_topics.files.streams import write_text
from structured_topics.reporting.comparison import compare
from structured_topics.reporting.formats import write_formats
from structured_topics.reporting.grid_tables import all_tables, index_page

_FIGURES_OF_0_1 = (
    *("coherent-topics", "davies-bouldin", "domain-cosine", "hypernym-clustering", "interpretable-ratio"),
    *("time-per-step", "topic-sizes", "topics-by-domain"),
)


def tables(
    models: list[Path],
    sheets: list[Path],
    index: Path,
    latex_columns: int = 1,
    measures: dict[str, Any] | None = None,
) -> None:
    """Write the tables beside their index. `measures` are the user's own, as in the config."""
    comparison = compare([model.parent for model in models], sheets, measures)
    made = all_tables(comparison)
    output = OutputFolder(index.parent, "tables", sheets)
    if index.is_file() and b"| In the thesis | Table |" in index.read_bytes():
        _adopt(output, index, re.findall(r"\]\(([\w.-]+)\)", index.read_text("utf-8", "replace")))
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

    comparison = compare([model.parent for model in models], sheets, settings.get("measures"))
    output = OutputFolder(page.with_name("figures"), "figures", sheets)
    earlier = (name + suffix for name in _FIGURES_OF_0_1 for suffix in (".png", ".pdf"))
    _adopt(output, output.path / ".snakemake_timestamp", earlier)
    with output.replacing(output.earlier_outputs()) as folder:
        pictures = draw_figures(comparison, page.with_name("logs"), folder)
    advice = recommend(comparison)
    write_text(page, report_page(comparison, advice, pictures, settings))
    write_text(summary, summary_text(comparison, advice, page))


def _adopt(output: OutputFolder, last: Path, names: Iterable[str]) -> None:
    """Record the files of release 0.1, which kept no record. Any that is newer than its `last` was edited."""
    if output.has_record or not last.is_file():
        return
    files = [file for name in (last.name, *names) if (file := output.path / name).is_file()]
    own = [file for file in files if file.stat().st_mtime <= last.stat().st_mtime + COPYING_SECONDS]
    with replace(output, recognised=[file.name for file in own]).replacing() as folder:
        for file in own:
            shutil.copy(file, folder)
