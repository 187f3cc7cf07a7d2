"""The process that a bot from `load` lives in. `_loading.py` is the other end.

A request is a pickle of a method's name and its arguments. A reply is a line of Base64, with a
pickle of what the method returned, what it raised, and the traceback of that.
"""

import base64
import os
import pickle
import signal
import sys
import threading
import time
from contextlib import AbstractContextManager, ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from queue import SimpleQueue
from typing import Any, BinaryIO

from roundel._native import OthelloBoard
from roundel._othello.play import with_clock
from roundel._protocols.child import claim_standard_streams
from roundel.bots._archives import unpacked
from roundel.bots._chance import seed_global_generators
from roundel.bots._files import BotFile
from roundel.bots._process import bots_traceback

TIME_TO_EXIT = 2.0


class _Resident:
    def load(self, file: BotFile, scratch: Path, seed: int) -> None:
        seed_global_generators(seed)
        (zipped := scratch / ".zipped").mkdir()
        self._bot = replace(file, path=unpacked(file.path, zipped)).load(scratch)
        self._timed, self._entered = with_clock(self._bot), ExitStack()

    def move(self, board: OthelloBoard, for_game: float, for_move: float) -> object:
        answer = self._timed(board.copy(), for_game, for_move)
        return answer if _is_known_to_the_caller(answer) else board.after(answer).last_move

    def enter(self) -> None:
        if isinstance(self._bot, AbstractContextManager):
            self._entered.enter_context(self._bot)

    def exit(self) -> None:
        self._entered.close()


def main() -> None:
    """Answer requests until the caller hangs up."""
    # Ctrl-C is for the caller, which then ends this process.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests, replies = claim_standard_streams()
    resident, waiting = _Resident(), SimpleQueue[Any]()
    threading.Thread(target=_listen, args=(requests, waiting), daemon=True).start()
    for method, arguments in iter(waiting.get, None):
        try:
            reply = pickle.dumps((getattr(resident, method)(*arguments), None, ""))
        except BaseException as error:
            reply = pickle.dumps((None, _portable(error), bots_traceback(error)))
        replies.write(base64.b64encode(reply) + b"\n")
        replies.flush()


def _listen(requests: BinaryIO, waiting: SimpleQueue[Any]) -> None:
    """Pass the requests on. A bot that is stuck does not outlive a caller that was killed."""
    with suppress(EOFError):
        while True:
            waiting.put(pickle.load(requests))
    waiting.put(None)
    time.sleep(TIME_TO_EXIT)
    os._exit(1)


def _portable(error: BaseException) -> BaseException:
    """Return the error, or one that tells of it if the caller could not unpickle it."""
    with suppress(Exception):
        if all(map(_is_known_to_the_caller, (error, *error.args))):
            copy: BaseException = pickle.loads(pickle.dumps(error))
            return copy
    return RuntimeError(repr(error))


def _is_known_to_the_caller(value: object) -> bool:
    package = type(value).__module__.partition(".")[0]
    return package in sys.stdlib_module_names or package == "roundel"
