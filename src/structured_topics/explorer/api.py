"""The JSON API. The pages call these functions too, so that both always give the same answers."""

import mimetypes
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any
from urllib.parse import urlencode

import polars as pl
from fastapi import APIRouter, HTTPException, Query, Response

from structured_topics.annotations.marks import save_marks
from structured_topics.categorization import MAX_CHARACTERS, Match
from structured_topics.errors import InputError
from structured_topics.explorer import schemas
from structured_topics.explorer.downloads import FigureFormat, Format, write_drawing, write_topics_by
from structured_topics.explorer.drawing import MOST_NODES, NODES, Drawing, arranged
from structured_topics.explorer.guards import TEXT_LIMIT
from structured_topics.explorer.judgements import Judgements
from structured_topics.explorer.missing_words import why_missing
from structured_topics.explorer.pictures.gallery import Offer
from structured_topics.explorer.positions import Positions
from structured_topics.explorer.schemas import Found
from structured_topics.explorer.site import Site, TheSite, TheVisit, Visit
from structured_topics.model.staleness import changed_inputs
from structured_topics.thesaurus.senses import sense_name

TOPICS_A_PAGE = 25
SENSES_A_PAGE = 500
WORD_SENSES_A_PAGE = 10
GROUPS_SHOWN = 50

MODEL = "/models/{model:path}"
TOPIC = MODEL + "/topics/{topic:int}"
REBUILT = "the model has been rebuilt since this page was opened; reload the page"

PageNumber = Annotated[int, Query(ge=1)]
Nodes = Annotated[int, Query(ge=1, le=MOST_NODES, description="How many of the most central senses.")]
Word = Annotated[str, Query(max_length=1000, description="In any case, with or without accents.")]
Sense = Annotated[str, Query(max_length=1000, description="A sense to put first, as word#POS#sense.")]
ColumnName = Annotated[str | None, Query(description="By default, the one with the fewest values.")]
Fingerprint = Annotated[str | None, Query(description="If given, a topic that has changed is refused.")]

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
def list_topics(visit: TheVisit, search: Annotated[schemas.Search, Query()]) -> Found[schemas.FoundTopic]:
    """A model's topics, 25 to a page."""
    index = visit.index
    ranked = index.ranked(search.q, search.sort, search.order == "desc")
    page = _page(
        ranked, search.page, TOPICS_A_PAGE, lambda some: index.topics[some["place"]].hstack(some).to_dicts()
    )
    missing = why_missing(visit, search.q) if search.q.strip() and ranked.is_empty() else None
    return Found[schemas.FoundTopic](**page, missing=missing)


@router.get(TOPIC)
def get_topic(visit: TheVisit, topic: int, page: PageNumber = 1) -> schemas.TopicInFull:
    """A topic with its neighbouring topics, and its senses, 500 to a page."""
    index = visit.index
    found = {
        "topic": visit.topic(topic),
        "typical": index.typical_documents(topic),
        "senses": _page(
            index.members(topic),
            page,
            SENSES_A_PAGE,
            lambda some: some.with_columns(name=sense_name()).to_dicts(),
        ),
        "neighbours": index.neighbouring_topics(topic) if index.model.has_graph else None,
    }
    return schemas.TopicInFull.model_validate(found)


@router.get(MODEL + "/word")
def get_word(
    visit: TheVisit, word: Word, page: PageNumber = 1, sense: Sense = ""
) -> Found[schemas.SenseInTopic]:
    """A word's senses and the topic of each, 10 to a page. An unknown word has none."""
    index = visit.index

    def placed(row: dict[str, Any]) -> dict[str, Any]:
        return {
            "sense": row,
            "nearest": index.nearest_words(row["row"]) if index.model.has_graph else [],
            "topic": index.topic(row["topic"]) if row["topic"] >= 0 else None,
        }

    senses = index.senses[index.senses_of(word)].with_columns(name=sense_name())
    senses = senses.sort(pl.col("name") != sense, maintain_order=True)
    found = _page(senses, page, WORD_SENSES_A_PAGE, lambda some: [*map(placed, some.to_dicts())])
    missing = why_missing(visit, word) if word.strip() and senses.is_empty() else None
    return Found[schemas.SenseInTopic](**found, missing=missing)


@router.post(MODEL + "/categorize")
def categorize(visit: TheVisit, sent: schemas.Text) -> list[schemas.Match]:
    """The topics that fit a text, best first. The list is empty if no word matches."""
    return described_matches(visit, visit.index.model.categorize(checked(sent.text), sent.top, sent.method))


