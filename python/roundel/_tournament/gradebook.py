"""A tournament's standings as a file: a spreadsheet, or one page with all the games."""

import base64
import dataclasses
import gzip
import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from importlib.resources import files
from pathlib import Path
from string import Template

from roundel._othello.games import placed_moves
from roundel._support.files import check_path, replacing
from roundel._support.terminal import printable, progress_bar
from roundel._tournament import tables
from roundel._tournament.scores import Forfeit, Scores, Standing
from roundel._tournament.tables import html_text
from roundel.notebook import replay
from roundel.records import GameRecord
from roundel.records._formats.csv import text_cell

_Writer = Callable[[Scores], str]
_LIMITS = {
    "time_per_move": "{:g} s for a move",
    "time_per_game": "{:g} s for a game",
    "time_to_load": "{:g} s to load",
    "memory_mb": "{:,} MB of memory",
}


def write(result: Scores, path: str | os.PathLike[str]) -> None:
    """Write the file whole, in the format that its suffix names."""
    path = check_path("path", path)
    writer = writer_for(path)
    with replacing(path) as file:
        file.write(writer(result).encode(errors="backslashreplace"))


def writer_for(path: Path) -> _Writer:
    """Return what makes the text of this file."""
    writers = {".csv": _csv, ".html": _page, ".htm": _page}
    if path.suffix.lower() not in writers:
        raise ValueError(f"the path of the standings must end in .csv or .html, not {path.name!r}")
    return writers[path.suffix.lower()]


def _csv(result: Scores) -> str:
    def cell(value: object) -> str:
        return text_cell(value) if isinstance(value, str | None) else str(value)

    # Each row says it all, so that it stays true when it is copied into another sheet.
    reasons = {forfeit.name: printable(forfeit.reason) for forfeit in reversed(result.forfeits)}
    complete = "yes" if result.is_complete else "no"
    names = [*(field.name for field in dataclasses.fields(Standing)), "reason", "complete", "seed"]
    rows: list[Sequence[object]] = [
        names,
        *(
            [*dataclasses.astuple(row), reasons.get(row.name), complete, result.seed]
            for row in result.standings
        ),
    ]
    return "".join(",".join(map(cell, row)) + "\n" for row in rows)


def _page(result: Scores) -> str:
    page = Template(files("roundel._tournament").joinpath("page.html").read_text(encoding="utf-8"))
    standings, cross_table = tables.html_tables(result)
    state = "Complete" if result.is_complete else "Incomplete"
    counts = f"{len(result.games):,} games, {len(result.forfeits):,} forfeited"
    return page.substitute(
        summary=f"{state}: {counts}. Seed {result.seed}.",
        remarks="".join(f"<p><b>{html_text(each)}</b></p>" for each in tables.remarks(result)),
        standings=standings,
        cross_table=cross_table,
        rules="".join(f"<li>{rule}</li>" for rule in _rules(result)),
        forfeits="".join(_forfeits(result)) or "<p>None.</p>",
        games="\n".join(_games(result)),
    )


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
    """Return a reason without the error's message, which may quote a path or a student's code."""
    return html_text(forfeit.reason.partition(": ")[0])


def _games(result: Scores) -> Iterator[str]:
    forfeits = {forfeit.game: forfeit for forfeit in result.forfeits}
    indices = range(len(result.games))
    for index in progress_bar(indices, desc="Replays", unit="game", disable=None):
        yield _game(result, index, forfeits.get(index))


def _game(result: Scores, index: int, forfeit: Forfeit | None) -> str:
    """Return a line that unfolds to a replay. Packed, a replay takes a tenth of the room."""
    game = result.games[index]
    board = game.board()
    sides = []
    for name in filter(None, (game.black, game.white)):
        seconds = result.seconds.get(name, {}).get(index)
        time = "" if seconds is None else f" <small>{seconds:.2f} s</small>"
        sides.append(f"<span><bdi>{html_text(name)}</bdi>{time}</span>")
    if forfeit:
        ending = f'<span class="forfeit">{html_text(forfeit.name)} forfeits</span>'
        why = f"<p>It {_public_reason(forfeit)}.</p>"
    else:
        outcome = board.outcome()
        ending, why = f"<span>{outcome.black} &ndash; {outcome.white}</span>" if outcome else "", ""
    html = replay(game)._repr_html_()
    packed = base64.b64encode(gzip.compress(html.encode(), 6, mtime=0)).decode()
    return (
        f'<details class="game" id="game-{index + 1}">'
        f"<summary><span>{index + 1}</span>{''.join(sides)}{ending}</summary>"
        f'<div data-replay="{packed}"></div>{why}{_moves(result, game)}</details>'
    )


def _moves(result: Scores, game: GameRecord) -> str:
    """Return a game's transcript, with the opening marked."""
    moves = [move.notation for move in placed_moves(game.board())]
    opening = result.openings[int(game.headers["Round"]) - 1] if result.openings else None
    if opening is None or not (given := len(placed_moves(opening))):
        return f"<code>{''.join(moves)}</code>"
    return (
        f"<code><mark>{''.join(moves[:given])}</mark>{''.join(moves[given:])}</code>"
        f"<small>The marked moves, up to move {given}, were given.</small>"
    )
