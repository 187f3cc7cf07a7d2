"""Whether the engine's estimates are true: it sees wipe-outs, and is right on average."""

import statistics
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from benches.engine import discs, with_empty_squares, with_published_scores
from benches.harness import Options
from benches.table import Row, at_most, missing
from roundel import Engine, OthelloBoard
from roundel.batch import random_games
from roundel.records import read_games, read_problems
from roundel.study import Book

RANDOM_GAMES = 1_000_000
WIPE_OUT_DEPTHS = (*range(3, 15), 20)
DEPTHS = range(4, 14)
# Games after 2014, which training does not see.
GAMES = 1_000
NODES = 600_000

Scored = tuple[OthelloBoard, float]


def wipes_out(board: OthelloBoard, plies: int) -> bool:
    """Return whether the side to move can take every disc within an odd number of plies."""
    for after in map(board.after, board.get_possible_moves()):
        if not after.discs(after.current_player):
            return True
        replies = map(after.after, after.get_possible_moves())
        if plies > 1 and not after.outcome() and all(wipes_out(b, plies - 2) for b in replies):
            return True
    return False


def before_wipe_outs(games: Iterable[OthelloBoard]) -> list[OthelloBoard]:
    """The positions from which three plies ended a game by force, each once."""
    found = {}
    for game in games:
        if (outcome := game.outcome()) and not (outcome.black and outcome.white):
            board = OthelloBoard.from_transcript(game.to_transcript()[:-6])
            if wipes_out(board, 3):
                found[board.canonical_key()] = board
    return list(found.values())


def seen(source: str, boards: Sequence[OthelloBoard]) -> Row:
    engine = Engine(threads=1, hash_mb=16)
    missed = sum(engine.search(b, depth=d).score != 64 for b in boards for d in WIPE_OUT_DEPTHS)
    work = f"Searches that miss one of the {len(boards):,} wipe-outs of {source}"
    return at_most(work, missed, 0, show=str)


def book() -> Row:
    standard, waiting, visited, lost = Book.standard(), [OthelloBoard()], set(), 0
    while waiting:
        board = waiting.pop()
        if board.canonical_key() not in visited and (known := standard.moves(board)):
            visited.add(board.canonical_key())
            lost += known[0].score > -64 and wipes_out(board.after(known[0].move), 3)
            waiting += [board.after(move) for move, _ in known]
    work = f"Best moves that allow one, in the book's {len(visited):,} positions"
    return at_most(work, lost, 0, show=str)


def bias(source: str, scored: Sequence[Scored]) -> Row:
    engine = Engine(threads=1, hash_mb=16)
    errors = [
        statistics.mean(engine.search(board, depth=depth).score - exact for board, exact in scored)
        for depth in DEPTHS
    ]
    work = f"Mean signed error, {source}, depths {DEPTHS[0]} to {DEPTHS[-1]}"
    figures = " ".join(f"{error:+.2f}" for error in errors)
    return Row(work, figures, target="within 0.4", met=max(map(abs, errors)) <= 0.4)


def biases(wthor: Path) -> Iterator[Row]:
    records = list(islice(read_games(sorted(wthor.glob("WTH_201[5-9].wtb"))), GAMES))
    yield bias("24 empty squares", with_published_scores(records))
    engine, boards = Engine(threads=1), with_empty_squares([r.board() for r in records], 19)
    yield bias("19 empty squares", [(board, engine.solve(board).score) for board in boards])


def hard_problems(path: Path) -> Iterator[Row]:
    engine, problems = Engine(threads=1), list(read_problems(path))
    yield bias(path.name, [(each.board, max(each.scores.values())) for each in problems])
    loss = statistics.mean(
        max(scores.values()) - scores[engine.search(board, nodes=NODES).line[0]]
        for board, scores in ((each.board, each.scores) for each in problems)
    )
    yield at_most(f"The chosen move's loss, {path.name}, {NODES:,} nodes", loss, 0.55, show=discs)


def run(options: Options) -> Iterator[Row]:
    rows = random_games(RANDOM_GAMES, seed=1, progress=False)
    names = [f"{column}{row}" for row in "12345678" for column in "abcdefgh"]
    texts = ("".join(names[at] for at in row if at >= 0) for row in rows[rows[:, -1] < 0].tolist())
    yield seen("a million random games", before_wipe_outs(map(OthelloBoard.from_transcript, texts)))
    yield book()
    if options.corpus is None:
        yield missing("The estimates in people's games", "--corpus")
        return
    wthor = options.corpus / "wthor"
    yield seen("WTHOR", before_wipe_outs(record.board() for record in read_games(wthor)))
    yield from biases(wthor)
    yield from hard_problems(options.corpus / "obf" / "hard-25.obf")
