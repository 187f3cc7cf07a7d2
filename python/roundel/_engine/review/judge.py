"""Scores each move of a game beside the best one."""

from collections.abc import Callable

from roundel._engine.reach import depth_on, empties_on, even_depth
from roundel._engine.review import opening
from roundel._engine.review.blame import decisive_move, fault_of, had_chance, outcome_for
from roundel._engine.review.move import ReviewedMove
from roundel._engine.review.result import Review
from roundel._engine.search import Analysis, Engine, best_alternative, check_engine
from roundel._native import OthelloBoard, OthelloMove
from roundel._othello.games import GameLike, as_record, count_empty_squares, given_moves, placements
from roundel._support.checks import check_integer
from roundel._support.terminal import progress_bar

DEFAULT_DEPTH = 12
DEFAULT_EXACT_EMPTIES = 20
MAX_DEPTH = 60
MAX_EXACT_EMPTIES = 40
MAX_GIVEN = 256

# How many squares before `exact_empties` the deciding move is proven, and any other fault.
_EARLIER_FOR_DECIDING, _EARLIER_FOR_FAULTS = 4, 2
# A proof that nobody asked for takes no more than seconds up to here.
_MOST_EMPTIES_TO_PROVE = 24
# How many moves deeper an estimate in doubt is searched.
_EXTRA_DEPTH = 4


def review(
    game: GameLike,
    *,
    depth: int | None = None,
    exact_empties: int | None = None,
    given: int | None = None,
    engine: Engine | None = None,
    progress: bool = True,
) -> Review:
    """Find how many discs each move of a game lost, and what was better.

    `game` is a board with its history, a record, a tree or a transcript. Positions with at most
    `exact_empties` empty squares are solved, and the others are searched up to `depth` moves deep,
    by `engine` or else a new one. The defaults are 20 and 12, or less on other boards. A move that
    may have decided the game gets a closer look, and any fault up to 2 empty squares before
    `exact_empties` is proven too. With `progress`, a review that takes over a second shows a bar.

    The first `given` moves were not the players' choice. By default they are 8 if the Variant or
    the event says XOT, and a tournament's game has them in its GivenMoves header.
    """
    engine = check_engine(engine)
    record = as_record(game)
    board = record.board()
    if depth is None:
        depth = depth_on(board, DEFAULT_DEPTH)
    if exact_empties is None:
        exact_empties = empties_on(board, DEFAULT_EXACT_EMPTIES)
    depth = check_integer("depth", depth, 1, MAX_DEPTH)
    exact_empties = check_integer("exact_empties", exact_empties, 0, MAX_EXACT_EMPTIES)
    total = len(placements(board))
    given = given_moves(record) if given is None else check_integer("given", given, 0, MAX_GIVEN)
    with progress_bar(
        desc="Review", total=total, unit="move", miniters=0, disable=not progress
    ) as bar:
        judge = _Judge(board, given, engine, depth, exact_empties, bar.update)
        moves = judge.work_back()
        while judge.plan_proof(moves) or judge.plan_deeper_searches(moves):
            moves = judge.work_back()
    return Review(tuple(moves), board.to_transcript(), record.black, record.white, record)


review.__module__ = "roundel"


