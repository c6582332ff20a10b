"""What users wait for, start-up included: each command and call on a small input and on a large one."""

import json
import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from benchmarks import graphs
from benchmarks.categorization import SHORT_TEXT, paragraphs
from benchmarks.explorer import served
from benchmarks.harness import Result, in_subprocess, timed
from structured_topics.bundle import SAMPLES
from structured_topics.thesaurus.write import write_thesaurus

Words = list[str | Path]

THRESHOLDS = (0, 500, 1200, 2000)


@dataclass(frozen=True)
class Size:
    thesaurus: str
    published: str
    paragraphs: int  # Of Wikipedia
    topics: int
    thesauri: int  # In the report


SMALL = Size("news-fine", "LMddt-news-n50-485k-closure-f2000", 2_000, 20, 1)
LARGE = Size("generated-230k", "LMddt-news-n50-485k-closure-f0", 20_000, 200, 10)


def run(quick: bool) -> Iterator[Result]:
    # The first round is not shown, as it may compile kernels.
    for number, size in enumerate([SMALL, SMALL] if quick else [SMALL, SMALL, LARGE]):
        with TemporaryDirectory() as temporary:
            yield from (result for result in _measured(size, Path(temporary)) if number)


def _measured(size: Size, folder: Path) -> Iterator[Result]:
    for step, name, words in _steps(size, folder):
        usage = in_subprocess([sys.executable, *words], cwd=folder)
        note = f"{usage.cpu_seconds:.1f} s of CPU, {usage.gigabytes:.2f} GB"
        yield Result(step, name, usage.seconds, note=note)
    seconds, _ = timed(lambda: _first_pages(folder / "model"))
    yield Result("`serve`, to the end of three pages", size.thesaurus, seconds)


def _steps(size: Size, folder: Path) -> Iterator[tuple[str, str, Words]]:
    """Each step runs in the folder before the next is made, and so may use what the earlier ones wrote."""
    texts, model = f"{size.paragraphs:,} paragraphs", size.thesaurus
    pl.DataFrame({"text": paragraphs(size.paragraphs)}).with_row_index("id").write_csv(folder / "texts.csv")
    yield "`fit`", texts, _command("fit texts.csv -o documents")
    yield f"`fit --topics {size.topics}`", texts, _command(f"fit texts.csv -o many --topics {size.topics}")
    yield "`transform`", texts, _call("st.load('documents').transform([Path('texts.csv')])")
    yield "`wsi induce --word`", texts, _command("wsi induce texts.csv --word bank -o senses")

    yield "`import`", size.published, _command("import -o imported", graphs.published_model(size.published))
    yield "`cluster`", model, _command("cluster -o model", _thesaurus(size.thesaurus, folder))
    yield "`topics --word`", model, _command("topics model --word bass")
    yield "`export`, GraphML", model, _command("export model -o model.graphml")
    yield "`export`, a drawing", model, _command("export model --topic 3 -o topic.png")
    yield "`load` and `save`", model, _call("st.load('model').save('copy')")
    yield "`hierarchy`", model, _call("st.load('model').hierarchy")
    yield "`reduce`", model, _call("st.load('model').reduce(20)")
    yield "`senses`", model, _command("senses model bank")
    for name in ("categorize", "disambiguate"):
        yield f"`{name}`", f"{model}, one text", _command(f"{name} model", SHORT_TEXT)
        yield f"`{name} --file`", f"{model}, {texts}", _command(f"{name} model --file texts.csv")

    models = list(_grid(folder / "model", size.thesauri))
    options = ["--sheets", "--settings", "{}", "--page", "report.html", "--summary", "summary.txt"]
    step = ["-m", "structured_topics.workflow.steps", "reporting.report"]
    yield "The report", f"{len(models)} copies of {model}", [*step, "--models", *models, *options]


def _command(line: str, *more: str | Path) -> Words:
    return ["-m", "structured_topics", *line.split(), *more]


def _call(code: str) -> Words:
    return ["-c", f"from pathlib import Path; import structured_topics as st; {code}"]


def _thesaurus(name: str, folder: Path) -> str | Path:
    if name in SAMPLES:
        return name
    write_thesaurus(graphs.with_real_words(name), file := folder / "thesaurus.tsv")
    return file


def _grid(model: Path, thesauri: int) -> Iterator[Path]:
    """The manifests of copies of a model that pass for the cells of a grid."""
    manifest = json.loads((model / "model.json").read_bytes())
    for number, threshold in product(range(thesauri), THRESHOLDS):
        name = f"thesaurus-{number}/f{threshold}/refined"
        copy = shutil.copytree(model, model.parent / name, ignore=shutil.ignore_patterns("*.npz", "*.tsv"))
        (copy / "model.json").write_text(json.dumps(manifest | {"name": name, "threshold": threshold}))
        yield copy / "model.json"


def _first_pages(model: Path) -> None:
    with served(model) as client:
        for page in ("/", f"/models/{model.name}/topics", f"/models/{model.name}/topics/0"):
            client.get(page).raise_for_status()
