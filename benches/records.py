"""Reading game files: WTHOR against a peer that only plays the moves, and each format."""

import random
import sys
import tempfile
import warnings
from collections.abc import Iterable, Iterator
from functools import partial
from importlib.util import find_spec
from itertools import cycle, islice
from pathlib import Path

from benches.harness import OURS, Options, ctrl_c_delay, peak_memory, race, timed
from benches.table import Row, at_least, at_most, missing, number, rate, versus
from roundel import OthelloBoard
from roundel.records import GameRecord, RecordWarning, read_games, write_games

# The games in the smaller file of each pair: enough to fill every buffer several times.
STREAMS = {"wtb": 20_000, "txt": 4_000, "csv": 4_000}
TARGET_RATES = dict.fromkeys(["pgn", "pgn.gz", "ggf", "sgf"], 20_000)
STREAMS |= dict.fromkeys(TARGET_RATES, 2_000)

READ = """
import sys
from roundel.records import read_games
for record in read_games(sys.argv[1]):
    record.board()
"""


def read_and_replay(paths: list[Path]) -> int:
    """Return the sum of the final disc differences."""
    total = 0
    for path in paths:
        for record in read_games(path):
            total += abs(record.board().get_value())
    return total


def play_with_rust_reversi(games: list[list[int]]) -> int:
    from rust_reversi import Board

    total = 0
    for moves in games:
        board = Board()
        for move in moves:
            if move == 64:
                board.do_pass()
            else:
                board.do_move(move)
        total += abs(board.diff_piece_num())
    return total


def indices(record: GameRecord) -> list[int]:
    """Return the moves for the peer, ready to play, without the passes that close a game."""
    moves = bytes(move.index for move in record.board().get_move_history())
    return list(moves.rstrip(bytes([64])))


def wthor_row(corpus: Path | None) -> Row:
    paths = sorted(corpus.glob("wthor/*.wtb")) if corpus else []
    if not paths or not find_spec("rust_reversi"):
        return missing("Read and replay WTHOR games", "rust-reversi" if paths else "--corpus")
    games = [indices(record) for path in paths for record in read_games(path)]
    contenders = {
        OURS: timed(partial(read_and_replay, paths)),
        "peer": timed(partial(play_with_rust_reversi, games)),
    }
    best = race(contenders)
    work = f"Read and replay {len(games):,} WTHOR games"
    return versus(work, best[OURS], "rust-reversi, moves only", best["peer"], target=4)


def random_records(count: int) -> Iterator[GameRecord]:
    rng = random.Random(1)
    for game in range(count):
        board = OthelloBoard()
        while moves := board.get_possible_moves():
            board.apply_move(rng.choice(moves))
        yield GameRecord(board, black=f"bot-{game}", white="bot-a", date="2020")


def write_quietly(path: Path, records: Iterable[GameRecord]) -> None:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RecordWarning)
        write_games(path, records)


def streaming_rows(folder: Path, suffix: str, records: list[GameRecord]) -> Iterator[Row]:
    count = STREAMS[suffix]
    small, large = folder / f"small.{suffix}", folder / f"large.{suffix}"
    write_quietly(small, islice(cycle(records), count))
    write_quietly(large, islice(cycle(records), 10 * count))
    contenders = {
        "small": timed(lambda: 10 * read_and_replay([small])),
        "large": timed(lambda: read_and_replay([large])),
    }
    best = race(contenders, rounds=3)
    work = f"{10 * count:,} games of .{suffix} against a tenth"
    ratio = best["large"] / best["small"]
    speed = rate(10 * count, "games")(best["large"])
    yield Row(f"{work}: time", speed, "", f"{number(ratio)}x", "<= 11x", ratio <= 11)
    if target := TARGET_RATES.get(suffix):
        yield at_least(f"Games of .{suffix} read a second", 10 * count / best["large"], target)
    if suffix.endswith(".gz"):
        return
    if sys.platform != "linux":
        yield missing(f"{work}: memory", "Linux")
        return
    added = peak_memory(READ, large) - peak_memory(READ, small)
    ratio = added / (large.stat().st_size - small.stat().st_size)
    # A text file is held whole, and WTHOR is not.
    limit = 0.05 if suffix == "wtb" else 3
    yield at_most(f"{work}: memory a byte", ratio, limit, show=lambda size: f"{size:.2f} bytes")


def run(options: Options) -> Iterator[Row]:
    yield wthor_row(options.corpus)
    records = list(random_records(500))
    with tempfile.TemporaryDirectory() as folder:
        for suffix in STREAMS:
            yield from streaming_rows(Path(folder), suffix, records)
        endless = partial(read_and_replay, [Path(folder, "large.wtb")] * 1_000)
        yield at_most("Ctrl-C during read_games", ctrl_c_delay(endless), 0.2)
