"""The pages, end to end in Chromium."""

import shutil
import socket
import threading

import networkx as nx
import pytest
import uvicorn

from structured_topics.annotations.marks import read_marks
from structured_topics.annotations.sheet_files import sheet_files

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = "gpu quic background-networking component-update sync"
TINY = "/models/tiny/f0/louvain"

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="there is no chromium on PATH")


@pytest.fixture(scope="module")
def address(app):
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        thread.join()


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=20_000)
    with playwright.sync_playwright() as driver:
        flags = ["--no-first-run", *(f"--disable-{flag}" for flag in FLAGS.split())]
        yield driver.chromium.launch(executable_path=CHROMIUM, args=flags)


@pytest.fixture
def page(browser, address, client):
    """A tab that fails its test on a script error, a breach of the policy or a request to another site."""
    faults = []
    with browser.new_context(base_url=address, viewport={"width": 1280, "height": 800}) as context:
        context.on("weberror", lambda error: faults.append(error.error))
        context.on(
            "console", lambda message: "Security Policy" in message.text and faults.append(message.text)
        )
        context.on("request", lambda request: "//127.0.0.1:" in request.url or faults.append(request.url))
        yield context.new_page()
    assert not faults


def circle(page, word):
    return page.locator(".node", has_text=word).locator("circle")


def drag(page, box, dx, dy):
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + dx, y + dy, steps=2)
    page.mouse.up()


def start_annotating(page, path, name):
    page.goto(path)
    page.get_by_label("Your name").fill(name)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def test_from_the_models_to_a_word_in_another_model(page):
    page.goto("/")
    page.get_by_role("link", name="Topics", exact=True).click()
    expect(page.locator("tbody th")).to_have_text(["odd", "tiny/f0/louvain", "imported/theirs"])
    page.get_by_role("link", name="tiny/f0/louvain").click()
    page.get_by_label("Search topics").fill("bass")
    page.keyboard.press("Enter")
    expect(page.locator(".words mark")).to_have_text(["bass", "bass"])
    page.get_by_role("link", name="Size").click()
    expect(page.locator("h3 .id")).to_have_text(["Topic 0", "Topic 1"])
    page.get_by_role("link", name="Size").click()
    expect(page.locator("h3 .id")).to_have_text(["Topic 1", "Topic 0"])
    page.locator("h3 a").first.click()
    expect(page.locator(".neighbours b")).to_have_text(["0", "2"])
    circle(page, "bass").click()
    expect(page.locator("article")).to_contain_text(["fish", "instruments"])
    expect(page.locator(".chosen h2")).to_contain_text("sense 1")
    page.locator(".switch summary").click()
    page.get_by_role("link", name="imported/theirs").click()
    expect(page.locator("h3 .id")).to_have_text(["Topic 7", "Topic 42"])


def test_the_graph_pans_zooms_and_keeps_a_dragged_node(page):
    page.goto(f"{TINY}/topics/0")
    harp, node = circle(page, "harp"), page.locator(".node", has_text="harp")
    before, computed = harp.bounding_box(), node.get_attribute("transform")
    drag(page, page.locator(".graph svg").bounding_box() | {"width": 20, "height": 20}, 40, 30)
    assert harp.bounding_box()["x"] == pytest.approx(before["x"] + 40, abs=1)
    page.mouse.wheel(0, -100)
    page.wait_for_function(
        "() => !document.querySelector('svg g').getAttribute('transform').endsWith('(1.3)')"
    )
    before, earlier = harp.bounding_box(), before
    assert before["width"] > 1.1 * earlier["width"]

    drag(page, before, -60, 20)
    assert harp.bounding_box()["x"] == pytest.approx(before["x"] - 60, abs=2)
    dragged = node.get_attribute("transform")
    page.get_by_role("button", name="Store positions").click()
    expect(page.locator("#status")).to_have_text("Stored positions")
    page.get_by_role("link", name="Categorize").click()
    page.go_back()
    expect(node).to_have_attribute("transform", dragged)
    page.get_by_role("button", name="Reset").click()
    expect(node).to_have_attribute("transform", computed)
    page.get_by_role("button", name="Undo").click()
    expect(node).to_have_attribute("transform", dragged)

    page.set_viewport_size({"width": 500, "height": 800})
    page.wait_for_function("""() => {
        const box = (name) => document.querySelector(name).getBoundingClientRect();
        const [panel, drawing] = [box("svg"), box("svg g")];
        return panel.width < 500 && Math.abs(panel.left + panel.right - drawing.left - drawing.right) < 8;
    }""")


