"""One game between two bots."""

import pytest

from roundel import IllegalMoveError, InvalidMoveError, OthelloBoard, Player, play_game
from roundel.bots import GreedyBot
from tests.support.helpers import BLACK_MUST_PASS, THIRTEEN_PASSES


def first_move(board):
    return board.get_possible_moves()[0]


def test_each_bot_is_asked_on_its_own_turns_and_never_to_pass():
    script = (THIRTEEN_PASSES[at : at + 2] for at in range(0, len(THIRTEEN_PASSES), 2))

    def bot_for(player):
        def bot(board):
            assert board.current_player is player
            assert THIRTEEN_PASSES.startswith(board.to_transcript())
            return next(script)

        return bot

    game = play_game(bot_for(Player.BLACK), bot_for(Player.WHITE))
    assert game.is_finished()
    assert game.to_transcript() == THIRTEEN_PASSES


@pytest.mark.parametrize("form", ["index", "notation", "position"])
def test_a_bot_may_answer_in_any_form(form):
    game = play_game(lambda board: getattr(first_move(board), form), first_move)
    assert game.to_transcript() == play_game(first_move, first_move).to_transcript()


def test_a_bot_cannot_harm_the_game():
    def careless(board):
        move = first_move(board)
        while board.get_move_history():
            board.undo_last_move()
        return move

    game = play_game(careless, careless)
    assert game.to_transcript() == play_game(first_move, first_move).to_transcript()


def test_a_game_goes_on_from_a_copy_of_the_board():
    start = OthelloBoard.from_transcript("f5d6")
    assert play_game(first_move, first_move, board=start).to_transcript().startswith("f5d6c3")
    assert start.to_transcript() == "f5d6"


def test_a_game_may_begin_with_a_pass():
    game = play_game(first_move, first_move, board=OthelloBoard.from_obf(BLACK_MUST_PASS))
    assert [move.notation for move in game.get_move_history()[:2]] == ["pass", "h2"]


def test_a_finished_board_asks_no_bot():
    finished = OthelloBoard.from_transcript(THIRTEEN_PASSES)
    assert play_game(pytest.fail, pytest.fail, board=finished) == finished


@pytest.mark.parametrize(
    ("bot", "error"),
    [
        (lambda board: "a1", IllegalMoveError),
        (lambda board: "pass", IllegalMoveError),
        (lambda board: None, InvalidMoveError),
        (lambda board: 1 / 0, ZeroDivisionError),
    ],
)
def test_a_bot_s_fault_reaches_the_caller(bot, error):
    with pytest.raises(error):
        play_game(first_move, bot)


def test_a_bad_move_names_its_bot():
    with pytest.raises(InvalidMoveError, match="White's bot: None is not a move"):
        play_game(first_move, lambda board: None)


def test_wrong_types_are_refused():
    with pytest.raises(TypeError, match="White's bot must be callable"):
        play_game(first_move, "random")
    with pytest.raises(TypeError, match="board must be an OthelloBoard"):
        play_game(first_move, first_move, board="f5")


def test_a_class_in_place_of_a_bot_gets_advice():
    with pytest.raises(
        TypeError, match=r"White's bot must be a bot, not a class: try GreedyBot\(\)"
    ):
        play_game(GreedyBot(), GreedyBot)
