import logging
import os
import time
from itertools import pairwise

import pytest

from structured_topics.errors import InputError
from structured_topics.explorer.pictures import services
from structured_topics.explorer.pictures.gallery import Gallery, read_pictures

PICTURES = "/api/models/tiny/f0/louvain/topics/0/pictures"


def until(gallery, words, done=lambda offer: not offer.pending):
    """Ask as a page does."""
    for _ in range(2000):
        if done(offer := gallery.offer(words)):
            return offer
        time.sleep(0.01)
    raise AssertionError(offer)


def test_a_folder_is_matched_by_name_and_case_and_the_rest_is_reported(tmp_path, client_of):
    for name in (
        "apple.png",
        "Apple.JPG",
        "Harp.png",
        "sea_bass.jpeg",
        "Ce\u0301zanne.png",
        "viola.svg",
        "cello.png",
    ):
        (tmp_path / name).touch()
    pictures = read_pictures(tmp_path)
    found = pictures.ask(["apple", "Apple", "APPLE", "harp", "sea bass", "Cézanne", "viola"]).found
    assert {word: picture.file.name for word, picture in found.items()} == {
        "apple": "apple.png",
        "Apple": "Apple.JPG",
        "sea bass": "sea_bass.jpeg",
        "Cézanne": "Ce\u0301zanne.png",
    }
    unused = client_of(sources=[pictures]).get(PICTURES).json()["unused"]
    assert set(unused) == {file.name for file in tmp_path.iterdir()} - {"cello.png"}


@pytest.mark.parametrize(
    "table",
    [
        'word,file,credits\nharp,harp.png,"A, CC0"\n',
        "File\tAuthor\tLicense\nharp.png\tA\tCC0\n",
        "word;credit\nharp;A, CC0\n",
        "harp\tharp.png\tA, CC0\n",
    ],
)
def test_a_table_in_the_folder_gives_credits(tmp_path, table):
    for name in ("harp.png", "viola.png", "README.md"):
        (tmp_path / name).write_text("Pictures of instruments")
    (tmp_path / "credits.csv").write_text(table)
    pictures = read_pictures(tmp_path)
    assert {word: picture.credit for word, picture in pictures.by_word.items()} == {
        "harp": "A, CC0",
        "viola": "",
    }
    assert pictures.unread == ("README.md",)


def test_an_index_names_files_beside_it(tmp_path, png, client_of):
    (tmp_path / "1.png").write_bytes(png)
    index = tmp_path / "index.csv"
    index.write_text("Word;Picture;Credit\nharp;1.png;CC0\n")
    client = client_of(sources=[read_pictures(index)])
    ((word, picture),) = client.get(PICTURES).json()["pictures"].items()
    assert (word, picture["credit"], client.get(picture["address"]).content) == ("harp", "CC0", png)
    assert client.get("/pictures/0?word=index.csv").status_code == 404
    index.write_text("harp\t1.png\nviola\t2.png\n")
    with pytest.raises(InputError, match=r"line 2: '2\.png' is not a picture file"):
        read_pictures(index)


def test_each_word_goes_down_the_chain_until_it_has_a_picture(stand_in, tmp_path, png):
    (tmp_path / "harp.png").write_bytes(png)
    stand_in.articles = dict.fromkeys(["Harp", "Violin", "Double bass", "C"], "/thumb.png")
    stand_in.redirects = {"Bass": "Double bass"}
    stand_in.photos = {"harp", "violin", "banjo"}
    gallery = Gallery([read_pictures(tmp_path), stand_in.wikipedia(tmp_path), stand_in.flickr(tmp_path)])
    offer = until(gallery, ["harp", "violin", "bass", "banjo", "C#", "a|b"])
    assert {word: picture.link for word, (_, picture) in offer.pictures.items()} == {
        "harp": None,
        "violin": f"{stand_in.address}/wiki/File:Violin.png",
        "bass": f"{stand_in.address}/wiki/File:Double_bass.png",
        "banjo": "https://www.flickr.com/photos/1@N0/9",
    }
    assert [call.fields["titles"] for call in stand_in.searches()] == ["violin|bass|banjo"]
    assert offer.pictures["bass"][1].credit == "Double_bass.png, A & B, CC BY 4.0, Wikipedia"
    assert sorted(call.fields["text"] for call in stand_in.calls("/rest/")) == ["C#", "a|b", "banjo"]
    assert "not endorsed" in offer.notes[0]
    assert gallery.picture(1, "bass").file.read_bytes() == png


def test_answers_are_cached_until_they_expire(stand_in, tmp_path):
    stand_in.photos = {"harp"}
    first = until(Gallery([stand_in.flickr(tmp_path)]), ["harp", "viola"])
    assert Gallery([stand_in.flickr(tmp_path)]).offer(["harp", "viola"]) == first
    assert len(stand_in.calls("/rest/")) == 2
    for file in tmp_path.glob("*/*"):
        os.utime(file, (0, time.time() - 25 * 3600))
    restarted = stand_in.flickr(tmp_path)
    assert not list(tmp_path.glob("*/*"))
    assert until(Gallery([restarted]), ["harp"]) == first


