"""Circle Markers in the app: a game to step through, and its final scores."""

import heapq
import threading

from roundel._boards.folder import Folder
from roundel._boards.model import Json
from roundel._boards.work import Worker, check_cancelled
from roundel._circle import CircleGame
from roundel._circle.numbers import read_whole_number
from roundel._engine.search import Engine
from roundel._native import CircleScores
from roundel._support.checks import check_integer
from roundel._support.runtime import usable_cores

_STATE_VERSION = 1
_SCORING = 23
# Each picture plays the game from its start.
_MOST_TURNS = 100_000
_LISTED_PLAYERS = 1_000


class CircleModel:
    """Shows one turn of a game, and works out its end in the background."""

    _turn: int

    def __init__(self, *, folder: Folder, engine: Engine) -> None:
        self._lock, self._worker = threading.Lock(), Worker(engine)
        self._start(9, 25, turn=22)

    def handle(self, message: Json) -> Json:
        """Obey a message, and return the scene."""
        with self._lock:
            match message:
                case {"action": "start", "players": str(players), "last": str(last)}:
                    self._start(read_whole_number(players), read_whole_number(last), turn=0)
                case {"action": "news"}:
                    self._collect()
                case {"action": "stop"} if self._worker.is_busy:
                    self._worker.cancel()
                    self._result = "Stopped."
                case {"action": str(name)}:
                    self._turn = self._steps().get(name, self._turn)
            return self._scene()

    def state(self) -> Json:
        """Return the game and the turn on show."""
        with self._lock:
            game = {"players": self._players, "last": self._last, "turn": self._turn}
        return {"version": _STATE_VERSION} | game

    def restore(self, state: Json) -> None:
        """Go on from a `state`."""
        match state:
            case {"version": 1, "players": int(players), "last": int(last), "turn": int(turn)}:
                self._start(players, last, check_integer("turn", turn, 0, _MOST_TURNS))
            case _:
                raise ValueError("it is damaged, or another version of Roundel stored it")

    def close(self) -> None:
        """Stop working out the scores."""
        with self._lock:
            self._worker.cancel()

    def _start(self, players: int, last: int, turn: int) -> None:
        self._players, self._last, self._turn = CircleGame(players).players, last, turn
        self._take(("Working out the scores…", []))
        self._worker.call(lambda _: _final_scores(players, last), self._take)

    def _take(self, found: tuple[str, list[list[str]]]) -> None:
        self._result, self._scores = found

    def _collect(self) -> None:
        try:
            self._worker.advance()
        except ValueError as error:
            self._result = f"Sorry, {error}."

    def _steps(self) -> dict[str, int]:
        """Return the turn that each button leads to, for those that lead anywhere."""
        turn, end = self._turn, min(self._last, _MOST_TURNS)
        score = turn - turn % _SCORING + _SCORING
        steps = {"first": 0, "back": turn - 1, "forward": turn + 1, "score": score, "end": end}
        return {name: to for name, to in steps.items() if 0 <= to <= end and to != turn}

    def _scene(self) -> Json:
        game = CircleGame(self._players, turn=self._turn)
        return {
            "players": f"{self._players:,}",
            "last": f"{self._last:,}",
            "picture": game._repr_svg_(),
            "caption": _caption(game) + " The pictures end here." * (game.turn == _MOST_TURNS),
            "actions": list(self._steps()),
            "result": self._result,
            "scores": self._scores,
            "working": self._worker.is_busy,
        }


def _caption(game: CircleGame) -> str:
    if not (turn := game.turn):
        return "Marker 0 begins the circle."
    player = f"Player {(turn - 1) % game.players + 1:,}"
    if turn % _SCORING:
        return f"{player} places marker {turn:,}."
    taken = game._state.taken()[-1]
    return f"{player} keeps marker {turn:,} and takes {taken:,}, for {turn + taken:,} points."


def _final_scores(players: int, last: int) -> tuple[str, list[list[str]]]:
    """Return who wins, and the best players' scores. They are text, as a page's numbers round."""
    scores = CircleScores(players, last, "auto", lambda _: check_cancelled(), usable_cores).all()
    best = heapq.nlargest(_LISTED_PLAYERS, range(players), key=scores.__getitem__)
    result = f"Player {best[0] + 1:,} wins with {scores[best[0]]:,} points."
    if players > _LISTED_PLAYERS:
        result += f" These are the best {_LISTED_PLAYERS:,}."
    return result, [[f"{player + 1:,}", f"{scores[player]:,}"] for player in best]
