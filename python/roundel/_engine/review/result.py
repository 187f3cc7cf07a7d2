"""What a review found."""

from dataclasses import dataclass, field

from roundel._engine.review import annotate, blame, graph, picture, report
from roundel._engine.review.move import ReviewedMove
from roundel._engine.review.summary import PlayerSummary, summarize, total_loss
from roundel._native import GameRecord, OthelloBoard
from roundel._othello.games import as_record, placements
from roundel._othello.names import no_such_player, sides_of
from roundel._othello.values import Player
from roundel._support.checks import check_integer
from roundel.records import GameTree
from roundel.svg._markup import DEFAULT_SIZE, check_size


@dataclass(frozen=True)
class Review:
    """The verdict on a game. Print it for a table; a notebook shows a graph too.

    `moves` has a `ReviewedMove` for each placed disc. `black` and `white` are the players' names,
    if the game came with them, and `record` is the game with all its details.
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

        It is the last move made with a better outcome in hand than its player got. Estimates drift,
        so among them it is the costliest fault from there on while the game was still open. No move
        decides a forfeit.
        """
        return blame.decisive_move_of(self._game(), self.moves)

    def loss(self, player: Player) -> float:
        """Return the discs that a player gave away in the whole game."""
        return total_loss(self.moves, _check_side(player))

    def summary(self, player: Player | str) -> PlayerSummary:
        """Return the accuracy and the faults of a side, or of the player of this name."""
        side = self.side(player) if isinstance(player, str) else _check_side(player)
        return summarize(self._game(), self.moves, side)

    def side(self, name: str) -> Player:
        """Return the side that the player of this name had."""
        if not isinstance(name, str):
            raise TypeError(f"name must be a str, not {type(name).__name__}")
        sides = sides_of(name, self.black, self.white) or sides_of(name, "Black", "White")
        if len(sides) > 1:
            raise ValueError(f"{name!r} played both sides: give Player.BLACK or Player.WHITE")
        if not sides:
            raise no_such_player(name, (self.black, self.white))
        return sides[0]

    def board_before(self, number: int) -> OthelloBoard:
        """Return a new board on which the move with this number is about to be played."""
        number = check_integer("number", number, 1, len(self.moves))
        return placements(self._game().board())[number - 1][0]

    def picture(self, number: int, *, size: int = DEFAULT_SIZE) -> str:
        """Return an SVG of the board before a move, with its score and that of a better move."""
        board = self.board_before(number)
        return picture.draw(
            self.moves[number - 1], board, (self.black, self.white), check_size(size)
        )

    def graph(self) -> str:
        """Return an SVG of Black's lead after each move. It shows itself in a notebook."""
        return graph.draw(self.moves, self.decisive)

    def to_tree(self) -> GameTree:
        """Return the game with its scores, and a comment and a better line for each fault."""
        tree = GameTree(self._game())
        annotate.add_to_tree(self.moves, self.decisive, tree)
        return tree

    def __str__(self) -> str:
        return report.as_text(self._game(), self.moves)

    def __repr__(self) -> str:
        verdict = ""
        if move := self.decisive:
            verdict = f", {'' if move.exact else 'probably '}decided at move {move.number}"
        return f"<Review of {len(self.moves)} moves{verdict}>"

    def _repr_html_(self) -> str:
        return report.as_html(self._game(), self.moves)

    def _game(self) -> GameRecord:
        """Return the record, which a review from the first release lacks."""
        return self.record or as_record(self.transcript).replace(black=self.black, white=self.white)


def _check_side(player: Player) -> Player:
    return Player(check_integer("player", player, Player.WHITE, Player.BLACK))
