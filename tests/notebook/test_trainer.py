"""The trainer's Python half, driven by the messages that its page sends."""

import pytest

from roundel import OthelloBoard, OthelloMove, Player, notebook, review
from roundel.records import GameRecord, GameTree, Problem, write_problems
from roundel.study import puzzles
from tests.support.helpers import random_board
from tests.support.pictures import assert_shows, labels, parse
from tests.support.reference import othello as naive

pytest.importorskip("anywidget", reason="the widget needs the notebook extra")
TrainerWidget = notebook.TrainerWidget

START = "-XOOO-X-XXXXXXXOXXXXXOXXX-XXOXOOXX-OXXOOXXOOXXOXXXXXXOXXOOXXXXXX O"
GAME = GameRecord(OthelloBoard.from_transcript(f"{START};f1h1c5b4a1"), white="bot-a", date="2024")


def scene(widget):
    return widget.get_state()["_scene"]


def press(widget, action, **details):
    widget._on_message(widget, {"action": action, "game": scene(widget)["game"], **details}, [])
    return scene(widget)["feedback"]


def click(widget, square):
    return press(widget, "play", index=widget._model.position().board._move(square).index)


def test_a_miss_is_scored_refuted_and_comes_back():
    [problem] = puzzles(GAME)
    widget = TrainerWidget([problem, Problem(OthelloBoard.from_obf(START), {})])
    results = widget.results
    assert scene(widget)["question"] == "White to move. Find the only move that wins."
    assert scene(widget)["origin"] == "Move 3, Black against bot-a, 2024."
    assert (click(widget, "h8"), results) == ("", [])
    assert click(widget, "c5") == (
        "No: c5 is worth -12, and loses 14 discs; a1 is worth +2. The refutation: c5 b4 a1."
    )
    first, *_, last = map(parse, scene(widget)["frames"])
    assert labels(first) == {"c5": "-12", "a1": "+2"}
    assert_shows(last, GAME.board())
    click(widget, "a1")
    press(widget, "next")
    assert click(widget, "h1") == "Right: h1 is worth +6."
    assert scene(widget)["tally"] == "1 of 2 solved, 1 to come back."
    press(widget, "next")
    assert press(widget, "reveal").startswith("The answer: a1 is worth +2.")
    press(widget, "next")
    click(widget, "a1")
    assert scene(widget)["tally"] == "Done: 1 of 2 right at the first try."
    assert [(each.move and each.move.notation, each.correct, each.loss) for each in results] == [
        ("c5", False, 14),
        ("h1", True, 0),
        (None, False, None),
        ("a1", True, 0),
    ]
    assert results[0].problem.game == GAME
    press(widget, "again")
    assert scene(widget)["tally"] == "0 of 2 solved."


def test_each_fault_of_a_review_is_to_be_bettered():
    found = review(GAME)
    widget = TrainerWidget([found], play_as="BOT-A")
    assert scene(widget)["question"] == "White to move. The game had f1. Find a better move."
    assert click(widget, "a1").startswith("No: a1 is worth +2, and loses 4 discs; h1 is worth +6.")
    assert scene(widget)["tally"] == "0 of 2 solved, 1 to come back."
    assert scene(TrainerWidget(found, play_as=Player.BLACK))["actions"] == ["turn"]
    with pytest.raises(ValueError, match='did you mean "bot-a"'):
        TrainerWidget(found, play_as="bot-aa")


def test_an_estimated_fault_keeps_the_reviews_scores():
    found = review(random_board(1, 12), depth=4, progress=False)
    fault = next(move for move in found.moves if move.loss >= 2)
    assert "about" in click(widget := TrainerWidget(found), fault.move)
    assert (widget.results[0].correct, widget.results[0].loss) == (False, fault.loss)


@pytest.mark.parametrize(("size", "fewest_wins"), [((4, 6), False), (10, True)])
def test_answers_on_other_boards_are_scored_as_minimax_does(size, fewest_wins):
    board = random_board(1, size=size, fewest_wins=fewest_wins)
    while len(board.empty_squares()) < 6 or len(board.get_possible_moves()) < 2:
        board.undo_last_move()
    position = naive.Position(board.to_rows(), int(board.current_player), fewest_wins)
    scores = {move: -position.after(move).minimax() for move in position.moves()}
    for square, score in scores.items():
        click(widget := TrainerWidget(Problem(board, {})), square)
        loss = max(scores.values()) - score
        assert (widget.results[0].loss, widget.results[0].correct) == (loss, loss == 0)


def test_a_tree_is_drilled_along_the_line_that_is_chosen():
    tree = GameTree("f5d6c3d3")
    first, second, *_ = tree.mainline()
    first.add("f6").add("e6").add("f4")
    first.add("f4").mark = "?"
    second.add("c5").add("f4")
    widget, seen = TrainerWidget(tree, play_as="white"), []
    for answer in ("f6", "f4", "f4", "f4", "d3"):
        seen.append(widget._model.position().board.to_transcript())
        assert_shows(parse(scene(widget)["picture"]), widget._model.position().board)
        click(widget, answer)
        press(widget, "next")
    assert seen == ["f5", "f5f6e6", "f5d6c3", "f5d6c5", "f5d6c3"]
    assert [each.correct for each in widget.results] == [True, True, False, True, True]
    assert click(TrainerWidget(tree, play_as="white"), "f4").startswith("Not your line: f4")


def test_a_double_click_answers_once():
    widget = TrainerWidget(GameTree("f5d6c3d3c4"))
    click(widget, "f5")
    stale = scene(widget)["game"]
    click(widget, "c3")
    press(widget, "play", index=OthelloMove("c4").index, game=stale)
    assert len(widget.results) == 2


def test_a_file_of_problems(tmp_path):
    write_problems(path := tmp_path / "a.obf", puzzles(GAME))
    assert click(TrainerWidget(path), "a1") == "Right: a1 is worth +2."


@pytest.mark.parametrize("answer", ["f4", "b5"])
@pytest.mark.parametrize("line", ["d6 d3", "d6 d3 f4 d3"])
def test_a_move_of_the_repertoire_is_right_by_any_order_of_moves(line, answer):
    widget = TrainerWidget(
        GameTree("1. f5 d6 2. c3 (2. c4 d3 3. c3 b5) d3 3. c4 f4"), play_as="white"
    )
    for move in line.split():
        click(widget, move)
        press(widget, "next")
    assert widget._model.position().board == OthelloBoard.from_transcript("f5d6c3d3c4")
    assert click(widget, answer).startswith("Right")
