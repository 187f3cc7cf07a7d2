"""Many games at once, as NumPy arrays, for learning agents. It needs the `rl` extra.

- An action is `cols * row + col`, or `rows * cols` for a pass: 64 on the standard board. A forced
  pass is a turn like any other, so the sides always alternate. A game ends as soon as neither side
  can place a disc.
- An observation is an int8 array of 0 and 1 with shape `(2, rows, cols)`: the mover's discs, then
  the opponent's.
- A mask is a bool array with an entry for each action, which marks the legal ones.
- A `size` is 4, 6 or 8, or `(rows, cols)` of those. Larger boards and `fewest_wins` are refused.
  Observations tell their own size, but actions do not, so functions that take only actions need
  `size`.

A `seed` may be up to 2^64 - 1, a `depth` up to 1,000, a `batch_size` up to 1,048,576 and `workers`
up to 4,096. `progress` shows a bar when the work takes over a second. Ctrl-C stops long calls at
once, but games that another process has been given run to their end there.
"""

from roundel._support.checks import needs_packages

with needs_packages("numpy"):
    from roundel.batch._arrays import (
        to_board,
        to_legal_mask,
        to_observation,
        transform_actions,
        transform_observations,
        transform_policies,
    )
    from roundel.batch._files import read_samples, write_samples
    from roundel.batch._games import OthelloBatch, Step, Transition, advance
    from roundel.batch._match import MatchResult, match
    from roundel.batch._samples import Samples
    from roundel.batch._search import SearchResult, tree_search
    from roundel.batch._self_play import PositionScores, random_games, score_positions, self_play

__all__ = [
    "MatchResult",
    "OthelloBatch",
    "PositionScores",
    "Samples",
    "SearchResult",
    "Step",
    "Transition",
    "advance",
    "match",
    "random_games",
    "read_samples",
    "score_positions",
    "self_play",
    "to_board",
    "to_legal_mask",
    "to_observation",
    "transform_actions",
    "transform_observations",
    "transform_policies",
    "tree_search",
    "write_samples",
]
