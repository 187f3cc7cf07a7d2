"""What the study board shows beside its picture, as plain data for study.js."""

from typing import Any

from roundel._engine.review import graph, report
from roundel._engine.review.blame import fault_of
from roundel._engine.review.result import Review
from roundel._engine.search import Analysis
from roundel._native import OthelloBoard
from roundel._othello.games import is_standard
from roundel._support.terminal import format_score
from roundel.notebook._board import sendable
from roundel.records import GameNode, GameTree
from roundel.records._movetext import in_reading_order
from roundel.study import Database

_GRAPH_WIDTH, _GRAPH_HEIGHT = 400, 190
_LONGEST_LINE = 8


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
            "comment": sendable(node.comment or ""),
        }

    items = in_reading_order(tree.root)
    return [item if isinstance(item, str) else describe(item) for item in items]


def verdicts(review: Review, nodes: list[GameNode]) -> dict[str, Any]:
    """Return the graph, and a mark and a sentence for each of the nodes that were reviewed."""
    decisive = review.decisive
    return {
        "graph": str(graph.draw(review.moves, review.decisive, _GRAPH_WIDTH, _GRAPH_HEIGHT)),
        "summary": report.overview(review._game(), review.moves),
        "moves": [
            {
                "id": node_id(node),
                "mark": fault.mark if (fault := fault_of(move)) else "",
                "remark": report.remark(move, is_decisive=move is decisive),
            }
            for move, node in zip(review.moves, nodes, strict=True)
        ],
    }


def best_line(board: OthelloBoard, best: Analysis) -> dict[str, str]:
    """Return the engine's view of a position."""
    leader = board.current_player if best.score > 0 else board.current_player.opponent
    lead = format_score(abs(best.score), best.exact)
    if best.exact:
        score = f"{leader} wins by {lead[1:]}" if best.score else "A draw"
    else:
        score = f"{leader} {lead}" if float(lead) else "Even"
    return {
        "score": score,
        "line": " ".join(move.notation for move in best.line[:_LONGEST_LINE]),
        "effort": "proven" if best.exact else f"estimate, depth {best.depth}",
    }


def database_rows(database: Database | None, board: OthelloBoard) -> list[dict[str, Any]] | None:
    """Return the moves that were played here, with Black's wins, the draws and White's wins."""
    if database is None or not is_standard(board):
        return None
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
