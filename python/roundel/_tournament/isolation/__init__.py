"""Keeps each bot in a process of its own.

`packing` pickles a bot, and `host` is the process that loads it. `process` is the referee's handle
on a host, and `memory` limits one. The `watchdog` kills the hosts if the tournament dies.
"""
