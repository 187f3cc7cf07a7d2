"""A game as HTML that needs no kernel, and can do without its script.

Every position is drawn side by side on one transparent film, which lies on the empty board and is
seen through a window one position wide. replay.js adds a slider and buttons that move the film.

JupyterLab strips scripts, style sheets and inline SVG from a notebook that it does not trust. It
keeps images, inline styles and <details>, which are enough for `_nested_details` to move the film.
"""

from __future__ import annotations

from importlib.resources import files

from roundel._boards.page import WEB
from roundel._native import OthelloBoard
from roundel._othello.games import GameLike, as_record, forfeiter, is_standard, placements
from roundel._othello.names import opening_name
from roundel.svg import _drawing
from roundel.svg._drawing import (
    DEFAULT_SIZE,
    WIDTH,
    Layout,
    Names,
    check_size,
    data_url,
    document,
    escape,
    pixel_height,
)

_BUTTON_ROW = 34


def replay(game: GameLike, *, size: int = DEFAULT_SIZE) -> Replay:
    """Show a game, to step through with a slider, buttons, the arrows, Home and End.

    - `game`: a board with its history, a record, a tree or a transcript.
    - `size`: the width in pixels, from 16 to 10,000.

    It needs no kernel, so it goes on working in a notebook that was saved or exported to HTML, to
    which a game adds about 85 kB. The result's `to_html()` returns a page of its own. An export
    without HTML has the final position. In a notebook that is not trusted there are only Back and
    Forward, and Forward at the end begins the game again.
    """
    record = as_record(game)
    names = _drawing.check_names((record.black, record.white))
    ending = f"{loser} forfeits" if (loser := forfeiter(record)) else None
    return Replay(record.board(), names, check_size(size), ending)


class Replay:
    """What `replay` returns. It shows itself in a notebook."""

    def __init__(self, board: OthelloBoard, names: Names, size: int, ending: str | None) -> None:
        self._board, self._names, self._size = board, names, size
        self._ending = ending or _drawing.status(board)

    def to_html(self) -> str:
        """Return a page that loads nothing else. It can also stand inside another page."""
        head = (
            '<!doctype html><meta charset="utf-8">'
            '<meta name="viewport" content="width=device-width, initial-scale=1">'
            f"<title>{self._title()}</title>"
        )
        return _in_ascii(head) + self._repr_html_()

    def _title(self) -> str:
        return escape(f"Othello game: {' against '.join(self._names)}")

    def _window(self) -> str:
        units_high = Layout(self._board).height
        width, height = self._size, pixel_height(WIDTH, units_high, self._size)
        frames = [*(_drawing.position(board) for board, _ in placements(self._board)), self._end()]
        count = len(frames)
        film = "".join(
            f'<g transform="translate({index * WIDTH})">{frame}</g>'
            for index, frame in enumerate(frames)
        )
        # It opens at the end, which says more than the start. Forward from there begins again.
        film = f'<g id="game">{film}</g><use href="#game" x="{count * WIDTH}"/>'
        film = document(film, 2 * count * WIDTH, units_high, 2 * count * width, "")
        back = _nested_details(count - 1, "right", width // 2, width, height + _BUTTON_ROW)
        forward = _nested_details(count, "left", -width // 2, width, height + _BUTTON_ROW)
        backdrop = _drawing.picture(self._board, self._names, "", width, "Othello board")
        return (
            f'<div style="position:relative;overflow:hidden;width:{width}px;'
            f'height:{height + _BUTTON_ROW}px">'
            f'<img alt="{self._title()}" src="{data_url(backdrop)}" style="display:block;margin:0">'
            f'<div style="display:flex;text-align:center;line-height:{_BUTTON_ROW}px">'
            '<span style="width:50%">← Back</span><span style="width:50%">Forward →</span></div>'
            f'<div style="position:absolute;top:0px;left:{width}px">{back}'
            '<div style="position:absolute;top:0px;right:0px">'
            f'<img alt="" src="{data_url(film)}" '
            f'style="position:absolute;left:-{count * width}px;max-width:none;margin:0">'
            f"{forward}</div></div></div>"
        )

    def _end(self) -> str:
        return _drawing.position(self._board, caption=self._ending)

    def _repr_html_(self) -> str:
        style = (WEB / "controls.css").read_text(encoding="utf-8")
        script = files("roundel.notebook").joinpath("replay.js").read_text(encoding="utf-8")
        name = opening_name(self._board) if is_standard(self._board) else None
        opening = f'<div style="margin-top:6px">Opening: {escape(name)}</div>' if name else ""
        return _in_ascii(
            f'<div class="roundel roundel-replay" style="width:{self._size}px">'
            f"<style>{style}</style>{self._window()}{opening}<script>{script}</script></div>"
        )

    def _repr_svg_(self) -> str:
        """Draw the final position, for exports that have no HTML."""
        return _drawing.picture(self._board, self._names, self._end(), self._size)

    def __repr__(self) -> str:
        black, white = self._names
        return f"<Replay of {black!r} against {white!r}: {self._ending}>"


def _nested_details(count: int, edge: str, first: int, width: int, height: int) -> str:
    """Nest `count` <details>, which step through the film without a script.

    They are in a box whose `edge` is free and carries the film. Each one that opens widens the box
    by a frame, and so pulls the film along. Its invisible <summary> straddles the join of two
    frames: a click on the near half of one opens it, and on that of the other closes it.
    """
    openings = (
        f'<details><summary style="position:absolute;opacity:0;cursor:pointer;width:{width}px;'
        f'height:{height}px;{edge}:{first + step * width}px"></summary>'
        f'<div style="padding-left:{width}px">'
        for step in range(count)
    )
    return "".join(openings) + "</div></details>" * count


def _in_ascii(html: str) -> str:
    return html.encode("ascii", "xmlcharrefreplace").decode()
