"""Helpers for games, as boards or as records."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, TypeAlias, TypeVar

from roundel._native import GameRecord, OthelloBoard, OthelloMove
from roundel._othello.values import Player

T = TypeVar("T")

_GIVEN = "GivenMoves"
_XOT_MOVES = 8


class HoldsRecord(ABC):
    """An object that can be passed wherever a game is expected, such as a tree."""

    @abstractmethod
    def record(self) -> GameRecord:
        """Return the game."""


GameLike: TypeAlias = GameRecord | OthelloBoard | HoldsRecord | str | bytes
"""One game: a `GameRecord`, an `OthelloBoard` with its history, a `GameTree`, or a transcript."""


def as_record(game: GameLike) -> GameRecord:
    """Return a record as it is, or make one whose result is that of the finished game."""
    if isinstance(game, GameRecord):
        return game
    if isinstance(game, HoldsRecord):
        return game.record()
    if isinstance(game, str | bytes):
        game = OthelloBoard.from_transcript(game)
    if not isinstance(game, OthelloBoard):
        kind = type(game).__name__
        raise TypeError(f"a game must be an OthelloBoard, a GameRecord or a transcript, not {kind}")
    return GameRecord(game, result=final_margin(game))


def as_board(game: GameLike) -> OthelloBoard:
    """Return a new board with the history of a board, a record or a transcript."""
    return as_record(game).board()


def record_to_json(game: GameRecord) -> dict[str, Any]:
    """Return all of a record in plain values. Files hold these, so the keys must stay."""
    details = {name: getattr(game, name) for name in ("black", "white", "event", "date", "result")}
    return details | {"headers": [*game.headers.items()], "moves": game.board().to_transcript()}


def record_from_json(stored: dict[str, Any]) -> GameRecord:
    """Undo `record_to_json`."""
    try:
        details = {**stored, "headers": dict(stored["headers"])}
        return GameRecord(OthelloBoard.from_transcript(details.pop("moves")), **details)
    except (KeyError, TypeError) as error:
        raise ValueError("the game's record is damaged") from error


def is_standard(board: OthelloBoard) -> bool:
    """Return whether this is the standard game: 8x8, and the most discs win."""
    return board.rows == board.cols == 8 and not board.fewest_wins


def is_set_up(board: OthelloBoard) -> bool:
    """Return whether a game starts from another position than the four discs in the middle."""
    return board.root() != OthelloBoard((board.rows, board.cols), fewest_wins=board.fewest_wins)


def count_empty_squares(board: OthelloBoard) -> int:
    """Return how many squares have no disc."""
    return len(board.empty_squares())


def final_margin(board: OthelloBoard) -> int | None:
    """Return the margin of a game that is over."""
    outcome = board.outcome()
    return None if outcome is None else outcome.margin


def ends_with_pass(board: OthelloBoard) -> bool:
    """Return whether an unfinished game ends with a pass, which no later move implies."""
    return board.last_move == OthelloMove.PASS and board.outcome() is None


def forfeit_header(player: Player) -> dict[str, str]:
    """Return the header that says who forfeited a game."""
    return {"Termination": f"{player} forfeits"}


def forfeiter(game: GameRecord) -> Player | None:
    """Return the side that forfeited a game, if its record says so."""
    headers = game.headers
    return next(
        (player for player in Player if forfeit_header(player).items() <= headers.items()), None
    )


def given_header(opening: OthelloBoard) -> dict[str, str]:
    """Return the header that says that the moves of an opening were given, if it has any."""
    count = len(placed_moves(opening))
    return {_GIVEN: str(count)} if count else {}


def given_moves(game: GameRecord) -> int:
    """Return how many discs of a game its players did not choose, as far as its record says."""
    headers = game.headers
    if re.fullmatch(r"[0-9]{1,3}", stated := headers.get(_GIVEN, "").strip()):
        return int(stated)
    is_xot = re.search(r"(?i)\bxot\b", f"{headers.get('Variant')} {game.event}")
    return _XOT_MOVES if is_xot and not is_set_up(game.board()) else 0


def played_moves(board: OthelloBoard) -> list[OthelloMove]:
    """Return the history without the passes that close a game."""
    history = board.get_move_history()
    while history and history[-1].is_pass and board.outcome():
        history.pop()
    return history


def placed_moves(board: OthelloBoard) -> list[OthelloMove]:
    """Return the moves that players number: those that placed a disc."""
    return [move for move in board.get_move_history() if not move.is_pass]


def placements(game: OthelloBoard) -> list[tuple[OthelloBoard, OthelloMove]]:
    """Return each placed disc with the board before it. A pass is no choice, so it is left out."""
    board, found = game.root(), []
    for move in game.get_move_history():
        if not move.is_pass:
            found.append((board.copy(), OthelloMove(move)))
        board.apply_move(move)
    return found


def set_history(board: OthelloBoard, moves: list[OthelloMove]) -> None:
    """Put these moves in place of the board's own, on the same board."""
    while board.last_move is not None:
        board.undo_last_move()
    for move in moves:
        board.apply_move(move)


def pick_game(games: Iterator[T], number: int, name: str) -> tuple[T, bool]:
    """Return the game with this number, counted from 1, and whether anything follows it."""
    if number < 1:
        raise ValueError(f"games count from 1, so there is no game {number}")
    count = 0
    for count, game in enumerate(games, 1):
        if count == number:
            return game, _has_more(games)
    if count == 0:
        raise ValueError(f"{name} holds no games")
    raise ValueError(f"{name} has no game {number}: it holds {count}")


def _has_more(games: Iterator[object]) -> bool:
    try:
        return next(games, None) is not None
    except ValueError:  # A damaged game is no reason to refuse the one before it.
        return True
