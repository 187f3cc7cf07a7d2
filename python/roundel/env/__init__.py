"""Othello as an environment for PettingZoo and for Gymnasium. It needs the `rl` extra."""

from roundel._support.checks import needs_packages

with needs_packages("gymnasium", "pettingzoo"):
    from roundel.env._two_agents import OthelloEnv, env
    from roundel.env._versus import VersusEnv, versus

__all__ = ["OthelloEnv", "VersusEnv", "env", "versus"]
