"""What the JSON API takes and gives. The pages show the same objects."""

from typing import Annotated, Generic, Literal, TypeAlias, TypeVar

from pydantic import BaseModel, ConfigDict, Field, StrictBool, StringConstraints

from structured_topics.annotations.sheets import QUESTIONS
from structured_topics.categorization import MAX_CHARACTERS, METHODS
from structured_topics.explorer.drawing import Node
from structured_topics.explorer.model_index import Sort
from structured_topics.explorer.positions import Points

T = TypeVar("T")

NAME_LETTERS = 60
Annotator = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=NAME_LETTERS, pattern=r"^\w[\w .'@-]*$")
]
Method: TypeAlias = Literal[tuple(METHODS)]  # type: ignore[valid-type]
Question: TypeAlias = Literal[QUESTIONS]  # type: ignore[valid-type]


class Page(BaseModel, Generic[T]):
    total: int = Field(description="Items on all pages together.")
    page: int
    pages: int
    items: list[T]


class ModelRow(BaseModel):
    name: str = Field(description="The model's name in addresses.")
    measures: dict[str, int | float | str | None] = Field(description="Null where undefined or not measured.")
    changed_inputs: list[str] = Field(
        default=[], description="Inputs that have changed since the model was made."
    )
    problem: str | None = Field(None, description="Why the model cannot be opened, if it cannot.")


class Models(BaseModel):
    models: list[ModelRow]
    problem: str | None = Field(description="Why the annotations cannot be read, if they cannot.")


class Search(BaseModel):
    q: str = Field("", max_length=300, description="Words, or parts of a name, label or domain, or an id.")
    sort: Sort = Field("best", description="Best is by relevance to q, and without it by quality.")
    order: Literal["desc", "asc"] = "desc"
    page: int = Field(1, ge=1)


class Topic(BaseModel):
    topic: int
    name: str
    size: int
    documents: int | None = Field(
        None, description="How many have it first. Null unless the model has documents."
    )
    share: float | None = Field(None, description="Their share of the collection.")
    score: float | None
    coherence: float | None
    words: list[str] = Field(description="The 50 most central words.")
    wordnet_labels: list[str]
    isa_labels: list[str]
    domain: str | None


class FoundTopic(Topic):
    matched: list[str] = Field(description="Those of its words, labels and names that the search matched.")


class Missing(BaseModel):
    reason: str
    near: list[str] = Field(description="The model's words with a near spelling.")
    models: list[str] = Field(description="Some other models that have the word.")


class Found(Page[T], Generic[T]):
    missing: Missing | None = Field(description="Why nothing was found, if so.")


class Neighbour(Topic):
    share: float = Field(description="Its share of the weight of the other topic's outside links.")


class Sense(BaseModel):
    name: str = Field(description="As word#POS#sense.")
    word: str
    pos: str
    sense: int
    centrality: int | None


class Document(BaseModel):
    id: str
    share: float = Field(description="How much of the document is about the topic.")
    excerpt: str


class TopicInFull(BaseModel):
    topic: Topic
    typical: list[Document] = Field(description="Its most typical documents, if the model has documents.")
    senses: Page[Sense] = Field(description="The most central first.")
    neighbours: list[Neighbour] | None = Field(description="Null if the model has no graph.")


class SenseInTopic(BaseModel):
    sense: Sense
    nearest: list[str] = Field(description="The words that the sense lists as most similar.")
    topic: Topic | None = Field(description="Null if the sense is unassigned.")


class Theme(BaseModel):
    node: int
    topic: int = Field(description="Its id if it is a single topic, and otherwise -1.")
    name: str
    topics: int
    size: int
    documents: int | None = None
    share: float | None = None
    examples: list["Theme"] = Field(default=[], description="Its best topics.")


class ThemeInParts(BaseModel):
    theme: Theme
    trail: list[Theme] = Field(description="The themes above it, the widest first.")
    parts: list[Theme] = Field(description="The largest first.")


class Group(BaseModel):
    value: str | None = Field(description="Dates stand for the period that they open.")
    documents: int


class TopicInGroups(BaseModel):
    topic: int
    name: str
    documents: list[int] = Field(description="In each group.")
    shares: list[float] = Field(description="Of each group's documents.")


class TopicsByColumn(BaseModel):
    column: str
    groups: list[Group] = Field(description="The documents with each of the commonest values.")
    left_out: int = Field(description="How many rarer values there are.")
    topics: Page[TopicInGroups]


class Occurrence(BaseModel):
    start: int = Field(description="In code points.")
    end: int
    name: str = Field(description="The sense, as word#POS#sense.")
    word: str
    sense: int
    senses: int = Field(description="How many senses the word has, in any case.")
    score: float = Field(description="The chosen sense's share of the evidence.")
    topic: int = Field(description="-1 if the sense is unassigned.")
    topic_name: str | None
    nearest: list[str] = Field(description="The words that the sense lists as most similar.")


class TopicGraph(BaseModel):
    fingerprint: str = Field(description="A digest of the topic's senses.")
    stored: bool = Field(description="Whether the positions are stored ones.")
    restorable: bool = Field(description="Whether a reset can be undone.")
    nodes: list[Node] = Field(description="The most central first.")
    strong: list[tuple[int, int]] = Field(description="Each node's three heaviest edges, by node number.")
    weak: list[tuple[int, int]] = Field(description="All other edges.")


class ShownPicture(BaseModel):
    address: str
    credit: str
    link: str | None


class Pictures(BaseModel):
    pictures: dict[str, ShownPicture] = Field(description="By word.")
    pending: bool = Field(description="Whether asking again later may give more.")
    notes: list[str] = Field(description="Sources' notices and failures.")
    unused: list[str] = Field(description="Your own files that match no word of the model; at most 100.")


class Match(BaseModel):
    topic: int
    score: float
    words: list[str] = Field(description="The text's words that matched.")
    spans: list[tuple[int, int]] = Field(description="Where each match starts and ends, in code points.")
    about: Topic


class _Sent(BaseModel):
    # Only a string with a constraint is checked for being valid Unicode.
    model_config = ConfigDict(extra="forbid", str_min_length=0)


class Passage(_Sent):
    text: str = Field(description=f"At most {MAX_CHARACTERS:,} characters.")


class Text(Passage):
    top: int = Field(default=3, ge=1, le=50)
    method: Method = "default"


class Moves(_Sent):
    fingerprint: str = Field(description="As the graph gave it, in case the model has been rebuilt since.")
    moved: Points = Field(description="The new x and y of some nodes, by name.")


class Marks(_Sent):
    annotator: Annotator
    key: str = Field(description="The topic's key in the model's sample.tsv.")
    marks: dict[Question, StrictBool | None] = Field(min_length=1, description="Null withdraws an answer.")


class Fault(BaseModel):
    detail: str = Field(description="The cause, in one line.")
