"""A game that a person plays: whose turn it is, and what undo means."""

from dataclasses import dataclass, field

from roundel._native import OthelloBoard, OthelloMove
from roundel._othello.games import set_history
from roundel._othello.play import play_turn, with_clock
from roundel._othello.types import Bot
from roundel._othello.values import Player
from roundel.bots import BookBot


@dataclass
class InteractiveGame:
    """A person on the side `person` against a bot, or with no bot, people on both sides."""

    board: OthelloBoard
    bot: Bot | None
    person: Player
    # The moves of the games that a new game replaced, the latest last.
    _earlier_games: list[list[OthelloMove]] = field(default_factory=list)

    def is_bots_turn(self) -> bool:
        """Return whether the game is waiting for the bot."""
        return self._is_bot(self.board.current_player) and not self.board.outcome()

    def is_persons_turn(self) -> bool:
        """Return whether the game is waiting for a person."""
        return not self._is_bot(self.board.current_player) and not self.board.outcome()

    def play_bots_turn(self) -> None:
        """Ask the bot for its move, unless it must pass. If it fails, the board stays as it was."""
        if self.bot is not None and self.is_bots_turn():
            play_turn(with_clock(self.bot), self.board)

    def restart(self) -> None:
        """Take back every move."""
        if self._plies_to_undo():
            self._earlier_games.append(self.board.get_move_history())
        set_history(self.board, [])

    def can_undo(self) -> bool:
        """Return whether `undo` would change anything."""
        return bool(self._plies_to_undo() or self._earlier_games)

    def undo(self) -> None:
        """Take back a person's last disc, or with none, go back to the game before this one."""
        if plies := self._plies_to_undo():
            set_history(self.board, self.board.get_move_history()[:-plies])
        elif self._earlier_games:
            set_history(self.board, self._earlier_games.pop())

    def _plies_to_undo(self) -> int:
        """Count the plies back to a person's last disc, that one too. With none, return 0."""
        player = self.board.current_player
        for plies, move in enumerate(reversed(self.board.get_move_history()), start=1):
            player = player.opponent
            if not move.is_pass and not self._is_bot(player):
                return plies
        return 0

    def names(self) -> tuple[str | None, str | None]:
        """Return what to call Black and White."""
        if self.bot is None:
            return None, None
        bot = _bot_name(self.bot)
        return ("You", bot) if self.person is Player.BLACK else (bot, "You")

    def _is_bot(self, player: Player) -> bool:
        return self.bot is not None and player is not self.person


def _bot_name(bot: Bot) -> str:
    if isinstance(bot, BookBot):
        return str(bot._settings.get("player", "BookBot"))
    if type(bot).__module__ == "roundel.bots":
        return repr(bot).removesuffix("()")
    name = str(getattr(bot, "__name__", type(bot).__name__))
    return "Bot" if name in ("<lambda>", "partial") else name
