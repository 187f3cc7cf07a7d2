"""One game out of a file that may hold many."""

from collections.abc import Iterator

from roundel.records import GameRecord


def pick_game(games: Iterator[GameRecord], number: int, name: str) -> tuple[GameRecord, bool]:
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


def _has_more(games: Iterator[GameRecord]) -> bool:
    try:
        return next(games, None) is not None
    except ValueError:  # A damaged game is no reason to refuse the one before it.
        return True
