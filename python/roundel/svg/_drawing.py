"""What all pictures share, and the one drawing of an Othello board.

A picture has no ids, style sheets or scripts, so several can stand on one page. It brings its own
paper, as notebooks show SVG in an <img>, where it cannot tell a dark theme from a light one.

A board has two layers, so that a replay need not repeat the backdrop with each position.
"""

import math
import re
from collections.abc import Collection, Iterable, Mapping
from html import escape as escape_html
from html import unescape
from string import ascii_lowercase
from typing import Any
from unicodedata import east_asian_width
from urllib.parse import quote

from roundel._native import OthelloBoard, OthelloMove, SquareSet
from roundel._othello.games import placed_moves
from roundel._othello.values import BoardPosition, Player
from roundel._support.checks import check_integer

DEFAULT_SIZE = 400

PAPER = "#f7f5ee"
RULE = "#d6d2c4"
INK = "#22262a"
FAINT_INK = "#6c7075"
GREEN = "#2f8a5b"

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

# The longer side of any board is about this long, and every picture is equally wide.
SIDE = 320
LEFT, TOP = 28, 62
WIDTH = SIDE + 2 * LEFT
LINE = 18

HEADER = 23
_LONGEST_NAME, _LONGEST_LABEL = 22, 7
FEWEST_WINS = "The fewest discs win"
_DISC = {Player.BLACK: "#111", Player.WHITE: "#fff"}
_GRID = "#1b5838"
_RED = "#e8452c"
_DARK_RED = "#b8321c"
_YELLOW = "#ecc94b"

Names = tuple[str, str]


