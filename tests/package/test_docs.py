"""Runs the Python examples of the pages and of the docstrings, and follows the pages' links."""

import ast
import doctest
import inspect
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import roundel
from roundel import records

ROOT = Path(__file__).parents[2]
EXAMPLE = re.compile(r"^```(?:python|pycon)\n(.*?)^```", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\(([\w./-]*)(?:#([\w-]+))?\)")
PAGES = {
    path.name: examples
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if (examples := EXAMPLE.findall(path.read_text(encoding="utf-8")))
}
NEEDS = {"learning.md": "pettingzoo", "notebooks.md": "anywidget", "study.md": "anywidget"}
DOCTEST = """
import doctest as _doctest
_test = _doctest.DocTestParser().get_doctest({example!r}, globals(), {page!r}, None, 0)
_runner = _doctest.DocTestRunner(optionflags=_doctest.ELLIPSIS | _doctest.NORMALIZE_WHITESPACE)
assert not _runner.run(_test, clear_globs=False).failed
globals().update(_test.globs)
"""


@pytest.mark.parametrize("page", PAGES)
def test_a_page_runs_as_a_script_in_an_empty_folder(page, tmp_path):
    if page in NEEDS:
        pytest.importorskip(NEEDS[page])
    script = tmp_path / "examples.py"
    blocks = (
        DOCTEST.format(example=example, page=page) if example.startswith(">>>") else example
        for example in PAGES[page]
    )
    script.write_text("\n".join(blocks), encoding="utf-8")
    done = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def docstrings_with_examples():
    """Read the source, as doctest's finder passes over names that give a public `__module__`."""
    package = Path(roundel.__file__).parent
    for path in sorted(package.rglob("*.py")):
        parts = path.relative_to(package.parent).with_suffix("").parts
        module = ".".join(parts).removesuffix(".__init__")
        for node in ast.walk(ast.parse(path.read_bytes())):
            can_have_one = isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef)
            if can_have_one and ">>>" in (docstring := ast.get_docstring(node) or ""):
                yield pytest.param(module, docstring, id=getattr(node, "name", module))


@pytest.mark.parametrize(("module", "docstring"), list(docstrings_with_examples()))
def test_a_docstring_tells_the_truth(module, docstring):
    names = dict(vars(import_module(module)))
    examples = doctest.DocTestParser().get_doctest(docstring, names, module, None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert (failed, attempted > 0) == (0, True)


def test_the_stub_has_the_docstrings_of_the_native_module():
    stub = ast.parse(Path(roundel.__file__).with_name("_native.pyi").read_bytes())
    public = {name: getattr(each, name) for each in (roundel, records) for name in each.__all__}
    found = [(node, public[node.name]) for node in stub.body if getattr(node, "name", 0) in public]
    found += [
        (member, getattr(value, member.name))
        for node, value in found
        for member in node.body
        if isinstance(member, ast.FunctionDef) and not member.name.startswith("_")
    ]
    assert found
    for node, value in found:
        assert ast.get_docstring(node) == inspect.getdoc(value), f"{node.name}: run `make stub`"


@pytest.mark.parametrize(
    ("file", "value"),
    [
        ("circle.svg", roundel.CircleGame(9, turn=23)),
        ("squares.svg", roundel.SquareSet.X_SQUARES | roundel.SquareSet.C_SQUARES),
    ],
)
def test_a_picture_is_what_a_notebook_draws(file, value):
    assert (ROOT / "docs" / file).read_text(encoding="utf-8").strip() == value._repr_svg_()


def anchors_of(page):
    prose = re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)
    headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_within_the_project_leads_somewhere():
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("notebooks/*.ipynb")]
    links = [
        (page, path, anchor)
        for page in pages
        for path, anchor in LINK.findall(page.read_text(encoding="utf-8"))
    ]
    assert links
    for page, path, anchor in links:
        target = page.parent / path if path else page
        assert target.exists(), f"{page.name} links to {path}"
        assert not anchor or anchor in anchors_of(target), f"{page.name} links to {path}#{anchor}"
