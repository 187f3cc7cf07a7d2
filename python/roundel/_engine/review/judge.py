"""Scores each move of a game beside the best one."""

from collections.abc import Callable
from dataclasses import replace

from tqdm.auto import tqdm

from roundel._engine.review.result import Review, ReviewedMove
from roundel._engine.search import Analysis, Engine
from roundel._native import OthelloBoard, OthelloMove
from roundel._othello.games import GameLike, as_board, count_empty_squares, forfeiter, placements
from roundel._support.checks import check_integer

DEFAULT_DEPTH = 12
DEFAULT_EXACT_EMPTIES = 20
MAX_DEPTH = 60
MAX_EXACT_EMPTIES = 40


def review(
    game: GameLike,
    *,
    depth: int = DEFAULT_DEPTH,
    exact_empties: int = DEFAULT_EXACT_EMPTIES,
    engine: Engine | None = None,
    progress: bool = True,
) -> Review:
    """Find how many discs each move of a game lost, and what was better.

    `game` is a board with its history, a record or a transcript. Positions with at most
    `exact_empties` empty squares are solved, and the others are searched up to `depth` moves deep,
    by `engine` or else a new one. With `progress`, a review that takes over a second shows a bar.
    """
    if engine is not None and not isinstance(engine, Engine):
        raise TypeError(f"engine must be an Engine, not {type(engine).__name__}")
    depth = check_integer("depth", depth, 1, MAX_DEPTH)
    exact_empties = check_integer("exact_empties", exact_empties, 0, MAX_EXACT_EMPTIES)
    board = as_board(game)
    turns, moves = placements(board), []
    with tqdm(
        desc="Review",
        total=len(turns),
        unit="move",
        delay=1,
        miniters=0,
        leave=False,
        disable=not progress,
    ) as bar:
        # The bar also ticks within a move, as one deep search can take minutes.
        judge = _Judge(engine or Engine(), depth, exact_empties, lambda _: bar.update(0))
        for number, (before, move) in enumerate(turns, 1):
            moves.append(judge.judge(number, before, move))
            bar.update()
    names = getattr(game, "black", None), getattr(game, "white", None)
    return Review(tuple(moves), board.to_transcript(), *names, forfeiter(game))


review.__module__ = "roundel"


class _Judge:
    """Compares moves at one horizon.

    An estimate swings with the side that places the last disc of the search. So the played move is
    searched to the same number of empty squares as the best one, and that number is even for every
    move of the game, which keeps a sawtooth out of the graph.
    """

    def __init__(
        self, engine: Engine, depth: int, exact_empties: int, tick: Callable[[Analysis], object]
    ) -> None:
        self._engine, self._depth, self._exact_empties = engine, depth, exact_empties
        self._tick = tick
        # The position after one move is the position before the next.
        self._known: dict[tuple[bytes, int], Analysis] = {}

    def judge(self, number: int, board: OthelloBoard, move: OthelloMove) -> ReviewedMove:
        depth = self._depth_for(count_empty_squares(board))
        best = self._search(board, depth)
        played = best if best.move == move else self._score(board, move, depth)
        exact = best.exact and played.exact
        score, best_score = round(played.score, 1), round(best.score, 1)
        # A selective search can overlook a good move, which the second search then finds.
        if score >= best_score:
            best, best_score = played, score
        return ReviewedMove(number, board.current_player, move, score, best_score, exact, best.line)

    def _depth_for(self, empty: int) -> int:
        if empty <= max(self._exact_empties, self._depth):
            return empty
        return max(1, self._depth - (empty - self._depth) % 2)

    def _score(self, board: OthelloBoard, move: OthelloMove, depth: int) -> Analysis:
        reply = self._search(board.after(move), depth - 1)
        return replace(reply, move=move, score=0 - reply.score, line=(move, *reply.line))

    def _search(self, board: OthelloBoard, depth: int) -> Analysis:
        if depth == 0:
            score = self._engine.evaluate(board)
            return Analysis(None, score, exact=False, line=(), depth=0, nodes=1, seconds=0)
        if (key := (board.key(), depth)) not in self._known:
            self._known[key] = self._engine.search(board, depth=depth, progress=self._tick)
        return self._known[key]
