"""Grows the standard book, and goes on from where it was stopped: `make book`."""

import argparse
from pathlib import Path

from roundel._engine.book import STANDARD_PATH, Book
from roundel._engine.book.positions import GrowingBook, most_played
from roundel._engine.search import Engine
from roundel._native import OthelloBoard
from roundel._othello.games import count_empty_squares
from roundel._support.terminal import progress_bar
from roundel.records import read_games

_MOVES_OF_A_GAME = 22
_POSITIONS_IN_A_ROUND = 400


def grow(path: Path, games: list[Path], *, min_games: int, positions: int, depth: int) -> None:
    """Add where people often go, and then where play is closest to even. Each round is saved."""
    played = (record.board() for record in (read_games(games) if games else ()))
    popular = [OthelloBoard(), *most_played(played, _MOVES_OF_A_GAME, min_games)]
    # If a position comes after those that it leads to, it is searched only once.
    popular.sort(key=count_empty_squares)
    growing = GrowingBook(Engine(threads=1, hash_mb=16), depth)
    if path.exists():
        saved = Book.read(path)
        if saved._depth != depth:
            raise ValueError(f"{path} has depth {saved._depth}: delete it to start at {depth}")
        for board in popular:
            growing.resume(saved._entries, board)
    with progress_bar(total=positions, initial=len(growing), unit=" positions") as bar:
        while len(growing) < positions:
            boards = [each for each in popular if each not in growing] or growing.closest_to_even()
            for board in boards[: min(_POSITIONS_IN_A_ROUND, positions - len(growing))]:
                growing.add(board)
                bar.update(len(growing) - bar.n)
            Book._of(growing.entries(), depth).write(path)


def main() -> None:
    """Run the command."""
    parser = argparse.ArgumentParser("python -m roundel._engine.book", description=__doc__)
    parser.add_argument("games", nargs="*", type=Path, help="files or folders of people's games")
    parser.add_argument("--output", type=Path, default=STANDARD_PATH)
    parser.add_argument("--min-games", type=int, default=6)
    parser.add_argument("--positions", type=int, default=30_000)
    parser.add_argument("--depth", type=int, default=20)
    options = vars(parser.parse_args())
    grow(options.pop("output"), **options)


if __name__ == "__main__":
    main()
