"""Opening games on the study board, and saving one without losing any other."""

import os
from pathlib import Path
from typing import NamedTuple, TypeAlias

from roundel._native import GameRecord
from roundel.records import GameTree
from roundel.records._reading import Reader, parse_trees, sources_at
from roundel.records._writing import save_games

Game: TypeAlias = GameRecord | GameTree


class _Place(NamedTuple):
    """Where a tree was opened or saved, and how the game stands in that file."""

    tree: GameTree
    path: Path
    at: int
    stored: Game


class GameFiles:
    """Remembers which game of which file each tree is."""

    def __init__(self) -> None:
        # The games of the last file or paste, and that file.
        self.games: list[Game] = []
        self.path: Path | None = None
        self._places: list[_Place] = []

    def read(self, path: str | os.PathLike[str]) -> None:
        """Take the games of a file, a folder or a pattern."""
        games = list(Reader(on_error="skip").annotated_games(sources_at(path)))
        self._take(games, _full_path(path))

    def paste(self, text: str | bytes) -> None:
        """Take the games of a text."""
        self._take(list(parse_trees(text)), None)

    def open(self, index: int) -> GameTree:
        """Return a tree of one of `games`. A game that was opened before keeps its changes."""
        game = self.games[index]
        for place in self._places:
            if (place.path, place.at, place.stored) == (self.path, index, game):
                return place.tree
        tree = GameTree(game)
        if self.path:
            self._places.append(_Place(tree, self.path, index, game))
        return tree

    def save(self, tree: GameTree, name: str) -> str:
        """Put a tree in its own place in a file, or else after the file's games. Say which."""
        if not name.strip():
            raise ValueError("the file needs a name")
        path, backups = _full_path(name.strip()), list[str]()
        games = _games_in(path)
        index = self._index_of(tree, path, games)
        games[index : index + 1] = [tree]
        save_games(path, games, on_backup=backups.append)
        # A format may change a game, and the next save must know it as the file has it.
        games = _games_in(path)
        self._places = [each for each in self._places if each.tree is not tree or each.path != path]
        self._places.append(_Place(tree, path, index, games[index]))
        if path == self.path:
            self.games = games
        among = f", as game {index + 1:,} of {len(games):,}" if len(games) > 1 else ""
        return "; ".join([f"Saved to {path}{among}", *backups]) + "."

    def _take(self, games: list[Game], path: Path | None) -> None:
        if not games:
            raise ValueError(f"{path or 'the text'} holds no games")
        self.games, self.path = games, path

    def _index_of(self, tree: GameTree, path: Path, games: list[Game]) -> int:
        """Find the tree's game, which another program may have moved since."""
        for place in self._places:
            if place.tree is tree and place.path == path:
                same = (index for index, game in enumerate(games) if game == place.stored)
                return min(same, key=lambda index: abs(index - place.at), default=len(games))
        return len(games)


def _full_path(name: str | os.PathLike[str]) -> Path:
    return Path(os.path.abspath(os.path.expanduser(name)))


def _games_in(path: Path) -> list[Game]:
    """Read a file that is about to be written again, so a damaged game is an error."""
    if not path.is_file():
        return []
    return list(Reader(for_copying=True).annotated_games(sources_at(path)))
