"""Round-robin tournaments between bots that cannot be trusted to behave.

`run` checks the arguments, and `schedule` and `openings` make the list of games. `dispatch` hands
them to a `referee`, here or on an executor, and `results` adds up for `tables` and `gradebook` to
show. `isolation` keeps each bot in a process of its own.
"""
