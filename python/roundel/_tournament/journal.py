"""The file that has each game as soon as it ends, so that none is played twice.

It is JSON, with a value on each line: first the version and the rules, and then the games. Lines
are only ever added. docs/tournaments.md describes the fields.
"""

import hashlib
import json
import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from types import CodeType
from typing import Any

from roundel._othello.values import Player
from roundel._support.checks import check_seed
from roundel._support.files import check_writable, is_stream
from roundel._tournament.isolation.packing import Pickler, file_of
from roundel._tournament.schedule import Fixture, PlayedGame, Rules, board_to_json, notations
from roundel.bots._folders import own_files

_VERSION = 1
_FIRST_KEY = "roundel_journal"
_MAX_FIRST_LINE = 10_000
_FIRST_BYTES = f'{{"{_FIRST_KEY}": '.encode()
_CHUNK = 1 << 20


class Journal:
    """A journal, as one tournament sees it. Nothing is written before `begin`."""

    def __init__(
        self,
        path: Path,
        rules: Rules,
        bots: Mapping[str, object],
        against: Mapping[str, object],
        adapter: object,
        *,
        may_change_seed: bool,
    ) -> None:
        """Read the first line. `rules` then has the seed to play with."""
        self._path, self._opponents = path, against.keys()
        self._check_place({**bots, **against})
        self.rules = self._agree_on(rules, may_change_seed)
        adapted = "" if adapter is None else fingerprint(adapter)
        self._fingerprints = {name: fingerprint(bot) for name, bot in {**bots, **against}.items()}
        for name in (name for name, bot in bots.items() if file_of(bot)):
            self._fingerprints[name] += adapted

    def begin(self, fixtures: list[Fixture]) -> list[PlayedGame]:
        """Get ready to add games, and return those of the fixtures that need not be played."""
        wanted = {(game.black, game.white, game.round + 1): game for game in fixtures}
        found: dict[int, PlayedGame] = {}
        self._path.touch()
        last = b""
        with self._path.open("r+b") as file:
            for number, line in enumerate(iter(file.readline, b""), 1):
                try:
                    stored = json.loads(line) if line.strip() else None
                    if number > 1 and stored is not None and (game := self._game(stored, wanted)):
                        found.setdefault(game.fixture.number, game)
                except (ValueError, LookupError, TypeError, RecursionError):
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
            self._append({_FIRST_KEY: _VERSION, **asdict(self.rules)})
        elif not last.endswith(b"\n"):
            self._write(b"\n")
        return list(found.values())

    def add(self, game: PlayedGame) -> None:
        """Put a game on the disk."""
        fixture = game.fixture
        self._append(
            {
                "black": fixture.black,
                "white": fixture.white,
                "round": fixture.round + 1,
                **self._conditions(fixture),
                "moves": notations(game.board, len(fixture.opening.get_move_history())),
                "forfeit": game.loser and game.loser.name.lower(),
                "reason": game.reason,
                "traceback": game.traceback,
                "seconds": game.seconds,
                "prints": game.prints,
            }
        )

    def _conditions(self, fixture: Fixture) -> dict[str, Any]:
        """Return what must not have changed, for a stored game to stand."""
        fingerprints = [self._fingerprints[name] for name in fixture.names]
        return {"fingerprints": fingerprints, "opening": board_to_json(fixture.opening)}

    def _game(self, stored: dict[str, Any], wanted: Mapping[Any, Fixture]) -> PlayedGame | None:
        fixture = wanted.get((stored["black"], stored["white"], stored["round"]))
        if not fixture or any(
            stored[key] != value for key, value in self._conditions(fixture).items()
        ):
            return None
        board = fixture.opening.copy()
        for move in stored["moves"]:
            board.apply_move(move)
        loser = stored["forfeit"] and Player[str.upper(stored["forfeit"])]
        if not loser and not board.is_finished():
            raise ValueError("the game has no end")
        prints = {
            name: str(stored["prints"][name]) for name in fixture.names if name in stored["prints"]
        }
        seconds = {name: float(stored["seconds"][name]) for name in fixture.names}
        game = PlayedGame(
            fixture, board, prints, seconds, loser, str(stored["reason"]), str(stored["traceback"])
        )
        # A game that a fixed opponent forfeited has earned nothing, so it gets another try.
        return None if game.forfeiter in self._opponents else game

    def _check_place(self, bots: Mapping[str, object]) -> None:
        check_writable(self._path)
        if is_stream(self._path):
            raise ValueError(f"the journal must be an ordinary file, and {self._path} is not")
        for name, bot in bots.items():
            if (file := file_of(bot)) and self._path.resolve().is_relative_to(file.path.resolve()):
                raise ValueError(f"the journal must be outside the hand-in of {name!r}")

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


def fingerprint(bot: object) -> str:
    """Return a digest of a hand-in's files, or of a callable's code and data.

    It is the same wherever the files are, and in every run of a script.
    """
    digest = hashlib.sha256()
    if file := file_of(bot):
        digest.update((file.name or "").encode())
        # A hand-in that cannot be read is reported when it is to play.
        with suppress(OSError, ValueError):
            for path in own_files(file.path) if file.path.is_dir() else [file.path]:
                digest.update(os.fsencode(path.relative_to(file.path).as_posix()) + b"\0")
                digest.update(_digest_of(path))
    else:
        pickler = _StablePickler()
        digest.update(pickler.dumps(bot))
        for module in sorted(pickler.imported_modules(), key=lambda module: module.__name__):
            digest.update(_digest_of(Path(getattr(module, "__file__", None) or "")))
    return digest.hexdigest()[:16]


def _digest_of(path: Path) -> bytes:
    digest = hashlib.sha256()
    if path.is_file():
        with path.open("rb") as file:
            while chunk := file.read(_CHUNK):
                digest.update(chunk)
    return digest.digest()


class _StablePickler(Pickler):
    """Leaves out what differs from run to run. Its pickles cannot be loaded."""

    def persistent_id(self, value: Any) -> object:
        if isinstance(value, CodeType):
            # A notebook's cell has a new file name in each kernel.
            return value.co_code, value.co_consts, value.co_names
        if type(value) in (set, frozenset):
            return sorted(value, key=repr)
        # Equal strings would otherwise be pickled differently if they are not one object.
        return value.encode(errors="surrogatepass") if type(value) is str else None

    def reducer_override(self, value: Any) -> Any:
        reduced = super().reducer_override(value)
        if isinstance(value, type) and reduced is not NotImplemented:
            # cloudpickle gives each class that it copies a random number.
            return tuple, ([value.__qualname__, value.__bases__],), *reduced[2:]
        return reduced
