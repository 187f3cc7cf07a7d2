"""Helpers that belong to no one feature."""
