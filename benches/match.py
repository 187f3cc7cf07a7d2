"""A match between two players, to tell which is stronger and whether they had the same time.

    python -m benches.match time:0.05 "gtp:old/bin/roundel serve --protocol gtp --time 0.05" \\
        --openings xot/openingssmall.txt

Each opening is played with both colours, and each game by fresh players, which know nothing of the
games before.
"""

import argparse
import random
import statistics
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tqdm import tqdm

from benches.table import hardware
from roundel import OthelloBoard, Player, play_game
from roundel._othello.types import Bot, MoveLike
from roundel.bots import EngineBot, NBoardBot, load
from roundel.bots._names import FORMS
from roundel.records import read_games

DEVIATIONS_FOR_95_PERCENT = 1.96


@dataclass(frozen=True)
class Game:
    """The first player's margin, and the seconds that each player thought."""

    margin: int
    seconds: tuple[float, float]

    @property
    def points(self) -> float:
        return 0.5 if self.margin == 0 else float(self.margin > 0)


class Stopwatch:
    """A bot that adds up how long it takes."""

    def __init__(self, bot: Bot) -> None:
        self.bot, self.seconds = bot, 0.0

    def __call__(self, board: OthelloBoard) -> MoveLike:
        start = time.perf_counter()
        move = self.bot(board)
        self.seconds += time.perf_counter() - start
        return move


def make_player(name: str) -> Bot:
    """A bot as the command line names it, or `time:SECONDS`, or `nboardDEPTH:COMMAND`."""
    kind, _, setting = name.partition(":")
    if kind == "time":
        return EngineBot(time=float(setting), book=False)
    if kind.startswith("nboard") and (depth := kind.removeprefix("nboard")):
        return NBoardBot(setting, depth=int(depth))
    return load(name)


def play(names: tuple[str, str], opening: OthelloBoard, first_plays: Player, seed: int) -> Game:
    random.seed(seed)
    with ExitStack() as running:
        first, second = players = [Stopwatch(make_player(name)) for name in names]
        for player in players:
            if isinstance(player.bot, AbstractContextManager):
                running.enter_context(player.bot)
        black, white = players[::first_plays]
        outcome = play_game(black, white, board=opening).outcome()
    assert outcome
    return Game(outcome.margin * first_plays, (first.seconds, second.seconds))


def play_pair(names: tuple[str, str], opening: OthelloBoard, seed: int) -> list[Game]:
    return [play(names, opening, colour, seed) for colour in Player]


def mean_and_error(values: Sequence[float]) -> tuple[float, float]:
    """The mean, and half the width of its 95% interval."""
    error = statistics.stdev(values) / len(values) ** 0.5
    return statistics.mean(values), DEVIATIONS_FOR_95_PERCENT * error


def report(pairs: list[list[Game]]) -> str:
    """The two games of an opening depend on each other, so a pair is one sample."""
    games = [game for pair in pairs for game in pair]
    points = mean_and_error([50 * sum(game.points for game in pair) for pair in pairs])
    margin = mean_and_error([sum(game.margin for game in pair) / 2 for pair in pairs])
    seconds = [statistics.mean(game.seconds[side] for game in games) for side in (0, 1)]
    return (
        f"Games           {len(games)}\n"
        f"First's points  {points[0]:.1f}% +/- {points[1]:.1f}\n"
        f"First's margin  {margin[0]:+.1f} +/- {margin[1]:.1f} discs\n"
        f"Seconds a game  {seconds[0]:.3f} and {seconds[1]:.3f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m benches.match",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    for name in ("first", "second"):
        parser.add_argument(name, help=f"time:SECONDS, nboardDEPTH:COMMAND, {FORMS}")
    parser.add_argument("--openings", type=Path, required=True, help="a file of games, such as XOT")
    parser.add_argument("--games", type=int, default=400, help="an even number (default: 400)")
    parser.add_argument("--workers", type=int, default=1, help="games at a time (default: 1)")
    parser.add_argument("--seed", type=int, default=0, help="chooses the openings (default: 0)")
    arguments = parser.parse_args()
    openings = [record.board() for record in read_games(arguments.openings)]
    if arguments.games not in range(4, 2 * len(openings) + 1, 2):
        parser.error(f"--games must be an even number from 4 to {2 * len(openings)}")
    chosen = random.Random(arguments.seed).sample(openings, arguments.games // 2)
    names = (arguments.first, arguments.second)
    with ProcessPoolExecutor(arguments.workers) as pool:
        played = pool.map(partial(play_pair, names), chosen, range(len(chosen)))
        pairs = list(tqdm(played, total=len(chosen), unit="opening", leave=False, disable=None))
    print(f"{hardware()}\n\n{report(pairs)}")


if __name__ == "__main__":
    main()