def test_moves_that_are_not_stored_are_kept_downloaded_and_never_called_stored(page):
    page.goto(f"{TINY}/topics/0")
    node, status = page.locator(".node", has_text="harp"), page.locator("#status")
    drag(page, circle(page, "cello").bounding_box(), 3, 0)
    expect(status).to_have_text("Not stored")
    held = []
    page.route("**/positions?*", lambda route: held.append(route), times=1)
    with page.expect_request("**/positions?*"):
        page.get_by_role("button", name="Store positions").click()
    drag(page, circle(page, "harp").bounding_box(), 50, 50)
    dragged = node.get_attribute("transform")
    held[0].continue_()
    with page.expect_download() as download:  # It waits its turn behind the store.
        page.get_by_role("button", name="GraphML").click()
    assert (
        "translate({x:g} {y:g})".format(**nx.read_graphml(download.value.path()).nodes["harp#NN#0"])
        == dragged
    )
    expect(status).to_have_text("Not stored")
    page.goto(f"{TINY}/topics/0?page=1")
    expect(node).to_have_attribute("transform", dragged)
    for action in ("Reset", "Undo"):
        page.get_by_role("button", name=action).click()
    expect(node).to_have_attribute("transform", dragged)


def test_a_giant_topic_says_that_it_shows_a_part(page):
    page.goto("/models/odd/topics/0")
    expect(page.locator(".node")).to_have_count(100)
    expect(page.locator("figcaption")).to_contain_text("The 100 most central of 10,000 senses")
    page.get_by_role("link", name="20", exact=True).click()
    expect(page.locator("#words h2")).to_contain_text("page 20 of 20")


def test_odd_words_stay_text_and_work_in_addresses(page, odd_words):
    page.goto("/models/odd/topics/1")
    expect(page.locator(".node")).to_have_count(len(odd_words))
    assert page.title().endswith("· Topic 1 · odd")
    listed, drawn = (page.locator(links).all() for links in ("#words a", ".node"))
    addresses = [link.get_attribute("href") for link in listed]
    assert {page.request.get("/api" + link.get_attribute("href")).json()["total"] for link in drawn} == {1}
    headings = set()
    for address in addresses:
        page.goto(address)
        assert page.locator("h3 .id").text_content() == "Topic 1"
        headings.add(page.locator("h1").text_content())
    assert headings == set(odd_words)


def test_a_text_is_categorized_at_an_address_that_can_be_shared(page):
    text = "🐟 <b>A trout</b> &\na salmon met a violin."
    page.goto(f"{TINY}/categorize")
    page.get_by_label("Text").fill(text)
    page.get_by_role("button", name="Categorize").click()
    page.wait_for_url("**text=*")
    page.goto(page.url)
    expect(page.locator(".match h3 .id")).to_have_text(["Topic 1", "Topic 0"])
    expect(page.locator(".marked .rank-1")).to_have_text(["trout", "salmon"])
    assert page.locator(".marked").text_content() == page.get_by_label("Text").input_value() == text
    page.get_by_label("Text").fill("zzz")
    page.get_by_role("button", name="Categorize").click()
    expect(page.locator("main")).to_contain_text("Nothing matched")


def test_a_pasted_text_shows_its_senses_and_leads_to_them(page):
    page.goto(f"{TINY}/senses")
    page.get_by_label("Text").fill("🐟 The <b>bass</b> swam past a trout and a salmon.")
    page.get_by_role("button", name="Find senses").click()
    expect(page.locator("ruby")).to_contain_text(["bass", "trout", "salmon"])
    page.locator(".sensed a").first.click()
    expect(page.locator(".chosen h2")).to_contain_text("sense 1")


def test_a_sample_is_judged_from_the_keyboard_in_two_tabs(page, annotations):
    start_annotating(page, f"{TINY}/annotate", "é n")
    other = page.context.new_page()
    other.goto(f"{TINY}/annotate?labels=1#3")
    for key in ("y", "y", "ArrowLeft", "n", "ArrowLeft", "ArrowLeft", "Delete"):
        page.keyboard.press(key)
    other.keyboard.type("yn")
    for tab in (page, other):
        expect(tab.locator("#status")).to_have_text("Saved")
    assert sorted(read_marks(sheet_files(annotations)).select("annotator", "question", "mark").rows()) == [
        ("é n", "interpretable", False),
        ("é n", "interpretable", True),
        ("é n", "wordnet_direct_relevant", False),
    ]
    page.reload()
    expect(page.locator("#progress")).to_have_text("2 of 3 judged")


def answers(page, annotations):
    """The answers in the sheet, in the order of the page, once all are saved."""
    expect(page.locator("#status")).to_have_text("Saved")
    marks = read_marks(sheet_files(annotations))
    by_topic = {
        subject[:17]: (name, mark) for subject, name, mark in marks["subject", "annotator", "mark"].rows()
    }
    return [
        by_topic.get(card.get_attribute("data-key")[:17]) for card in page.locator("[data-key]").all()[:4]
    ]


