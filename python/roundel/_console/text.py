"""What the console says. With `OthelloView`, this is its view: it only makes strings."""

import re

from roundel._engine.search import Analysis
from roundel._native import OthelloBoard, OthelloMove
from roundel._othello.values import OthelloView, Player
from roundel._support.terminal import format_score, printable

HELP = """\
move (r, c)    place a disc on row r and column c; "move d3" or just "d3" works too
move pass      pass, when you have no disc to place
undo [n]       take back the last move, or the last n
showBoard      show the board again
showValue      show Black's discs minus White's
showHistory    show the moves so far, the latest first
hint           ask the engine for a move
save FILE      put the game into a file: .txt, .ggf, .sgf, .pgn, .csv or .wtb
load FILE [n]  go on from the game in a file, or from its game number n
help           show this list
quit           leave the game"""


def welcome(board: OthelloBoard) -> str:
    """Return the first line, whose example is the first possible move of a game on this board."""
    example = OthelloBoard((board.rows, board.cols)).get_possible_moves()[0]
    rule = "The fewest discs win. " if board.fewest_wins else ""
    return f"{rule}Type a move such as {example} or {example.notation}, or type help."


def turn(view: OthelloView) -> str:
    """Return the board, with the possible moves or else the game and its final score."""
    if moves := view.board.get_possible_moves():
        return f"\n{view}\nPossible moves: {' '.join(map(str, moves))}"
    # Scripts look for the score on the last line.
    return f"{_transcript(view.board)}\n\n{view}\n{_score(view.board)}"


def under_the_board(board: OthelloBoard) -> str:
    """Return what a terminal shows under its picture: the counts, the last move and the next."""
    if board.is_finished():
        return f"{_score(board)}\n{_transcript(board)}"
    lines, player = [_counts(board)], board.current_player
    if last := board.last_move:
        lines.append(f"Last move: {player.opponent}, {_side_by_side(last)}")
    moves = ", ".join(map(_side_by_side, board.get_possible_moves()))
    return "\n".join([*lines, f"{player} to move: {moves}"])


def _transcript(board: OthelloBoard) -> str:
    return f"Transcript: {board.to_transcript()}"


def _side_by_side(move: OthelloMove) -> str:
    return "pass" if move.is_pass else f"{move.notation} {move}"


def _counts(board: OthelloBoard) -> str:
    return ", ".join(f"{player} {board.count(player)}" for player in Player)


def _score(board: OthelloBoard) -> str:
    outcome = board.outcome()
    verdict = f"{outcome.winner} wins" if outcome and outcome.winner else "It is a draw"
    return f"Final score: {_counts(board)}. {verdict}."


def history(board: OthelloBoard) -> str:
    """Return a line for each move, the latest first."""
    player, lines = board.current_player, []
    for move in reversed(board.get_move_history()):
        player = player.opponent
        lines.append(f"{player}: {move}")
    return "\n".join(lines) or "No moves have been played."


def played(player: Player, move: OthelloMove) -> str:
    """Return the announcement of a bot's move."""
    return f"{player} passes." if move.is_pass else f"{player} plays {_both_names(move)}."


def hint(analysis: Analysis) -> str:
    """Return the engine's advice."""
    score = format_score(analysis.score, analysis.exact)
    outlook = f"Best play ends at {score}" if analysis.exact else f"Expect about {score}"
    return f"Hint: {_both_names(analysis.line[0])}. {outlook} discs for you."


def _both_names(move: OthelloMove) -> str:
    return "pass" if move.is_pass else f"{move}, or {move.notation}"


def in_notation_of(typed: str, message: str) -> str:
    """Return `message` with its squares as rows and columns, unless one was typed like "d3"."""
    if any(map(str.isalpha, typed)) and not OthelloMove(typed).is_pass:
        return message
    return re.sub(r"\b[a-p]\d+\b", lambda square: str(OthelloMove(square[0])), message)


def refusal(reason: str) -> str:
    """Return the one sentence that a bad line gets."""
    return f"Sorry, {printable(reason)}{'' if reason.endswith(('.', '?')) else '.'}"
