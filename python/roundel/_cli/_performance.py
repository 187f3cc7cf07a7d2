"""The table of `roundel review` for several games."""

from collections.abc import Iterable

from roundel._engine.review import Review
from roundel._engine.review.verdict import PlayerSummary
from roundel._othello.games import is_standard
from roundel._othello.names import opening_name, sides_of
from roundel._othello.values import Player
from roundel._support.terminal import printable

_HEADINGS = ("#", "Side", "Result", "Accuracy", "Lost", "??", "?", "?!", "Decided at", "Game")
_ROW = "{:>3}  {:5}  {:>6}  {:>8}  {:>6}  {:>3} {:>3} {:>3}  {:10}  {}"
_LEGEND = (
    "Lost is the discs given away, as estimated. ?? counts blunders, ? mistakes and ?! "
    "inaccuracies.\nA deciding move with ~ is an estimate. --game N shows a game in full."
)


def print_rows(reviews: Iterable[Review], numbers: list[int], player: str | None) -> None:
    """Print a row for each game as soon as it is reviewed, and then one for all of them."""
    whose = "" if player is None else f"{printable(player)}: "
    print(f"{whose}{len(numbers):,} game{'s' * (len(numbers) != 1)}\n\n{_ROW.format(*_HEADINGS)}")
    summaries = []
    for number, review in zip(numbers, reviews, strict=True):
        for side in Player if player is None else sides_of(player, review.black, review.white):
            summaries.append(summary := review.summary(side))
            cells = number, str(side), _result(review, side), *_figures([summary])
            print(
                _ROW.format(*cells, _decision(review), _game(review, side, player is None)),
                flush=True,
            )
    print(_ROW.format("All", "", "", *_figures(summaries), "", "").rstrip())
    print(f"\n{_LEGEND}")


def _figures(summaries: list[PlayerSummary]) -> tuple[object, ...]:
    moves = sum(each.moves for each in summaries)
    good = sum(each.accuracy * each.moves for each in summaries)
    return (
        f"{good / moves:.0%}" if moves else "",
        f"{sum(each.loss for each in summaries):.1f}",
        sum(each.blunders for each in summaries),
        sum(each.mistakes for each in summaries),
        sum(each.inaccuracies for each in summaries),
    )


def _result(review: Review, side: Player) -> str:
    result = review._game().result
    if result is None:
        return ""
    return f"{side * result:+g}" if result else "0"


def _decision(review: Review) -> str:
    move = review.decisive
    if move is None:
        return ""
    return f"{'' if move.exact else '~'}{move.number}. {move.move.notation}"


def _game(review: Review, side: Player, names_both: bool) -> str:
    record = review._game()
    names = {Player.BLACK: record.black, Player.WHITE: record.white}
    players = []
    if names_both and (own := names[side]):
        players.append(own)
    if opponent := names[side.opponent]:
        players.append(f"against {opponent}")
    opening = opening_name(record) if is_standard(record.board()) else None
    details = " ".join(players), record.date, opening
    return printable(", ".join(filter(None, details)))
