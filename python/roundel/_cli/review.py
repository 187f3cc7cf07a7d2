"""`roundel review`: what each move of a game lost."""

import argparse
import os
import sys
import warnings
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from roundel import svg
from roundel._cli import _performance
from roundel._cli._arguments import (
    add_encoding,
    add_skip_errors,
    add_threads,
    as_bad_usage,
    make_engine,
    whole_number,
)
from roundel._cli._files import (
    add_force,
    check_outputs,
    files_named,
    is_page,
    output_path,
    sources_apart_from,
)
from roundel._cli._filters import add_filters, filtered, has_filters
from roundel._engine import reach
from roundel._engine.review import MAX_GIVEN, Review
from roundel._engine.review import review as review_game
from roundel._engine.review.report import add_to_tree, as_page
from roundel._native import GameRecord
from roundel._othello.games import as_record, forfeiter, pick_game, placed_moves
from roundel._support.files import write_text
from roundel._support.terminal import report
from roundel.records import GameTree
from roundel.records._given import distinct_in
from roundel.records._reading import Reader, sources_at
from roundel.records._saving import Sitting
from roundel.records._sources import sources_in_standard_input
from roundel.records._writing import files_written, save_games
from roundel.study._filters import games_of

_Game = GameRecord | GameTree


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the command's arguments."""
    parser.add_argument(
        "source",
        nargs="+",
        metavar="GAME",
        help="a transcript, files, folders or patterns of games, or - for standard input",
    )
    which = parser.add_mutually_exclusive_group()
    which.add_argument(
        "--game",
        type=whole_number(1, 10**9),
        metavar="N",
        help="which of the games (default: 1, or all that the filters keep)",
    )
    which.add_argument("--all", action="store_true", help="every game, with a row for each side")
    which.add_argument("--last", type=whole_number(1, 10**9), metavar="N", help="the last N games")
    parser.add_argument(
        "--given",
        type=whole_number(0, MAX_GIVEN),
        metavar="N",
        help="the first N moves were imposed (default: as an XOT or a tournament's game says)",
    )
    parser.add_argument(
        "--depth",
        type=whole_number(1, reach.MAX_DEPTH),
        metavar="N",
        help=f"how many moves ahead to look (default: {reach.DEFAULT_DEPTH}, less on other boards)",
    )
    parser.add_argument(
        "--exact-empties",
        type=whole_number(0, reach.MAX_EXACT_EMPTIES),
        metavar="N",
        help="solve positions with at most this many empty squares "
        f"(default: {reach.EXACT_EMPTIES}, fewer on other boards)",
    )
    add_threads(parser)
    add_encoding(parser)
    add_filters(parser, "review every game of this player, with a row for each")
    parser.add_argument(
        "--save",
        type=output_path,
        metavar="FILE",
        help="write the games with scores, comments and better lines, as .sgf or .pgn, "
        "a page to print, as .html, or one game's numbered diagram, as .svg",
    )
    add_force(parser)
    add_skip_errors(parser)
    parser.epilog = (
        "With --all, --last or a filter, each game is summed up in a row, under the number that "
        "--game takes. A game that is in several files counts once, with the notes of the first. "
        "Saving games keeps people's notes and replaces those of an earlier review. "
        "Games that are saved to their own file go back in their places, and its other games stay. "
        "Ctrl-C saves the games that are done."
    )


def run(arguments: argparse.Namespace) -> None:
    """Print the review. Ctrl-C still saves the games that were finished."""
    judge_game = partial(
        review_game,
        depth=arguments.depth,
        exact_empties=arguments.exact_empties,
        given=arguments.given,
        engine=make_engine(arguments),
        progress=True,
    )
    if path := arguments.save:
        with as_bad_usage():
            check_outputs([path] if _is_for_paper(path) else files_written(path))
    has_rows = arguments.all or arguments.last or (has_filters(arguments) and not arguments.game)
    player, games = _several_games(arguments) if has_rows else (None, _one_game(arguments))
    if path and _is_diagram(path) and len(games) > 1:
        raise argparse.ArgumentError(None, "a diagram is of one game: choose it with --game")
    done: list[tuple[_Game, Review]] = []

    def reviews() -> Iterator[Review]:
        for game in games.values():
            review = judge_game(game)
            if arguments.save:
                done.append((game, review))
            yield review

    try:
        if has_rows:
            _performance.print_rows(reviews(), list(games), player)
        else:
            print(*reviews())
    finally:
        if done:
            _save(done, arguments)