@router.post(MODEL + "/senses")
def disambiguate(visit: TheVisit, sent: schemas.Passage) -> list[schemas.Occurrence]:
    """The sense and the topic of each known word of a text."""
    index = visit.index
    found = index.model.disambiguator.disambiguate([checked(sent.text)]).with_columns(name=sense_name())
    rows = index.senses.filter(pl.col("word").is_in(found["word"].implode())).with_columns(name=sense_name())
    about = {
        sense["name"]: {
            "senses": len(index.senses_of(sense["word"])),
            "topic_name": index.topic(sense["topic"])["name"] if sense["topic"] >= 0 else None,
            "nearest": index.nearest_words(sense["row"]) if index.model.has_graph else [],
        }
        for sense in rows.join(found, on="name", how="semi").to_dicts()
    }
    return [schemas.Occurrence.model_validate(row | about[row["name"]]) for row in found.to_dicts()]


@router.get(MODEL + "/themes")
def get_themes(
    visit: TheVisit,
    node: Annotated[int | None, Query(ge=0, description="A theme. By default, the whole model.")] = None,
    topic: Annotated[int | None, Query(description="In place of a node: the theme of this topic.")] = None,
) -> schemas.ThemeInParts:
    """One step of the hierarchy: a theme, and the smaller themes and topics of which it consists."""
    if visit.index.topics.is_empty():
        raise HTTPException(404, f"{visit.name} has no topic")
    themes = visit.index.themes
    if topic is not None:
        node = [themes.root, *themes.trail(visit.index.places[visit.topic(topic)["topic"]])][-1]
    node = themes.root if node is None else node
    if node > themes.root:
        raise HTTPException(404, f"{visit.name} has no theme {node}")
    parts = sorted(
        map(themes.described, themes.parts(node)), key=lambda part: -part.get("share", part["size"])
    )
    trail = themes.nodes[themes.trail(node)].to_dicts()
    return schemas.ThemeInParts.model_validate(
        {"theme": themes.described(node), "trail": trail, "parts": parts}
    )


@router.get(MODEL + "/columns")
def get_topics_by(visit: TheVisit, column: ColumnName = None, page: PageNumber = 1) -> schemas.TopicsByColumn:
    """For a model of documents: each topic's share of the documents with each value of a column."""
    column = _column(visit, column)
    table = pl.from_pandas(visit.index.model.topics_by(column))
    value = pl.first().cast(pl.String).str.replace(r" 00:00:00(\.0+)?$", "")  # Pandas has no plain dates.
    table = table.select(value.alias("value"), "topic", "name", "documents", "share")
    groups = table.group_by("value", maintain_order=True).agg(pl.sum("documents"))
    shown = groups.filter(pl.col("documents").rank("ordinal", descending=True) <= GROUPS_SHOWN)
    cells = table.join(shown, on="value", how="semi", nulls_equal=True, maintain_order="left")
    rows = cells.group_by("topic", "name", maintain_order=True).agg("documents", shares="share")
    found = {
        "column": column,
        "groups": shown.to_dicts(),
        "left_out": groups.height - shown.height,
        "topics": _page(rows, page, 2 * TOPICS_A_PAGE, pl.DataFrame.to_dicts),
    }
    return schemas.TopicsByColumn.model_validate(found)


@router.get(MODEL + "/columns/plot", response_class=Response)
def plot_topics_by(visit: TheVisit, column: ColumnName = None, format: FigureFormat = "svg") -> Response:
    """The same shares as a figure."""
    return _download(f"topics.{format}", partial(write_topics_by, visit.index.model, _column(visit, column)))


@router.get(TOPIC + "/graph")
def get_graph(
    visit: TheVisit, topic: int, nodes: Nodes = NODES, fingerprint: Fingerprint = None
) -> schemas.TopicGraph:
    """The graph of a topic's most central senses, with their positions."""
    positions = _positions(visit, topic, fingerprint)
    return schemas.TopicGraph(
        fingerprint=positions.fingerprint,
        stored=bool(positions.files()),
        restorable=bool(positions.discarded.files()),
        **vars(positions.applied(_computed(visit, topic, nodes))),
    )


@router.put(TOPIC + "/positions", status_code=204)
def store_positions(visit: TheVisit, topic: int, sent: schemas.Moves, nodes: Nodes = NODES) -> None:
    """Store the positions of a graph's nodes. Nodes that are not named stay where they are."""
    _positions(visit, topic, sent.fingerprint).store(_computed(visit, topic, nodes, sent.moved), sent.moved)


@router.delete(TOPIC + "/positions", status_code=204)
def reset_positions(visit: TheVisit, topic: int, fingerprint: Fingerprint = None) -> None:
    """Go back to the computed layout."""
    _positions(visit, topic, fingerprint).reset()


@router.post(TOPIC + "/positions/restore", status_code=204)
def restore_positions(visit: TheVisit, topic: int, fingerprint: Fingerprint = None) -> None:
    """Undo the last reset."""
    _positions(visit, topic, fingerprint).restore()


