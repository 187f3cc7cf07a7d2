"""What GGF and SGF share: games in parentheses, made of properties such as B[f5]."""

import re
import reprlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TypeAlias

from roundel._native import OthelloBoard, OthelloMove
from roundel._othello.play import add_closing_passes
from roundel._othello.values import Player
from roundel.records._entries import VARIATIONS, Failure, GameWithWarnings, TextEntry, check_size
from roundel.records._formats.tags import Tag

Node: TypeAlias = list[Tag]

COLOURS = {"B": Player.BLACK, "W": Player.WHITE}
SQUARES = {OthelloMove(index).notation: OthelloMove(index) for index in range(64)}
PASSES = dict.fromkeys(["pa", "pass", "ps", "--"], OthelloMove.PASS)

_MAX_NESTING = 1000
_OPENING = re.compile(r"\(\s*;")
_PROPERTY = re.compile(r"[A-Z]\[")


class Syntax:
    """Reads the games of one of the two formats.

    `value` matches what stands in a property's brackets. `root` matches where a game surely
    begins, so that damage to one game does not reach the next.
    """

    def __init__(
        self, value: str, root: str, build: Callable[[list[Node]], GameWithWarnings]
    ) -> None:
        self._value = re.compile(rf"\[({value})\]", re.DOTALL)
        self._token = re.compile(
            rf"\s*(?:([();])|([A-Z][A-Z0-9]*)\s*\[({value})\]((?:\s*\[{value}\])*))", re.DOTALL
        )
        self._root = re.compile(root)
        self._build = build

    def read(self, chunks: Iterator[str]) -> Iterator[TextEntry]:
        """Yield each game of a text."""
        line, unfinished = 1, ""
        for chunk in chunks:
            unfinished += chunk
            start = 0
            for root in self._root.finditer(unfinished, 1):
                yield from self._read_piece(line, unfinished[start : root.start()])
                line += unfinished.count("\n", start, root.start())
                start = root.start()
            unfinished = unfinished[start:]
        yield from self._read_piece(line, unfinished)

    def _read_piece(self, line: int, text: str) -> Iterator[TextEntry]:
        """Yield the games of a piece of text. It is nearly always one."""
        end = 0
        while True:
            start = _next_opening(text, end)
            if _PROPERTY.search(text, end, start):
                yield Failure(line, ValueError('it does not begin with "(;"'))
            if start == len(text):
                return
            line += text.count("\n", end, start)
            try:
                check_size(text)
                nodes, has_variations, end = self._main_line(text, start)
                _check_nothing_is_left(text[end : _next_opening(text, end)])
                entry = self._build(nodes)
            except ValueError as error:
                yield Failure(line, error)
                return
            if has_variations:
                entry.warnings.add(VARIATIONS)
            yield entry
            line += text.count("\n", start, end)

    def _main_line(self, text: str, start: int) -> tuple[list[Node], bool, int]:
        """Return the nodes of the first variation, whether there are more, and where they end."""
        nodes: list[Node] = []
        has_variations = False
        at, depth, on_main_line, previous = start, 0, True, None
        while token := self._token.match(text, at):
            mark, name, value, more = token.groups()
            if previous == ")" and mark not in ("(", ")"):
                break
            at, previous = token.end(), mark
            if mark == "(":
                depth, has_variations = depth + 1, not on_main_line
                if depth > _MAX_NESTING:
                    raise ValueError(f"variations nest deeper than the limit of {_MAX_NESTING}")
            elif mark == ")":
                depth, on_main_line = depth - 1, False
                if depth == 0:
                    return nodes, has_variations, at
            elif on_main_line and mark:
                nodes.append([])
            elif on_main_line:
                nodes[-1].append((name, value))
                if more:
                    nodes[-1] += [(name, value) for value in self._value.findall(more)]
        if not text[at:].strip(" \n\t0123456789"):
            raise ValueError('it is cut short: there is no closing ")"')
        raise ValueError(f"it is damaged or cut short at {text[at:].strip()[:20]!r}")


def _next_opening(text: str, start: int) -> int:
    opening = _OPENING.search(text, start)
    return opening.start() if opening else len(text)


def _check_nothing_is_left(gap: str) -> None:
    if _PROPERTY.search(gap) and "GM[" not in gap:
        raise ValueError(f'{gap.strip()[:20]!r} comes after its closing ")"')


def replay(board: OthelloBoard, moves: Iterable[Tag], spellings: Mapping[str, OthelloMove]) -> None:
    """Play moves such as ("B", "f5"), and put in the passes that they leave out."""
    for number, (colour, text) in enumerate(moves, 1):
        try:
            _play(board, COLOURS[colour], spellings.get(text.strip().lower()), text)
        except ValueError as error:
            raise type(error)(f"move {number}: {error}") from None
    add_closing_passes(board)


def _play(board: OthelloBoard, player: Player, move: OthelloMove | None, text: str) -> None:
    if move is None:
        raise ValueError(f"{reprlib.repr(text)} is not a square of the 8x8 board or a pass")
    if move.is_pass and board.outcome():
        return
    if player != board.current_player:
        if not board.is_legal(OthelloMove.PASS):
            raise ValueError(f"{player} plays {move.notation}, but {player.opponent} is to move")
        board.apply_move(OthelloMove.PASS)
    board.apply_move(move)


def coloured_moves(board: OthelloBoard) -> list[tuple[str, OthelloMove]]:
    """Return "B" or "W" with each move, without the passes that close a game."""
    history = board.get_move_history()
    while history and history[-1].is_pass and board.outcome():
        history.pop()
    colours = "BW" if board.root().current_player == Player.BLACK else "WB"
    return [(colours[ply % 2], move) for ply, move in enumerate(history)]


def notation(move: OthelloMove) -> str:
    """Return a move as Edax and NBoard spell it."""
    return "PA" if move.is_pass else move.notation
