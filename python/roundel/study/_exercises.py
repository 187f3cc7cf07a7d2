"""Positions to practise, from problems, reviews and trees, and what an answer was worth."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from roundel._engine.hints import hint_depth, search_with_book
from roundel._engine.review import Review
from roundel._engine.review.verdict import (
    LONGEST_ESTIMATED_LINE,
    Fault,
    ReviewedMove,
    discs,
    fault_of,
)
from roundel._engine.search import Engine
from roundel._native import GameRecord, OthelloBoard, OthelloMove
from roundel._othello.games import placed_moves
from roundel._othello.names import no_such_player, sides_of
from roundel._othello.play import can_place_disc
from roundel._othello.values import Player
from roundel._support.checks import check_board
from roundel._support.terminal import format_score
from roundel.records import GameNode, GameTree, Problem, read_problems

_Item: TypeAlias = Problem | Review | GameTree
Source: TypeAlias = _Item | Iterable[_Item] | str | os.PathLike[str]

_BAD_MARKS = ("?", "??", "?!")


@dataclass(frozen=True, eq=False)
class Exercise:
    """A position, and what is known of its moves."""

    problem: Problem
    task: str
    # The right moves, the best first. With none, the engine decides.
    answers: tuple[OthelloMove, ...]
    scores: dict[OthelloMove, float] = field(default_factory=dict)
    exact: bool = True
    # In a drill, no other move is right, however good it is.
    is_drill: bool = False

    def question(self) -> str:
        """Say who is to move, and what to look for."""
        return f"{self.problem.board.current_player} to move. {self.task}"

    def origin(self) -> str:
        """Say which move of which game this is, if that is known."""
        if (game := self.problem.game) is None:
            return ""
        players = f"{game.black or 'Black'} against {game.white or 'White'}"
        details = [players * bool(game.black or game.white), game.event, game.date]
        number = len(placed_moves(self.problem.board)) + 1
        return ", ".join([f"Move {number}", *filter(None, details)]) + "."


def exercises_of(source: Source, play_as: Player | str | None) -> list[Exercise]:
    """Return the exercises for a side, for the player of a name, or with None for anyone."""
    if not isinstance(play_as, Player | str | None):
        raise TypeError(f"play_as must be a Player or a string, not {type(play_as).__name__}")
    if isinstance(source, str | os.PathLike):
        source = read_problems(source)
    elif isinstance(source, _Item) or not isinstance(source, Iterable):
        source = [source]
    found: list[Exercise] = []
    names, has_played = set[str | None](), False
    for item in source:
        game, exercises = _read(item)
        players = (game.black, game.white) if game else (None, None)
        if isinstance(play_as, str):
            sides = sides_of(play_as, "Black", "White") or sides_of(play_as, *players)
        elif play_as is None:
            sides = [item._start.current_player] if isinstance(item, GameTree) else list(Player)
        else:
            sides = [play_as]
        names.update(players)
        has_played |= bool(sides)
        found += (each for each in exercises if each.problem.board.current_player in sides)
    if isinstance(play_as, str) and names and not has_played:
        raise ValueError(
            f"play_as is neither black nor white, and {no_such_player(play_as, names)}"
        )
    return found


def _read(item: _Item) -> tuple[GameRecord | None, Iterable[Exercise]]:
    match item:
        case Problem():
            return item.game, [exercise_of(item)]
        case Review():
            return item._game(), _faults(item)
        case GameTree():
            return item.record(), _drills(item)
    raise TypeError(f"source must be problems, reviews or trees, not {type(item).__name__}")


def exercise_of(problem: Problem) -> Exercise:
    """Return the exercise of finding a problem's best move."""
    board = check_board(problem.board)
    if not can_place_disc(board):
        raise ValueError(f"the problem {board.to_obf()} has no disc to place")
    scores = {board._move(move): float(score) for move, score in problem.scores.items()}
    best = max(scores.values(), default=0)
    answers = tuple(move for move in scores if scores[move] == best)
    is_complete = len(scores) == len(board.get_possible_moves())
    has_one_win = is_complete and sum(score > 0 for score in scores.values()) == 1
    task = "Find the only move that wins." if has_one_win else "Find the best move."
    return Exercise(problem, task, answers, scores)


def _faults(review: Review) -> Iterator[Exercise]:
    for move in filter(fault_of, review.moves):
        scores = {move.best: move.best_score, move.move: move.score}
        proven = {each: int(score) for each, score in scores.items() if move.exact}
        problem = Problem(review.board_before(move.number), proven, review._game())
        task = f"The game had {move.move.notation}. Find a better move."
        yield Exercise(problem, task, (move.best,), scores, move.exact)


