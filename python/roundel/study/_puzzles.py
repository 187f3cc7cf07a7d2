"""Problems made of the wins that players missed."""

from collections.abc import Iterable, Iterator

from roundel._engine.reach import EXACT_EMPTIES, empties_on
from roundel._engine.search import Engine, check_engine
from roundel._native import GameRecord, OthelloBoard, OthelloMove
from roundel._othello.games import count_empty_squares, placements
from roundel._othello.names import find_player, players_of, sides_of
from roundel._othello.values import Player
from roundel._support.checks import check_integer
from roundel._support.terminal import progress_bar
from roundel.records import Problem
from roundel.records._given import Games, records_of

MAX_EMPTIES = 30


def puzzles(
    games: Games,
    *,
    player: str | Player | None = None,
    empties: int | None = None,
    engine: Engine | None = None,
    progress: bool = True,
) -> Iterator[Problem]:
    """Yield each position in which only one move wins, and another was played.

    `games` is a `Database`, or what makes one. `player` keeps the mistakes of one name or side.
    Only positions with at most `empties` empty squares are looked at: 20 by default, and fewer on
    other boards. Every move has its exact score. With `progress`, work that takes over a second
    shows a bar.
    """
    if not isinstance(player, str | Player | None):
        raise TypeError(f"player must be a name, a Player or None, not {type(player).__name__}")
    if empties is not None:
        empties = check_integer("empties", empties, 2, MAX_EMPTIES)
    turns = _turns_of(player, records_of(games), progress)
    return _missed_wins(check_engine(engine), turns, empties)


puzzles.__module__ = "roundel.study"

_Turns = Iterator[tuple[GameRecord, OthelloBoard, OthelloMove]]


def _turns_of(player: str | Player | None, records: Iterable[GameRecord], progress: bool) -> _Turns:
    if isinstance(player, str):
        records = list(records)
        player = find_player(player, players_of(records))
    with progress_bar(records, desc="Puzzles", unit=" games", disable=not progress) as bar:
        for record in bar:
            if isinstance(player, str):
                sides = sides_of(player, record.black, record.white)
            else:
                sides = [player] if player else list(Player)
            for board, move in placements(record.board()) if sides else ():
                if board.current_player in sides:
                    yield record, board, move


def _missed_wins(engine: Engine, turns: _Turns, empties: int | None) -> Iterator[Problem]:
    seen = set()
    for game, board, move in turns:
        most = empties or empties_on(board, EXACT_EMPTIES)
        if count_empty_squares(board) > most or board.canonical_key() in seen:
            continue
        # A proof of who wins is much quicker than the scores, and rules out most positions.
        if engine.solve_outcome(board).score <= 0:
            continue
        if engine.solve_outcome(board.after(move)).score < 0:
            continue
        seen.add(board.canonical_key())
        scored = engine.score_moves(board, depth=most)
        if sum(each.score > 0 for each in scored) == 1:
            yield Problem(board, {each.line[0]: int(each.score) for each in scored}, game)
