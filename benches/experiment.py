"""`random_games` against a loop over OpenSpiel, and `match` against a tournament of `ModelBot`s."""

import random
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from importlib.util import find_spec
from multiprocessing import get_context
from typing import Any

from benches.harness import OURS, DisagreementError, Options, race, timed
from benches.table import Row, missing, rate, versus
from benches.tournament import fair
from roundel import tournament
from roundel._support.runtime import usable_cores
from roundel.batch import match, random_games
from roundel.bots import ModelBot
from roundel.records import GameRecord

PASS = 64
RANDOM_GAMES = 1_000_000
# OpenSpiel would need minutes for them all, so it plays so many on each core.
PEERS_GAMES = 2_000
MATCH_GAMES = 200


def open_spiel_games(seed: int) -> int:
    """Make sequences as a researcher would, and return how many."""
    import pyspiel

    game, choice, sequences = pyspiel.load_game("othello"), random.Random(seed).choice, []
    for _ in range(PEERS_GAMES):
        state = game.new_initial_state()
        while actions := state.legal_actions():
            state.apply_action(choice(actions))
        sequences.append(state.history())
    return len(sequences)


def replay_in_open_spiel(games: list[list[int]]) -> None:
    import pyspiel

    game = pyspiel.load_game("othello")
    for number, squares in enumerate(games):
        state = game.new_initial_state()
        while actions := state.legal_actions():
            action = PASS if actions == [PASS] else squares.pop(0)
            if action not in actions:
                raise DisagreementError(f"OpenSpiel refuses a move of random game {number}")
            state.apply_action(action)
        if set(squares) - {-1}:
            raise DisagreementError(f"OpenSpiel ends random game {number} sooner")


def against_open_spiel() -> Row:
    work, show = f"random_games, {RANDOM_GAMES:,}, all cores", rate(RANDOM_GAMES, "games")
    ours = timed(lambda: random_games(RANDOM_GAMES, seed=1, progress=False))
    if not find_spec("pyspiel"):
        return missing(work, "open-spiel", show(race({OURS: ours})[OURS]))
    replay_in_open_spiel(random_games(1_000, seed=1).tolist())
    cores = usable_cores()
    with ProcessPoolExecutor(cores, get_context("spawn")) as pool:
        theirs = timed(lambda: sum(pool.map(open_spiel_games, range(cores))))
        best = race({OURS: ours, "OpenSpiel": theirs}, same_answer=False)
    for_all = best["OpenSpiel"] * RANDOM_GAMES / (cores * PEERS_GAMES)
    return versus(work, best[OURS], "OpenSpiel", for_all, target=100, show=show)


def convolutional_model(seed: int) -> Callable[..., tuple[Any, Any]]:
    """The network of docs/learning.md, untrained."""
    import torch
    from torch import nn

    torch.manual_seed(seed)
    body = [nn.Conv2d(2, 32, 3, padding=1), nn.ReLU(), nn.Conv2d(32, 32, 3, padding=1), nn.ReLU()]
    network = nn.Sequential(*body, nn.Flatten(), nn.Linear(32 * 64, 66))

    def model(observations: Any, legal_mask: Any) -> tuple[Any, Any]:
        with torch.no_grad():
            outputs = network(torch.tensor(observations, dtype=torch.float32))
        return outputs[:, :65], outputs[:, 65].tanh()

    return model


def against_a_tournament() -> Row:
    work = f"match, {MATCH_GAMES} games of two small networks"
    if not find_spec("torch"):
        return missing(work, "torch")
    first, second = convolutional_model(1), convolutional_model(2)
    bots = {"model": ModelBot(first), "opponent": ModelBot(second)}
    settings: dict[str, Any] = {"games": MATCH_GAMES, "seed": 1, "progress": False}
    played: dict[str, list[GameRecord]] = {}
    contenders = {
        OURS: timed(lambda: played.update(ours=match(first, second, **settings).games)),
        "tournament": timed(lambda: played.update(theirs=fair(tournament(bots, **settings)).games)),
    }
    best = race(contenders, rounds=1, same_answer=False)
    # The seed gives both the same openings. Only a network's rounding depends on its batch.
    ours, theirs = (
        {(game.black, game.board().to_transcript()) for game in games} for games in played.values()
    )
    if (same := len(ours & theirs)) < 0.9 * MATCH_GAMES:
        raise DisagreementError(f"the tournament has {same} of the match's {MATCH_GAMES} games")
    return versus(work, best[OURS], "tournament", best["tournament"], target=10)


def run(options: Options) -> Iterator[Row]:
    yield against_open_spiel()
    yield against_a_tournament()
