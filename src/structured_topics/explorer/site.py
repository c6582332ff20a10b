"""What is served, and how a request finds its model and its topic."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Request
from fastapi import Path as InPath

from structured_topics.errors import excerpt
from structured_topics.explorer.catalogue import Catalogue
from structured_topics.explorer.model_index import ModelIndex
from structured_topics.explorer.pictures.gallery import Gallery


@dataclass(frozen=True)
class Site:
    catalogue: Catalogue
    annotations: Path
    gallery: Gallery = field(default_factory=Gallery)
    hosts: tuple[str, ...] = ()  # Its names besides localhost


@dataclass(frozen=True)
class Visit:
    """A request for something of one model."""

    site: Site
    name: str
    index: ModelIndex
    models: dict[str, Path]

    def topic(self, topic: int) -> dict[str, Any]:
        if topic not in self.index.places:
            raise HTTPException(404, f"{self.name} has no topic {topic}")
        return self.index.topic(topic)

    @property
    def changed_inputs(self) -> list[str]:
        return self.site.catalogue.recently_changed_inputs(self.models[self.name])


async def _site(request: Request) -> Site:
    return request.app.state.site


TheSite = Annotated[Site, Depends(_site)]


def _visit(site: TheSite, model: Annotated[str, InPath(description="A name from /api/models.")]) -> Visit:
    models = site.catalogue.models()
    if model not in models:
        raise HTTPException(404, f"there is no model {excerpt(model)}")
    return Visit(site, model, site.catalogue.open(models[model]), models)


TheVisit = Annotated[Visit, Depends(_visit)]
