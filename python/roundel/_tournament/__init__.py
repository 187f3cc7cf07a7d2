"""Tournaments between bots that cannot be trusted to behave.

`run` checks the arguments, and `schedule` makes the list of games. `dispatch` hands
those that the `journal` lacks to a `referee`, here or on an executor. `scores` adds up for `tables`
and `gradebook` to show. `isolation` gives each game of a bot a process and a folder of its own.
"""
