"""What GGF and SGF share: games in parentheses, made of properties such as B[f5]."""

import re
import reprlib
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import NamedTuple

from roundel._native import (
    GameRecord,
    OthelloBoard,
    OthelloMove,
    WrittenMoves,
    move_index,
    property_tokens,
    read_properties,
)
from roundel._othello.games import played_moves
from roundel._othello.values import Player
from roundel.records._entries import (
    Failure,
    GameWithWarnings,
    TextEntry,
    Unread,
    check_size,
    omissions,
)
from roundel.records._formats.annotating import Annotator
from roundel.records._formats.leftovers import passed_over
from roundel.records._formats.tags import Tag

_OPENING = re.compile(r"\(\s*;")
_PROPERTY = re.compile(r"[A-Z]\[")


class Syntax(NamedTuple):
    """Reads the games of one of the two formats."""

    is_sgf: bool
    # Matches where a game surely begins, so that damage to one game does not reach the next.
    root: re.Pattern[str]
    build: Callable[[list[Tag], WrittenMoves], GameRecord]
    # Takes the properties of a node, and whether it is the first.
    annotate_node: Callable[[list[Tag], bool, Annotator], None]

    def read(self, text: str) -> Iterator[TextEntry]:
        """Yield each game of a text."""
        line, start = 1, 0
        for end in chain((root.start() for root in self.root.finditer(text, 1)), [len(text)]):
            piece = text[start:end]
            yield from self._read_piece(line, piece)
            line, start = line + piece.count("\n"), end

    def _read_piece(self, line: int, piece: str) -> Iterator[TextEntry]:
        """Yield the game of a piece of text, and report what else the piece has."""
        opening = _OPENING.search(piece)
        start = opening.start() if opening else len(piece)
        if start:
            yield from _between_games(line, piece[:start])
            line += piece.count("\n", 0, start)
        if not opening:
            return
        rest = ""
        try:
            tags, moves, omitted, rest = read_properties(piece[start:], self.is_sgf)
            check_size(piece[start : len(piece) - len(rest)])
            if _PROPERTY.search(rest) and "GM[" not in rest:
                raise ValueError(f'{rest.strip()[:20]!r} comes after its closing ")"')
            annotate = partial(self._annotate, piece[start:]) if any(omitted) else None
            record = self.build(tags, moves)
            entry: TextEntry = GameWithWarnings(record, omissions(*omitted), annotate)
        except ValueError as error:
            entry = Failure(line, error)
        yield entry
        if len(rest) > 1:
            yield from _between_games(line + piece.count("\n", start, -len(rest)), rest)

    def _annotate(self, text: str, annotator: Annotator) -> None:
        node: list[Tag] = []
        is_first = True
        for name, value in property_tokens(text, self.is_sgf):
            if name not in ("(", ")", ";"):
                node.append((name, value))
                continue
            if node:
                self.annotate_node(node, is_first, annotator)
                node, is_first = [], False
            if name == "(":
                annotator.open()
            elif name == ")":
                # The first branch is the main line, so all that follows its end is variations.
                annotator.close()
                annotator.branch(annotator.node)


def play(colour: str, text: str, annotator: Annotator) -> bool:
    """Go on by the move of a property, and return whether it has a node."""
    if (index := move_index(text)) is None:
        raise annotator.refusal(f"{reprlib.repr(text)} is not a square of the 8x8 board or a pass")
    has_node = annotator.play(OthelloMove(index))
    if has_node and colour != (due := colour_of(annotator.node._player)):
        raise annotator.refusal(f"its last move is given to {colour}, but is by {due}")
    return has_node


def colour_of(player: Player) -> str:
    """Return "B" or "W"."""
    return "B" if player is Player.BLACK else "W"


def _between_games(line: int, text: str) -> Iterator[TextEntry]:
    """Count what could be a game as one, since it is likely to have lost its beginning."""
    for report in passed_over(line, text):
        yield Failure(*report) if isinstance(report, Unread) else report


def coloured_moves(board: OthelloBoard) -> list[tuple[str, OthelloMove]]:
    """Return "B" or "W" with each move, without the passes that close a game."""
    colours = "BW" if board.root().current_player == Player.BLACK else "WB"
    return [(colours[ply % 2], move) for ply, move in enumerate(played_moves(board))]
