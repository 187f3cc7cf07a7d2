"""A tournament's standings and cross table, as text and as HTML."""

import re
from collections import defaultdict
from collections.abc import Iterator
from html import escape

from roundel._support.terminal import (
    Table,
    format_score,
    html_table,
    printable,
    text_table,
    without_mathematics,
)
from roundel._tournament.scores import Forfeit, Scores, no_hand_in_loaded, ranks, void_games

NAME_COLUMNS = (1,)
_FILE_COLUMN = 10
_REASONS_OF_A_KIND = 3
_MOST_LISTED = 5


def as_text(result: Scores) -> str:
    """Return the tables and the notes for a terminal."""
    tables = [
        text_table(_standings_with_files(result), (*NAME_COLUMNS, _FILE_COLUMN)),
        text_table(cross_table(result), NAME_COLUMNS),
    ]
    forfeits = [note for note, _ in forfeit_notes(result.forfeits)]
    notes = [*remarks(result), *forfeits, *_teachers_notes(result)]
    return "\n\n".join([*tables, "\n".join(map(printable, notes))]).rstrip()


def as_html(result: Scores) -> str:
    """Return the same for a notebook, where each note on forfeits unfolds to a traceback."""
    parts = [
        html_table(_standings_with_files(result), (*NAME_COLUMNS, _FILE_COLUMN)),
        html_table(cross_table(result), NAME_COLUMNS),
        *(f"<p><b>{html_text(remark)}</b></p>" for remark in remarks(result)),
    ]
    for note, first in forfeit_notes(result.forfeits):
        indent = ' style="margin-left:2em"' * note.startswith(" ")
        details = html_lines(first.traceback or first.reason)
        parts.append(f"<details{indent}><summary>{html_text(note)}</summary>{details}</details>")
    parts += (f"<p>{html_text(note)}</p>" for note in _teachers_notes(result))
    return without_mathematics("".join(parts))


def html_text(text: str) -> str:
    """Return a bot's words as one line of HTML."""
    return escape(printable(text))


def html_lines(text: str) -> str:
    """Return a traceback or a bot's prints as HTML, if there are any."""
    lines = "\n".join(map(html_text, text.splitlines()))
    return lines and f"<pre>{lines}</pre>"


def standings(result: Scores) -> Table:
    """Return the standings, with nothing that a class may not see."""
    counted = ["Won", "Drawn", "Lost", "Forfeits"]
    table = [["Rank", "Bot", "Points", *counted, "Margin", "Elo", "95% interval"]]
    for rank, row in zip(ranks(result.standings), result.standings, strict=True):
        counts = map(str, (row.wins, row.draws, row.losses, row.forfeits))
        margin = "" if row.margin is None else format_score(row.margin, exact=True)
        elo = (f"{row.elo:.0f}", f"{row.elo_low:.0f} to {row.elo_high:.0f}")
        table.append([str(rank), printable(row.name), f"{row.points:.1f}", *counts, margin, *elo])
    return table


def _standings_with_files(result: Scores) -> Table:
    table = standings(result)
    files = [graded_files(result, row.name) for row in result.standings]
    if not any(files):
        return table
    return [[*row, printable(file)] for row, file in zip(table, ["File", *files], strict=True)]


def graded_files(result: Scores, name: str) -> str:
    """Return the name of the file that was graded, or of those that an adapter was given."""
    return _list(list(result.hand_ins[name]["files"])) if name in result.hand_ins else ""


def _list(names: list[str]) -> str:
    more = len(names) - _MOST_LISTED
    return ", ".join(names[:_MOST_LISTED]) + (f" and {more} more" if more > 0 else "")


def _teachers_notes(result: Scores) -> Iterator[str]:
    """Yield what a fixed opponent played from, what was left out, and what was reused."""
    graded, owners = {row.name for row in result.standings}, defaultdict(list)
    for name, hand_in in result.hand_ins.items():
        if name not in graded:
            yield f"{name} played from {graded_files(result, name)}."
        for note in hand_in["left_out"]:
            owners[note].append(name)
    yield from (f"Left out: {note}" for note in result.left_out)
    yield from (f"Left out for {_list(names)}: {note}" for note, names in owners.items())
    if result.reused is not None:
        yield f"Reused {result.reused:,} of the {len(result.games):,} games from the journal."


def cross_table(result: Scores) -> Table:
    """Return the points that each bot took from each opponent."""
    points = result.cross_table()
    # Fixed opponents have no row, and so no number.
    fixed = {name: printable(name) for name in result.prints if name not in points}
    columns = fixed or {name: str(number) for number, name in enumerate(points, start=1)}
    table = [["#", "Points against", *columns.values()]]
    for number, (name, row) in enumerate(points.items(), start=1):
        cells = (f"{row[other]:g}" if other in row else "-" for other in columns)
        table.append([str(number), printable(name), *cells])
    return table


def remarks_on_run(result: Scores) -> list[str]:
    """Return why the standings are incomplete, if they are."""
    total = len(result.games) + result.unplayed
    notes = [f"Cut short after {len(result.games)} of {total} games."] if result.unplayed else []
    if void := void_games(result):
        notes.append(f"A fixed opponent forfeited {void} of the games, and those earn nothing.")
    if no_hand_in_loaded(result):
        notes.append("No hand-in loaded, so the fault may lie in the set-up.")
    return notes


def remarks(result: Scores) -> list[str]:
    """Return what a reader must know before trusting the standings."""
    notes = remarks_on_run(result)
    winners = {
        game.black if game.result > 0 else game.white for game in result.games if game.result
    }
    idle = (row.name for row in result.standings if not row.points and row.name in winners)
    return [*notes, *(f"{name} never placed a disc, so it earns nothing." for name in idle)]


def forfeit_notes(forfeits: list[Forfeit]) -> Iterator[tuple[str, Forfeit]]:
    """Yield a line for each bot's first forfeit and for each of its reasons, with an example."""
    by_name = defaultdict(list)
    for forfeit in forfeits:
        by_name[forfeit.name].append(forfeit)
    for name, (first, *others) in by_name.items():
        count = f"{len(others) + 1} games. In the first it" if others else "1 game. It"
        yield f"{name} forfeited {count} {gist(first)}", first
        groups = _by_reason(others)
        if same := groups.pop(gist(first), None):
            groups = {"did the same": same, **groups}
        for reason, games in groups.items():
            yield f"  In {len(games)} more it {reason}", games[0]


def gist(forfeit: Forfeit) -> str:
    """Return the reason without its list of possible moves, which means nothing off the board."""
    return re.sub(r"; [^;]* (is|are) possible$", "", forfeit.reason)


def _by_reason(forfeits: list[Forfeit]) -> dict[str, list[Forfeit]]:
    """Group the forfeits. A reason that names a move or a value may differ in every game."""
    groups, seen = defaultdict(list), defaultdict[str, dict[str, int]](dict)
    for forfeit in forfeits:
        reason = gist(forfeit)
        kind = reason.partition(": ")[0]
        is_listed = seen[kind].setdefault(reason, len(seen[kind])) < _REASONS_OF_A_KIND
        groups[reason if is_listed else f"{kind}, with other details"].append(forfeit)
    return groups
