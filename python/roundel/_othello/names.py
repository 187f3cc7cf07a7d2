"""Finding a player by a name as people type it."""

from collections.abc import Iterable
from difflib import get_close_matches
from unicodedata import combining, normalize

from roundel._othello.values import Player
from roundel._support.terminal import quote

_NAMES_TO_OFFER = 3


def name_key(name: str) -> str:
    """Return what two spellings of a name share: its words, in any order, case and Unicode form.

    WTHOR has the family name first, and people may not.
    """
    # Case folding can undo a normal form, so Unicode's caseless match normalizes on both sides.
    folded = normalize("NFKC", normalize("NFKD", name).casefold())
    return " ".join(sorted(folded.replace(",", " ").split()))


def sides_of(name: str, black: str | None, white: str | None) -> list[Player]:
    """Return the sides that the player of this name had in a game."""
    key, names = name_key(name), zip(Player, (black, white), strict=True)
    return [side for side, other in names if other and name_key(other) == key]


def no_such_player(name: str, known: Iterable[str | None]) -> ValueError:
    """Return the error for a name that no game has. It offers the nearest names."""
    key = _key_without_accents(name)
    names = {_key_without_accents(each): each for each in sorted(filter(None, known))}
    containing = [other for other in names if all(word in other for word in key.split())]
    nearest = dict.fromkeys([*sorted(containing, key=len), *get_close_matches(key, names)])
    offers = " or ".join(quote(names[each]) for each in list(nearest)[:_NAMES_TO_OFFER])
    advice = f": did you mean {offers}?" if offers else ""
    return ValueError(f"no game has a player named {quote(name)}{advice}")


def _key_without_accents(name: str) -> str:
    return name_key("".join(each for each in normalize("NFKD", name) if not combining(each)))
