"""A tournament's standings and cross table, as text and as HTML."""

import re
from collections import defaultdict
from collections.abc import Iterator
from html import escape

from roundel._support.terminal import Table, html_table, printable, text_table, without_mathematics
from roundel._tournament.scores import Forfeit, Scores, void_games

_NAME_COLUMNS = (1,)
_REASONS_OF_A_KIND = 3


def as_text(result: Scores) -> str:
    """Return the tables for a terminal."""
    tables = [
        text_table(table, _NAME_COLUMNS) for table in (_standings(result), _cross_table(result))
    ]
    notes = [*remarks(result), *(note for note, _ in _forfeit_notes(result))]
    return "\n\n".join([*tables, "\n".join(map(printable, notes))]).rstrip()


def as_html(result: Scores) -> str:
    """Return the tables and the notes for a notebook."""
    return without_mathematics("".join([*html_tables(result), _html_notes(result)]))


def html_tables(result: Scores) -> tuple[str, str]:
    """Return the standings and the cross table."""
    standings, cross_table = _standings(result), _cross_table(result)
    return html_table(standings, _NAME_COLUMNS), html_table(cross_table, _NAME_COLUMNS)


def _html_notes(result: Scores) -> str:
    """Return the remarks, and the notes on forfeits, each of which unfolds to a traceback."""
    parts = [f"<p><b>{html_text(remark)}</b></p>" for remark in remarks(result)]
    for note, first in _forfeit_notes(result):
        indent = ' style="margin-left:2em"' * note.startswith(" ")
        details = _html_traceback(first) or f"<pre>{html_text(first.reason)}</pre>"
        parts.append(f"<details{indent}><summary>{html_text(note)}</summary>{details}</details>")
    return "".join(parts)


def _html_traceback(forfeit: Forfeit) -> str:
    """Return a forfeit's traceback, if it has one."""
    lines = "\n".join(map(html_text, forfeit.traceback.splitlines()))
    return lines and f"<pre>{lines}</pre>"


def html_text(text: str) -> str:
    """Return a bot's words as one line of HTML."""
    return escape(printable(text))


def _standings(result: Scores) -> Table:
    table = [["#", "Bot", "Points", "Won", "Drawn", "Lost", "Forfeits", "Elo", "95% interval"]]
    for number, row in enumerate(result.standings, start=1):
        counts = map(str, (row.wins, row.draws, row.losses, row.forfeits))
        elo = (f"{row.elo:.0f}", f"{row.elo_low:.0f} to {row.elo_high:.0f}")
        table.append([str(number), printable(row.name), f"{row.points:.1f}", *counts, *elo])
    return table


def _cross_table(result: Scores) -> Table:
    points = result.cross_table()
    # Fixed opponents have no row, and so no number.
    fixed = {name: printable(name) for name in result.prints if name not in points}
    columns = fixed or {name: str(number) for number, name in enumerate(points, start=1)}
    table = [["#", "Points against", *columns.values()]]
    for number, (name, row) in enumerate(points.items(), start=1):
        cells = (f"{row[other]:g}" if other in row else "-" for other in columns)
        table.append([str(number), printable(name), *cells])
    return table


def remarks(result: Scores) -> list[str]:
    """Return what a reader must know before trusting the standings."""
    total = len(result.games) + result.unplayed
    notes = [f"Cut short after {len(result.games)} of {total} games."] if result.unplayed else []
    if void := void_games(result):
        notes.append(f"A fixed opponent forfeited {void} of the games, and those earn nothing.")
    winners = {
        game.black if game.result > 0 else game.white for game in result.games if game.result
    }
    idle = (row.name for row in result.standings if not row.points and row.name in winners)
    return [*notes, *(f"{name} never placed a disc, so it earns nothing." for name in idle)]


def _forfeit_notes(result: Scores) -> Iterator[tuple[str, Forfeit]]:
    """Yield a line for each bot's first forfeit and for each of its reasons, with an example."""
    by_name = defaultdict(list)
    for forfeit in result.forfeits:
        by_name[forfeit.name].append(forfeit)
    for name, (first, *others) in by_name.items():
        count = f"{len(others) + 1} games. In the first it" if others else "1 game. It"
        yield f"{name} forfeited {count} {_gist(first)}", first
        groups = _by_reason(others)
        if same := groups.pop(_gist(first), None):
            groups = {"did the same": same, **groups}
        for reason, games in groups.items():
            yield f"  In {len(games)} more it {reason}", games[0]


def _gist(forfeit: Forfeit) -> str:
    """Return the reason without its list of possible moves, which means nothing off the board."""
    return re.sub(r"; [^;]* (is|are) possible$", "", forfeit.reason)


def _by_reason(forfeits: list[Forfeit]) -> dict[str, list[Forfeit]]:
    """Group the forfeits. A reason that names a move or a value may differ in every game."""
    groups, seen = defaultdict(list), defaultdict[str, dict[str, int]](dict)
    for forfeit in forfeits:
        reason = _gist(forfeit)
        kind = reason.partition(": ")[0]
        is_listed = seen[kind].setdefault(reason, len(seen[kind])) < _REASONS_OF_A_KIND
        groups[reason if is_listed else f"{kind}, with other details"].append(forfeit)
    return groups
