"""A tournament's standings as a file: a spreadsheet, or one page with all the games."""

import base64
import gzip
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from string import Template

from roundel._othello.games import given_moves, placed_moves
from roundel._support.files import OnBackup, write_text
from roundel._support.terminal import html_table, printable, progress_bar
from roundel._tournament import tables
from roundel._tournament.scores import Forfeit, Scores, ranks
from roundel._tournament.tables import html_text
from roundel.notebook import replay
from roundel.records import GameRecord
from roundel.records._formats.csv import text_cell

_Writer = Callable[[Scores], str]
# Excel reads a file as UTF-8 only if it begins with this.
_BYTE_ORDER_MARK = "\ufeff"
_STANDING_COLUMNS = "name points wins draws losses forfeits elo elo_low elo_high seconds"
_OTHER_COLUMNS = "reason complete seed id late file rank margin"
GAMES_HEADING = (
    '<div class="heading">'
    "<span>#</span><span>Black</span><span>White</span><span>Result</span></div>"
)
_LIMITS = {
    "time_per_move": "{:g} s for a move",
    "time_per_game": "{:g} s for a game",
    "time_to_load": "{:g} s to load",
    "memory_mb": "{:,} MB of memory",
}


def write(result: Scores, path: Path, on_backup: OnBackup = None) -> None:
    """Write the standings in the format that the file's suffix names."""
    write_text(path, writer_for(path)(result), on_backup)


def writer_for(path: Path) -> _Writer:
    """Return what makes the text of this file."""
    writers = {".csv": _csv, ".html": _class_page, ".htm": _class_page}
    if path.suffix.lower() not in writers:
        raise ValueError(f"the path of the standings must end in .csv or .html, not {path.name!r}")
    return writers[path.suffix.lower()]


def _csv(result: Scores) -> str:
    def cell(value: object) -> str:
        return text_cell(value) if isinstance(value, str | None) else str(value)

    # Each row says it all, so that it stays true when it is copied into another sheet.
    reasons = {forfeit.name: printable(forfeit.reason) for forfeit in reversed(result.forfeits)}
    complete = "yes" if result.is_complete else "no"
    rows: list[Sequence[object]] = [f"{_STANDING_COLUMNS} {_OTHER_COLUMNS}".split()]
    for rank, row in zip(ranks(result.standings), result.standings, strict=True):
        hand_in = result.hand_ins.get(row.name)
        number, late = (hand_in["id"], hand_in["late"]) if hand_in else ("", None)
        rows.append(
            [
                *(getattr(row, column) for column in _STANDING_COLUMNS.split()),
                *(reasons.get(row.name), complete, result.seed),
                *(number, "" if late is None else "yes" if late else "no"),
                *(printable(tables.graded_files(result, row.name)), rank, row.margin),
            ]
        )
    return _BYTE_ORDER_MARK + "".join(",".join(map(cell, row)) + "\n" for row in rows)


def page(title: str, body: str) -> str:
    """Return a page that loads nothing else, and that unfolds each `game_line`."""
    template = files("roundel._tournament").joinpath("page.html").read_text(encoding="utf-8")
    return Template(template).substitute(title=html_text(title), body=body)


def _class_page(result: Scores) -> str:
    state = "Complete" if result.is_complete else "Incomplete"
    counts = f"{len(result.games):,} games, {len(result.forfeits):,} forfeited"
    standings = tables.standings(result)
    # A phone has room for the two columns that decide the rank.
    margin = standings[0].index("Margin")
    for row in standings:
        row.insert(standings[0].index("Points") + 1, row.pop(margin))
    forfeits = {forfeit.game: forfeit for forfeit in result.forfeits}
    parts = [
        f"<p>{state}: {counts}. Seed {result.seed}.</p>",
        *(f"<p><b>{html_text(remark)}</b></p>" for remark in tables.remarks(result)),
        *(
            f'<h2>{title}</h2><div class="wide">{html_table(table, tables.NAME_COLUMNS)}</div>'
            for title, table in (
                ("Standings", standings),
                ("Cross table", tables.cross_table(result)),
            )
        ),
        f"<h2>Rules</h2>{rules_list(result)}",
        f"<h2>Forfeits</h2>{''.join(_forfeits(result)) or '<p>None.</p>'}",
        '<h2>Games</h2><input type="search" placeholder="Find a bot" aria-label="Find a bot">',
        GAMES_HEADING,
    ]
    for index in progress_bar(range(len(result.games)), desc="Replays", unit="game"):
        forfeit = forfeits.get(index)
        why = f"<p>It {_public_reason(forfeit)}.</p>" if forfeit else ""
        parts.append(game_line(result, index, forfeit, why, {}))
    return page("Othello tournament", "\n".join(parts))


