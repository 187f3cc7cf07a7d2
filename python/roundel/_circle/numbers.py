"""Large numbers as people type them."""

import re
import reprlib
from decimal import Decimal

from roundel._support.encodings import narrow

_GROUPED = re.compile(r"[+-]?\d{1,3}(,\d{3})+")
_DECIMAL = re.compile(r"[+-]?\d+(_\d+)*((\.\d+)?[eE]\+?\d{1,2})?")
_POWER = re.compile(r"(\d+)(?:\^|\*\*)(\d{1,2})")
_LONGEST_NUMBER = 40


def read_whole_number(typed: str) -> int:
    """Read 7132000, 7,132,000, 7_132_000, 7.132e6 or 10^12 exactly."""
    text = narrow(typed.strip())
    if len(text) <= _LONGEST_NUMBER:
        if power := _POWER.fullmatch(text):
            return int(pow(int(power[1]), int(power[2])))
        if _GROUPED.fullmatch(text) or _DECIMAL.fullmatch(text):
            number, fraction = Decimal(text.replace(",", "")).as_integer_ratio()
            if fraction == 1:
                return number
    raise ValueError(f"{reprlib.repr(typed)} is not a whole number such as 1618, 7,132,000 or 1e12")
