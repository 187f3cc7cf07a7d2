"""Who plays whom, and in which order."""

from collections.abc import Iterator

from roundel._native import OthelloBoard
from roundel._tournament.games import Fixture

_Round = list[tuple[str, str]]


def round_robin(names: list[str], openings: list[OthelloBoard]) -> list[Fixture]:
    """Let every pair play."""
    return _fixtures(list(_rounds(names)), openings)


def gauntlet(names: list[str], opponents: list[str], openings: list[OthelloBoard]) -> list[Fixture]:
    """Let each bot play each of the opponents."""
    rounds = [
        [(name, opponents[(seat + shift) % len(opponents)]) for seat, name in enumerate(names)]
        for shift in range(len(opponents))
    ]
    return _fixtures(rounds, openings)


def _fixtures(rounds: list[_Round], openings: list[OthelloBoard]) -> list[Fixture]:
    """Let each pair play each opening with both colours.

    The games come in rounds in which each bot plays once. Games that run side by side then seldom
    need two copies of one hand-in, and a tournament that is cut short has treated all bots alike.
    """
    fixtures: list[Fixture] = []
    for number, opening in enumerate(openings):
        for pairs in rounds:
            for black, white in [*pairs, *((second, first) for first, second in pairs)]:
                fixtures.append(Fixture(len(fixtures), black, white, number, opening))
    return fixtures


def _rounds(names: list[str]) -> Iterator[_Round]:
    """Keep one bot in its chair, and move the others round the table."""
    table: list[str | None] = [*names, None] if len(names) % 2 else [*names]
    for _ in range(len(table) - 1):
        opposite = zip(table[: len(table) // 2], reversed(table), strict=False)
        yield [(first, second) for first, second in opposite if first and second]
        table.insert(1, table.pop())
