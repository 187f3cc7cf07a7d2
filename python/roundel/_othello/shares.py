"""How sure a share of the points is: the one statistic of matches, comparisons and Elo intervals.

The two games of an opening depend on each other, so a pair is one sample. A pair that repeats
another tells nothing new, so it counts once.
"""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple, TypeAlias

from roundel._native import OthelloBoard

DEVIATIONS_FOR_95_PERCENT = 1.96

# The games of one opening, each with the points that one and the same player took from it.
Pair: TypeAlias = Sequence[tuple[OthelloBoard, float]]


class Share(NamedTuple):
    """A player's share of the points, and how many independent wins and losses it is worth."""

    points: float
    worth: float

    def interval(self, deviations: float = DEVIATIONS_FOR_95_PERCENT) -> tuple[float, float]:
        """Return Wilson's interval."""
        share, weight = self.points, deviations**2 / self.worth
        middle = (share + weight / 2) / (1 + weight)
        reach = math.sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
        return max(0.0, min(share, middle - reach)), min(1.0, max(share, middle + reach))


def share_of(pairs: Sequence[Pair]) -> Share:
    """Return the share that a player took from one or more pairs of games."""
    different = {
        tuple((game.root().to_obf(), game.to_transcript()) for game, _ in pair): pair
        for pair in pairs
    }
    samples = [fmean(points for _, points in pair) for pair in different.values()]
    # A few samples may be alike by chance, so a lost pair and a won pair are added to their spread.
    padded = [*samples, 0.0, 1.0]
    # The less they vary, next to wins and losses with the same mean, the more each is worth.
    mean = fmean(padded)
    worth_of_one = mean * (1 - mean) / fmean((sample - mean) ** 2 for sample in padded)
    return Share(fmean(points for pair in pairs for _, points in pair), len(samples) * worth_of_one)
