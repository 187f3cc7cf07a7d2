"""The NBoard protocol, version 2: a client, and a server that also gives the engine's analysis."""

import math
import queue
import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from roundel._engine.book import as_analysis, good_moves
from roundel._engine.hints import Bound, hint_depth, score_moves_with_book, search_with_book
from roundel._engine.reach import DEFAULT_DEPTH
from roundel._engine.search import Analysis, CancellableEngine, Engine
from roundel._native import CancelFlag, Cancelled, OthelloBoard, OthelloMove
from roundel._othello.games import count_empty_squares
from roundel._othello.play import Clock, can_place_disc, seconds_for_move
from roundel._othello.types import TimedBot
from roundel._othello.values import Player
from roundel._protocols.client import Client, whole_seconds
from roundel._protocols.notation import ggf, nboard_move, read_move
from roundel._support.checks import check_integer, check_standard
from roundel._support.runtime import HAS_THREADS
from roundel._support.terminal import printable
from roundel.records import GameRecord, parse_games

# A search that is one move deeper takes about this many times as long.
_GROWTH = 3
_TIMED_MOVE = re.compile(r"(?<![A-Z])([BW])\[([^\]]*)\]")
_TIME = re.compile(r"(?:(\d+)\.(?=\d+:))?((?:\d+:){0,2}\d+)")
_SECONDS = re.compile(r"\d+(\.\d*)?([eE]-?\d+)?")
# NBoard leaves this grace time out of a clock.
_USUAL_GRACE = 120


class NBoardClient(Client):
    """Sends the whole game for each move."""

    def __init__(self, command: list[str], depth: int, **options: Any) -> None:
        super().__init__(command, **options)
        self._depth = self._depth_set = depth

    @staticmethod
    def check(board: OthelloBoard) -> None:
        check_standard(board, "the NBoard protocol")

    def greet(self) -> None:
        self.send("nboard 2")
        self.send(f"set depth {self._depth}")
        self._ping()

    def ask(self, board: OthelloBoard, clock: Clock) -> str:
        if clock.for_game == math.inf:
            self.send(f"set game {ggf(board)}")
            return self._search(self._depth)
        # Most engines heed only the depth, so it is raised for as long as there is time.
        start, seconds = time.monotonic(), seconds_for_move(board, *clock)
        self.send(f"set game {ggf(board, whole_seconds(clock) or 1)}")
        answer = self._search(1)
        try:
            for depth in range(2, self._depth + 1):
                if (time.monotonic() - start) * _GROWTH > seconds:
                    break
                answer = self._search(depth, give_up_at=start + seconds)
        except TimeoutError:
            self._ping()
        return answer

    def _ping(self) -> None:
        """Stop any search, and pass over all that the engine has said so far."""
        self.send("ping 1")
        while self.read().split() != ["pong", "1"]:
            pass

    def _search(self, depth: int, give_up_at: float = math.inf) -> str:
        if depth != self._depth_set:
            self.send(f"set depth {depth}")
            self._depth_set = depth
        self.send("go")
        while not (reply := self.read(give_up_at)).startswith("==="):
            pass
        return reply[3:].strip()


class _Clocks:
    """The seconds that each side has left. A side that was given no time has no limit."""

    def __init__(self, headers: dict[str, str] | None = None, game: str = "") -> None:
        self.left: dict[Player, float] = {}
        self._increments: dict[Player, float] = {}
        # What a side gets, once, when its time has run out.
        self._grace: dict[Player, float] = {}
        tags = headers or {}
        for player in Player:
            main, *more = tags.get(f"T{player.name[0]}", tags.get("TI", "")).split("/")
            self.left[player] = _seconds(main) or math.inf
            self._increments[player] = _seconds(more[0]) if more else 0
            self._grace[player] = _seconds(more[1]) if more[1:] else _USUAL_GRACE
        for colour, move in _TIMED_MOVE.findall(game):
            self.charge(Player.BLACK if colour == "B" else Player.WHITE, move)

    def charge(self, player: Player, move: str) -> None:
        """Take the time of a move such as "F5/1.50/0.2" from its player."""
        taken = _SECONDS.match([*move.split("/"), "", ""][2].strip()[:30])
        left = self.left[player] - (min(float(taken[0]), 1e9) if taken else 0)
        if left < 0:
            left += self._grace.pop(player, 0)
        self.left[player] = left + self._increments[player] if left >= 0 else 0


