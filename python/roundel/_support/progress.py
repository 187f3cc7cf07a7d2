"""Progress bars, for terminals and notebooks."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm

from roundel._support.threads import HAS_THREADS

_DELAY_SECONDS = 1
_NOTEBOOK_COLUMNS = 80

if not HAS_THREADS:
    # tqdm would warn that it cannot start the thread that watches its bars.
    tqdm.monitor_interval = 0


def progress_bar(items: Iterable[Any] | None = None, **options: Any) -> tqdm[Any]:
    """Return a bar that shows once the work has taken a second. The options are tqdm's."""
    if _is_in_notebook():
        options |= {"file": _NotebookLine(), "ncols": _NOTEBOOK_COLUMNS}
    return tqdm(items, **{"delay": _DELAY_SECONDS, "leave": False, **options})


def _is_in_notebook() -> bool:
    return "IPython" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel")


class _NotebookLine:
    """A stream whose last line is an output of the cell.

    tqdm's own bar for notebooks is a widget, which leaves an error in a notebook that is reopened.
    """

    encoding = "utf-8"
    _output: Any = None

    def write(self, text: str) -> None:
        if not text.strip("\r\n"):
            return
        content = {"text/plain": text.strip()} if text.strip() else {}
        if self._output:
            self._output.update(content, raw=True)
        else:
            self._output = sys.modules["IPython"].display.display(
                content, raw=True, display_id=True
            )

    def flush(self) -> None:
        pass