class _Svg(str):
    """A string that a notebook shows as a picture."""

    __slots__ = ()

    def _repr_svg_(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        """JupyterLab shows no SVG in a notebook that it does not trust, but it shows an <img>."""
        return f'<img alt="{self._title()}" src="{data_url(self)}">'

    def _repr_pretty_(self, printer: Any, _is_cycle: bool) -> None:
        printer.text(f"<SVG: {unescape(self._title())}>")

    def _title(self) -> str:
        return self.partition('aria-label="')[2].partition('"')[0]

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (str(self),)


def check_size(size: int) -> int:
    """Return `size` if it is a width that a picture can have."""
    return check_integer("size", size, 16, 10_000)


def escape(text: str) -> str:
    """Make any text safe inside an element or an attribute."""
    return escape_html(_NOT_IN_XML.sub("\ufffd", text))


def pixel_height(width: int, height: int, size: int) -> int:
    """Return the height of a picture `size` pixels wide. Rounding down would shrink its content."""
    return math.ceil(size * height / width)


def document(content: str, width: int, height: int, size: int, title: str, ink: str = INK) -> str:
    """Make a whole picture, `size` pixels wide, of content that is `width` by `height` units."""
    return _Svg(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{size}"'
        f' height="{pixel_height(width, height, size)}" role="img" aria-label="{escape(title)}"'
        f' font-family="Helvetica,Arial,sans-serif" font-size="13" text-anchor="middle"'
        f' fill="{ink}" stroke-linecap="round">{content}</svg>'
    )


def data_url(picture: str) -> str:
    """Return an address that holds a whole picture."""
    # Quotes in text are entities by now. Single ones around attributes need no escape in a URL.
    return "data:image/svg+xml," + quote(picture.replace('"', "'"), safe=" '=/:,()")


def paper(width: int, height: int) -> str:
    """Draw the card that a picture lies on."""
    return (
        f'<rect x=".5" y=".5" width="{width - 1}" height="{height - 1}" rx="8"'
        f' fill="{PAPER}" stroke="{RULE}"/>'
    )


def text(x: float, y: float, words: str, *, longest: int | None = None, **style: object) -> str:
    """Write `words` on the baseline `y`. If they are cut short, a tooltip has them in full."""
    content = escape(words)
    if longest is not None and len(words) > longest:
        content = f"{escape(words[: longest - 1])}…<title>{content}</title>"
    attributes = "".join(f' {name.replace("_", "-")}="{value}"' for name, value in style.items())
    return f'<text x="{round(x, 1):g}" y="{round(y, 1):g}"{attributes}>{content}</text>'


def baseline(middle: float, font_size: float) -> float:
    """Return the baseline that centres text on `middle`. Some viewers lack `dominant-baseline`."""
    return middle + 0.35 * font_size


def fitting_font(words: str, width: float, largest: int) -> int:
    """Return a font size at which `words` are about `width` wide at most."""
    return min(largest, int(width / (sum(map(_width_in_ems, words)) or 1)))


def _width_in_ems(character: str) -> float:
    if character in "MWmw" or east_asian_width(character) in "WF":
        return 1
    return 0.72 if character.isupper() else 0.33 if character in " .,-!'filjt" else 0.58


class Layout:
    """The edges of a board's squares, and the lines of text under them, in the picture's units.

    A board that `is_turned` is seen from the other side of the table.
    """

    def __init__(self, board: OthelloBoard, is_turned: bool = False) -> None:
        self.rows, self.cols, self.is_turned = board.rows, board.cols, is_turned
        # It is even, so that the middle of a square is a whole number.
        self.square = SIDE // max(self.rows, self.cols) // 2 * 2
        self.left = (WIDTH - self.square * self.cols) // 2
        self.right = self.left + self.square * self.cols
        self.bottom = TOP + self.square * self.rows
        self.footer = self.bottom + 41
        self.height = self.footer + 13 + LINE * board.fewest_wins

    def x(self, col: int) -> int:
        """Return the middle of a column."""
        col = self.cols - 1 - col if self.is_turned else col
        return self.left + self.square * col + self.square // 2

    def y(self, row: int) -> int:
        """Return the middle of a row."""
        row = self.rows - 1 - row if self.is_turned else row
        return TOP + self.square * row + self.square // 2


def check_names(names: object) -> Names:
    """Return the names of Black and White, with the colour standing in for a missing one."""
    if names is None:
        names = (None, None)
    if not (
        isinstance(names, tuple | list)
        and len(names) == 2
        and all(isinstance(name, str | None) for name in names)
    ):
        raise TypeError("names must be a pair of strings: Black's name and White's")
    return names[0] or "Black", names[1] or "White"


def picture(
    board: OthelloBoard,
    names: Names,
    position: str,
    size: int,
    title: str = "",
    *,
    is_turned: bool = False,
) -> str:
    """Make a whole picture, `size` pixels wide, of a `position` on the board's backdrop."""
    layout = Layout(board, is_turned)
    content = paper(WIDTH, layout.height) + _players(names) + grid(layout) + _coordinates(layout)
    if board.fewest_wins:
        content += text(
            LEFT, layout.footer + LINE, FEWEST_WINS, text_anchor="start", fill=FAINT_INK
        )
    return document(content + position, WIDTH, layout.height, size, title or describe(board))


def position(
    board: OthelloBoard,
    *,
    hints: bool = True,
    labels: Mapping[BoardPosition, str] | None = None,
    highlight: Collection[BoardPosition] = (),
    mistake: BoardPosition | None = None,
    caption: str | None = None,
    is_numbered: bool = True,
    is_turned: bool = False,
) -> str:
    """Draw the discs, their marks, the score and the captions. `caption` replaces the status."""
    labels, layout = labels or {}, Layout(board, is_turned)
    placed = placed_moves(board)
    last = placed[-1] if placed else OthelloMove.PASS
    dots = _discs(board) + _marks(board, last, hints, labels)
    scale, x, y = layout.x(1) - layout.x(0), layout.x(0), layout.y(0)
    font_size = min(15, layout.square // 2)
    parts = [
        *(filled(layout, square, "highlight", _YELLOW) for square in sorted(highlight)),
        filled(layout, mistake, "mistake", _DARK_RED) if mistake else "",
        f'<g transform="matrix({scale} 0 0 {scale} {x} {y})">{dots}</g>',
        *(
            label(layout, square, words, _label_colour(board, square, last, highlight), font_size)
            for square, words in labels.items()
        ),
        _score(board),
        text(LEFT, layout.footer, caption or status(board), text_anchor="start"),
    ]
    if placed and is_numbered:
        numbered = f"{len(placed)}. {last.notation}"
        parts.append(text(LEFT + SIDE, layout.footer, numbered, text_anchor="end"))
    return "".join(parts)


def square_set(squares: SquareSet) -> str:
    """Draw a whole picture of an empty board with these squares highlighted."""
    count = f"{len(squares)} square{'s' * (len(squares) != 1)}"
    heading = text(LEFT, baseline(HEADER, 13), count, text_anchor="start")
    layout = Layout(OthelloBoard(squares._size))
    height = layout.bottom + LEFT
    layers = [paper(WIDTH, height), heading, grid(layout), _coordinates(layout)]
    layers += (filled(layout, square, "highlight", _YELLOW) for square in squares)
    names = " ".join(OthelloMove(square).notation for square in squares)
    return document("".join(layers), WIDTH, height, DEFAULT_SIZE, f"A set of {count}. {names}")


def status(board: OthelloBoard) -> str:
    """Say whose turn it is, or who won."""
    if outcome := board.outcome():
        return f"{outcome.winner} wins" if outcome.winner else "Draw"
    player = board.current_player
    if board.is_legal(OthelloMove.PASS):
        return f"{player} must pass"
    if board.last_move == OthelloMove.PASS:
        return f"{player.opponent} passed. {player} to move"
    return f"{player} to move"


def describe(board: OthelloBoard) -> str:
    """Sum a position up for those who cannot see it."""
    black, white = board.count(Player.BLACK), board.count(Player.WHITE)
    size = "" if board.rows == board.cols == 8 else f", {board.rows} by {board.cols}"
    rule = f" {FEWEST_WINS}." if board.fewest_wins else ""
    return f"Othello board{size}.{rule} Black {black}, White {white}. {status(board)}."


def _players(names: Names) -> str:
    return (
        f'<g stroke="{INK}">'
        f'<circle cx="{LEFT + 13}" cy="{HEADER}" r="13" fill="{_DISC[Player.BLACK]}"/>'
        f'<circle cx="{LEFT + SIDE - 13}" cy="{HEADER}" r="13" fill="{_DISC[Player.WHITE]}"/></g>'
        + player_names(names)
    )


def player_names(names: Names) -> str:
    """Write Black's name on the left of the header, and White's on the right."""
    return _name(names[0], LEFT + 33, "start") + _name(names[1], LEFT + SIDE - 33, "end")


def _name(name: str, x: int, anchor: str) -> str:
    font_size = fitting_font(name[:_LONGEST_NAME], SIDE // 2 - 36, 13)
    y = baseline(HEADER, font_size)
    return text(x, y, name, longest=_LONGEST_NAME, font_size=font_size, text_anchor=anchor)


def _score(board: OthelloBoard) -> str:
    line = baseline(HEADER, 13)
    black = text(LEFT + 13, line, str(board.count(Player.BLACK)), fill="#fff")
    white = text(LEFT + SIDE - 13, line, str(board.count(Player.WHITE)))
    return f'<g font-weight="bold">{black}{white}</g>'


def grid(layout: Layout, colour: str = GREEN, ink: str = _GRID) -> str:
    """Draw the empty squares."""
    left, right, bottom, square = layout.left, layout.right, layout.bottom, layout.square
    width, height = right - left, bottom - TOP
    lines = "".join(f"M{x} {TOP}v{height}" for x in range(left + square, right, square))
    lines += "".join(f"M{left} {y}h{width}" for y in range(TOP + square, bottom, square))
    inset = 2 * square
    stars = "".join(
        f"M{x} {y}h0" for x in (left + inset, right - inset) for y in (TOP + inset, bottom - inset)
    )
    return (
        f'<g stroke="{ink}"><rect x="{left}" y="{TOP}" width="{width}" height="{height}"'
        f' fill="{colour}" stroke-width="2"/><path d="{lines}"/>'
        f'<path d="{stars}" stroke-width="{square * 3 / 20:g}"/></g>'
    )


def _coordinates(layout: Layout) -> str:
    """Write the notation above and on the left, and (row, col) more faintly on the other sides."""
    notation = indices = ""
    for index, letter in enumerate(ascii_lowercase):
        x, y = layout.x(index), layout.y(index)
        if index < layout.cols:
            notation += text(x, TOP - 8, letter)
            indices += text(x, layout.bottom + 16, str(index))
        if index < layout.rows:
            notation += text(layout.left - 13, baseline(y, 13), str(index + 1))
            indices += text(layout.right + 12, baseline(y, 10), str(index))
    return f'{notation}<g font-size="10" fill="{FAINT_INK}">{indices}</g>'


def _dots(kind: str, squares: Iterable[BoardPosition], colour: str, diameter: float) -> str:
    """Draw dots as lines of no length with round ends: a fifth of the bytes that circles take."""
    path = "".join(f"M{col} {row}h0" for row, col in squares)
    return path and f'<path class="{kind}" d="{path}" stroke="{colour}" stroke-width="{diameter}"/>'


def _discs(board: OthelloBoard) -> str:
    return "".join(
        _dots(player.name.lower(), board.discs(player), colour, 0.82)
        for player, colour in _DISC.items()
    )


def _marks(
    board: OthelloBoard, last: OthelloMove, hints: bool, labelled: Collection[BoardPosition]
) -> str:
    """Mark the last move, its flips and the possible moves, except where a label goes."""

    def free(squares: Iterable[BoardPosition | None]) -> list[BoardPosition]:
        return [square for square in squares if square and square not in labelled]

    possible = [move.position for move in board.get_possible_moves()] if hints else []
    shade = "#17452d" if board.current_player is Player.BLACK else "#b5d8c5"
    return (
        _dots("possible", free(possible), shade, 0.24)
        + _dots("flipped", free(_flipped(last)), _RED, 0.11)
        + _dots("last", free([last.position]), _RED, 0.28)
    )


def _flipped(move: OthelloMove) -> list[BoardPosition]:
    row, col = move.position or (0, 0)
    return [
        BoardPosition(row + step * row_delta, col + step * col_delta)
        for (row_delta, col_delta), count in move.flip_sets
        for step in range(1, count + 1)
    ]


def filled(layout: Layout, square: BoardPosition, kind: str, colour: str, ink: str = _GRID) -> str:
    """Colour one square."""
    side = layout.square
    left, top = layout.x(square.col) - side // 2, layout.y(square.row) - side // 2
    return (
        f'<rect class="{kind}" x="{left}" y="{top}"'
        f' width="{side}" height="{side}" fill="{colour}" stroke="{ink}"/>'
    )


def _label_colour(
    board: OthelloBoard,
    square: BoardPosition,
    last: OthelloMove,
    highlight: Collection[BoardPosition],
) -> str:
    if square == last.position:
        return _RED
    disc = board[square]
    is_light = disc is Player.WHITE or (disc is None and square in highlight)
    return INK if is_light else "#fff"


def label(layout: Layout, square: BoardPosition, words: str, colour: str, largest: int) -> str:
    """Write on a square, in the largest font up to that size which fits it."""
    font_size = fitting_font(words[:_LONGEST_LABEL], 0.775 * layout.square, largest)
    return text(
        layout.x(square.col),
        baseline(layout.y(square.row), font_size),
        words,
        longest=_LONGEST_LABEL,
        font_size=font_size,
        font_weight="bold",
        fill=colour,
    )
