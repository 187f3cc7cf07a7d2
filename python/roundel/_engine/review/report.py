"""A review in words and as a table, for terminals and notebooks."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roundel._native import OthelloBoard
from roundel._othello.values import Player
from roundel._support.terminal import format_score, printable
from roundel.svg._markup import escape

if TYPE_CHECKING:
    from roundel._engine.review.result import Review, ReviewedMove

_HEADINGS = ("#", "Player", "Move", "Score", "Lost", "Best", "Exact")
_TEXT_ROW = "{:>2}  {:6}  {:4}  {:>5}  {:>5}  {:4}  {:5}"
_LONGEST_NAME = 60
# Translucent, so that it suits any theme.
_DECISIVE_ROW = ' style="background:rgba(232,69,44,.25);font-weight:bold"'


def verdict(move: ReviewedMove) -> str:
    """Say what a move lost."""
    played = f"{move.player}'s {move.move.notation}"
    if not move.loss:
        return f"{played} was best"
    return f"{played} lost {_discs(move.loss, move.exact)}; {move.best.notation} was best"


def _discs(count: float, exact: bool) -> str:
    return f"{count:.0f} disc{'s' * (count != 1)}" if exact else f"about {count:.1f} discs"


def _summary(review: Review) -> list[str]:
    if not review.moves:
        return [*_forfeit(review), "There are no moves to review."]
    lines = _forfeit(review) or [_result(review)]
    if move := review.decisive:
        lines.append(f"Move {move.number} decided the game: {verdict(move)}.")
    elif not review.forfeited_by:
        lines.append("No single move decided the game.")
    for player, name in zip(Player, (review.black, review.white), strict=True):
        exact = all(move.exact for move in review.moves if move.player is player)
        who = f"{player} ({printable(name[:_LONGEST_NAME])})" if name else player
        lines.append(f"{who} gave away {_discs(review.loss(player), exact)}.")
    return lines


def _forfeit(review: Review) -> list[str]:
    player = review.forfeited_by
    return [f"{player} forfeited the game, so {player.opponent} won."] if player else []


def _result(review: Review) -> str:
    outcome = OthelloBoard.from_transcript(review.transcript).outcome()
    if outcome is None:
        return "The game is unfinished."
    verdict = f"{outcome.winner} won" if outcome.winner else "It was a draw"
    return f"{verdict}: Black {outcome.black}, White {outcome.white}."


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
        rows.append(_TEXT_ROW.format(*_cells(move)) + "  <- decided the game" * (move is decisive))
    legend = "Score is Black's lead after the move, in discs."
    return "\n".join([*map(str.rstrip, rows), "", legend, *_summary(review)])


def as_html(review: Review) -> str:
    """Return the summary, the graph and the table. Text takes the page's own colours."""
    summary = f"<p>{'<br>'.join(map(_html_text, _summary(review)))}</p>"
    if not review.moves:
        return summary
    decisive = review.decisive
    rows = "".join(
        _html_row("td", _cells(move), _DECISIVE_ROW * (move is decisive)) for move in review.moves
    )
    return (
        f'<div class="tex2jax_ignore mathjax_ignore">{summary}'
        '<div style="display:flex;flex-wrap:wrap;gap:16px;align-items:flex-start">'
        f'<div style="max-width:100%;overflow-x:auto">{review.graph()}</div>'
        '<div style="max-height:300px;overflow-y:auto">'
        '<table style="border-collapse:collapse;margin:0;color:inherit;font:inherit">'
        f"<thead>{_html_row('th', _HEADINGS)}</thead><tbody>{rows}</tbody></table>"
        "</div></div></div>"
    )


def _html_text(line: str) -> str:
    # A notebook would typeset whatever stands between two dollar signs in one element.
    return escape(line).replace("$", "<span>$</span>")


def _html_row(tag: str, cells: tuple[str, ...], attributes: str = "") -> str:
    cell = f'<{tag} style="padding:2px 8px;text-align:right">{{}}</{tag}>'
    return f"<tr{attributes}>{''.join(map(cell.format, cells))}</tr>"
