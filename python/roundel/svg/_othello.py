"""The one drawing of an Othello board, for pictures, replays and the widget.

It has two layers, so that a replay need not repeat the backdrop with each position.
"""

from collections.abc import Collection, Iterable, Mapping
from string import ascii_lowercase

from roundel._native import OthelloBoard, OthelloMove, SquareSet
from roundel._othello.games import placed_moves
from roundel._othello.values import BoardPosition, Player
from roundel.svg._layout import LEFT, LINE, SIDE, TOP, WIDTH, Layout
from roundel.svg._markup import (
    DEFAULT_SIZE,
    FAINT_INK,
    GREEN,
    INK,
    baseline,
    document,
    fitting_font,
    paper,
    text,
)

_HEADER = 23
_LONGEST_NAME, _LONGEST_LABEL = 22, 7
_FEWEST_WINS = "The fewest discs win"
_DISC = {Player.BLACK: "#111", Player.WHITE: "#fff"}
_GRID = "#1b5838"
_RED = "#e8452c"
_DARK_RED = "#b8321c"
_YELLOW = "#ecc94b"

Names = tuple[str, str]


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


def picture(board: OthelloBoard, names: Names, position: str, size: int, title: str = "") -> str:
    """Make a whole picture, `size` pixels wide, of a `position` on the board's backdrop."""
    layout = Layout(board)
    content = paper(WIDTH, layout.height) + _players(names) + _grid(layout) + _coordinates(layout)
    if board.fewest_wins:
        content += text(
            LEFT, layout.footer + LINE, _FEWEST_WINS, text_anchor="start", fill=FAINT_INK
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
) -> str:
    """Draw the discs, their marks, the score and the captions. `caption` replaces the status."""
    labels, layout = labels or {}, Layout(board)
    placed = placed_moves(board)
    last = placed[-1] if placed else OthelloMove.PASS
    dots = _discs(board) + _marks(board, last, hints, labels)
    scale, x, y = layout.square, layout.x(0), layout.y(0)
    parts = [
        *(_highlight(layout, square) for square in sorted(highlight)),
        _filled(layout, mistake, "mistake", _DARK_RED) if mistake else "",
        f'<g transform="matrix({scale} 0 0 {scale} {x} {y})">{dots}</g>',
        *(
            _label(layout, square, label, _label_colour(board, square, last, highlight))
            for square, label in labels.items()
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
    heading = text(LEFT, baseline(_HEADER, 13), count, text_anchor="start")
    layout = Layout(OthelloBoard(squares._size))
    height = layout.bottom + LEFT
    layers = [paper(WIDTH, height), heading, _grid(layout), _coordinates(layout)]
    layers += (_highlight(layout, square) for square in squares)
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
    rule = f" {_FEWEST_WINS}." if board.fewest_wins else ""
    return f"Othello board{size}.{rule} Black {black}, White {white}. {status(board)}."


def _players(names: Names) -> str:
    black, white = names
    return (
        f'<g stroke="{INK}">'
        f'<circle cx="{LEFT + 13}" cy="{_HEADER}" r="13" fill="{_DISC[Player.BLACK]}"/>'
        f'<circle cx="{LEFT + SIDE - 13}" cy="{_HEADER}" r="13" fill="{_DISC[Player.WHITE]}"/></g>'
        + _name(black, LEFT + 33, "start")
        + _name(white, LEFT + SIDE - 33, "end")
    )


def _name(name: str, x: int, anchor: str) -> str:
    font_size = fitting_font(name[:_LONGEST_NAME], SIDE // 2 - 36, 13)
    y = baseline(_HEADER, font_size)
    return text(x, y, name, longest=_LONGEST_NAME, font_size=font_size, text_anchor=anchor)


def _score(board: OthelloBoard) -> str:
    line = baseline(_HEADER, 13)
    black = text(LEFT + 13, line, str(board.count(Player.BLACK)), fill="#fff")
    white = text(LEFT + SIDE - 13, line, str(board.count(Player.WHITE)))
    return f'<g font-weight="bold">{black}{white}</g>'


def _grid(layout: Layout) -> str:
    left, right, bottom, square = layout.left, layout.right, layout.bottom, layout.square
    width, height = right - left, bottom - TOP
    lines = "".join(f"M{x} {TOP}v{height}" for x in range(left + square, right, square))
    lines += "".join(f"M{left} {y}h{width}" for y in range(TOP + square, bottom, square))
    inset = 2 * square
    stars = "".join(
        f"M{x} {y}h0" for x in (left + inset, right - inset) for y in (TOP + inset, bottom - inset)
    )
    return (
        f'<g stroke="{_GRID}"><rect x="{left}" y="{TOP}" width="{width}" height="{height}"'
        f' fill="{GREEN}" stroke-width="2"/><path d="{lines}"/>'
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


def _highlight(layout: Layout, square: BoardPosition) -> str:
    return _filled(layout, square, "highlight", _YELLOW)


def _filled(layout: Layout, square: BoardPosition, kind: str, colour: str) -> str:
    side = layout.square
    return (
        f'<rect class="{kind}" x="{layout.left + side * square.col}" y="{TOP + side * square.row}"'
        f' width="{side}" height="{side}" fill="{colour}" stroke="{_GRID}"/>'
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


def _label(layout: Layout, square: BoardPosition, label: str, colour: str) -> str:
    font_size = fitting_font(
        label[:_LONGEST_LABEL], 0.775 * layout.square, min(15, layout.square // 2)
    )
    return text(
        layout.x(square.col),
        baseline(layout.y(square.row), font_size),
        label,
        longest=_LONGEST_LABEL,
        font_size=font_size,
        font_weight="bold",
        fill=colour,
    )
