"""The file that has each game as soon as it ends, so that none is played twice.

It is JSON, with a value on each line: first the version and the rules, and then the games. Lines
are only ever added. The docstring of `tournament` describes the fields.
"""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path
from typing import Any

from roundel._native import __version__
from roundel._othello.values import Player
from roundel._support.checks import check_seed
from roundel._support.files import check_writable, is_stream
from roundel._tournament.schedule import Fixture, PlayedGame, Rules
from roundel.bots._runner.packing import digest_of
from roundel.bots._runner.process import Entrant

_VERSION = 1
_FIRST_KEY = "roundel_journal"
_MAX_FIRST_LINE = 10_000
_FIRST_BYTES = f'{{"{_FIRST_KEY}": '.encode()
_LETTERS = {Player.BLACK: "X", Player.WHITE: "O", 0: "-"}
DIGEST_LENGTH = 16


class Journal:
    """A journal, as one tournament sees it. Nothing is written before `begin`."""

    def __init__(
        self, path: Path, entrants: Mapping[str, Entrant], fingerprints: Mapping[str, str]
    ) -> None:
        self._path, self._entrants, self._fingerprints = path, entrants, fingerprints
        self._digest_of = cache(digest_of)
        check_writable(path)
        if is_stream(path):
            raise ValueError(f"the journal must be an ordinary file, and {path} is not")
        for name, entrant in entrants.items():
            own = entrant.file.path if entrant.file and entrant.file.parts is None else None
            for place, what in ((own, f"the hand-in of {name!r}"), (entrant.course, "the course")):
                if place and path.resolve().is_relative_to(place.resolve()):
                    raise ValueError(f"the journal must be outside {what}")

    @contextmanager
    def locked(self, rules: Rules, may_change_seed: bool) -> Iterator[Rules]:
        """Keep other runs out, and give the rules to play by."""
        # A browser has no tournaments, and so no need of this package.
        from filelock import FileLock, Timeout

        # What is no journal gets no lock file beside it.
        self._agree_on(rules, may_change_seed)
        path = self._path.resolve()
        try:
            held = FileLock(path.with_name(f".{path.name}.lock")).acquire(timeout=0)
        except Timeout:
            raise OSError(f"{self._path} is in use by another run: wait for that to end") from None
        with held:
            yield self._agree_on(rules, may_change_seed)

    def begin(self, rules: Rules, fixtures: list[Fixture]) -> list[PlayedGame]:
        """Get ready to add games, and return the latest of each fixture whose bots are as now."""
        wanted = {(game.black, game.white, game.round + 1): game for game in fixtures}
        found: dict[int, PlayedGame] = {}
        self._path.touch()
        last = b""
        with self._path.open("r+b") as file:
            for number, line in enumerate(iter(file.readline, b""), 1):
                try:
                    stored = json.loads(line) if line.strip() else None
                    if number > 1 and stored is not None and (game := self._game(stored, wanted)):
                        found[game.fixture.number] = game
                except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
                    if line.endswith(b"\n"):
                        raise ValueError(
                            f"line {number} of {self._path} is damaged: delete that line, and its "
                            "game is played again"
                        ) from None
                    # The tournament was killed while it wrote this line.
                    file.truncate(file.tell() - len(line))
                    break
                last = line
        if not last:
            self._append({_FIRST_KEY: _VERSION, **asdict(rules)})
        elif not last.endswith(b"\n"):
            self._write(b"\n")
        return list(found.values())

    def add(self, game: PlayedGame) -> None:
        """Put a game on the disk."""
        fixture, given = game.fixture, len(game.fixture.opening.get_move_history())
        imports = {
            name: dict(self._describe_module(name, Path(file)) for file in files)
            for name, files in game.imports.items()
        }
        self._append(
            {
                "black": fixture.black,
                "white": fixture.white,
                "round": fixture.round + 1,
                **self._conditions(fixture),
                "imports": imports,
                "moves": [move.notation for move in game.board.get_move_history()[given:]],
                "forfeit": game.loser and game.loser.name.lower(),
                "on_time": game.on_time,
                "reason": game.reason,
                "traceback": game.traceback,
                "seconds": game.seconds,
                "prints": game.prints,
            }
        )

    def _conditions(self, fixture: Fixture) -> dict[str, Any]:
        """Return what must not have changed, for a stored game to stand."""
        root = fixture.opening.root()
        return {
            "roundel": __version__,
            "fingerprints": [self._fingerprints[name] for name in fixture.names],
            "luck": fixture.luck,
            "opening": {
                "rows": ["".join(_LETTERS[disc] for disc in row) for row in root.to_rows()],
                "player": _LETTERS[root.current_player],
                "fewest_wins": root.fewest_wins,
                "moves": [move.notation for move in fixture.opening.get_move_history()],
            },
        }

    def _describe_module(self, bot: str, file: Path) -> tuple[str, str]:
        """Return a module's file as an import finds it, wherever the project is, and its digest."""
        names = (file.relative_to(each) for each in self._import_path(bot) if each in file.parents)
        name = next((name for name in names if self._find_module(bot, name) == file), file)
        return name.as_posix(), self._digest_of(file)[:DIGEST_LENGTH]

    def _find_module(self, bot: str, name: Path) -> Path:
        files = (folder / name for folder in self._import_path(bot))
        return next(filter(Path.is_file, files), name)

    def _import_path(self, bot: str) -> list[Path]:
        code, inherited = self._entrants[bot].code, os.environ.get("PYTHONPATH", "")
        folders = [*(code.import_path if code else ()), *filter(None, inherited.split(os.pathsep))]
        return [Path(os.path.abspath(folder)) for folder in folders]

    def _game(self, stored: dict[str, Any], wanted: Mapping[Any, Fixture]) -> PlayedGame | None:
        fixture = wanted.get((stored["black"], stored["white"], stored["round"]))
        if not fixture or not self._conditions(fixture).items() <= stored.items():
            return None
        for bot, modules in stored["imports"].items():
            for name, digest in modules.items():
                if self._digest_of(self._find_module(bot, Path(name)))[:DIGEST_LENGTH] != digest:
                    return None
        board = fixture.opening.copy()
        for move in stored["moves"]:
            board.apply_move(move)
        loser = stored["forfeit"] and Player[str.upper(stored["forfeit"])]
        if not loser and not board.is_finished():
            raise ValueError("the game has no end")
        return PlayedGame(
            fixture,
            board,
            {name: str(stored["prints"].get(name, "")) for name in fixture.names},
            {name: float(stored["seconds"][name]) for name in fixture.names},
            {name: list(modules) for name, modules in stored["imports"].items()},
            loser,
            str(stored["reason"]),
            str(stored["traceback"]),
            bool(stored["on_time"]),
        )

    def _agree_on(self, rules: Rules, may_change_seed: bool) -> Rules:
        """Return the rules with the journal's seed, or raise if it was played under others."""
        if not self._path.exists():
            return rules
        with self._path.open("rb") as file:
            line = file.readline(_MAX_FIRST_LINE)
        try:
            stored = json.loads(line)
            version, seed = stored[_FIRST_KEY], check_seed("seed", stored.get("seed", 0))
        except (ValueError, LookupError, TypeError):
            is_cut_short = b"}" not in line and not line.endswith(b"\n")
            if is_cut_short and _FIRST_BYTES.startswith(line[: len(_FIRST_BYTES)]):
                return rules
            raise ValueError(
                f"{self._path} is not a journal: give the name of a new file"
            ) from None
        if version != _VERSION:
            raise ValueError(
                f"{self._path} is a journal of version {version}: it needs a newer roundel"
            )
        rules = replace(rules, seed=seed) if may_change_seed else rules
        for name, value in asdict(rules).items():
            if stored.get(name) != value:
                raise ValueError(
                    f"{self._path} was played with {name}={stored.get(name)}, not {value}: "
                    "give the same, or the name of a new journal"
                )
        return rules

    def _append(self, value: dict[str, Any]) -> None:
        self._write(f"{json.dumps(value)}\n".encode())

    def _write(self, data: bytes) -> None:
        try:
            with self._path.open("ab") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(self._path)) from None
