"""What the widgets share: they show a model's scenes, and hand it the page's messages."""

from importlib.resources import files
from typing import Generic, TypeVar

import anywidget
import traitlets
from IPython.core.getipython import get_ipython
from IPython.core.interactiveshell import InteractiveShell
from IPython.display import display, update_display

from roundel import svg
from roundel._boards import page
from roundel._boards.model import Json, Model
from roundel.svg._drawing import data_url, describe, escape

M = TypeVar("M", bound=Model)

# Where the widget's model is gone, JupyterLab writes a bare error under the still picture.
_HIDE_MISSING_MODEL = (
    ".jp-OutputArea-child:has(.roundel-still) + "
    ".jp-OutputArea-child:not(:has(.jp-OutputArea-output *)) {display:none}"
)


class ClickableBoard(anywidget.AnyWidget, Generic[M]):
    """A view of a model.

    A widget dies with its kernel. So a still picture is shown above it, which the widget hides for
    as long as it is on the page, and which is what a saved notebook keeps.
    """

    _esm = page.script() + files("roundel.notebook").joinpath("widget.js").read_text("utf-8")
    _css = page.styles()
    _scene = traitlets.Dict().tag(sync=True)
    _still = traitlets.Unicode().tag(sync=True)
    # The widget's id, its kind of board, and its width.
    _frame = traitlets.Dict().tag(sync=True)
    # The id of the page's last message that has been dealt with.
    _answered = traitlets.Unicode().tag(sync=True)
    _shell: InteractiveShell | None = None
    _model: M

    def __init__(self, kind: str, model: M, size: int) -> None:
        self._model, self._is_displayed = model, False
        super().__init__()
        self._frame = {"id": self.model_id, "kind": kind, "size": size}
        self._show(model.scene())
        self.on_msg(self._on_message)
        self._shell = get_ipython()
        if self._shell:
            self._shell.events.register("post_run_cell", self._after_cell)

    def close(self) -> None:
        """Stop the engine, and take the widget off the page. Its game stays usable."""
        shell, self._shell = self._shell, None
        if shell:
            shell.events.unregister("post_run_cell", self._after_cell)
        # A widget with a bad argument is closed before it has one.
        if hasattr(self, "_model"):
            self._model.close()
        super().close()

    def _ipython_display_(self) -> None:
        self._is_displayed = True
        display({"text/html": self._still}, raw=True, display_id=self._frame["id"])
        if bundle := self._repr_mimebundle_():
            display(bundle[0], metadata=bundle[1], raw=True)

    def _after_cell(self, _result: object) -> None:
        """Show what the cell has changed, if the widget shares anything with cells."""

    def _on_message(self, _widget: object, message: Json, _buffers: object) -> None:
        # Clicks may come on a thread of their own, while a cell runs.
        with self._model.lock:
            try:
                self._answer(message)
            finally:
                self._answered = message.get("id", "")

    def _answer(self, message: Json) -> None:
        self._show(self._model.handle(message))

    def _finish(self) -> None:
        """Do the work of a model without threads now, where interrupting the kernel stops it."""
        try:
            while self._model.is_working:
                self._show(self._model.scene())
                self._model.handle({"action": "news"})
        finally:
            self._model.close()
            self._show(self._model.scene())

    def _show(self, scene: Json) -> None:
        self._scene = scene
        (board, names), frame = self._model.position(), self._frame
        picture = data_url(svg.board(board, size=frame["size"], names=names))
        still = (
            f'<div class="roundel-still roundel-{frame["id"]}"><style>{_HIDE_MISSING_MODEL}</style>'
            f'<img alt="{escape(describe(board))}" src="{picture}">'
            '<div style="opacity:0.7">To use the board, run all cells up to this one.</div></div>'
        )
        if still != self._still and self._is_displayed:
            update_display({"text/html": still}, raw=True, display_id=frame["id"])
        self._still = still
