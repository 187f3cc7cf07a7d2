"""The engine's verdict on each move of a game.

`judge` makes a `result`, which holds a verdict on each `move`. `opening` brings in the book,
`blame` says which moves were mistakes, and `summary` adds them up. `report`, `graph`, `picture` and
`annotate` show the moves.
"""
