from roundel._native import OthelloBoard, OthelloMove

MAX_PLAYOUTS: int

def mcts_move(board: OthelloBoard, playouts: int, time: float | None, seed: int) -> OthelloMove: ...
