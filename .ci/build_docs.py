"""Builds the manual, the guides with a reference: build_docs.py FOLDER.

Zensical reads one folder, so this gathers the pages in a temporary one. mkdocstrings then fills in
the reference from the source, and loads `PlainDocstrings` from this file to do so.
"""

import html
import json
import pkgutil
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import griffe

import roundel
from roundel._cli import _COMMANDS, command_parser

ROOT = Path(__file__).resolve().parents[1]
# Each public module has a page, but `roundel` itself has one for each package behind it.
TOPICS = {
    "_native": "Othello",
    "_othello": "Othello",
    "_engine": "Engine",
    "_tournament": "Tournaments",
    "_circle": "Circle Markers",
}
LINK_OUT_OF_DOCS = re.compile(r"\]\(\.\./([^)#]+)")
EXAMPLE = re.compile(r"^>>>.*(?:\n.+)*", re.MULTILINE)
# The first three are passed over: a block of code, a heading and a link.
CODE = re.compile(r"^```(?s:.*?)^```|^#.*|\[[^\]`]*(?:`[^`]*`[^\]`]*)*\]\(|`([^`]+)`", re.MULTILINE)


@cache
def public_names() -> list[griffe.Alias | griffe.Object]:
    """Return what the public modules export."""
    package = griffe.load("roundel", allow_inspection=False)
    modules = [package, *(package[name] for name in roundel._LAZY_MODULES)]
    return [module[name] for module in modules for name in module.exports]


def members(owner: griffe.Alias | griffe.Object) -> list[griffe.Alias | griffe.Object]:
    """Return the members of a class that have an entry of their own."""
    found = owner.all_members.values() if owner.is_class else ()
    return [each for each in found if not each.name.startswith("_") and each.has_docstring]


@cache
def type_aliases() -> list[griffe.Object]:
    """Return the aliases, such as `MoveLike`, that public signatures use."""
    package = public_names()[0].modules_collection
    found = {}

    def visit(annotation: object) -> None:
        for part in annotation.iterate(flat=True) if isinstance(annotation, griffe.Expr) else ():
            if isinstance(part, griffe.ExprName) and part.canonical_path.startswith("roundel."):
                target = package[part.canonical_path]
                if target.is_attribute and str(target.annotation) == "TypeAlias":
                    found[target.canonical_path] = package[target.canonical_path]

    for name in public_names():
        for each in [name, *members(name)]:
            for parameter in each.parameters if each.is_class or each.is_function else ():
                visit(parameter.annotation)
            visit(each.annotation if each.is_function or each.is_attribute else None)
    return sorted(found.values(), key=lambda alias: alias.name)


@cache
def entries() -> dict[str, str]:
    """Return the anchor for each way in which prose names an entry of the reference."""
    anchors = {f"roundel {name}": f"roundel-{name}" for name in _COMMANDS}
    anchors |= {alias.name: alias.path for alias in type_aliases()}
    for name in public_names():
        if name.parent.name != "roundel":
            anchors[name.parent.path] = name.parent.path
        for path in [name.path, *(f"{name.path}.{each.name}" for each in members(name))]:
            anchors[path] = anchors[path.removeprefix("roundel.")] = path
            # Without its module, a plain word such as `board` is more likely an argument.
            if re.search("[A-Z_]", name.name):
                anchors[path.removeprefix(f"{name.parent.path}.")] = path
    return anchors


def link_names(text: str) -> str:
    """Link each public name or command that stands in backticks to its entry."""

    def link(match: re.Match[str]) -> str:
        anchor = match[1] and entries().get(re.sub(r"^help\(|[()].*", "", match[1]))
        return f"[{match[0]}][{anchor}]" if anchor else match[0]

    return CODE.sub(link, text)


