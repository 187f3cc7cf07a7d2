"""SGF with GM[2]. Edax and Cassio write a square as "c4", and Quarry writes it as "cd"."""

from __future__ import annotations

import codecs
import re
import reprlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING

from roundel._native import GameRecord, OthelloBoard, OthelloMove, WrittenMoves
from roundel._othello.games import ends_with_pass
from roundel._othello.values import Player
from roundel.records._entries import Losses
from roundel.records._formats import trees
from roundel.records._formats.annotating import Annotator, spell_number
from roundel.records._formats.tags import PercentEscape, Result, Tag, Vocabulary, read_margin

if TYPE_CHECKING:
    from roundel.records._tree import GameNode, GameTree

# Readers of SGF take a carriage return for a line feed.
_TEXT = PercentEscape("\r\0")
_SET_UP = {"AB": "X", "AW": "O", "AE": "-"}
_STRUCTURE = {"GM", "FF", "CA", "SZ", "PL", *_SET_UP}
# SGF's properties of a whole game. Another format's name may mean something else here, as GGF's
# clocks TB and TW mean territory.
_HEADERS = re.compile("A[NP]|B[RT]|C|CP|G[CN]|KM|O[NT]|PC|R[OU]|SO|TM|US|W[RT]")
# SGF has the time left on the clock, but no property for the time that a move took.
_SECONDS = "XT"
# Edax takes each variation for another game, unless it meets a name of three letters, after which
# it skips to the end of the game. So this one closes a main line that has variations.
_END = "END[]"

_CHARSET = re.compile(rb"CA\[([\w-]{1,20})\]")
# Python also has codecs that are no character sets, which a file must not choose.
_LEGACY_CHARSETS = re.compile(r"iso8859|cp\d|gb|big5|shift_jis|euc|koi8|mac")
# A value, unless it seems to run into another game.
_VALUE = r"\[(?:[^\\\](]|\\[^(]|\((?!\s*;))*\]"
_ROOT = re.compile(rf"\(\s*;(?=(?:[^()\[]|{_VALUE})*?(?:GM|FF)\s*\[\s*\d+\s*\])")


def _in_letters(move: OthelloMove) -> str:
    return move.notation[0] + "abcdefgh"[move.index // 8]


def _in_notation(move: OthelloMove) -> str:
    return move.notation


_BOARD = [OthelloMove(index) for index in range(64)]
_SQUARES = {spell(move): move for move in _BOARD for spell in (_in_notation, _in_letters)}


def declared_encoding(data: bytes) -> str | None:
    """Return the character set that CA names, unless the file has been saved again as UTF-8."""
    if not (declared := _CHARSET.search(data, 0, 1 << 16)):
        return None
    with suppress(UnicodeError):
        data.decode()
        return None
    with suppress(LookupError):
        name = codecs.lookup(declared[1].decode()).name
        return name if _LEGACY_CHARSETS.match(name) else None
    return None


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
    lambda name, _: bool(_HEADERS.fullmatch(name)),
)


def _build(tags: list[Tag], moves: WrittenMoves) -> GameRecord:
    structure = tuple([tag for tag in tags if tag[0] in _STRUCTURE])
    board = moves.play(_start(structure, "W" if moves.white_begins else "B"))
    kept = [(name, _unescape(value)) for name, value in tags if name not in _STRUCTURE]
    return _VOCABULARY.record(board, kept)


def _check_game(tags: dict[str, str]) -> None:
    game, size = tags.get("GM", "1").strip(), tags.get("SZ", "8").strip()
    if game != "2":
        raise ValueError(f"its game (GM) is {reprlib.repr(game)}, and Othello is 2")
    if size not in ("8", "8:8"):
        raise ValueError(f"its board has size {reprlib.repr(size)}; only 8x8 Othello can be read")


@lru_cache(maxsize=16)
def _start(tags: tuple[Tag, ...], first_colour: str) -> OthelloBoard:
    """Return the board that is set up, or else the usual one."""
    _check_game(dict(tags))
    has_discs = any(name in ("AB", "AW") for name, _ in tags)
    squares = ["-"] * 64 if has_discs else list(OthelloBoard().to_obf()[:64])
    for name, value in tags:
        if name in _SET_UP:
            for index in _rectangle(value):
                squares[index] = _SET_UP[name]
    colour = dict(tags).get("PL", first_colour).strip().upper()
    if colour not in ("B", "W"):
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
    return _TEXT.unescape(re.sub(r"\\(?:\n|(.))", r"\1", value) if "\\" in value else value)


def _escape(text: str) -> str:
    # With semicolons escaped too, no text can pass for the beginning of a game.
    return re.sub(r"([\\\];])", r"\\\1", _TEXT.escape(text))


