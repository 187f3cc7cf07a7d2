"""What a tournament costs, and how it scales."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benches.harness import DisagreementError, Options, race, timed
from benches.table import Row, at_most, versus
from roundel import OthelloBoard, OthelloMove, TournamentResult, play_game, tournament
from roundel._othello.types import Bot
from roundel.bots import EngineBot, MctsBot

ISOLATION_GAMES = 400
SCALING_GAMES = 40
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


def whole_class() -> Row:
    """A teacher's run, with a journal and on two workers."""
    with tempfile.TemporaryDirectory() as folder:
        bots = {f"student-{number}": Path(folder, f"{number}.py") for number in range(STUDENTS)}
        for number, path in enumerate(bots.values()):
            path.write_text(HAND_IN.format(number=number))
        start = time.perf_counter()
        result = tournament(
            bots,
            against={"house": EngineBot(3)},
            games=GAMES_A_STUDENT,
            time_per_move=10,
            workers=2,
            progress=False,
            journal=Path(folder, "journal.jsonl"),
        )
        seconds = time.perf_counter() - start
    fair(result)
    work = f"{STUDENTS} students who import NumPy, {GAMES_A_STUDENT} games each, on two workers"
    return at_most(work, seconds, 180)


def run(options: Options) -> Iterator[Row]:
    yield isolation()
    yield scaling()
    yield whole_class()
