"""Problems made of the wins that players missed, and of their clear mistakes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain

from roundel._engine.reach import EXACT_EMPTIES, empties_on
from roundel._engine.review import review
from roundel._engine.review.verdict import Fault
from roundel._engine.search import Engine, check_engine
from roundel._native import GameRecord
from roundel._othello.games import count_empty_squares, placements
from roundel._othello.names import sides_of
from roundel._othello.values import Player
from roundel._support.checks import check_integer
from roundel._support.terminal import progress_bar
from roundel.records import Problem
from roundel.records._given import Games, distinct_records
from roundel.records._reading import Reader
from roundel.study._exercises import exercise_of, judge
from roundel.study._filters import games_of

MAX_EMPTIES = 30


def puzzles(
    games: Games,
    *,
    player: str | Player | None = None,
    empties: int | None = None,
    mistakes: bool = False,
    engine: Engine | None = None,
    progress: bool = True,
) -> Iterator[Problem]:
    """Yield each position in which only one move wins, and another was played.

    Each is a `Problem` with the exact score of every move, and with the game that it came from. A
    position is yielded once, however often it occurs.

    - `games`: a `Database`, or anything that makes one.
    - `player`: a name or a side, to keep only what that player missed.
    - `empties`: the most empty squares that such a position may have, up to 30. The default is 20,
      or fewer on other boards.
    - `mistakes`: whether to add the clear mistakes of the whole game.
    - `engine`: the `Engine` to use, or else a new one.
    - `progress`: whether work that takes over a second shows a bar.

    A clear mistake loses at least 6 discs in the game's review. If that loss is an estimate, a
    separate search of the position must confirm it, and the problem has no scores. If it is proven,
    the problem has the scores of the best move and of the played one.
    """
    if not isinstance(player, str | Player | None):
        raise TypeError(f"player must be a name, a Player or None, not {type(player).__name__}")
    if empties is not None:
        empties = check_integer("empties", empties, 2, MAX_EMPTIES)
    sides = _sides_in(distinct_records(games, Reader()), player, progress)
    return _problems(sides, check_engine(engine), empties, mistakes)


puzzles.__module__ = "roundel.study"

_Sides = Iterator[tuple[GameRecord, list[Player]]]


def _sides_in(games: Iterable[GameRecord], player: str | Player | None, progress: bool) -> _Sides:
    if isinstance(player, str):
        player, own = games_of(player, enumerate(games))
        games = own.values()
    with progress_bar(games, desc="Puzzles", unit=" games", disable=not progress) as bar:
        for game in bar:
            if isinstance(player, str):
                yield game, sides_of(player, game.black, game.white)
            else:
                yield game, [player] if player else list(Player)


def _problems(
    games: _Sides, engine: Engine, empties: int | None, mistakes: bool
) -> Iterator[Problem]:
    seen = set()
    for game, sides in games:
        wins = _missed_wins(game, sides, engine, empties)
        for problem in chain(wins, _clear_mistakes(game, sides, engine) if mistakes else ()):
            if (key := problem.board.canonical_key()) not in seen:
                seen.add(key)
                yield problem


def _missed_wins(
    game: GameRecord, sides: list[Player], engine: Engine, empties: int | None
) -> Iterator[Problem]:
    for board, move in placements(game.board()):
        most = empties or empties_on(board, EXACT_EMPTIES)
        if board.current_player not in sides or count_empty_squares(board) > most:
            continue
        # A proof of who wins is much quicker than the scores, and rules out most positions.
        if engine.solve_outcome(board).score <= 0:
            continue
        if engine.solve_outcome(board.after(move)).score < 0:
            continue
        scored = engine.score_moves(board, depth=most)
        if sum(each.score > 0 for each in scored) == 1:
            yield Problem(board, {each.line[0]: int(each.score) for each in scored}, game)


def _clear_mistakes(game: GameRecord, sides: list[Player], engine: Engine) -> Iterator[Problem]:
    found, least = review(game, engine=engine, progress=False), Fault.MISTAKE.least_loss
    for move in found.moves:
        if move.player not in sides or move.loss < least:
            continue
        scores = {move.best: int(move.best_score), move.move: int(move.score)} if move.exact else {}
        problem = Problem(found.board_before(move.number), scores, game)
        # A review knows how the game went on. A solver sees only the position, as a search does.
        if move.exact or judge(exercise_of(problem), move.move, engine).comparison.loss >= least:
            yield problem
