"""The engine's verdict on each move of a game."""
