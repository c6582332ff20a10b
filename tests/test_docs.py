"""The manual covers the product, and its examples work."""

import contextlib
import re
import shlex
from dataclasses import fields
from pathlib import Path

import pytest
import typer
import yaml

from structured_topics.cli import app
from structured_topics.clustering import METHODS
from structured_topics.thesaurus.build.build_settings import Settings
from structured_topics.workflow.schema import checked

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "resources/README.md", *sorted((ROOT / "docs").rglob("*.md"))]
MANUAL = "\n".join(page.read_text() for page in PAGES)


def path_of(page):
    return page.relative_to(ROOT).as_posix()


def anchors(page):
    """Those that GitHub makes of the headings."""
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def blocks(language, text):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def commands(command=None, name="structured-topics"):
    command = command or typer.main.get_command(app)
    yield name, command
    for child_name, child in getattr(command, "commands", {}).items():
        yield from commands(child, f"{name} {child_name}")


def keys(schema):
    if isinstance(schema, dict):
        yield from schema.get("properties", ())
        for part in schema.values():
            yield from keys(part)


def test_every_setting_is_documented():
    schema = yaml.safe_load((ROOT / "workflow/schemas/config.schema.yaml").read_text())
    methods = [name for method in METHODS.values() for name in method.settings]
    settings = [*keys(schema), *methods, *(field.name for field in fields(Settings))]
    assert [name for name in settings if not re.search(rf"`(--)?{name.replace('_', '[-_]')}\b", MANUAL)] == []


def test_every_command_and_option_is_documented():
    names = [name.removeprefix("structured-topics ") for name, _ in commands()]
    options = [
        option for _, command in commands() for parameter in command.params for option in parameter.opts
    ]
    assert [name for name in names if f"`{name}" not in MANUAL] == []
    assert [name for name in options if name[0] == "-" and not re.search(rf"{name}(?![\w-])", MANUAL)] == []


@pytest.mark.parametrize("page", PAGES, ids=path_of)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / (path or page.name)
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [name for name in map(path_of, PAGES[1:]) if f"]({name})" not in readme] == []


def test_the_commands_in_examples_exist_with_their_options():
    known = dict(commands())
    for line in re.findall(r"^\$ (structured-topics .*?)\\?$", MANUAL, re.MULTILINE):
        words = shlex.split(line, comments=True)
        name = max((name for name in known if f"{line} ".startswith(f"{name} ")), key=len)
        options = {option for parameter in known[name].params for option in parameter.opts}
        assert name != "structured-topics", line
        assert name.endswith(" run") or {word for word in words if word.startswith("--")} <= options, line


def test_the_configs_in_examples_fit_the_schema():
    for text in [
        *blocks("yaml", MANUAL),
        *(file.read_text() for file in ROOT.glob("workflow/examples/**/*.yaml")),
    ]:
        config = yaml.safe_load(text)
        assert checked(config) == config


@pytest.mark.parametrize("page", [page for page in PAGES if "```python" in page.read_text()], ids=path_of)
def test_python_examples_run(page, tmp_path, command):
    code = "\n".join(blocks("python", page.read_text()))
    with contextlib.chdir(tmp_path):
        for folder, sample, threshold, method in re.findall(r'"(results/models/(.+?)/f(\d+)/(.+?))"', code):
            command("cluster", sample, "-o", folder, "--threshold", threshold, "--method", method)
        exec(compile(code, page.name, "exec"), {})
