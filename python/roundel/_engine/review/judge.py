"""Scores each move of a game beside the best one."""

from collections.abc import Callable

from roundel._engine.reach import depth_on, empties_on
from roundel._engine.review.blame import OPEN_GAME, decisive_move, last_chances, sides_to_blame
from roundel._engine.review.move import ReviewedMove
from roundel._engine.review.result import Review
from roundel._engine.search import Analysis, Engine, best_alternative, check_engine
from roundel._native import OthelloBoard, OthelloMove
from roundel._othello.games import GameLike, as_record, count_empty_squares, is_standard, placements
from roundel._support.checks import check_integer
from roundel._support.progress import progress_bar

DEFAULT_DEPTH = 12
DEFAULT_EXACT_EMPTIES = 20
MAX_DEPTH = 60
MAX_EXACT_EMPTIES = 40

# How much further a suspect is searched, or solved.
_CLOSER_LOOK = 4
_MOST_EMPTIES_TO_PROVE = 24
_NODES_TOWARDS_THE_END = 5_000_000
# So many of the loser's last chances are searched further, as the first search may have missed one.
_CHANCES_TO_CHECK = 2


def review(
    game: GameLike,
    *,
    depth: int | None = None,
    exact_empties: int | None = None,
    engine: Engine | None = None,
    progress: bool = True,
) -> Review:
    """Find how many discs each move of a game lost, and what was better.

    `game` is a board with its history, a record, a tree or a transcript. Positions with at most
    `exact_empties` empty squares are solved, and the others are searched up to `depth` moves deep,
    by `engine` or else a new one. The defaults are 20 and 12, or less on other boards. A move that
    may have decided the game gets a closer look. With `progress`, a review that takes over a second
    shows a bar.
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
    with progress_bar(
        desc="Review", total=total, unit="move", miniters=0, disable=not progress
    ) as bar:
        judge = _Judge(board, engine, depth, exact_empties, bar.update)
        moves = judge.work_back()
        while judge.look_closer(moves):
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
        engine: Engine,
        depth: int,
        exact_empties: int,
        count_moves: Callable[[int], object],
    ) -> None:
        self._game, self._turns = game, dict(enumerate(placements(game), 1))
        self._engine, self._depth, self._exact_empties = engine, depth, exact_empties
        self._closer_look = depth_on(game, _CLOSER_LOOK)
        most_empties = empties_on(game, _MOST_EMPTIES_TO_PROVE)
        self._empties_to_prove = min(exact_empties + self._closer_look, most_empties)
        self._count_moves = count_moves
        self._judged: set[int] = set()
        self._searched_deeper: set[int] = set()
        self._alternatives: dict[tuple[int, int, int | None], Analysis | None] = {}
        self._proofs: dict[int, Analysis] = {}

    def work_back(self) -> list[ReviewedMove]:
        """Return the verdicts in the order of the game. Only what has changed is searched again."""
        if not self._turns:
            return []
        later = self._game
        depth, _ = self._limits_for(later, is_doubtful=False)
        end = self._engine.search(later, depth=depth, progress=self._tick)
        lead, exact, line = later.current_player * round(end.score, 1), end.exact, end.line
        moves = []
        for number, (board, move) in reversed(self._turns.items()):
            player = board.current_player
            score = best_score = player * lead + 0  # The sum turns -0.0 into 0.0.
            passes = len(later.get_move_history()) - len(board.get_move_history()) - 1
            line = (move, *[OthelloMove.PASS] * passes, *line)
            if other := self._alternative(number):
                exact = exact and other.exact
                if round(other.score, 1) > score:
                    best_score, line = round(other.score, 1) + 0, other.line
            moves.append(ReviewedMove(number, player, move, score, best_score, exact, line))
            later, lead = board, player * best_score
        return moves[::-1]

    def look_closer(self, moves: list[ReviewedMove]) -> bool:
        """Plan more effort where the game may have been decided. Return whether there is any."""
        suspect = decisive_move(self._game, moves)
        if suspect and suspect.exact:
            return False
        sides = sides_to_blame(moves)
        for move in reversed(moves):
            empty = count_empty_squares(self._turns[move.number][0])
            is_provable = not move.exact and empty <= self._empties_to_prove
            if is_provable and move.player in sides and not self._was_lost_before(move):
                self._exact_empties = empty
                return True
        doubtful = last_chances(self._game, moves)[:_CHANCES_TO_CHECK]
        if suspect:
            # Scores are carried back from later moves, so the suspect's score comes from the next
            # move that had a better alternative. That move is searched further too.
            doubtful += [suspect, *[move for move in moves[suspect.number :] if move.loss][:1]]
        unchecked = {move.number for move in doubtful} - self._searched_deeper
        self._searched_deeper |= unchecked
        return bool(unchecked)

    def _was_lost_before(self, move: ReviewedMove) -> bool:
        """Prove who wins, which is quicker than solving, unless the estimate leaves it open."""
        if move.best_score >= -OPEN_GAME:
            return False
        if move.number not in self._proofs:
            board, _ = self._turns[move.number]
            self._proofs[move.number] = self._engine.solve_outcome(board, progress=self._tick)
        return self._proofs[move.number].score < 0

    def _alternative(self, number: int) -> Analysis | None:
        board, move = self._turns[number]
        depth, nodes = self._limits_for(board, is_doubtful=number in self._searched_deeper)
        if (key := (number, depth, nodes)) not in self._alternatives:
            self._alternatives[key] = best_alternative(
                self._engine, board, move, depth=depth, nodes=nodes, progress=self._tick
            )
            self._count_moves(number not in self._judged)
            self._judged.add(number)
        return self._alternatives[key]

    def _limits_for(self, board: OthelloBoard, *, is_doubtful: bool) -> tuple[int, int | None]:
        """Return the depth and the nodes of a search."""
        empty, depth = count_empty_squares(board), self._depth + self._closer_look * is_doubtful
        if empty <= max(self._exact_empties, depth):
            return max(1, empty), None
        # The standard game's search skips hopeless moves, and reaches the end long before a proof.
        if is_doubtful and is_standard(board) and empty <= self._empties_to_prove + _CLOSER_LOOK:
            return empty, _NODES_TOWARDS_THE_END
        # An estimate swings with the side that moves last, so all end on an even empty count.
        return max(1, depth - (empty - depth) % 2), None

    def _tick(self, _: Analysis) -> None:
        """Keep the bar's clock going, as one deep search can take minutes."""
        self._count_moves(0)
