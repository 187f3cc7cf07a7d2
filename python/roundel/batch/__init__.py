"""Many games at once, as NumPy arrays, for learning agents. It needs the `rl` extra."""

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
