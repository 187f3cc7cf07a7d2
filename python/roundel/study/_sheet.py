"""A sheet of puzzles to print."""

from collections.abc import Sequence

from roundel._engine.search import Engine, check_engine
from roundel._othello.games import placements
from roundel._support.pages import element, figures, page
from roundel._support.terminal import progress_bar
from roundel.study._exercises import Exercise, Source, exercises_of, judge
from roundel.svg import _print


def puzzle_sheet(problems: Source, *, engine: Engine | None = None, progress: bool = True) -> str:
    """Return an HTML page of problems that prints well, with the answers on a page of their own.

    `problems` is whatever `TrainerWidget` takes. The engine finds the line of each answer, and the
    answer itself where a problem has no scores. With `progress`, work that takes over a second
    shows a bar.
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
    """Give the solution with its line, and what the game had."""
    sentences = [judge(exercise, None, engine).text.removeprefix("The answer: ")]
    if others := exercise.answers[1:]:
        sentences.append(f"Also right: {', '.join(move.notation for move in others)}.")
    if game := exercise.problem.game:
        turns, board = placements(game.board()), exercise.problem.board
        sentences += (f"The game had {move.notation}." for before, move in turns if before == board)
        sentences.append(exercise.origin())
    return " ".join(sentences)
