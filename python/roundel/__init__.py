"""Othello and Circle Markers, with a Rust core.

>>> board = OthelloBoard()
>>> board.apply_move("f5")
>>> [move.notation for move in board.get_possible_moves()]
['f4', 'd6', 'f6']
"""

from importlib import import_module
from typing import TYPE_CHECKING

from roundel._native import (
    IllegalMoveError,
    InvalidMoveError,
    OthelloBoard,
    OthelloMove,
    SquareSet,
    __version__,
    perft,
)

__all__ = [
    "Analysis",
    "BoardDirection",
    "BoardPosition",
    "CircleGame",
    "CircleResult",
    "Comparison",
    "Engine",
    "FlipSet",
    "Forfeit",
    "IllegalMoveError",
    "InvalidMoveError",
    "OthelloBoard",
    "OthelloMove",
    "OthelloView",
    "Outcome",
    "Player",
    "PlayerSummary",
    "Review",
    "ReviewedMove",
    "SquareSet",
    "Standing",
    "Symmetry",
    "TournamentResult",
    "__version__",
    "circle_markers",
    "circle_scores",
    "compare",
    "perft",
    "play_game",
    "review",
    "tournament",
]

# These load on first use, which keeps `import roundel` quick and free of optional packages.
_LAZY_NAMES = {
    "_circle": ("CircleGame", "CircleResult", "circle_markers", "circle_scores"),
    "_engine.review": ("Review", "review"),
    "_engine.review.verdict": ("PlayerSummary", "ReviewedMove"),
    "_engine.search": ("Analysis", "Engine"),
    "_othello.play": ("play_game",),
    "_othello.values": (
        "BoardDirection",
        "BoardPosition",
        "FlipSet",
        "OthelloView",
        "Outcome",
        "Player",
        "Symmetry",
    ),
    "_tournament.compare": ("Comparison", "compare"),
    "_tournament.scores": ("Forfeit", "Standing"),
    "_tournament.run": ("TournamentResult", "tournament"),
}
_LAZY_MODULES = ("batch", "bots", "controller", "env", "notebook", "records", "study", "svg")

if TYPE_CHECKING:
    from roundel._circle import CircleGame, CircleResult, circle_markers, circle_scores
    from roundel._engine.review import Review, review
    from roundel._engine.review.verdict import PlayerSummary, ReviewedMove
    from roundel._engine.search import Analysis, Engine
    from roundel._othello.play import play_game
    from roundel._othello.values import (
        BoardDirection,
        BoardPosition,
        FlipSet,
        OthelloView,
        Outcome,
        Player,
        Symmetry,
    )
    from roundel._tournament.compare import Comparison, compare
    from roundel._tournament.run import TournamentResult, tournament
    from roundel._tournament.scores import Forfeit, Standing
else:

    def __getattr__(name: str) -> object:
        if name in _LAZY_MODULES:
            return import_module(f"roundel.{name}")
        for module, names in _LAZY_NAMES.items():
            if name in names:
                globals()[name] = value = getattr(import_module(f"roundel.{module}"), name)
                return value
        raise AttributeError(f"module 'roundel' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, *_LAZY_MODULES]
