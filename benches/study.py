"""The database on all of WTHOR, reviews and a report of real games, and the practice log."""

import json
import random
import statistics
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benches.harness import OURS, Options, check_agreement, peak_memory, race, timed
from benches.table import Row, at_least, at_most, duration, missing, times_as_long
from roundel import Engine, OthelloBoard, Review, review
from roundel._othello.games import placements
from roundel.records import GameRecord, Problem, read_games
from roundel.study import Attempt, Database, report
from roundel.study._exercises import exercise_of
from roundel.study._log import PracticeLog

LOGGED_POSITIONS, ATTEMPTS_EACH = 5000, 20
REVIEWED_GAMES = 100
PROVABLE_EMPTIES = 24

OPEN = """
import sys
from roundel.study import Database
base = Database(sys.argv[1], progress=False)
"""


def opening(folder: Path) -> Row:
    contenders = {
        OURS: timed(lambda: len(Database(folder, progress=False))),
        "reading": timed(lambda: sum(1 for _ in read_games(folder))),
    }
    best = race(contenders)
    return times_as_long(
        "Opening a database of all WTHOR", best[OURS], "reading", best["reading"], 4
    )


def memory(folder: Path) -> Row:
    work = "The peak memory of that process"
    if sys.platform != "linux":
        return missing(work, "Linux")
    return at_most(work, peak_memory(OPEN, folder), 150e6, show=lambda size: f"{size / 1e6:.0f} MB")


def queries(base: Database, games: list[GameRecord]) -> Iterator[Row]:
    """The slowest are the first positions, which nearly every game passes through."""
    boards = [board for game in games[:10] for board, _ in placements(game.board())]
    seconds = [race({OURS: timed(partial(base.moves, each))}, rounds=3)[OURS] for each in boards]
    yield Row(f"moves, median of {len(boards)} positions", duration(statistics.median(seconds)))
    yield at_most(f"moves, slowest of {len(boards)} positions", max(seconds), 0.02)


def true_deciding_move(game: OthelloBoard, engine: Engine) -> int | None:
    """The loser's last move with a draw or better in hand, if it is near enough to the end."""
    outcome = game.outcome()
    assert outcome
    for at, (board, move) in reversed(list(enumerate(placements(game), 1))):
        if len(board.empty_squares()) > PROVABLE_EMPTIES:
            break
        if outcome.winner is None:
            had_a_win = engine.solve_outcome(board).score > 0
            if had_a_win and engine.solve_outcome(board.after(move)).score >= 0:
                return at
        elif board.current_player is not outcome.winner and engine.solve_outcome(board).score >= 0:
            return at
    return None


def margin_by_the_losses(found: Review) -> float:
    first = found.moves[0]
    return round(first.player * first.best_score - sum(m.player * m.loss for m in found.moves), 1)


def reviews(games: list[GameRecord]) -> Iterator[Row]:
    engine, seconds, named = Engine(), [], []
    for record in games:
        board, start = record.board(), time.perf_counter()
        found = review(board, progress=False)
        seconds.append(time.perf_counter() - start)
        outcome = board.outcome()
        assert outcome
        check_agreement({"the game": outcome.margin, "the review": margin_by_the_losses(found)})
        if truth := true_deciding_move(board, engine):
            named.append(found.decisive is not None and found.decisive.number == truth)
    yield at_most(f"Review, mean of {len(games)} games", statistics.mean(seconds), 5)
    yield Row(f"Review, slowest of {len(games)} games", duration(max(seconds)))
    work = f"Deciding moves named, of {len(named)} with at most {PROVABLE_EMPTIES} empty squares"
    yield at_least(work, statistics.mean(named), 0.98, show="{:.0%}".format)


def player_report(base: Database) -> Row:
    """On the latest games of the person who has played most."""
    people = base.where(programs=False)
    [(name, _)] = Counter(game.black for game in people).most_common(1)
    games = people.games(player=name)[-REVIEWED_GAMES:]
    seconds = timed(lambda: report(games, player=str(name)).to_html())().seconds
    return at_most(f"A report on {len(games)} games", seconds, 15)


def practice_log(games: list[GameRecord]) -> Row:
    """Each position is logged once for real, and its line is then repeated as later ones are."""
    problems = (Problem(board, {}, game) for game in games for board, _ in placements(game.board()))
    distinct = {problem.board.canonical_key(): problem for problem in problems}
    exercises = [exercise_of(problem) for problem in distinct.values()][:LOGGED_POSITIONS]
    with tempfile.TemporaryDirectory() as folder:
        log = PracticeLog(path := Path(folder, "practice.jsonl"))
        for exercise in exercises:
            move = exercise.problem.board.get_possible_moves()[0]
            log.add(exercise, Attempt(exercise.problem, move, False, 4))
        entries = [json.loads(line) for line in path.read_text().splitlines()[1:]]
        for entry in entries:
            del entry["exercise"]
        with path.open("a") as file:
            file.writelines(f"{json.dumps(entry)}\n" for entry in entries * (ATTEMPTS_EACH - 1))
        # The slowest way to open it: with no source, and with every position due.
        best = race({OURS: timed(lambda: len(PracticeLog(path).due()))})
    return at_most(f"Opening a log of {len(entries) * ATTEMPTS_EACH:,} attempts", best[OURS], 1)


def run(options: Options) -> Iterator[Row]:
    if options.corpus is None:
        yield missing("The database and reviews", "--corpus")
        return
    folder = options.corpus / "wthor"
    yield opening(folder)
    yield memory(folder)
    base = Database(folder, progress=False)
    finished = [game for game in base.games() if game.board().outcome()]
    games = random.Random(0).sample(finished, REVIEWED_GAMES)
    yield from queries(base, games)
    yield player_report(base)
    yield practice_log(games)
    yield from reviews(games)
