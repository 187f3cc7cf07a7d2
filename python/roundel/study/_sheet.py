"""A sheet of puzzles to print."""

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
    engine, exercises = check_engine(engine), exercises_of(problems, None)
    if not exercises:
        raise ValueError("there are no problems to put on a sheet")
    diagrams = (
        (_print.small(each.problem.board), f"{number}. {each.question()}")
        for number, each in enumerate(exercises, 1)
    )
    with progress_bar(exercises, desc="Answers", unit="puzzle", disable=not progress) as bar:
        answers = "".join(element("li", _answer(each, engine)) for each in bar)
    questions = figures(diagrams, is_large=True)
    return page("Puzzles", [f"<h1>Puzzles</h1>{questions}", f"<h1>Answers</h1><ol>{answers}</ol>"])


puzzle_sheet.__module__ = "roundel.study"


def _answer(exercise: Exercise, engine: Engine) -> str:
    sentences = [judge(exercise, None, engine).text.removeprefix("The answer: ")]
    if others := exercise.answers[1:]:
        sentences.append(f"Also right: {', '.join(move.notation for move in others)}.")
    if game := exercise.problem.game:
        played = (
            move for board, move in placements(game.board()) if board == exercise.problem.board
        )
        sentences += [*(f"The game had {move.notation}." for move in played), exercise.origin()]
    return " ".join(sentences)
