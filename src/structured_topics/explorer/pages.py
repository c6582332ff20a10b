"""The pages."""

import json
import shlex
from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Literal
from urllib.parse import parse_qsl, quote, unquote, urlencode

from fastapi import APIRouter, BackgroundTasks, Cookie, Depends, HTTPException, Query, Request, Response
from fastapi.responses import FileResponse, HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from structured_topics import __version__
from structured_topics.annotations.marks import EXPLORER_SHEET
from structured_topics.annotations.sheets import INTERPRETABLE, QUESTIONS
from structured_topics.categorization import MAX_CHARACTERS, METHODS
from structured_topics.errors import InputError
from structured_topics.evaluation.measures import Figure
from structured_topics.explorer import api, schemas
from structured_topics.explorer.api import MODEL, TOPIC, Nodes, PageNumber, Sense, Word
from structured_topics.explorer.downloads import FORMATS
from structured_topics.explorer.drawing import MOST_NODES, NODES
from structured_topics.explorer.guards import REPORT_POLICY
from structured_topics.explorer.judgements import Judgements
from structured_topics.explorer.site import Site, TheSite, TheVisit, Visit
from structured_topics.labeling import LABEL_COLUMNS

LONGEST_ADDRESS = 4000
OCCURRENCES_SHOWN = 1000
USUAL_ADDRESS = "http://127.0.0.1:8000/"  # Where the report, as a file, expects the explorer

# The list of models starts with these, and goes on with the headline figures of the models' measures.
FIRST_COLUMNS = {
    "topics": Figure("Topics", ",.0f"),
    "mean_size": Figure("Mean size", ",.1f"),
    "max_size": Figure("Max. size", ",.0f"),
    "interpretable_ratio": Figure(
        "Interpretable", ".0%", "higher", "The share of the sample that people accept."
    ),
}

router = APIRouter(include_in_schema=False)


def address(model: str, target: str = "topics", **query: Any) -> str:
    """The address of a model's page. Words go in the query, where `..` and `/` mean nothing."""
    given = urlencode({name: value for name, value in query.items() if value not in (None, "")})
    return f"/models/{quote(model)}/{target}" + (f"?{given}" if given else "")


def number(value: float | None, digits: int = 0) -> str:
    return "–" if value is None else f"{value:,.{digits}f}"


def percent(share: float) -> str:
    return f"{share:.1%}" if share < 0.0995 else f"{share:.0%}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


