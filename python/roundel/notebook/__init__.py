"""Boards for notebooks: to play on, to analyse on, to practise on, and to replay a game.

The three widgets need the `notebook` extra.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from roundel._support.checks import needs_packages
from roundel.notebook._replay import replay

__all__ = ["BoardWidget", "StudyWidget", "TrainerWidget", "replay"]

_WIDGETS = {"BoardWidget": "_play", "StudyWidget": "_study", "TrainerWidget": "_trainer"}

if TYPE_CHECKING:
    from roundel.notebook._play import BoardWidget
    from roundel.notebook._study import StudyWidget
    from roundel.notebook._trainer import TrainerWidget
else:

    def __getattr__(name: str) -> object:
        if name not in _WIDGETS:
            raise AttributeError(f"module 'roundel.notebook' has no attribute {name!r}")
        with needs_packages("anywidget"):
            return getattr(import_module(f"roundel.notebook.{_WIDGETS[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
