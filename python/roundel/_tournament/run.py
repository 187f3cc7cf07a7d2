"""`tournament`, what it returns, and the `Contest` that it shares with `compare`."""

from __future__ import annotations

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

NamedBots: TypeAlias = Mapping[str, Bot | str | os.PathLike[str]]
"""Names, each with a callable, a name such as "engine:3", or the `Path` of a hand-in."""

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

    - `standings`: a `Standing` for each bot, best first. Fixed opponents have none.
    - `games`: the record of each game. A forfeit is in its header `Termination`.
    - `forfeits`: a `Forfeit` for each game that was forfeited.
    - `prints`: `prints[name][i]` is what a bot printed in `games[i]`, if anything. The first and
      the last 5,000 bytes are kept.
    - `seconds`: `seconds[name][i]` is the time that it used in that game.
    - `seed`: the seed that was given, or the one that was drawn in its place.
    - `settings`: the limits and the other rules, as a dict.
    - `openings`: the board that each round started from.
    - `unplayed`: how many games are missing, because the tournament was cut short.
    - `interrupted`: whether Ctrl-C cut it short, and not a failure of the executor or the machine.
    - `hand_ins`: a dict for each hand-in, by name. It has the `files` that were graded with the
      SHA-256 of each, notes on what was `left_out`, whether it `loaded`, and the `id` and `late` of
      a download.
    - `left_out`: notes on the files of a class that belong to no student.
    - `reused`: how many games came from the journal, or None without one.
    """

    __module__ = "roundel"

    def write_standings(self, path: str | os.PathLike[str]) -> None:
        """Write the standings as a `.csv` gradebook, or as an `.html` page to show to a class.

        The gradebook opens in Excel. A row has the fields of a bot's `Standing`, the `reason` for
        its first forfeit, whether the run is `complete`, the `seed`, and the student's `id`,
        `late`, `file` and `rank`.

        The page has the rules, the tables, the forfeits and a replay of every game. It takes about
        10 kB a game, and loads nothing else. It has no IDs, and no error messages, which could show
        a student's code.
        """
        gradebook.write(self, check_path("path", path))

    def write_feedback(self, folder: str | os.PathLike[str]) -> None:
        """Write a page for each student into a folder, which is made if it is missing.

        A page has the graded file and its SHA-256, each game to replay, and each error with its
        position and traceback. With each game comes a `roundel repeat` command that runs it again.
        The page has no name, error or print of a classmate's.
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
    bots: NamedBots | str | os.PathLike[str],
    *,
    games: int = 2,
    time_per_move: float | None = None,
    openings: Openings = "balanced",
    seed: int | None = None,
    executor: Executor | None = None,
    workers: int | None = None,
    time_to_load: float = 60.0,
    progress: bool = True,
    against: NamedBots | None = None,
    time_per_game: float | None = None,
    memory_mb: int | None = None,
    adapter: Adapter = None,
    journal: str | os.PathLike[str] | None = None,
    size: SizeLike = 8,
    fewest_wins: bool = False,
    course: Course = None,
    replay: Collection[str] = (),
) -> TournamentResult:
    """Play bots against each other, each game in fresh processes, and return the standings.

    - `bots`: up to 256 names, each with a callable, a name that `bots.load` takes, or the `Path` of
      a hand-in. It may also be the path of a class.
    - `against`: fixed opponents, in a dict of the same kind. Each bot then plays only those.
    - `games`: how many games each pair plays. It is even, as each opening is played with both
      colours. The most is 20,000 a pair, and a million in all.
    - `time_per_move`, `time_per_game`: a bot's seconds of wall-clock time. There is no limit by
      default, so set one for bots that may hang.
    - `time_to_load`: a bot's seconds to start up before each game, off the clock. An `import`
      inside its function is on the clock.
    - `memory_mb`: what each of a bot's processes may allocate, on top of Python, Roundel, NumPy and
      PyTorch. Loading counts too. It needs Linux. Allocations beyond it fail, which in native code
      may show as a crash. Shared memory is counted after each move.
    - `openings`: where the games start, as described below.
    - `size`, `fewest_wins`: the board and the rule, as for `OthelloBoard`.
    - `seed`: fixes the openings and the bots' random numbers. With one seed and no time limits, a
      bot's games are always the same, whatever it is called and whoever else has entered.
    - `adapter`, `course`: for a course with its own conventions and files, as described below.
    - `journal`: a file that keeps each game as soon as it ends, so that a later call can reuse it.
    - `replay`: the names of bots whose games are played again although the journal has them.
    - `workers`: how many games run at a time, up to 256. The default is one for each core, up to
      64. With more than there are cores, bots lose thinking time.
    - `executor`: a `concurrent.futures.Executor` or a Dask client to play on, in place of
      `workers`.
    - `progress`: whether to show a progress bar.

    Ctrl-C returns the games that were finished, with a warning.

    A bot's processes end with its game, but they have your rights: this is no sandbox against
    hostile code.

    ## Forfeits

    A bot forfeits a game if it does not load, raises an error, exits, makes an illegal move, or
    goes over a limit. It loses by as many discs as the board has squares. If neither bot loads,
    Black forfeits. A bot that is too slow at its first load is not tried again.

    A bot that places no disc in the whole tournament earns nothing, even where its opponent
    forfeited first. A game that a fixed opponent forfeits earns nothing either. An outside engine
    that resigns has simply lost. If a fixed opponent or the adapter does not load, that is an
    error, and no game is played.

    ## Openings

    All pairs play the same `games / 2` openings. If there are fewer, they repeat.

    - "balanced" makes eight random moves, or fewer on a small board, after which the engine finds
      neither side more than 2 discs ahead. A later release's engine may choose others, so use a
      file to keep them for good.
    - A path gives a seeded draw from a file of games or positions, such as XOT.
    - A list gives its first transcripts, boards or records.
    - None is the standard start.

    ## Classes

    In a plain folder, each program, notebook, folder or zip file is a student, unless its name
    begins with `_`. Before any game, warnings name each doubt about who the students are.

    A course system's download is known by the names of its files, whether it is zipped or not. Each
    student's files are put together in a folder, under their own names.

    - Canvas has `NAME_[LATE_]ID_UPLOAD_FILE`. The latest upload of each file counts. The `-1` that
      Canvas adds to a repeated name is taken off, and a data file is there under both names. Only
      Canvas says who was late.
    - Moodle has `NAME_ID_assignsubmission_file`, as a folder or before each file's name. All of it
      counts, as Moodle gives only the latest attempt.
    - Blackboard has `ASSIGNMENT_USER_attempt_TIME_FILE`, in English. The latest attempt counts, and
      its `.txt` receipt gives the student's name.

    A download may hold 256 students. Zipped, it may unpack to 5,000 MB and 50,000 files.

    ## A course's files and its adapter

    Every hand-in can import the modules of `course`, and finds its data in the working folder. Both
    come before a student's copy of the same name. Each module is loaded once for the adapter and
    the student alike, so they share its classes.

    `adapter` is a function, or a file that defines one called `adapter`. What that file imports at
    its top counts as the course's, and the rest of its folder is out of reach.

    The adapter runs in the bot's process before each game, within `time_to_load`. It gets the path
    of the student's file or folder in the private copy; from a download, that is always a folder.
    It returns a bot, or a context manager that gives one. If it raises, that student forfeits.
    Callables are not adapted, nor is a fixed opponent unless it is written `adapted:FILE`.

    ## Callables

    A hand-in runs as `bots.load` describes. A callable runs in your own folder instead, and travels
    to its process by cloudpickle. Your own modules are imported afresh there and then given the
    values that you have set, so `my_module.DEPTH = 5` reaches the bot. Installed packages keep
    their defaults, and a module's own random generator gets the game's seed.

    A value that cannot be pickled, such as a lock, stays as its module makes it. If your script put
    it there, the bot forfeits and says so.

    ## The journal

    A game is reused only if both bots, the course, the adapter and Roundel's version are unchanged.
    A bot also counts as changed if it imports a module of yours while loading, and that module has
    changed. Installed packages are not checked, so use `replay` after an upgrade.

    A forfeited game is played again, as its cause may have been a missing package or a full disk.
    The exception is a game that a student lost on time, which stands.

    Other limits, another board or another `seed` need a new journal. Only one run can use a journal
    at a time, and a hidden `.lock` file beside it sees to that.

    Each line of the file is JSON, and lines are only ever added. If a game has several lines, the
    last one that can be reused counts.

    - The first line has `roundel_journal` (the version, 1), `seed`, `time_per_move`,
      `time_per_game`, `time_to_load`, `memory_mb`, `rows`, `cols` and `fewest_wins`.
    - Each game has `black`, `white`, `round`, `fingerprints` (of the two bots), `opening` (its
      `rows`, `player`, `fewest_wins` and `moves`), `moves`, `forfeit` (the colour that forfeited or
      resigned, or null), `reason`, `traceback`, `seconds` and `prints`.
    - From 0.4.0 on, a game also has `roundel` (its version), `luck` (which picks the bots' seeds),
      `imports` (each bot's outside modules, with digests) and `on_time` (whether it was lost on
      time).

    ## Executors

    Each worker needs the same Python and Roundel, and the modules and files that the bots use. A
    task is up to 20 games of one pair, which reach the journal when it ends. It is tried three
    times, so losing a worker loses no games. After Ctrl-C, a task that is running on another
    machine plays on to its end.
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
