"""A page for each student, with nothing of a classmate's."""

import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from roundel._othello.games import given_moves
from roundel._othello.values import Player
from roundel._support.files import OnBackup, write_text
from roundel._support.terminal import progress_bar
from roundel._tournament.gradebook import GAMES_HEADING, game_line, page, rules_list
from roundel._tournament.schedule import seed_for
from roundel._tournament.scores import Forfeit, Scores, Standing
from roundel._tournament.tables import html_lines, html_text, remarks_on_run
from roundel.svg import board as draw_board

_CLASSMATE = "a classmate"
_MAX_NAME = 50
_POSITION_PIXELS = 280
# Windows takes these for devices, whatever follows the dot.
_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)


def check_folder(folder: Path) -> None:
    """Find out now whether the pages can go there, and not after an hour of games."""
    if not next(each for each in (folder, *folder.parents) if each.exists()).is_dir():
        raise NotADirectoryError(f"cannot write the feedback into {folder}: it is no folder")


def write(result: Scores, folder: Path, on_backup: OnBackup = None) -> None:
    """Write the pages. Each file is named after its student, and after the ID if there is one."""
    check_folder(folder)
    folder.mkdir(parents=True, exist_ok=True)
    stems = {row.name: _file_stem(result, row.name) for row in result.standings}
    used: set[str] = set()
    # In the order of the names, a student gets the same file whatever the marks.
    rows = sorted(result.standings, key=lambda row: row.name)
    for row in progress_bar(rows, desc="Feedback", unit="page"):
        stem = stems[row.name]
        while stem.casefold() in used:
            stem += "_"
        used.add(stem.casefold())
        title = f"Othello: {row.name}"
        write_text(folder / f"{stem}.html", page(title, "".join(_body(result, row))), on_backup)


def _file_stem(result: Scores, name: str) -> str:
    hand_in = result.hand_ins.get(name)
    words = [name[:_MAX_NAME], hand_in["id"][-_MAX_NAME // 2 :] if hand_in else ""]
    stem = re.sub(r"[^\w-]+", "_", " ".join(words)).strip("_-") or "student"
    return f"{stem}_" if _DEVICE.fullmatch(stem) else stem


def _body(result: Scores, row: Standing) -> Iterator[str]:
    counts = f"{row.wins} won, {row.draws} drawn, {row.losses} lost ({row.forfeits} by forfeit)"
    total = row.wins + row.draws + row.losses
    yield f"<p><b>{row.points:g} of {total} points</b>: {counts}.</p>"
    yield from (f"<p><b>{html_text(remark)}</b></p>" for remark in remarks_on_run(result))
    yield from _graded_files(result, row.name)
    games = [
        index for index, game in enumerate(result.games) if row.name in (game.black, game.white)
    ]
    forfeits = {forfeit.game: forfeit for forfeit in result.forfeits}
    if errors := [forfeit for forfeit in result.forfeits if forfeit.name == row.name]:
        yield "<h2>Errors</h2>"
        for forfeit in errors:
            yield _error(result, forfeit, is_open=forfeit is errors[0])
    yield "<h2>Games</h2>"
    yield GAMES_HEADING
    classmates = {other.name for other in result.standings} - {row.name}
    for index in games:
        printed = result.prints[row.name].get(index)
        notes = f"<p>Your bot printed:</p>{html_lines(printed)}" if printed else ""
        notes += _command(result, row.name, index)
        aliases = dict.fromkeys(classmates, _CLASSMATE)
        yield game_line(result, index, forfeits.get(index), notes, aliases)
    yield f"<h2>Rules</h2>{rules_list(result)}"


def _graded_files(result: Scores, name: str) -> Iterator[str]:
    if not (hand_in := result.hand_ins.get(name)):
        return
    yield "<h2>What was graded</h2>"
    if hand_in["late"]:
        yield "<p>The course system marks this hand-in as late.</p>"
    for file, digest in hand_in["files"].items():
        yield f"<p><b>{html_text(file)}</b><br><small>SHA-256 {digest}</small></p>"
    if not hand_in["files"]:
        yield "<p>No file could be graded.</p>"
    yield from (f"<p>Left out: {html_text(note)}</p>" for note in hand_in["left_out"])


def _error(result: Scores, forfeit: Forfeit, *, is_open: bool) -> str:
    number, board = forfeit.game + 1, result.games[forfeit.game].board()
    return (
        f"<details{' open' * is_open}>"
        f"<summary>Game {number}: your bot {html_text(forfeit.reason)}</summary>"
        f"{draw_board(board, size=_POSITION_PIXELS)}"
        f"<p>The position after <code>{board.to_transcript() or 'no moves'}</code>. "
        f'<a href="#game-{number}">Replay the game</a></p>'
        f"{html_lines(forfeit.traceback)}{_command(result, forfeit.name, forfeit.game)}</details>"
    )


def _command(result: Scores, name: str, index: int) -> str:
    """Return the command that gives a hand-in the turns, the limits and the luck of a game."""
    if not (hand_in := result.hand_ins.get(name)):
        return ""
    game, settings = result.games[index], result.settings
    board, side = game.board(), Player.BLACK if game.black == name else Player.WHITE
    options = {
        "side": side.name.lower(),
        "moves": board.to_transcript(),
        "given": given_moves(game),
        "seed": str(seed_for(result.seed, int(game.headers["Round"]) - 1, side)),
        "size": (board.rows, board.cols) != (8, 8) and f"{board.rows}x{board.cols}",
        **{
            option.replace("_", "-"): settings[option]
            for option in ("time_per_move", "time_per_game", "time_to_load", "memory_mb")
        },
        "adapter": settings["adapter"],
        "course": settings["course"],
    }
    words = ["roundel", "repeat", hand_in["source"], *["--fewest-wins"] * board.fewest_wins]
    words += [f"--{option}={value}" for option, value in options.items() if value]
    return (
        "<p>To repeat it, run this in the folder with your hand-in:</p>"
        f'<pre class="command">{html_text(shlex.join(words))}</pre>'
    )
