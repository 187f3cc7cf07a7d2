"""Tables of text, for a terminal and as HTML. The first row has the headings."""

import unicodedata
from collections.abc import Container
from html import escape
from typing import TypeAlias

Table: TypeAlias = list[list[str]]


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
