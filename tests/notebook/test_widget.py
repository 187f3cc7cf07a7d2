"""The widget's Python half, driven by the messages that its page sends."""

import subprocess
import sys

import pytest

from roundel import IllegalMoveError, OthelloBoard, OthelloMove, Player, notebook, play_game
from roundel.bots import GreedyBot, RandomBot
from tests.support.helpers import BLACK_MUST_PASS, THIRTEEN_PASSES, random_board
from tests.support.pictures import assert_shows, highlighted, labels, parse, texts

pytest.importorskip("anywidget", reason="the widget needs the notebook extra")
BoardWidget = notebook.BoardWidget


def first_move(board):
    return board.get_possible_moves()[0]


def scene(widget):
    return widget.get_state()["_scene"]


def press(widget, action, **details):
    widget._on_message(widget, {"action": action, "game": scene(widget)["game"], **details}, [])
    assert_shows(picture := parse(scene(widget)["picture"]), widget.board)
    return picture


def click(widget, *squares):
    for square in squares:
        press(widget, "play", index=OthelloMove(square).index)


def test_two_people_play_a_game_with_passes():
    expected = OthelloBoard.from_transcript(THIRTEEN_PASSES)
    widget = BoardWidget()
    for move in expected.get_move_history()[:-2]:
        assert ("pass" in scene(widget)["actions"]) == move.is_pass
        press(widget, "pass") if move.is_pass else click(widget, move)
    assert widget.board.get_move_history() == expected.get_move_history()
    assert scene(widget)["possible"] == []
    press(widget, "undo")
    assert widget.board.to_transcript() == THIRTEEN_PASSES[:-2]
    assert widget.board.is_legal(THIRTEEN_PASSES[-2:])


@pytest.mark.parametrize("side", [Player.BLACK, "White"])
@pytest.mark.parametrize("seed", range(3))
def test_a_game_against_a_bot_is_the_one_that_play_game_plays(side, seed):
    bots = [first_move, RandomBot(seed)][:: 1 if side is Player.BLACK else -1]
    widget = BoardWidget(opponent=RandomBot(seed), play_as=side)
    while possible := scene(widget)["possible"]:
        click(widget, possible[0])
    assert widget.board.get_move_history() == play_game(*bots).get_move_history()


def test_what_is_not_possible_changes_nothing():
    widget = BoardWidget(opponent=first_move)
    before = scene(widget)
    click(widget, "a1", "d4")
    for action in ("pass", "undo", "new", "resume"):
        press(widget, action)
    assert scene(widget) == before
    assert widget.board.get_move_history() == []
    with pytest.raises(IllegalMoveError):
        widget.play("a1")


def test_a_click_made_while_the_bot_thinks_is_dropped():
    seen = []
    widget = BoardWidget(opponent=lambda board: seen.append(scene(widget)) or "d6")
    click(widget, "f5")
    assert (seen[0]["working"], seen[0]["possible"]) == (True, [])
    assert widget.board.is_legal("c3")
    press(widget, "play", index=OthelloMove("c3").index, game=seen[0]["game"])
    assert widget.board.to_transcript() == "f5d6"


def test_undo_and_new_game_return_to_the_persons_turn():
    widget = BoardWidget(opponent=first_move, play_as=Player.WHITE)
    board = widget.board
    assert "undo" not in scene(widget)["actions"]
    click(widget, "c5", "d2")
    press(widget, "undo")
    assert board.to_transcript() == "d3c5b6"
    press(widget, "new")
    assert board.to_transcript() == "d3"
    assert widget.board is board


def test_undo_brings_back_the_game_that_a_new_one_replaced():
    widget = BoardWidget(opponent=first_move, play_as=Player.WHITE)
    click(widget, "c5", "d2")
    game = widget.board.to_transcript()
    press(widget, "new")
    click(widget, "c3")
    press(widget, "undo")
    press(widget, "undo")
    assert widget.board.to_transcript() == game


def test_a_second_undo_counts_before_the_page_has_seen_the_first():
    widget = BoardWidget(opponent=first_move)
    click(widget, "f5", "d3")
    seen = scene(widget)["game"]
    press(widget, "undo", game=seen)
    press(widget, "undo", game=seen)
    assert widget.board.get_move_history() == []


def test_what_a_bot_prints_after_a_click_is_shown():
    widget = BoardWidget(opponent=lambda board: print("<b>hm</b>") or first_move(board))
    click(widget, "f5")
    assert scene(widget)["prints"] == "<b>hm</b>\n"


