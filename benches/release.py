"""The standard game's figures against those of an earlier release.

Each run is a process of its own: `python -m benches.release WORK FOLDER` prints the answer and the
seconds. So the work may use only what both releases have.
"""

import json
import math
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from benches import batch, bots, othello, records
from benches.harness import OURS, Options, Timing, race, timed, timing_from
from benches.table import Row, missing, versus
from roundel import Engine, OthelloBoard, perft
from roundel.batch import OthelloBatch, tree_search
from roundel.bots import MctsBot

GAMES_A_FILE = 5_000
NO_WORSE = 0.97
# How many times as fast each format must be read.
FORMATS = {"pgn": 2, "ggf": 2, "sgf": 2, "wtb": NO_WORSE, "txt": NO_WORSE, "csv": NO_WORSE}

Work = Callable[[], object]


def random_games() -> Work:
    return partial(othello.play_games, othello.roundel_games())


def walk() -> Work:
    return partial(othello.walk_with_undo, OthelloBoard(), othello.WALK_DEPTH)


def count_leaves() -> Work:
    return partial(perft, OthelloBoard(), 10)


def evaluate() -> Work:
    boards = bots.middle_games(bots.POSITIONS) * 10
    return lambda: sum(map(bots.evaluate_with_sets, boards))


def search_in_python() -> Work:
    boards = bots.middle_games(bots.SEARCHES)
    return lambda: [bots.search(board, bots.DEPTH, -math.inf, math.inf) for board in boards]


def search(depth: int, positions: int) -> Work:
    engine, boards = Engine(threads=1), bots.middle_games(positions)
    return lambda: [engine.search(board, depth=depth).depth for board in boards]


def play_out() -> Work:
    board = OthelloBoard()
    return lambda: str(MctsBot(20_000, seed=1)(board))


def step() -> Work:
    games, actions = OthelloBatch(batch.GAMES), batch.random_actions(batch.GAMES)[0]
    return lambda: batch.time_steps(games, actions) and None


def search_trees() -> Work:
    games = OthelloBatch(1_024, seed=1)
    *_, last = (games.step(games.random_actions()) for _ in range(20))

    def model(observations: Any, legal_mask: Any) -> tuple[Any, Any]:
        return legal_mask.astype("float32"), legal_mask[:, 0].astype("float32")

    return lambda: len(tree_search(last.observations, model, simulations=64, seed=1).actions)


def self_play() -> Work:
    return partial(batch.count_positions, 5_000, workers=1)


WORK: dict[str, Callable[[], Work]] = {
    "Random games from Python": random_games,
    "A depth-8 walk": walk,
    "perft to depth 10": count_leaves,
    "An evaluation with SquareSet": evaluate,
    "Alpha-beta searches with it": search_in_python,
    "Engine.search to depth 2": partial(search, 2, 5_000),
    "Engine.search to depth 10": partial(search, 10, 50),
    "MctsBot": play_out,
    "OthelloBatch.step": step,
    "tree_search": search_trees,
    "self_play, random": self_play,
}


def measure(name: str, folder: Path) -> None:
    work = WORK[name]() if name in WORK else partial(records.read_and_replay, [folder / name])
    print(json.dumps(min((timed(work)() for _ in range(3)), key=lambda run: run.seconds)))


def compare(name: str, folder: str, release: Path, target: float) -> Row:
    def run_with(python: object) -> Timing:
        return timing_from(python, "-m", "benches.release", name, folder)

    contenders = {OURS: partial(run_with, sys.executable), "release": partial(run_with, release)}
    best = race(contenders, rounds=9)
    work = name if name in WORK else f"Reading {GAMES_A_FILE:,} {name}"
    return versus(work, best[OURS], "the release", best["release"], target=target)


def run(options: Options) -> Iterator[Row]:
    if options.release is None:
        yield missing("The figures of an earlier release", "--release")
        return
    games = list(records.random_records(GAMES_A_FILE))
    with tempfile.TemporaryDirectory() as folder:
        for suffix, target in FORMATS.items():
            records.write_quietly(Path(folder, f"games.{suffix}"), games)
            yield compare(f"games.{suffix}", folder, options.release, target)
        for name in WORK:
            yield compare(name, folder, options.release, NO_WORSE)


if __name__ == "__main__":
    measure(sys.argv[1], Path(sys.argv[2]))
