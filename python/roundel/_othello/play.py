"""Playing a bot's turn, and a whole game."""

import math
from collections.abc import Callable

from roundel._native import IllegalMoveError, InvalidMoveError, OthelloBoard, OthelloMove
from roundel._othello.clock import with_clock
from roundel._othello.types import Bot, MoveLike
from roundel._othello.values import Player
from roundel._support.checks import check_board, check_bot


class BotFailed(ValueError):
    """A command's bot gave no possible move for `board`."""

    def __init__(self, message: str, board: OthelloBoard) -> None:
        super().__init__(message)
        self.board = board


def play_game(black: Bot, white: Bot, *, board: OthelloBoard | None = None) -> OthelloBoard:
    """Play a game to its end, and return the finished board.

    A bot is any callable that takes a board and returns a move. It gets a copy of the board, and
    forced passes are played for it. There is no clock, so its `time_left` is `math.inf`. The game
    goes on from a copy of `board`, if one is given.

    A bot's exception, or the error for its bad move, reaches the caller.
    """
    bots = {Player.BLACK: black, Player.WHITE: white}
    for player, bot in bots.items():
        check_bot(f"{player}'s bot", bot)
    timed = {player: with_clock(bot) for player, bot in bots.items()}
    game = OthelloBoard() if board is None else check_board(board).copy()
    while not game.is_finished():
        play_turn(timed[game.current_player], game)
    return game


def play_turn(bot: Callable[[OthelloBoard, float], MoveLike], board: OthelloBoard) -> None:
    """Play the move of a bot from `with_clock` on the board, or a forced pass."""
    move = bot(board.copy(), math.inf) if can_place_disc(board) else OthelloMove.PASS
    try:
        board.apply_move(move)
    except (InvalidMoveError, IllegalMoveError) as error:
        raise type(error)(f"{board.current_player}'s bot: {error}") from None


def can_place_disc(board: OthelloBoard) -> bool:
    """Return whether the side to move has a move other than a pass."""
    moves = board.get_possible_moves()
    return bool(moves) and not moves[0].is_pass


def add_closing_passes(board: OthelloBoard) -> None:
    """Finish a game in which neither side can place a disc. Leave any other as it is."""
    while board.outcome() and not board.is_finished():
        board.apply_move(OthelloMove.PASS)