class _Judge:
    """Works back from the end of a game, so that the losses add up to its result.

    A move is worth what the position after it has turned out to be worth. A position is worth the
    better of that and the best alternative, which is all that has to be searched.
    """

    def __init__(
        self,
        game: OthelloBoard,
        given: int,
        engine: Engine,
        depth: int,
        exact_empties: int,
        count_moves: Callable[[int], object],
    ) -> None:
        self._game, self._turns, self._given = game, dict(enumerate(placements(game), 1)), given
        self._engine, self._depth, self._exact_empties = engine, depth, exact_empties
        most = empties_on(game, _MOST_EMPTIES_TO_PROVE)
        self._reach_for_deciding = min(exact_empties + depth_on(game, _EARLIER_FOR_DECIDING), most)
        self._reach_for_faults = min(exact_empties + depth_on(game, _EARLIER_FOR_FAULTS), most)
        self._count_moves = count_moves
        self._judged: set[int] = set()
        # These three go by the number of the move.
        self._extra_depths: dict[int, int] = {}
        self._alternatives: dict[tuple[int, int], Analysis | None] = {}
        self._outcomes: dict[int, float] = {}

    def work_back(self) -> list[ReviewedMove]:
        """Return the verdicts in the order of the game. Only what has changed is searched again."""
        if not self._turns:
            return []
        later = self._game
        end = self._engine.search(later, depth=self._depth_for(later), progress=self._tick)
        lead, exact, line = later.current_player * round(end.score, 1), end.exact, end.line
        moves = []
        for number, (board, move) in reversed(self._turns.items()):
            player, is_given = board.current_player, number <= self._given
            score = best_score = player * lead + 0  # The sum turns -0.0 into 0.0.
            passes = len(later.get_move_history()) - len(board.get_move_history()) - 1
            line = (move, *[OthelloMove.PASS] * passes, *line)
            if not is_given and (other := self._alternative(number, score if exact else None)):
                exact = exact and other.exact
                if round(other.score, 1) > score:
                    best_score, line = round(other.score, 1) + 0, other.line
            moves.append(
                ReviewedMove(number, player, move, score, best_score, exact, line, is_given)
            )
            self._count_moves(number not in self._judged)
            self._judged.add(number)
            later, lead = board, player * best_score
        boards = [board for board, _ in self._turns.values()]
        return opening.with_book_scores(moves[::-1], boards)

    def plan_proof(self, moves: list[ReviewedMove]) -> bool:
        """Start solving at the last estimate that needs a proof. Return whether there is one."""
        suspect = decisive_move(moves)
        is_settled = suspect is not None and suspect.exact
        for move in reversed(moves[self._given :]):
            empty = self._empty_before(move)
            if move.exact or not self._exact_empties < empty <= self._reach_for_deciding:
                continue
            is_fault = fault_of(move) and empty <= self._reach_for_faults
            if is_fault or move is suspect or (not is_settled and self._had_better(move, moves)):
                self._exact_empties = empty
                return True
        return False

    def plan_deeper_searches(self, moves: list[ReviewedMove]) -> bool:
        """Deepen the estimates that the deciding move rests on. Return whether any is new."""
        suspect, extra = decisive_move(moves), depth_on(self._game, _EXTRA_DEPTH)
        if suspect and suspect.exact:
            return False
        wanted = {}
        if suspect:
            # Its own score is carried back from the next move that had a better alternative.
            next_loss = [move for move in moves[suspect.number :] if move.loss][:1]
            wanted = {move.number: extra for move in [suspect, *next_loss]}
        # Estimates see the least just before the proofs, where a deep search is also cheap.
        for move in moves[self._given :]:
            is_last_of_its_side = self._empty_before(move) - self._reach_for_deciding in (1, 2)
            if is_last_of_its_side and moves[-1].exact and had_chance(move, moves):
                wanted[move.number] = 2 * extra
        new = {at: more for at, more in wanted.items() if more > self._extra_depths.get(at, 0)}
        self._extra_depths |= new
        return bool(new)

    def _empty_before(self, move: ReviewedMove) -> int:
        return count_empty_squares(self._turns[move.number][0])

    def _had_better(self, move: ReviewedMove, moves: list[ReviewedMove]) -> bool:
        """Prove whether the mover had a better outcome in hand, which is quicker than solving."""
        if (outcome := outcome_for(move.player, moves)) in (None, 1):
            return False
        if move.number not in self._outcomes:
            board, _ = self._turns[move.number]
            self._outcomes[move.number] = self._engine.solve_outcome(
                board, progress=self._tick
            ).score
        return self._outcomes[move.number] > outcome

    def _alternative(self, number: int, proven_score: float | None) -> Analysis | None:
        """Return the best other move. If it is no better than a proven score, it may get that."""
        board, move = self._turns[number]
        depth = self._depth_for(board, self._extra_depths.get(number, 0))
        if (number, depth) not in self._alternatives:
            floor = None if proven_score is None else int(proven_score)
            self._alternatives[number, depth] = opening.book_alternative(
                board, move
            ) or best_alternative(
                self._engine,
                board,
                *opening.mirrors(board, move),
                depth=depth,
                floor=floor,
                progress=self._tick,
            )
        return self._alternatives[number, depth]

    def _depth_for(self, board: OthelloBoard, deeper: int = 0) -> int:
        empty, depth = count_empty_squares(board), self._depth + deeper
        if empty <= max(self._exact_empties, depth):
            return max(1, empty)
        return even_depth(empty, depth)

    def _tick(self, _: Analysis) -> None:
        """Keep the bar's clock going, as one deep search can take minutes."""
        self._count_moves(0)
