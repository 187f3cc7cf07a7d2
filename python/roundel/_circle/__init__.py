"""Circle Markers: the scores of whole games, and a game to watch turn by turn."""
