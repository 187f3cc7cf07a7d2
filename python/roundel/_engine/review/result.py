"""What a review found."""

from __future__ import annotations

from dataclasses import dataclass

from roundel._engine.review import graph, report
from roundel._native import OthelloBoard, OthelloMove
from roundel._othello.games import placements
from roundel._othello.values import Player
from roundel._support.checks import check_integer

# An estimate within this many discs of a draw leaves the game open.
_OPEN_GAME = 4


@dataclass(frozen=True)
class ReviewedMove:
    """One placed disc, beside the best move.

    `number` counts placed discs from 1. `score` is what the move leaves `player`, in discs, and
    `best_score` is what the best move would have left. `exact` says whether both are proven.
    `line` is the best move and the play expected after it.
    """

    __module__ = "roundel"

    number: int
    player: Player
    move: OthelloMove
    score: float
    best_score: float
    exact: bool
    line: tuple[OthelloMove, ...]

    @property
    def best(self) -> OthelloMove:
        """The best move, which is the played one if none was better."""
        return self.line[0]

    @property
    def loss(self) -> float:
        """The discs that the move gave away. It is never negative."""
        return round(self.best_score - self.score, 1)

    def __repr__(self) -> str:
        return f"<ReviewedMove {self.number}: {report.verdict(self)}>"


@dataclass(frozen=True)
class Review:
    """The verdict on a game. Print it for a table; a notebook shows a graph too.

    `moves` has a `ReviewedMove` for each placed disc. `black` and `white` are the players' names,
    if the game came with them. `forfeited_by` is the side that forfeited a tournament's game.
    """

    __module__ = "roundel"

    moves: tuple[ReviewedMove, ...]
    transcript: str
    black: str | None = None
    white: str | None = None
    forfeited_by: Player | None = None

    @property
    def decisive(self) -> ReviewedMove | None:
        """The move that decided the game, or None if no move did.

        It is the loser's last move with a win or a draw in hand. Estimates drift, so a costlier
        move after that one is chosen if the game was still open. In a draw, it is the last move
        that let a win go.
        """
        if not self.moves or self.forfeited_by:
            return None
        last = self.moves[-1]
        if not last.exact and abs(last.score) < _OPEN_GAME:
            return None
        if last.score == 0:
            return next((move for move in reversed(self.moves) if _let_a_win_go(move)), None)
        loser = last.player if last.score < 0 else last.player.opponent
        return _losing_move([move for move in self.moves if move.player is loser])

    def loss(self, player: Player) -> float:
        """Return the discs that a player gave away in the whole game."""
        player = Player(check_integer("player", player, Player.WHITE, Player.BLACK))
        return round(sum(move.loss for move in self.moves if move.player is player), 1)

    def board_before(self, number: int) -> OthelloBoard:
        """Return a new board on which the move with this number is about to be played."""
        number = check_integer("number", number, 1, len(self.moves))
        return placements(OthelloBoard.from_transcript(self.transcript))[number - 1][0]

    def graph(self) -> str:
        """Return an SVG of Black's lead after each move. It shows itself in a notebook."""
        return graph.draw(self)

    def __str__(self) -> str:
        return report.as_text(self)

    def __repr__(self) -> str:
        decided = f", decided at move {move.number}" if (move := self.decisive) else ""
        return f"<Review of {len(self.moves)} moves{decided}>"

    def _repr_html_(self) -> str:
        return report.as_html(self)


def _let_a_win_go(move: ReviewedMove) -> bool:
    return move.loss > 0 and move.best_score > (0 if move.exact else _OPEN_GAME)


def _losing_move(moves: list[ReviewedMove]) -> ReviewedMove | None:
    suspects = []
    for move in reversed(moves):
        if move.loss > 0 and move.best_score >= (0 if move.exact else -_OPEN_GAME):
            suspects.append(move)
        if move.best_score >= 0:
            break
    return max(suspects, key=lambda move: move.loss, default=None)
