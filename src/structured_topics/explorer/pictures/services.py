"""Wikipedia's page images and Flickr's search: how each is asked, and within what limits."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from urllib.parse import quote, urljoin

import httpx
from markupsafe import Markup

from structured_topics import __version__
from structured_topics.errors import InputError

DAY = 24 * 3600
AGENT = f"structured-topics/{__version__}"

# `C#` would be read as a section of the page C, and `File:x` or `fr:x` as no article at all.
_TITLE = re.compile(r"[^#<>\[\]|{}:\x00-\x1f]{1,80}")

_FREE_LICENCES = {  # By Flickr's ids
    "4": "CC BY 2.0",
    "5": "CC BY-SA 2.0",
    "7": "no known copyright restrictions",
    "8": "United States Government work",
    "9": "CC0",
    "10": "Public Domain Mark",
    "11": "CC BY 4.0",
    "12": "CC BY-SA 4.0",
}
_FLICKR_FAULTS = {100: "is the key right?"} | dict.fromkeys([0, 10, 105, 201], "the service is down")


@dataclass(frozen=True)
class Lead:
    """Where a word's picture can be had."""

    address: str
    credit: str
    link: str


class ServiceError(Exception):
    """A service answered with an error of its own."""

    def __init__(self, cause: str, response: httpx.Response) -> None:
        super().__init__(cause)
        self.response = response


@dataclass(frozen=True)
class Service:
    name: str
    api: str
    search: Callable[[httpx.Client, list[str]], dict[str, Lead]] = field(repr=False)
    agent: str
    domain: str  # Pictures are fetched from here or from the API's own server, whatever an answer says.
    words_a_request: int
    seconds_a_request: float
    seconds_cached: float
    most_a_page: int | None = None
    notice: str | None = None


def wikipedia(api: str, contact: str) -> Service:
    """Wikimedia allows 200 requests a minute to a client that names a way to reach its operator."""
    if not re.fullmatch(r"(https?://|[!-~]+@)[!-~]+", contact):
        raise InputError(
            "--wikipedia takes your e-mail address or web page, which Wikimedia asks of every client"
        )
    agent = f"{AGENT} ({contact}) httpx/{httpx.__version__}"
    return Service(
        "Wikipedia",
        api,
        partial(_page_images, api),
        agent,
        domain="wikimedia.org",
        words_a_request=50,
        seconds_a_request=60 / 180,
        seconds_cached=30 * DAY,
    )


def flickr(api: str, key: str) -> Service:
    """Flickr allows 3,600 queries an hour. Its terms ask for a short cache, 30 photos a page and a notice."""
    return Service(
        "Flickr",
        api,
        partial(_photo, api, key),
        AGENT,
        domain="staticflickr.com",
        words_a_request=1,
        seconds_a_request=1.0,
        seconds_cached=DAY,
        most_a_page=30,
        notice="This product uses the Flickr API but is not endorsed or certified by SmugMug, Inc.",
    )


def _page_images(api: str, client: httpx.Client, words: list[str]) -> dict[str, Lead]:
    # 120 pixels is one of the few widths in which Wikimedia serves thumbnails.
    images = {"piprop": "thumbnail|name", "pithumbsize": "120", "pilicense": "free", "pilimit": "50"}
    articles = _pages(api, client, filter(_TITLE.fullmatch, words), prop="pageimages", **images)
    illustrated = {word: page for word, page in articles.items() if "thumbnail" in page}
    titles = {word: f"File:{page['pageimage']}" for word, page in illustrated.items()}
    metadata = {"iiprop": "extmetadata", "iiextmetadatafilter": "Artist|LicenseShortName"}
    files = _pages(api, client, titles.values(), prop="imageinfo", **metadata)
    return {
        word: Lead(
            page["thumbnail"]["source"],
            ", ".join([page["pageimage"], *_author_and_licence(files.get(titles[word], {})), "Wikipedia"]),
            urljoin(api, "/wiki/" + quote(titles[word], ":")),
        )
        for word, page in illustrated.items()
    }


def _pages(api: str, client: httpx.Client, titles: Iterable[str], **wanted: str) -> dict[str, dict]:
    """Each title's page, whatever MediaWiki has renamed it to."""
    title_of = {title: title for title in titles}
    if not title_of:
        return {}
    query = {"action": "query", "format": "json", "formatversion": "2", "redirects": "1", "maxlag": "5"}
    response = client.get(api, params=query | wanted | {"titles": "|".join(title_of)}).raise_for_status()
    answer = response.json()
    if "error" in answer:  # So is maxlag, which comes with status 200 and a Retry-After.
        raise ServiceError(f"error {answer['error']['code']}", response)
    for step in ("normalized", "redirects"):
        renamed = {change["from"]: change["to"] for change in answer["query"].get(step, ())}
        title_of = {asked: renamed.get(title, title) for asked, title in title_of.items()}
    pages = {page["title"]: page for page in answer["query"].get("pages", ())}
    return {asked: pages[title] for asked, title in title_of.items() if title in pages}


def _author_and_licence(file: dict) -> list[str]:
    """MediaWiki gives them as HTML, and an empty list where it has no metadata."""
    metadata = file.get("imageinfo", [{}])[0].get("extmetadata") or {}
    fields = (metadata[field]["value"] for field in ("Artist", "LicenseShortName") if field in metadata)
    return [Markup(field).striptags() for field in fields]


def _photo(api: str, key: str, client: httpx.Client, words: list[str]) -> dict[str, Lead]:
    (word,) = words
    call = {"method": "flickr.photos.search", "api_key": key, "format": "json", "nojsoncallback": "1"}
    wanted = {"text": word, "sort": "relevance", "per_page": "1", "extras": "url_q,owner_name,license"}
    allowed = {"safe_search": "1", "media": "photos", "license": ",".join(_FREE_LICENCES)}
    # In the body, the key is in no address, and so in no log and no error message.
    response = client.post(api, data=call | wanted | allowed).raise_for_status()
    answer = response.json()
    if answer["stat"] != "ok":
        code = int(answer["code"])  # Its message may repeat the key.
        raise ServiceError(f"error {code}; {_FLICKR_FAULTS.get(code, 'the search was refused')}", response)
    photo = next((photo for photo in answer["photos"]["photo"] if "url_q" in photo), None)
    if photo is None:
        return {}
    page = f"https://www.flickr.com/photos/{quote(photo['owner'], '@')}/{quote(photo['id'])}"
    credit = [photo.get("ownername"), _FREE_LICENCES.get(str(photo.get("license"))), "Flickr"]
    return {word: Lead(photo["url_q"], ", ".join(filter(None, credit)), page)}
