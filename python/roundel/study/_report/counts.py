"""What a report counts: usual lines, discs lost in each phase, and repeated faults."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from roundel._engine.review.verdict import Fault, ReviewedMove, fault_of
from roundel._native import GameRecord, OthelloBoard, OthelloMove
from roundel._othello.games import placements
from roundel._othello.values import Player, Symmetry

_PHASES = ("opening", "middle", "end")
# A line is usual if one in so many of the games with its colour reached it.
_ONE_IN = 10

Turn = tuple[OthelloBoard, ReviewedMove]


class Line(NamedTuple):
    """The games with one colour that reached a position, and how they ended for the player.

    - `side`: the player's colour.
    - `board`: the position, whose history is the commonest order of moves that led to it.
    - `games`: how many games reached it. That includes games with no result.
    - `wins`, `draws`, `losses`: how the games with a result ended.
    - `margin`: their mean margin in discs, or None if no game has a result.
    """

    side: Player
    board: OthelloBoard
    games: int
    wins: int
    draws: int
    losses: int
    margin: float | None


class Phase(NamedTuple):
    """What was given away in one third of the game, added up over all the games.

    - `name`: "opening", "middle" or "end". On the standard board they are the moves 1 to 20, 21 to
      40 and 41 to 60.
    - `loss`: the discs that the player gave away.
    - `opponents_loss`: the discs that the opponents gave away.
    - `mistakes`: how many of the player's moves lost at least 6 discs.
    """

    name: str
    loss: float
    opponents_loss: float
    mistakes: int


class RepeatedFault(NamedTuple):
    """A position in which the player lost at least 2 discs more than once.

    - `board`: the position.
    - `moves`: the faulty move of each such game, turned as `board` is.
    - `best`: the best move.
    - `loss`: the mean loss of those moves, in discs.
    - `reached`: how often the player had this position, including the times that went well.
    """

    board: OthelloBoard
    moves: tuple[OthelloMove, ...]
    best: OthelloMove
    loss: float
    reached: int


Line.__module__ = Phase.__module__ = RepeatedFault.__module__ = "roundel.study"


def usual_lines(games: list[GameRecord], side: Player) -> list[Line]:
    """Return the start and the usual lines, each before those that grow out of it."""
    visits = defaultdict[bytes, list[tuple[GameRecord, OthelloBoard]]](list)
    # None stands before the start of a game, and after its end.
    next_keys = defaultdict[bytes | None, Counter[bytes | None]](Counter)
    for game in games:
        boards = [*(board for board, _ in placements(game.board())), game.board()]
        for board in boards:
            visits[board.canonical_key()].append((game, board))
        for key, following in pairwise([None, *map(OthelloBoard.canonical_key, boards), None]):
            next_keys[key][following] += 1
    least, seen = max(2, len(games) / _ONE_IN), set[bytes]()

    def lines_after(key: bytes | None, is_new_branch: bool) -> Iterator[Line]:
        ahead = (each for each, _ in next_keys[key].most_common())
        usual = [each for each in ahead if each and len(visits[each]) >= least]
        if key and (not usual or (is_new_branch and len(next_keys[key]) > 1)):
            reached, boards = zip(*visits[key], strict=True)
            yield _line(side, _commonest(boards), reached)
            is_new_branch = False
        for each in usual:
            if each not in seen:
                seen.add(each)
                yield from lines_after(each, is_new_branch or len(usual) > 1)

    lines = (line for line in lines_after(None, False) if line.board.last_move is not None)
    return [_line(side, games[0].board().root(), games), *lines] if games else []


def _commonest(boards: Iterable[OthelloBoard]) -> OthelloBoard:
    """Return the commonest of the ways to one position."""
    ways = Counter(_upright(board).to_transcript() for board in boards)
    return OthelloBoard.from_transcript(max(sorted(ways), key=ways.__getitem__))


def _upright(board: OthelloBoard) -> OthelloBoard:
    """Turn a game as books do, so that it begins with f5, the last first move in the alphabet."""
    turns = Symmetry if board.rows == board.cols else (Symmetry.IDENTITY, Symmetry.ROTATE_180)
    images = (board.transformed(turn) for turn in turns)
    same_start = (image for image in images if image.root() == board.root())
    return max(same_start, key=OthelloBoard.to_transcript)


def _line(side: Player, board: OthelloBoard, games: Sequence[GameRecord]) -> Line:
    margins = [side * game.result for game in games if game.result is not None]
    wins, draws = sum(margin > 0 for margin in margins), margins.count(0)
    mean = fmean(margins) if margins else None
    return Line(side, board, len(games), wins, draws, len(margins) - wins - draws, mean)


def phases(own: list[Turn], others: list[Turn]) -> Iterator[Phase]:
    """Yield what the player's and the opponents' moves lost in each third of the games."""
    for name in _PHASES:
        losses, opponents = (
            [move.loss for board, move in turns if _phase_of(board) == name]
            for turns in (own, others)
        )
        mistakes = sum(loss >= Fault.MISTAKE.least_loss for loss in losses)
        yield Phase(name, round(sum(losses), 1), round(sum(opponents), 1), mistakes)


def _phase_of(board: OthelloBoard) -> str:
    to_fill = board.rows * board.cols - 4
    return _PHASES[max(0, to_fill - len(board.empty_squares())) * len(_PHASES) // to_fill]


def repeated_faults(turns: list[Turn]) -> tuple[RepeatedFault, ...]:
    """Return the positions that went wrong more than once, the costliest in all first."""
    by_position = defaultdict[bytes, list[Turn]](list)
    for board, move in turns:
        if not move.given:
            by_position[board.canonical_key()].append((board, move))
    repeated = []
    for times in by_position.values():
        if len(faults := [(board, move) for board, move in times if fault_of(move)]) > 1:
            first, costliest = max(faults, key=lambda turn: turn[1].loss)
            shown = _commonest(board for board, _ in times)
            moves = tuple(_turned(move.move, board, shown) for board, move in faults)
            loss = round(fmean(move.loss for _, move in faults), 1)
            best = _turned(costliest.best, first, shown)
            repeated.append(RepeatedFault(shown, moves, best, loss, len(times)))
    return tuple(sorted(repeated, key=lambda fault: -fault.loss * len(fault.moves)))


def _turned(move: OthelloMove, board: OthelloBoard, image: OthelloBoard) -> OthelloMove:
    """Return a move of `board` as it lies on `image`, which is the same position turned."""
    move = board._move(move).transformed(board.canonical_symmetry())
    return move.transformed(image.canonical_symmetry().inverse)
