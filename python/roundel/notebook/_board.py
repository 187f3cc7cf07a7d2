"""What the widgets share: a board that Python draws, and on which board.js reports clicks."""

import threading
from typing import Any

import anywidget
import traitlets
from IPython.core.getipython import get_ipython
from IPython.core.interactiveshell import InteractiveShell
from IPython.display import display, update_display

from roundel import svg
from roundel._engine.hints import Bound
from roundel._engine.search import Analysis
from roundel._native import OthelloBoard
from roundel._support.terminal import format_score
from roundel.svg import _drawing
from roundel.svg._drawing import TOP, Layout, data_url, escape

# Where the widget's model is gone, JupyterLab writes a bare error under the still picture.
_HIDE_MISSING_MODEL = (
    ".jp-OutputArea-child:has(.roundel-still) + "
    ".jp-OutputArea-child:not(:has(.jp-OutputArea-output *)) {display:none}"
)

Message = dict[str, Any]
Names = tuple[str | None, str | None]


class ClickableBoard(anywidget.AnyWidget):
    """Shows a subclass's scenes, and hands it the page's messages.

    A widget dies with its kernel. So a still picture is shown above it, which the widget hides for
    as long as it is on the page, and which is what a saved notebook keeps.
    """

    # All that the page shows of a position, in one piece so that it is never half changed.
    _scene = traitlets.Dict().tag(sync=True)
    _id = traitlets.Unicode().tag(sync=True)
    # The id of the page's last message that has been dealt with.
    _answered = traitlets.Unicode().tag(sync=True)
    _shell: InteractiveShell | None = None

    def __init__(self, size: int) -> None:
        # Clicks may come on a thread of their own, while a cell runs.
        self._lock = threading.RLock()
        self._size, self._still, self._is_displayed = size, "", False
        super().__init__()
        self._id = self.model_id
        self.on_msg(self._on_message)
        self._shell = get_ipython()
        if self._shell:
            self._shell.events.register("post_run_cell", self._after_cell)

    def close(self) -> None:
        """Take the widget off the page. Its board stays usable."""
        shell, self._shell = self._shell, None
        if shell:
            shell.events.unregister("post_run_cell", self._after_cell)
        super().close()

    def _ipython_display_(self) -> None:
        self._is_displayed = True
        display({"text/html": self._still}, raw=True, display_id=self._id)
        if bundle := self._repr_mimebundle_():
            display(bundle[0], metadata=bundle[1], raw=True)

    def _after_cell(self, _result: object) -> None:
        """Show what the cell has changed, if the widget shares anything with cells."""

    def _on_message(self, _widget: object, message: Message, _buffers: object) -> None:
        try:
            with self._lock:
                self._answer(message)
        finally:
            # The page says so if the kernel does not answer.
            self._answered = message.get("id", "")

    def _answer(self, message: Message) -> None:
        raise NotImplementedError

    def _draw(
        self, board: OthelloBoard, names: Names, *, playable: bool = True, **marks: Any
    ) -> dict[str, Any]:
        """Return the board's part of a scene."""
        picture = svg.board(board, size=self._size, hints=playable, names=names, **marks)
        layout, squares = Layout(board), range(board.rows * board.cols)
        return {
            "picture": str(picture),
            "size": self._size,
            "grid": {
                "left": layout.left,
                "top": TOP,
                "square": layout.square,
                "rows": board.rows,
                "cols": board.cols,
            },
            "summary": _drawing.describe(board),
            "discs": [str(board[square] or "empty").lower() for square in squares],
            "possible": [move.index for move in board.get_possible_moves() if playable],
        }

    def _keep_still(self, board: OthelloBoard, names: Names) -> None:
        picture = data_url(svg.board(board, size=self._size, names=names))
        still = (
            f'<div class="roundel-still roundel-{self._id}"><style>{_HIDE_MISSING_MODEL}</style>'
            f'<img alt="{escape(_drawing.describe(board))}" src="{picture}">'
            '<div style="opacity:0.7">Run this cell to use the board.</div></div>'
        )
        if still != self._still and self._is_displayed:
            update_display({"text/html": still}, raw=True, display_id=self._id)
        self._still = still


def sendable(text: str) -> str:
    """Return the text without the lone surrogates that a message to the page cannot hold."""
    return text.encode(errors="replace").decode()


def fingerprint(board: OthelloBoard) -> str:
    """Return a text that changes whenever a game does."""
    return f"{board.key().hex()} {board.to_transcript()} {len(board.get_move_history())}"


def score_marks(scored: list[Analysis]) -> dict[str, Any]:
    """Return the labels for the engine's scores, and the highlight on the best moves."""
    labels, best = {}, []
    for each in scored:
        labels[each.move] = format_score(each.score, each.exact)
        if isinstance(each, Bound):
            labels[each.move] = f"\N{LESS-THAN OR EQUAL TO}{labels[each.move]}"
        elif each.score == scored[0].score:
            best.append(each.move)
    return {"labels": labels, "highlight": best}
