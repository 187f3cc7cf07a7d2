"""A tournament's rules, and its games before and after they are played."""

from dataclasses import dataclass
from typing import Any

from roundel._native import OthelloBoard
from roundel._othello.values import Player

_DISCS = {"X": Player.BLACK, "O": Player.WHITE, "-": 0}
_LETTERS = {disc: letter for letter, disc in _DISCS.items()}


@dataclass(frozen=True)
class Rules:
    """What holds for every game."""

    seed: int
    time_per_move: float | None
    time_per_game: float | None
    time_to_load: float
    memory_mb: int | None
    rows: int
    cols: int
    fewest_wins: bool


@dataclass(frozen=True)
class Fixture:
    """A game to be played."""

    number: int
    black: str
    white: str
    # How many games these two have played with these colours before.
    round: int
    opening: OthelloBoard

    @property
    def names(self) -> tuple[str, str]:
        return self.black, self.white

    @property
    def is_trial(self) -> bool:
        """Whether one bot has both colours. It is then only loaded, to see that it can be."""
        return self.black == self.white

    def name(self, player: Player) -> str:
        return self.black if player is Player.BLACK else self.white


@dataclass(frozen=True)
class PlayedGame:
    """A game that was played, or forfeited by `loser`."""

    fixture: Fixture
    board: OthelloBoard
    prints: dict[str, str]
    seconds: dict[str, float]
    loser: Player | None = None
    reason: str = ""
    traceback: str = ""

    @property
    def forfeiter(self) -> str | None:
        """The name of the bot that forfeited."""
        return None if self.loser is None else self.fixture.name(self.loser)


def board_to_json(board: OthelloBoard) -> dict[str, Any]:
    """Return a board with its history, as the journal stores it and a bot's process gets it."""
    root = board.root()
    return {
        "rows": ["".join(_LETTERS[disc] for disc in row) for row in root.to_rows()],
        "player": _LETTERS[root.current_player],
        "fewest_wins": root.fewest_wins,
        "moves": notations(board),
    }


def board_from_json(stored: dict[str, Any]) -> OthelloBoard:
    """Return the board that `board_to_json` was given, but never as a subclass."""
    rows = [[_DISCS[letter] for letter in row] for row in stored["rows"]]
    player = Player(_DISCS[stored["player"]])
    board = OthelloBoard.from_rows(rows, player, fewest_wins=stored["fewest_wins"])
    for move in stored["moves"]:
        board.apply_move(move)
    return board


def notations(board: OthelloBoard, start: int = 0) -> list[str]:
    """Return the history from ply `start` on, passes included."""
    return [move.notation for move in board.get_move_history()[start:]]
