"""`tournament`, what it returns, and the `Contest` that it shares with `compare`."""

import hashlib
import os
import secrets
import sys
import tempfile
import threading
import warnings
from collections.abc import Callable, Collection, Iterator, Mapping
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

from roundel._native import OthelloBoard
from roundel._othello.types import Bot, SizeLike
from roundel._support.checks import check_integer, check_seconds, check_seed
from roundel._support.executors import check_executor
from roundel._support.files import check_path
from roundel._support.runtime import check_processes, usable_cores
from roundel._support.terminal import closest, progress_bar
from roundel._tournament import feedback, gradebook, tables
from roundel._tournament.classes import MAX_BOTS, Roster, Student, read_class
from roundel._tournament.dispatch import play_here, play_on
from roundel._tournament.journal import DIGEST_LENGTH, Journal
from roundel._tournament.schedule import (
    Fixture,
    Openings,
    PlayedGame,
    Rules,
    choose_openings,
    gauntlet,
    round_robin,
)
from roundel._tournament.scores import Graded, Scores, add_up, no_hand_in_loaded, void_games
from roundel.bots._loading import Adapter, Course, check_course, entrant_of, pack_adapter
from roundel.bots._runner.hand_ins import BotFile, HandIn, NoBot
from roundel.bots._runner.packing import digest_of
from roundel.bots._runner.process import Entrant, list_hand_in

_Bots: TypeAlias = Mapping[str, Bot | str | os.PathLike[str]]

MAX_GAMES_A_PAIR = 20_000
MAX_GAMES = 1_000_000
MAX_WORKERS = 256
MAX_MEMORY_MB = 1 << 24
# Each game holds six pipes open, and a process may often have only 1,024 files.
_MAX_DEFAULT_WORKERS = 64
# Any file's name will do, even with its bytes written out as escapes.
_MAX_NAME = 1_100


@dataclass(frozen=True, repr=False)
class TournamentResult(Scores):
    """A tournament's games and standings. Print it, or leave it at the end of a notebook cell.

    `standings` is best first. `prints[name][i]` is what a bot printed in `games[i]`, if anything,
    and `seconds[name][i]` is the time that it used. `seed` repeats the tournament, `settings` has
    its limits, and `openings` the board that each round started from. `unplayed` counts the games
    that were cut off, by Ctrl-C if `interrupted` is true, and otherwise by a failure of the
    executor or the machine.

    `hand_ins[name]` is a dict with the `files` that were graded and the SHA-256 of each, notes on
    what was `left_out` of it, whether it `loaded`, and the `id` and `late` of a download.
    `left_out` has notes on what is nobody's, and `reused` counts the games that the journal gave.

    Of a game's prints, the first and the last 5,000 bytes are kept.
    """

    __module__ = "roundel"

    def write_standings(self, path: str | os.PathLike[str]) -> None:
        """Write a `.csv` file with a row for each bot, or an `.html` page to show to a class.

        The page has the rules, the tables, the forfeits and every game, and loads nothing else.
        """
        gradebook.write(self, check_path("path", path))

    def write_feedback(self, folder: str | os.PathLike[str]) -> None:
        """Write a page for each student into a folder, which is made if it is missing.

        It has the file that was graded, each game to replay, each error with its position and
        traceback, and a command that repeats it. It has no name, error or print of a classmate's.
        """
        feedback.write(self, check_path("folder", folder))

    def __repr__(self) -> str:
        counts = f"{len(self.standings)} bots, {len(self.games)} games"
        return f"<TournamentResult: {counts}, {len(self.forfeits)} forfeited>"

    def __str__(self) -> str:
        return tables.as_text(self)

    def _repr_html_(self) -> str:
        return tables.as_html(self)


