"""A review in words and as a table, for terminals and notebooks."""

import re
from collections.abc import Iterable, Sequence
from functools import partial

from roundel._engine.review import graph
from roundel._engine.review.blame import decisive_move_of, fault_of
from roundel._engine.review.move import ReviewedMove, decided, discs, verdict
from roundel._engine.review.summary import accuracy_and_faults, summarize
from roundel._native import GameRecord
from roundel._othello.games import forfeiter, is_standard
from roundel._othello.opening_names import opening_name
from roundel._othello.values import Player
from roundel._support.terminal import format_score, printable, without_mathematics
from roundel.svg._markup import data_url, escape

_HEADINGS = ("#", "Player", "Move", "Score", "Lost", "Best", "Exact")
_TEXT_ROW = "{:>{digits}}  {:6}  {:4}  {:>5}  {:>5}  {:4}  {:5}"
_LONGEST_NAME = 60
_COSTLIEST_SHOWN = 8
# Translucent, so that it suits any theme.
_DECISIVE_ROW = ' style="background:rgba(232,69,44,.25);font-weight:bold"'
# What `remark` says of a move that lost discs.
REMARK = re.compile(
    r"\n?((Blunder|Mistake|Inaccuracy): )?(Black|White)'s [a-p]\d+ lost (about )?[\d.]+ discs?; "
    r"(?P<best>[a-p]\d+) (was|looks) best\.( This (probably )?decided the game\.)?"
)


def remark(move: ReviewedMove, *, is_decisive: bool) -> str:
    """Return the comment on a move."""
    kind = f"{fault.name.title()}: " if (fault := fault_of(move)) else ""
    ending = f" This {decided(move)} the game." if is_decisive else ""
    return f"{kind}{verdict(move)}.{ending}"


def _summary(game: GameRecord, moves: Sequence[ReviewedMove]) -> list[str]:
    """Return the verdict on the whole game, in sentences."""
    name = is_standard(game.board()) and opening_name(game)
    lines = [f"Opening: {name}."] if name else []
    if given := sum(move.given for move in moves):
        lines.append(f"The opening was given, up to move {given}, and is not judged.")
    if loser := forfeiter(game):
        lines.append(f"{loser} forfeited the game, so {loser.opponent} won.")
    if not moves:
        return [*lines, "There are no moves to review."]
    if not loser:
        lines += [_result(game), _decision(game, moves)]
    return [*lines, *(_performance(game, moves, player) for player in Player)]


def overview(game: GameRecord, moves: Sequence[ReviewedMove]) -> list[str]:
    """Return what decided the game, and how accurate each side was."""
    accuracies = (f"{player} {summarize(game, moves, player).accuracy:.0%}" for player in Player)
    return [_decision(game, moves), f"Accuracy: {', '.join(accuracies)}."]


def _result(game: GameRecord) -> str:
    outcome = game.board().outcome()
    if outcome is None:
        return "The game is unfinished."
    verdict = f"{outcome.winner} won" if outcome.winner else "It was a draw"
    if outcome.winner and game.board().fewest_wins:
        verdict += " with fewer discs"
    return f"{verdict}: Black {outcome.black}, White {outcome.white}."


def _decision(game: GameRecord, moves: Sequence[ReviewedMove]) -> str:
    if move := decisive_move_of(game, moves):
        return f"Move {move.number} {decided(move)} the game: {verdict(move)}."
    is_proven = all(move.exact for move in moves)
    return f"No single move {'decided' if is_proven else 'seems to have decided'} the game."


def _performance(game: GameRecord, moves: Sequence[ReviewedMove], player: Player) -> str:
    name = game.black if player is Player.BLACK else game.white
    who = f"{player} ({printable(name[:_LONGEST_NAME])})" if name else player
    exact = all(move.exact for move in moves if move.player is player)
    played = summarize(game, moves, player)
    return f"{who} gave away {discs(played.loss, exact)}. {accuracy_and_faults(played)}."


def _cells(move: ReviewedMove) -> tuple[str, ...]:
    lost = format_score(move.loss, move.exact).lstrip("+") if move.loss else ""
    return (
        str(move.number),
        str(move.player),
        move.move.notation,
        format_score(move.player * move.score, move.exact),
        lost,
        move.best.notation if move.loss else "",
        "yes" if move.exact else "",
    )


def as_text(game: GameRecord, moves: Sequence[ReviewedMove]) -> str:
    """Return the table, then the summary, which so stays on the screen."""
    if not moves:
        return "\n".join(_summary(game, moves))
    decisive = decisive_move_of(game, moves)
    row = partial(_TEXT_ROW.format, digits=max(2, len(str(len(moves)))))
    rows = [row(*_HEADINGS)]
    for move in moves:
        note = f"  <- {decided(move)} the game" if move is decisive else ""
        rows.append(row(*_cells(move)) + note)
    legend = "Score is Black's lead after the move, in discs."
    return "\n".join([*map(str.rstrip, rows), "", legend, *_summary(game, moves)])


def as_html(game: GameRecord, moves: Sequence[ReviewedMove]) -> str:
    """Return the summary, the graph, the costliest moves, and all the moves to unfold."""
    words = f"<p>{'<br>'.join(map(_html_text, _summary(game, moves)))}</p>"
    if not moves:
        return words
    decisive = decisive_move_of(game, moves)
    by_cost = sorted(moves, key=lambda move: (move is not decisive, -move.loss))
    costliest = [move for move in moves if move.loss and move in by_cost[:_COSTLIEST_SHOWN]]
    # A notebook that is not trusted shows an <img>, but only the words of an <svg>.
    picture = data_url(graph.draw(moves, decisive))
    return without_mathematics(
        f'{words}<div style="display:flex;flex-wrap:wrap;gap:16px;align-items:flex-start">'
        f'<img alt="{graph.TITLE}" src="{picture}" style="max-width:100%">'
        f"{_html_table(costliest, decisive) if costliest else ''}</div>"
        f'<details><summary style="cursor:pointer">All {len(moves)} moves</summary>'
        f"{_html_table(moves, decisive)}</details>"
    )


def _html_text(line: str) -> str:
    # A notebook would typeset whatever stands between two dollar signs in one element.
    return escape(line).replace("$", "<span>$</span>")


def _html_table(moves: Iterable[ReviewedMove], decisive: ReviewedMove | None) -> str:
    rows = (_html_row("td", _cells(move), _DECISIVE_ROW * (move is decisive)) for move in moves)
    return (
        '<table style="border-collapse:collapse;margin:0;color:inherit;font:inherit">'
        f"<thead>{_html_row('th', _HEADINGS)}</thead><tbody>{''.join(rows)}</tbody></table>"
    )


def _html_row(tag: str, cells: tuple[str, ...], attributes: str = "") -> str:
    cell = f'<{tag} style="padding:2px 8px;text-align:right">{{}}</{tag}>'
    return f"<tr{attributes}>{''.join(map(cell.format, cells))}</tr>"