def _drills(tree: GameTree) -> Iterator[Exercise]:
    """Yield the positions line by line. A move is right wherever its position comes up, by any
    order of moves, unless it is marked as bad."""
    lines = [(node.board(), _good_moves(node)) for node in tree._nodes()]
    anywhere = defaultdict[str, list[OthelloMove]](list)
    for board, moves in lines:
        anywhere[board.to_obf()] += moves
    for board, moves in lines:
        if moves:
            answers = tuple(dict.fromkeys([*moves, *anywhere[board.to_obf()]]))
            yield Exercise(Problem(board, {}), "Play your line.", answers, is_drill=True)


def _good_moves(node: GameNode) -> list[OthelloMove]:
    moves = (child.move for child in node.children if child.mark not in _BAD_MARKS)
    return [move for move in moves if move and not move.is_pass]


@dataclass(frozen=True)
class Attempt:
    """One answer to a problem.

    `loss` is in discs, against the solution. It and `move` are None if the solution was asked for.
    """

    __module__ = "roundel.study"

    problem: Problem
    move: OthelloMove | None
    correct: bool
    loss: float | None

    def __repr__(self) -> str:
        if self.move is None:
            return "<Attempt given up>"
        verdict = "right" if self.correct else f"wrong, loss {self.loss:g}"
        return f"<Attempt {self.move.notation}: {verdict}>"


class Feedback(NamedTuple):
    """An attempt, its move beside the solution, the play after its move, and all that in words."""

    attempt: Attempt
    comparison: ReviewedMove
    line: tuple[OthelloMove, ...]
    text: str


class _Outlook(NamedTuple):
    score: float
    exact: bool
    line: tuple[OthelloMove, ...]


def judge(exercise: Exercise, answer: OthelloMove | None, engine: Engine) -> Feedback:
    """Score a possible move, or with None, give the solution away."""
    board = exercise.problem.board
    if answer is not None and answer in exercise.answers:
        best = answer
    elif exercise.answers:
        best = exercise.answers[0]
    else:
        best = search_with_book(engine, board, depth=hint_depth(board)).line[0]
    move = answer or best
    solution, tried = _compare(exercise, best, move, engine)
    exact, number = solution.exact and tried.exact, len(placed_moves(board)) + 1
    comparison = ReviewedMove(
        number, board.current_player, move, tried.score, solution.score, exact, solution.line
    )
    loss = max(comparison.loss, 0)
    is_good = move == best or (not exercise.is_drill and loss < Fault.INACCURACY.least_loss)
    attempt = Attempt(exercise.problem, answer, bool(answer) and is_good, loss if answer else None)
    line = tried.line if tried.exact else tried.line[:LONGEST_ESTIMATED_LINE]
    return Feedback(attempt, comparison, line, _in_words(exercise, attempt, comparison, line))


def _compare(
    exercise: Exercise, best: OthelloMove, move: OthelloMove, engine: Engine
) -> tuple[_Outlook, _Outlook]:
    """Return the outlook of both moves, with the exercise's own scores where it has them."""
    board, known = exercise.problem.board, exercise.scores
    found = {each: _search(board, each, engine) for each in {best, move}}
    # Estimates of two searches cannot be compared, so this one only gives the moves' difference.
    shift = known.get(best, found[best].score) - found[best].score

    def outlook(each: OthelloMove) -> _Outlook:
        score, exact, line = found[each]
        if each in known and not exact:
            return _Outlook(known[each], exercise.exact, line)
        return _Outlook(score if exact else round(score + shift, 1), exact, line)

    return outlook(best), outlook(move)


def _search(board: OthelloBoard, move: OthelloMove, engine: Engine) -> _Outlook:
    after = board.after(move)
    found = search_with_book(engine, after, depth=hint_depth(after))
    return _Outlook(-found.score + 0, found.exact, (move, *found.line))


def _in_words(
    exercise: Exercise, attempt: Attempt, scored: ReviewedMove, line: tuple[OthelloMove, ...]
) -> str:
    def worth(move: OthelloMove, score: float) -> str:
        about = "" if scored.exact else "about "
        return f"{move.notation} is worth {about}{format_score(score, scored.exact)}"

    tried, solution = worth(scored.move, scored.score), worth(scored.best, scored.best_score)
    moves = " ".join(move.notation for move in line if not move.is_pass)
    if attempt.move is None:
        return f"The answer: {solution}. The line: {moves}."
    if attempt.correct:
        return f"Right: {tried}." if scored.move == scored.best else f"Good: {tried}; {solution}."
    if exercise.is_drill:
        return f"Not your line: {tried}. Your {solution}. The reply: {moves}."
    lost = discs(scored.loss, scored.exact)
    return f"No: {tried}, and loses {lost}; {solution}. The refutation: {moves}."
