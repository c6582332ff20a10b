import csv
import io
import json
import random
import shutil
import threading
import time
from dataclasses import dataclass, field, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import combinations
from urllib.parse import parse_qsl, urlsplit

import pytest
from fastapi.testclient import TestClient
from PIL import Image

from structured_topics.explorer.app import create_app
from structured_topics.explorer.catalogue import Catalogue
from structured_topics.explorer.pictures import services
from structured_topics.explorer.pictures.gallery import Gallery
from structured_topics.explorer.pictures.remote import RemotePictures
from structured_topics.explorer.site import Site

ODD_WORDS = [
    "<script>document.title='run'</script>",
    "C#",
    "N/A",
    "..",
    "a&b=c",
    "100%",
    "x+y",
    'é "?"',
    "__proto__",
]


@pytest.fixture(scope="session")
def odd_words():
    return ODD_WORDS


@pytest.fixture(scope="session")
def results(tmp_path_factory, tiny, tiny_model, command):
    """Three models. In `odd`, topic 0 has 10,000 senses, topic 1 the odd words, and 60 others two each."""
    root = tmp_path_factory.mktemp("explorer")
    edges = [("hub", f"w{n}", 0.9) for n in range(9999)]
    edges += [(f"w{one}", f"w{other}", 0.01) for one, other in combinations(range(9990, 9999), 2)]
    edges += [(one, other, 0.5) for one, other in combinations(ODD_WORDS, 2)]
    edges += [(f"left{n}", f"right{n}", 0.5) for n in range(60)]
    (root / "odd.tsv").write_text(_ddt(edges), encoding="utf-8")
    (root / "topics.tsv").write_text("7\tviolin#NN#0,bass#NN#0,harp#NN#0\n42\ttrout#NN#0,bass#NN#1\n")
    folder = root / "results"
    command(
        "cluster", root / "odd.tsv", "-o", folder / "odd", "--method", "chinese-whispers", "--isa", "none"
    )
    command("import", root / "topics.tsv", "-o", folder / "imported" / "theirs", "--isa", tiny / "isa.tsv")
    shutil.copytree(tiny_model, folder / "models" / "tiny" / "f0" / "louvain")
    return folder


@pytest.fixture(scope="session")
def collection(tmp_path_factory, command):
    """A folder with the model `news`: 150 documents on music, 100 on fish and 50 on metals."""
    root, rng = tmp_path_factory.mktemp("collection"), random.Random(0)
    desks = {
        "<b>music</b>": (150, "violin cello viola guitar banjo harp concert melody"),
        "fish": (100, "trout salmon carp perch pike river angler bait"),
        "metals": (50, "iron copper zinc tin nickel furnace alloy smelter"),
    }
    rows = [
        (
            f"{desk}-{n}",
            " ".join(rng.choices(words.split(), k=12)) + " <i>",
            desk,
            f"2020-0{1 + n % 3}-01",
            "x",
        )
        for desk, (count, words) in desks.items()
        for n in range(count)
    ]
    with (root / "news.csv").open("w", newline="") as stream:
        csv.writer(stream).writerows([("id", "text", "desk", "date", "constant"), *rows])
    command("fit", root / "news.csv", "-o", root / "news", "--topics", 3)
    return root


def _ddt(edges):
    lists = {}
    for listed, word, weight in edges:
        lists.setdefault(word, []).append(f"{listed}#NN#0:{weight}")
    return "".join(f"{word}#NN\t0\t{','.join(items)}\n" for word, items in lists.items())


@pytest.fixture
def annotations(tmp_path):
    return tmp_path / "annotations"


@pytest.fixture(scope="session")
def app():
    """One application for all tests, each of which gives it a site of its own."""
    return create_app(None)


@pytest.fixture(scope="session")
def catalogue(results):
    return Catalogue(results, 3)


@pytest.fixture
def client_of(app, catalogue, annotations):
    def client(folder=None, held=3, sources=(), hosts=()):
        served = Catalogue(folder, held) if folder else catalogue
        app.state.site = Site(served, annotations, Gallery(sources), hosts)
        return TestClient(app, "http://localhost:8000")

    return client


@pytest.fixture
def client(client_of):
    return client_of()


@pytest.fixture(scope="session")
def png():
    stream = io.BytesIO()
    Image.new("RGB", (8, 8), "teal").save(stream, "PNG")
    return stream.getvalue()


@dataclass
class Request:
    time: float
    target: str
    fields: dict
    agent: str


