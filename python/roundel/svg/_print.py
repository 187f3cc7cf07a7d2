"""Boards in black and white, for paper.

Discs are plain circles here, because programs that lay out pages may not draw a line of no length.
"""

from collections.abc import Collection, Iterable, Mapping
from string import ascii_lowercase

from roundel._native import GameRecord, OthelloBoard, OthelloMove
from roundel._othello.games import forfeiter, placed_moves, placements
from roundel._othello.values import BoardPosition, Player
from roundel.svg import _drawing
from roundel.svg._drawing import HEADER, LEFT, SIDE, TOP, WIDTH, Layout, Names, baseline, text

LEGEND = 'The move that was played is marked "?", and the best move "!".'

_BLACK, _WHITE, _GREY = "#000", "#fff", "#ccc"
_FILL = {Player.BLACK: _BLACK, Player.WHITE: _WHITE}
_COORDINATE_SIZE = 17

_Discs = Mapping[BoardPosition, Player]
_Labels = Mapping[BoardPosition, str]


def position(
    board: OthelloBoard,
    names: Names,
    labels: _Labels,
    highlight: Collection[BoardPosition],
    size: int,
) -> str:
    """Draw a position, with the players, their discs and whose turn it is."""
    content = _players(names, board) + _squares(board, _discs(board), labels, highlight)
    return _whole(board, content, _drawing.status(board), "", size, _drawing.describe(board))


def small(
    board: OthelloBoard, played: Iterable[OthelloMove] = (), best: OthelloMove | None = None
) -> str:
    """Draw a position for a page that has its own words beside it. `LEGEND` explains the marks."""
    shaded = [best.position] if best and best.position else []
    marks = {move.position: "?" for move in played if move.position} | dict.fromkeys(shaded, "!")
    squares, bottom = _squares(board, _discs(board), marks, shaded, 0.8), Layout(board).bottom + 2
    if board.fewest_wins:
        squares += text(WIDTH / 2, bottom + 22, _drawing.FEWEST_WINS, font_size=22)
        bottom += 28
    cut = TOP - LEFT
    content = f'<g transform="translate(0 -{cut})">{squares}</g>'
    title = _drawing.describe(board)
    return _drawing.document(content, WIDTH, bottom - cut, WIDTH, title, ink=_BLACK)


def game(record: GameRecord, first: int, last: int, size: int) -> str:
    """Draw the position before the move `first`, and each move from there on as it was placed."""
    end, names = record.board(), _drawing.check_names((record.black, record.white))
    turns = placements(end)[first - 1 : last]
    discs, labels = _discs(turns[0][0] if turns else end), {}
    for number, (before, move) in enumerate(turns, first):
        assert move.position
        discs[move.position], labels[move.position] = before.current_player, str(number)
    content = _players(names, end if end.outcome() else None) + _squares(end, discs, labels)
    is_whole = len(turns) == len(placed_moves(end))
    moves = "" if is_whole else f"Moves {first} to {last}" if first < last else f"Move {first}"
    title = ". ".join(filter(None, [" against ".join(names), moves, result(record)]))
    return _whole(end, content, result(record), moves, size, f"{title}.")


def result(record: GameRecord) -> str:
    """Say who won, by the record or else by the board."""
    outcome = record.board().outcome()
    margin = outcome.margin if outcome and record.result is None else record.result
    if loser := forfeiter(record):
        return f"{loser} forfeits"
    if margin is None:
        return "Unfinished"
    winner = Player.BLACK if margin > 0 else Player.WHITE
    return f"{winner} wins by {abs(margin):g}" if margin else "Draw"


def _discs(board: OthelloBoard) -> dict[BoardPosition, Player]:
    return {square: player for player in Player for square in board.discs(player)}


def _whole(board: OthelloBoard, content: str, left: str, right: str, size: int, title: str) -> str:
    """Put the content on white paper, with a caption under each of its corners."""
    line = Layout(board).bottom + 22
    content += text(LEFT, line, left, text_anchor="start")
    content += right and text(LEFT + SIDE, line, right, text_anchor="end")
    if board.fewest_wins:
        line += _drawing.LINE
        content += text(LEFT, line, _drawing.FEWEST_WINS, text_anchor="start")
    paper = f'<rect width="{WIDTH}" height="{line + 10}" fill="{_WHITE}"/>'
    return _drawing.document(paper + content, WIDTH, line + 10, size, title, ink=_BLACK)


def _players(names: Names, counted: OthelloBoard | None) -> str:
    """Draw each name beside a disc, which has that side's count on the board `counted`."""
    parts = [_drawing.player_names(names)]
    for player, x in zip(Player, (LEFT + 13, LEFT + SIDE - 13), strict=True):
        parts.append(_disc(x, HEADER, 13, player))
        if counted:
            count, colour = str(counted.count(player)), _FILL[player.opponent]
            parts.append(text(x, baseline(HEADER, 13), count, fill=colour, font_weight="bold"))
    return f"<g>{''.join(parts)}</g>"


def _disc(x: int, y: int, radius: float, player: Player) -> str:
    # The rim is heavier than the grid, or a small diagram's white discs would look like gaps.
    return (
        f'<circle cx="{x}" cy="{y}" r="{radius:g}" fill="{_FILL[player]}" stroke="{_BLACK}"'
        f' stroke-width="{min(2, radius / 9):.1f}"/>'
    )


def _squares(
    board: OthelloBoard,
    discs: _Discs,
    labels: _Labels,
    highlight: Collection[BoardPosition] = (),
    font_share: float = 0.475,
) -> str:
    layout = Layout(board)
    largest = round(font_share * min(layout.square, 48))
    parts = [_drawing.grid(layout, _WHITE, _BLACK), _coordinates(layout)]
    parts += (_drawing.filled(layout, at, "highlight", _GREY, _BLACK) for at in sorted(highlight))
    for (row, col), player in discs.items():
        parts.append(_disc(layout.x(col), layout.y(row), 0.42 * layout.square, player))
    for square, words in labels.items():
        colour = _WHITE if discs.get(square) is Player.BLACK else _BLACK
        parts.append(_drawing.label(layout, square, words, colour, largest))
    return "".join(parts)


def _coordinates(layout: Layout) -> str:
    size = min(_COORDINATE_SIZE, layout.square * 2 // 3)
    parts = []
    for index, letter in enumerate(ascii_lowercase):
        if index < layout.cols:
            parts.append(text(layout.x(index), TOP - 8, letter, font_size=size))
        if index < layout.rows:
            line = baseline(layout.y(index), size)
            parts.append(text(layout.left - 13, line, str(index + 1), font_size=size))
    return "".join(parts)
