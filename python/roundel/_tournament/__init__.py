"""Round-robin tournaments between bots that cannot be trusted to behave.

`run` checks the arguments, and `schedule` and `openings` make the list of games. `dispatch` hands
them to a `referee`, here or on an executor. The referee talks through a `seat` to each bot, which
`packing` has pickled and which lives in a process of its own. `results` adds up.
"""

from roundel._tournament.results import Forfeit, Standing, TournamentResult
from roundel._tournament.run import tournament

__all__ = ["Forfeit", "Standing", "TournamentResult", "tournament"]
