"""Keeps each bot in a process of its own.

`packing` pickles a bot, and `host` is the process that loads it. The referee talks to the host
through a `seat`. The `warden` kills the hosts if the tournament dies.
"""