@dataclass
class StandIn:
    """Wikipedia and Flickr on loopback, answering in their documented forms."""

    address: str
    png: bytes
    key: str = "0123secret4567"
    articles: dict = field(default_factory=dict)  # A title's thumbnail
    redirects: dict = field(default_factory=dict)
    photos: set = field(default_factory=set)
    refusals: list = field(default_factory=list)  # Status, headers and body of the next answers
    requests: list = field(default_factory=list)
    gate: threading.Event = field(default_factory=threading.Event)

    def wikipedia(self, cache, **changes):
        service = services.wikipedia(f"{self.address}/w/api.php", "operator@example.org")
        return RemotePictures(replace(service, **{"seconds_a_request": 0} | changes), cache)

    def flickr(self, cache, key=None):
        service = services.flickr(f"{self.address}/rest/", key or self.key)
        return RemotePictures(replace(service, seconds_a_request=0), cache)

    def calls(self, path):
        return [request for request in self.requests if request.target.startswith(path)]

    def searches(self):
        return [request for request in self.requests if request.fields.get("prop") == "pageimages"]

    def answer(self, path, fields):
        if self.refusals:
            return self.refusals.pop(0)
        files = {
            "/thumb.png": ("image/png", self.png),
            "/huge.png": ("image/png", bytes(2 << 20)),
            "/drawing.svg": ("image/svg+xml", b"<svg/>"),
        }
        if path.startswith("/status/"):
            return int(path.split("/")[2]), {"Retry-After": "3600"} if "429" in path else {}, b""
        if path in files:
            return 200, {"Content-Type": files[path][0]}, files[path][1]
        api = {"/w/api.php": self._pages, "/rest/": self._photos}.get(path)
        return (200, {}, json.dumps(api(fields)).encode()) if api else (404, {}, b"")

    def _pages(self, fields):
        assert (fields["action"], fields["formatversion"]) == ("query", "2")
        if fields["prop"] == "imageinfo":
            return self._files(fields["titles"].split("|"))
        capital = {
            title: title[0].upper() + title[1:].partition("#")[0] for title in fields["titles"].split("|")
        }
        moved = {title: self.redirects[title] for title in capital.values() if title in self.redirects}
        pages = [
            {
                "title": title,
                "pageimage": f"{title.replace(' ', '_')}.png",
                "thumbnail": {"source": self._full(self.articles[title])},
            }
            if title in self.articles
            else {"title": title, "missing": True}
            for title in sorted({moved.get(title, title) for title in capital.values()})
        ]
        normalized, redirects = (
            [{"from": a, "to": b} for a, b in m.items() if a != b] for m in (capital, moved)
        )
        return {"query": {"normalized": normalized, "redirects": redirects, "pages": pages}}

    def _files(self, titles):
        metadata = {
            "Artist": {"value": '<a href="/u">A &amp; B</a>'},
            "LicenseShortName": {"value": "CC BY 4.0"},
        }
        normalized = [{"from": title, "to": title.replace("_", " ")} for title in titles]
        pages = [
            {"title": title["to"], "missing": True, "imageinfo": [{"extmetadata": metadata}]}
            for title in normalized
        ]
        return {"query": {"normalized": normalized, "pages": pages}}

    def _photos(self, fields):
        assert (fields["method"], fields["format"]) == ("flickr.photos.search", "json")
        if fields["api_key"] != self.key:
            return {"stat": "fail", "code": 100, "message": f"Invalid API Key ({fields['api_key']})"}
        photo = {"id": "9", "owner": "1@N0", "ownername": "<b>owner</b>", "url_q": self._full("/thumb.png")}
        photo |= {"license": "5"} if "license" in fields["extras"] else {}
        return {"stat": "ok", "photos": {"photo": [photo] * (fields["text"] in self.photos)}}

    def _full(self, address):
        return self.address + address if address.startswith("/") else address


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        stand_in, target = self.server.stand_in, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        fields = dict(parse_qsl(body or target.query))
        stand_in.requests.append(Request(time.monotonic(), self.path, fields, self.headers["User-Agent"]))
        stand_in.gate.wait()
        status, headers, content = stand_in.answer(target.path, fields)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def stand_in(png, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.stand_in = StandIn(f"http://127.0.0.1:{server.server_port}", png)
        server.stand_in.gate.set()
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server.stand_in
        server.stand_in.gate.set()
        server.shutdown()
