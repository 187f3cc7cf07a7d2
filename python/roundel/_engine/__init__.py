"""The engine, and the review of a game that is built on it."""
