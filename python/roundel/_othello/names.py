"""Names: of players as people type them, and of openings.

A position has its traditional English name if two public lists give it the same one: that of Gunnar
Andersson's Zebra, and that of Chris Welty's NBoard. Where they share several names, one is used.
"""

from __future__ import annotations

from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache
from unicodedata import combining, normalize

from roundel._native import GameRecord, OthelloBoard
from roundel._othello.games import GameLike, as_board
from roundel._othello.values import Player
from roundel._support.checks import check_standard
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


def find_player(name: str, known: Iterable[str | None]) -> str:
    """Return the known name that is meant. A surname is enough where only one player has it."""
    key = name_key(name)
    names = {name_key(each): each for each in sorted(filter(None, set(known)), reverse=True)}
    if key in names:
        return names[key]
    matches = sorted(names[each] for each in names if key and set(key.split()) <= set(each.split()))
    if not matches:
        raise _no_such_player(name, names.values())
    if len(matches) > 1:
        listed = " or ".join(map(quote, matches[:_NAMES_TO_OFFER]))
        more = ", or another" * (len(matches) > _NAMES_TO_OFFER)
        raise ValueError(f"{len(matches)} players are named {quote(name)}: give {listed}{more}")
    return matches[0]


def players_of(games: Iterable[GameRecord]) -> set[str | None]:
    """Return the names on both sides of the games."""
    return {name for game in games for name in (game.black, game.white)}


def _no_such_player(name: str, known: Iterable[str]) -> ValueError:
    """Return the error for a name that no game has. It offers the nearest names."""
    key = _key_without_accents(name)
    names = {_key_without_accents(each): each for each in sorted(known)}
    containing = [other for other in names if all(word in other for word in key.split())]
    nearest = dict.fromkeys([*sorted(containing, key=len), *get_close_matches(key, names)])
    offers = " or ".join(quote(names[each]) for each in list(nearest)[:_NAMES_TO_OFFER])
    advice = f": did you mean {offers}?" if offers else ""
    return ValueError(f"no game has a player named {quote(name)}{advice}")


def _key_without_accents(name: str) -> str:
    return name_key("".join(each for each in normalize("NFKD", name) if not combining(each)))


