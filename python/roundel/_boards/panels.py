"""What the study board shows beside its picture, as plain data for study.js."""

from collections.abc import Iterable, Sequence
from functools import cache, partial
from itertools import islice
from typing import Any

from roundel._boards.files import Listing
from roundel._engine.book import standard_moves
from roundel._engine.review import Review, report
from roundel._engine.review.verdict import ReviewedMove, fault_of
from roundel._engine.search import Analysis
from roundel._native import GameRecord, OthelloBoard, OthelloMove
from roundel._othello.games import as_record, is_standard
from roundel._othello.values import Player
from roundel._support.terminal import format_score
from roundel.records import GameNode, GameTree
from roundel.records._node import in_reading_order
from roundel.study import Database

_GRAPH_WIDTH, _GRAPH_HEIGHT = 460, 150
_LONGEST_LINE = 8
# The lists of the database's games and of a file's show at most so many.
_LISTED_GAMES, _OFFERED_GAMES = 100, 1000


def node_id(node: GameNode) -> str:
    """Return the page's name for a node."""
    return str(id(node))


def move_list(tree: GameTree) -> list[dict[str, Any] | str]:
    """Return the nodes in the order of reading, with parentheses around each variation."""
    numbers: dict[GameNode | None, int] = {None: 0}

    def describe(node: GameNode) -> dict[str, Any]:
        is_disc = bool(node.move and not node.move.is_pass)
        numbers[node] = numbers[node.parent] + is_disc
        return {
            "id": node_id(node),
            "number": numbers[node] if is_disc else "",
            "name": node.move.notation if node.move else "Start",
            "side": str(node._player).lower() if is_disc else "",
            "mark": node.mark or "",
            "before": node.starting_comment or "",
            "comment": node.comment or "",
        }

    items = in_reading_order(tree.root)
    return [item if isinstance(item, str) else describe(item) for item in items]


def verdicts(review: Review, nodes: list[GameNode]) -> dict[str, Any]:
    """Return the graph, and a mark and a sentence for each of the nodes that were reviewed."""
    decisive = review.decisive
    return {
        "graph": str(report.graph(review.moves, review.decisive, _GRAPH_WIDTH, _GRAPH_HEIGHT)),
        "summary": report.overview(review),
        "moves": [
            {
                "id": node_id(node),
                "mark": fault.mark if (fault := fault_of(move)) else "",
                "remark": report.remark(move, is_decisive=move is decisive),
                "isDecisive": move is decisive,
            }
            for move, node in zip(review.moves, nodes, strict=True)
        ],
    }


def best_line(board: OthelloBoard, best: Analysis) -> dict[str, str]:
    """Return the engine's view of a position."""
    effort = "proven" if best.exact else f"estimate, depth {best.depth}"
    if standard_moves(board):
        effort = "book"
    return _outlook(board.current_player, best.score, best.exact, best.line) | {"effort": effort}


def reviewed_line(move: ReviewedMove) -> dict[str, str]:
    """Return the review's view of the position before a move, in the form of `best_line`."""
    return _outlook(move.player, move.best_score, move.exact, move.line) | {"effort": "review"}


def _outlook(
    player: Player, score: float, exact: bool, line: Sequence[OthelloMove]
) -> dict[str, str]:
    leader, lead = player if score > 0 else player.opponent, format_score(abs(score), exact)
    if exact:
        words = f"{leader} wins by {lead[1:]}" if score else "A draw"
    else:
        words = f"{leader} {lead}" if float(lead) else "Even"
    moves = " ".join(move.notation for move in line[:_LONGEST_LINE])
    return {"score": words, "line": f"Best play: {moves}"}


def game_row(game: GameRecord) -> list[str]:
    """Return the players, the result from Black's side, and the date and event."""
    players = f"{game.black or 'Black'} \u2013 {game.white or 'White'}"
    result = "" if game.result is None else f"{game.result:+g}" if game.result else "0"
    details = ", ".join(filter(None, [game.date, game.event])) or game.board().to_transcript()
    return [players, result, details]


class Offer:
    """The list of a file's games. Each row is made once, as a search goes through all of them."""

    def __init__(self, games: Listing) -> None:
        self.games, self._count = games, len(games)
        self._row = cache(lambda index: [index, *game_row(as_record(games[index]))])
        self._words = cache(lambda index: " ".join(self._row(index)[1::2]).casefold())

    def prepared(self) -> "Offer":
        """Make every row now, so that the first search need not."""
        for index in range(self._count):
            self._words(index)
        return self

    def panel(self, wanted: str) -> dict[str, Any] | None:
        """Return the first rows that have every wanted word. A lone game needs no list."""
        if self._count < 2:
            return None
        fitting: Iterable[int] = range(self._count)
        for word in wanted.casefold().split():
            fitting = filter(partial(self._has, word), fitting)
        shown = list(map(self._row, islice(fitting, _OFFERED_GAMES)))
        title = f"{len(shown):,} of " * (len(shown) < self._count) + f"{self._count:,} games"
        return {"title": title, "rows": shown}

    def _has(self, word: str, index: int) -> bool:
        return word in self._words(index)


class Explorer:
    """Looks the position on show up in a database, once however often it is drawn."""

    def __init__(self, database: Database | None) -> None:
        self._database = database
        self._board: OthelloBoard | None = None
        self._games: Sequence[GameRecord] = ()
        self._panels: dict[str, Any] = {}

    def panels(self, board: OthelloBoard) -> dict[str, Any]:
        """Return the moves that were played here, and the last games that came here."""
        if self._database is None or not is_standard(board):
            self._board, self._games = None, ()
            return {"played": None, "reached": None}
        if board != self._board:
            count, self._games = self._database._last_games(board, None, _LISTED_GAMES)
            played, reached = _played(self._database, board), _reached(count, self._games)
            self._board, self._panels = board, {"played": played, "reached": reached}
        return self._panels

    def game(self, index: int) -> GameRecord | None:
        """Return one of the games that were last listed."""
        return self._games[index] if 0 <= index < len(self._games) else None


def _reached(count: int, games: Sequence[GameRecord]) -> dict[str, Any] | None:
    if not count:
        return None
    title = f"{count:,} game{'s' * (count != 1)} reached this position"
    rows = [[index, *game_row(game)] for index, game in enumerate(games)]
    return {"title": title + f" (the last {len(games)})" * (count > len(games)), "rows": rows[::-1]}


def _played(database: Database, board: OthelloBoard) -> list[dict[str, Any]]:
    """Return each move with Black's wins, the draws and White's wins."""
    return [
        {
            "index": row.move.index,
            "name": row.move.notation,
            "games": f"{row.games:,}",
            "results": [row.wins, row.draws, row.losses][:: board.current_player],
            "margin": "" if row.margin is None else format_score(row.margin, exact=False),
        }
        for row in database.moves(board)
    ]
