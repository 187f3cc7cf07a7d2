"""Measuring a model, in games that are played side by side."""

from __future__ import annotations

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from inspect import Parameter, signature
from itertools import cycle, islice
from typing import TypeAlias, cast

import numpy as np

from roundel._engine.openings import balanced_openings
from roundel._native import CancelFlag, GameRecord, OthelloBoard
from roundel._othello.games import final_margin, given_header
from roundel._othello.play import CLOCK_PARAMETERS, add_closing_passes, play_turn, with_clock
from roundel._othello.shares import share_of
from roundel._othello.types import Bot, SizeLike
from roundel._othello.values import Player
from roundel._support.checks import check_bot, check_integer
from roundel._support.runtime import own_random
from roundel._support.terminal import progress_bar
from roundel.batch._arrays import check_size, choose_seed, positions_of
from roundel.batch._search import MAX_TREES, Model, check_model, check_simulations, search

_MAX_GAMES = 20_000

# Makes a move on each of the boards.
_Side: TypeAlias = Callable[[list[OthelloBoard]], None]


@dataclass(frozen=True, repr=False)
class MatchResult:
    """How a model did in a `match`.

    - `points`: its share of the points, from 0 to 1. A draw is half a win.
    - `low`, `high`: the 95% interval of that share, found as in a `Comparison`.
    - `games`: the records, in which the players are "model" and "opponent".
    - `seed`: the seed that was given, or the one that was drawn in its place.
    """

    __module__ = "roundel.batch"

    points: float
    low: float
    high: float
    games: list[GameRecord]
    seed: int

    def __repr__(self) -> str:
        share = f"{self.points:.1%} ({self.low:.1%} to {self.high:.1%})"
        return f"<MatchResult: {share} of the points in {len(self.games):,} games>"


def match(
    model: Model,
    opponent: Model | Bot,
    *,
    games: int,
    simulations: int = 32,
    seed: int | None = None,
    size: SizeLike = 8,
    batch_size: int = 256,
    progress: bool = True,
) -> MatchResult:
    """Play a model against another or against a bot: each balanced opening with both colours.

    - `model`: as for `tree_search`. It plays that search's move without noise, on the caller's
      thread.
    - `opponent`: a model or a bot. It is taken for a bot if it needs only one argument besides its
      clock.
    - `games`: how many games to play. It is even, and at most 20,000.
    - `simulations`: how many the search makes for each move of either model.
    - `seed`: fixes the openings, and a built-in bot's choices. The `random` module is left alone.
    - `size`: the board.
    - `batch_size`: how many openings are played at once, and so the most rows that a model gets.
    - `progress`: whether to show a progress bar.

    Give a rival model as it is, because inside a `ModelBot` it would get one row a call. A bot is
    asked about all the games in turn, without a clock. One that must follow a single game belongs
    in `compare` or `tournament`.
    """
    if CLOCK_PARAMETERS.intersection(_parameters(check_model(model))):
        raise TypeError(f"model must take observations and masks, but {model!r} is a bot")
    check_bot("opponent", opponent, kind="model or a bot")
    pairs, is_odd = divmod(check_integer("games", games, 2, _MAX_GAMES), 2)
    if is_odd:
        raise ValueError(f"games must be even, so that both sides get both colours, not {games}")
    batch_size = min(check_integer("batch_size", batch_size, 1, MAX_TREES), pairs)
    simulations, seed = check_simulations(simulations, batch_size), choose_seed(seed)
    ours = _model_side(model, simulations)
    theirs = (
        _bot_side(cast(Bot, opponent))
        if _is_bot(opponent)
        else _model_side(cast(Model, opponent), simulations)
    )
    openings = cycle(balanced_openings(pairs, random.Random(seed), OthelloBoard(check_size(size))))
    played: list[_Game] = []
    bar = progress_bar(desc="Match", total=2 * pairs, unit="game", miniters=0, disable=not progress)
    with bar, own_random(seed):
        for first in range(0, pairs, batch_size):
            batch = [
                _Game(opening, opening.copy(), colour)
                for opening in islice(openings, min(batch_size, pairs - first))
                for colour in (Player.BLACK, Player.WHITE)
            ]
            played += batch
            while batch:
                turns = [(game.board, game.is_models_turn()) for game in batch]
                ours([board for board, is_ours in turns if is_ours])
                theirs([board for board, is_ours in turns if not is_ours])
                batch = [game for game in batch if game.board.outcome() is None]
                bar.set_postfix_str(f"move {len(turns[0][0].get_move_history())}", refresh=False)
                bar.update(len(turns) - len(batch))
    return _result(played, seed)


@dataclass(frozen=True)
class _Game:
    opening: OthelloBoard
    board: OthelloBoard
    models_colour: Player

    def is_models_turn(self) -> bool:
        return self.board.current_player is self.models_colour

    def points(self) -> float:
        lead = self.models_colour * self.board.get_value()
        return 0.5 if lead == 0 else float(lead > 0)

    def record(self) -> GameRecord:
        add_closing_passes(self.board)
        black, white = ("model", "opponent")[:: self.models_colour]
        result, headers = final_margin(self.board), given_header(self.opening)
        return GameRecord(self.board, black=black, white=white, result=result, headers=headers)


def _is_bot(opponent: Callable[..., object]) -> bool:
    needed = {
        name
        for name, each in _parameters(opponent).items()
        if each.default is each.empty and each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    }
    return len(needed - CLOCK_PARAMETERS) == 1


def _parameters(player: Callable[..., object]) -> Mapping[str, Parameter]:
    try:
        return signature(player).parameters
    except ValueError:  # Compiled code may have no signature.
        return {}


def _bot_side(bot: Bot) -> _Side:
    ask = with_clock(bot)

    def play(boards: list[OthelloBoard]) -> None:
        for board in boards:
            play_turn(ask, board)

    return play


def _model_side(model: Model, simulations: int) -> _Side:
    def play(boards: list[OthelloBoard]) -> None:
        choosing = []
        for board in boards:
            first, *others = board.get_possible_moves()
            if others:
                choosing.append(board)
            else:
                board.apply_move(first)
        if choosing:
            positions = positions_of(choosing)
            no_noise = np.zeros((len(positions), positions.size.actions))
            found = search(positions, model, simulations, no_noise, CancelFlag())
            for board, action in zip(choosing, found.actions.tolist(), strict=True):
                board.apply_move(action)

    return play


def _result(games: Sequence[_Game], seed: int) -> MatchResult:
    scored = [(game.board, game.points()) for game in games]
    share = share_of([scored[first : first + 2] for first in range(0, len(scored), 2)])
    return MatchResult(share.points, *share.interval(), [game.record() for game in games], seed)
