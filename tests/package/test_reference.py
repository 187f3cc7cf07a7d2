"""Builds the manual, and checks that every public name has a docstring and an entry in it."""

import ast
import inspect
import re
import subprocess
import sys
from enum import Enum
from html import unescape
from pathlib import Path
from pkgutil import resolve_name
from urllib.parse import unquote, urldefrag

import pytest

from roundel._cli import _COMMANDS
from tests.package.public import CLASSES, MODULES, NAMES, members, parameters

ROOT = Path(__file__).parents[2]
MEMBERS = {
    f"{name}.{member}": (cls, member)
    for name, cls in CLASSES.items()
    for member in [
        *members(cls),
        *getattr(cls, "__dataclass_fields__", ()),
        *(cls.__members__ if issubclass(cls, Enum) else ()),
    ]
    if not member.startswith("_")
}


def is_code(cls, member):
    value = inspect.getattr_static(cls, member, None)
    return (
        inspect.isroutine(value) or isinstance(value, property) or inspect.isgetsetdescriptor(value)
    )


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    pytest.importorskip("zensical", reason="`make docs` installs the generator")
    site = tmp_path_factory.mktemp("manual")
    subprocess.run([sys.executable, ROOT / ".ci/build_docs.py", site], check=True)
    return {path: path.read_text(encoding="utf-8") for path in site.rglob("*.html")}


@pytest.fixture(scope="module")
def anchors(pages):
    return {path: set(re.findall(r' id="([^"]+)"', html)) for path, html in pages.items()}


@pytest.fixture(scope="module")
def entries(pages):
    entry = re.compile(r'<h\d id="(roundel\.[^"]+)"(.*?)(?=<h\d |</article>)', re.DOTALL)
    return dict(each for html in pages.values() for each in entry.findall(html))


@pytest.fixture(scope="module")
def signatures(entries):
    return {
        name: found[1]
        for name, html in entries.items()
        if (found := re.search(r"doc-signature.*?<pre>(.*?)</pre>", html, re.DOTALL))
        and callable(resolve_name(name))
    }


def test_every_module_class_function_method_and_property_has_a_docstring():
    code = {module.__name__: module for module in MODULES}
    code |= {name: value for name, value in NAMES.items() if callable(value)}
    code |= {name: getattr(*member) for name, member in MEMBERS.items() if is_code(*member)}
    # Python describes a dataclass or a named tuple by its fields, if nobody else has.
    bare = [name for name, value in code.items() if re.match(r"$|\w+\(.*\)$", value.__doc__ or "")]
    assert bare == []


def test_every_name_and_command_has_an_entry(anchors):
    """A member needs a docstring to get one. A field or a constant may be in its class's."""
    wanted = {f"roundel.{name}" for name in NAMES} | {f"roundel-{name}" for name in _COMMANDS}
    wanted |= {
        f"roundel.{name}"
        for name, (cls, member) in MEMBERS.items()
        if is_code(cls, member) or f"`{member}`" not in cls.__doc__
    }
    assert sorted(wanted.difference(*anchors.values())) == []


def test_a_signature_links_to_the_name_of_its_type(signatures):
    signature = signatures["roundel.OthelloBoard.apply_move"]
    assert "types.html#roundel._othello.types.MoveLike" in signature
    assert "SupportsIndex" not in signature


def test_a_signature_has_the_parameters_that_python_takes(signatures):
    # The next test has this one.
    for name in signatures.keys() - {"roundel.OthelloMove"}:
        text = unescape(re.sub(r"<[^>]*>", "", signatures[name]))
        shown = ast.parse(f"def {text.strip()}: ...").body[0].args
        names = [node.arg for node in ast.walk(shown) if isinstance(node, ast.arg)]
        assert names == [each.name for each in parameters(resolve_name(name))], name


def test_a_class_shows_each_way_to_make_it(entries):
    text = unescape(re.sub(r"<[^>]*>", "", entries["roundel.OthelloMove"]))
    assert re.findall(r"^OthelloMove(\(.*: .*\))$", text, re.MULTILINE) == [
        "(row: SupportsIndex, col: SupportsIndex)",
        "(row: MoveLike)",
        "(*, position: MoveLike)",
    ]


def test_every_entry_says_something(entries):
    """This covers constants, and the types that signatures use."""
    assert [name for name, html in entries.items() if not re.search("<p>|<ul>", html)] == []


def test_help_does_not_spell_a_type_out(signatures):
    """A file needs `from __future__ import annotations` for that."""
    spelled_out = [
        name
        for name, html in signatures.items()
        if "types.html#" in html
        for parameter in inspect.signature(resolve_name(name)).parameters.values()
        if not isinstance(parameter.annotation, str) and parameter.annotation is not parameter.empty
    ]
    assert sorted(set(spelled_out)) == []


def test_every_page_is_in_the_menu(pages):
    front = next(path for path in pages if path.name == "index.html")
    names = {path.relative_to(front.parent).as_posix() for path in pages} - {"404.html"}
    menu = re.findall(r'href="(?:\./)?([^"]+)" class="md-nav__link', pages[front])
    assert names - {"index.html", *menu} == set(), "list it in zensical.toml"


def test_every_link_leads_somewhere_and_nothing_is_loaded_from_another_host(pages, anchors):
    for page, html in pages.items():
        # This page is served in place of any other, so its links begin at the root.
        if page.name == "404.html":
            continue
        for tag, address in re.findall(r'<(\w+)[^>]* (?:href|src)="([^"]*)"', html):
            if tag == "a" and address.startswith("https://"):
                continue
            path, anchor = urldefrag(unquote(address))
            target = (page.parent / path).resolve() if path else page
            assert target.exists(), f"{page.name} links to {address}"
            assert not anchor or anchor in anchors[target], f"{page.name} links to {address}"
