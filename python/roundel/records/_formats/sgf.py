"""SGF with GM[2]. Edax and Cassio write a square as "c4", and Quarry writes it as "cd"."""

import re
import reprlib
from collections.abc import Iterable, Iterator

from roundel._native import GameRecord, OthelloBoard, OthelloMove
from roundel._othello.games import ends_with_pass
from roundel._othello.values import Player
from roundel.records._entries import COMMENTS, MOVE_FIGURES, GameWithWarnings, Losses
from roundel.records._formats import trees
from roundel.records._formats.tags import PercentEscape, Result, Tag, Vocabulary, read_margin

# Readers of SGF take a carriage return for a line feed.
_TEXT = PercentEscape("\r")
_SET_UP = {"AB": "X", "AW": "O", "AE": "-"}
_STRUCTURE = ("GM", "FF", "CA", "SZ", "PL", "B", "W", *_SET_UP)
# The one-letter properties that are not moves. Any other is a move with a mistyped colour.
_NOTES = ("C", "L", "M", "N", "V")
_FIGURES = ("BL", "WL", "OB", "OW", "V")


def _in_letters(move: OthelloMove) -> str:
    return move.notation[0] + "abcdefgh"[move.index // 8]


_SQUARES = trees.SQUARES | {_in_letters(move): move for move in trees.SQUARES.values()}
_MOVES = _SQUARES | trees.PASSES | dict.fromkeys(["", "tt"], OthelloMove.PASS)


def _read_result(text: str) -> Result:
    if text.lower() in ("", "?", "void"):
        return Result(None)
    if text.lower() in ("0", "draw"):
        return Result(0)
    margin = read_margin(text[1:]) if text[:2].upper() in ("B+", "W+") else None
    if margin is None:
        return Result(None, says_more=True)
    return Result(margin if text[0] in "Bb" else -margin)


def _write_result(margin: float | None) -> str:
    if margin is None:
        return "?"
    return f"{'B' if margin > 0 else 'W'}+{abs(margin)}" if margin else "0"


_VOCABULARY = Vocabulary(
    {"EV": "event", "DT": "date", "PB": "black", "PW": "white"},
    "RE",
    _read_result,
    lambda name, _: name not in _STRUCTURE and bool(re.fullmatch("[A-Z]{2,}|C", name)),
)


def _build(nodes: list[trees.Node]) -> GameWithWarnings:
    moves: list[Tag] = []
    tags: list[Tag] = []
    warnings = set()
    for node in nodes:
        for name, value in node:
            if name in trees.COLOURS:
                moves.append((name, value))
            elif len(name) == 1 and name not in _NOTES:
                raise ValueError(f"move {len(moves) + 1}: {name} is neither B nor W")
            elif node is nodes[0] or not moves or name in (*_VOCABULARY.attributes, "RE"):
                tags.append((name, _unescape(value)))
            elif name in _SET_UP:
                raise ValueError(f"move {len(moves) + 1}: {name} changes the board during the game")
            elif value.strip():
                warnings.add(MOVE_FIGURES if name in _FIGURES else COMMENTS)
    _check_game(dict(tags))
    board = _start(tags, moves[0][0] if moves else "B")
    trees.replay(board, moves, _MOVES)
    kept = [tag for tag in tags if tag[0] not in _STRUCTURE]
    return GameWithWarnings(_VOCABULARY.record(board, kept), warnings)


def _check_game(tags: dict[str, str]) -> None:
    game, size = tags.get("GM", "1").strip(), tags.get("SZ", "8").strip()
    if game != "2":
        raise ValueError(f"its game (GM) is {reprlib.repr(game)}, and Othello is 2")
    if size not in ("8", "8:8"):
        raise ValueError(f"its board has size {reprlib.repr(size)}; only 8x8 Othello can be read")


def _start(tags: list[Tag], first_colour: str) -> OthelloBoard:
    """Return the board that is set up, or else the usual one."""
    has_discs = any(name in ("AB", "AW") for name, _ in tags)
    squares = ["-"] * 64 if has_discs else list(OthelloBoard().to_obf()[:64])
    for name, value in tags:
        if name in _SET_UP:
            for index in _rectangle(value):
                squares[index] = _SET_UP[name]
    colour = dict(tags).get("PL", first_colour).strip().upper()
    if colour not in trees.COLOURS:
        raise ValueError(f"its first player (PL) is {reprlib.repr(colour)}, not B or W")
    return OthelloBoard.from_obf(f"{''.join(squares)} {colour}")


def _rectangle(text: str) -> Iterator[int]:
    """Yield the index of a square, or those from one corner to another as in "aa:cb"."""
    corners = [_SQUARES.get(corner.strip().lower()) for corner in text.split(":", 1)]
    places = [divmod(corner.index, 8) for corner in corners if corner is not None]
    if text and len(places) < len(corners):
        raise ValueError(f"{reprlib.repr(text)} in its set-up is not a square of the 8x8 board")
    if places:
        rows, cols = zip(*places, strict=True)
        for row in range(min(rows), max(rows) + 1):
            yield from range(8 * row + min(cols), 8 * row + max(cols) + 1)


def _unescape(value: str) -> str:
    return _TEXT.unescape(re.sub(r"\\(?:\n|(.))", r"\1", value))


def _escape(text: str) -> str:
    # With semicolons escaped too, no text can pass for the beginning of a game.
    return re.sub(r"([\\\];])", r"\\\1", _TEXT.escape(text))


read = trees.Syntax(
    value=r"[^\\\]]*(?:\\.[^\\\]]*)*",
    root=r"\(\s*;(?=[^;()]{0,300}?\b(?:GM|FF)\[\d+\])",
    build=_build,
).read


def write(record: GameRecord, _losses: Losses) -> str:
    """Return a game in the dialect of Edax, which always gives the start and the passes."""
    board = record.board()
    moves = [(colour, trees.notation(move)) for colour, move in trees.coloured_moves(board)]
    set_up = _set_up(board.root(), {move: name for name, move in trees.SQUARES.items()})
    return _tree(record, set_up, moves)


def write_for_quarry(record: GameRecord, losses: Losses) -> str:
    """Return a game in the dialect of Quarry, which gives no usual start and no passes."""
    board = record.board()
    if ends_with_pass(board):
        losses["a last pass"] += 1
    names = {move: _in_letters(move) for move in trees.SQUARES.values()}
    played = trees.coloured_moves(board)
    moves = [(colour, names[move]) for colour, move in played if not move.is_pass]
    root = board.root()
    return _tree(record, "" if root == OthelloBoard() else _set_up(root, names), moves)


def _set_up(root: OthelloBoard, names: dict[OthelloMove, str]) -> str:
    text = ""
    for tag, player in (("AB", Player.BLACK), ("AW", Player.WHITE)):
        squares = "".join(f"[{name}]" for move, name in names.items() if root[move] == player)
        text += tag + (squares or "[]")
    return f"{text}PL[{root.current_player.name[0]}]\n"


def _tree(record: GameRecord, set_up: str, moves: Iterable[Tag]) -> str:
    tags = _VOCABULARY.tags(record, _write_result(record.result))
    details = "".join(f"{name}[{_escape(value)}]" for name, value in tags)
    nodes = [f";{colour}[{square}]" for colour, square in moves]
    lines = "\n".join("".join(nodes[at : at + 12]) for at in range(0, len(nodes), 12))
    return f"(;GM[2]FF[4]CA[UTF-8]SZ[8]\n{details}\n{set_up}{lines})\n"
