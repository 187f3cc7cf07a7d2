"""A game that a person plays, and the opponent that they choose for it."""

import math
import random
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from roundel._boards.folder import FileBot, Folder
from roundel._engine.openings import balanced_opening
from roundel._native import OthelloBoard
from roundel._othello.names import find_player
from roundel._othello.play import can_place_disc, plies_back_to, with_clock
from roundel._othello.types import Bot, MoveLike
from roundel._othello.values import Player
from roundel._support.checks import check_standard
from roundel._support.terminal import quote
from roundel.bots import BookBot, EngineBot, GreedyBot, RandomBot
from roundel.study import Database

YOU = "You"

_LEVELS = {f"engine:{level}": level for level in EngineBot.LEVELS}
# No name that a page sends can start a program, as "gtp:COMMAND" would.
_SIMPLE_BOTS: dict[str, Callable[[], Bot]] = {"random": RandomBot, "greedy": GreedyBot}
_FILE = "file:"


@dataclass
class InteractiveGame:
    """A person on the side `person` against a bot, or with no bot, people on both sides."""

    board: OthelloBoard
    bot: Bot | None
    person: Player
    # The message that began it, if one did.
    settings: dict[str, Any] | None = None

    def is_bots_turn(self) -> bool:
        """Return whether the game is waiting for the bot."""
        return self.board.current_player not in self._people() and not self.board.outcome()

    def is_persons_turn(self) -> bool:
        """Return whether the game is waiting for a person."""
        return self.board.current_player in self._people() and not self.board.outcome()

    def plies_to_undo(self) -> int:
        """Count the plies back to a person's last disc, that one too. With none, return 0."""
        history, turns = self.board.get_move_history(), plies_back_to(self._people(), self.board)
        return next((plies for plies in turns if not history[-plies].is_pass), 0)

    def names(self) -> tuple[str | None, str | None]:
        """Return what to call Black and White."""
        if self.bot is None:
            return None, None
        bot = _bot_name(self.bot)
        return (YOU, bot) if self.person is Player.BLACK else (bot, YOU)

    def status(self) -> str:
        """Say what the person is to do, or how the game ended."""
        if (outcome := self.board.outcome()) is None:
            if not self.is_persons_turn():
                return ""
            return "Play on a dot." if can_place_disc(self.board) else "There is no move, so pass."
        if (winner := outcome.winner) is None:
            return f"A draw, {outcome.black}\u2013{outcome.white}."
        side, words = winner, f"{winner} won"
        if self.bot is not None:
            side, words = self.person, "You won" if winner is self.person else "You lost"
        own, other = (outcome.black, outcome.white)[::side]
        return f"{words} {own}\u2013{other}."

    def _people(self) -> list[Player]:
        return list(Player) if self.bot is None else [self.person]


def _bot_name(bot: Bot) -> str:
    if isinstance(bot, BookBot):
        return str(bot._settings.get("player", "BookBot"))
    if type(bot).__module__ == "roundel.bots":
        return repr(bot).removesuffix("()")
    name = str(getattr(bot, "__name__", type(bot).__name__))
    return "Bot" if name in ("<lambda>", "partial") else name


def first_board(settings: dict[str, Any]) -> OthelloBoard:
    """Return the board on which a game with these settings begins."""
    size, fewest_wins = settings["size"], bool(settings["fewestWins"])
    size = tuple(size) if isinstance(size, list) else size
    if "position" in settings:
        board = OthelloBoard.from_transcript(settings["position"])
    elif settings["opening"] == "balanced":
        board = balanced_opening(size, fewest_wins=fewest_wins)
    else:
        board = OthelloBoard(size, fewest_wins=fewest_wins)
    if settings["player"]:
        check_standard(board, "a player's openings")
    return board


class Opponent:
    """A bot that a page has named. It is loaded when it is first needed, which may take long.

    With a `player`, it opens as that player does in the folder's games.
    """

    def __init__(self, choice: str, player: str, folder: Folder) -> None:
        if choice in _LEVELS:
            name = f"Level {_LEVELS[choice]}"
        elif choice in _SIMPLE_BOTS:
            name = _SIMPLE_BOTS[choice].__name__
        elif choice.startswith(_FILE):
            name = folder.path(choice.removeprefix(_FILE)).name
        else:
            raise ValueError(f"there is no opponent {quote(choice)}")
        self.__name__ = player or name
        self._choice, self._player, self._folder = choice, player, folder
        self._own: Bot | None = None
        self._with_openings: Bot | None = None

    def __call__(self, board: OthelloBoard) -> MoveLike:
        """Return its move."""
        return with_clock(self.load())(board, math.inf)

    def load(self) -> Bot:
        """Return the bot itself."""
        if bot := self._with_openings:
            return bot
        bot = self._own = self._new_bot()
        if database := self.find_openings():
            bot = BookBot(database, bot, player=self._player)
        self._with_openings = bot
        return bot

    def find_openings(self) -> Database | None:
        """Return the games that it opens from, if any, and take their player's full name."""
        if not self._player:
            return None
        if (database := self._folder.database()) is None:
            raise ValueError("there are no games to take a player's openings from")
        self.__name__ = find_player(self._player, database._core.players)
        return database

    def take_prints(self) -> str:
        """Return what a file's bot has printed since the last call."""
        if not isinstance(bot := self._own, FileBot):
            return ""
        prints, bot.prints = bot.prints, ""
        return prints

    def close(self) -> None:
        """End its process, if it has one, without waiting for that."""
        bot, self._own, self._with_openings = self._own, None, None
        if isinstance(bot, FileBot):
            # No thread can start while Python exits, and the process then ends anyway.
            with suppress(RuntimeError):
                threading.Thread(target=bot.__exit__, daemon=True).start()

    def _new_bot(self) -> Bot:
        if self._choice in _LEVELS:
            # Without a seed, the strong levels would open every game alike.
            return EngineBot(_LEVELS[self._choice], threads=None, seed=random.getrandbits(64))
        if self._choice in _SIMPLE_BOTS:
            return _SIMPLE_BOTS[self._choice]()
        return self._folder.bot(self._choice.removeprefix(_FILE))
