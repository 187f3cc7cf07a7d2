"""The engine's verdict on each move of a game.

`judge` searches, `verdict` says what the scores mean, and `report` shows them.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from roundel._engine import reach
from roundel._engine.review import report
from roundel._engine.review.judge import Judge
from roundel._engine.review.verdict import (
    Fault,
    PlayerSummary,
    ReviewedMove,
    decisive_move,
    fault_of,
)
from roundel._engine.search import Engine, check_engine
from roundel._native import GameRecord, OthelloBoard
from roundel._othello.games import GameLike, as_record, forfeiter, given_moves, placements
from roundel._othello.names import find_player, sides_of
from roundel._othello.values import Player, check_player
from roundel._support.checks import check_integer
from roundel._support.terminal import progress_bar
from roundel.records import GameTree
from roundel.svg._drawing import DEFAULT_SIZE, check_size

MAX_GIVEN = 256


@dataclass(frozen=True)
class Review:
    """The verdict on a game. Print it for a table; a notebook shows a graph too.

    - `moves`: a `ReviewedMove` for each placed disc. Its scores are for the side that moved,
      whereas the table and the graph show Black's lead.
    - `transcript`: the game's moves.
    - `black`, `white`: the players' names, if the game came with them.
    - `record`: the game with all its details.
    """

    __module__ = "roundel"

    moves: tuple[ReviewedMove, ...]
    transcript: str
    black: str | None = None
    white: str | None = None
    record: GameRecord | None = field(default=None, compare=False)

    @property
    def decisive(self) -> ReviewedMove | None:
        """The move that decided the game, or None. Unless it is `exact`, this is an estimate.

        It is the last move at which the loser could still have drawn or won. In a drawn game, it is
        the last move at which either side could have won.

        With the default settings it is proven if 24 squares or fewer were empty. Earlier in the
        game, estimates are too rough to find that last chance exactly. The review then starts where
        the estimates put it, and takes the costliest fault from there on whose player was less than
        4 discs behind.

        No move decides a forfeit, a game that was lost from its start or by a slow drift, or one
        that stopped while it was still close.
        """
        return None if forfeiter(self._game()) else decisive_move(self.moves)

    def loss(self, player: Player) -> float:
        """Return the discs that a player gave away in the whole game."""
        side = check_player(player)
        return round(sum(move.loss for move in self.moves if move.player is side), 1)

    def summary(self, player: Player | str) -> PlayerSummary:
        """Return the accuracy and the faults of a side, or of the player of this name."""
        side = self.side(player) if isinstance(player, str) else check_player(player)
        choices = [
            move
            for move, (board, _) in zip(self.moves, placements(self._game().board()), strict=True)
            if move.player is side and not move.given and len(board.legal_squares(side)) > 1
        ]
        faults = Counter(map(fault_of, choices))
        counts = faults[Fault.INACCURACY], faults[Fault.MISTAKE], faults[Fault.BLUNDER]
        accuracy = faults[None] / len(choices) if choices else 1.0
        return PlayerSummary(len(choices), accuracy, *counts, self.loss(side))

    def side(self, name: str) -> Player:
        """Return the side that the player of this name had."""
        if not isinstance(name, str):
            raise TypeError(f"name must be a str, not {type(name).__name__}")
        players = self.black, self.white
        sides = sides_of(name, *players) or sides_of(name, "Black", "White")
        sides = sides or sides_of(find_player(name, players), *players)
        if len(sides) > 1:
            raise ValueError(f"{name!r} played both sides: give Player.BLACK or Player.WHITE")
        return sides[0]

    def board_before(self, number: int) -> OthelloBoard:
        """Return a new board on which the move with this number is about to be played."""
        number = check_integer("number", number, 1, len(self.moves))
        return placements(self._game().board())[number - 1][0]

    def picture(self, number: int, *, size: int = DEFAULT_SIZE) -> str:
        """Return an SVG of the board before a move, with its score and that of a better move."""
        board = self.board_before(number)
        return report.picture(
            self.moves[number - 1], board, (self.black, self.white), check_size(size)
        )

    def graph(self) -> str:
        """Return an SVG of Black's lead after each move. It shows itself in a notebook."""
        return report.graph(self.moves, self.decisive)

    def to_tree(self) -> GameTree:
        """Return the game with its scores, and a comment and a better line for each fault.

        Each comment begins with the move's number in the review, as PGN numbers moves in pairs.
        """
        tree = GameTree(self._game())
        report.add_to_tree(self.moves, self.decisive, tree)
        return tree

    def to_html(self) -> str:
        """Return a whole page that prints well.

        It has the numbered diagram, the graph, and a diagram of each mistake and blunder and of the
        deciding move.
        """
        return report.as_page([self])

    def __str__(self) -> str:
        return report.as_text(self)

    def __repr__(self) -> str:
        verdict = ""
        if move := self.decisive:
            verdict = f", {'' if move.exact else 'probably '}decided at move {move.number}"
        return f"<Review of {len(self.moves)} moves{verdict}>"

    def _repr_html_(self) -> str:
        return report.as_html(self)

    def _game(self) -> GameRecord:
        """Return the record, which a review from the first release lacks."""
        return self.record or as_record(self.transcript).replace(black=self.black, white=self.white)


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

    - `game`: a board with its history, a record, a tree or a transcript.
    - `depth`: how many moves ahead to look before the endgame, up to 1,000. The default is 12, or
      less on other boards.
    - `exact_empties`: positions with at most this many empty squares are solved. The default is 20,
      or less on other boards, and the limit is 40. Each square more takes two to three times as
      long.
    - `given`: how many opening moves were imposed, and so are not judged. The default is 8 if the
      Variant header or the event says XOT. A tournament's game has it in its GivenMoves header.
    - `engine`: the `Engine` to use, or else a new one. `Engine(threads=1)` makes the review
      repeatable.
    - `progress`: whether a review that takes over a second shows a bar.

    The review works back from the end of the game. A move is worth what the position after it
    turned out to be worth. A position is worth the better of the played move and the best other
    move. That is why the losses add up to the result. Moves in the standard book have its scores.

    The moves that matter most get more work. A fault is solved if it has up to 2 more empty squares
    than `exact_empties`, and a move that may have decided the game if it has up to 4 more. These
    extra proofs stop at 24 empty squares. An earlier move that may have decided the game is
    searched more deeply.
    """
    return finish(review_steps(game, check_engine(engine), depth, exact_empties, given, progress))


def finish(steps: Iterator[int | Review]) -> Review:
    """Take all the steps of a review."""
    *_, found = steps
    assert isinstance(found, Review)
    return found


def review_steps(
    game: GameLike,
    engine: Engine,
    depth: int | None = None,
    exact_empties: int | None = None,
    given: int | None = None,
    progress: bool = False,
    looks_closer: bool = True,
) -> Iterator[int | Review]:
    """Yield how many moves are judged after each search, and at last the `review`."""
    record = as_record(game)
    board = record.board()
    if depth is None:
        depth = reach.depth_on(board, reach.DEFAULT_DEPTH)
    if exact_empties is None:
        exact_empties = reach.empties_on(board, reach.EXACT_EMPTIES)
    depth = check_integer("depth", depth, 1, reach.MAX_DEPTH)
    exact_empties = check_integer("exact_empties", exact_empties, 0, reach.MAX_EXACT_EMPTIES)
    total = len(placements(board))
    given = given_moves(record) if given is None else check_integer("given", given, 0, MAX_GIVEN)
    with progress_bar(
        desc="Review", total=total, unit="move", miniters=0, disable=not progress
    ) as bar:
        judge = Judge(board, given, engine, depth, exact_empties, bar.update)
        moves = yield from judge.verdicts(looks_closer)
    yield Review(tuple(moves), board.to_transcript(), record.black, record.white, record)


review.__module__ = "roundel"