def _seconds(time: str) -> float:
    """Read [[[days.]hours:]minutes:]seconds."""
    if not (parts := _TIME.match(time.strip()[:30])):
        return 0
    within_day = sum(int(part) * 60**at for at, part in enumerate(reversed(parts[2].split(":"))))
    return float(int(parts[1] or 0) * 86_400 + within_day)


class NBoardServer:
    """Answers commands. `engine` gives the hints, and the moves too unless there is a `bot`."""

    def __init__(
        self,
        bot: TimedBot | None,
        name: str,
        say: Callable[[str], None],
        engine: Engine,
        seconds: float,
    ) -> None:
        self._bot, self._say, self._engine, self._seconds = bot, say, engine, seconds
        # The interface keeps only the first word of a name.
        self._name = printable(name).replace(" ", "-")
        self._depth = DEFAULT_DEPTH
        # None after a game or a move that made no sense, as we no longer know the position.
        self._board: OthelloBoard | None = OthelloBoard()
        self._clocks = _Clocks()

    def serve(self, lines: Iterator[str]) -> None:
        """Answer each line, until `quit`. Raises ValueError if a move is due and there is none."""
        for line, flag in _read_ahead(lines):
            command, argument = _split(line)
            if command == "set":
                command, argument = _split(argument)
            if command == "quit":
                return
            try:
                self._obey(command, argument, CancellableEngine(self._engine, flag))
            except ValueError as error:
                self._say(f"status {printable(str(error))}")
                if command == "go":
                    # The protocol has no refusal, and silence would leave the other side waiting.
                    raise

    def _obey(self, command: str, argument: str, engine: Engine) -> None:
        """Carry out a command. `engine` is the one that a later ping cancels."""
        match command:
            case "nboard":
                self._say(f"set myname {self._name}")
            case "depth":
                self._depth = min(_number("depth", argument), 60)
            case "game":
                self._board = None
                game = _read_game(argument)
                self._board, self._clocks = game.board(), _Clocks(game.headers, argument)
            case "move":
                board, self._board = self._known_board(), None
                self._board = _after(board, read_move(argument))
                self._clocks.charge(self._board.current_player.opponent, argument)
            case "go":
                self._go(engine, self._known_board())
            case "hint":
                count = _number("the number of hints", argument or "1")
                self._hint(engine, self._known_board(), count)
            case "analyze":
                self._analyze(engine, self._known_board().copy())
            case "ping":
                self._say(f"pong {printable(argument)}")
            case "learn":
                self._say("learned")

    def _known_board(self) -> OthelloBoard:
        if self._board is None:
            raise ValueError("the position is unknown, as the last game or move was not valid")
        return self._board

    def _go(self, engine: Engine, board: OthelloBoard) -> None:
        time_left = self._clocks.left[board.current_player]
        if not can_place_disc(board):
            self._say("=== PA")
        elif self._bot:
            self._say(f"=== {nboard_move(self._bot(board, time_left))}")
        else:
            seconds = min(self._seconds, seconds_for_move(board, time_left))
            good = good_moves(board)
            best = as_analysis(good[0]) if good else self._search(engine, board, seconds)
            assert best.move
            self._say(f"nodestats {best.nodes} {best.seconds:.3f}")
            self._say(f"=== {nboard_move(best.move)}/{best.score:.2f}/{best.seconds:.3f}")

    def _search(self, engine: Engine, board: OthelloBoard, seconds: float) -> Analysis:
        """Return the deepest result that there is when the search ends, or a ping cancels it."""
        so_far = [self._engine.search(board, depth=1)]
        depth = hint_depth(board, self._depth)
        with suppress(Cancelled):
            return engine.search(board, depth=depth, time=seconds, progress=so_far.append)
        return so_far[-1]

    def _hint(self, engine: Engine, board: OthelloBoard, count: int) -> None:
        deadline = time.monotonic() + self._seconds
        self._say("status Thinking")
        analyses = score_moves_with_book(self._engine, board, depth=1)
        empty = count_empty_squares(board)
        deeper = [*range(6, min(self._depth, empty), 4), hint_depth(board, self._depth)]
        shown_depth = -1
        with suppress(Cancelled):
            # A search that ran out of time may be shallower than the one before it. The book's own
            # moves are always deep.
            while analyses and (depth := min(each.depth for each in analyses)) > shown_depth:
                shown_depth = depth
                for analysis in analyses[:count]:
                    self._say(_describe(analysis))
                if not deeper or (left := deadline - time.monotonic()) <= 0:
                    break
                analyses = score_moves_with_book(engine, board, depth=deeper.pop(0), time=left)
        self._say("status")

    def _analyze(self, engine: Engine, board: OthelloBoard) -> None:
        """Score each position of the game from the last, for Black as NBoard's graph has it."""
        self._say("status Analyzing")
        # The interface does not count the passes that close a game.
        while board.outcome() and board.get_move_history()[-1:] == [OthelloMove.PASS]:
            board.undo_last_move()
        with suppress(Cancelled):
            for plies in range(len(board.get_move_history()), -1, -1):
                depth = hint_depth(board, self._depth)
                score = search_with_book(engine, board, depth=depth, time=self._seconds).score
                self._say(f"analysis {plies} {board.current_player.value * score or 0:.2f}")
                if plies:
                    board.undo_last_move()
        self._say("status")


