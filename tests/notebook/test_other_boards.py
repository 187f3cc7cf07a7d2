"""Replays and both widgets on other boards, driven by the messages that their pages send."""

import pytest

from roundel import Engine, OthelloBoard, notebook, play_game
from roundel._othello.games import placements
from roundel.bots import GreedyBot
from tests.notebook.test_replay import Page
from tests.notebook.test_widget import press, scene
from tests.support.boards import wait_until
from tests.support.helpers import random_board
from tests.support.pictures import assert_shows, labels

each_board = pytest.mark.parametrize(
    ("size", "fewest_wins"), [((4, 6), False), (8, True), ((12, 10), True)], ids=str
)


@each_board
def test_a_replay_has_a_frame_for_each_disc(size, fewest_wins):
    game = random_board(1, size=size, fewest_wins=fewest_wins)
    boards = [*(board for board, _ in placements(game)), game]
    for frame, board in zip(Page(notebook.replay(game)).frames, boards, strict=True):
        assert_shows(frame, board)


@each_board
def test_a_game_is_played_against_a_bot_by_the_index_of_each_square(size, fewest_wins):
    start, bot = OthelloBoard(size, fewest_wins=fewest_wins), GreedyBot()
    widget = notebook.BoardWidget(start.copy(), opponent=bot)
    while not widget.board.is_finished():
        shown = scene(widget)
        action = "pass" if "pass" in shown["actions"] else "play"
        press(widget, action, index=shown["possible"][0], game=shown["game"])
    assert widget.board == play_game(lambda board: board.get_possible_moves()[0], bot, board=start)
    widget.close()


@each_board
def test_a_game_is_studied_without_the_database_or_an_opening(size, fewest_wins):
    game = random_board(1, 3, size, fewest_wins)
    widget = notebook.StudyWidget(game, database=["f5d6"], engine=Engine(threads=1, hash_mb=4))
    try:
        press(widget, "back")
        game.undo_last_move()
        *_, move = game.get_possible_moves()
        press(widget, "play", index=move.index)
        assert widget.board == game.after(move)
        assert (scene(widget)["played"], scene(widget)["opening"]) == (None, "")
        possible = {move.notation for move in widget.board.get_possible_moves()}
        wait_until(lambda: labels(press(widget, "news")).keys() == possible)
    finally:
        widget.close()
