"""Positions to practise, from problems, reviews and trees, and what an answer was worth."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from roundel._engine.hints import hint_depth, search_with_book
from roundel._engine.review import Review, report
from roundel._engine.review.verdict import (
    LONGEST_ESTIMATED_LINE,
    Fault,
    ReviewedMove,
    cost,
    discs,
    fault_of,
)
from roundel._engine.search import Engine
from roundel._native import GameRecord, OthelloBoard, OthelloMove
from roundel._othello.games import placed_moves, record_from_json, record_to_json
from roundel._othello.names import find_player, players_of, sides_of
from roundel._othello.play import can_place_disc
from roundel._othello.values import Player
from roundel._support.checks import check_board
from roundel._support.terminal import format_score
from roundel.records import GameTree, Problem
from roundel.records._reading import Reader, sources_at
from roundel.study._repertoire import Repertoire, lines_in

Source: TypeAlias = (
    Problem | Review | GameTree | Iterable[Problem | Review | GameTree] | str | os.PathLike[str]
)
"""What there is to practise: a problem, a review or a tree, several of them, or their file.

- For a `Problem`, the task is to find the best move.
- For a `Review`, it is to find a better move in place of each fault.
- For a `GameTree`, it is to play the tree's lines.

For a problem or a review, any move that loses under 2 discs is right. For a tree, a move is right
if the tree has it in that position, however the position was reached or turned. One's own moves
that are marked ?, ?? or ?! do not count, nor do the lines under them.
"""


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

    def to_json(self) -> dict[str, Any]:
        """Return it in plain values. Practice logs hold these, so the keys must stay."""
        board, game = self.problem.board, self.problem.game
        return {
            "transcript": board.to_transcript(),
            "game": game and record_to_json(game),
            "proven": {board._move(move).notation: n for move, n in self.problem.scores.items()},
            "task": self.task,
            "answers": [move.notation for move in self.answers],
            "scores": {move.notation: score for move, score in self.scores.items()},
            "exact": self.exact,
            "drill": self.is_drill,
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Exercise":
        """Undo `to_json`, or raise `ValueError`."""
        try:
            board = OthelloBoard.from_transcript(stored["transcript"])
            proven = {board._move(move): int(score) for move, score in stored["proven"].items()}
            return cls(
                Problem(board, proven, stored["game"] and record_from_json(stored["game"])),
                str(stored["task"]),
                tuple(map(board._move, stored["answers"])),
                {board._move(move): float(score) for move, score in stored["scores"].items()},
                bool(stored["exact"]),
                bool(stored["drill"]),
            )
        except (LookupError, TypeError, AttributeError) as error:
            raise ValueError("a stored exercise is damaged") from error


def exercises_of(source: Source, play_as: Player | str | None) -> list[Exercise]:
    """Return the exercises for a side, for the player of a name, or with None for anyone."""
    if not isinstance(play_as, Player | str | None):
        raise TypeError(f"play_as must be a Player or a string, not {type(play_as).__name__}")
    if isinstance(source, str | os.PathLike):
        source = Reader().problems_or_trees(sources_at(source))
    elif isinstance(source, Problem | Review | GameTree) or not isinstance(source, Iterable):
        source = [source]
    items = [(item, _game_of(item)) for item in source]
    if isinstance(play_as, str) and items:
        play_as = side_or_name(play_as, [game for _, game in items if game])
    found: list[Exercise] = []
    trees: dict[Player, list[GameTree]] = {side: [] for side in Player}
    for item, game in items:
        if isinstance(play_as, str):
            sides = sides_of(play_as, game.black, game.white) if game else []
        elif play_as is None:
            sides = [item._start.current_player] if isinstance(item, GameTree) else list(Player)
        else:
            sides = [play_as]
        if isinstance(item, GameTree):
            for side in sides:
                trees[side].append(item)
        else:
            exercises = _faults(item) if isinstance(item, Review) else [exercise_of(item)]
            found += (each for each in exercises if each.problem.board.current_player in sides)
    return [*found, *(drill for side in Player for drill in _drills(trees[side], side))]


def _game_of(item: Problem | Review | GameTree) -> GameRecord | None:
    match item:
        case Problem():
            return item.game
        case Review():
            return item._game()
        case GameTree():
            return item.record()
    raise TypeError(f"source must be problems, reviews or trees, not {type(item).__name__}")


def side_or_name(play_as: str, games: list[GameRecord]) -> Player | str:
    """Return the side that a text names, or else the full name of a player of these games."""
    if sides := sides_of(play_as, "Black", "White"):
        return sides[0]
    try:
        return find_player(play_as, players_of(games))
    except ValueError as error:
        raise ValueError(f"{error} (for a side, give black or white)") from None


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


def _drills(trees: list[GameTree], side: Player) -> Iterator[Exercise]:
    """Yield a side's positions line by line, and only once where the trees begin alike."""
    repertoire, seen = Repertoire(trees, side), set[str]()
    for board, own in (line for tree in trees for line in lines_in(tree, side)):
        is_choice = own and board.current_player is side and can_place_disc(board)
        if is_choice and board.to_transcript() not in seen:
            seen.add(board.to_transcript())
            yield drill(board, dict.fromkeys([*own, *repertoire.moves(board)]))


def drill(board: OthelloBoard, answers: Iterable[OthelloMove]) -> Exercise:
    """Return the exercise of playing one of these prepared moves."""
    return Exercise(Problem(board, {}), "Play your line.", tuple(answers), is_drill=True)


@dataclass(frozen=True)
class Attempt:
    """One answer in the trainer.

    - `problem`: the position that was set.
    - `move`: the answer, or None if the solution was asked for.
    - `correct`: whether the answer was right.
    - `loss`: how many discs worse the move is than the solution, or None if there was no move.

    A practice log is a file of attempts, as JSON in UTF-8 with one value on each line. The first
    line is `{"roundel_practice_log": 1}`. Each other line has these fields:

    - `time`: the local time. Its date is the day of the attempt.
    - `position`: the position in OBF, turned by its `canonical_symmetry()`.
    - `move`, `correct`, `loss`: as above, with the move turned in the same way.
    - `due`: the day on which the position comes back.
    - `fsrs`: the state, the stability and the difficulty of its FSRS card.
    - `exercise`: the question, its answers and its game. It is left out if it has not changed.

    Lines are only added, under a lock. If a crash cuts one short, the next writer ends it with
    "(cut off)", and it is skipped. Any other damaged line is an error that gives its number.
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
    caption: str

    def picture(self, size: int, *, is_turned: bool = False) -> str:
        """Draw the position with the scores of the answer and of the solution."""
        board, game = self.attempt.problem.board, self.attempt.problem.game
        names = (game.black, game.white) if game else (None, None)
        return report.picture(
            self.comparison, board, names, size, is_turned=is_turned, caption=self.caption
        )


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
    words = _in_words(exercise, attempt, comparison, line)
    return Feedback(attempt, comparison, line, words, _caption(exercise, comparison))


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


def _caption(exercise: Exercise, scored: ReviewedMove) -> str:
    """Judge the answer in a few words.

    A drill's move need not be the best one, and an answer may be better than an estimated solution.
    """
    move, solution = scored.move.notation, scored.best.notation
    if exercise.is_drill:
        return f"Your line is {solution}" + f", not {move}" * (move != solution)
    return cost(scored) if scored.loss >= 0 else f"{move} is at least as good as {solution}"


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
