"""How many cores "all cores" means."""

import os

from roundel._native import available_cores


def usable_cores() -> int:
    """Return `PYTHON_CPU_COUNT` if it is set, or else what the affinity and the CPU quota allow."""
    override = os.environ.get("PYTHON_CPU_COUNT") or "default"
    if override == "default":
        return available_cores()
    if not override.strip().isdecimal() or int(override) < 1:
        raise ValueError(f'PYTHON_CPU_COUNT must be "default" or above 0, not {override!r}')
    return int(override)
