"""Imports run one way."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import structured_topics

PACKAGE = Path(structured_topics.__file__).parent
LAYERS = [
    "files graph",
    "text lexicon",
    "clustering thesaurus",
    "labeling evaluation",
    "categorization documents wsi annotations",
    "model",
    "reporting experiments explorer",
    "workflow cli",
]
LAYER = {package: height for height, layer in enumerate(LAYERS) for package in layer.split()}
FORBIDDEN = {("explorer", "reporting"), ("cli", "workflow"), ("evaluation", "clustering")}


def imported(node):
    """The packages that some code imports when it runs."""
    if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("structured_topics"):
        parts = node.module.split(".")
        yield from parts[1:2] or (alias.name for alias in node.names)
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from imported(child)


def test_imports_run_one_way():
    assert {folder.parent.name for folder in PACKAGE.glob("*/__init__.py")} == set(LAYER)
    needs = {
        package: {
            name
            for file in (PACKAGE / package).rglob("*.py")
            for name in imported(ast.parse(file.read_text()))
        }
        & (LAYER.keys() - {package})
        for package in LAYER
    }
    pairs = {(package, needed) for package in needs for needed in needs[package]}
    assert {pair for pair in pairs if LAYER[pair[0]] < LAYER[pair[1]] or pair in FORBIDDEN} == set()
    TopologicalSorter(needs).prepare()
