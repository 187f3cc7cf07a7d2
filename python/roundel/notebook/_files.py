"""The games that the study board has opened, and saving one."""

import os
from pathlib import Path

from roundel._native import GameRecord
from roundel.records import GameTree
from roundel.records._given import as_path, names_a_file
from roundel.records._reading import Reader, parse_trees, sources_at
from roundel.records._saving import Sitting, editable, is_tree_of

_DEFAULT_FILE = "study.sgf"
_FORMATS_WITH_NOTES = (".sgf", ".pgn")


class GameFiles:
    """The games of the last file or paste, and the tree of each game that was opened or saved."""

    def __init__(self) -> None:
        self.games: list[GameRecord | GameTree] = []
        self._trees: list[GameTree] = []
        self._sitting = Sitting()

    def read(self, source: str | bytes | os.PathLike[str]) -> None:
        """Take the games of a file, a folder, a pattern or a paste."""
        if isinstance(source, bytes) or (isinstance(source, str) and not names_a_file(source)):
            name, games = "the text", list[GameRecord | GameTree](parse_trees(source))
        else:
            name = os.fspath(as_path(source))
            games = list(Reader(on_error="skip").annotated_games(sources_at(name)))
        if not games:
            raise ValueError(f"{name} holds no games")
        self.games = games

    def open(self, index: int) -> GameTree:
        """Return a tree of one of `games`, which takes its place there."""
        tree = self.games[index] = self._one_for_its_place(self.games[index])
        return tree

    def open_record(self, record: GameRecord) -> GameTree:
        """Return a tree of a game that came by another way, such as from the database."""
        opened = (tree for tree in self._trees if is_tree_of(tree, record))
        return next(opened, None) or self._one_for_its_place(editable(record))

    def save(self, tree: GameTree, name: str) -> str:
        """Put a tree into a file, and say so."""
        if not name.strip():
            raise ValueError("the file needs a name")
        path = Path(os.path.abspath(os.path.expanduser(name.strip())))
        saved = self._sitting.save(path, [tree])
        self._keep(tree)
        return f"Saved to {path}{saved}."

    def _one_for_its_place(self, game: GameRecord | GameTree) -> GameTree:
        """A game that was opened before keeps its changes, unless its file has changed it."""
        tree = game if isinstance(game, GameTree) else GameTree(game)
        places = tree._places().items()
        return self._keep(next((t for t in self._trees if places & t._places().items()), tree))

    def _keep(self, tree: GameTree) -> GameTree:
        if not any(tree is each for each in self._trees):
            self._trees.append(tree)
        return tree


def file_for(tree: GameTree) -> str:
    """Return the name to offer for saving a tree: its last file that can hold notes."""
    files = (
        file for file in reversed(tree._places()) if file.lower().endswith(_FORMATS_WITH_NOTES)
    )
    return next(files, _DEFAULT_FILE).removeprefix(os.path.realpath(os.getcwd()) + os.sep)
