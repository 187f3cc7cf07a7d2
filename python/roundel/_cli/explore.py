"""`roundel explore`: what was played from a position, and how those games ended."""

import argparse
import sys
from itertools import starmap, takewhile

from roundel._cli._arguments import add_encoding, add_skip_errors, whole_number
from roundel._cli._positions import read_position
from roundel._engine.book.book import standard_moves
from roundel._native import OthelloBoard
from roundel._support.terminal import format_score, printable
from roundel.records import read_games
from roundel.records._paths import names_a_file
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
    games = read_games(paths, on_error=arguments.on_error, encoding=arguments.encoding)
    base = Database(games, progress=sys.stderr.isatty())
    if not base:
        raise ValueError("there are no games to explore")
    found = base._find(board, arguments.player)
    if name := opening_name(board):
        print(f"Opening: {name}.")
    whose = "" if arguments.player is None else f" and were played by {printable(arguments.player)}"
    print(f"{len(found):,} of {len(base):,} games reached this position{whose}.")
    _print_moves(base, board, arguments.player)
    _print_book(board)
    if found and arguments.games:
        last = GameTable(starmap(base._core.record, found[-arguments.games :]))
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