_TEMPLATES = Environment(
    loader=PackageLoader("structured_topics.explorer"),
    autoescape=True,
    undefined=StrictUndefined,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals.update(address=address, version=__version__)
_TEMPLATES.filters.update(number=number, percent=percent, counted=counted)


def render(page: str, status: int = 200, **values: Any) -> HTMLResponse:
    return HTMLResponse(_TEMPLATES.get_template(f"{page}.html").render(page=page, **values), status)


@router.get("/")
def models(site: TheSite, sort: str = "", order: Literal["desc", "asc"] = "desc") -> Response:
    found, paths = api.list_models(site), site.catalogue.models()
    rows = [row for row in found.models if not row.problem and not row.changed_inputs]
    figures = dict(FIRST_COLUMNS)
    for row in rows:
        figures |= site.catalogue.summary(paths[row.name]).headlines
    for row in rows:
        row.measures = dict.fromkeys(figures) | row.measures
    if sort in figures:
        rows.sort(key=lambda row: row.measures[sort] or 0, reverse=order == "desc")
        rows.sort(key=lambda row: row.measures[sort] is None)
    return render("models", site=site, found=found, rows=rows, figures=figures, sort=sort, order=order)


@router.get("/report")
def report(site: TheSite) -> Response:
    file = site.catalogue.report()
    if file is None:
        raise HTTPException(404, "this folder has no report; `structured-topics run` writes one")
    page = file.read_text(encoding="utf-8").replace(f'href="{USUAL_ADDRESS}', 'href="/')
    return HTMLResponse(page, headers={"Content-Security-Policy": REPORT_POLICY})


@router.get(MODEL + "/topics")
def topics(visit: TheVisit, search: Annotated[schemas.Search, Query()], later: BackgroundTasks) -> Response:
    found = api.list_topics(visit, search)
    later.add_task(visit.index.prepare)
    return render("topics", visit=visit, search=search, found=found)


@router.get(TOPIC)
def topic(visit: TheVisit, topic: int, page: PageNumber = 1, nodes: Nodes = NODES) -> Response:
    found = api.get_topic(visit, topic, page)
    return render(
        "topic", visit=visit, found=found, nodes=nodes, usual=NODES, most=MOST_NODES, formats=FORMATS
    )


@router.get(MODEL + "/word")
def word(visit: TheVisit, word: Word = "", page: PageNumber = 1, sense: Sense = "") -> Response:
    found = api.get_word(visit, word, page, sense)
    return render("word", visit=visit, word=word, sense=sense, found=found)


@router.get(MODEL + "/categorize")
def categorize(
    visit: TheVisit, later: BackgroundTasks, text: str = "", method: schemas.Method = "default"
) -> Response:
    if not text:  # Have the method's index built while the visitor types.
        later.add_task(visit.index.model.categorize, "", method=method)
    return _categorized(visit, text, method)


def _categorized(visit: Visit, text: str, method: str) -> Response:
    found = visit.index.model.categorize(api.checked(text), method=method) if text else None
    matches = api.described_matches(visit, found or [])
    return render(
        "categorize",
        visit=visit,
        text=text,
        method=method,
        matches=matches,
        reason=None if found is None else found.reason,
        pieces=highlighted(text, (match.spans for match in matches)),
        shareable=_shareable(visit.name, "categorize", text, method),
        methods=METHODS,
        limit=MAX_CHARACTERS,
    )


async def _form(request: Request) -> schemas.Text:
    fields = dict(parse_qsl((await request.body()).decode(errors="replace")))
    if fields.setdefault("method", "default") not in METHODS:
        raise HTTPException(422, f"the method must be one of {', '.join(METHODS)}")
    return schemas.Text(text=fields.get("text", "").replace("\r\n", "\n"), method=fields["method"])


@router.post(MODEL + "/categorize")
def categorize_form(visit: TheVisit, sent: Annotated[schemas.Text, Depends(_form)]) -> Response:
    """A text that fits in an address gets one, which can be shared."""
    if shareable := _shareable(visit.name, "categorize", sent.text, sent.method):
        return RedirectResponse(shareable, 303)
    return _categorized(visit, sent.text, sent.method)


@router.get(MODEL + "/senses")
def senses(visit: TheVisit, text: str = "") -> Response:
    found = api.disambiguate(visit, schemas.Passage(text=text)) if text else []
    shown = found[:OCCURRENCES_SHOWN]
    return render(
        "senses",
        visit=visit,
        text=text,
        occurrences=shown,
        total=len(found),
        pieces=highlighted(text, ([(word.start, word.end)] for word in shown)),
        shareable=_shareable(visit.name, "senses", text),
    )


@router.post(MODEL + "/senses")
def senses_form(visit: TheVisit, sent: Annotated[schemas.Text, Depends(_form)]) -> Response:
    if shareable := _shareable(visit.name, "senses", sent.text):
        return RedirectResponse(shareable, 303)
    return senses(visit, sent.text)


@router.get(MODEL + "/themes")
def themes(
    visit: TheVisit, node: Annotated[int | None, Query(ge=0)] = None, topic: int | None = None
) -> Response:
    return render("themes", visit=visit, found=api.get_themes(visit, node, topic), topic=topic)


@router.get(MODEL + "/columns")
def columns(visit: TheVisit, column: str | None = None, page: PageNumber = 1) -> Response:
    found = api.get_topics_by(visit, column, page)
    highest = max((share for row in found.topics.items for share in row.shares), default=0)
    return render("columns", visit=visit, found=found, highest=highest or 1)


@router.get(MODEL + "/annotate")
def annotate(visit: TheVisit, labels: bool = False, annotator: Annotated[str, Cookie()] = "") -> Response:
    """The name is in a cookie: in the address, whoever got a link would answer as its sender."""
    name, judgements = unquote(annotator), Judgements.now(visit.site.annotations)
    return render(
        "annotate",
        visit=visit,
        annotator=name,
        sample=visit.index.sample.to_dicts(),
        answers=judgements.answers(name, visit.index),
        problem=judgements.problem,
        questions=dict(zip(QUESTIONS, (None, *LABEL_COLUMNS[: len(LABEL_COLUMNS) * labels]), strict=False)),
        labels=labels,
        sheet=visit.site.annotations / EXPLORER_SHEET,
        letters=schemas.NAME_LETTERS,
    )


@router.get("/pictures/{source:int}")
def picture(site: TheSite, source: int, word: str) -> Response:
    found = site.gallery.picture(source, word)
    if found is None or not found.file.is_file():
        raise HTTPException(404, "there is no such picture")
    return FileResponse(found.file)


@router.get("/docs")
def api_docs(site: TheSite, request: Request) -> Response:
    """FastAPI's own page would load its scripts from the network."""
    spec = request.app.openapi()
    return render(
        "api", spec=spec, faults=api.FAULTS, examples=_curl_examples(site, spec, str(request.base_url))
    )


def _curl_examples(site: Site, spec: dict[str, Any], base: str) -> dict[tuple[str, str], str]:
    """A command for each operation, about a topic that is really there if there is one."""
    model, topic = _example_topic(site)
    word, text = topic["words"][0], {"text": ", ".join(topic["words"][:3])}
    queries = {
        "topics": {"q": word},
        "word": {"word": word},
        "drawing": {"format": "pdf"},
        "plot": {"format": "pdf"},
    }
    bodies = {
        "Text": text,
        "Passage": text,
        "Moves": {"fingerprint": topic["fingerprint"], "moved": {}},
        "Marks": {"annotator": "Your name", "key": topic["key"], "marks": {INTERPRETABLE: None}},
    }
    examples = {}
    for path, operations in spec["paths"].items():
        query = urlencode(queries.get(path.rpartition("/")[2], {}))
        url = base + path[1:].format(model=quote(model), topic=topic["topic"]) + (query and f"?{query}")
        for method, operation in operations.items():
            words = ["curl", url] if method == "get" else ["curl", "-X", method.upper(), url]
            if "requestBody" in operation:
                schema = operation["requestBody"]["content"]["application/json"]["schema"]["$ref"]
                words += [
                    "-H",
                    "Content-Type: application/json",
                    "-d",
                    json.dumps(bodies[schema.rpartition("/")[2]]),
                ]
            if "format" in query:
                words += ["-o", "figure.pdf"]
            examples[path, method] = shlex.join(words)
    return examples


def _example_topic(site: Site) -> tuple[str, dict[str, Any]]:
    for name, path in site.catalogue.models().items():
        try:
            return name, site.catalogue.open(path).sample.to_dicts()[0]
        except (InputError, OSError, IndexError):
            continue
    return "NAME", {"topic": 0, "words": ["bass"], "fingerprint": "FINGERPRINT", "key": "KEY"}


def highlighted(text: str, spans: Iterable[Iterable[tuple[int, int]]]) -> Iterator[tuple[str, int | None]]:
    """Pieces that add up to the text, each with the rank of the best topic whose spans cover it."""
    ranked = sorted((start, rank, end) for rank, own in enumerate(spans, 1) for start, end in own)
    done = 0
    for start, rank, end in ranked:
        if start > done:
            yield text[done:start], None
        if end > done:
            yield text[max(start, done) : end], rank
            done = end
    yield text[done:], None


def _shareable(model: str, target: str, text: str, method: str = "default") -> str | None:
    link = address(model, target, text=text[:LONGEST_ADDRESS], method=None if method == "default" else method)
    return link if len(link) <= LONGEST_ADDRESS else None
