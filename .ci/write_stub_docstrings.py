"""Copies the docstrings of the public native names into `_native.pyi`, where editors read them.

Their source is src/bindings, so build first: `make stub` does both.
"""

import ast
import inspect
import textwrap
from collections.abc import Iterator
from pathlib import Path

import roundel
from roundel import _native, records

STUB = Path(__file__).resolve().parents[1] / "python/roundel/_native.pyi"
PUBLIC = {*roundel.__all__, *records.__all__}


def definitions(stub: ast.Module) -> Iterator[tuple[ast.ClassDef | ast.FunctionDef, object]]:
    """Yield each public definition of the stub, with the object that it describes."""
    for node in stub.body:
        if isinstance(node, ast.ClassDef | ast.FunctionDef) and node.name in PUBLIC:
            yield node, (value := getattr(_native, node.name))
            for member in node.body:
                if isinstance(member, ast.FunctionDef) and not member.name.startswith("_"):
                    yield member, getattr(value, member.name)


def with_docstrings(text: str) -> str:
    """Return the stub with each docstring in place of the old one, or of the `...`."""
    lines = text.splitlines()
    for node, value in reversed(list(definitions(ast.parse(text)))):
        docstring = inspect.cleandoc(value.__doc__)
        quoted = f'"""{docstring}\n"""' if "\n" in docstring else f'"""{docstring}"""'
        new = [textwrap.indent(quoted, " " * (node.col_offset + 4))]
        first = node.body[0]
        if not isinstance(first, ast.Expr):
            lines[node.lineno : node.lineno] = new
        else:
            header = lines[first.lineno - 1][: first.col_offset].rstrip()
            lines[first.lineno - 1 : first.end_lineno] = [header, *new] if header else new
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    STUB.write_text(with_docstrings(STUB.read_text(encoding="utf-8")), encoding="utf-8")
