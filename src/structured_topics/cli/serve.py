"""`serve`: the explorer."""

import os
import socket
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from structured_topics.errors import InputError

if TYPE_CHECKING:
    from structured_topics.explorer.pictures.services import Service

FLICKR_KEY_VARIABLE = "FLICKR_API_KEY"  # Not an option, which any user of the machine could read.


def serve(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A results folder, or one model.")] = Path(
        "results"
    ),
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    host: Annotated[str, typer.Option(help="The address to listen on. There is no login.")] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A host name by which browsers may come.")
    ] = None,
    annotations: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where answers and positions go. By default, beside the results."),
    ] = None,
    models_held: Annotated[int, typer.Option(min=1, help="The most models in memory at once.")] = 3,
    pictures: Annotated[
        Path | None, typer.Option(metavar="PATH", help="A folder of pictures, or an index of `word, file`.")
    ] = None,
    wikipedia: Annotated[
        str | None,
        typer.Option(metavar="CONTACT", help="Fetch Wikipedia's pictures, giving it this e-mail address."),
    ] = None,
    wikipedia_api: Annotated[str, typer.Option(metavar="URL")] = "https://en.wikipedia.org/w/api.php",
    flickr: Annotated[
        bool,
        typer.Option("--flickr", help=f"Fetch Flickr's pictures, with the key in {FLICKR_KEY_VARIABLE}."),
    ] = False,
    flickr_api: Annotated[str, typer.Option(metavar="URL")] = "https://api.flickr.com/services/rest/",
) -> None:
    """Explore models in a web browser."""
    import uvicorn
    from platformdirs import user_cache_path

    from structured_topics.explorer.app import create_app
    from structured_topics.explorer.catalogue import Catalogue, default_annotations
    from structured_topics.explorer.pictures.gallery import Gallery, read_pictures
    from structured_topics.explorer.pictures.remote import RemotePictures
    from structured_topics.explorer.site import Site

    catalogue = Catalogue(folder, models_held)
    cache = user_cache_path("structured-topics") / "pictures"
    remote = [RemotePictures(one, cache) for one in _services(wikipedia, wikipedia_api, flickr, flickr_api)]
    gallery = Gallery([read_pictures(pictures), *remote] if pictures else remote)
    site = Site(catalogue, annotations or default_annotations(folder), gallery, (host, *(allow_host or ())))
    server = uvicorn.Server(uvicorn.Config(create_app(site), log_level="warning"))
    with _listener(host, port) as listener:
        address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/"
        print(
            f"Serving {folder} at {address} (Ctrl+C stops). Annotations go to {site.annotations}.", flush=True
        )
        server.run([listener])


def _services(contact: str | None, wikipedia_api: str, flickr: bool, flickr_api: str) -> list["Service"]:
    from structured_topics.explorer.pictures import services

    chosen = [] if contact is None else [services.wikipedia(wikipedia_api, contact)]
    if flickr:
        key = os.environ.get(FLICKR_KEY_VARIABLE)
        if not key:
            raise InputError(f"--flickr needs your key in the environment variable {FLICKR_KEY_VARIABLE}")
        chosen.append(services.flickr(flickr_api, key))
    return chosen


def _listener(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise InputError(
            f"cannot listen on {host}, port {port}: {error.strerror}; try another --port"
        ) from error
    # Connections inherit this. Without it, each answer's body waits 40 ms for the header to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
