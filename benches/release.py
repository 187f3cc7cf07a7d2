"""Figures against those of an earlier release.

Each run is a process of its own: `python -m benches.release WORK FOLDER` prints the answer and the
seconds. So the work may use only what both releases have.
"""

import json
import math
import random
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from benches import batch, bots, othello, records
from benches.harness import OURS, Options, Timing, race, timed, timing_from
from benches.table import Row, missing, versus
from roundel import Engine, OthelloBoard, perft
from roundel.batch import OthelloBatch, tree_search
from roundel.bots import MctsBot
from roundel.records import read_games, read_trees

GAMES_A_FILE = 5_000
NO_WORSE = 0.97
# Work that takes so many seconds is not repeated.
SLOW = 2
# How many times as fast as in 0.3.0 each format must be written.
FORMATS = {"pgn": 2.5, "ggf": 2.5, "sgf": 2.5, "wtb": NO_WORSE, "txt": NO_WORSE, "csv": NO_WORSE}

Work = Callable[[], object]


def random_games() -> Work:
    return partial(othello.play_games, othello.roundel_games())


def walk() -> Work:
    return partial(othello.walk_with_undo, OthelloBoard(), othello.WALK_DEPTH)


def count_leaves(size: int, depth: int) -> Work:
    return partial(perft, OthelloBoard(size), depth)


def evaluate() -> Work:
    boards = bots.middle_games(bots.POSITIONS) * 10
    return lambda: sum(map(bots.evaluate_with_sets, boards))


def search_in_python() -> Work:
    boards = bots.middle_games(bots.SEARCHES)
    return lambda: [bots.search(board, bots.DEPTH, -math.inf, math.inf) for board in boards]


def search(depth: int, positions: int) -> Work:
    engine, boards = Engine(threads=1), bots.middle_games(positions)
    return lambda: [engine.search(board, depth=depth).depth for board in boards]


def solve(size: int, empties: int, positions: int, *, fewest_wins: bool = False) -> Work:
    """Solve the positions that random moves lead to."""
    engine, choice = Engine(threads=1), random.Random(1).choice
    boards: list[OthelloBoard] = []
    while len(boards) < positions:
        board = OthelloBoard(size, fewest_wins=fewest_wins)
        while len(board.empty_squares()) > empties and not board.outcome():
            board.apply_move(choice(board.get_possible_moves()))
        if not board.outcome():
            boards.append(board)
    return lambda: [engine.solve(board).score for board in boards]


def play_out(size: int, playouts: int) -> Work:
    board = OthelloBoard(size)
    return lambda: str(MctsBot(playouts, seed=1)(board))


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
    "perft to depth 10": partial(count_leaves, 8, 10),
    "An evaluation with SquareSet": evaluate,
    "Alpha-beta searches with it": search_in_python,
    "Engine.search to depth 2": partial(search, 2, 5_000),
    "Engine.search to depth 10": partial(search, 10, 50),
    "Engine.solve, 18 empty squares": partial(solve, 8, 18, 10),
    "MctsBot": partial(play_out, 8, 20_000),
    "OthelloBatch.step": step,
    "tree_search": search_trees,
    "self_play, random": self_play,
}

# How many times as fast as in 0.3.0 each must be.
OTHER_BOARDS: dict[str, tuple[Callable[[], Work], float]] = {
    "perft to depth 12 on 6x6": (partial(count_leaves, 6, 12), 10),
    "Solving 6x6, 22 empty squares": (partial(solve, 6, 22, 5), 20),
    "Solving 8x8 fewest_wins, 16 empty squares": (partial(solve, 8, 16, 20, fewest_wins=True), 8),
    "Solving 10x10, 16 empty squares": (partial(solve, 10, 16, 20), 3),
    "MctsBot on 6x6": (partial(play_out, 6, 50_000), 5),
}


def write(path: Path) -> Work:
    games = list(read_games(path))
    return partial(records.write_quietly, path.with_stem("copy"), games)


# What is done with a file of games.
WITH_FILE: dict[str, Callable[[Path], Work]] = {
    "Reading": lambda path: partial(records.read_and_replay, [path]),
    "Writing": write,
    "read_trees on": lambda path: lambda: sum(1 for _ in read_trees(path)),
    "Every node of": lambda path: lambda: sum(len(tree.mainline()) for tree in read_trees(path)),
}


def prepare(name: str, folder: Path) -> Work:
    if name in OTHER_BOARDS:
        return OTHER_BOARDS[name][0]()
    action, _, file = name.rpartition(" ")
    return WORK[name]() if name in WORK else WITH_FILE[action](folder / file)


def measure(name: str, folder: Path) -> None:
    """Print the best of three runs, or the only one if it is slow."""
    contender = timed(prepare(name, folder), time.process_time)
    runs = [contender()]
    if runs[0].seconds < SLOW:
        runs += [contender(), contender()]
    print(json.dumps(min(runs, key=lambda run: run.seconds)))


def compare(name: str, folder: str, release: Path, target: float) -> Row:
    def run_with(python: object) -> Timing:
        return timing_from(python, "-m", "benches.release", name, folder)

    contenders = {OURS: partial(run_with, sys.executable), "release": partial(run_with, release)}
    best = race(contenders, rounds=1)
    if max(best.values()) < SLOW:
        again = race(contenders, rounds=4)
        best = {who: min(best[who], again[who]) for who in best}
    return versus(name, best[OURS], "the release", best["release"], target=target)


def run(options: Options) -> Iterator[Row]:
    if options.release is None:
        yield missing("The figures of an earlier release", "--release")
        return
    games = list(records.random_records(GAMES_A_FILE))
    files = {f"games.{suffix}": games for suffix in FORMATS}
    targets = dict.fromkeys([*(f"Reading {file}" for file in files), *WORK], NO_WORSE)
    targets |= {f"Writing games.{suffix}": target for suffix, target in FORMATS.items()}
    if options.corpus:
        files["wthor.pgn"] = list(islice(read_games(options.corpus / "wthor"), GAMES_A_FILE))
        targets |= {"read_trees on wthor.pgn": 3, "Every node of wthor.pgn": NO_WORSE}
    elif options.wants(work := "read_trees on wthor.pgn"):
        yield missing(work, "--corpus")
    targets |= {name: target for name, (_, target) in OTHER_BOARDS.items()}
    with tempfile.TemporaryDirectory() as folder:
        for file, content in files.items():
            records.write_quietly(Path(folder, file), content)
        for name in filter(options.wants, targets):
            yield compare(name, folder, options.release, targets[name])


if __name__ == "__main__":
    measure(sys.argv[1], Path(sys.argv[2]))
