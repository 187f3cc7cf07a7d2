"""`roundel solve`: the best move and exact score of positions."""

from __future__ import annotations

import argparse
import warnings
from collections.abc import Callable
from functools import partial

from tqdm import tqdm

from roundel._cli._arguments import add_encoding, add_threads, make_engine, seconds, whole_number
from roundel._cli._files import read_positions
from roundel._engine.reach import MAX_DEPTH, MAX_EXACT_EMPTIES, empties_on
from roundel._engine.search import Analysis, Engine
from roundel._native import OthelloBoard
from roundel._othello.games import count_empty_squares
from roundel._support.terminal import format_score, progress_bar
from roundel.records import Problem

_ROW = "{:>3}  {:7}  {:>5}  {:4}  {:>5}  {:>5}  {:>14}  {:>7}  {}"
_HEADINGS = ("#", "To move", "Empty", "Move", "Score", "Depth", "Nodes", "Seconds", "Line")
_OUTCOMES: dict[float, str] = {1: "win", 0: "draw", -1: "loss"}

_DETAILS = """
Scores are discs for the side to move. They are exact, unless --depth or --time cuts the search
short. An estimate is shown with a decimal point. A position needs one of those limits if it has
more than 40 empty squares, or more than 20 to 28 on other boards.

A game stands for its last position. There is a warning if a problem file gives a score that is not
the proven one.
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the command's arguments."""
    parser.add_argument(
        "source",
        nargs="+",
        metavar="POSITION",
        help="64 of X, O and - with the side to move; FEN; a diagram; a transcript; files, "
        "folders or patterns of problems or games; or - for standard input",
    )
    parser.add_argument("--all", action="store_true", help="score every move, not just the best")
    parser.add_argument(
        "--depth",
        type=whole_number(1, MAX_DEPTH),
        metavar="N",
        help="look at most this many moves ahead",
    )
    parser.add_argument(
        "--time", type=seconds, metavar="SECONDS", help="spend at most this on each position"
    )
    add_threads(parser)
    parser.add_argument(
        "--wld", action="store_true", help="prove only a win, a loss or a draw, which is quicker"
    )
    add_encoding(parser)
    parser.epilog = _DETAILS


def run(arguments: argparse.Namespace) -> None:
    """Print a row for each position as soon as it is solved."""
    if arguments.wld and (arguments.all or arguments.depth or arguments.time):
        raise argparse.ArgumentError(None, "--wld cannot be used with --all, --depth or --time")
    engine, problems = make_engine(arguments), read_positions(arguments.source, arguments.encoding)
    if not arguments.depth and not arguments.time:
        _check_solvable(problems)
    describe = _outcome if arguments.wld else _score
    print(_ROW.format(*_HEADINGS), flush=True)
    with progress_bar(problems, desc="Solving", unit="position") as bar:
        for number, problem in enumerate(bar, 1):
            found = _analyse(engine, problem.board, arguments, partial(_show, bar, describe))
            with bar.external_write_mode():
                for analysis in found:
                    print(_row(number, problem.board, analysis, describe(analysis)), flush=True)
                _compare_with_the_file(number, problem, found, signs_only=arguments.wld)


def _check_solvable(problems: list[Problem]) -> None:
    for number, (board, _) in enumerate(problems, 1):
        most = empties_on(board, MAX_EXACT_EMPTIES)
        if (empty := count_empty_squares(board)) > most and not board.outcome():
            raise ValueError(
                f"position {number} has {empty} empty squares, and at most {most} "
                "can be solved: give --time or --depth for an estimate"
            )


def _analyse(
    engine: Engine,
    board: OthelloBoard,
    arguments: argparse.Namespace,
    progress: Callable[[Analysis], object],
) -> list[Analysis]:
    if arguments.wld:
        return [engine.solve_outcome(board, progress=progress)]
    limits = {"depth": arguments.depth or MAX_DEPTH, "time": arguments.time}
    if arguments.all and not board.is_finished():
        return engine.score_moves(board, **limits)
    return [engine.search(board, **limits, progress=progress)]


def _show(bar: tqdm[Problem], describe: Callable[[Analysis], str], analysis: Analysis) -> None:
    bar.set_postfix_str(f"{_move(analysis)} {describe(analysis)} at depth {analysis.depth}")


def _score(analysis: Analysis) -> str:
    return format_score(analysis.score, analysis.exact)


def _outcome(analysis: Analysis) -> str:
    return _OUTCOMES[analysis.score] + ("" if analysis.exact else "?")


def _move(analysis: Analysis) -> str:
    return analysis.move.notation if analysis.move else "none"


def _row(number: int, board: OthelloBoard, analysis: Analysis, score: str) -> str:
    return _ROW.format(
        number,
        str(board.current_player),
        count_empty_squares(board),
        _move(analysis),
        score,
        "exact" if analysis.exact else analysis.depth,
        f"{analysis.nodes:,}",
        f"{analysis.seconds:.2f}",
        " ".join(move.notation for move in analysis.line),
    ).rstrip()


def _compare_with_the_file(
    number: int, problem: Problem, found: list[Analysis], *, signs_only: bool
) -> None:
    proven = {analysis.move: analysis.score for analysis in found if analysis.exact}
    for move, stated in problem.scores.items():
        claim = (stated > 0) - (stated < 0) if signs_only else stated
        beats_the_best = found[0].exact and claim > found[0].score
        if beats_the_best or proven.get(move, claim) != claim:
            message = f"position {number}: the file's {stated:+} for {move.notation} is wrong"
            warnings.warn(message, stacklevel=1)
