from roundel import OthelloBoard, Player


def moves(rows, colour):
    discs = [[(0, 1, -1)[disc] for disc in row] for row in rows]
    board = OthelloBoard.from_rows(discs, Player.BLACK if colour == 1 else Player.WHITE)
    return [(move.col, move.row) for move in board.get_possible_moves()]
