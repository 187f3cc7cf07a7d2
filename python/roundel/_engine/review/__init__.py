"""The engine's verdict on each move of a game.

`judge` makes a `result`, and `blame` says which of its moves were mistakes. `report`, `graph`,
`picture` and `annotate` show it.
"""
