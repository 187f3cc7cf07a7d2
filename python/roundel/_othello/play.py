"""One game between two bots."""

from roundel._native import IllegalMoveError, InvalidMoveError, OthelloBoard, OthelloMove
from roundel._othello.types import Bot
from roundel._othello.values import Player
from roundel._support.checks import check_board, check_bot


def play_game(black: Bot, white: Bot, *, board: OthelloBoard | None = None) -> OthelloBoard:
    """Play a game to its end, and return the finished board.

    A bot is any callable that takes a board and returns a move. It gets a copy of the board, and
    forced passes are played for it. The game goes on from a copy of `board`, if one is given.
    """
    bots = {Player.BLACK: black, Player.WHITE: white}
    for player, bot in bots.items():
        check_bot(f"{player}'s bot", bot)
    game = OthelloBoard() if board is None else check_board(board).copy()
    while moves := game.get_possible_moves():
        player = game.current_player
        move = OthelloMove.PASS if moves[0].is_pass else bots[player](game.copy())
        try:
            game.apply_move(move)
        except (InvalidMoveError, IllegalMoveError) as error:
            raise type(error)(f"{player}'s bot: {error}") from None
    return game
