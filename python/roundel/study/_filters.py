"""Which games a database keeps: each of its files' once, and those that `where` asks for."""

from collections.abc import Iterator
from contextlib import closing
from functools import cache

from roundel._native import GameRecord, game_hash
from roundel._othello.names import name_key
from roundel.records._reading import Reader, sources_at
from roundel.records._sources import Paths, Sources
from roundel.records._tags import year_of


class DistinctGames:
    """Reads files, and leaves out a game whose moves, players and year an earlier file has too.

    Repeats within one file stay, as the same players do play the same game twice.
    """

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._in_earlier_files: set[int] = set()
        self._in_this_file: list[int] = []

    def read(self, paths: Paths) -> Iterator[GameRecord]:
        """Yield the games that are new."""
        key_of = cache(name_key)
        for game in self._reader.games(self._file_by_file(sources_at(paths))):
            players = key_of(game.black or ""), key_of(game.white or "")
            key = hash((game_hash(game), players, year_of(game.date)))
            if key not in self._in_earlier_files:
                self._in_this_file.append(key)
                yield game

    def _file_by_file(self, sources: Sources) -> Sources:
        with closing(sources):
            for source in sources:
                self._in_earlier_files.update(self._in_this_file)
                self._in_this_file.clear()
                yield source


def has_program(game: GameRecord) -> bool:
    """Return whether a player is named as WTHOR names a program: "Name (author)"."""
    return "(" in (game.black or "") or "(" in (game.white or "")
