"""A bot that opens from a book, a database or a repertoire, and then plays as another."""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property

from roundel._native import OthelloBoard, OthelloMove
from roundel._othello.play import Clock, with_clock
from roundel._othello.types import Bot
from roundel._support.checks import check_bot, check_number
from roundel.bots._base import BuiltInBot
from roundel.records import GameTree
from roundel.study import Book, Database

_MAX_SLACK = 128


class BookBot(BuiltInBot):
    """Plays from a book, a database or a repertoire while it can, and then as another bot.

    - `source`: a `Book`, a `Database`, or a `GameTree`, which is copied. The bot draws among a
      book's good moves, a database's moves as often as they were played, or a tree's variations.
    - `then`: the bot that plays wherever the source has no move.
    - `slack`: how many discs worse than the best a move from a `Book` may be.
    - `player`: with a `Database`, only this player's moves count.
    - `seed`: repeats the draws.
    """

    __module__ = "roundel.bots"

    def __init__(
        self,
        source: Book | Database | GameTree,
        then: Bot,
        *,
        slack: float = 2,
        player: str | None = None,
        seed: int | None = None,
    ) -> None:
        if not isinstance(source, Book | Database | GameTree):
            kind = type(source).__name__
            raise TypeError(f"source must be a Book, a Database or a GameTree, not {kind}")
        check_bot("then", then)
        slack = check_number("slack", slack, 0, _MAX_SLACK)
        if isinstance(source, Database):
            source._numbers_of(player)
        elif player is not None:
            raise ValueError("player needs a Database as the source")
        source = GameTree(source) if isinstance(source, GameTree) else source
        super().__init__(source=source, then=then, slack=slack, player=player, seed=seed)

    def _choose(self, board: OthelloBoard, moves: list[OthelloMove], clock: Clock) -> OthelloMove:
        if weights := self._weights(board):
            return board._move(self._random().choices(list(weights), list(weights.values()))[0])
        return board._move(with_clock(self._settings["then"])(board.copy(), *clock))

    def _weights(self, board: OthelloBoard) -> dict[OthelloMove, int]:
        source = self._settings["source"]
        if isinstance(source, Database):
            rows = source.moves(board, player=self._settings.get("player"))
            return {row.move: row.games for row in rows}
        if isinstance(source, Book):
            known, slack = source.moves(board), self._settings["slack"]
            return {move: 1 for move, score in known if score >= known[0].score - slack}
        following = self._helper.get(board.canonical_key(), [])
        after = {move: board.after(move) for move in board.get_possible_moves()}
        # A move's mirror image is played only if the tree does not have the move itself.
        turned = [each.canonical_key() for each in following]
        moves = [move for move in after if after[move] in following]
        return dict.fromkeys(moves or [m for m in after if after[m].canonical_key() in turned], 1)

    @cached_property
    def _helper(self) -> dict[bytes, list[OthelloBoard]]:
        """The boards that follow each position of the tree, however that is turned."""
        following = defaultdict[bytes, list[OthelloBoard]](list)
        for node in self._settings["source"]._nodes():
            following[node.board().canonical_key()] += (child.board() for child in node.children)
        return following
