"""What the formats share for variations, comments, scores and times."""

from __future__ import annotations

import re
from decimal import Decimal
from typing import TYPE_CHECKING

from roundel._native import OthelloMove
from roundel.records._entries import MARKS
from roundel.records._formats.tags import read_margin

if TYPE_CHECKING:
    from roundel.records._tree import GameNode

_TIME = re.compile(r"(?:(?:(\d{1,9}):)?(\d{1,9}):)?(\d{1,9})([.,]\d*)?", re.ASCII)


def spell_number(number: float) -> str:
    """Return a number exactly, and with no exponent, which NBoard cannot read."""
    text = repr(number or 0.0)
    return f"{Decimal(text):f}" if "e" in text else text.removesuffix(".0")


def _read_seconds(text: str) -> float | None:
    """Read seconds, which may have hours and minutes before them."""
    if not (time := _TIME.fullmatch(text.strip())):
        return read_margin(text)
    hours, minutes, seconds, fraction = time.groups("")
    whole = 3600 * int(hours or 0) + 60 * int(minutes or 0) + int(seconds)
    return float(f"{whole}.{fraction[1:]}")


class Annotator:
    """Goes through a file's game, and adds the rest of it to a tree that has the main line."""

    def __init__(self, root: GameNode) -> None:
        self.node = root
        self.is_on_main_line = True
        # Whether a variation has begun, and has no move yet.
        self.awaits_move = False
        self.warnings: set[str] = set()
        self._early_comments: list[str] = []
        self._outer: list[tuple[GameNode, bool]] = []

    def open(self) -> None:
        """Remember the place that `close` comes back to."""
        self._outer.append((self.node, self.is_on_main_line))

    def branch(self, node: GameNode) -> None:
        """Let the next move begin a variation after this node."""
        self.node, self.is_on_main_line, self.awaits_move = node, False, True

    def close(self) -> None:
        """Leave a variation."""
        if self._outer:
            self._arrive(self._outer[-1][0])
            self.is_on_main_line = self._outer.pop()[1]

    def play(self, move: OthelloMove | str) -> bool:
        """Go on by a move, and return whether it has a node. The closing passes have none."""
        before = self.node
        if self.is_on_main_line:
            self._arrive(self._follow(str(getattr(move, "notation", move))))
        else:
            try:
                self._arrive(before._add(move, is_new=True))
            except ValueError as error:
                raise self.refusal(str(error)) from error
        return self.node is not before

    def refusal(self, cause: str) -> ValueError:
        """Return the error for a variation that cannot go on from here."""
        moves = self.node.board().to_transcript().rpartition(";")[2]
        return ValueError(
            f"in a variation {f'after {moves}' if moves else 'at the start'}: {cause}"
        )

    def comment(self, text: str) -> None:
        """Add a comment. One at the beginning of a variation goes to its first move."""
        if self.awaits_move:
            self._early_comments.append(text)
        elif text:
            self.node.comment = f"{self.node.comment}\n{text}" if self.node.comment else text

    def score(self, text: str, *, is_for_black: bool) -> None:
        """Give the move a score, which the file has from Black's side or from the mover's."""
        score = read_margin(text)
        if score and is_for_black:
            score *= self.node._player
        self._set("score", score)

    def time(self, text: str) -> None:
        """Give the move its time."""
        self._set("seconds", _read_seconds(text))

    def pass_over(self) -> None:
        """Warn of something that a tree has no place for."""
        self.warnings.add(MARKS)

    def _set(self, name: str, figure: float | None) -> None:
        if figure is None or self.awaits_move:
            return self.pass_over()
        try:
            setattr(self.node, name, figure)
        except ValueError:
            self.pass_over()

    def _follow(self, notation: str) -> GameNode:
        """Return the next node of the main line with this move, or else stay."""
        node = self.node
        while node._children:
            node = node._children[0]
            assert node._move
            if node._move.notation == notation:
                return node
            if not node._move.is_pass:
                break
        return self.node

    def _arrive(self, node: GameNode) -> None:
        self.node, self.awaits_move = node, False
        while self._early_comments:
            self.comment(self._early_comments.pop(0))
