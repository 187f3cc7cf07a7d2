"""Othello PGN: tags as in chess, and then numbered moves, Black's first."""

import re
from functools import lru_cache

from roundel._native import GameRecord, OthelloBoard
from roundel._othello.games import is_set_up, is_standard, played_moves
from roundel._othello.values import Player
from roundel.records import _movetext
from roundel.records._entries import Losses
from roundel.records._tags import ROOT_COMMENT, PercentEscape, Result, Tag, Vocabulary, read_number
from roundel.records._tree import GameTree

_TEXT = PercentEscape("\r\n\0")
_STRUCTURE = ("FEN", "SetUp", "Margin")
_USUAL_RULES = ("", "?", "xot", "othello", "reversi", "standard", "normal", "from position")

_DISCS = re.compile(r"(\d{1,2}) ?[-:\u2013] ?(\d{1,2})")
_ENDING = re.compile(r"(\d{1,2}-\d{1,2}|1/2-1/2|\*)\Z")


# A large file has the same few results again and again.
@lru_cache
def read_result(text: str) -> Result:
    """Read the discs of both sides, Black's first, or a margin with its sign."""
    text = text.strip()
    if text in ("", "*", "?"):
        return Result(None)
    if text == "1/2-1/2":
        return Result(0)
    if discs := _DISCS.fullmatch(text):
        black, white = map(int, discs.groups())
        # "1-0" names a winner, and no margin.
        if 1 < black + white <= 64:
            return Result(black - white, is_discs=True)
    margin = read_number(text) if text[0] in "+-" else None
    return Result(margin, says_more=margin is None)


def _is_variant(name: str, value: str) -> bool:
    if name.lower() in ("size", "boardsize"):
        return value.strip() not in ("8", "8x8")
    return name == "Variant" and value.strip().lower() not in _USUAL_RULES


def _fits(name: str, value: str) -> bool:
    is_free = name not in _STRUCTURE and not _is_variant(name, value)
    return is_free and bool(re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII))


_VOCABULARY = Vocabulary(
    {"Event": "event", "Date": "date", "Black": "black", "White": "white"},
    "Result",
    read_result,
    _fits,
)


def read(board: OthelloBoard, tags: list[Tag]) -> GameRecord:
    """Return the record of a game."""
    named = dict(tags)
    margin = read_number(named["Margin"]) if "Margin" in named else None
    # Beside a result that says anything else, the margin is only a header.
    if margin is not None and named.get("Result", "*") in ("*", _winner(margin)):
        others = (tag for tag in tags if tag[0] not in ("Result", "Margin"))
        tags = [("Result", f"{margin:+}"), *others]
    return _VOCABULARY.record(board, _TEXT.unescape_tags(tags))


def _to_fen(board: OthelloBoard) -> str:
    ranks = "/".join("".join("-pP"[disc] for disc in row) for row in reversed(board.to_rows()))
    ranks = re.sub("-+", lambda run: str(len(run[0])), ranks)
    return f"{ranks} {'b' if board.current_player is Player.BLACK else 'w'} - - 0 1"


def write(record: GameRecord, _losses: Losses) -> str:
    """Return a game's tags and moves."""
    return _game(record, _numbered(record.board()))


def write_tree(tree: GameTree, _losses: Losses) -> str:
    """Return a game's tags, and its moves with all their annotations."""
    record = tree.record()
    headers = record.headers
    # The comment on the whole game comes before the first move.
    if tree.root.comment:
        del headers[ROOT_COMMENT]
    return _game(record.replace(headers=headers), _movetext.write(tree.root))


def _game(record: GameRecord, moves: str) -> str:
    board = record.board()
    tags = list(_VOCABULARY.tags(record, _write_result(record.result, board)))
    result = dict(tags)["Result"]
    if read_result(result).margin != record.result:
        tags.append(("Margin", f"{record.result:+}"))
    if (board.rows, board.cols) != (8, 8):
        tags.append(("BoardSize", f"{board.rows}x{board.cols}"))
    if board.fewest_wins:
        tags.append(("Variant", "anti"))
    if is_set_up(board):
        tags += [("SetUp", "1"), ("FEN", _to_fen(board.root()))]
    escaped = ((name, re.sub(r'(["\\])', r"\\\1", _TEXT.escape(value))) for name, value in tags)
    head = "".join(f'[{name} "{value}"]\n' for name, value in escaped)
    ending = result if _ENDING.match(result) else "*"
    return f"{head}\n{moves}{' ' * bool(moves)}{ending}\n\n"


def _write_result(margin: float | None, board: OthelloBoard) -> str:
    """Return the discs of both sides if the margin can be put that way, or else who won."""
    if margin is None:
        return "*"
    if is_standard(board):
        outcome = board.outcome()
        if outcome and outcome.black - outcome.white == margin != outcome.margin:
            return f"{outcome.black}-{outcome.white}"
        if margin % 2 == 0 and abs(margin) <= 64:
            return f"{32 + margin // 2}-{32 - margin // 2}"
    return _winner(margin)


def _winner(margin: float) -> str:
    return "1-0" if margin > 0 else "0-1" if margin else "1/2-1/2"


def _numbered(board: OthelloBoard) -> str:
    """Return the moves in numbered pairs, with passes as PlayOK writes them."""
    names = ["--" if move.is_pass else move.notation for move in played_moves(board)]
    pairs = [f"{at // 2 + 1}. {' '.join(names[at : at + 2])}" for at in range(0, len(names), 2)]
    return "\n".join(" ".join(pairs[at : at + 7]) for at in range(0, len(pairs), 7))