def test_delete_undoes_the_last_answer_and_back_shows_the_answers(page, annotations):
    start_annotating(page, "/models/odd/annotate#4", "a")
    page.keyboard.press("y")
    page.get_by_label("Item 1", exact=True).click()
    for key in ("y", "y", "n", "Delete"):
        page.keyboard.press(key)
    assert answers(page, annotations) == [("a", True), ("a", True), None, ("a", True)]
    expect(page.locator("article:visible h2")).to_contain_text("3 of 50")
    for key in ("n", "n", "Delete"):
        page.keyboard.press(key)
    assert answers(page, annotations)[2:] == [("a", False), ("a", True)]
    page.locator("article:visible h2 a").click()
    page.go_back()
    expect(page.locator("#progress")).to_have_text("4 of 50 judged")


def test_answers_wait_in_the_browser_until_the_server_takes_them(page, annotations):
    start_annotating(page, f"{TINY}/annotate", "a")
    page.on("dialog", lambda dialog: dialog.accept())
    page.route("**/marks", lambda route: route.abort())
    page.keyboard.type("yn")
    expect(page.locator("#status")).to_contain_text("Not saved yet (item 1, 2): the explorer does not answer")
    annotations.write_text("a file where the folder should be")
    page.unroute("**/marks")
    page.reload()
    expect(page.locator("#status")).to_contain_text("File exists")
    expect(page.locator("#finished")).to_be_hidden()
    page.keyboard.type("y")
    expect(page.locator("#finished")).to_contain_text("You found 2 of its 3 topics interpretable")
    annotations.unlink()
    assert answers(page, annotations) == [("a", True), ("a", False), ("a", True)]


def test_an_answer_goes_to_the_topic_and_the_name_that_are_shown(page, annotations):
    start_annotating(page, f"{TINY}/annotate", "a")
    page.get_by_role("button", name="Yes").dblclick()
    assert answers(page, annotations) == [("a", True), None, None]
    page.get_by_label("Your name").fill("b")
    expect(page.get_by_role("button", name="Yes")).to_be_hidden()
    with page.expect_navigation():
        page.locator("h1").click()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("n")
    assert answers(page, annotations) == [("a", True), ("b", False), None]


def test_pictures_arrive_after_the_graph(page, client_of, stand_in, tmp_path):
    stand_in.gate.clear()
    stand_in.articles, stand_in.photos = {"Harp": "/thumb.png"}, {"banjo"}
    client_of(sources=[stand_in.wikipedia(tmp_path), stand_in.flickr(tmp_path)])
    page.goto(f"{TINY}/topics/0")
    expect(page.locator(".node")).to_have_count(7)
    with page.expect_response("**/pictures/0?word=harp") as picture:
        stand_in.gate.set()
    assert picture.value.ok
    expect(page.locator(".node image")).to_have_count(2)
    expect(page.locator("#credits li")).to_have_text(
        ["harp: Harp.png, A & B, CC BY 4.0, Wikipedia", "banjo: <b>owner</b>, CC BY-SA 2.0, Flickr"]
    )


def test_another_sites_page_cannot_write(page, address, stand_in):
    form = f'<form method="post" action="{address}/api/models/odd/marks"><button>Send</button></form>'
    stand_in.refusals = [(200, {"Content-Type": "text/html"}, form.encode())]
    page.goto(stand_in.address)
    with page.expect_response("**/marks") as answer:
        page.get_by_role("button").click()
    assert answer.value.status == 403


def test_no_page_is_wider_than_a_phone_whatever_the_font(page, client_of, collection):
    widths = """() => ["", "* { font: 28px monospace !important }"].map((rule) => {
        const sheet = new CSSStyleSheet();
        sheet.replaceSync(rule);
        document.adoptedStyleSheets = [sheet];
        return document.documentElement.scrollWidth;
    })"""

    def check(*paths):
        for path in paths:
            assert page.goto(path).ok
            assert page.evaluate(widths) == [360, 360], path

    page.set_viewport_size({"width": 360, "height": 740})
    start_annotating(page, f"{TINY}/annotate?labels=1", "a")
    pages = "topics topics/1 themes word?word=bass word?word=bas annotate?labels=1"
    pages += " categorize?text=trout senses?text=trout"
    check("/", "/docs", "/models/odd/topics/1", *(f"{TINY}/{name}" for name in pages.split()))
    client_of(collection)
    check(*(f"/models/news/{name}" for name in ("topics", "topics/0", "columns")))
