"""Playing a bot's turn and a whole game, and sharing out its clock."""

from __future__ import annotations

import math
from collections.abc import Callable, Container
from contextlib import suppress
from inspect import signature
from typing import NamedTuple, Protocol

from roundel._native import IllegalMoveError, InvalidMoveError, OthelloBoard, OthelloMove
from roundel._othello.games import count_empty_squares
from roundel._othello.types import Bot, MoveLike
from roundel._othello.values import Player
from roundel._support.checks import MAX_SECONDS, check_board, check_bot

# An engine solves the last squares in no time, so a share for each of them would go unused.
_LAST_SQUARES = 16
_SHARES_FOR_THE_LAST = 3
# An opponent who has to pass leaves us more than half of the empty squares.
_SPARE_MOVES = 2
# Stopping a search and handing over its move take time too.
_OVERHEAD = 0.005
_LEAST = 0.001
# A move stops well short of its own limit, in case the machine is busy.
_SHARE_OF_A_MOVES_LIMIT = 0.7

CLOCK_PARAMETERS = frozenset({"time_left", "game_time_left"})


class Clock(NamedTuple):
    """The seconds that a bot has for the rest of the game, and the most for this move."""

    for_game: float = math.inf
    for_move: float = math.inf


class ClockedBot(Protocol):
    """What `with_clock` returns. Its times are those of a `Clock`."""

    def __call__(
        self, board: OthelloBoard, for_game: float, for_move: float = math.inf, /
    ) -> MoveLike: ...


def seconds_for_move(board: OthelloBoard, for_game: float, for_move: float = math.inf) -> float:
    """Return the share of a player's remaining seconds for this move. It is never zero."""
    empty = count_empty_squares(board)
    to_think = for_game - ((empty + 1) // 2 + _SPARE_MOVES) * _OVERHEAD
    shares = (max(empty - _LAST_SQUARES, 0) + 1) // 2 + _SHARES_FOR_THE_LAST
    return max(min(to_think / shares, for_move * _SHARE_OF_A_MOVES_LIMIT - _OVERHEAD), _LEAST)


def limit_for_move(board: OthelloBoard, clock: Clock, own_limit: float | None) -> float | None:
    """Return the shorter of a bot's own limit and its share of the clock, or None with neither."""
    seconds = min(own_limit or math.inf, seconds_for_move(board, *clock))
    return seconds if seconds <= MAX_SECONDS else None


def with_clock(bot: Bot) -> ClockedBot:
    """Return a function that calls the bot with those times that it has parameters for."""
    by_position, by_name = _times_wanted(bot)
    if not by_position and not by_name:
        return lambda board, *_: bot(board)

    def timed(board: OthelloBoard, for_game: float, for_move: float = math.inf, /) -> MoveLike:
        times = {"time_left": min(for_game, for_move), "game_time_left": for_game}
        return bot(board, *map(times.get, by_position), **{name: times[name] for name in by_name})

    return timed


def _times_wanted(bot: Bot) -> tuple[list[str], list[str]]:
    """Return the names of the times that a bot takes only by position, and of the others."""
    # A built-in function may have no signature, and a decorator may hide the parameters.
    with suppress(TypeError, ValueError):
        # A `functools.partial` may have set one already.
        names = CLOCK_PARAMETERS.difference(getattr(bot, "keywords", ()))
        wanted = [each for each in signature(bot).parameters.values() if each.name in names]
        by_position = [each.name for each in wanted if each.kind is each.POSITIONAL_ONLY]
        by_name = [each.name for each in wanted if each.name not in by_position]
        if wanted:
            signature(bot, follow_wrapped=False).bind(None, *by_position, **dict.fromkeys(by_name))
        return by_position, by_name
    return [], []


class BotFailed(ValueError):
    """A command's bot gave no possible move for `board`."""

    def __init__(self, message: str, board: OthelloBoard) -> None:
        super().__init__(message)
        self.board = board


class BotResigned(BotFailed):
    """A command's bot gave the game up."""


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


def plies_back_to(people: Container[Player], board: OthelloBoard) -> list[int]:
    """Return how far undo can go back, the nearest first: to each turn that one of `people` had.

    Stopping on a bot's turn would only let it play again.
    """
    movers = board.current_player, board.current_player.opponent
    plies = range(1, len(board.get_move_history()) + 1)
    return [back for back in plies if movers[back % 2] in people]


def add_closing_passes(board: OthelloBoard) -> None:
    """Finish a game in which neither side can place a disc. Leave any other as it is."""
    while board.outcome() and not board.is_finished():
        board.apply_move(OthelloMove.PASS)
