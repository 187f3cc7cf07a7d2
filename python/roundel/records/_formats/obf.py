"""Problem files: OBF has a position a line, with the exact scores of its moves."""

import re
import reprlib
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from roundel._native import OthelloBoard, OthelloMove, holds_position
from roundel._support.checks import check_board, check_integer
from roundel._support.encodings import narrow
from roundel.records._entries import Failure, NoGamesError, Notice, Unread, attempt
from roundel.records._formats.leftovers import passed_over
from roundel.records._formats.lines import logical_lines
from roundel.records._formats.transcripts import is_game

_COMMENT = re.compile(r"[%#].*|//.*")
_SCORE = re.compile(r"([a-h][1-8]|pa|ps|pass|--)\s*:\s*([+-]?\d{1,3})")
# What some files have after their last move.
_END_MARKER = ("--", "-127")


class Problem(NamedTuple):
    """A position, and for each move that the file scores, the final margin of the side to move."""

    board: OthelloBoard
    scores: dict[OthelloMove, int]


Problem.__module__ = "roundel.records"


def read(text: str) -> Iterator[Problem | Failure | Notice | Unread]:
    """Yield each problem of a text. Titles may come before the first, and around diagrams."""
    has_title = has_problems = has_layouts = False
    above: list[Notice | Unread] = []
    for number, line, is_layout in logical_lines(text):
        content = _COMMENT.sub("", narrow(line)).strip().strip("\ufeff\x1a")
        is_expected = has_problems and (not has_layouts or is_game(content))
        is_position = holds_position(content) if is_layout else _looks_like_a_position(content)
        if content and (is_expected or is_position):
            has_problems, has_layouts = True, has_layouts or is_layout
            yield from above
            above.clear()
            yield attempt(_parse, number, content)
        elif content:
            has_title = True
            if not above:
                above += passed_over(number, content)
    if has_title and not has_problems:
        raise NoGamesError("it holds no problems: each is 64 of X, O and -, and the side to move")


def _looks_like_a_position(text: str) -> bool:
    signs = re.findall(r"[-.*xo0bw]", text[:80].lower())
    return len(set(signs)) > 1 and len(signs) > max(7, len(text[:80]) / 2)


def _parse(text: str) -> Problem:
    position, *items = text.split(";")
    if ":" in position:
        raise ValueError('a ";" must come between the position and the scores')
    problem = Problem(OthelloBoard.from_obf(position), {})
    for item in filter(None, map(str.strip, items)):
        scored = _SCORE.fullmatch(item.lower())
        if scored and scored.groups() == _END_MARKER:
            continue
        if not scored or abs(int(scored[2])) > 64:
            raise ValueError(f"{reprlib.repr(item)} is not a move and its score, such as A2:+38")
        move = OthelloMove(scored[1]) if scored[1][1].isdigit() else OthelloMove.PASS
        if move in problem.scores:
            raise ValueError(f"{move.notation} has two scores")
        problem.board.copy().apply_move(move)
        problem.scores[move] = int(scored[2])
    return problem


def write(problem: Problem) -> str:
    """Return a problem as one line, with the best move first."""
    if not isinstance(problem, Problem):
        raise TypeError(f"a problem must be a Problem, not {type(problem).__name__}")
    if not isinstance(problem.scores, Mapping):
        raise TypeError(f"scores must be a mapping, not {type(problem.scores).__name__}")
    position = check_board(problem.board).to_obf()
    items = []
    for move, score in problem.scores.items():
        name = "PA" if OthelloMove(move).is_pass else OthelloMove(move).notation.upper()
        items.append((check_integer("a score", score, -64, 64), name))
    items.sort(key=lambda item: -item[0])
    line = f"{position};" + "".join(f" {name}:{score:+};" for score, name in items)
    # Reading it refuses a move that is not possible, or that is scored twice.
    _parse(line)
    return line + "\n"
