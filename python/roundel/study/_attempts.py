"""What an answer to an exercise was worth."""

from dataclasses import dataclass
from typing import NamedTuple

from roundel._engine.hints import hint_depth, search_with_book
from roundel._engine.review.verdict import LONGEST_ESTIMATED_LINE, Fault, ReviewedMove, discs
from roundel._engine.search import Engine
from roundel._native import OthelloBoard, OthelloMove
from roundel._othello.games import placed_moves
from roundel._support.terminal import format_score
from roundel.records import Problem
from roundel.study._exercises import Exercise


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
