"""The pages."""

from typing import Annotated, Literal
from urllib.parse import parse_qsl, unquote

from fastapi import APIRouter, BackgroundTasks, Cookie, Depends, HTTPException, Query, Request, Response
from fastapi.responses import FileResponse, RedirectResponse

from structured_topics.annotations.marks import EXPLORER_SHEET
from structured_topics.annotations.sheets import QUESTIONS
from structured_topics.categorization import MAX_CHARACTERS, METHODS
from structured_topics.explorer import api, schemas
from structured_topics.explorer.api import MODEL, TOPIC, Nodes, PageNumber, Word
from structured_topics.explorer.highlights import highlighted
from structured_topics.explorer.judgements import Judgements
from structured_topics.explorer.rendering import address, render
from structured_topics.explorer.site import TheSite, TheVisit, Visit
from structured_topics.labeling import LABEL_COLUMNS
from structured_topics.reporting.notes import MEASURES
from structured_topics.reporting.styles import STYLES

LONGEST_ADDRESS = 4000
COLUMNS = {name: STYLES[name] for name in ("topics", "mean_size", "max_size", *MEASURES)}

router = APIRouter(include_in_schema=False)


@router.get("/")
def models(site: TheSite, sort: str = "", order: Literal["desc", "asc"] = "desc") -> Response:
    found = api.list_models(site)
    rows = [row for row in found.models if not row.problem]
    if sort in COLUMNS:
        rows.sort(key=lambda row: row.measures[sort] or 0, reverse=order == "desc")
        rows.sort(key=lambda row: row.measures[sort] is None)
    return render(
        "models", site=site, found=found, rows=rows, styles=COLUMNS, meanings=MEASURES, sort=sort, order=order
    )


@router.get(MODEL + "/topics")
def topics(visit: TheVisit, search: Annotated[schemas.Search, Query()], later: BackgroundTasks) -> Response:
    found = api.list_topics(visit, search)
    similar = visit.index.completions(search.q) if not found.total else []
    later.add_task(visit.index.prepare)
    return render("topics", visit=visit, search=search, found=found, similar=similar)


@router.get(TOPIC)
def topic(visit: TheVisit, topic: int, page: PageNumber = 1, nodes: Nodes = api.NODES) -> Response:
    found = api.get_topic(visit, topic, page)
    return render("topic", visit=visit, found=found, nodes=nodes, usual=api.NODES, most=api.MOST_NODES)


@router.get(MODEL + "/word")
def word(visit: TheVisit, word: Word = "", page: PageNumber = 1) -> Response:
    found = api.get_word(visit, word, page)
    similar = visit.index.completions(word) if word and not found.total else []
    return render("word", visit=visit, word=word, found=found, similar=similar)


@router.get(MODEL + "/categorize")
def categorize(
    visit: TheVisit, later: BackgroundTasks, text: str = "", method: schemas.Method = "default"
) -> Response:
    if not text:  # Have the method's index built while the visitor types.
        later.add_task(visit.index.model.categorize, "", method=method)
    return _categorized(visit, text, method)


def _categorized(visit: Visit, text: str, method: str) -> Response:
    matches = api.categorize(visit, schemas.Text(text=text, method=method)) if text else []
    return render(
        "categorize",
        visit=visit,
        text=text,
        method=method,
        matches=matches,
        pieces=highlighted(text, (match.spans for match in matches)),
        shareable=_shareable(visit.name, text, method),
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
    if shareable := _shareable(visit.name, sent.text, sent.method):
        return RedirectResponse(shareable, 303)
    return _categorized(visit, sent.text, sent.method)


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
def api_docs(request: Request) -> Response:
    """FastAPI's own page would load its scripts from the network."""
    return render("api", spec=request.app.openapi(), faults=api.FAULTS)


def _shareable(model: str, text: str, method: str) -> str | None:
    link = address(
        model, "categorize", text=text[:LONGEST_ADDRESS], method=None if method == "default" else method
    )
    return link if len(link) <= LONGEST_ADDRESS else None