def tournament(
    bots: _Bots | str | os.PathLike[str],
    *,
    games: int = 2,
    time_per_move: float | None = None,
    openings: Openings = "balanced",
    seed: int | None = None,
    executor: Executor | None = None,
    workers: int | None = None,
    time_to_load: float = 60.0,
    progress: bool = True,
    against: _Bots | None = None,
    time_per_game: float | None = None,
    memory_mb: int | None = None,
    adapter: Adapter = None,
    journal: str | os.PathLike[str] | None = None,
    size: SizeLike = 8,
    fewest_wins: bool = False,
    course: Course = None,
    replay: Collection[str] = (),
) -> TournamentResult:
    """Let every pair of bots play `games` games: each opening once with each colour.

    `bots` maps names to callables, to names such as "engine:3", or to the `Path`s of hand-ins:
    Python files, notebooks, folders or zip files. It may also be the path of a class: a folder of
    hand-ins, or a download from Canvas, Moodle or Blackboard. With `against`, a mapping of the same
    kind, each bot plays those and nobody else.

    `adapter(path)` makes a bot of a hand-in of any other shape. It is a function, or its file. A
    fixed opponent goes through it only if it is written "adapted:FILE". `course` is a folder or a
    file with the course's own modules and data, which come before a student's of the same name.

    Each game of a bot runs in a fresh process that loads it anew, and a hand-in runs in a private
    copy of its own files. A bot forfeits the game if it raises, exits, makes an illegal move, takes
    more than `time_per_move` seconds for a move or `time_per_game` for all its moves, or needs more
    than `memory_mb`. Starting up has `time_to_load`. A bot's parameter called `time_left` gets the
    seconds that it may still use.

    `openings` is "balanced", None for the standard start, a file to draw from, or a list of games.
    `seed` fixes the openings and each game's `random` module. `workers` games run at a time, by
    default one for each core, unless an `executor` or a Dask client takes them. `size` and
    `fewest_wins` are those of `OthelloBoard`.

    Ctrl-C returns the games that were finished, with a warning. The file `journal` gets each game
    at once, and a later call plays only the games that it cannot reuse, and those of the bots that
    `replay` names.

    `memory_mb` holds for each of a bot's processes, from its loading on. Allocations beyond it
    fail, which in native code may show as a crash. Shared memory is counted after each move. A
    bot's standard input is empty. If neither bot loads, Black forfeits, and one that is too slow at
    its first load is not tried again.

    There can be a million games in all, and 256 `workers`; the default is at most 64.
    """
    fixed = {} if against is None else _check_names("against", against, 1)
    roster = Roster()
    if is_class := isinstance(bots, str | os.PathLike):
        own = [each for each in (adapter, course, journal) if isinstance(each, str | os.PathLike)]
        teachers = [Path(each).expanduser() for each in own]
        roster = read_class(check_path("bots", bots), adapter is not None, teachers)
    graded = _check_names("bots", roster.by_name(fixed) if is_class else bots, 1 if fixed else 2)
    if both := [name for name in graded if name in fixed]:
        raise ValueError(f"{both[0]!r} is in both bots and against: give one of them another name")
    games, names, opponents = check_games(games, len(graded), len(fixed)), list(graded), list(fixed)
    rules = check_rules(
        seed, time_per_move, time_per_game, time_to_load, memory_mb, size, fewest_wins, executor
    )
    contest = Contest(graded, fixed, rules, adapter, course, executor, workers)
    with contest.keeping(journal, replay, may_change_seed=seed is None):
        starts = contest.openings(openings, games // 2)
        fixtures = gauntlet(names, opponents, starts) if opponents else round_robin(names, starts)
        contest.check_loading(
            {f"the fixed opponent {name!r}": contest.entrants[name] for name in opponents}
        )
        options = {"desc": "Tournament", "total": len(fixtures), "unit": "game"}
        with progress_bar(None, **options, disable=not progress) as bar:
            contest.play(fixtures, bar)
    played = list(contest.played.values())
    for game in played:
        for name in game.fixture.names:
            if hand_in := contest.hand_ins.get(name):
                hand_in["loaded"] = hand_in["loaded"] or name in game.imports
    settings = {"games": games, "against": opponents, **asdict(contest.rules)}
    scores = replace(
        add_up(names, opponents, played, contest.rules.seed),
        unplayed=len(fixtures) - len(played),
        interrupted=isinstance(contest.stopped_by, KeyboardInterrupt),
        settings=settings | {"adapter": _name_of(adapter), "course": _name_of(course)},
        openings=starts,
        hand_ins=contest.hand_ins,
        left_out=roster.left_out,
        reused=None if journal is None else contest.reused,
    )
    if scores.unplayed:
        count = f"{len(played)} of {len(fixtures)} games"
        _warn(f"{contest.cause} stopped the tournament after {count}")
    if void := void_games(scores):
        _warn(f"a fixed opponent forfeited {void} of the games, and those earn nothing")
    if no_hand_in_loaded(scores):
        _warn("no hand-in loaded, so the fault may lie in the set-up")
    return TournamentResult(**vars(scores))


tournament.__module__ = "roundel"


def _warn(message: str) -> None:
    warnings.warn(message, RuntimeWarning, stacklevel=3)


def _name_of(given: Adapter) -> str | None:
    """Return what a student would call the adapter or the course, without the teacher's folders."""
    if isinstance(given, str | os.PathLike):
        return os.path.basename(os.path.abspath(given))
    return None if given is None else "adapter.py"


class Contest:
    """Some bots under one set of rules, and the games that they have played so far."""

    def __init__(
        self,
        bots: Mapping[str, object],
        against: Mapping[str, object],
        rules: Rules,
        adapter: Adapter,
        course: Course,
        executor: Executor | None,
        workers: int | None,
    ) -> None:
        check_processes("each bot in a tournament")
        self.rules, self._opponents = rules, set(against)
        self._executor = check_executor(executor)
        self._workers = _check_workers(workers, executor)
        self._adapter, self._course = pack_adapter(adapter), check_course(course)
        self.entrants = {
            name: entrant_of(name, bot, self._adapter, self._course, is_fixed=name in against)
            for name, bot in {**bots, **against}.items()
        }
        self.hand_ins, self._fingerprints = _survey(self.entrants)
        self._journal: Journal | None = None
        self._replayed: set[str] = set()
        self.played: dict[int, PlayedGame] = {}
        self.reused = 0
        self.stopped_by: BaseException | None = None

    @property
    def cause(self) -> str:
        """What stopped the games."""
        return "Ctrl-C" if isinstance(self.stopped_by, KeyboardInterrupt) else repr(self.stopped_by)

    @contextmanager
    def keeping(
        self, journal: object, replay: Collection[str], *, may_change_seed: bool
    ) -> Iterator[None]:
        """Use a journal meanwhile, if there is one. `rules` then has its seed."""
        self._replayed = _check_replay(replay, self.entrants)
        if journal is None:
            yield
            return
        self._journal = Journal(check_path("journal", journal), self.entrants, self._fingerprints)
        with self._journal.locked(self.rules, may_change_seed) as self.rules:
            yield

    def openings(self, openings: Openings, count: int) -> list[OthelloBoard]:
        """Return the boards that the first so many rounds start from."""
        start = OthelloBoard((self.rules.rows, self.rules.cols), fewest_wins=self.rules.fewest_wins)
        return choose_openings(openings, count, self.rules.seed, start)

    def check_loading(self, entrants: dict[str, Entrant]) -> None:
        """Raise for a fault in these or in the adapter, which would make every result wrong."""
        if self._adapter:
            entrants = {"the adapter": Entrant(None, self._adapter, self._course), **entrants}
        trials: list[PlayedGame] = []
        fixtures = [Fixture(n, name, name, 0, OthelloBoard()) for n, name in enumerate(entrants)]
        self._dispatch(entrants, fixtures, trials.append)
        for trial in sorted(trials, key=lambda trial: trial.fixture.number):
            if trial.forfeiter:
                message = f"{trial.forfeiter} does not load: it {trial.reason}\n{trial.traceback}"
                raise ValueError(message.rstrip())

    def play(self, fixtures: list[Fixture], bar: Any) -> None:
        """Add the games that `played` lacks. If anything stops them, it is kept in `stopped_by`."""
        lock = threading.Lock()

        def missing() -> list[Fixture]:
            return [fixture for fixture in fixtures if fixture.number not in self.played]

        def keep(game: PlayedGame) -> None:
            with lock:
                if self._journal:
                    self._journal.add(game)
                self.played[game.fixture.number] = game
                bar.update()

        stored = self._journal.begin(self.rules, missing()) if self._journal else []
        for game in filter(self._may_reuse, stored):
            self.played[game.fixture.number] = game
            self.reused += 1
            bar.update()
        try:
            self._dispatch(self.entrants, missing(), keep)
        except (Exception, KeyboardInterrupt) as error:
            if not self.played and isinstance(error, Exception):
                raise
            self.stopped_by = error if missing() else None

    def _may_reuse(self, game: PlayedGame) -> bool:
        """Any forfeit but a student's on time may be the set-up's doing, so it gets another try."""
        stands = not game.forfeiter or (game.on_time and game.forfeiter not in self._opponents)
        return stands and self._replayed.isdisjoint(game.fixture.names)

    def _dispatch(
        self,
        entrants: dict[str, Entrant],
        fixtures: list[Fixture],
        keep: Callable[[PlayedGame], None],
    ) -> None:
        playing = {name: entrants[name] for game in fixtures for name in game.names}
        if fixtures and self._executor:
            play_on(self._executor, playing, fixtures, self.rules, keep)
        elif fixtures:
            play_here(playing, fixtures, self.rules, self._workers, keep)


def _survey(entrants: dict[str, Entrant]) -> tuple[dict[str, Graded], dict[str, str]]:
    """Return what will be graded of each hand-in, and a digest of all that each bot plays with."""
    hand_ins, fingerprints, digest = {}, {}, cache(digest_of)

    def contents(hand_in: HandIn | None) -> list[tuple[str, str]]:
        files = hand_in.files if hand_in else {}
        return sorted((str(name), digest(path)) for name, path in files.items())

    with tempfile.TemporaryDirectory(prefix="roundel-") as scratch:
        course_at = cache(lambda path: HandIn(BotFile(path), Path(scratch)))
        for name, entrant in entrants.items():
            course = course_at(entrant.course) if entrant.course else None
            with tempfile.TemporaryDirectory(dir=scratch) as unpacked:
                hand_in = None
                if entrant.file:
                    # A hand-in that has no bot is reported when it is to play.
                    with suppress(NoBot):
                        hand_in = list_hand_in(entrant, course, Path(unpacked))
                    hand_ins[name] = _graded(entrant.file, hand_in, digest)
                code = entrant.code and entrant.code.digest
                function = entrant.file and entrant.file.function
                parts = code, function, contents(hand_in), contents(course)
            fingerprints[name] = hashlib.sha256(ascii(parts).encode()).hexdigest()[:DIGEST_LENGTH]
    return hand_ins, fingerprints


def _graded(file: BotFile, hand_in: HandIn | None, digest: Callable[[Path], str]) -> Graded:
    student = file if isinstance(file, Student) else Student(file.path)
    files, left_out = {}, list(student.left_out)
    if hand_in:
        only = hand_in.main or hand_in.lone
        files = {
            str(name): digest(hand_in.files[name]) for name in ([only] if only else hand_in.code())
        }
        left_out += hand_in.left_out
    source = file.with_function("." if file is student else f"./{file.path.name}")
    return Graded(
        files=files, left_out=left_out, id=student.id, late=student.late, source=source, loaded=None
    )


def check_rules(
    seed: int | None,
    time_per_move: float | None,
    time_per_game: float | None,
    time_to_load: float,
    memory_mb: int | None,
    size: SizeLike,
    fewest_wins: bool,
    executor: Executor | None,
) -> Rules:
    """Return the rules that these arguments of `tournament` make."""
    board = OthelloBoard(size, fewest_wins=fewest_wins)
    return Rules(
        secrets.randbits(32) if seed is None else check_seed("seed", seed),
        None if time_per_move is None else check_seconds("time_per_move", time_per_move),
        None if time_per_game is None else check_seconds("time_per_game", time_per_game),
        check_seconds("time_to_load", time_to_load),
        None if memory_mb is None else _check_memory(memory_mb, executor),
        board.rows,
        board.cols,
        board.fewest_wins,
    )


def _check_replay(replay: object, names: Collection[str]) -> set[str]:
    replay = [replay] if isinstance(replay, str) else replay
    if not isinstance(replay, Collection) or not all(isinstance(name, str) for name in replay):
        raise TypeError("replay must be a list of bots' names")
    for name in replay:
        if name not in names:
            advice = f": did you mean {guess!r}?" if (guess := closest(name, names)) else ""
            raise ValueError(f"replay names {name[:40]!r}, which is not one of the bots{advice}")
    return set(replay)


def _check_names(argument: str, bots: object, fewest: int) -> dict[str, Any]:
    if not isinstance(bots, Mapping):
        raise TypeError(f"{argument} must be a dict of names and bots, not {type(bots).__name__}")
    if not fewest <= len(bots) <= MAX_BOTS:
        raise ValueError(f"{argument} must hold from {fewest} to {MAX_BOTS} bots, not {len(bots)}")
    for name in bots:
        if not isinstance(name, str):
            raise TypeError(f"a bot's name must be a str, not {type(name).__name__}")
        if not name.strip() or len(name) > _MAX_NAME:
            raise ValueError(f"a bot's name must have 1 to {_MAX_NAME} characters: {name[:40]!r}")
    # A file's name that is not UTF-8 comes with characters that no output could hold.
    return {name.encode(errors="backslashreplace").decode(): bot for name, bot in bots.items()}


def check_games(games: int, bots: int, opponents: int) -> int:
    """Return the number of games for each pair, if so many bots can play them."""
    games = check_integer("games", games, 2, MAX_GAMES_A_PAIR)
    if games % 2:
        raise ValueError(f"games must be even, so that both bots get both colours, not {games}")
    if (total := games * (bots * opponents or bots * (bots - 1) // 2)) > MAX_GAMES:
        raise ValueError(f"games={games} makes {total:,} games in all; the most is {MAX_GAMES:,}")
    return games


def _check_memory(memory_mb: int, executor: Executor | None) -> int:
    if sys.platform != "linux" and executor is None:
        raise ValueError("memory_mb needs Linux: leave it out, or play in a Linux container")
    return check_integer("memory_mb", memory_mb, 1, MAX_MEMORY_MB)


def _check_workers(workers: int | None, executor: Executor | None) -> int:
    if workers is None:
        return min(usable_cores(), _MAX_DEFAULT_WORKERS)
    if executor is not None:
        raise ValueError("give workers or an executor, not both: an executor has its own workers")
    return check_integer("workers", workers, 1, MAX_WORKERS)
