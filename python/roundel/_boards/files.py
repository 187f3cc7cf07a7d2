"""The games that the study board has opened, and saving one."""

import os
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import PurePath
from typing import Any, TypeAlias

from roundel._boards.folder import Folder
from roundel._native import GameRecord
from roundel._othello.games import record_from_json, record_to_json
from roundel.records import GameTree, Problem
from roundel.records._entries import collecting_warnings
from roundel.records._formats import WRITERS
from roundel.records._reading import Reader, parse_trees
from roundel.records._saving import Sitting, editable, is_tree_of
from roundel.records._sources import Sources
from roundel.records._tree import Place
from roundel.records._writing import text_of, warn_of

Listing: TypeAlias = list[GameRecord | GameTree]

_DEFAULT_FILE = "study.sgf"
_FORMATS_WITH_NOTES = (".sgf", ".pgn")


def games_in_paste(text: str | bytes) -> Listing:
    """Return the games of a paste, which has at least one."""
    if not (games := Listing(parse_trees(text))):
        raise ValueError("the text holds no games")
    return games


def games_in_file(name: str, sources: Callable[[], Sources]) -> Listing:
    """Return a file's sound games, or with none, its problems. If it has neither, raise why."""
    reader = Reader(on_error="skip")
    # This look stops at the first game, and the reading after it gives any warning again.
    with collecting_warnings():
        has_games = any(isinstance(each, GameTree) for each in reader.problems_or_trees(sources()))
    if has_games:
        return list(reader.annotated_games(sources()))
    found = Reader().problems_or_trees(sources())
    if not (games := [GameRecord(p.board) if isinstance(p, Problem) else p for p in found]):
        raise ValueError(f"{name.strip()} holds no games")
    return games


class GameFiles:
    """The games of the last file or paste, and the tree of each game that was opened or saved."""

    def __init__(self, folder: Folder) -> None:
        self.games: Listing = []
        self._folder, self._sitting = folder, Sitting()
        # Each tree, with what it held when it was last read from a file or put into one.
        self._trees: dict[int, tuple[GameTree, object]] = {}

    def open(self, index: int) -> GameTree:
        """Return a tree of one of `games`, which takes its place there."""
        tree = self.games[index] = self._one_for_its_place(self.games[index])
        return tree

    def open_record(self, record: GameRecord) -> GameTree:
        """Return a tree of a game that came by another way, such as from the database."""
        opened = (tree for tree, _ in self._trees.values() if is_tree_of(tree, record))
        return next(opened, None) or self._one_for_its_place(editable(record))

    def keep(self, tree: GameTree) -> GameTree:
        """Note a tree as opened. One from a file is saved until it changes."""
        self._trees.setdefault(id(tree), (tree, _content(tree) if tree._places() else None))
        return tree

    def is_unsaved(self, tree: GameTree) -> bool:
        """Return whether a tree has anything that no file has."""
        _, saved = self._trees.get(id(tree), (tree, None))
        return _content(tree) not in (saved, _content(GameTree()))

    def save(self, tree: GameTree, name: str) -> str:
        """Put a tree into a file, and say so."""
        if not name.strip():
            raise ValueError("the file needs a name")
        path = self._folder.path(name.strip())
        which = self._sitting.save(path, [tree])
        self._trees[id(tree)] = tree, _content(tree) if self._folder.is_lasting else None
        return f"{self._folder.saved(path)}{which}."

    def download(self, tree: GameTree, name: str) -> dict[str, str]:
        """Return the name and the text of a file with this tree alone: PGN if so named, or SGF."""
        file, losses = PurePath(name.strip() or _DEFAULT_FILE), Counter[str]()
        format = "pgn" if file.suffix.lower() == ".pgn" else "sgf"
        name, text = f"{file.stem}.{format}", text_of(tree, WRITERS[format], losses).decode()
        warn_of(losses, name, format, 1)
        self._trees[id(tree)] = tree, _content(tree)
        return {"name": name, "text": text}

    def name_for(self, tree: GameTree) -> str:
        """Return the name to offer for saving a tree: its last file that can hold notes."""
        files = (f for f in reversed(tree._places()) if f.lower().endswith(_FORMATS_WITH_NOTES))
        return next(map(self._folder.name_of, files), _DEFAULT_FILE)

    def to_json(self, tree: GameTree) -> dict[str, Any]:
        """Return all of a tree in plain values, with its places in files."""
        places = tree._places().items()
        return {
            "record": record_to_json(tree._original),
            "comment": tree.root.comment,
            "nodes": list(map(list, tree._rows())),
            "places": [[f, at.number, record_to_json(at.record), at.notes] for f, at in places],
            "isUnsaved": self.is_unsaved(tree),
        }

    def from_json(self, stored: dict[str, Any]) -> GameTree:
        """Undo `to_json`."""
        tree = GameTree()
        tree._load(record_from_json(stored["record"]), stored["comment"], stored["nodes"])
        for file, number, record, notes in stored["places"]:
            place = Place(int(number), record_from_json(record), notes)
            # The folder may have moved since.
            with suppress(ValueError, OSError):
                tree._saved[os.path.realpath(self._folder.path(file))] = place
        self._trees[id(tree)] = tree, None if stored["isUnsaved"] else _content(tree)
        return tree

    def _one_for_its_place(self, game: GameRecord | GameTree) -> GameTree:
        """A game that was opened before keeps its changes, unless its file has changed it."""
        tree = game if isinstance(game, GameTree) else GameTree(game)
        places, opened = tree._places().items(), (each for each, _ in self._trees.values())
        return self.keep(next((t for t in opened if places & t._places().items()), tree))


def _content(tree: GameTree) -> object:
    return tree.record(), tree._rows()
