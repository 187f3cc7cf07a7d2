"""A review in words and as a table, for terminals and notebooks."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from roundel._engine.review.blame import Fault, fault_of
from roundel._othello.games import forfeiter
from roundel._othello.opening_names import opening_name
from roundel._othello.values import Player
from roundel._support.tables import without_mathematics
from roundel._support.terminal import format_score, printable
from roundel.svg._markup import escape

if TYPE_CHECKING:
    from roundel._engine.review.result import Review, ReviewedMove

_HEADINGS = ("#", "Player", "Move", "Score", "Lost", "Best", "Exact")
_TEXT_ROW = "{:>2}  {:6}  {:4}  {:>5}  {:>5}  {:4}  {:5}"
_LONGEST_NAME = 60
_COSTLIEST_SHOWN = 8
# Translucent, so that it suits any theme.
_DECISIVE_ROW = ' style="background:rgba(232,69,44,.25);font-weight:bold"'


def cost(move: ReviewedMove) -> str:
    """Say what a move lost."""
    played = f"{move.player}'s {move.move.notation}"
    if move.loss:
        return f"{played} lost {_discs(move.loss, move.exact)}"
    return f"{played} {_was_best(move)}"


def verdict(move: ReviewedMove) -> str:
    """Say what a move lost, and what was better."""
    return f"{cost(move)}; {move.best.notation} {_was_best(move)}" if move.loss else cost(move)


def remark(move: ReviewedMove, *, is_decisive: bool) -> str:
    """Return the comment on a move."""
    kind = f"{fault.name.title()}: " if (fault := fault_of(move)) else ""
    ending = f" This {decided(move)} the game." if is_decisive else ""
    return f"{kind}{verdict(move)}.{ending}"


def decided(move: ReviewedMove) -> str:
    """Return the verb for a decisive move."""
    return "decided" if move.exact else "probably decided"


def _was_best(move: ReviewedMove) -> str:
    return "was best" if move.exact else "looks best"


def _discs(count: float, exact: bool) -> str:
    return f"{count:.0f} disc{'s' * (count != 1)}" if exact else f"about {count:.1f} discs"


def _summary(review: Review) -> list[str]:
    """Return the verdict on the whole game, in sentences."""
    lines = [f"Opening: {name}."] if (name := opening_name(review._game())) else []
    if loser := forfeiter(review._game()):
        lines.append(f"{loser} forfeited the game, so {loser.opponent} won.")
    if not review.moves:
        return [*lines, "There are no moves to review."]
    if not loser:
        lines += [_result(review), _decision(review)]
    return [*lines, *(_performance(review, player) for player in Player)]


def overview(review: Review) -> list[str]:
    """Return what decided the game, and how accurate each side was."""
    accuracies = (f"{player} {review.summary(player).accuracy:.0%}" for player in Player)
    return [_decision(review), f"Accuracy: {', '.join(accuracies)}."]


def _result(review: Review) -> str:
    outcome = review._game().board().outcome()
    if outcome is None:
        return "The game is unfinished."
    verdict = f"{outcome.winner} won" if outcome.winner else "It was a draw"
    return f"{verdict}: Black {outcome.black}, White {outcome.white}."


def _decision(review: Review) -> str:
    if move := review.decisive:
        return f"Move {move.number} {decided(move)} the game: {verdict(move)}."
    is_proven = all(move.exact for move in review.moves)
    return f"No single move {'decided' if is_proven else 'seems to have decided'} the game."


def _performance(review: Review, player: Player) -> str:
    name = review.black if player is Player.BLACK else review.white
    who = f"{player} ({printable(name[:_LONGEST_NAME])})" if name else player
    exact = all(move.exact for move in review.moves if move.player is player)
    played = review.summary(player)
    counts = played.blunders, played.mistakes, played.inaccuracies
    faults = (_counted(count, fault) for count, fault in zip(counts, Fault, strict=True) if count)
    details = ", ".join([f"Accuracy {played.accuracy:.0%}", *faults])
    return f"{who} gave away {_discs(played.loss, exact)}. {details}."


def _counted(count: int, fault: Fault) -> str:
    noun = fault.name.lower()
    return f"1 {noun}" if count == 1 else f"{count} {noun.replace('y', 'ie')}s"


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


def as_text(review: Review) -> str:
    """Return the table, then the summary, which so stays on the screen."""
    if not review.moves:
        return "\n".join(_summary(review))
    decisive = review.decisive
    rows = [_TEXT_ROW.format(*_HEADINGS)]
    for move in review.moves:
        note = f"  <- {decided(move)} the game" if move is decisive else ""
        rows.append(_TEXT_ROW.format(*_cells(move)) + note)
    legend = "Score is Black's lead after the move, in discs."
    return "\n".join([*map(str.rstrip, rows), "", legend, *_summary(review)])


def as_html(review: Review) -> str:
    """Return the summary, the graph, the costliest moves, and all the moves to unfold."""
    words = f"<p>{'<br>'.join(map(_html_text, _summary(review)))}</p>"
    if not review.moves:
        return words
    decisive = review.decisive
    by_cost = sorted(review.moves, key=lambda move: (move is not decisive, -move.loss))
    costliest = [move for move in review.moves if move.loss and move in by_cost[:_COSTLIEST_SHOWN]]
    return without_mathematics(
        f'{words}<div style="display:flex;flex-wrap:wrap;gap:16px;align-items:flex-start">'
        f'<div style="max-width:100%;overflow-x:auto">{review.graph()}</div>'
        f"{_html_table(costliest, decisive) if costliest else ''}</div>"
        f'<details><summary style="cursor:pointer">All {len(review.moves)} moves</summary>'
        f"{_html_table(review.moves, decisive)}</details>"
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
