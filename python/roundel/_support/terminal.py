"""What people read in a terminal or a notebook: messages, progress bars and tables."""

from __future__ import annotations

import sys
import unicodedata
from collections.abc import Container, Iterable
from contextlib import nullcontext, suppress
from difflib import get_close_matches
from html import escape
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    from tqdm import tqdm

# The first row has the headings.
Table: TypeAlias = list[list[str]]

_DELAY_SECONDS = 1
_NOTEBOOK_COLUMNS = 80


def printable(text: str) -> str:
    """Return `text` on one line, with escapes for whatever a terminal would obey or hide."""
    return "".join(map(_printable_character, text))


def _printable_character(character: str) -> str:
    if character.isprintable():
        return character
    return " " if character.isspace() else ascii(character)[1:-1]


def report(message: str) -> None:
    """Say something on standard error, above any progress bar."""
    bars = sys.modules.get("tqdm")
    # A terminal that has hung up must not stop a command from saving its work.
    with suppress(OSError), bars.tqdm.external_write_mode(sys.stderr) if bars else nullcontext():
        print("roundel:", "\n".join(map(printable, message.split("\n"))), file=sys.stderr)


def quote(text: str) -> str:
    """Return the start of something that was typed, in quotes."""
    return f'"{printable(text[:40])}{"..." if len(text) > 40 else ""}"'


def explain(error: Exception) -> str:
    """Return an error's message, without the number that Python adds to the system's."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)


def closest(word: str, names: Iterable[str]) -> str | None:
    """Return the name that `word` may be a slip for."""
    by_lower_case = {name.lower(): name for name in names}
    matches = get_close_matches(word.lower(), by_lower_case, n=1)
    return by_lower_case[matches[0]] if matches else None


def format_score(score: float, exact: bool) -> str:
    """Return a signed score: a whole number if it is exact, and else with one decimal."""
    digits = f"{abs(score):.{0 if exact else 1}f}"
    return digits if float(digits) == 0 else f"{'+' if score > 0 else '-'}{digits}"


def progress_bar(items: Iterable[Any] | None = None, **options: Any) -> tqdm[Any]:
    """Return a bar that shows once the work has taken a second, if `can_show_progress`.

    The options are tqdm's.
    """
    # tqdm takes longer to import than a short command takes to run.
    from roundel._support.bar import Bar

    if _is_in_notebook():
        options |= {"file": _NotebookLine(), "ncols": _NOTEBOOK_COLUMNS}
    options["disable"] = options.get("disable") or not can_show_progress()
    return Bar(items, **{"delay": _DELAY_SECONDS, "leave": False, **options})


def can_show_progress() -> bool:
    """Return whether this is a notebook or a terminal. A log would keep every state of a bar."""
    return _is_in_notebook() or getattr(sys.stderr, "isatty", bool)()


def _is_in_notebook() -> bool:
    return "IPython" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel")


class _NotebookLine:
    """A stream whose last line is an output of the cell.

    tqdm's own bar for notebooks is a widget, which leaves an error in a notebook that is reopened.
    """

    encoding = "utf-8"
    _output: Any = None

    def write(self, text: str) -> None:
        if not text.strip("\r\n"):
            return
        content = {"text/plain": text.strip()} if text.strip() else {}
        if self._output:
            self._output.update(content, raw=True)
        else:
            self._output = sys.modules["IPython"].display.display(
                content, raw=True, display_id=True
            )

    def flush(self) -> None:
        pass


def text_table(table: Table, left: Container[int]) -> str:
    """Return a table whose columns are aligned to the right, but for those in `left`."""
    widths = [max(map(_width, column)) for column in zip(*table, strict=True)]

    def pad(column: int, cell: str) -> str:
        padding = " " * (widths[column] - _width(cell))
        return cell + padding if column in left else padding + cell

    return "\n".join("  ".join(pad(*cell) for cell in enumerate(row)).rstrip() for row in table)


def _width(text: str) -> int:
    """Return how many columns of a terminal the text takes."""
    visible = (character for character in text if not unicodedata.combining(character))
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in visible)


def html_table(table: Table, left: Container[int]) -> str:
    """Return the same as HTML."""

    def row(tag: str, cells: list[str]) -> str:
        sides = ("left" if column in left else "right" for column in range(len(cells)))
        html = (
            f'<{tag} style="text-align:{side}">{escape(cell)}</{tag}>'
            for side, cell in zip(sides, cells, strict=True)
        )
        return f"<tr>{''.join(html)}</tr>"

    body = "".join(row("td", cells) for cells in table[1:])
    return f"<table><thead>{row('th', table[0])}</thead><tbody>{body}</tbody></table>"


def without_mathematics(html: str) -> str:
    """Stop notebooks from reading "$" in a name or a comment as mathematics."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{html}</div>'