def rules_list(result: Scores) -> str:
    """Return the rules, as HTML."""
    return f"<ul>{''.join(f'<li>{rule}</li>' for rule in _rules(result))}</ul>"


def _rules(result: Scores) -> Iterator[str]:
    # A result that an earlier release stored has no settings.
    if settings := result.settings:
        winner = "fewer" if settings["fewest_wins"] else "more"
        yield f"The board is {settings['rows']}x{settings['cols']}, and {winner} discs win."
        opponents = ", ".join(map(html_text, settings["against"]))
        pairs = f"each fixed opponent ({opponents})" if opponents else "every other"
        yield f"Each bot plays {settings['games']:,} games with {pairs}."
        yield "Each opening is played once with each colour."
        limits = [words.format(settings[name]) for name, words in _LIMITS.items() if settings[name]]
        yield f"The limits: {', '.join(limits)}."
        if opponents:
            yield "A game that a fixed opponent forfeits earns nothing."
    yield "A win is 1 point, and a draw 0.5. The sum of the disc margins breaks ties."
    yield (
        "A bot that goes over a limit, raises an error, exits or makes an illegal move forfeits "
        "that game, by as many discs as the board has squares."
    )
    yield "A bot that never places a disc earns nothing."


def _forfeits(result: Scores) -> Iterator[str]:
    games = defaultdict(list)
    for forfeit in result.forfeits:
        games[forfeit.name, _public_reason(forfeit)].append(forfeit.game + 1)
    for (name, reason), numbers in sorted(games.items()):
        links = ", ".join(f'<a href="#game-{number}">{number}</a>' for number in numbers)
        yield f"<p><b>{html_text(name)}</b> {reason}: game{'s' * (len(numbers) > 1)} {links}.</p>"


def _public_reason(forfeit: Forfeit) -> str:
    """Return a reason without the details, which may quote a path, an ID or a student's code."""
    # Roundel's own words name an illegal move.
    if forfeit.reason.startswith("made an illegal move: "):
        return html_text(tables.gist(forfeit))
    return html_text(re.split(": |, as | \\(", forfeit.reason)[0])


def game_line(
    result: Scores, index: int, forfeit: Forfeit | None, notes: str, aliases: Mapping[str, str]
) -> str:
    """Return a line that unfolds to a replay and the `notes`. Some bots may go by `aliases`."""
    game = result.games[index]
    board, names, sides = game.board(), [game.black or "", game.white or ""], []
    black, white = (aliases.get(name, name) for name in names)
    for name, shown in zip(names, (black, white), strict=True):
        seconds = None if name in aliases else result.seconds.get(name, {}).get(index)
        time = "" if seconds is None else f" <small>{seconds:.2f} s</small>"
        sides.append(f"<span><bdi>{html_text(shown)}</bdi>{time}</span>")
    if forfeit:
        loser = html_text(aliases.get(forfeit.name, forfeit.name))
        ending = f'<span class="forfeit">{loser} forfeits</span>'
    elif outcome := board.outcome():
        ending = f"<span>{outcome.black} &ndash; {outcome.white}</span>"
    else:
        ending = f"<span>{html_text(game.headers.get('Termination', ''))}</span>"
    html = replay(GameRecord(board, black=black, white=white, headers=game.headers))._repr_html_()
    # Packed, a replay takes a tenth of the room.
    packed = base64.b64encode(gzip.compress(html.encode(), 6, mtime=0)).decode()
    return (
        f'<details class="game" id="game-{index + 1}">'
        f"<summary><span>{index + 1}</span>{''.join(sides)}{ending}</summary>"
        f'<div data-replay="{packed}"></div>{_moves(game)}{notes}</details>'
    )


def _moves(game: GameRecord) -> str:
    """Return a game's transcript, with the opening marked."""
    moves = [move.notation for move in placed_moves(game.board())]
    if not (given := given_moves(game)):
        return f"<code>{''.join(moves)}</code>"
    return (
        f"<code><mark>{''.join(moves[:given])}</mark>{''.join(moves[given:])}</code>"
        f"<small>The marked moves, up to move {given}, were given.</small>"
    )
