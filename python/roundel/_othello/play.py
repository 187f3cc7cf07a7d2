"""Playing a bot's turn, and a whole game."""

from roundel._native import IllegalMoveError, InvalidMoveError, OthelloBoard, OthelloMove
from roundel._othello.types import Bot, MoveLike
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
    while not game.is_finished():
        player = game.current_player
        move = choose_move(bots[player], game)
        try:
            game.apply_move(move)
        except (InvalidMoveError, IllegalMoveError) as error:
            raise type(error)(f"{player}'s bot: {error}") from None
    return game


def choose_move(bot: Bot, board: OthelloBoard) -> MoveLike:
    """Return the bot's answer for a copy of the board. If it has no disc to place, pass unasked."""
    return bot(board.copy()) if can_place_disc(board) else OthelloMove.PASS


def can_place_disc(board: OthelloBoard) -> bool:
    """Return whether the side to move has a move other than a pass."""
    moves = board.get_possible_moves()
    return bool(moves) and not moves[0].is_pass


def add_closing_passes(board: OthelloBoard) -> None:
    """Finish a game in which neither side can place a disc. Leave any other as it is."""
    while board.outcome() and not board.is_finished():
        board.apply_move(OthelloMove.PASS)
