"""Boards for notebooks: `BoardWidget` to play on, `StudyWidget` to analyse on, and `replay`.

The two widgets need the `notebook` extra.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from roundel._support.extras import needs_packages
from roundel.notebook._replay import replay

__all__ = ["BoardWidget", "StudyWidget", "replay"]

_WIDGETS = {"BoardWidget": "_play", "StudyWidget": "_study"}

if TYPE_CHECKING:
    from roundel.notebook._play import BoardWidget
    from roundel.notebook._study import StudyWidget
else:

    def __getattr__(name: str) -> object:
        if name not in _WIDGETS:
            raise AttributeError(f"module 'roundel.notebook' has no attribute {name!r}")
        with needs_packages("anywidget"):
            return getattr(import_module(f"roundel.notebook.{_WIDGETS[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
