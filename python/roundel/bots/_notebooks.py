"""The Python code in a Jupyter notebook, and running it without a kernel."""

import __future__

import ast
import importlib
import json
import linecache
import re
import shlex
import sys
import threading
import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any

from roundel._support.checks import needs_packages

# These magics run the rest of their cell as it is.
_RUNS_ITS_CELL = re.compile(r"\A(\s*)%%(time|capture|prun)\b.*")
# Jupyter takes such commands without their "!", and only the kernel can tell them from Python.
_BARE_COMMAND = re.compile(
    r"\A\s*(ls|cd|pwd|cat|cp|mv|rm|mkdir)( +[^\s=(,]+)*\s*\Z|^(pip3?|conda) [a-z]+( .*)?$",
    re.MULTILINE,
)
_TRANSFORMER = "IPython.core.inputtransformer2"
_FUTURE_FLAGS = __future__.annotations.compiler_flag
# Two threads that hide warnings at once can leave them hidden for good.
_HIDING_WARNINGS = threading.Lock()


class NoBot(ValueError):
    """A hand-in has no bot that could be run. The message says why."""

    def as_reason(self) -> str:
        """Return the words that follow a bot's name in the report of its forfeit."""
        return f"could not play, as {self}"


def is_notebook(path: Path) -> bool:
    """Return whether this is the name of a Jupyter notebook."""
    return path.suffix.lower() == ".ipynb"


def read_cells(path: Path) -> dict[str, str]:
    """Return each code cell as Python, under a name for tracebacks."""
    try:
        cells = json.loads(path.read_bytes())["cells"]
        sources = {
            f"{path}, cell {number}": "".join(cell["source"])
            for number, cell in enumerate(cells, 1)
            if cell["cell_type"] == "code"
        }
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        reason = error if isinstance(error, ValueError) else "it has no list of cells"
        raise NoBot(f"{path.name} is not a Jupyter notebook: {reason}") from None
    return {name: _as_python(cell) for name, cell in sources.items()}


def libraries_to_run(path: Path) -> set[str]:
    """Return the modules that running a notebook imports. Raise now if one is not installed."""
    with suppress(NoBot):
        read_cells(path)
    return {_TRANSFORMER} & sys.modules.keys()


def parse(code: str | bytes) -> ast.Module | None:
    """Return the syntax tree of valid Python. Running the code will report its faults."""
    faults = SyntaxError, ValueError, RecursionError, MemoryError
    with _HIDING_WARNINGS, warnings.catch_warnings(), suppress(*faults):
        warnings.simplefilter("ignore")
        return ast.parse(code)
    return None


def _as_python(cell: str) -> str:
    cell = _BARE_COMMAND.sub("", _RUNS_ITS_CELL.sub(r"\1", re.sub("\r\n?", "\n", cell)))
    if parse(cell):
        return cell
    with needs_packages("ipython"):
        from IPython.core.inputtransformer2 import TransformerManager

    # IPython fails in many ways on a broken cell. Running it as it is then reports the fault.
    with suppress(Exception):
        # IPython drops leading blank lines, and tracebacks should count them.
        blank_lines = cell[: len(cell) - len(cell.lstrip())].count("\n")
        return "\n" * blank_lines + str(TransformerManager().transform_cell(cell))
    return cell


def run_cells(path: Path, names: dict[str, Any], folder: Path) -> None:
    """Run a notebook with these globals. What `%%writefile` writes goes into `folder`."""
    shell, flags = _Shell(names, folder), 0
    names |= {"display": print, "get_ipython": lambda: shell}
    for name, cell in read_cells(path).items():
        linecache.cache[name] = (0, None, cell.splitlines(keepends=True), name)
        # Each statement is compiled alone, as in Jupyter, so `from __future__` can stand anywhere.
        for statement in ast.parse(cell, name).body:
            code = compile(ast.Module([statement], []), name, "exec", flags, dont_inherit=True)
            flags |= code.co_flags & _FUTURE_FLAGS
            exec(code, names)


class _Shell:
    """What IPython turns magics and shell lines into calls of. It passes over most of them."""

    def __init__(self, names: dict[str, Any], folder: Path) -> None:
        self._names, self._folder = names, folder

    def run_line_magic(self, magic: str, line: str) -> object:
        if magic != "time":
            return None
        scope = self._names, sys._getframe(1).f_locals
        try:
            expression = compile(line.strip(), "<%time>", "eval")
        except SyntaxError:
            exec(line.strip(), *scope)
            return None
        return eval(expression, *scope)

    def run_cell_magic(self, magic: str, line: str, cell: str) -> None:
        if magic in ("writefile", "file"):
            *options, name = shlex.split(line)
            path = self._folder / name
            # A file elsewhere would be the teacher's, or shared with classmates.
            if path.resolve().is_relative_to(self._folder.resolve()):
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open(
                    "a" if {"-a", "--append"} & {*options} else "w", encoding="utf-8"
                ) as file:
                    file.write(cell)
                importlib.invalidate_caches()

    def system(self, command: str) -> None:
        pass

    def getoutput(self, command: str) -> list[str]:
        return []