_OPENINGS = {
    "f5d6": "Perpendicular",
    "f5d6c3d3c4": "Tiger",
    "f5d6c3d3c4b3": "Aubrey",
    "f5d6c3d3c4f4c5b3c2": "Rose-Bill",
    "f5d6c3d3c4f4c5b3c2b4": "Central Rose-Bill",
    "f5d6c3d3c4f4c5b3c2e6": "Tamenori",
    "f5d6c3d3c4f4c5b4b5c6f3e6e3": "Ishii",
    "f5d6c3d3c4f4c5b4b5c6f3e6e3g6f6g5d7g3": "Mainline Tiger",
    "f5d6c3d3c4f4e3": "Brightwell",
    "f5d6c3d3c4f4e6": "Leader's Tiger",
    "f5d6c3d3c4f4f6": "Stephenson",
    "f5d6c3d3c4f4f6b4": "Kung",
    "f5d6c3d3c4f4f6f3": "Comp'Oth",
    "f5d6c3d3c4f4f6f3e3": "Lightning Bolt",
    "f5d6c3d3c4f4f6g5": "No-Kung",
    "f5d6c3d3c4f4f6g5e3f3g4h3g3f2": "No-Kung (Continuation)",
    "f5d6c4d3c5": "Cat",
    "f5d6c4d3c5f4e3f3c2b4b3": "Berner",
    "f5d6c4d3c5f4e3f3c2c6": "Sakaguchi",
    "f5d6c4d3e6": "Italian",
    "f5d6c4g5": "No-Cat",
    "f5d6c4g5c6": "Swallow",
    "f5d6c4g5c6c5d7d3b4c3e3f3": "No-Cat (Continuation)",
    "f5d6c5f4d3": "Horse",
    "f5d6c5f4e3c6d3f3": "Ralle",
    "f5d6c5f4e3c6d3f6e6d7": "Rose",
    "f5d6c5f4e3c6d3f6e6d7e7": "Greenberg",
    "f5d6c5f4e3c6d3f6e6d7g3c4": "Rose-Birth",
    "f5d6c5f4e3c6d3f6e6d7g3c4b4": "Rose-Birdie",
    "f5d6c5f4e3c6d3f6e6d7g3c4b4c3": "Rose-Tamenori-Kling",
    "f5d6c5f4e3c6d3f6e6d7g3c4g5c3b4e2": "Brightstein",
    "f5d6c5f4e3c6d3f6e6d7g4": "Flat",
    "f5d6c5f4e3c6d3f6e6d7g4c4": "Rotating Flat",
    "f5d6c5f4e3c6d3f6e6d7g4c4g5c3f7d2e7f2": "Rotating Flat (Kling Continuation)",
    "f5d6c5f4e3c6d3f6e6d7g4c4g6": "Murakami Variation",
    "f5d6c5f4e3c6d7": "Bhagat",
    "f5d6c5f4e3c6e6": "Inoue",
    "f5d6c5f4e3c6e6f6": "Iago",
    "f5d6c5f4e3c6f3": "Shaman",
    "f5f4": "Parallel",
    "f5f6": "Diagonal",
    "f5f6c4f4": "Semi-Wing Variation",
    "f5f6d3f4": "Wing Variation",
    "f5f6e6d6c3": "Buffalo",
    "f5f6e6d6c3d3": "Hokuriku Buffalo",
    "f5f6e6d6c3f4c6d3e3d2": "Tanida Buffalo",
    "f5f6e6d6c3g4c6": "Maruoka Buffalo",
    "f5f6e6d6c5": "Cow",
    "f5f6e6d6c5e3d3": "Rose-v-Toth",
    "f5f6e6d6c5e3d3c4c3": "Landau",
    "f5f6e6d6c5e3d3c4c6b5": "Maruoka",
    "f5f6e6d6c5e3d3g5": "Tanida",
    "f5f6e6d6c5e3d3g5d7": "Aircraft",
    "f5f6e6d6c5e3d3g5e2b5": "Sailboat",
    "f5f6e6d6c5e3e7": "Bat",
    "f5f6e6d6c5e3e7c6d7f7c7f4g6e8d8c8g5": "Bat (Kling Continuation)",
    "f5f6e6d6c5e3e7c7d7c6d3": "Melnikov",
    "f5f6e6d6c5e3e7c7d7c6f7": "Bat (Piau Continuation 2)",
    "f5f6e6d6c5e3e7f4f7": "Bat (Kling Alternative)",
    "f5f6e6d6c5f4": "Chimney",
    "f5f6e6d6c7c6d7": "Hamilton",
    "f5f6e6d6c7f4": "Lollipop",
    "f5f6e6d6d7": "Raccoon Dog",
    "f5f6e6d6e7": "Heath",
    "f5f6e6d6e7f4": "Heath-Chimney",
    "f5f6e6d6e7g5c5": "Heath-Bat",
    "f5f6e6d6e7g5g4": "Iwasaki Variation",
    "f5f6e6d6e7g5g6e3c5c6d3c4b3": "Mimura Variation II",
    "f5f6e6d6f7": "Snake",
    "f5f6e6d6f7e3d7e7c6c5d3": "Pyramid",
    "f5f6e6d6g7": "X-Square Opening",
}


def opening_name(board: GameLike) -> str | None:
    """Return the name of the last named position that a game passed through, or None.

    The game is a board with its history, a record, a tree or a transcript. It may be turned any
    way, and reach the position by any order of moves.

    >>> opening_name("d3c5f6f5e6e3")
    'Tiger'
    """
    board, names = check_standard(as_board(board), "opening_name"), _names_by_position()
    while board.canonical_key() not in names and board.last_move is not None:
        board.undo_last_move()
    return names.get(board.canonical_key())


opening_name.__module__ = "roundel.study"


@cache
def _names_by_position() -> dict[bytes, str]:
    play = OthelloBoard.from_transcript
    return {play(moves).canonical_key(): name for moves, name in _OPENINGS.items()}
