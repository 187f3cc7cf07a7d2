"""Naive versions of both games, to test against."""
