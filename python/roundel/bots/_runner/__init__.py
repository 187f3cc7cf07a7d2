"""The one runner of bots from files and of a tournament's bots: each game in a fresh process.

`hand_ins` lists a student's files and finds the bot among them, and `packing` pickles a callable.
The `Runner` in `process` lends each game private `copies` of the files, and a `host`: a process
that has imported libraries but no bot, and forks for the game. There `loading` runs the bot's code,
a notebook's in IPython's `shell`. If the caller dies, the `watchdog` clears up.
"""