def test_a_bot_is_not_asked_to_pass():
    board = OthelloBoard.from_obf(BLACK_MUST_PASS)
    widget = BoardWidget(board, opponent=lambda board: 1 / 0, play_as="white")
    assert board.get_move_history() == [OthelloMove.PASS]
    assert scene(widget)["error"] == ""


def vandal(board):
    board.undo_last_move()
    raise RuntimeError("no idea")


@pytest.mark.parametrize(
    ("fault", "shown"),
    [
        (vandal, 'raise RuntimeError("no idea")'),
        (lambda board: "a1", "IllegalMoveError"),
        (lambda board: None, "None"),
        (lambda board: sys.exit(3), "SystemExit: 3"),
    ],
)
def test_a_bots_failure_is_shown_and_the_game_goes_on(fault, shown):
    turns = iter([fault, first_move])
    widget = BoardWidget(opponent=lambda board: next(turns)(board))
    click(widget, "f5", "d6")
    widget.refresh()
    assert shown in scene(widget)["error"] + scene(widget)["traceback"]
    assert widget.board.to_transcript() == "f5"
    with pytest.raises(IllegalMoveError, match="bot's turn"):
        widget.play("d6")
    press(widget, "resume")
    assert (widget.board.to_transcript(), scene(widget)["error"]) == ("f5f4", "")


def test_ctrl_c_stops_the_bot_and_frees_the_page():
    def interrupted(board):
        raise KeyboardInterrupt

    widget = BoardWidget(opponent=interrupted)
    with pytest.raises(KeyboardInterrupt):
        widget.play("f5")
    assert {"resume", "undo"} <= set(scene(widget)["actions"])


def best_margin(board):
    """Plain minimax, for the side to move."""
    if outcome := board.outcome():
        return outcome.margin * board.current_player
    return max(margins(board).values())


def margins(board):
    found = {}
    for move in board.get_possible_moves():
        board.apply_move(move)
        found[move.notation] = -best_margin(board)
        board.undo_last_move()
    return found


@pytest.mark.parametrize("seed", [1, 2])
def test_a_hint_scores_each_move_until_the_next_one(seed):
    widget = BoardWidget(random_board(seed, 54))
    expected = margins(widget.board)
    press(widget, "hint")
    picture = parse(scene(widget)["picture"])
    assert {square: int(label) for square, label in labels(picture).items()} == expected
    assert highlighted(picture) == {m for m in expected if expected[m] == max(expected.values())}
    click(widget, min(expected))
    picture = parse(scene(widget)["picture"])
    assert not labels(picture)
    assert not highlighted(picture)


def test_a_hint_with_no_square_to_score_is_harmless():
    for board in (OthelloBoard.from_obf(BLACK_MUST_PASS), random_board(1)):
        widget = BoardWidget(board)
        before = scene(widget)
        widget.hint()
        assert scene(widget) == before


def test_the_board_is_shared():
    board = OthelloBoard.from_transcript("f5")
    widget = BoardWidget(board, opponent=first_move)
    click(widget, "d6")
    assert board.to_transcript() == "f5d6c3"
    board.undo_last_move()
    widget.refresh()
    assert_shows(parse(scene(widget)["picture"]), board)


@pytest.mark.parametrize(
    ("bot", "name"),
    [(first_move, "first_move"), (GreedyBot(), "GreedyBot"), (lambda board: 0, "Bot")],
)
def test_the_bot_is_named(bot, name):
    assert {"You", name} <= set(texts(parse(scene(BoardWidget(opponent=bot))["picture"])))


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"board": "f5"}, TypeError),
        ({"opponent": "greedy"}, TypeError),
        ({"opponent": GreedyBot}, TypeError),
        ({"play_as": 0.5}, TypeError),
        ({"play_as": "red"}, ValueError),
        ({"size": 0}, ValueError),
    ],
)
@pytest.mark.filterwarnings("error")
def test_bad_arguments(options, error):
    with pytest.raises(error, match=next(iter(options))):
        BoardWidget(**options)


def test_without_the_extra_only_the_widget_is_missing():
    script = """if True:
        import sys
        sys.modules.update(dict.fromkeys(["anywidget", "traitlets", "IPython"]))
        from roundel.notebook import replay
        print(replay("f5").to_html())
        from roundel.notebook import BoardWidget
    """
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "roundel-replay" in done.stdout
    assert "pip install anywidget" in done.stderr.splitlines()[-1]
