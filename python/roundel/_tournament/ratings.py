"""Elo ratings that do not depend on the order of the games.

A bot that is `d` points ahead is expected to score `1 / (1 + 10 ** (-d / 400))`. The ratings are
those that make the results most likely (the Bradley-Terry model), found by Newton's method. A wide
normal prior keeps a perfect score finite. The curvature at the optimum gives the intervals.
"""

import math
from typing import NamedTuple

_MEAN = 1500.0
_PRIOR_DEVIATION = 600.0
_ELO_PER_LOGIT = 400 / math.log(10)
_DEVIATIONS_FOR_95_PERCENT = 1.96

_Matrix = list[list[float]]


class Rating(NamedTuple):
    """An estimate, and the ends of its 95% interval."""

    elo: float
    low: float
    high: float


def rate(points: _Matrix) -> list[Rating]:
    """Rate the bots, given the points that each row took from each column."""
    size = len(points)
    strengths = [0.0] * size
    for _ in range(200):
        slope, curvature = _derivatives(points, strengths)
        covariance = _inverse(curvature)
        step = [math.fsum(a * b for a, b in zip(row, slope, strict=True)) for row in covariance]
        longest = max(map(abs, step))
        if longest < 1e-7:
            break
        strengths = [old + new / max(longest, 1) for old, new in zip(strengths, step, strict=True)]
    ratings = []
    for bot, row in enumerate(covariance):
        # Only differences are measured, so take out the variance of the mean.
        deviation = math.sqrt(row[bot] - sum(row) / size) * _ELO_PER_LOGIT
        elo = _MEAN + strengths[bot] * _ELO_PER_LOGIT
        margin = _DEVIATIONS_FOR_95_PERCENT * deviation
        ratings.append(Rating(*(round(value, 1) for value in (elo, elo - margin, elo + margin))))
    return ratings


def _derivatives(points: _Matrix, strengths: list[float]) -> tuple[list[float], _Matrix]:
    """Return the gradient of the log posterior, and its Hessian negated."""
    precision = (_ELO_PER_LOGIT / _PRIOR_DEVIATION) ** 2
    slope = [-precision * strength for strength in strengths]
    curvature = [[0.0] * len(points) for _ in points]
    for bot, row in enumerate(points):
        curvature[bot][bot] = precision
        for other, taken in enumerate(row):
            games = taken + points[other][bot]
            expected = 1 / (1 + math.exp(strengths[other] - strengths[bot]))
            information = games * expected * (1 - expected)
            slope[bot] += taken - games * expected
            curvature[bot][bot] += information
            curvature[bot][other] -= information
    return slope, curvature


def _inverse(matrix: _Matrix) -> _Matrix:
    """Invert a positive definite matrix by Gauss-Jordan elimination, which saves needing NumPy."""
    size = len(matrix)
    rows = [[*row, *(float(i == j) for j in range(size))] for i, row in enumerate(matrix)]
    for i in range(size):
        pivot = rows[i] = [value / rows[i][i] for value in rows[i]]
        for j, row in enumerate(rows):
            if j != i and (factor := row[i]):
                rows[j] = [a - factor * b for a, b in zip(row, pivot, strict=True)]
    return [row[size:] for row in rows]
