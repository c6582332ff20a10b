"""The application: pages, API and static files behind the guards, with plain answers to faults."""

from collections.abc import Awaitable, Callable

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from structured_topics import __version__
from structured_topics.errors import InputError
from structured_topics.explorer import api, guards, pages
from structured_topics.explorer.rendering import render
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
        response.headers.update(guards.HEADERS)
        # Pages and answers change with every mark, and scripts with every upgrade.
        response.headers.setdefault("Cache-Control", "no-cache" if "etag" in response.headers else "no-store")
        return response

    return app


async def _told(request: Request, error: Exception) -> Response:
    """A fault in one line: as JSON for the API, and as a page for people."""
    if isinstance(error, HTTPException):
        status, detail = error.status_code, error.detail
    elif isinstance(error, RequestValidationError):
        first = error.errors()[0]
        status, detail = 422, f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
    else:
        status, detail = 409, str(error)
    if request.scope["path"].startswith(api.router.prefix):
        return JSONResponse({"detail": detail}, status)
    return render("error", status, code=status, detail=detail)
