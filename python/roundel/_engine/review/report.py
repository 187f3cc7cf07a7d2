"""Showing a review: in words, as a table or a graph, on a board, on paper, and in a game's tree."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from roundel import svg
from roundel._engine.review.verdict import (
    LONGEST_ESTIMATED_LINE,
    Fault,
    ReviewedMove,
    accuracy_and_faults,
    cost,
    decided,
    discs,
    fault_of,
    verdict,
)
from roundel._native import GameRecord, OthelloBoard
from roundel._othello.games import forfeiter, is_standard
from roundel._othello.names import opening_name
from roundel._othello.values import Player
from roundel._support.pages import element, figures, page
from roundel._support.terminal import format_score, printable, without_mathematics
from roundel.records import GameNode, GameTree
from roundel.svg import _drawing, _print
from roundel.svg._drawing import (
    FAINT_INK,
    GREEN,
    INK,
    baseline,
    data_url,
    document,
    escape,
    paper,
    text,
)

if TYPE_CHECKING:
    from roundel._engine.review import Review

_HEADINGS = ("#", "Player", "Move", "Score", "Lost", "Best", "Exact")
_TEXT_ROW = "{:>{digits}}  {:6}  {:4}  {:>5}  {:>5}  {:4}  {:5}"
_LONGEST_NAME = 60
_COSTLIEST_SHOWN = 8
# Translucent, so that it suits any theme.
_DECISIVE_ROW = ' style="background:rgba(232,69,44,.25);font-weight:bold"'
# What `add_to_tree` says of a move that lost discs. Earlier releases left out the number.
_REMARK = re.compile(
    r"\n?(Move \d+\. )?((Blunder|Mistake|Inaccuracy): )?"
    r"(Black|White)'s [a-p]\d+ lost (about )?[\d.]+ discs?; "
    r"(?P<best>[a-p]\d+) (was|looks) best\.( This (probably )?decided the game\.)?"
)

_LEFT, _TOP = 44, 30
_RIGHT_MARGIN, _BOTTOM_MARGIN = 14, 30
_LETTER_WIDTH = 6
_GRAPH_TITLE = "Black's lead after each move, in discs"
_PRINTED_GRAPH = 400, 220


class _Colours(NamedTuple):
    """Those of a graph. `proven` is the field under exact scores."""

    field: str
    proven: str
    rule: str
    mark: str
    on_mark: str


_ON_SCREEN = _Colours(GREEN, "#27744c", "#5ba57e", "#ffb020", INK)
_ON_PAPER = _Colours("#d4d4d4", "#bdbdbd", "#999", "#666", "#fff")


def remark(move: ReviewedMove, *, is_decisive: bool) -> str:
    """Return the comment on a move."""
    kind = f"{fault.name.title()}: " if (fault := fault_of(move)) else ""
    ending = f" This {decided(move)} the game." if is_decisive else ""
    return f"{kind}{verdict(move)}.{ending}"


def _summary(review: Review) -> list[str]:
    """Return the verdict on the whole game, in sentences."""
    game, moves = review._game(), review.moves
    name = is_standard(game.board()) and opening_name(game)
    lines = [f"Opening: {name}."] if name else []
    if given := sum(move.given for move in moves):
        lines.append(f"The opening was given, up to move {given}, and is not judged.")
    if loser := forfeiter(game):
        lines.append(f"{loser} forfeited the game, so {loser.opponent} won.")
    if not moves:
        return [*lines, "There are no moves to review."]
    if not loser:
        lines += [_result(game), _decision(review)]
    return [*lines, *(_performance(review, player) for player in Player)]


def overview(review: Review) -> list[str]:
    """Return what decided the game, and how accurate each side was."""
    accuracies = (f"{player} {review.summary(player).accuracy:.0%}" for player in Player)
    return [_decision(review), f"Accuracy: {', '.join(accuracies)}."]


def _result(game: GameRecord) -> str:
    outcome = game.board().outcome()
    # After a resignation or a loss on time, the discs do not tell the result.
    differs = game.result is not None and (outcome is None or game.result != outcome.margin)
    recorded = f" Recorded result: {_print.result(game)}." * differs
    if outcome is None:
        return f"The game is unfinished.{recorded}"
    result = f"{outcome.winner} won" if outcome.winner else "It was a draw"
    if outcome.winner and game.board().fewest_wins:
        result += " with fewer discs"
    return f"{result}: Black {outcome.black}, White {outcome.white}.{recorded}"


def _decision(review: Review) -> str:
    if move := review.decisive:
        return f"Move {move.number} {decided(move)} the game: {verdict(move)}."
    is_proven = all(move.exact for move in review.moves)
    return f"No single move {'decided' if is_proven else 'seems to have decided'} the game."


def _performance(review: Review, player: Player) -> str:
    game = review._game()
    name = game.black if player is Player.BLACK else game.white
    who = f"{player} ({printable(name[:_LONGEST_NAME])})" if name else player
    exact = all(move.exact for move in review.moves if move.player is player)
    played = review.summary(player)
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


def as_text(review: Review) -> str:
    """Return the table and the summary. The summary is last, so that it stays on the screen."""
    moves, decisive = review.moves, review.decisive
    if not moves:
        return "\n".join(_summary(review))
    row = partial(_TEXT_ROW.format, digits=max(2, len(str(len(moves)))))
    rows = [row(*_HEADINGS)]
    for move in moves:
        note = f"  <- {decided(move)} the game" if move is decisive else ""
        rows.append(row(*_cells(move)) + note)
    legend = "Score is Black's lead after the move, in discs."
    return "\n".join([*map(str.rstrip, rows), "", legend, *_summary(review)])


def as_html(review: Review) -> str:
    """Return the summary, the graph, the costliest moves, and all the moves to unfold."""
    moves, decisive = review.moves, review.decisive
    words = f"<p>{'<br>'.join(map(_html_text, _summary(review)))}</p>"
    if not moves:
        return words
    by_cost = sorted(moves, key=lambda move: (move is not decisive, -move.loss))
    costliest = [move for move in moves if move.loss and move in by_cost[:_COSTLIEST_SHOWN]]
    # A notebook that is not trusted shows an <img>, but only the words of an <svg>.
    image = data_url(graph(moves, decisive))
    return without_mathematics(
        f'{words}<div style="display:flex;flex-wrap:wrap;gap:16px;align-items:flex-start">'
        f'<img alt="{_GRAPH_TITLE}" src="{image}" style="max-width:100%">'
        f"{_html_table(costliest, decisive) if costliest else ''}</div>"
        f'<details><summary style="cursor:pointer">All {len(moves)} moves</summary>'
        f"{_html_table(moves, decisive)}</details>"
    )


def as_page(reviews: Sequence[Review]) -> str:
    """Return a page to print, on which each review begins a sheet."""
    title = _players(reviews[0]) if len(reviews) == 1 else f"Reviews of {len(reviews):,} games"
    return page(title, map(_sheet, reviews))


def _players(review: Review) -> str:
    return " against ".join(_drawing.check_names((review.black, review.white)))


def _sheet(review: Review) -> str:
    game, decisive = review._game(), review.decisive
    words = "".join(element("p", line) for line in _summary(review))
    parts = [
        element("h1", _players(review)),
        element("p", ", ".join(filter(None, [game.event, game.date]))),
        f'<div class="columns">{svg.game(game)}',
        f"<div>{graph(review.moves, decisive, *_PRINTED_GRAPH, _ON_PAPER)}{words}</div></div>",
    ]
    serious = [
        move for move in review.moves if move.loss >= Fault.MISTAKE.least_loss or move is decisive
    ]
    if serious:
        parts += [element("h2", "The serious faults"), element("p", _print.LEGEND)]
        parts.append(figures(_fault(review, move) for move in serious))
    return "".join(parts)


def _fault(review: Review, move: ReviewedMove) -> tuple[str, str]:
    diagram = _print.small(review.board_before(move.number), [move.move], move.best)
    return diagram, f"Move {move.number}. {remark(move, is_decisive=move is review.decisive)}"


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


def graph(
    moves: Sequence[ReviewedMove],
    decisive: ReviewedMove | None,
    width: int = 620,
    height: int = 300,
    colours: _Colours = _ON_SCREEN,
) -> str:
    """Return the graph of a review, as SVG."""
    plot = _Plot(moves, width - _RIGHT_MARGIN, height - _BOTTOM_MARGIN, colours)
    card = paper(width, height) if colours is _ON_SCREEN else ""
    parts = [card, text(_LEFT, 20, _GRAPH_TITLE, text_anchor="start"), plot.field()]
    parts += [plot.grid(), *map(plot.bar, moves)]
    if decisive:
        parts.append(plot.mark(decisive))
    return document("".join(parts), width, height, width, _GRAPH_TITLE)


def _rect(x: float, y: float, width: float, height: float, fill: str, tip: str = "") -> str:
    box = f'x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}"'
    return f'<rect {box} fill="{fill}">{f"<title>{escape(tip)}</title>" if tip else ""}</rect>'


class _Plot:
    def __init__(
        self, moves: Sequence[ReviewedMove], right: int, bottom: int, colours: _Colours
    ) -> None:
        self._moves, self._right, self._bottom, self._colours = moves, right, bottom, colours
        self._middle = (_TOP + bottom) / 2
        self._step = (self._right - _LEFT) / max(len(moves), 10)
        highest = max((max(abs(move.score), abs(move.best_score)) for move in moves), default=0)
        self._limit = next((limit for limit in (8, 16, 32, 48, 64, 128) if highest <= limit), 256)

    def _x(self, number: float) -> float:
        """The middle of a move's bar."""
        return _LEFT + (number - 0.5) * self._step

    def _y(self, lead: float) -> float:
        return self._middle - lead / self._limit * (self._middle - _TOP - 8)

    def field(self) -> str:
        """The background, which is darker under the run of exact scores that ends the game."""
        field = _rect(_LEFT, _TOP, self._right - _LEFT, self._bottom - _TOP, self._colours.field)
        if not self._moves or not self._moves[-1].exact:
            return field
        last_estimate = max((move.number for move in self._moves if not move.exact), default=0)
        left = self._x(last_estimate + 0.5)
        label = f"exact from {last_estimate + 1}"
        return (
            field
            + _rect(left, _TOP, self._right - left, self._bottom - _TOP, self._colours.proven)
            + text(self._right, 20, label, text_anchor="end", fill=FAINT_INK)
        )

    def grid(self) -> str:
        parts = []
        for lead in range(-self._limit, self._limit + 1, self._limit // 2):
            y, label = self._y(lead), format_score(lead, exact=True)
            parts.append(_rect(_LEFT, y - 0.5, self._right - _LEFT, 1, self._colours.rule))
            parts.append(text(_LEFT - 6, baseline(y, 13), label, text_anchor="end", fill=FAINT_INK))
        step = 10 if len(self._moves) <= 150 else 20
        for number in range(step, len(self._moves) + 1, step) or range(1, len(self._moves) + 1):
            parts.append(text(self._x(number), self._bottom + 19, str(number), fill=FAINT_INK))
        return "".join(parts)

    def bar(self, move: ReviewedMove) -> str:
        """The bar, and over it a clear strip that is easy to point at for the tooltip."""
        lead, left, y = move.player * move.score, self._x(move.number - 0.5), self._y
        height, colour = abs(y(lead) - self._middle), INK if lead > 0 else "#fff"
        tip = f"{move.number}. {verdict(move)} ({format_score(lead, move.exact)})"
        gap = min(1, self._step / 8)
        bar = _rect(left + gap, min(y(lead), self._middle), self._step - 2 * gap, height, colour)
        return bar + _rect(left, _TOP, self._step, self._bottom - _TOP, "transparent", tip)

    def mark(self, move: ReviewedMove) -> str:
        """A line from what the best move would have kept to what the played one left."""
        x, colour, ink = self._x(move.number), self._colours.mark, self._colours.on_mark
        best, played = (self._y(move.player * score) for score in (move.best_score, move.score))
        # The label goes in the half of the side that lost the lead, which has no bars from here on.
        y = self._middle - move.player * (self._middle - _TOP) * 0.72
        label = f"{move.number}. {move.move.notation} {decided(move)} it"
        width = _LETTER_WIDTH * len(label) + 8
        left = x - 8 - width if x + 8 + width > self._right else x + 8
        return (
            f'<g pointer-events="none" stroke="{colour}" fill="{colour}">'
            f'<path d="M{x:.1f} {_TOP}V{self._bottom}" stroke-dasharray="2 4"/>'
            f'<path d="M{x:.1f} {best:.1f}V{played:.1f}" stroke-width="3"/>'
            f'<circle cx="{x:.1f}" cy="{played:.1f}" r="4"/>'
            + _rect(left, y - 10, width, 20, colour)
            + text(left + width / 2, baseline(y, 13), label, fill=ink, stroke="none")
            + "</g>"
        )


def picture(
    move: ReviewedMove,
    board: OthelloBoard,
    names: tuple[str | None, str | None],
    size: int,
    *,
    is_turned: bool = False,
    caption: str | None = None,
) -> str:
    """Return the board with the best move in yellow, and the played one in red if it is another."""
    scores = {move.move.position: move.score, move.best.position: move.best_score}
    position = _drawing.position(
        board,
        labels={at: format_score(score, move.exact) for at, score in scores.items() if at},
        highlight=[move.best.position] if move.best.position else [],
        mistake=move.move.position if move.move != move.best else None,
        caption=f"{move.number}. {caption or cost(move)}",
        is_numbered=False,
        is_turned=is_turned,
    )
    title = f"Move {move.number}: {caption or verdict(move)}."
    return _drawing.picture(
        board, _drawing.check_names(names), position, size, title, is_turned=is_turned
    )


def add_to_tree(
    moves: Sequence[ReviewedMove], decisive: ReviewedMove | None, tree: GameTree
) -> None:
    """Score the main line, which `moves` judge. An earlier review goes, and people's notes stay."""
    for node in list(tree._nodes()):
        _remove_verdict(node)
    for move, node in zip(moves, placed_nodes(tree), strict=True):
        node.score = move.score
        if fault_of(move):
            # PGN numbers pairs of moves, so only the comment can give the number that players use.
            words = f"Move {move.number}. {remark(move, is_decisive=move is decisive)}"
            node.comment = f"{node.comment}\n{words}" if node.comment else words
            _add_better_line(move, node)


def placed_nodes(tree: GameTree) -> list[GameNode]:
    """Return the nodes that a review has a move for."""
    return [node for node in tree.mainline() if node.move and not node.move.is_pass]


def _add_better_line(move: ReviewedMove, played: GameNode) -> None:
    assert played.parent
    if played.parent._child(move.best):
        return
    node = played.parent.add(move.best)
    node.score = move.best_score
    for reply in move.line[1 : None if move.exact else LONGEST_ESTIMATED_LINE]:
        node = node.add(reply)


def _remove_verdict(node: GameNode) -> None:
    """Take out what `add_to_tree` wrote about a move."""
    better = [found["best"] for found in _REMARK.finditer(node.comment or "")]
    if not better:
        return
    node.comment = _REMARK.sub("", node.comment or "").strip()
    siblings = node._siblings()
    for other in siblings[1:]:
        if other.move and other.move.notation in better and _is_as_written(other):
            siblings.remove(other)


def _is_as_written(first: GameNode) -> bool:
    """Return whether a variation is as `_add_better_line` leaves it, and nobody has added to it."""
    line = [first]
    while len(line[-1].children) == 1:
        line += line[-1].children
    has_notes = any(node.comment or node.starting_comment or node.mark for node in line)
    is_whole = len(line) <= LONGEST_ESTIMATED_LINE or line[-1].board().is_finished()
    return first.score is not None and is_whole and not has_notes and not line[-1].children
