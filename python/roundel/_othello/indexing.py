"""Explains `board[row][col]`.

`board[3]` is the square with index 3, and is None if that is empty. None cannot be taught to say
what went wrong, so the board looks at what its caller is about to do with the answer.
"""

import dis
import sys
from types import CodeType

# By bytecode, which is much quicker to look up than a code object.
_OFFSETS: dict[bytes, set[int]] = {}


def refuse_a_second_index() -> None:
    """Raise a clear TypeError if the code that indexes a board is sure to raise an obscure one."""
    if not (caller := sys._getframe().f_back):
        return
    if (bytecode := caller.f_code.co_code) not in _OFFSETS:
        _OFFSETS[bytecode] = _first_of_two_indices(caller.f_code)
    if caller.f_lasti in _OFFSETS[bytecode]:
        raise TypeError(
            "write board[row, col], not board[row][col]: one number is the index of a square. "
            "board.to_rows() gives a list of rows"
        )


def _first_of_two_indices(code: CodeType) -> set[int]:
    """Return the offset of each indexing whose result is at once indexed by a name or a number."""
    steps = list(dis.get_instructions(code))
    return {
        first.offset
        for first, load, second in zip(steps, steps[1:], steps[2:], strict=False)
        if _indexes(first) and _indexes(second) and _loads_one_value(load)
    }


def _indexes(step: dis.Instruction) -> bool:
    return step.opname == "BINARY_SUBSCR" or (step.opname, step.argrepr) == ("BINARY_OP", "[]")


def _loads_one_value(step: dis.Instruction) -> bool:
    return step.opname.startswith("LOAD_") and dis.stack_effect(step.opcode, step.arg) == 1
