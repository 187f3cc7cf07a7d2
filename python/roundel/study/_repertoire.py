"""A player's prepared lines, and where games left them."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

from roundel._native import GameRecord, OthelloBoard, OthelloMove
from roundel._othello.games import placed_moves
from roundel._othello.names import sides_of
from roundel._othello.values import Player
from roundel.records import GameTree, read_trees
from roundel.records._given import Games, as_path, distinct_records, is_path, items_of
from roundel.records._reading import Reader
from roundel.study._filters import games_of, player_meant

Lines: TypeAlias = GameTree | str | os.PathLike[str] | Iterable[GameTree | str | os.PathLike[str]]
"""A repertoire: a tree, a file of trees, moves with variations as text, or several of these.

A tree that names the player as Black or as White is for that colour, and any other is for both. The
player's own moves that are marked ?, ?? or ?! are left out, with the lines under them.
"""

_BAD_MARKS = ("?", "??", "?!")


class Repertoire:
    """The lines of one side. A position is the same however it is turned or reached.

    A move of that side which is marked as bad is no part of them, nor is anything under it.
    """

    def __init__(self, trees: Iterable[GameTree], side: Player) -> None:
        self._replies: dict[bytes, list[bytes]] = {}
        for tree in trees:
            for board, moves in lines_in(tree, side):
                replies = self._replies.setdefault(board.canonical_key(), [])
                replies += (board.after(move).canonical_key() for move in moves)

    def __contains__(self, board: OthelloBoard) -> bool:
        return board.canonical_key() in self._replies

    def moves(self, board: OthelloBoard) -> list[OthelloMove]:
        """Return the prepared moves, turned as the board is, with the main line first."""
        leads_to = {move: board.after(move).canonical_key() for move in board.get_possible_moves()}
        replies = dict.fromkeys(self._replies.get(board.canonical_key(), ()))
        return [move for reply in replies for move in leads_to if leads_to[move] == reply]


def lines_in(tree: GameTree, side: Player) -> Iterator[tuple[OthelloBoard, list[OthelloMove]]]:
    """Yield each position of a side's lines with the moves from it, line by line."""
    waiting = [tree.root]
    while waiting:
        board = (node := waiting.pop()).board()
        is_own = board.current_player is side
        children = [child for child in node.children if not (is_own and child.mark in _BAD_MARKS)]
        yield board, [child.move for child in children if child.move and not board.is_finished()]
        waiting += reversed(children)


class Deviation(NamedTuple):
    """Where a game left a repertoire, and did not come back.

    - `game`: the game.
    - `side`: the player's colour in it.
    - `board`: the game's last position that is in the repertoire.
    - `move`: what was played there, or None if the game ended there.
    - `expected`: what the repertoire plays there. It is empty if the line ends there.
    - `left_by`: the side that played another move, or None if the game or the line had ended.
    """

    game: GameRecord
    side: Player
    board: OthelloBoard
    move: OthelloMove | None
    expected: tuple[OthelloMove, ...]
    left_by: Player | None

    @property
    def number(self) -> int:
        """The number of the move, which counts placed discs from 1."""
        return len(placed_moves(self.board)) + 1

    def __repr__(self) -> str:
        cause = f"{self.left_by} left the line" if self.left_by else "the line or the game ended"
        return f"<Deviation at move {self.number}: {cause}>"


def deviations(games: Games, repertoire: Lines, *, player: str) -> list[Deviation]:
    """Return for each of a player's games where it left the repertoire, and who left it.

    - `games`: a `Database`, or anything that makes one.
    - `repertoire`: the player's prepared lines, as trees or their files.
    - `player`: the player's name. A surname is enough if only one player has it.

    Positions are the same however they are turned or reached. So a game that leaves the lines can
    come back into them, and only the last time that it leaves counts.
    """
    return games_and_deviations(games, player, repertoire)[2] or []


def games_and_deviations(
    games: Games, player: str, repertoire: Lines | None
) -> tuple[str, list[GameRecord], list[Deviation] | None]:
    """Return a player's full name and games, and with a repertoire where each left it."""
    if not isinstance(player, str):
        raise TypeError(f"player must be a name, not {type(player).__name__}")
    trees = [] if repertoire is None else [(tree, tree.record()) for tree in _trees(repertoire)]
    # The repertoire's file may be in the folder of games, but a line with no result is no game.
    lines = {tree._original._place() for tree, line in trees if line.result is None} - {None}
    played = (game for game in distinct_records(games, Reader()) if game._place() not in lines)
    name, own = games_of(player, enumerate(played))
    if repertoire is None:
        return name, list(own.values()), None
    if not trees:
        raise ValueError("the repertoire has no lines")
    colours = [(tree, _colours_for(name, line)) for tree, line in trees]
    prepared = {
        side: Repertoire((tree for tree, sides in colours if side in sides), side)
        for side in Player
    }
    left = [
        _deviation(game, side, prepared[side])
        for game in own.values()
        for side in sides_of(name, game.black, game.white)
    ]
    return name, list(own.values()), left


Deviation.__module__ = deviations.__module__ = "roundel.study"


def _colours_for(player: str, line: GameRecord) -> list[Player]:
    """Return the colours whose tags name the player, if only by surname, or else both."""
    names = (tag and player_meant(tag, [player]) for tag in (line.black, line.white))
    return sides_of(player, *names) or list(Player)


def _trees(lines: Lines) -> Iterator[GameTree]:
    for item in items_of(lines):
        yield from read_trees(as_path(item)) if is_path(item) else [GameTree(item)]


def _deviation(game: GameRecord, side: Player, repertoire: Repertoire) -> Deviation:
    board, move = game.board(), None
    while board.last_move is not None and board not in repertoire:
        move = board.last_move if not board.last_move.is_pass else move
        board.undo_last_move()
    expected = tuple(each for each in repertoire.moves(board) if not each.is_pass)
    left_by = board.current_player if move and expected else None
    return Deviation(game, side, board, move, expected, left_by)
