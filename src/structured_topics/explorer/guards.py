"""What keeps other sites' pages, and oversized requests, away from the explorer."""

import ipaddress
from collections.abc import Collection

from fastapi import HTTPException, Request

from structured_topics.categorization import MAX_CHARACTERS

TEXT_LIMIT = f"the limit for a text is {MAX_CHARACTERS:,} characters"
MAX_BODY_BYTES = 12 * MAX_CHARACTERS + 1000  # One character may take 12 bytes, in JSON and in a form.

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}

# The report is one file with its styles and figures inside, and no script.
REPORT_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; "
    "form-action 'none'; base-uri 'none'; frame-ancestors 'none'"
)


def refusal(request: Request, hosts: Collection[str]) -> HTTPException | None:
    """Why a request is turned away before its body is read, if it is."""
    if not _known_host(request.headers.get("host", ""), hosts):
        return HTTPException(
            400, "the explorer does not go by this host name; start it with --allow-host NAME"
        )
    if request.method in ("GET", "HEAD"):
        return None
    if _from_another_site(request):
        return HTTPException(403, "another site's page may not send anything to the explorer")
    if "transfer-encoding" in request.headers:
        return HTTPException(411, "a request must state its Content-Length")
    if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
        return HTTPException(413, f"the request is too large; {TEXT_LIMIT}")
    return None


def _known_host(header: str, hosts: Collection[str]) -> bool:
    """Another site can point a name of its own at this machine (DNS rebinding), but never an address."""
    name = header[1:].partition("]")[0] if header.startswith("[") else header.partition(":")[0]
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return name.lower() in ("localhost", *map(str.lower, hosts))
    return True


def _from_another_site(request: Request) -> bool:
    """Browsers send at least one of these headers with every write. Scripts send neither."""
    if site := request.headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = request.headers.get("origin")
    return origin is not None and origin.partition("://")[2] != request.headers["host"]