def _annotate_node(tags: list[Tag], is_first: bool, annotator: Annotator) -> None:
    for name, value in tags:
        if name in ("B", "W"):
            trees.play(name, value, annotator)
        elif name == "PL" and not is_first and _shows_pass(value, annotator.node):
            annotator.play(OthelloMove.PASS)
    # What comes before the first move is in the record's headers.
    if annotator.is_on_main_line and (is_first or annotator.node.parent is None):
        return
    for name, value in tags:
        if name in ("B", "W", "PL") or not value:
            continue
        if name == "C":
            annotator.comment(_unescape(value))
        elif name == "V":
            annotator.score(value, is_for_black=True)
        elif name == _SECONDS:
            annotator.time(value)
        elif name in _SET_UP:
            raise annotator.refusal(f"{name} changes the board during the game")
        elif not (annotator.is_on_main_line and name in ("RE", *_VOCABULARY.attributes)):
            annotator.pass_over()


def _shows_pass(next_colour: str, node: GameNode) -> bool:
    return next_colour == trees.colour_of(node._player) and node.board().is_legal(OthelloMove.PASS)


read = trees.Syntax(is_sgf=True, root=_ROOT, build=_build, annotate_node=_annotate_node).read


def write(record: GameRecord, _losses: Losses) -> str:
    """Return a game in the dialect of Edax, which always gives the start."""
    board = record.board()
    nodes = _move_nodes(board, _in_notation)
    if ends_with_pass(board):
        nodes.append(f";PL[{board.current_player.name[0]}]")
    return _tree(record, _set_up(board.root(), _in_notation), nodes)


def write_for_quarry(record: GameRecord, losses: Losses) -> str:
    """Return a game in the dialect of Quarry, which does not give the usual start."""
    board = record.board()
    if ends_with_pass(board):
        losses["a last pass"] += 1
    return _tree(record, _set_up_for_quarry(board.root()), _move_nodes(board, _in_letters))


def write_tree(tree: GameTree, _losses: Losses) -> str:
    """Return an annotated game in the dialect of Edax."""
    nodes = list(_annotated_nodes(tree.root, _in_notation))
    if ")" in nodes:
        nodes[nodes.index(")") - 1] += _END
    return _tree(tree.record(), _set_up(tree.root.board().root(), _in_notation), nodes)


def write_tree_for_quarry(tree: GameTree, _losses: Losses) -> str:
    """Return an annotated game in the dialect of Quarry."""
    nodes = list(_annotated_nodes(tree.root, _in_letters))
    return _tree(tree.record(), _set_up_for_quarry(tree.root.board().root()), nodes)


def _annotated_nodes(root: GameNode, spell: Callable[[OthelloMove], str]) -> Iterator[str]:
    """Yield the nodes after the root, and the parentheses around the branches."""
    waiting: list[GameNode | str] = [root]
    while waiting:
        node = waiting.pop()
        if isinstance(node, str):
            yield node
            continue
        if text := _annotated_node(node, spell):
            yield text
        children = node.children
        for child in reversed(children):
            waiting += [")", child, "("] if len(children) > 1 else [child]


def _annotated_node(node: GameNode, spell: Callable[[OthelloMove], str]) -> str:
    """Show a pass only if it is needed, and then by naming the next player."""
    if node.move is None:
        return ""
    notes = ""
    if node.score is not None:
        notes += f"V[{spell_number(node._player * node.score)}]"
    if node.seconds is not None:
        notes += f"{_SECONDS}[{spell_number(node.seconds)}]"
    if node.comment:
        notes += f"C[{_escape(node.comment)}]"
    if not node.move.is_pass:
        return f";{trees.colour_of(node._player)}[{spell(node.move)}]{notes}"
    is_needed = notes or not node.children
    return f";PL[{trees.colour_of(node._player.opponent)}]{notes}" if is_needed else ""


def _move_nodes(board: OthelloBoard, spell: Callable[[OthelloMove], str]) -> list[str]:
    """Leave out the passes, at which both programs stop reading."""
    played = trees.coloured_moves(board)
    return [f";{colour}[{spell(move)}]" for colour, move in played if not move.is_pass]


def _set_up_for_quarry(root: OthelloBoard) -> str:
    return "" if root == OthelloBoard() else _set_up(root, _in_letters)


def _set_up(root: OthelloBoard, spell: Callable[[OthelloMove], str]) -> str:
    text = ""
    for tag, player in (("AB", Player.BLACK), ("AW", Player.WHITE)):
        squares = "".join(f"[{spell(move)}]" for move in _BOARD if root[move] == player)
        text += tag + (squares or "[]")
    return f"{text}PL[{root.current_player.name[0]}]\n"


def _tree(record: GameRecord, set_up: str, nodes: list[str]) -> str:
    tags = _VOCABULARY.tags(record, _write_result(record.result))
    details = "".join(f"{name}[{_escape(value)}]" for name, value in tags)
    lines = "\n".join("".join(nodes[at : at + 12]) for at in range(0, len(nodes), 12))
    return f"(;GM[2]FF[4]CA[UTF-8]SZ[8]\n{details}\n{set_up}{lines})\n"
