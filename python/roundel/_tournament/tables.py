"""A tournament's standings and cross table, as text and as HTML."""

from __future__ import annotations

import unicodedata
from collections import defaultdict
from html import escape
from typing import TYPE_CHECKING

from roundel._support.terminal import printable

if TYPE_CHECKING:
    from roundel._tournament.results import Forfeit, TournamentResult

_Table = list[list[str]]
_NAME_COLUMN = 1


def as_text(result: TournamentResult) -> str:
    """Return the tables for a terminal."""
    tables = [_text_table(table) for table in (_standings(result), _cross_table(result))]
    notes = [*_warnings(result), *(note for note, _ in _forfeit_notes(result))]
    return "\n\n".join([*tables, "\n".join(notes)]).rstrip()


def as_html(result: TournamentResult) -> str:
    """Return the tables for a notebook, where each note on forfeits unfolds to a traceback."""
    parts = [_html_table(table) for table in (_standings(result), _cross_table(result))]
    parts += (f"<p><b>{escape(warning)}</b></p>" for warning in _warnings(result))
    for note, first in _forfeit_notes(result):
        details = "\n".join(map(printable, (first.traceback or first.reason).splitlines()))
        summary = f"<summary>{escape(note)}</summary>"
        parts.append(f"<details>{summary}<pre>{escape(details)}</pre></details>")
    # The classes stop notebooks from reading "$" in a name as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _standings(result: TournamentResult) -> _Table:
    table = [["#", "Bot", "Points", "Won", "Drawn", "Lost", "Forfeits", "Elo", "95% interval"]]
    for number, row in enumerate(result.standings, start=1):
        counts = map(str, (row.wins, row.draws, row.losses, row.forfeits))
        elo = (f"{row.elo:.0f}", f"{row.elo_low:.0f} to {row.elo_high:.0f}")
        table.append([str(number), printable(row.name), f"{row.points:.1f}", *counts, *elo])
    return table


def _cross_table(result: TournamentResult) -> _Table:
    points = result.cross_table()
    table = [["#", "Points against", *(str(number + 1) for number in range(len(points)))]]
    for number, (name, row) in enumerate(points.items(), start=1):
        cells = (f"{row[other]:g}" if other in row else "-" for other in points)
        table.append([str(number), printable(name), *cells])
    return table


def _warnings(result: TournamentResult) -> list[str]:
    total = len(result.games) + result.unplayed
    return [f"Cut short after {len(result.games)} of {total} games."] if result.unplayed else []


def _forfeit_notes(result: TournamentResult) -> list[tuple[str, Forfeit]]:
    """Return a sentence about each bot that forfeited, with its first forfeit."""
    by_name = defaultdict(list)
    for forfeit in result.forfeits:
        by_name[forfeit.name].append(forfeit)
    notes = []
    for name, (first, *others) in by_name.items():
        count = f"{len(others) + 1} games. In the first it" if others else "1 game. It"
        notes.append((printable(f"{name} forfeited {count} {first.reason}"), first))
    return notes


def _text_table(table: _Table) -> str:
    widths = [max(map(_width, column)) for column in zip(*table, strict=True)]

    def pad(column: int, cell: str) -> str:
        padding = " " * (widths[column] - _width(cell))
        return cell + padding if column == _NAME_COLUMN else padding + cell

    return "\n".join("  ".join(pad(*cell) for cell in enumerate(row)) for row in table)


def _width(text: str) -> int:
    """Return how many columns of a terminal the text takes."""
    visible = (character for character in text if not unicodedata.combining(character))
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in visible)


def _html_table(table: _Table) -> str:
    def row(tag: str, cells: list[str]) -> str:
        sides = ("left" if column == _NAME_COLUMN else "right" for column in range(len(cells)))
        html = (
            f'<{tag} style="text-align:{side}">{escape(cell)}</{tag}>'
            for side, cell in zip(sides, cells, strict=True)
        )
        return f"<tr>{''.join(html)}</tr>"

    body = "".join(row("td", cells) for cells in table[1:])
    return f"<table><thead>{row('th', table[0])}</thead><tbody>{body}</tbody></table>"
