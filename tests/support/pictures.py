"""Reads a drawn board back, going by its coordinates as a person would."""

import re
from string import ascii_lowercase
from xml.etree import ElementTree

from roundel import Player

SVG = "{http://www.w3.org/2000/svg}"
NASTY_TEXTS = ["<b>&amp;", "</text><script>alert(1)</script>", "\"'><img src=x>", "%23 # $x$ é 碁"]


def parse(picture):
    return ElementTree.fromstring(picture)


def texts(picture):
    """Every text, in full even if it is shown cut short."""
    return [text.findtext(f"{SVG}title") or text.text for text in picture.iter(f"{SVG}text")]


def dots(picture, kind):
    """The names of the squares that have a disc or mark of this kind."""
    paths = "".join(path.get("d") for path in picture.findall(f".//{SVG}path[@class='{kind}']"))
    found = re.findall(r"M(\d+) (\d+)h0", paths)
    return {f"{ascii_lowercase[int(col)]}{int(row) + 1}" for col, row in found}


def square_at(picture, x, y):
    """The square at a point, by the nearest letter above the board and number on its left."""
    written = picture.findall(f"{SVG}text")
    written = written[[text.text for text in written].index("a") :]
    letters = [text for text in written if text.get("y") == written[0].get("y")]
    numbers = [text for text in written if text.get("x") == written[1].get("x")]
    letter = min(letters, key=lambda text: abs(float(text.get("x")) - x))
    number = min(numbers, key=lambda text: abs(float(text.get("y")) - y))
    return letter.text + number.text


def labels(picture):
    """The text on each labelled square."""
    return {
        square_at(picture, float(text.get("x")), float(text.get("y"))): text.text
        for text in picture.findall(f"{SVG}text[@font-weight]")
    }


def highlighted(picture):
    return {
        square_at(picture, *(int(square.get(axis)) + int(square.get("width")) / 2 for axis in "xy"))
        for square in picture.findall(f"{SVG}rect[@class='highlight']")
    }


def discs(board, player):
    names = (
        f"{col}{row + 1}" for col in ascii_lowercase[: board.cols] for row in range(board.rows)
    )
    return {name for name in names if board[name] is player}


def assert_shows(picture, board):
    assert dots(picture, "black") == discs(board, Player.BLACK)
    assert dots(picture, "white") == discs(board, Player.WHITE)
