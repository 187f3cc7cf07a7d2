"""Finding a player by a name as people type it."""

from collections.abc import Collection

from roundel._othello.values import Player
from roundel._support.terminal import closest, quote


def name_words(name: str) -> tuple[str, ...]:
    """Return what two names must share. WTHOR has the family name first, and people may not."""
    return tuple(sorted(name.casefold().replace(",", " ").split()))


def sides_of(name: str, black: str | None, white: str | None) -> list[Player]:
    """Return the sides that the player of this name had in a game."""
    names = dict(zip(Player, (black, white), strict=True))
    return [side for side, other in names.items() if other == name] or [
        side for side, other in names.items() if other and name_words(other) == name_words(name)
    ]


def no_such_player(name: str, known: Collection[str]) -> str:
    """Say that no game has this player, and who may have been meant."""
    containing = (other for other in known if name.casefold() in other.casefold())
    guess = next(containing, None) or closest(name, known)
    advice = f": did you mean {quote(guess)}?" if guess else ""
    return f"no game has a player named {quote(name)}{advice}"
