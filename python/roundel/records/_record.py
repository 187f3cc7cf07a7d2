"""Helpers for records and their boards."""

from typing import TypeAlias

from roundel._native import GameRecord, OthelloBoard

GameLike: TypeAlias = GameRecord | OthelloBoard | str | bytes


def as_record(game: GameLike) -> GameRecord:
    """Return a record as it is, or make one whose result is that of the finished game."""
    if isinstance(game, GameRecord):
        return game
    if isinstance(game, str | bytes):
        game = OthelloBoard.from_transcript(game)
    if not isinstance(game, OthelloBoard):
        kind = type(game).__name__
        raise TypeError(f"a game must be an OthelloBoard, a GameRecord or a transcript, not {kind}")
    return GameRecord(game, result=final_margin(game))


def final_margin(board: OthelloBoard) -> int | None:
    """Return the margin of a game that is over."""
    outcome = board.outcome()
    return None if outcome is None else outcome.margin


def ends_with_pass(board: OthelloBoard) -> bool:
    """Return whether an unfinished game ends with a pass, which no later move implies."""
    history = board.get_move_history()
    return bool(history) and history[-1].is_pass and board.outcome() is None