def _read_ahead(lines: Iterator[str]) -> Iterator[tuple[str, CancelFlag]]:
    """Yield each line, with a flag that is set as soon as a ping arrives behind it."""
    if not HAS_THREADS:
        yield from ((line, CancelFlag()) for line in lines)
        return
    inbox: queue.SimpleQueue[tuple[str, CancelFlag] | None] = queue.SimpleQueue()

    def receive() -> None:
        flag = CancelFlag()
        try:
            for line in lines:
                if _split(line)[0] == "ping":
                    flag.set()
                    flag = CancelFlag()
                inbox.put((line, flag))
        finally:
            inbox.put(None)

    threading.Thread(target=receive, daemon=True).start()
    yield from iter(inbox.get, None)


def _describe(analysis: Analysis) -> str:
    line = "".join(map(nboard_move, analysis.line))
    depth = "100%" if analysis.exact else analysis.depth
    remark = " at most" if isinstance(analysis, Bound) else ""
    return f"search {line} {analysis.score:.2f} 0 {depth}{remark}"


def _split(text: str) -> tuple[str, str]:
    first, rest, *_ = [*text.split(maxsplit=1), "", ""]
    return first.lower(), rest.strip()


def _number(name: str, text: str) -> int:
    if not text.isdecimal() or len(text) > 9:
        raise ValueError(f"{name} must be a whole number, not {text[:20]!r}")
    return check_integer(name, int(text), 1, 10**9)


def _read_game(text: str) -> GameRecord:
    for record in parse_games(text, format="ggf"):
        check_standard(record.board(), "the NBoard protocol")
        return record
    raise ValueError("set game needs a game in GGF")


def _after(board: OthelloBoard, move: OthelloMove) -> OthelloBoard:
    if not move.is_pass and board.is_legal("pass"):
        board.apply_move("pass")
    if not (move.is_pass and board.is_finished()):
        board.apply_move(move)
    return board
