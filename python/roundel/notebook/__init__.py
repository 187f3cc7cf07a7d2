"""Boards for notebooks: `BoardWidget` to play on, and `replay` to step through a game.

Only `BoardWidget` needs the `notebook` extra.
"""

from typing import TYPE_CHECKING

from roundel._support.extras import needs_extra
from roundel.notebook._replay import replay

__all__ = ["BoardWidget", "replay"]

if TYPE_CHECKING:
    from roundel.notebook._widget import BoardWidget
else:

    def __getattr__(name: str) -> object:
        if name != "BoardWidget":
            raise AttributeError(f"module 'roundel.notebook' has no attribute {name!r}")
        with needs_extra("notebook"):
            from roundel.notebook._widget import BoardWidget
        return BoardWidget

    def __dir__() -> list[str]:
        return __all__
