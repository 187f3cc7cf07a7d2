"""What `roundel play --book` opens from."""

import sys
from itertools import islice

from roundel._native import OthelloBoard
from roundel._support.checks import check_standard
from roundel.records import GameTree, read_trees
from roundel.study import Book, Database


def read_book(
    names: list[str], board: OthelloBoard, player: str | None
) -> Book | Database | GameTree:
    """Return a book, the variations of a lone game, or else a database of the games."""
    if names == ["standard"] or (len(names) == 1 and names[0].lower().endswith(".book")):
        check_standard(board, "a book")
        return Book.standard() if names == ["standard"] else Book.read(names[0])
    if player is None and len(trees := list(islice(read_trees(names), 2))) == 1:
        return trees[0]
    check_standard(board, "the database")
    return Database(names, progress=sys.stderr.isatty())