class PlainDocstrings(griffe.Extension):
    """Shows examples as code, links names, and gives every class the signature that makes it."""

    def on_object(self, *, obj: griffe.Object, **_: Any) -> None:
        """Turn a docstring into the Markdown of the site."""
        if obj.docstring:
            fenced = EXAMPLE.sub(r"```pycon\n\g<0>\n```", obj.docstring.value)
            obj.docstring.value = link_names(fenced)

    def on_function(self, *, func: griffe.Function, **_: Any) -> None:
        """Show the value of a default, and not the private name of its constant."""
        for parameter in func.parameters:
            if isinstance(parameter.default, griffe.ExprName | griffe.ExprAttribute):
                path = parameter.default.canonical_path
                if path.startswith("roundel."):
                    parameter.default = repr(pkgutil.resolve_name(path))

    def on_class(self, *, cls: griffe.Class, **_: Any) -> None:
        """Add an `__init__` to a native class or a named tuple."""
        if "__new__" in cls.members or cls.overloads.get("__new__"):
            makers = cls.overloads.get("__new__") or [cls.members["__new__"]]
            signatures = [maker.parameters for maker in makers]
        elif any("namedtuple" in str(base).lower() for base in cls.bases):
            fields = (
                griffe.Parameter(name, annotation=field.annotation, default=field.value)
                for name, field in cls.attributes.items()
                if field.annotation and "instance-attribute" in field.labels
            )
            signatures = [griffe.Parameters(*fields)]
        else:
            return
        *overloads, init = (
            griffe.Function("__init__", parameters=each, parent=cls) for each in signatures
        )
        init.overloads = overloads
        cls.set_member("__init__", init)


def commands_page() -> Iterator[str]:
    """Yield the paragraphs that describe the commands, from their parsers."""
    yield "# Commands"
    yield "`roundel COMMAND --help` prints the same. Without a command, `roundel` plays."
    for name in _COMMANDS:
        parser = command_parser(name)
        formatter = parser.formatter_class(parser.prog, width=84)
        formatter.add_usage(parser.usage, parser._actions, parser._mutually_exclusive_groups, "")
        yield f"## roundel {name}"
        yield html.escape(parser.description[0].upper() + parser.description[1:].rstrip(".") + ".")
        yield f"```text\n{formatter.format_help()}```"
        yield "\n".join(
            f"- `{formatter._format_action_invocation(action)}`: "
            + html.escape(formatter._expand_help(action), quote=False).replace("*", r"\*")
            for action in parser._actions
            if action.dest != "help"
        )
        yield link_names(parser.epilog or "")


def entry(name: griffe.Alias | griffe.Object, **options: object) -> str:
    """Return the lines that mkdocstrings replaces with a name's entry."""
    return f"::: {name.path}\n    options: {json.dumps(options)}"


def reference() -> dict[str, list[str]]:
    """Return the paragraphs of each page of the reference, by the name of its file."""
    pages = {}
    for name in public_names():
        module = name.parent
        if module.name == "roundel":
            title = TOPICS[name.canonical_path.split(".")[1]]
            file = title.lower().replace(" ", "-")
            opening = f"# {title} reference\n\nThese names are in `roundel`."
        else:
            file, title = module.name, module.path
            opening = entry(module, heading_level=1, members=False, show_root_full_path=True)
        pages.setdefault(file, [f"---\ntitle: {title}\n---", opening]).append(entry(name))
    pages["types"] = [
        "# Types",
        "Signatures use these names for the forms that an argument may take. They are not for "
        "importing. `SupportsIndex` is any whole number, such as an `int` or one of NumPy's.",
        *(
            entry(alias, separate_signature=False, show_labels=False, heading=alias.name)
            for alias in type_aliases()
        ),
    ]
    return {**pages, "commands": list(commands_page())}


def gather(docs: Path) -> None:
    """Fill a folder with the guides, the files that they link to, and the reference."""
    shutil.copytree(ROOT / "docs", docs)
    shutil.copy(ROOT / "python/roundel/_app/page/icon.svg", docs)
    for page in [*ROOT.glob("docs/*.md"), ROOT / "CHANGELOG.md", ROOT / "CONTRIBUTING.md"]:
        text = page.read_text(encoding="utf-8")
        for path in LINK_OUT_OF_DOCS.findall(text):
            if not path.endswith(".md"):
                (docs / path).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(ROOT / path, docs / path)
        text = text.replace("](../", "](").replace("](docs/", "](")
        if page.name == "CHANGELOG.md":
            # Its lines would crowd the guides out of the results.
            text = f"---\nsearch: {{exclude: true}}\n---\n{text}"
        (docs / page.name).write_text(link_names(text), encoding="utf-8")
    (docs / "reference").mkdir()
    for file, paragraphs in reference().items():
        (docs / f"reference/{file}.md").write_text("\n\n".join(paragraphs), encoding="utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        gather(Path(scratch, "docs"))
        for file in (ROOT / "zensical.toml", __file__):
            shutil.copy(file, scratch)
        command = [sys.executable, "-m", "zensical", "build", "--strict"]
        subprocess.run(command, cwd=scratch, check=True)
        shutil.rmtree(sys.argv[1], ignore_errors=True)
        shutil.copytree(Path(scratch, "site"), sys.argv[1])
