"""What the models share: a message in, a scene out."""

import json
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple, TypeAlias

from roundel._boards.folder import Folder
from roundel._boards.work import Worker
from roundel._engine.hints import Bound
from roundel._engine.search import Analysis, Engine
from roundel._native import OthelloBoard
from roundel._othello.values import Player
from roundel._support.runtime import HAS_THREADS
from roundel._support.terminal import explain, format_score
from roundel.records._entries import collecting_warnings
from roundel.svg import _drawing
from roundel.svg._drawing import DEFAULT_SIZE, TOP, Layout

# Messages, scenes and states are all JSON objects.
Json: TypeAlias = dict[str, Any]
Names: TypeAlias = tuple[str | None, str | None]
# What each button and key does. It may return a sentence for the page.
Actions: TypeAlias = dict[str, Callable[[], str | None]]

_STATE_VERSION = 1
# Without threads, work goes on for about this long before the page has its turn.
_SLICE_SECONDS = 0.1


@cache
def shared_engine(threads: int | None = None) -> Engine:
    """Return the engine of the boards that were given none.

    A notebook keeps each widget that a cell ever made, so their own tables would fill the memory.
    """
    return Engine(threads=threads)


class Position(NamedTuple):
    """A board, and what to call Black and White."""

    board: OthelloBoard
    names: Names


class Model(ABC):
    """A board with all that goes on around it.

    No message waits for the engine or a bot. While a scene is "working", the page keeps sending
    "news", which collects what threads have found, or without `has_threads` does some of the work.
    Nothing is ever pushed, as in Colab what another thread sends may never arrive.
    """

    def __init__(
        self, folder: Folder | None, engine: Engine | None, has_threads: bool | None
    ) -> None:
        self.lock = threading.RLock()
        self._folder, self._engine = folder or Folder(), engine or shared_engine()
        self._has_threads = HAS_THREADS if has_threads is None else has_threads
        self._workers: list[Worker] = []
        self._notice, self._is_refusal, self._is_turned = "", False, False
        # The name and the text of a file, for the next scene alone.
        self._download: dict[str, str] | None = None

    def handle(self, message: Json) -> Json:
        """Obey a message, and return the scene. Bad input becomes the scene's "notice"."""
        action, is_refusal = message.get("action"), False
        with self.lock, collecting_warnings() as notes:
            try:
                said = self._advance() if action == "news" else self._act(message)
            except (ValueError, OSError) as error:
                said, is_refusal = f"Sorry, {explain(error)}.", True
            if said or notes or action not in ("news", "hello"):
                self._notice = " ".join(filter(None, [said, *notes]))
                self._is_refusal = is_refusal
            download, self._download = self._download, None
            return self.scene() | ({"download": download} if download else {})

    def scene(self) -> Json:
        """Return all that the page shows, in one piece so that it is never half changed."""
        with self.lock:
            scene = self._scene() | {
                "actions": list(self._actions()),
                "notice": self._notice,
                "isRefusal": self._is_refusal,
                "working": self.is_working,
            }
        return _sendable(scene)

    @property
    def is_working(self) -> bool:
        """Whether there is more news to come."""
        return any(worker.is_busy for worker in self._workers)

    def state(self) -> Json:
        """Return the person's work, for `restore`."""
        with self.lock:
            return {"version": _STATE_VERSION, "turned": self._is_turned} | self._state()

    def restore(self, state: Json) -> None:
        """Go on from a `state`, which another process may have returned."""
        try:
            if state["version"] != _STATE_VERSION:
                raise ValueError("another version of Roundel stored it")
            with self.lock:
                self._is_turned = bool(state["turned"])
                self._restore(state)
        except ValueError as error:
            raise ValueError(f"the stored board cannot be opened: {error}") from error
        except (LookupError, TypeError, AttributeError) as error:
            raise ValueError("the stored board cannot be opened: it is damaged") from error

    def close(self) -> None:
        """Stop all work."""
        with self.lock:
            for worker in self._workers:
                worker.cancel()

    @abstractmethod
    def position(self) -> Position:
        """Return what is on show."""

    @abstractmethod
    def _scene(self) -> Json: ...

    @abstractmethod
    def _state(self) -> Json: ...

    @abstractmethod
    def _restore(self, state: Json) -> None: ...

    def _act(self, message: Json) -> str | None:
        """Do what a button asks, if it can be pressed now. Return what to say."""
        action = self._actions().get(str(message.get("action")))
        return action() if action else None

    def _actions(self) -> Actions:
        """Return the actions that can do something now."""
        return {"turn": self._turn}

    def _turn(self) -> None:
        self._is_turned = not self._is_turned

    def _new_worker(self) -> Worker:
        self._workers.append(Worker(self._engine, has_thread=self._has_threads))
        return self._workers[-1]

    def _advance(self) -> str:
        if self._has_threads:
            return " ".join(note for worker in self._workers for note in worker.advance())
        notes, deadline = [], time.monotonic() + _SLICE_SECONDS
        while worker := next((worker for worker in self._workers if worker.is_busy), None):
            # The workers take turns.
            self._workers.sort(key=lambda other: other is worker)
            notes += worker.advance()
            if time.monotonic() >= deadline:
                break
        return " ".join(notes)

    def _picture(self, board: OthelloBoard, names: Names, **marks: Any) -> str:
        """Draw a board, with any of the marks of `_drawing.position`."""
        position = _drawing.position(board, is_turned=self._is_turned, **marks)
        names = _drawing.check_names(names)
        return _drawing.picture(board, names, position, DEFAULT_SIZE, is_turned=self._is_turned)

    def _draw(self, *, playable: bool = True, **marks: Any) -> Json:
        """Return the board's part of a scene."""
        board, names = self.position()
        layout, squares = Layout(board), range(board.rows * board.cols)
        return {
            "game": fingerprint(board),
            "picture": self._picture(board, names, hints=playable, **marks),
            "grid": {
                "left": layout.left,
                "top": TOP,
                "square": layout.square,
                "rows": board.rows,
                "cols": board.cols,
                "isTurned": self._is_turned,
            },
            "summary": _drawing.describe(board),
            "discs": [str(board[square] or "empty").lower() for square in squares],
            "possible": [move.index for move in board.get_possible_moves() if playable],
        }


def fingerprint(board: OthelloBoard) -> str:
    """Return a text that changes whenever a game does. Each message has that of its scene."""
    return f"{board.key().hex()} {board.to_transcript()} {len(board.get_move_history())}"


def score_marks(scored: list[Analysis]) -> Json:
    """Return the labels for the engine's scores, and the highlight on the best moves."""
    labels, best = {}, []
    for each in scored:
        if square := each.move and each.move.position:
            labels[square] = format_score(each.score, each.exact)
            if isinstance(each, Bound):
                labels[square] = f"\N{LESS-THAN OR EQUAL TO}{labels[square]}"
            elif each.score == scored[0].score:
                best.append(square)
    return {"labels": labels, "highlight": best}


def read_side(name: str, side: object) -> Player:
    """Return the side that an argument names."""
    if isinstance(side, Player):
        return side
    if not isinstance(side, str):
        raise TypeError(f"{name} must be a Player or a string, not {type(side).__name__}")
    if side.upper() not in Player.__members__:
        raise ValueError(f"{name} must be 'black' or 'white', not {side!r}")
    return Player[side.upper()]


def _sendable(scene: Json) -> Json:
    """Return a scene without the lone surrogates that a message to the page cannot hold."""
    sendable: Json = json.loads(json.dumps(scene, ensure_ascii=False).encode(errors="replace"))
    return sendable
