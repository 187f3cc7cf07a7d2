"""The one drawing of an Othello board, for pictures, replays and the widget.

It has two layers, so that a replay need not repeat the backdrop with each position.
"""

from collections.abc import Collection, Iterable, Mapping

from roundel._native import OthelloBoard, OthelloMove, SquareSet
from roundel._othello.games import placed_moves
from roundel._othello.values import BoardPosition, Player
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

SQUARE = 40
SIDE = 8 * SQUARE
LEFT, TOP = 28, 62
WIDTH, HEIGHT = SIDE + 2 * LEFT, TOP + SIDE + 54

SQUARES = [BoardPosition(row, col) for row in range(8) for col in range(8)]

_HEADER, _FOOTER = 23, HEIGHT - 13
_LONGEST_NAME, _LONGEST_LABEL = 22, 7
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


def backdrop(names: Names) -> str:
    """Draw what stays the same throughout a game."""
    return paper(WIDTH, HEIGHT) + _players(names) + _grid() + _coordinates()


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
    labels = labels or {}
    placed = placed_moves(board)
    last = placed[-1] if placed else OthelloMove.PASS
    dots = _discs(board) + _marks(board, last, hints, labels)
    parts = [
        *map(_highlight, sorted(highlight)),
        _filled(mistake, "mistake", _DARK_RED) if mistake else "",
        f'<g transform="matrix({SQUARE} 0 0 {SQUARE} {_x(0)} {_y(0)})">{dots}</g>',
        *(
            _label(square, label, _label_colour(board, square, last, highlight))
            for square, label in labels.items()
        ),
        _score(board),
        text(LEFT, _FOOTER, caption or status(board), text_anchor="start"),
    ]
    if placed and is_numbered:
        numbered = f"{len(placed)}. {last.notation}"
        parts.append(text(LEFT + SIDE, _FOOTER, numbered, text_anchor="end"))
    return "".join(parts)


def square_set(squares: SquareSet) -> str:
    """Draw a whole picture of an empty board with these squares highlighted."""
    count = f"{len(squares)} square{'s' * (len(squares) != 1)}"
    heading = text(LEFT, baseline(_HEADER, 13), count, text_anchor="start")
    height = TOP + SIDE + LEFT
    layers = [paper(WIDTH, height), heading, _grid(), _coordinates(), *map(_highlight, squares)]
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
    return f"Othello board. Black {black}, White {white}. {status(board)}."


def _x(col: int) -> int:
    return LEFT + SQUARE * col + SQUARE // 2


def _y(row: int) -> int:
    return TOP + SQUARE * row + SQUARE // 2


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


def _grid() -> str:
    lines = "".join(
        f"M{LEFT + offset} {TOP}v{SIDE}M{LEFT} {TOP + offset}h{SIDE}"
        for offset in range(SQUARE, SIDE, SQUARE)
    )
    stars = "".join(f"M{LEFT + SQUARE * x} {TOP + SQUARE * y}h0" for x in (2, 6) for y in (2, 6))
    return (
        f'<g stroke="{_GRID}"><rect x="{LEFT}" y="{TOP}" width="{SIDE}" height="{SIDE}"'
        f' fill="{GREEN}" stroke-width="2"/><path d="{lines}"/>'
        f'<path d="{stars}" stroke-width="6"/></g>'
    )


def _coordinates() -> str:
    """Write a1 to h8 above and on the left, and (row, col) more faintly on the other sides."""
    notation = indices = ""
    for index, letter in enumerate("abcdefgh"):
        notation += text(_x(index), TOP - 8, letter)
        notation += text(LEFT - 13, baseline(_y(index), 13), str(index + 1))
        indices += text(_x(index), TOP + SIDE + 16, str(index))
        indices += text(LEFT + SIDE + 12, baseline(_y(index), 10), str(index))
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
    row, col = divmod(move.index, 8)
    return [
        BoardPosition(row + step * row_delta, col + step * col_delta)
        for (row_delta, col_delta), count in move.flip_sets
        for step in range(1, count + 1)
    ]


def _highlight(square: BoardPosition) -> str:
    return _filled(square, "highlight", _YELLOW)


def _filled(square: BoardPosition, kind: str, colour: str) -> str:
    return (
        f'<rect class="{kind}" x="{LEFT + SQUARE * square.col}" y="{TOP + SQUARE * square.row}"'
        f' width="{SQUARE}" height="{SQUARE}" fill="{colour}" stroke="{_GRID}"/>'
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


def _label(square: BoardPosition, label: str, colour: str) -> str:
    font_size = fitting_font(label[:_LONGEST_LABEL], SQUARE - 9, 15)
    return text(
        _x(square.col),
        baseline(_y(square.row), font_size),
        label,
        longest=_LONGEST_LABEL,
        font_size=font_size,
        font_weight="bold",
        fill=colour,
    )
