"""How strong the engine's levels are: against each other, and against the simple bots."""

import random
import statistics
from collections.abc import Iterator

from benches.harness import Options
from benches.table import Row, at_most, missing
from roundel import OthelloBoard, Player, play_game
from roundel._othello.types import Bot
from roundel._tournament.scores import rate
from roundel.bots import EngineBot, GreedyBot, RandomBot
from roundel.records import read_games

GAMES = 400
# Level 10 thinks for half a second a move.
GAMES_OF_LEVEL_10 = 20
FIRST_TO_AVOID_WIPE_OUTS = 3


def margins(level: int, opponent: Bot, starts: list[OthelloBoard]) -> list[int]:
    """The level's margins, with both colours from each start."""
    found = []
    games = GAMES_OF_LEVEL_10 if level == 10 else GAMES
    for number, start in enumerate(starts[: games // 2]):
        for colour in Player:
            bots: list[Bot] = [EngineBot(level, seed=2 * number + (colour < 0)), opponent]
            outcome = play_game(*bots[::colour], board=start).outcome()
            assert outcome
            found.append(outcome.margin * colour)
    return found


def points(margins: list[int]) -> float:
    return sum(0.5 if margin == 0 else margin > 0 for margin in margins)


def against_simple_bots() -> Iterator[Row]:
    wipe_outs = 0
    for level in EngineBot.LEVELS:
        for name, opponent in (("random", RandomBot(level)), ("greedy", GreedyBot())):
            found = margins(level, opponent, [OthelloBoard()] * GAMES)
            wipe_outs += found.count(-64) * (level >= FIRST_TO_AVOID_WIPE_OUTS)
            result = f"{points(found) / len(found):.1%}, {statistics.mean(found):+.1f} discs"
            yield Row(f"Level {level} against {name}, {len(found)} games", result)
    yield at_most(f"Wipe-outs of levels {FIRST_TO_AVOID_WIPE_OUTS} and up", wipe_outs, 0, show=str)


def ratings(openings: list[OthelloBoard]) -> Iterator[Row]:
    """Each level plays the one below, and level 1 plays the random bot, which is rated 0."""
    ladder: list[Bot] = [
        RandomBot(0),
        *(EngineBot(level, seed=2**32) for level in EngineBot.LEVELS),
    ]
    table = [[0.0] * len(ladder) for _ in ladder]
    for level in EngineBot.LEVELS:
        found = margins(level, ladder[level - 1], openings)
        table[level][level - 1], table[level - 1][level] = points(found), len(found) - points(found)
    random_bot, *levels = rate(table)
    for level, rating in enumerate(levels, 1):
        yield Row(f"Level {level}, Elo above the random bot", f"{rating.elo - random_bot.elo:.0f}")


def run(options: Options) -> Iterator[Row]:
    yield from against_simple_bots()
    if options.corpus is None:
        yield missing("Elo", "--corpus")
        return
    records = list(read_games(options.corpus / "xot" / "openingssmall.txt"))
    yield from ratings([record.board() for record in random.Random(0).sample(records, GAMES // 2)])
