"""Draws Black's lead after each move, as a bar in the leader's colour."""

from collections.abc import Sequence

from roundel._engine.review.move import ReviewedMove, decided, verdict
from roundel._support.terminal import format_score
from roundel.svg._markup import FAINT_INK, GREEN, INK, baseline, document, escape, paper, text

_LEFT, _TOP = 44, 30
_RIGHT_MARGIN, _BOTTOM_MARGIN = 14, 30
_LETTER_WIDTH = 6
_MARK = "#ffb020"
TITLE = "Black's lead after each move, in discs"


def draw(
    moves: Sequence[ReviewedMove],
    decisive: ReviewedMove | None,
    width: int = 620,
    height: int = 300,
) -> str:
    """Return the graph of a review, as SVG."""
    plot = _Plot(moves, width - _RIGHT_MARGIN, height - _BOTTOM_MARGIN)
    parts = [paper(width, height), text(_LEFT, 20, TITLE, text_anchor="start"), plot.field()]
    parts += [plot.grid(), *map(plot.bar, moves)]
    if decisive:
        parts.append(plot.mark(decisive))
    return document("".join(parts), width, height, width, TITLE)


def _rect(x: float, y: float, width: float, height: float, fill: str, tip: str = "") -> str:
    box = f'x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}"'
    return f'<rect {box} fill="{fill}">{f"<title>{escape(tip)}</title>" if tip else ""}</rect>'


class _Plot:
    def __init__(self, moves: Sequence[ReviewedMove], right: int, bottom: int) -> None:
        self._moves, self._right, self._bottom = moves, right, bottom
        self._middle = (_TOP + bottom) / 2
        self._step = (self._right - _LEFT) / max(len(moves), 10)
        highest = max((max(abs(move.score), abs(move.best_score)) for move in moves), default=0)
        self._limit = next((limit for limit in (8, 16, 32, 48, 64, 128) if highest <= limit), 256)

    def _x(self, number: float) -> float:
        """The middle of a move's bar."""
        return _LEFT + (number - 0.5) * self._step

    def _y(self, lead: float) -> float:
        return self._middle - lead / self._limit * (self._middle - _TOP - 8)

    def field(self) -> str:
        """The green, darker under the run of exact scores that ends the game."""
        field = _rect(_LEFT, _TOP, self._right - _LEFT, self._bottom - _TOP, GREEN)
        if not self._moves or not self._moves[-1].exact:
            return field
        last_estimate = max((move.number for move in self._moves if not move.exact), default=0)
        left = self._x(last_estimate + 0.5)
        label = f"exact from {last_estimate + 1}"
        return (
            field
            + _rect(left, _TOP, self._right - left, self._bottom - _TOP, "#27744c")
            + text(self._right, 20, label, text_anchor="end", fill=FAINT_INK)
        )

    def grid(self) -> str:
        parts = []
        for lead in range(-self._limit, self._limit + 1, self._limit // 2):
            y, label = self._y(lead), format_score(lead, exact=True)
            parts.append(_rect(_LEFT, y - 0.5, self._right - _LEFT, 1, "#5ba57e"))
            parts.append(text(_LEFT - 6, baseline(y, 13), label, text_anchor="end", fill=FAINT_INK))
        step = 10 if len(self._moves) <= 150 else 20
        for number in range(step, len(self._moves) + 1, step) or range(1, len(self._moves) + 1):
            parts.append(text(self._x(number), self._bottom + 19, str(number), fill=FAINT_INK))
        return "".join(parts)

    def bar(self, move: ReviewedMove) -> str:
        """The bar, and over it a clear strip that is easy to point at for the tooltip."""
        lead, left, y = move.player * move.score, self._x(move.number - 0.5), self._y
        height, colour = abs(y(lead) - self._middle), INK if lead > 0 else "#fff"
        tip = f"{move.number}. {verdict(move)} ({format_score(lead, move.exact)})"
        gap = min(1, self._step / 8)
        bar = _rect(left + gap, min(y(lead), self._middle), self._step - 2 * gap, height, colour)
        return bar + _rect(left, _TOP, self._step, self._bottom - _TOP, "transparent", tip)

    def mark(self, move: ReviewedMove) -> str:
        """A line from what the best move would have kept to what the played one left."""
        x = self._x(move.number)
        best, played = (self._y(move.player * score) for score in (move.best_score, move.score))
        # The label goes in the half of the side that lost the lead, which has no bars from here on.
        y = self._middle - move.player * (self._middle - _TOP) * 0.72
        label = f"{move.number}. {move.move.notation} {decided(move)} it"
        width = _LETTER_WIDTH * len(label) + 8
        left = x - 8 - width if x + 8 + width > self._right else x + 8
        return (
            f'<g pointer-events="none" stroke="{_MARK}" fill="{_MARK}">'
            f'<path d="M{x:.1f} {_TOP}V{self._bottom}" stroke-dasharray="2 4"/>'
            f'<path d="M{x:.1f} {best:.1f}V{played:.1f}" stroke-width="3"/>'
            f'<circle cx="{x:.1f}" cy="{played:.1f}" r="4"/>'
            + _rect(left, y - 10, width, 20, _MARK)
            + text(left + width / 2, baseline(y, 13), label, fill=INK, stroke="none")
            + "</g>"
        )
