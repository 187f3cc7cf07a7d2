"""Showing a report: as text, in a notebook, as a page to print, and in the app."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from statistics import mode
from typing import TYPE_CHECKING, NamedTuple

from roundel._native import OthelloMove
from roundel._othello.games import is_standard, placed_moves
from roundel._othello.names import opening_name
from roundel._othello.values import Player
from roundel._support.pages import element, figures, page
from roundel._support.terminal import (
    Table,
    format_score,
    html_table,
    printable,
    text_table,
    without_mathematics,
)
from roundel.records import Problem
from roundel.study._exercises import Exercise, drill, exercise_of
from roundel.study._repertoire import Deviation
from roundel.study._report.counts import Line, RepeatedFault
from roundel.svg import _print
from roundel.svg._drawing import data_url

if TYPE_CHECKING:
    from roundel.study._report import Report

_MOST_REPEATED = 12


class Part(NamedTuple):
    """A heading, a note, and under them a table or some diagrams with their captions."""

    heading: str
    note: str = ""
    table: Table | None = None
    left_columns: Sequence[int] = (0,)
    diagrams: Sequence[tuple[str, str]] = ()
    # The position of each row or diagram, and what there is to practise in it.
    positions: Sequence[tuple[Problem, Exercise | None]] = ()


def title(report: Report) -> str:
    """Return the player's name and the number of games."""
    return f"{report.player}: {_games(report.games)}"


def _games(count: int) -> str:
    return f"{count:,} game{'s' * (count != 1)}"


def parts(report: Report) -> Iterator[Part]:
    """Yield all that a report says."""
    for side in Player:
        if lines := [line for line in report.lines if line.side is side]:
            yield _lines(side, lines)
    yield _losses(report)
    yield _repeated(report.repeated)
    for side in Player:
        if left := [each for each in report.deviations or () if each.side is side]:
            yield _deviations(side, left)


def _lines(side: Player, lines: list[Line]) -> Part:
    table = [["Line", "Opening", "Games", "Won", "Drawn", "Lost", "Points", "Margin"]]
    for line in lines:
        results, board = (line.wins, line.draws, line.losses), line.board
        table.append(
            [
                _listed(placed_moves(board)) or "All games",
                (is_standard(board) and opening_name(board)) or "",
                *(f"{count:,}" for count in (line.games, *results)),
                f"{(line.wins + line.draws / 2) / sum(results):.0%}" if any(results) else "",
                "" if line.margin is None else format_score(line.margin, exact=False),
            ]
        )
    positions = [(Problem(line.board, {}), None) for line in lines]
    return Part(f"With {side}", "", table, (0, 1), positions=positions)


def _losses(report: Report) -> Part:
    table = [["Phase", "By the player", "By the opponent", "The player's mistakes"]]
    for name, *totals in report.phases:
        table.append([name.title(), *(f"{total / report.games:.1f}" for total in totals)])
    note = (
        "The figures are averages per game. Each phase is a third of the moves. "
        "A mistake loses 6 discs or more."
    )
    return Part("Discs given away", note, table)


def _repeated(faults: Sequence[RepeatedFault]) -> Part:
    shown = faults[:_MOST_REPEATED]
    note = "No position went wrong more than once."
    if faults:
        note = "In these positions the player lost 2 discs or more in several games."
    if len(shown) < len(faults):
        note += f" They are the costliest {len(shown)} of {len(faults):,}."
    problems, diagrams = [Problem(fault.board, {}) for fault in shown], list(map(_diagram, shown))
    positions = [(problem, exercise_of(problem)) for problem in problems]
    return Part("Faults that come back", note, diagrams=diagrams, positions=positions)


def _diagram(fault: RepeatedFault) -> tuple[str, str]:
    played = [move for move, _ in Counter(fault.moves).most_common()]
    caption = (
        f"After {_listed(placed_moves(fault.board)) or 'the start'}, "
        f"{fault.board.current_player} played {_listed(played, ' or ')} in {len(fault.moves)} of "
        f"{fault.reached} games, and lost about {fault.loss:.1f} discs. "
        f"{fault.best.notation} looks best."
    )
    return _print.small(fault.board, played, fault.best), caption


def _deviations(side: Player, left: list[Deviation]) -> Part:
    """Give one row to the games that left by the same move, with the player's own first."""
    heading = f"The repertoire with {side}"
    if not any(each.expected or each.board.last_move for each in left):
        return Part(heading, "It has no lines for these games.")
    alike = defaultdict[object, list[Deviation]](list)
    for each in left:
        turn = each.board.canonical_symmetry()
        move = each.move and each.board._move(each.move).transformed(turn)
        alike[each.board.canonical_key(), move].append(each)
    table = [["After", "Played", "Left by", "Repertoire", "Games", "Against"]]
    who = {side: "player", side.opponent: "opponent", None: ""}
    positions = []
    for same in sorted(
        alike.values(), key=lambda same: (list(who).index(same[0].left_by), -len(same))
    ):
        way = mode(each.board.to_transcript() for each in same)
        shown = next(each for each in same if each.board.to_transcript() == way)
        table.append(
            [
                _listed(placed_moves(shown.board)),
                f"{shown.number}. {shown.move.notation}" if shown.move else "",
                who[shown.left_by],
                _listed(shown.expected, " or ") or "ends here",
                f"{len(same):,}",
                _opponents(same),
            ]
        )
        exercise = drill(shown.board, shown.expected) if shown.left_by is side else None
        positions.append((Problem(shown.board, {}, shown.game), exercise))
    counts = Counter(each.left_by for each in left)
    note = (
        f"The player left it in {counts[side]:,} of {_games(len(left))}, and the opponent in "
        f"{counts[side.opponent]:,}."
    )
    return Part(heading, note, table, (0, 1, 2, 3, 5), positions=positions)


def _opponents(same: list[Deviation]) -> str:
    names = (each.game.white if each.side is Player.BLACK else each.game.black for each in same)
    counts = Counter(filter(None, names)).most_common()
    return "; ".join(printable(name) + f" ({count})" * (count > 1) for name, count in counts)


def _listed(moves: Iterable[OthelloMove], between: str = " ") -> str:
    return between.join(move.notation for move in moves)


def as_text(report: Report) -> str:
    """Return the tables, with only the caption of each diagram."""
    blocks = [printable(title(report))]
    for part in parts(report):
        table = text_table(part.table, part.left_columns) if part.table else ""
        captions = (caption for _, caption in part.diagrams)
        blocks.append("\n".join(filter(None, [part.heading, part.note, table, *captions])))
    return "\n\n".join(blocks)


def as_page(report: Report) -> str:
    """Return a page to print."""
    body = (_words(part, "h2") + figures(part.diagrams) for part in parts(report))
    return page(title(report), [element("h1", title(report)) + "".join(body)])


def as_html(report: Report) -> str:
    """Return the same for a notebook, which has no styles of ours and may not trust an <svg>."""
    html = [element("h3", title(report))]
    for part in parts(report):
        html.append(_words(part, "h4"))
        html += (
            '<div style="display:inline-block;width:220px;margin:4px;vertical-align:top">'
            f'<img alt="The position" width="220" src="{data_url(svg)}">{element("p", words)}</div>'
            for svg, words in part.diagrams
        )
    return without_mathematics("".join(html))


def _words(part: Part, heading: str) -> str:
    table = html_table(part.table, part.left_columns) if part.table else ""
    note = f"{part.note} {_print.LEGEND}" if part.diagrams else part.note
    return element(heading, part.heading) + (note and element("p", note)) + table
