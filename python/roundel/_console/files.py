"""The console's `save` and `load`."""

import os
import re
from pathlib import Path

from roundel._native import OthelloBoard
from roundel._othello.games import as_record, pick_game, played_moves
from roundel._support.terminal import printable
from roundel.records import GameTree
from roundel.records._entries import collecting_warnings, warn
from roundel.records._node import GameNode, in_reading_order
from roundel.records._reading import Reader, sources_at
from roundel.records._saving import Sitting

_QUOTES = ('""', "''", "\u201c\u201d", "\u2018\u2019")
_NUMBERED = re.compile(r"(.*\S)\s+([0-9]{1,9})")


class GameFiles:
    """The game that was last loaded or saved, with its names, its notes and its place."""

    def __init__(self) -> None:
        self._sitting = Sitting()
        self._tree: GameTree | None = None

    def save(self, typed: str, board: OthelloBoard) -> str:
        """Put the game into the file that `typed` names, and return what to say."""
        path = _path("save", typed)
        tree = self._tree = self._tree or GameTree(board)
        with collecting_warnings() as notes:
            _set_main_line(tree, board)
            saved = self._sitting.save(path, [tree], or_format="transcripts")
        return "\n".join(map(printable, [f"Saved {path}{saved}.", *notes]))

    def load(self, typed: str) -> tuple[OthelloBoard, str]:
        """Read the game that `typed` names, as FILE or FILE NUMBER. Return it and what to say."""
        path, number = _path("load", typed), 1
        if (numbered := _NUMBERED.fullmatch(typed)) and not os.path.exists(path):
            typed, number = numbered[1], int(numbered[2])
            path = _path("load", typed)
        with collecting_warnings() as notes:
            games = Reader(for_copying=True).annotated_games(sources_at(path))
            game, has_more = pick_game(games, number, str(path))
        self._tree, record = GameTree(game), as_record(game)
        players = f": {record.black or '?'} against {record.white or '?'}"
        which = f"game {number} of " if has_more or number > 1 else ""
        done = f"Loaded {which}{path}{players[:130] if record.black or record.white else ''}."
        advice = f" For the next, type: load {typed} {number + 1}" if has_more else ""
        return record.board(), "\n".join(map(printable, [done + advice, *notes]))


def _set_main_line(tree: GameTree, board: OthelloBoard) -> None:
    """Take out the moves that were undone, and put in those that were played."""
    node, undone = tree.root, list[GameNode]()
    for move in played_moves(board):
        if node.children and node.children[0].move != move:
            undone.append(node.children[0])
            undone[-1].remove()
        node = node.add(move)
        node.promote()
    # Any variation that stayed here would become the main line.
    has_variations = len(node.children) > 1
    for child in node.children:
        undone.append(child)
        child.remove()
    items = (item for first in undone for item in in_reading_order(first))
    if has_variations or any(isinstance(item, str) or item.comment for item in items):
        message = "the comments and variations on the moves that were undone are not kept"
        warn(message)


def _path(command: str, typed: str) -> Path:
    """Read a file name as it is typed, quoted, or dragged onto a terminal."""
    if len(typed) > 1 and typed[0] + typed[-1] in _QUOTES:
        typed = typed[1:-1]
    elif os.name == "posix":
        typed = re.sub(r"\\([ '\"()&\[\]])", r"\1", typed)
    if not typed:
        raise ValueError(f"{command} needs a file name, as in {command} game.txt")
    name = os.path.expanduser(typed)
    # A tilde that was not expanded is part of the name, and must not be expanded later.
    return Path(os.path.abspath(name) if name.startswith("~") else name)
