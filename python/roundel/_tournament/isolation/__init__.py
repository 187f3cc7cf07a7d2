"""Gives each game of a bot a fresh process, and a hand-in a private copy of its files.

`packing` makes an entrant of a bot, and `copies` keeps the private copies. A `host` is a process
that has imported libraries but no bot, and forks for each game.
`process` is the referee's handle on a host. If the tournament dies, the
`watchdog` kills the hosts and deletes the copies.
"""
