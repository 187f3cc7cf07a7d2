"""IPython's own shell for a notebook, or a script exported from one, with commands turned off."""

import builtins
import importlib
import sys
import tempfile
from types import ModuleType
from typing import Any

from IPython.core.compilerop import CachingCompiler
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from traitlets.config import Config

_MAGICS_OFF = (
    # These install packages.
    *("pip", "conda", "mamba", "micromamba", "uv"),
    # These run other programs.
    *(
        "script",
        "sh",
        "bash",
        "cmd",
        "perl",
        "ruby",
        "python",
        "python2",
        "python3",
        "pypy",
        "edit",
    ),
    # These open windows, or only take time.
    *("gui", "matplotlib", "timeit"),
)


def run_cells(cells: dict[str, str], module: ModuleType) -> None:
    """Run a notebook's cells in a module. Tracebacks call each by its key."""
    shell = _Shell(user_module=module)
    for name, cell in cells.items():
        _Compiler.cell_name = name
        shell.run_cell(cell)


def serve_exported_scripts() -> None:
    """Give a shell to each script that asks `get_ipython()` to run a magic."""
    # A shell puts a `get_ipython` of its own among the script's globals, so this runs once.
    vars(builtins)["get_ipython"] = lambda: _Shell(user_ns=sys._getframe(1).f_globals)
    vars(builtins)["display"] = print


class _Compiler(CachingCompiler):
    cell_name = "<cell>"

    def get_code_name(self, raw_code: str, transformed_code: str, number: int) -> str:
        return self.cell_name


class _Shell(InteractiveShell):
    """Raises a cell's error, where IPython would show it and go on."""

    def __init__(self, **namespace: Any) -> None:
        super().__init__(  # type: ignore[no-untyped-call]
            **namespace,
            # The user's own profile and history are neither read nor written.
            ipython_dir=tempfile.mkdtemp(),
            config=Config(HistoryManager={"enabled": False}),
            compiler_class=_Compiler,
            ast_node_interactivity="none",
        )

    def run_cell(self, *arguments: Any, **options: Any) -> Any:
        result = super().run_cell(*arguments, **options)  # type: ignore[no-untyped-call]
        result.raise_error()
        return result

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        if magic_name in _MAGICS_OFF:
            return _pass_over(f"%{magic_name} {line}")
        return super().run_line_magic(magic_name, line, _stack_depth + 1)

    def run_cell_magic(self, magic_name: str, line: str, cell: str) -> Any:
        if magic_name in _MAGICS_OFF:
            return _pass_over(f"%%{magic_name} {line}")
        result = super().run_cell_magic(magic_name, line, cell)  # type: ignore[no-untyped-call]
        # The cell may have written a module.
        importlib.invalidate_caches()
        return result

    def system(self, cmd: str) -> None:
        _pass_over(f"!{cmd}")

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> Any:
        _pass_over(f"!{cmd}")
        return SList() if split else ""

    def showtraceback(self, *arguments: Any, **options: Any) -> None:
        pass

    def showsyntaxerror(self, *arguments: Any, **options: Any) -> None:
        pass


def _pass_over(command: str) -> None:
    print(f"[not run: {command.strip()}]")
