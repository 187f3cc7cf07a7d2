"""Counts its turns, and goes round its moves by that count."""

from roundel import OthelloBoard, Player


class AI:
    def __init__(self, size, colour):
        self.colour, self.turns, self.candidates = colour, 0, []

    def go(self, array):
        moves = OthelloBoard.from_rows(-array, Player(-self.colour)).get_possible_moves()
        self.candidates.append(moves[self.turns % len(moves)].position)
        self.turns += 1
