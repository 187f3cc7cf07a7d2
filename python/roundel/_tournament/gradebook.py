"""A tournament's standings as a file: a spreadsheet, or one page with all the games."""

from __future__ import annotations

import base64
import dataclasses
import gzip
import os
from collections.abc import Callable, Iterator
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import TYPE_CHECKING

from roundel._support.files import replacing
from roundel._support.progress import progress_bar
from roundel._tournament import tables
from roundel._tournament.tables import html_text
from roundel.notebook import replay
from roundel.records._formats.csv import text_cell

if TYPE_CHECKING:
    from roundel._tournament.results import Forfeit, TournamentResult

_Writer = Callable[["TournamentResult"], str]


def write(result: TournamentResult, path: str | os.PathLike[str]) -> None:
    """Write the file whole, in the format that its suffix names."""
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"path must be a string or a path, not {type(path).__name__}")
    path = Path(os.path.expanduser(path))
    writer = writer_for(path)
    with replacing(path) as file:
        file.write(writer(result).encode())


def writer_for(path: Path) -> _Writer:
    """Return what makes the text of this file."""
    writers = {".csv": _csv, ".html": _page, ".htm": _page}
    if path.suffix.lower() not in writers:
        raise ValueError(f"the path of the standings must end in .csv or .html, not {path.name!r}")
    return writers[path.suffix.lower()]


def _csv(result: TournamentResult) -> str:
    def cell(value: object) -> str:
        return text_cell(value) if isinstance(value, str | None) else str(value)

    names = [field.name for field in dataclasses.fields(result.standings[0])]
    rows = [names, *map(dataclasses.astuple, result.standings)]
    return "".join(",".join(map(cell, row)) + "\n" for row in rows)


def _page(result: TournamentResult) -> str:
    page = Template(files("roundel._tournament").joinpath("page.html").read_text(encoding="utf-8"))
    standings, cross_table = tables.html_tables(result)
    return page.substitute(
        summary=f"{len(result.games):,} games, {len(result.forfeits):,} forfeited. "
        f"Seed {result.seed}.",
        standings=standings,
        cross_table=cross_table,
        notes=tables.html_notes(result) or "<p>None.</p>",
        games="\n".join(_games(result)),
    )


def _games(result: TournamentResult) -> Iterator[str]:
    forfeits = {forfeit.game: forfeit for forfeit in result.forfeits}
    indices = range(len(result.games))
    for index in progress_bar(indices, desc="Replays", unit="game", disable=None):
        yield _game(result, index, forfeits.get(index))


def _game(result: TournamentResult, index: int, forfeit: Forfeit | None) -> str:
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
        why = f"<p>It {html_text(forfeit.reason)}</p>{tables.html_traceback(forfeit)}"
    else:
        outcome = board.outcome()
        ending, why = f"<span>{outcome.black} &ndash; {outcome.white}</span>" if outcome else "", ""
    html = replay(game)._repr_html_()
    packed = base64.b64encode(gzip.compress(html.encode(), 6, mtime=0)).decode()
    return (
        f'<details class="game"><summary><span>{index + 1}</span>{"".join(sides)}{ending}</summary>'
        f'<div data-replay="{packed}"></div>{why}<code>{board.to_transcript()}</code></details>'
    )
