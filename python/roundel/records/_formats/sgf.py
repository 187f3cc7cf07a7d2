"""SGF with GM[2]. Edax and Cassio write a square as "c4", and Quarry writes it as "cd"."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from roundel._native import GameRecord, OthelloBoard, OthelloMove, written_moves
from roundel._othello.games import ends_with_pass, is_set_up
from roundel._othello.values import Player
from roundel.records._entries import Losses
from roundel.records._node import GameNode
from roundel.records._tags import PercentEscape, Result, Tag, Vocabulary, read_number, spell_number

# Readers of SGF take a carriage return for a line feed.
_TEXT = PercentEscape("\r\0")
# SGF's properties of a whole game. Another format's name may mean something else here, as GGF's
# clocks TB and TW mean territory.
_HEADERS = re.compile("A[NP]|B[RT]|C|CP|G[CN]|KM|O[NT]|PC|R[OU]|SO|TM|US|W[RT]")
# SGF has the time left on the clock, but no property for the time that a move took.
_SECONDS = "XT"
_MARKS = {"!": "TE[1]", "!!": "TE[2]", "?": "BM[1]", "??": "BM[2]", "!?": "IT[]", "?!": "DO[]"}
# Edax takes each variation for another game, unless it meets a name of three letters, after which
# it skips to the end of the game. So this one closes a main line that has variations.
_END = "END[]"


def _in_letters(move: OthelloMove) -> str:
    return move.notation[0] + chr(ord("a") + int(move.notation[1:]) - 1)


def _in_notation(move: OthelloMove) -> str:
    return move.notation


@lru_cache
def _read_result(text: str) -> Result:
    if text.lower() in ("", "?", "void"):
        return Result(None)
    if text.lower() in ("0", "draw"):
        return Result(0)
    margin = read_number(text[1:]) if text[:2].upper() in ("B+", "W+") else None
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


def read(board: OthelloBoard, tags: list[Tag]) -> GameRecord:
    """Return the record of a game."""
    return _VOCABULARY.record(board, _TEXT.unescape_tags(tags))


def read_note(kind: str, text: str) -> list[Tag]:
    """Return a note on a move without its escapes."""
    return [(kind, _TEXT.unescape(text))]


def _escape(text: str) -> str:
    # With semicolons escaped too, no text can pass for the beginning of a game.
    return _TEXT.escape(text).replace("\\", r"\\").replace("]", r"\]").replace(";", r"\;")


def write(record: GameRecord, _losses: Losses) -> str:
    """Return a game in the dialect of Edax, which always gives the start."""
    board = record.board()
    nodes = written_moves(board, "sgf")
    if ends_with_pass(board):
        nodes += f";PL[{board.current_player.name[0]}]"
    return _tree(record, _set_up(board.root(), _in_notation), nodes)


def write_for_quarry(record: GameRecord, losses: Losses) -> str:
    """Return a game in the dialect of Quarry, which does not give the usual start."""
    board = record.board()
    if ends_with_pass(board):
        losses["a last pass"] += 1
    return _tree(record, _set_up_for_quarry(board.root()), written_moves(board, "sgf-quarry"))


def write_tree(record: GameRecord, root: GameNode, _losses: Losses) -> str:
    """Return an annotated game in the dialect of Edax."""
    nodes = list(_annotated_nodes(root, _in_notation))
    if ")" in nodes:
        nodes[nodes.index(")") - 1] += _END
    return _tree(record, _set_up(record.board().root(), _in_notation), _in_lines(nodes))


def write_tree_for_quarry(record: GameRecord, root: GameNode, _losses: Losses) -> str:
    """Return an annotated game in the dialect of Quarry."""
    nodes = list(_annotated_nodes(root, _in_letters))
    return _tree(record, _set_up_for_quarry(record.board().root()), _in_lines(nodes))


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
    before = f";C[{_escape(node.starting_comment)}]" if node.starting_comment else ""
    notes = _MARKS[node.mark] if node.mark else ""
    if node.score is not None:
        notes += f"V[{spell_number(node._player * node.score)}]"
    if node.seconds is not None:
        notes += f"{_SECONDS}[{spell_number(node.seconds)}]"
    if node.clock is not None:
        notes += f"{node._player.name[0]}L[{spell_number(node.clock)}]"
    if node.comment:
        notes += f"C[{_escape(node.comment)}]"
    if not node.move.is_pass:
        return f"{before};{node._player.name[0]}[{spell(node.move)}]{notes}"
    is_needed = before or notes or not node.children
    return f"{before};PL[{node._player.opponent.name[0]}]{notes}" if is_needed else ""


def _set_up_for_quarry(root: OthelloBoard) -> str:
    return _set_up(root, _in_letters) if is_set_up(root) else ""


def _set_up(root: OthelloBoard, spell: Callable[[OthelloMove], str]) -> str:
    return _set_up_of(root.to_obf(), spell)


# Nearly all games have the same start.
@lru_cache
def _set_up_of(position: str, spell: Callable[[OthelloMove], str]) -> str:
    root, text = OthelloBoard.from_obf(position), ""
    for tag, player in (("AB", Player.BLACK), ("AW", Player.WHITE)):
        squares = "".join(f"[{spell(OthelloMove(square))}]" for square in root.discs(player))
        text += tag + (squares or "[]")
    return f"{text}PL[{root.current_player.name[0]}]\n"


def _in_lines(nodes: list[str]) -> str:
    return "\n".join("".join(nodes[at : at + 12]) for at in range(0, len(nodes), 12))


def _tree(record: GameRecord, set_up: str, lines: str) -> str:
    tags = _VOCABULARY.tags(record, _write_result(record.result))
    details = "".join(f"{name}[{_escape(value)}]" for name, value in tags)
    board = record.board()
    size = board.cols if board.rows == board.cols else f"{board.cols}:{board.rows}"
    return f"(;GM[2]FF[4]CA[UTF-8]SZ[{size}]{_rule(board, details)}\n{details}\n{set_up}{lines})\n"


def _rule(board: OthelloBoard, details: str) -> str:
    """Return our own property for the rule, wherever a reader could take it for another."""
    if board.fewest_wins:
        return "XR[fewest wins]"
    return "XR[most wins]" if "AntiOthello" in details or "RU[" in details else ""


def dialect_of(text: str) -> str:
    """Return the format that goes with the games of a file."""
    return "sgf-quarry" if re.search(r";\s*B\[[a-o]{2}\]", text) else "sgf"


def as_unicode(text: str) -> str:
    """Return a file's games, each of which may name its encoding, for writing as UTF-8."""
    return re.sub(r"(?<=[];])(\s*)CA\[[\w-]+\]", r"\1CA[UTF-8]", text)
