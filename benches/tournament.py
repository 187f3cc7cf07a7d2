"""What a tournament costs, and how it scales.

`python -m benches.tournament` prints the seconds of the whole class. An earlier release runs that
too, so it may use only what both have.
"""

import json
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import roundel
from benches.harness import OURS, DisagreementError, Options, Timing, race, timed, timing_from
from benches.table import Row, at_most, versus
from roundel import OthelloBoard, OthelloMove, TournamentResult, play_game, tournament
from roundel._othello.types import Bot
from roundel.bots import EngineBot, MctsBot

ISOLATION_GAMES = 400
SCALING_GAMES = 40
COMPARED_GAMES = 400
STUDENTS, GAMES_A_STUDENT = 100, 20
HAND_IN = """
import numpy

weights = numpy.random.default_rng({number}).random((8, 8))


def bot(board):
    return max(board.get_possible_moves(), key=lambda move: weights[move.position])
"""


def fair(result: TournamentResult) -> TournamentResult:
    """A forfeit would make a tournament quicker than it really is."""
    if result.interrupted:
        raise KeyboardInterrupt
    if result.forfeits or result.unplayed:
        raise DisagreementError(f"not every game was played to its end:\n{result}")
    return result


def transcripts(bots: dict[str, Bot], games: int, workers: int) -> list[str]:
    result = tournament(
        bots, games=games, openings=None, time_per_move=10, workers=workers, progress=False
    )
    return [game.board().to_transcript() for game in fair(result).games]


def isolation() -> Row:
    """The same games in this process and in a tournament, with all its starting and stopping."""

    # A local function travels to its process as one from a notebook does.
    def bot(board: OthelloBoard) -> OthelloMove:
        return board.get_possible_moves()[0]

    moves = ISOLATION_GAMES * len(play_game(bot, bot).to_transcript()) // 2
    best = race(
        {
            "here": timed(
                lambda: [play_game(bot, bot).to_transcript() for _ in range(ISOLATION_GAMES)]
            ),
            "isolated": timed(lambda: transcripts({"a": bot, "b": bot}, ISOLATION_GAMES, 1)),
        },
        rounds=3,
    )
    return at_most("Isolation, for each move", (best["isolated"] - best["here"]) / moves, 0.0005)


def scaling() -> Row:
    bots: dict[str, Bot] = {"a": MctsBot(3_000, seed=1), "b": MctsBot(3_000, seed=2)}
    best = race(
        {
            "one": timed(lambda: transcripts(bots, SCALING_GAMES, 1)),
            "two": timed(lambda: transcripts(bots, SCALING_GAMES, 2)),
        },
        rounds=2,
    )
    work = f"{SCALING_GAMES} games of MctsBot(3000) on two workers"
    return versus(work, best["two"], "one worker", best["one"], target=1.5)


def whole_class() -> Timing:
    """A teacher's run, with a journal and on two workers."""
    with tempfile.TemporaryDirectory() as folder:
        bots = {f"student-{number}": Path(folder, f"{number}.py") for number in range(STUDENTS)}
        for number, path in enumerate(bots.values()):
            path.write_text(HAND_IN.format(number=number))

        def grade() -> int:
            result = tournament(
                bots,
                against={"house": EngineBot(3)},
                games=GAMES_A_STUDENT,
                time_per_move=10,
                workers=2,
                progress=False,
                journal=Path(folder, "journal.jsonl"),
            )
            return len(fair(result).games)

        return timed(grade)()


def class_rows(release: Path | None) -> Iterator[Row]:
    work = f"{STUDENTS} students who import NumPy, {GAMES_A_STUDENT} games each, on two workers"
    pythons = {OURS: Path(sys.executable)} | ({"release": release} if release else {})
    runs = {
        name: partial(timing_from, python, "-m", "benches.tournament")
        for name, python in pythons.items()
    }
    best = race(runs, rounds=3)
    yield at_most(work, best[OURS], 180)
    if release:
        yield versus("The same", best[OURS], "the release", best["release"], target=1)


def comparison() -> Row:
    """What tuning the engine costs: the time in which nobody thinks."""
    start = time.perf_counter()
    result = roundel.compare(
        "engine:depth=4", "engine:depth=3", games=COMPARED_GAMES, workers=1, seed=1, progress=False
    )
    seconds = (time.perf_counter() - start) / COMPARED_GAMES - sum(result.seconds)
    return at_most("compare, for each game, on top of the thinking", seconds, 0.02)


def run(options: Options) -> Iterator[Row]:
    yield isolation()
    yield scaling()
    yield comparison()
    yield from class_rows(options.release)


if __name__ == "__main__":
    print(json.dumps(whole_class()))
