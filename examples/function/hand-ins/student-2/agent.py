"""Plays the last move that its helper finds."""

from rules import moves


def select_move(board, colour, limit):
    return moves(board, colour)[-1]
