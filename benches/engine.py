"""The exact solver, the evaluation and time limits."""

import re
import statistics
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

from benches.harness import OURS, Options, Timing, ctrl_c_delay, output_of, race, timing_from
from benches.table import Row, at_most, duration, missing, number, versus
from roundel import Engine, OthelloBoard
from roundel.records import GameRecord, read_games, read_problems

FFO = "FFO 40-49, exact"

SOLVE_ALL = """
import json, sys
from benches.engine import OthelloBoard, solve_all
print(json.dumps(solve_all([OthelloBoard.from_obf(obf) for obf in sys.argv[1:]], 1, {})))
"""


def solve_all(boards: Sequence[OthelloBoard], threads: int, nodes: dict[int, int]) -> Timing:
    start = time.perf_counter()
    engine = Engine(threads=threads)
    found = [engine.solve(board) for board in boards]
    nodes[threads] = sum(analysis.nodes for analysis in found)
    return Timing([analysis.score for analysis in found], time.perf_counter() - start)


def release_solve_all(python: Path, boards: Sequence[OthelloBoard]) -> Timing:
    return timing_from(python, "-c", SOLVE_ALL, *(board.to_obf() for board in boards))


def zebra_solve_all(zebra: Path, boards: Sequence[OthelloBoard]) -> Timing:
    """Zebra's scores and its own timing, which leaves out its start-up."""
    with tempfile.TemporaryDirectory() as folder:
        script, results = Path(folder, "positions.scr"), Path(folder, "results.txt")
        script.write_text("".join(board.to_obf() + "\n" for board in boards))
        options = ("-b", 0, "-h", 22, "-n", 1, "-script", script, results)
        output = output_of(zebra, *options, cwd=zebra.parent)
        discs = re.findall(r"^ *(\d+) - +(\d+)", results.read_text(), re.MULTILINE)
    scores = [
        (int(black) - int(white)) * board.current_player
        for (black, white), board in zip(discs, boards, strict=True)
    ]
    return Timing(scores, float(re.findall(r"Total time: *([\d.]+)", output)[-1]))


def solver(corpus: Path, zebra: Path | None, release: Path | None) -> Iterator[Row]:
    problems = list(islice(read_problems(corpus / "obf" / "fforum-40-59.obf"), 10))
    boards = [problem.board for problem in problems]
    published = [max(problem.scores.values()) for problem in problems]
    nodes: dict[int, int] = {}
    contenders = {
        "the published scores": partial(Timing, published, 0),
        OURS: partial(solve_all, boards, 1, nodes),
        "two threads": partial(solve_all, boards, 2, nodes),
    }
    if zebra:
        contenders["Zebra"] = partial(zebra_solve_all, zebra, boards)
    if release:
        contenders["release"] = partial(release_solve_all, release, boards)
    best = race(contenders, rounds=2)
    for peer, target in (("Zebra", 4), ("release", 1.3)):
        if peer in best:
            yield versus(f"{FFO}, one thread", best[OURS], peer, best[peer], target=target)
        else:
            yield missing(f"{FFO}, one thread", f"--{peer.lower()}", duration(best[OURS]))
    yield at_most(
        f"{FFO}, nodes", nodes[1], 1.3e9, show=lambda count: f"{count / 1e6:,.0f} million"
    )
    yield versus(f"{FFO}, two threads", best["two threads"], "one thread", best[OURS], target=1.7)


def peoples_endgames(wthor: Path, release: Path | None) -> Row:
    games = [record.board() for record in islice(read_games(wthor / "WTH_2018.wtb"), 250)]
    boards, work = with_empty_squares(games, 20)[:200], "200 WTHOR positions, 20 empty squares"
    if release is None:
        return missing(work, "--release", duration(solve_all(boards, 1, {}).seconds))
    ours, theirs = partial(solve_all, boards, 1, {}), partial(release_solve_all, release, boards)
    best = race({OURS: ours, "release": theirs}, rounds=2)
    return versus(work, best[OURS], "release", best["release"], target=1.3)


def with_empty_squares(games: Sequence[OthelloBoard], count: int) -> list[OthelloBoard]:
    """The position of each game that has so many empty squares, if the game gets that far."""
    transcripts, length = (game.to_transcript() for game in games), 2 * (60 - count)
    return [OthelloBoard.from_transcript(t[:length]) for t in transcripts if len(t) > length]


def discs(count: float) -> str:
    return f"{number(count)} discs"


def evaluation(games: Sequence[OthelloBoard]) -> Row:
    engine, boards = Engine(), with_empty_squares(games, 20)
    error = statistics.mean(abs(engine.evaluate(b) - engine.solve(b).score) for b in boards)
    work = f"Evaluation error, 20 empty squares, {len(boards)} games"
    return at_most(work, error, 6.5, show=discs)


def with_published_scores(records: Iterable[GameRecord]) -> list[tuple[OthelloBoard, int]]:
    """WTHOR gives each game's exact score at 24 empty squares. Here it is for the side to move."""
    return [
        (board, (2 * int(record.headers["TheoreticalScore"]) - 64) * board.current_player)
        for record in records
        for board in with_empty_squares([record.board()], 24)
    ]


def evaluation_on_wthor(folder: Path) -> Row:
    """Training uses no game after 2014."""
    engine, records = Engine(), read_games([folder / f"WTH_{y}.wtb" for y in range(2015, 2020)])
    errors = [abs(engine.evaluate(b) - exact) for b, exact in with_published_scores(records)]
    work = f"Evaluation error, 24 empty squares, {len(errors):,} WTHOR games"
    return at_most(work, statistics.mean(errors), 4.5, show=discs)


def first_engine() -> Row:
    """In a new process, with the imports that it needs and its first evaluation."""
    program = (
        "import time, roundel; start = time.perf_counter();"
        "roundel.Engine().evaluate(roundel.OthelloBoard()); print(time.perf_counter() - start)"
    )
    seconds = min(float(output_of(sys.executable, "-c", program)) for _ in range(5))
    return at_most("Making the first Engine", seconds, 0.05)


def time_limits(games: Sequence[OthelloBoard]) -> Row:
    boards = [board for count in (50, 36, 26, 22) for board in with_empty_squares(games, count)]
    overruns = []
    for engine in (Engine(threads=1), Engine()):
        for board in boards:
            for limit in (0.001, 0.02, 0.1):
                start = time.perf_counter()
                engine.search(board, time=limit)
                overruns.append(time.perf_counter() - start - limit)
    return at_most(f"Time limit, worst overrun of {len(overruns)}", max(overruns), 0.01)


def run(options: Options) -> Iterator[Row]:
    yield at_most("Ctrl-C during solve", ctrl_c_delay(lambda: Engine().solve(OthelloBoard())), 0.2)
    yield first_engine()
    yield at_most("Solving 4x6 from the start", Engine().solve(OthelloBoard((4, 6))).seconds, 10)
    if options.corpus is None:
        yield missing("The solver and the evaluation", "--corpus")
        return
    yield from solver(options.corpus, options.zebra, options.release)
    yield peoples_endgames(options.corpus / "wthor", options.release)
    records = read_games(options.corpus / "transcripts" / "online-games.csv")
    games = [record.board() for record in records]
    yield evaluation(games)
    yield evaluation_on_wthor(options.corpus / "wthor")
    yield time_limits(games[:10])
