"""The drawing of a game of Circle Markers."""

import math
from collections.abc import Sequence

from roundel._native import CircleState
from roundel.svg._drawing import (
    FAINT_INK,
    GREEN,
    INK,
    baseline,
    document,
    fitting_font,
    paper,
    text,
)

_SIDE = 400
_CENTRE = _SIDE // 2
_MARGIN = 14


def draw(game: CircleState) -> str:
    """Draw the circle with its current marker shaded. Of a large one, draw the part around it."""
    markers = game.markers()
    digits = len(str(game.turn()))
    font_size = 15 if digits <= 2 else 12 if digits <= 4 else 11
    marker_radius = max(16, round(0.28 * font_size * digits) + 5)
    radius = _CENTRE - _MARGIN - marker_radius
    places = _places(markers, room=int(math.pi * radius / (marker_radius + 1.5)))

    parts = [paper(_SIDE, _SIDE), _track(radius, len(markers) - len(places))]
    for marker, angle in places.items():
        x, y = _point(radius, angle)
        parts.append(_marker(x, y, marker, marker == markers[0], marker_radius, font_size))
    parts += [_clockwise_arrow(radius - marker_radius - 14), _captions(game)]
    title = f"Circle Markers after turn {game.turn()}. The current marker is {markers[0]}."
    return document("".join(parts), _SIDE, _SIDE, _SIDE, title)


def _places(markers: Sequence[int], room: int) -> dict[int, float]:
    """Choose the markers to draw, clockwise, and give each its angle from the top in degrees."""
    count = len(markers)
    if count <= room:
        # With the oldest marker on top, the picture changes little from turn to turn.
        top = markers.index(min(markers))
        return {markers[(top + step) % count]: 360 * step / count for step in range(count)}
    # At least seven each way, to show the marker that a scoring turn removes.
    reach = max(7, int(room * 0.4))
    return {markers[step]: 144 * step / reach for step in range(-reach, reach + 1)}


def _point(radius: float, degrees: float) -> tuple[float, float]:
    angle = math.radians(degrees)
    x, y = _CENTRE + radius * math.sin(angle), _CENTRE - radius * math.cos(angle)
    return round(x, 1), round(y, 1)


def _arc(radius: float, start: float, end: float) -> str:
    (x0, y0), (x1, y1) = _point(radius, start), _point(radius, end)
    return f"M{x0} {y0}A{radius} {radius} 0 {int(end - start > 180)} 1 {x1} {y1}"


def _track(radius: int, left_out: int) -> str:
    """Draw the line that the markers lie on, dotted where some are left out."""
    pen = f'fill="none" stroke="{FAINT_INK}"'
    if not left_out:
        return f'<circle cx="{_CENTRE}" cy="{_CENTRE}" r="{radius}" {pen}/>'
    return (
        f'<path d="{_arc(radius, -144, 144)}" {pen}/>'
        f'<path d="{_arc(radius, 144, 216)}" {pen} stroke-width="3" stroke-dasharray="0 9"/>'
        + text(_CENTRE, _CENTRE + radius - 16, f"{left_out:,} more", fill=FAINT_INK)
    )


def _marker(x: float, y: float, number: int, is_current: bool, radius: int, font_size: int) -> str:
    kind, fill, ink = ("current", GREEN, "#fff") if is_current else ("marker", "#fff", INK)
    weight = "bold" if is_current else "normal"
    return (
        f'<g class="{kind}" font-size="{font_size}" font-weight="{weight}">'
        f'<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}" stroke="{INK}"/>'
        f"{text(x, baseline(y, font_size), str(number), fill=ink)}</g>"
    )


def _clockwise_arrow(radius: int) -> str:
    (x0, y0), (x1, y1), (x2, y2) = (
        _point(radius + offset, angle) for offset, angle in ((4, 15), (0, 18), (-4, 15))
    )
    head = f"M{x0} {y0}L{x1} {y1}L{x2} {y2}"
    return f'<path d="{_arc(radius, -18, 18)}{head}" fill="none" stroke="{FAINT_INK}"/>'


def _captions(game: CircleState) -> str:
    scores = game.scores()
    best = max(scores)
    leader = f"Player {scores.index(best) + 1:,} leads with {best:,}" if best else "No score yet"
    up_next = f"Next: player {game.turn() % game.players() + 1:,}, marker {game.turn() + 1:,}"
    return (
        text(_CENTRE, _CENTRE - 14, f"Turn {game.turn():,}", font_size=20, font_weight="bold")
        + text(_CENTRE, _CENTRE + 12, leader, font_size=fitting_font(leader, 240, 13))
        + text(_CENTRE, _CENTRE + 32, up_next, font_size=12, fill=FAINT_INK)
    )
