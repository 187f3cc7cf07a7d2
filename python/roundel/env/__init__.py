"""Othello as an environment for PettingZoo and for Gymnasium. It needs the `rl` extra."""

from roundel._support.checks import needs_packages

with needs_packages("gymnasium", "pettingzoo"):
    from roundel.env._environments import OthelloEnv, VersusEnv, env, versus

__all__ = ["OthelloEnv", "VersusEnv", "env", "versus"]
