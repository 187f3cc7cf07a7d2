"""Scores each move of a game beside the best one, by searching and from the standard book."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import replace

from roundel._engine.book import as_analysis, standard_moves
from roundel._engine.reach import (
    EARLIER_FOR_DECIDING,
    EARLIER_FOR_FAULTS,
    EXACT_EMPTIES,
    depth_on,
    empties_on,
)
from roundel._engine.review.verdict import (
    ReviewedMove,
    decisive_move,
    fault_of,
    had_chance,
    outcome_for,
)
from roundel._engine.search import Analysis, Engine, best_alternative
from roundel._native import OthelloBoard, OthelloMove
from roundel._othello.games import count_empty_squares, placements

# How many moves deeper an estimate in doubt is searched.
_EXTRA_DEPTH = 4
_LONGEST_LINE = 8


class Judge:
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
        # A proof that nobody asked for must not take more than seconds.
        most = empties_on(game, EXACT_EMPTIES + EARLIER_FOR_DECIDING)
        self._reach_for_deciding = min(exact_empties + depth_on(game, EARLIER_FOR_DECIDING), most)
        self._reach_for_faults = min(exact_empties + depth_on(game, EARLIER_FOR_FAULTS), most)
        self._count_moves = count_moves
        self._judged: set[int] = set()
        # These three go by the number of the move.
        self._extra_depths: dict[int, int] = {}
        self._alternatives: dict[tuple[int, int], Analysis | None] = {}
        self._outcomes: dict[int, float] = {}

    def verdicts(self, looks_closer: bool) -> Generator[int, None, list[ReviewedMove]]:
        """Return a verdict on each move, perhaps after a closer look at those that matter most.

        After each move that took a search, it yields how many have been judged.
        """
        moves = yield from self._work_back()
        while looks_closer and (self._plan_proof(moves) or self._plan_deeper_searches(moves)):
            moves = yield from self._work_back()
        return moves

    def _work_back(self) -> Generator[int, None, list[ReviewedMove]]:
        """Return the verdicts in the order of the game. Only what has changed is searched again."""
        if not self._turns:
            return []
        later = self._game
        end = self._engine.search(later, depth=self._depth_for(later), progress=self._tick)
        lead, exact, line = later.current_player * round(end.score, 1), end.exact, end.line
        moves = []
        for number, (board, move) in reversed(self._turns.items()):
            player, is_given = board.current_player, number <= self._given
            searches = len(self._alternatives)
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
            if len(self._alternatives) > searches:
                yield len(self._judged)
        boards = [board for board, _ in self._turns.values()]
        return _with_book_scores(moves[::-1], boards)

    def _plan_proof(self, moves: list[ReviewedMove]) -> bool:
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

    def _plan_deeper_searches(self, moves: list[ReviewedMove]) -> bool:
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
            self._alternatives[number, depth] = _book_alternative(board, move) or best_alternative(
                self._engine,
                board,
                *_mirrors(board, move),
                depth=depth,
                floor=floor,
                progress=self._tick,
            )
        return self._alternatives[number, depth]

    def _depth_for(self, board: OthelloBoard, deeper: int = 0) -> int:
        empty, depth = count_empty_squares(board), self._depth + deeper
        return max(1, empty) if empty <= max(self._exact_empties, depth) else depth

    def _tick(self, _: Analysis) -> None:
        """Keep the bar's clock going, as one deep search can take minutes."""
        self._count_moves(0)


def _mirrors(board: OthelloBoard, move: OthelloMove) -> list[OthelloMove]:
    """Return the moves that lead to the same position as this one, however it is turned."""
    key = board.after(move).canonical_key()
    return [each for each in board.get_possible_moves() if board.after(each).canonical_key() == key]


def _book_alternative(board: OthelloBoard, played: OthelloMove) -> Analysis | None:
    """Return the book's best move but for the played one and its mirrors, if it has another."""
    for known in standard_moves(board):
        if known.move not in _mirrors(board, played):
            return replace(as_analysis(known), line=_line(board, known.move))
    return None


def _line(board: OthelloBoard, move: OthelloMove) -> tuple[OthelloMove, ...]:
    line = [move]
    while len(line) < _LONGEST_LINE and (known := standard_moves(board := board.after(line[-1]))):
        line.append(known[0].move)
    return tuple(line)


def _with_book_scores(
    moves: Sequence[ReviewedMove], boards: Sequence[OthelloBoard]
) -> list[ReviewedMove]:
    """Give the book's scores to the chosen moves, up to the one that leaves the book.

    Best play then keeps the book's last score, so that the losses still add up. If that play
    reaches a proof, the proof knows better, and the moves stay as they are.
    """
    given = sum(move.given for move in moves)
    chosen = list(zip(moves, boards, strict=True))[given:]
    scored: list[ReviewedMove] = []
    for move, board in chosen:
        if not (known := standard_moves(board)):
            break
        own, best = dict(known).get(move.move, move.score), known[0]
        scored.append(_rescored(move, board, own, best.score, _line(board, best.move)))
    if not scored:
        return list(moves)
    for move, board in chosen[len(scored) :]:
        kept = move.player * scored[-1].player * scored[-1].score
        if kept == move.best_score:
            break
        scored.append(_rescored(move, board, move.score if move.loss else kept, kept, move.line))
    if any(move.exact for move in scored):
        return list(moves)
    lead = scored[0].player * scored[0].best_score
    imposed = (
        replace(move, score=move.player * lead + 0, best_score=move.player * lead + 0)
        for move in moves[:given]
    )
    return [*imposed, *scored, *moves[given + len(scored) :]]


def _rescored(
    move: ReviewedMove, board: OthelloBoard, own: float, best: float, line: tuple[OthelloMove, ...]
) -> ReviewedMove:
    """Return the move with other scores. If it now loses nothing, the line starts with it."""
    own, best = round(min(own, best), 1) + 0, round(best, 1) + 0
    if own == best and line[0] != move.move:
        line = _line(board, move.move)
    return replace(move, score=own, best_score=best, line=line)
