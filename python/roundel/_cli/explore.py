"""`roundel explore`: what was played from a position, and how those games ended."""

import argparse
from itertools import takewhile
from pathlib import Path

from roundel._cli._arguments import add_encoding, add_skip_errors, whole_number
from roundel._cli._files import read_position
from roundel._engine.book import standard_moves
from roundel._native import OthelloBoard
from roundel._support.terminal import format_score, printable
from roundel.records._given import as_path, distinct_records, names_a_file
from roundel.records._reading import Reader
from roundel.study import Database, GameTable, opening_name


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the command's arguments."""
    parser.add_argument(
        "source",
        nargs="+",
        metavar="GAMES",
        help="files, folders or patterns of games, and then a transcript or a position to ask "
        "about (default: the start)",
    )
    parser.add_argument("--player", metavar="NAME", help="keep the games of this player")
    parser.add_argument("--event", metavar="TEXT", help="keep the events with this in their name")
    year = whole_number(0, 9999)
    parser.add_argument("--since", type=year, metavar="YEAR", help="keep this year and later ones")
    parser.add_argument(
        "--until", type=year, metavar="YEAR", help="keep this year and earlier ones"
    )
    parser.add_argument(
        "--no-programs",
        dest="programs",
        action="store_false",
        help='leave out the games of programs, which WTHOR names as "Name (author)"',
    )
    parser.add_argument(
        "--games",
        type=whole_number(0, 10**9),
        default=0,
        metavar="N",
        help="also list the last N games that reached the position",
    )
    add_skip_errors(parser)
    add_encoding(parser)


def run(arguments: argparse.Namespace) -> None:
    """Print the opening's name, the moves, the book's scores, and the games that were asked for."""
    first, *words = arguments.source
    paths = [first, *takewhile(names_a_file, words)]
    board = read_position(" ".join(arguments.source[len(paths) :])).board
    reader = Reader(
        on_error=arguments.on_error, encoding=arguments.encoding, standard_for="the database"
    )
    base = Database(distinct_records([Path(as_path(path)) for path in paths], reader))
    base = base.where(
        event=arguments.event,
        since=arguments.since,
        until=arguments.until,
        programs=arguments.programs,
    )
    if not base:
        raise ValueError("there are no games to explore")
    count, games = base._last_games(board, arguments.player, arguments.games)
    if name := opening_name(board):
        print(f"Opening: {name}.")
    whose = "" if arguments.player is None else f" and were played by {printable(arguments.player)}"
    print(f"{count:,} of {len(base):,} games reached this position{whose}.")
    _print_moves(base, board, arguments.player)
    _print_book(board)
    if games:
        last = GameTable(games)
        last._shown = len(last)
        print(f"\n{last}")


def _print_moves(base: Database, board: OthelloBoard, player: str | None) -> None:
    if moves := base.moves(board, player=player):
        side = board.current_player
        mover = side if player is None else f"{printable(player)} as {side}"
        print(f"\nThe moves and results of {mover}:\n{moves}")


def _print_book(board: OthelloBoard) -> None:
    if moves := standard_moves(board):
        scores = (f"{move.notation} {format_score(score, exact=False)}" for move, score in moves)
        print(f"\nThe book's scores for {board.current_player}: {', '.join(scores)}.")
