"""What the trainer sets, and what it says of an answer."""

import json

import pytest

from roundel import Engine, OthelloBoard, OthelloMove, Player, review
from roundel.records import GameRecord, GameTree, Problem, read_problems, write_problems
from roundel.study import puzzles
from roundel.study._exercises import Exercise, exercises_of, judge
from tests.support.helpers import random_board
from tests.support.pictures import NASTY_TEXTS, parse, texts

START = "-XOOO-X-XXXXXXXOXXXXXOXXX-XXOXOOXX-OXXOOXXOOXXOXXXXXXOXXOOXXXXXX O"
GAME = GameRecord(OthelloBoard.from_transcript(f"{START};f1h1c5b4a1"), white="Bot Two", date="2024")
TRANSPOSED = "1. f5 d6 2. c3 (2. c4 d3 3. c3 b5) 2... d3 3. c4 f4 *"


def drills(source, play_as="white"):
    return [
        (each.problem.board.to_transcript(), " ".join(move.notation for move in each.answers))
        for each in exercises_of(source, play_as)
    ]


@pytest.mark.parametrize(
    ("answer", "caption"), [("h1", "1. Your line is f1, not h1"), ("f1", "1. Your line is f1")]
)
def test_a_drill_does_not_call_its_line_best(answer, caption):
    [exercise] = exercises_of(GameTree(f"{START};f1"), None)
    picture = parse(judge(exercise, OthelloMove(answer), Engine()).picture(400))
    assert caption in texts(picture)
    assert picture.get("aria-label") == f"Move 1: {caption[3:]}."


def test_a_move_that_outdoes_the_solution_loses_nothing():
    [exercise] = exercises_of(Problem(OthelloBoard.from_obf(START), {OthelloMove("f1"): 2}), None)
    feedback = judge(exercise, OthelloMove("h1"), Engine())
    assert (feedback.attempt.correct, feedback.caption) == (True, "h1 is at least as good as f1")


@pytest.mark.parametrize("tags", ['[Event "Lines for White"]\n\n', ""])
def test_a_file_of_lines_is_drilled_by_any_order_of_moves(tmp_path, tags):
    (path := tmp_path / "rep.pgn").write_text(tags + TRANSPOSED)
    assert drills(str(path)) == [
        ("f5", "d6"),
        ("f5d6c3", "d3"),
        ("f5d6c3d3c4", "f4 b5"),
        ("f5d6c4", "d3"),
        ("f5d6c4d3c3", "b5 f4"),
    ]


def test_several_trees_are_one_repertoire_however_they_are_turned():
    trees = [GameTree("f5d6"), GameTree("f5f6e6f4"), GameTree("d3e3")]
    assert drills(trees) == [("f5", "d6 f6 f4"), ("f5f6e6", "f4 d6"), ("d3", "e3 c5 c3")]


def test_only_ones_own_bad_moves_end_a_line():
    tree = GameTree("1. f5 d6 (1... f4? 2. e3 f6) 2. c3 (2. c7? f6) d3")
    assert drills(tree) == [("f5", "d6"), ("f5d6c3", "d3"), ("f5d6c7", "f6")]
    assert drills(tree, Player.BLACK)[1:] == [("f5d6", "c3"), ("f5f4", "e3")]


def test_a_surname_picks_the_side():
    assert len(exercises_of(review(GAME), "two")) == 2


def test_an_exercise_survives_json():
    other = Problem(random_board(1, 5, size=(4, 6), fewest_wins=True), {})
    for exercise in exercises_of([*puzzles(GAME), review(GAME), GameTree("f5"), other], None):
        again = Exercise.from_json(json.loads(json.dumps(exercise.to_json())))
        assert vars(again) == vars(exercise)
        assert (again.origin(), again.problem.game) == (exercise.origin(), exercise.problem.game)


@pytest.mark.parametrize("name", [*NASTY_TEXTS, "(;GM[2];B[ef])", '"m": "f5"\n% x', "Ü GaMe [2]"])
def test_a_saved_problem_keeps_its_game(tmp_path, name):
    game = GAME.replace(black=name, result=12, headers={"m": "f5", "Round": "3"})
    plain = Problem(OthelloBoard.from_obf(START), {})
    write_problems(path := tmp_path / "set.obf", [*puzzles(game), plain])
    assert [each.game for each in read_problems(path)] == [game, None]
    assert exercises_of(path, None)[0].origin() == f"Move 3, {name} against Bot Two, 2024."


def test_a_game_stays_with_its_own_problem(tmp_path):
    write_problems(path := tmp_path / "set.obf", puzzles(GAME))
    comment, problem = path.read_text().splitlines()
    text = f"{comment}\r\n{problem}\r\n{comment}\n{OthelloBoard().to_obf()};\n"
    path.write_text(text, newline="")
    assert [each.game for each in read_problems(path)] == [GAME, None]
    path.write_text(f"{comment[:-9]}\n{problem}\n")
    with pytest.raises(ValueError, match=r"line 2.*the game in the comment before it is damaged"):
        list(read_problems(path))