@router.post(TOPIC + "/drawing", response_class=Response)
def download_drawing(
    visit: TheVisit,
    topic: int,
    sent: schemas.Moves,
    format: Format = "svg",
    nodes: Nodes = NODES,
    all_edges: bool = False,
) -> Response:
    """The drawing as a file, with its stored positions and any further moves, which are not stored."""
    stored = _positions(visit, topic, sent.fingerprint).applied(_computed(visit, topic, nodes, sent.moved))
    drawing = arranged(stored, stored.points | sent.moved)
    pictures = {word: picture for word, (_, picture) in _offer(visit, topic, nodes).pictures.items()}
    write = partial(write_drawing, visit.index.model, topic, drawing, pictures=pictures, all_edges=all_edges)
    return _download(f"topic-{topic}.{format}", write)


@router.get(TOPIC + "/pictures")
def get_pictures(visit: TheVisit, topic: int, nodes: Nodes = NODES) -> schemas.Pictures:
    """The pictures at hand for a topic's most central words. Others are fetched in the background."""
    offer = _offer(visit, topic, nodes)
    pictures = {
        word: schemas.ShownPicture(
            address=f"/pictures/{source}?{urlencode({'word': word})}",
            credit=picture.credit,
            link=picture.link,
        )
        for word, (source, picture) in offer.pictures.items()
    }
    unused = visit.site.gallery.unused(visit.index.senses["word"])[:100]
    return schemas.Pictures(pictures=pictures, pending=offer.pending, notes=offer.notes, unused=unused)


@router.post(MODEL + "/marks", status_code=204)
def save_answers(visit: TheVisit, sent: schemas.Marks) -> None:
    """Save one person's answers about a topic of the model's sample. Their other answers stay."""
    topics = visit.index.sample.filter(key=sent.key).to_dicts()
    if not topics:
        raise HTTPException(409, f"the sample has no topic with this key; perhaps {REBUILT}")
    save_marks(visit.site.annotations, sent.annotator, visit.index.model.name, topics[0], sent.marks)


def checked(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise HTTPException(413, f"the text has {len(text):,} characters; {TEXT_LIMIT}")
    return text


def described_matches(visit: Visit, matches: list[Match]) -> list[schemas.Match]:
    return [
        schemas.Match.model_validate(match._asdict() | {"about": visit.topic(match.topic)})
        for match in matches
    ]


def _column(visit: Visit, name: str | None) -> str:
    columns = visit.index.columns
    if not columns:
        raise HTTPException(404, f"{visit.name} has no documents with a column that divides them into groups")
    if name not in (None, *columns):
        raise HTTPException(404, f"the topics can be tabulated by {', '.join(columns)}")
    return name or columns[0]


def _download(name: str, write: Callable[[Path], None]) -> Response:
    with TemporaryDirectory() as folder:
        write(Path(folder, name))
        content = Path(folder, name).read_bytes()
    headers = {"Content-Disposition": f"attachment; filename={name}"}
    return Response(content, headers=headers, media_type=mimetypes.guess_type(name)[0] or "application/xml")


def _model_row(site: Site, name: str, path: Path, judgements: Judgements) -> schemas.ModelRow:
    try:
        summary = site.catalogue.summary(path)
        judged = judgements.interpretable(summary.name, path)
        changed = changed_inputs(path)
    except (InputError, OSError) as error:
        return schemas.ModelRow(name=name, measures={}, problem=str(error))
    return schemas.ModelRow(
        name=name, measures=summary.measures | judged, changed_inputs=changed, problem=None
    )


def _page(things: Any, page: int, length: int, items: Callable[[Any], list[Any]]) -> dict[str, Any]:
    pages = max(1, -(-len(things) // length))
    if page > pages:
        raise HTTPException(404, f"there is no page {page}; the last is {pages}")
    some = things[(page - 1) * length : page * length]
    return {"total": len(things), "page": page, "pages": pages, "items": items(some)}


def _positions(visit: Visit, topic: int, fingerprint: str | None) -> Positions:
    present = visit.topic(topic)["fingerprint"]
    if fingerprint not in (None, present):
        raise HTTPException(409, REBUILT)
    return Positions.of(visit.site.annotations, present)


def _computed(visit: Visit, topic: int, nodes: int, moved: Collection[str] = ()) -> Drawing:
    drawing = visit.index.drawing(
        topic, min(nodes, visit.topic(topic)["size"]), bool(visit.site.gallery.sources)
    )
    if not drawing.points.keys() >= set(moved):
        raise HTTPException(422, "a moved node is not in this graph")
    return drawing


def _offer(visit: Visit, topic: int, nodes: int) -> Offer:
    visit.topic(topic)
    words = visit.index.members(topic)["word"].head(nodes).unique(maintain_order=True)
    return visit.site.gallery.offer(words.to_list())
