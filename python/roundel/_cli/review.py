"""`roundel review`: what each move of a game lost."""

import argparse
import sys
import warnings

from roundel._cli._arguments import (
    add_encoding,
    add_threads,
    files_named,
    make_engine,
    whole_number,
)
from roundel._engine.review import judge
from roundel._native import OthelloBoard
from roundel._othello.games import pick_game
from roundel.records import GameRecord, parse_games, read_games


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the command's arguments."""
    parser.add_argument(
        "source",
        nargs="+",
        metavar="GAME",
        help="a transcript, files, folders or patterns of games, or - for standard input",
    )
    parser.add_argument(
        "--game",
        type=whole_number(1, 10**9),
        metavar="N",
        help="which of a file's games (default: 1)",
    )
    parser.add_argument(
        "--depth",
        type=whole_number(1, judge.MAX_DEPTH),
        default=judge.DEFAULT_DEPTH,
        metavar="N",
        help="how many moves ahead to look (default: %(default)s)",
    )
    parser.add_argument(
        "--exact-empties",
        type=whole_number(0, judge.MAX_EXACT_EMPTIES),
        default=judge.DEFAULT_EXACT_EMPTIES,
        metavar="N",
        help="solve positions with at most this many empty squares (default: %(default)s)",
    )
    add_threads(parser)
    add_encoding(parser)


def run(arguments: argparse.Namespace) -> None:
    """Print the review."""
    engine = make_engine(arguments)
    game = _read_game(arguments.source, arguments.game, arguments.encoding)
    review = judge.review(
        game,
        depth=arguments.depth,
        exact_empties=arguments.exact_empties,
        engine=engine,
        progress=sys.stderr.isatty(),
    )
    if not review.moves and not review.forfeited_by:
        raise ValueError("the game has no moves to review")
    print(review)


def _read_game(words: list[str], number: int | None, encoding: str | None) -> GameRecord:
    source = " ".join(words)
    if source == "-":
        name, games = "standard input", parse_games(sys.stdin.buffer.read(), encoding=encoding)
    elif files := files_named(words):
        name, games = source, read_games(files, encoding=encoding)
    else:
        name, games = "the transcript", iter([GameRecord(OthelloBoard.from_transcript(source))])
    game, has_more = pick_game(games, number or 1, name)
    if has_more and number is None:
        warnings.warn(f"{name} holds several games: this is the first; see --game", stacklevel=1)
    return game
