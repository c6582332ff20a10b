"""The JSON API. The pages call these functions too, so that both always give the same answers."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query

from structured_topics.annotations.marks import save_marks
from structured_topics.categorization import MAX_CHARACTERS
from structured_topics.errors import InputError
from structured_topics.explorer import schemas
from structured_topics.explorer.guards import TEXT_LIMIT
from structured_topics.explorer.judgements import Judgements
from structured_topics.explorer.positions import Positions
from structured_topics.explorer.schemas import Page
from structured_topics.explorer.site import Site, TheSite, TheVisit, Visit

TOPICS_A_PAGE = 25
SENSES_A_PAGE = 500
WORD_SENSES_A_PAGE = 10
NODES, MOST_NODES = 100, 400

MODEL = "/models/{model:path}"
TOPIC = MODEL + "/topics/{topic:int}"
REBUILT = "the model has been rebuilt since this page was opened; reload the page"

PageNumber = Annotated[int, Query(ge=1)]
Nodes = Annotated[int, Query(ge=1, le=MOST_NODES, description="How many of the most central senses.")]
Word = Annotated[str, Query(max_length=1000, description="In any case.")]

FAULTS = {
    404: "There is no such model, topic or page.",
    409: "The model is damaged, unfinished, rebuilt or without a graph, or a file cannot be read or written.",
    413: f"The request is too large; {TEXT_LIMIT}.",
    422: "A parameter or the body is not as described.",
}

router = APIRouter(
    prefix="/api",
    responses={code: {"model": schemas.Fault, "description": text} for code, text in FAULTS.items()},
)


@router.get("/models")
def list_models(site: TheSite) -> schemas.Models:
    """Every model with its measures."""
    judgements = Judgements.now(site.annotations)
    rows = [_model_row(site, name, path, judgements) for name, path in site.catalogue.models().items()]
    return schemas.Models(models=rows, problem=judgements.problem)


@router.get(MODEL + "/topics")
def list_topics(visit: TheVisit, search: Annotated[schemas.Search, Query()]) -> Page[schemas.Topic]:
    """A model's topics, 25 to a page."""
    places = visit.index.ranked(search.q, search.sort, search.order == "desc")
    page = _page(places, search.page, TOPICS_A_PAGE, lambda some: visit.index.topics[some].to_dicts())
    return Page[schemas.Topic](**page)


@router.get(TOPIC)
def get_topic(visit: TheVisit, topic: int, page: PageNumber = 1) -> schemas.TopicInFull:
    """A topic with its neighbouring topics, and its senses, 500 to a page."""
    index = visit.index
    found = {
        "topic": visit.topic(topic),
        "senses": _page(index.members(topic), page, SENSES_A_PAGE, lambda some: some.to_dicts()),
        "neighbours": index.neighbouring_topics(topic) if index.model.has_graph else None,
    }
    return schemas.TopicInFull.model_validate(found)


@router.get(MODEL + "/word")
def get_word(visit: TheVisit, word: Word, page: PageNumber = 1) -> Page[schemas.SenseInTopic]:
    """A word's senses and the topic of each, 10 to a page. An unknown word has none."""
    index = visit.index

    def placed(sense: dict[str, Any]) -> dict[str, Any]:
        return {
            "sense": sense,
            "nearest": index.nearest_words(sense["row"]) if index.model.has_graph else [],
            "topic": index.topic(sense["topic"]) if sense["topic"] >= 0 else None,
        }

    rows = index.senses_of(word)
    found = _page(rows, page, WORD_SENSES_A_PAGE, lambda some: [*map(placed, index.senses[some].to_dicts())])
    return Page[schemas.SenseInTopic](**found)


@router.post(MODEL + "/categorize")
def categorize(visit: TheVisit, sent: schemas.Text) -> list[schemas.Match]:
    """The topics that fit a text, best first. The list is empty if no word matches."""
    if len(sent.text) > MAX_CHARACTERS:
        raise HTTPException(413, f"the text has {len(sent.text):,} characters; {TEXT_LIMIT}")
    matches = visit.index.model.categorize(sent.text, sent.top, sent.method)
    return [
        schemas.Match.model_validate(match._asdict() | {"about": visit.topic(match.topic)})
        for match in matches
    ]


@router.get(TOPIC + "/graph")
def get_graph(visit: TheVisit, topic: int, nodes: Nodes = NODES) -> schemas.TopicGraph:
    """The graph of a topic's most central senses, with their positions."""
    positions = _positions(visit, topic, nodes)
    fingerprint = visit.topic(topic)["fingerprint"]
    return schemas.TopicGraph(
        fingerprint=fingerprint, stored=positions.file.exists(), **vars(positions.drawing())
    )


@router.put(TOPIC + "/positions", status_code=204)
def store_positions(visit: TheVisit, topic: int, sent: schemas.Moves, nodes: Nodes = NODES) -> None:
    """Store the positions of a graph's nodes. Nodes that are not named stay where they are."""
    if sent.fingerprint != visit.topic(topic)["fingerprint"]:
        raise HTTPException(409, REBUILT)
    positions = _positions(visit, topic, nodes)
    if not sent.moved.keys() <= {node.name for node in positions.computed.nodes}:
        raise HTTPException(422, "a moved node is not in this graph")
    positions.store(sent.moved)


@router.delete(TOPIC + "/positions", status_code=204)
def reset_positions(visit: TheVisit, topic: int, nodes: Nodes = NODES) -> None:
    """Go back to the computed layout."""
    _positions(visit, topic, nodes).reset()


@router.get(TOPIC + "/pictures")
def get_pictures(visit: TheVisit, topic: int, nodes: Nodes = NODES) -> schemas.Pictures:
    """The pictures at hand for a topic's most central words. Others are fetched in the background."""
    visit.topic(topic)
    words = visit.index.members(topic)["word"].head(nodes).unique(maintain_order=True).to_list()
    return schemas.Pictures.model_validate(asdict(visit.site.gallery.offer(words)))


@router.post(MODEL + "/marks", status_code=204)
def save_answers(visit: TheVisit, sent: schemas.Marks) -> None:
    """Save one person's answers about a topic of the model's sample. Their other answers stay."""
    topics = visit.index.sample.filter(key=sent.key).to_dicts()
    if not topics:
        raise HTTPException(409, f"the sample has no topic with this key; perhaps {REBUILT}")
    save_marks(visit.site.annotations, sent.annotator, visit.index.model.name, topics[0], sent.marks)


def _model_row(site: Site, name: str, path: Path, judgements: Judgements) -> schemas.ModelRow:
    try:
        summary = site.catalogue.summary(path)
        judged = judgements.interpretable(summary.name, path)
    except (InputError, OSError) as error:
        return schemas.ModelRow(name=name, measures={}, problem=str(error))
    return schemas.ModelRow(name=name, measures=summary.measures | judged, problem=None)


def _page(things: Any, page: int, length: int, items: Callable[[Any], list[Any]]) -> dict[str, Any]:
    pages = max(1, -(-len(things) // length))
    if page > pages:
        raise HTTPException(404, f"there is no page {page}; the last is {pages}")
    some = things[(page - 1) * length : page * length]
    return {"total": len(things), "page": page, "pages": pages, "items": items(some)}


def _positions(visit: Visit, topic: int, nodes: int) -> Positions:
    found = visit.topic(topic)
    drawing = visit.index.drawing(topic, min(nodes, found["size"]), bool(visit.site.gallery.sources))
    return Positions.of(visit.site.annotations, found["fingerprint"], drawing)
