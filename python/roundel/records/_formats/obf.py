"""Problem files: OBF has a position a line, with the exact scores of its moves.

The game that a problem came from is JSON in a comment on the line before, which Edax passes over.
"""

import copy
import json
import re
import reprlib
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from roundel._native import GameRecord, OthelloBoard, OthelloMove
from roundel._othello.games import placed_moves, record_from_json, record_to_json
from roundel._support.checks import check_board, check_integer

_SCORE = re.compile(r"([a-p]\d\d?|pa|ps|pass|--)\s*:\s*([+-]?\d{1,3})")
# What some files have after their last move.
_END_MARKER = ("--", "-127")
NOT_GAMES = "it holds problems, not games: read_problems and `roundel solve` take it"
GAME_COMMENT = "% from game: "
# A bracket with which a name could pass for a part of a game in SGF or GGF.
_LIKE_A_PROPERTY = re.compile(r"([A-Za-z] *)\[")


# Stored pickles make a problem as a tuple of these two, so it must stay one.
class _Pair(NamedTuple):
    board: OthelloBoard
    scores: dict[OthelloMove, int]


class Problem(_Pair):
    """A position with the exact scores of its moves. It unpacks as `board, scores`.

    - `board`: the position.
    - `scores`: for each move that is scored, the final margin of the side to move.
    - `game`: the game that the position came from, or None.
    """

    __module__ = "roundel.records"

    game: GameRecord | None = None

    def __new__(
        cls, board: OthelloBoard, scores: dict[OthelloMove, int], game: GameRecord | None = None
    ) -> "Problem":
        """Keep a copy of the board."""
        problem = super().__new__(cls, copy.copy(board), scores)
        problem.game = game
        return problem

    @property
    def board(self) -> OthelloBoard:
        """A new board, so that playing on it leaves the problem as it is."""
        return copy.copy(super().board)

    def __iter__(self) -> Iterator[Any]:
        return iter((self.board, self.scores))

    def __getitem__(self, index: Any) -> Any:
        return (self.board, self.scores)[index]


def read(board: OthelloBoard, scores: str, *, takes_games: bool = False) -> Problem:
    """Return a position with the scores that follow it, such as "; A2:+38; C7:+36;"."""
    has_moves = bool(placed_moves(board))
    if has_moves and not takes_games:
        raise ValueError("it has moves, but a problem is a position and the scores of its moves")
    before, *items = scores.split(";")
    if before.strip():
        raise ValueError('a ";" must come between the position and the scores')
    problem = Problem(board if has_moves else board.root(), {})
    for item in filter(None, map(str.strip, items)):
        scored = _SCORE.fullmatch(item.lower())
        if scored and scored.groups() == _END_MARKER:
            continue
        if not scored or abs(int(scored[2])) > board.rows * board.cols:
            raise ValueError(f"{reprlib.repr(item)} is not a move and its score, such as A2:+38")
        move = OthelloMove(scored[1]) if scored[1][1].isdigit() else OthelloMove.PASS
        if move in problem.scores:
            raise ValueError(f"{move.notation} has two scores")
        problem.board.apply_move(move)
        problem.scores[move] = int(scored[2])
    return problem


def with_game(problem: Problem, line_before: str) -> Problem:
    """Return the problem with the game that this line holds, if that game reached its position."""
    if not line_before.startswith(GAME_COMMENT):
        return problem
    try:
        game = record_from_json(json.loads(line_before.removeprefix(GAME_COMMENT)))
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise ValueError("the game in the comment before it is damaged") from error
    board = game.board()
    while board.last_move is not None and board.key() != problem.board.key():
        board.undo_last_move()
    return Problem(board, problem.scores, game) if board.key() == problem.board.key() else problem


def write(problem: Problem) -> str:
    """Return a problem as one line, with the best move first, and before it any game."""
    if not isinstance(problem, Problem):
        raise TypeError(f"a problem must be a Problem, not {type(problem).__name__}")
    if not isinstance(problem.scores, Mapping):
        raise TypeError(f"scores must be a mapping, not {type(problem.scores).__name__}")
    board = check_board(problem.board)
    items, limit = [], board.rows * board.cols
    for move, score in problem.scores.items():
        name = "PA" if OthelloMove(move).is_pass else OthelloMove(move).notation.upper()
        items.append((check_integer("a score", score, -limit, limit), name))
    items.sort(key=lambda item: -item[0])
    scores = ";" + "".join(f" {name}:{score:+};" for score, name in items)
    # Reading it refuses a move that is not possible, or that is scored twice.
    read(OthelloBoard.from_obf(board.to_obf()), scores)
    comment = ""
    if problem.game:
        game = _LIKE_A_PROPERTY.sub(r"\1\\u005b", json.dumps(record_to_json(problem.game)))
        comment = f"{GAME_COMMENT}{game}\n"
    return f"{comment}{board.to_obf()}{scores}\n"
