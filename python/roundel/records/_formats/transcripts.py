"""Plain text with a game a line."""

from roundel._native import GameRecord, OthelloBoard
from roundel._othello.games import ends_with_pass, final_margin, is_set_up, is_standard
from roundel.records._entries import Losses, NoGamesError
from roundel.records._formats import obf, pgn
from roundel.records._node import GameNode
from roundel.records._tags import ROOT_COMMENT, Tag, fitting_margin, read_number


def read(board: OthelloBoard, tags: list[Tag]) -> GameRecord:
    """Return the record of a game. Only Logistello's lists and PGN without tags have a result."""
    if not tags:
        return GameRecord(board)
    named = dict(tags)
    if named.get("scores"):
        raise NoGamesError(obf.NOT_GAMES)
    if "Result" in named:
        return pgn.read(board, tags)
    return GameRecord(board, result=fitting_margin(read_number(named.get("result", "")), board))


def moves_of(board: OthelloBoard) -> str:
    """Return a transcript that is never empty, and keeps a last pass."""
    transcript = board.to_transcript() or board.root().to_obf() + ";"
    return transcript + "pa" * ends_with_pass(board)


def write(record: GameRecord, losses: Losses) -> str:
    """Return a game as one line."""
    _count_losses(record, losses)
    return moves_of(record.board()) + "\n"


def _count_losses(record: GameRecord, losses: Losses) -> None:
    details = {
        "players": record.black or record.white,
        "events": record.event,
        "dates": record.date,
        "results": record.result not in (None, final_margin(record.board())),
        "headers": record.headers,
    }
    losses.update(name for name, detail in details.items() if detail)


def write_tree(record: GameRecord, root: GameNode, losses: Losses) -> str:
    """Return a game as PGN without tags, for a file whose other games have none."""
    if not (root.children and is_standard(root.board())) or is_set_up(root.board()):
        raise ValueError("it needs tags, which the other games of the file do not have")
    kept = (ROOT_COMMENT, "Result")
    headers = {name: value for name, value in record.headers.items() if name not in kept}
    _count_losses(record.replace(headers=headers), losses)
    return pgn.write_tree(record, root, losses).partition("\n\n")[2]
