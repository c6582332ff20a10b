"""The application: pages, API and static files behind the guards, with plain answers to faults."""

from collections.abc import Awaitable, Callable

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from structured_topics import __version__
from structured_topics.errors import InputError
from structured_topics.explorer import api, guards, pages
from structured_topics.explorer.site import Site


def create_app(site: Site) -> FastAPI:
    app = FastAPI(title="structured-topics", version=__version__, docs_url=None, redoc_url=None)
    app.state.site = site
    app.include_router(api.router)
    app.include_router(pages.router)
    app.mount("/static", StaticFiles(packages=[("structured_topics.explorer", "static")]))
    for kind in (HTTPException, RequestValidationError, InputError, OSError):
        app.add_exception_handler(kind, _told)

    @app.middleware("http")
    async def guarded(request: Request, proceed: Callable[[Request], Awaitable[Response]]) -> Response:
        refused = guards.refusal(request, app.state.site.hosts)
        response = await (_told(request, refused) if refused else proceed(request))
        for name, value in guards.HEADERS.items():
            response.headers.setdefault(name, value)
        # Pages and answers change with every mark, and scripts with every upgrade.
        response.headers.setdefault("Cache-Control", "no-cache" if "etag" in response.headers else "no-store")
        return response

    return app


async def _told(request: Request, error: Exception) -> Response:
    """A fault in one line: as JSON for the API, and as a page for people."""
    if isinstance(error, HTTPException):
        # A route cannot tell a model's bare name from a page, since a model may be called `imported/topics`.
        name = request.scope["path"].removeprefix("/models/").rstrip("/")
        if error.status_code == 404 and name in request.app.state.site.catalogue.models():
            return RedirectResponse(pages.address(name))
        status, detail = error.status_code, error.detail
    elif isinstance(error, RequestValidationError):
        first = error.errors()[0]
        status, detail = 422, f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
        if first["loc"][0] == "body" and "json" not in request.headers.get("content-type", ""):
            detail = "the body needs the header Content-Type: application/json"
    else:
        status, detail = 409, str(error)
    if request.scope["path"].startswith(api.router.prefix):
        return JSONResponse({"detail": detail}, status)
    return pages.render("error", status, code=status, detail=detail)
