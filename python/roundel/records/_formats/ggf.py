"""GGF, from the Generic Game Server, NBoard and Edax."""

import re
import reprlib
from collections.abc import Iterable

from roundel._native import GameRecord, OthelloBoard
from roundel.records._entries import MOVE_FIGURES, GameWithWarnings, Losses
from roundel.records._formats import trees
from roundel.records._formats.tags import PercentEscape, Result, Tag, Vocabulary, read_margin

# GGF has no escapes of its own.
_TEXT = PercentEscape("[]\r\n")
_MOVES = trees.SQUARES | trees.PASSES
_STRUCTURE = ("GM", "BO", "B", "W")
_KOMI_BIDS = ("KB", "KW")


def _read_result(text: str) -> Result:
    # Edax writes -127 for "no result".
    if re.fullmatch(r"\??|-127(\.0*)?", text):
        return Result(None)
    number, _, ending = text.partition(":")
    margin = read_margin(number)
    return Result(margin, says_more=margin is None or bool(ending))


def _variant(game_type: str) -> str | None:
    """Name what is not plain Othello about a type such as "s8r18". A size of 0 means none."""
    if "a" in game_type.lower():
        return "anti-Othello, where the fewest discs win"
    size = re.match(r"[a-qs-z]*(\d+)", game_type.lower())
    return f"a game of size {size[1][:9]}" if size and size[1] not in ("0", "8") else None


def _fits(name: str, value: str) -> bool:
    is_free = name not in _STRUCTURE and not (name == "TY" and _variant(value))
    return is_free and bool(re.fullmatch("[A-Z]+", name))


_VOCABULARY = Vocabulary(
    {"EV": "event", "DT": "date", "PB": "black", "PW": "white"}, "RE", _read_result, _fits
)


def _build(nodes: list[trees.Node]) -> GameWithWarnings:
    moves, tags, warnings = [], [], set()
    for name, value in (tag for node in nodes for tag in node):
        if name in trees.COLOURS:
            square, _, figures = value.partition("/")
            moves.append((name, square))
            if figures.strip("/ "):
                warnings.add(MOVE_FIGURES)
        elif _is_misnamed_move(name, value) and moves:
            raise ValueError(f"move {len(moves) + 1}: {name[:9]} is neither B nor W")
        else:
            tags.append((name, _TEXT.unescape(value)))
    board = _start(dict(tags))
    trees.replay(board, moves, _MOVES)
    kept = [tag for tag in tags if tag[0] not in _STRUCTURE]
    return GameWithWarnings(_VOCABULARY.record(board, kept), warnings)


def _is_misnamed_move(name: str, value: str) -> bool:
    return name not in _KOMI_BIDS and value.partition("/")[0].lower() in _MOVES


def _start(tags: dict[str, str]) -> OthelloBoard:
    game = tags.get("GM", "")
    if game.strip().lower() not in ("othello", "reversi"):
        raise ValueError(f"its game (GM) is {reprlib.repr(game)}, not Othello")
    if variant := _variant(tags.get("TY", "")):
        raise ValueError(f"it is {variant}; only 8x8 Othello can be read")
    if "BO" not in tags:
        if "r" in tags.get("TY", ""):
            raise ValueError("it has a random start, but no board (BO)")
        return OthelloBoard()
    size, *position = tags["BO"].split() or [""]
    if size != "8":
        raise ValueError(f"its board has size {reprlib.repr(size)}; only 8x8 Othello can be read")
    return OthelloBoard.from_obf(" ".join(position))


read = trees.Syntax(value=r"[^\[\]]*", root=r"\(\s*;\s*[A-Z]+\[", build=_build).read


def write(record: GameRecord, _losses: Losses) -> str:
    """Return a game as one line."""
    details = _VOCABULARY.tags(record, "?" if record.result is None else f"{record.result:+}")
    return write_game(record.board(), details) + "\n"


def write_game(board: OthelloBoard, details: Iterable[Tag], *, as_nboard: bool = False) -> str:
    """Return a board's game with these tags.

    `as_nboard` spells it as engines get it from NBoard: moves in capitals, and rows run together.
    """
    squares, side = board.root().to_obf().replace("X", "*").split()
    rows = squares if as_nboard else " ".join(squares[at : at + 8] for at in range(0, 64, 8))
    tags = [("GM", "Othello"), *details, ("BO", f"8 {rows} {side}")]
    for colour, move in trees.coloured_moves(board):
        square = trees.notation(move)
        tags.append((colour, square.upper() if as_nboard else square))
    return f"(;{''.join(f'{name}[{_TEXT.escape(value)}]' for name, value in tags)};)"
