"""The Python code in a Jupyter notebook."""

import ast
import json
import re
from contextlib import suppress
from pathlib import Path

# A magic, a shell line, one of those with its result kept, or a request for help.
_NOT_PYTHON = re.compile(r"(\s*)([%!?]|[\w, ]+=\s*[%!]|(pip3?|conda) |[\w.]+\?+\s*$)")
# Of the magics that take a whole cell, these run it as any other. The rest are for other purposes.
_OTHER_CELL = re.compile(r"\s*%%(?!(time|capture|prun)\b)")


def read_cells(path: Path) -> dict[str, str]:
    """Return the code of each cell, under a name for tracebacks."""
    try:
        cells = json.loads(path.read_bytes())["cells"]
        sources = {
            f"{path}, cell {number}": "".join(cell["source"])
            for number, cell in enumerate(cells, 1)
            if cell["cell_type"] == "code"
        }
    except (ValueError, LookupError, TypeError) as error:
        reason = error if isinstance(error, ValueError) else "it has no list of cells"
        raise ValueError(f"{path.name} is not a Jupyter notebook: {reason}") from None
    return {name: _python(text) for name, text in sources.items() if not _OTHER_CELL.match(text)}


def _python(cell: str) -> str:
    """Put `pass` for each magic and shell line, and keep the numbers of the lines.

    Only lines that Python refuses are touched, as a string or a sum may go on with "%" too.
    """
    lines = re.split("\r\n?|\n", cell)
    while (at := _first_refused(lines)) is not None and (magic := _NOT_PYTHON.match(lines[at])):
        last = at
        while lines[last].endswith("\\") and last + 1 < len(lines):
            last += 1
        lines[at : last + 1] = [f"{magic[1]}pass", *[""] * (last - at)]
    return "\n".join(lines)


def _first_refused(lines: list[str]) -> int | None:
    with suppress(ValueError):  # A null character, which running the cell will report.
        try:
            ast.parse("\n".join(lines))
        except SyntaxError as error:
            return min(error.lineno or 1, len(lines)) - 1
    return None
