"""Plain text with a game a line."""

from roundel._native import GameRecord, OthelloBoard
from roundel._othello.games import ends_with_pass, final_margin
from roundel.records._entries import Losses, NoGamesError
from roundel.records._tags import Tag, fitting_margin, read_number


def read(board: OthelloBoard, tags: list[Tag]) -> GameRecord:
    """Return the record of a game. Only Logistello's lists have a result."""
    named = dict(tags)
    if named.get("scores"):
        advice = "read_problems and `roundel solve` take it"
        raise NoGamesError(f"it holds problems, not games: {advice}")
    return GameRecord(board, result=fitting_margin(read_number(named.get("result", "")), board))


def moves_of(board: OthelloBoard) -> str:
    """Return a transcript that is never empty, and keeps a last pass."""
    transcript = board.to_transcript() or board.root().to_obf() + ";"
    return transcript + "pa" * ends_with_pass(board)


def write(record: GameRecord, losses: Losses) -> str:
    """Return a game as one line."""
    board = record.board()
    details = {
        "players": record.black or record.white,
        "events": record.event,
        "dates": record.date,
        "results": record.result not in (None, final_margin(board)),
        "headers": record.headers,
    }
    losses.update(name for name, detail in details.items() if detail)
    return moves_of(board) + "\n"
