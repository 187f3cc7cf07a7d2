"""`roundel explore`: what was played from a position, and how those games ended."""

import argparse
from itertools import takewhile
from pathlib import Path

from roundel._cli._arguments import add_encoding, add_skip_errors, whole_number
from roundel._cli._files import read_position
from roundel._cli._filters import add_filters, filtered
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
    add_filters(parser, "keep the games of this player")
    parser.add_argument(
        "--games",
        type=whole_number(0, 10**9),
        default=0,
        metavar="N",
        help="also list the last N games that reached the position",
    )
    add_skip_errors(parser)
    add_encoding(parser)
    parser.epilog = (
        "A position is the same however it is turned or reached. A game that is in several files "
        "counts once. Only games on the standard board can be explored."
    )


def run(arguments: argparse.Namespace) -> None:
    """Print the opening's name, the moves, the book's scores, and the games that were asked for."""
    first, *words = arguments.source
    paths = [first, *takewhile(names_a_file, words)]
    board = read_position(" ".join(arguments.source[len(paths) :])).board
    reader = Reader(
        on_error=arguments.on_error, encoding=arguments.encoding, standard_for="the database"
    )
    records = distinct_records([Path(as_path(path)) for path in paths], reader)
    base = Database(game for _, game in filtered(records, arguments))
    if not base:
        raise ValueError("there are no games to explore")
    player = None if arguments.player is None else base._full_name(arguments.player)
    count, games = base._last_games(board, player, arguments.games)
    if name := opening_name(board):
        print(f"Opening: {name}.")
    whose = "" if player is None else f" and were played by {printable(player)}"
    print(f"{count:,} of {len(base):,} games reached this position{whose}.")
    _print_moves(base, board, player)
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