def test_requests_keep_to_the_services_limits(stand_in, tmp_path):
    words = [f"w{n}" for n in range(120)]
    start = time.monotonic()
    until(Gallery([stand_in.wikipedia(tmp_path, seconds_a_request=0.1)]), words)
    calls = stand_in.calls("/w/")
    assert [call.fields["titles"].count("|") + 1 for call in calls] == [50, 50, 20]
    assert all(call.time >= start + 0.1 * number for number, call in enumerate(calls))
    assert all("(operator@example.org)" in call.agent for call in calls)
    until(Gallery([stand_in.flickr(tmp_path)]), words)
    assert len(stand_in.calls("/rest/")) == 30


@pytest.mark.parametrize(("status", "body"), [(429, b""), (200, b'{"error": {"code": "maxlag"}}')])
def test_retry_after_is_obeyed(stand_in, tmp_path, status, body):
    stand_in.refusals, stand_in.articles = [(status, {"Retry-After": "1"}, body)], {"Harp": "/thumb.png"}
    offer = until(Gallery([stand_in.wikipedia(tmp_path)]), ["harp"])
    ((refused, retried),) = pairwise(stand_in.searches())
    assert retried.time - refused.time >= 1
    assert (list(offer.pictures), offer.notes) == (["harp"], [])


@pytest.mark.parametrize("status", [429, 500])
def test_a_failing_file_holds_up_no_other_and_is_tried_again(stand_in, tmp_path, status):
    stand_in.articles = {"Harp": f"/status/{status}", "Viola": "/thumb.png"}
    offer = until(Gallery([stand_in.wikipedia(tmp_path)]), ["harp", "viola"])
    assert (list(offer.pictures), len(stand_in.calls("/status"))) == (["viola"], 1)
    assert "for: harp" in offer.notes[0]
    stand_in.articles["Harp"] = "/thumb.png"
    assert list(until(Gallery([stand_in.wikipedia(tmp_path)]), ["harp"]).pictures) == ["harp"]


def test_a_service_that_refuses_file_after_file_is_left_alone(stand_in, tmp_path):
    stand_in.articles = dict.fromkeys("ABCDE", "/status/429")
    until(
        Gallery([stand_in.wikipedia(tmp_path)]), list("abcde"), lambda offer: "status 429" in str(offer.notes)
    )
    assert len(stand_in.calls("/status")) == 3


@pytest.mark.parametrize("code", [0, 201])
def test_an_outage_of_flickr_is_not_blamed_on_the_key(stand_in, tmp_path, code):
    stand_in.refusals = [(200, {}, b'{"stat": "fail", "code": %d}' % code)]
    (note,) = until(Gallery([stand_in.flickr(tmp_path)]), ["harp"], lambda offer: offer.notes).notes
    assert note.endswith(f"error {code}; the service is down")


@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [
        (500, b"", "status 500"),
        (200, b"<html>", "documented form"),
        (200, b'{"error": {"code": "maxlag"}}', "maxlag"),
    ],
)
def test_a_failing_source_is_named_passed_over_and_not_cached(stand_in, tmp_path, status, body, cause):
    stand_in.refusals, stand_in.photos = [(status, {}, body)], {"harp"}
    gallery = Gallery([stand_in.wikipedia(tmp_path), stand_in.flickr(tmp_path)])
    assert cause in until(gallery, ["harp"], lambda offer: offer.pictures).notes[0]
    assert len(stand_in.calls("/w/")) == 1
    assert not list(tmp_path.glob("wikipedia*/*"))


def test_only_small_raster_pictures_of_the_service_itself_are_kept(stand_in, tmp_path):
    elsewhere = stand_in.address.replace("127.0.0.1", "localhost") + "/thumb.png"
    stand_in.articles = {"A": "/huge.png", "B": "/drawing.svg", "C": "/gone.png", "D": elsewhere}
    assert until(Gallery([stand_in.wikipedia(tmp_path)]), list("abcd")).pictures == {}
    assert not stand_in.calls("/thumb.png")


def test_a_stalled_source_holds_up_no_page(stand_in, tmp_path, client_of):
    stand_in.gate.clear()
    source = stand_in.wikipedia(tmp_path)
    client = client_of(sources=[source])
    assert client.get(PICTURES).json() == {"pictures": {}, "pending": True, "notes": [], "unused": []}
    assert client.get("/models/tiny/f0/louvain/topics/0").status_code == 200
    stand_in.gate.set()
    until(Gallery([source]), ["harp"])


def test_the_flickr_key_is_in_no_answer_log_address_or_file(stand_in, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    stand_in.photos = {"harp"}
    accepted = until(Gallery([stand_in.flickr(tmp_path)]), ["harp"])
    refused = until(
        Gallery([stand_in.flickr(tmp_path, "wrong-secret")]), ["viola"], lambda offer: offer.notes
    )
    assert "is the key right?" in refused.notes[0]
    files = [(file.relative_to(tmp_path), file.read_bytes()) for file in tmp_path.glob("*/*")]
    targets = [call.target for call in stand_in.requests]
    assert "secret" not in repr([accepted, refused, caplog.text, files, targets])


def test_wikipedia_needs_a_contact(stand_in):
    with pytest.raises(InputError, match="e-mail address"):
        services.wikipedia(stand_in.address, "yes")
