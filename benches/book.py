"""The standard book: its size, the variety that it gives, and what it wins on a game clock."""

import statistics
import sys
import time
from collections.abc import Iterator

from benches.harness import Options, output_of
from benches.table import Row, at_most
from roundel import OthelloBoard, Player
from roundel._engine.book import STANDARD_PATH
from roundel._othello.shares import share_of
from roundel.bots import EngineBot
from roundel.study import Book

GAMES = 1200
SECONDS_FOR_A_GAME = 0.5


def size() -> Iterator[Row]:
    count = len(Book.standard())
    yield Row("Positions in the book", f"{count:,}", target=">= 30,000", met=count >= 30_000)
    yield at_most("Its file", STANDARD_PATH.stat().st_size, 5e5, show=lambda n: f"{n / 1e3:.0f} kB")
    program = (
        "import time; from roundel.study import Book; start = time.perf_counter();"
        "Book.standard(); print(time.perf_counter() - start)"
    )
    seconds = min(float(output_of(sys.executable, "-c", program)) for _ in range(5))
    yield at_most("Opening it", seconds, 0.05)


def lines_from(seeds: range) -> int:
    """Lines count as different only if they end in positions that are no images of each other."""
    ends = set()
    for seed in seeds:
        board, bot = OthelloBoard(), EngineBot(9, seed=seed)
        for _ in range(12):
            board.apply_move(bot(board))
        ends.add(board.canonical_key())
    return len(ends)


def variety() -> Row:
    lines = statistics.mean(lines_from(range(first, first + 12)) for first in range(0, 120, 12))
    work = "Lines of twelve moves from twelve seeds of level 9, mean of ten sets"
    return Row(work, f"{lines:.1f}", target=">= 10", met=lines >= 10)


def play(seed: int) -> tuple[OthelloBoard, float]:
    """One game from the start and the book's points. It has Black if the seed is even."""
    with_book = Player.WHITE if seed % 2 else Player.BLACK
    bots = {side: EngineBot(seed=seed, book=side == with_book) for side in Player}
    board, used = OthelloBoard(), dict.fromkeys(Player, 0.0)
    while not (outcome := board.outcome()):
        side, start = board.current_player, time.perf_counter()
        board.apply_move(bots[side](board, max(0, SECONDS_FOR_A_GAME - used[side])))
        used[side] += time.perf_counter() - start
    return board, 0.5 if outcome.winner is None else float(outcome.winner is with_book)


def strength() -> Row:
    share = share_of([[play(seed), play(seed + 1)] for seed in range(0, GAMES, 2)])
    low, high = share.interval()
    work = f"With the book against without, {GAMES} games, {SECONDS_FOR_A_GAME} s each"
    return Row(work, f"{share.points:.1%} ({low:.1%} to {high:.1%})", target="> 50%", met=low > 0.5)


def run(options: Options) -> Iterator[Row]:
    yield from size()
    yield variety()
    if options.wants("With the book against without"):
        yield strength()
