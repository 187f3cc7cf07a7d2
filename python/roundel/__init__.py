"""Othello and Circle Markers, with a Rust core.

>>> board = OthelloBoard()
>>> board.apply_move("f5")
>>> [move.notation for move in board.get_possible_moves()]
['f4', 'd6', 'f6']
"""

from roundel._native import (
    IllegalMoveError,
    InvalidMoveError,
    OthelloBoard,
    OthelloMove,
    __version__,
    perft,
)

__all__ = [
    "Analysis",
    "BoardDirection",
    "BoardPosition",
    "CircleGame",
    "CircleResult",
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
    "Review",
    "ReviewedMove",
    "Standing",
    "Symmetry",
    "TournamentResult",
    "__version__",
    "circle_markers",
    "circle_scores",
    "perft",
    "play_game",
    "review",
    "tournament",
]

# These load on first use, which keeps `import roundel` quick and free of optional packages.
_LAZY_NAMES = {
    "_circle": ("CircleGame", "CircleResult", "circle_markers", "circle_scores"),
    "_engine": ("Analysis", "Engine"),
    "_play": ("play_game",),
    "_review": ("Review", "ReviewedMove", "review"),
    "_tournament": ("Forfeit", "Standing", "TournamentResult", "tournament"),
    "_values": ("BoardDirection", "BoardPosition", "FlipSet", "Outcome", "Player", "Symmetry"),
    "_view": ("OthelloView",),
}
_LAZY_MODULES = ("batch", "bots", "controller", "env", "notebook", "records", "svg")

TYPE_CHECKING = False
if TYPE_CHECKING:
    from roundel._circle import CircleGame, CircleResult, circle_markers, circle_scores
    from roundel._engine import Analysis, Engine
    from roundel._play import play_game
    from roundel._review import Review, ReviewedMove, review
    from roundel._tournament import Forfeit, Standing, TournamentResult, tournament
    from roundel._values import BoardDirection, BoardPosition, FlipSet, Outcome, Player, Symmetry
    from roundel._view import OthelloView
else:

    def __getattr__(name: str) -> object:
        from importlib import import_module

        if name in _LAZY_MODULES:
            return import_module(f"roundel.{name}")
        for module, names in _LAZY_NAMES.items():
            if name in names:
                globals()[name] = value = getattr(import_module(f"roundel.{module}"), name)
                return value
        raise AttributeError(f"module 'roundel' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, *_LAZY_MODULES]
