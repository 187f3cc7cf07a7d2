"""A sheet of puzzles to print."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from roundel._engine.search import Engine, check_engine
from roundel._othello.games import placements
from roundel._support.pages import element, figures, page
from roundel._support.terminal import progress_bar
from roundel.study._exercises import Exercise, Source, exercises_of, judge
from roundel.svg import _print


def puzzle_sheet(problems: Source, *, engine: Engine | None = None, progress: bool = True) -> str:
    """Return an HTML page of problems that prints well, with the answers on a page of their own.

    Twelve standard boards fit on a sheet of A4 or Letter paper. Each answer has its score, its
    line, any other move that the trainer would accept, and the game that it came from.

    - `problems`: problems, or anything else that `TrainerWidget` takes.
    - `engine`: the `Engine` that finds the lines and any missing scores, or else a new one.
    - `progress`: whether work that takes over a second shows a bar.
    """
    return write_sheet(exercises_of(problems, None), check_engine(engine), progress)


puzzle_sheet.__module__ = "roundel.study"


def write_sheet(exercises: Sequence[Exercise], engine: Engine, progress: bool = True) -> str:
    """Find the answers, and return the page."""
    with progress_bar(exercises, desc="Answers", unit="puzzle", disable=not progress) as bar:
        return as_page([(each, answer_to(each, engine)) for each in bar])


def as_page(answered: Sequence[tuple[Exercise, str]]) -> str:
    """Return the page of exercises and their answers."""
    if not answered:
        raise ValueError("there are no problems to put on a sheet")
    diagrams = (
        (_print.small(each.problem.board), f"{number}. {each.question()}")
        for number, (each, _) in enumerate(answered, 1)
    )
    questions = figures(diagrams, is_large=True)
    answers = "".join(element("li", answer) for _, answer in answered)
    return page("Puzzles", [f"<h1>Puzzles</h1>{questions}", f"<h1>Answers</h1><ol>{answers}</ol>"])


def answer_to(exercise: Exercise, engine: Engine) -> str:
    """Give the solution with its line, the other right moves, and what the game had."""
    board, solution = exercise.problem.board, judge(exercise, None, engine)
    sentences = [solution.text.removeprefix("The answer: ")]
    exercise = replace(exercise, answers=exercise.answers or (solution.comparison.best,))
    # On paper nobody judges the reader's move, so each one without a score is judged now.
    known = {*exercise.answers, *exercise.scores}
    unknown = [] if exercise.is_drill else board.get_possible_moves()
    good = (m for m in unknown if m not in known and judge(exercise, m, engine).attempt.correct)
    if others := [*exercise.answers[1:], *good]:
        sentences.append(f"Also right: {', '.join(move.notation for move in others)}.")
    if game := exercise.problem.game:
        turns = placements(game.board())
        sentences += (f"The game had {move.notation}." for before, move in turns if before == board)
        sentences.append(exercise.origin())
    return " ".join(sentences)