def _save(done: list[tuple[_Game, Review]], arguments: argparse.Namespace) -> None:
    """Put the games back if they came from the output, which is otherwise written anew."""
    path, trees = arguments.save, []
    if is_page(path):
        return write_text(path, as_page([review for _, review in done]), arguments.on_backup)
    if _is_diagram(path):
        return write_text(path, svg.game(done[0][0]), arguments.on_backup)
    for game, review in done:
        add_to_tree(review.moves, review.decisive, tree := GameTree(game))
        trees.append(tree)
    if os.path.realpath(path) in trees[0]._places():
        sitting = Sitting(keeps_copies=bool(arguments.on_backup), encoding=arguments.encoding)
        report(f"saved to {path}{sitting.save(path, trees)}")
    else:
        save_games(path, trees, on_backup=arguments.on_backup)


def _is_diagram(path: Path) -> bool:
    return path.suffix.lower() == ".svg"


def _is_for_paper(path: Path) -> bool:
    return is_page(path) or _is_diagram(path)


def _several_games(arguments: argparse.Namespace) -> tuple[str | None, dict[int, _Game]]:
    """Return the player's full name, and the games by the numbers that `--game` takes."""
    name, games = _read(arguments)
    player, numbered = _chosen(games, arguments)
    if not (chosen := dict(deque(numbered, maxlen=arguments.last))):
        raise ValueError(f"{name} holds no games")
    return player, chosen


def _one_game(arguments: argparse.Namespace) -> dict[int, _Game]:
    name, games = _read(arguments)
    if not has_filters(arguments):
        game, has_more = pick_game(games, arguments.game or 1, name)
    elif arguments.game in (chosen := dict(_chosen(games, arguments)[1])):
        game, has_more = chosen[arguments.game], False
    else:
        whose = "that the filters keep" if arguments.player is None else "of that player"
        raise ValueError(f"{name} has no game {arguments.game} {whose}")
    if has_more and arguments.game is None:
        warnings.warn(
            f"{name} holds several games: this is the first; see --game or --all", stacklevel=1
        )
    record = as_record(game)
    if not placed_moves(record.board()) and not forfeiter(record):
        raise ValueError("the game has no moves to review")
    return {1: game}


def _read(arguments: argparse.Namespace) -> tuple[str, Iterator[_Game]]:
    name, encoding = " ".join(arguments.source), arguments.encoding
    if name == "-" and arguments.save and _is_standard_input(arguments.save):
        name, sources = str(arguments.save), sources_at(arguments.save)
    elif name == "-":
        name = "standard input"
        sources = sources_in_standard_input()
    elif files := files_named(arguments.source):
        sources = sources_apart_from(files, [arguments.save] if arguments.save else [])
    else:
        return "the transcript", iter([GameTree(name)])
    is_saved = bool(arguments.save) and not _is_for_paper(arguments.save)
    reader = Reader(encoding=encoding, on_error=arguments.on_error, for_copying=is_saved)
    return name, distinct_in(sources, reader.annotated_games if is_saved else reader.games)


def _is_standard_input(path: Path) -> bool:
    with suppress(OSError):
        return path.is_file() and os.path.samestat(os.fstat(sys.stdin.fileno()), path.stat())
    return False


def _chosen(
    games: Iterable[_Game], arguments: argparse.Namespace
) -> tuple[str | None, Iterable[tuple[int, _Game]]]:
    if arguments.player is None:
        return None, filtered(games, arguments)
    player, own = games_of(arguments.player, filtered(games, arguments))
    return player, own.items()
