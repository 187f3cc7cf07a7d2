"""Working a board on a page."""

import re

from roundel import OthelloBoard
from tests.support.browser import (
    expect,
)
from tests.support.pictures import assert_shows, parse

ENDING = "-XOOO-X-XXXXXXXOXXXXXOXXX-XXOXOOXX-OXXOOXXOOXXOXXXXXXOXXOOXXXXXX O;f1h1c5b4a1"
PICTURE = ".roundel svg:not(.roundel-graph *)"


def wait_for(area, transcript):
    """Wait until the picture is of this game, and check its discs."""
    board = OthelloBoard.from_transcript(transcript)
    picture = area.locator(PICTURE)
    caption = f"{len(transcript) // 2}. {transcript[-2:]}"
    expect(picture).to_have_text(re.compile(f"{caption}$" if transcript else "to move$"))
    expect(area.locator("[aria-busy=true]")).to_have_count(0)
    assert_shows(parse(picture.evaluate("svg => svg.outerHTML")), board)


def click(area, square):
    """Click where the picture's own coordinates say that the square is."""
    # The picture is replaced as an analysis deepens, and its stage is not.
    x, y = area.locator(".roundel-stage").evaluate(
        """(stage, square) => {
            stage.scrollIntoView({ block: "center" });
            const svg = stage.querySelector("svg");
            const texts = [...svg.querySelectorAll(":scope > text")];
            const [col, row] = [square[0], square.slice(1)].map((part) =>
                texts.find((text) => text.textContent === part).getBoundingClientRect());
            return [col.x + col.width / 2, row.y + row.height / 2];
        }""",
        square,
    )
    area.page.mouse.click(x, y)


def button(area, name):
    return area.get_by_role("button", name=name, exact=True)
