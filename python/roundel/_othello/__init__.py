"""The Python half of Othello: its small values, its text view, and playing a game."""
