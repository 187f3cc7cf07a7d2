"""The rows that benchmarks yield, and the table that shows them."""

import os
import platform
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import roundel

Show = Callable[[float], str]


@dataclass(frozen=True)
class Row:
    """A line of the table. `met` is None if there is no target, or nothing was measured."""

    work: str
    ours: str
    peer: str = ""
    ratio: str = ""
    target: str = ""
    met: bool | None = None


def number(value: float) -> str:
    """At least three significant digits, and no exponent."""
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:#.3g}".rstrip(".")


def duration(seconds: float) -> str:
    for unit, size in (("s", 1), ("ms", 1e-3), ("us", 1e-6)):
        if abs(seconds) >= size:
            return f"{number(seconds / size)} {unit}"
    return f"{number(seconds * 1e9)} ns"


def rate(count: float, things: str) -> Show:
    """Show the time for `count` things as so many a second."""
    return lambda seconds: f"{number(count / seconds)} {things}/s"


def versus(
    work: str,
    ours: float,
    peer_name: str,
    peer: float,
    *,
    target: float | None = None,
    show: Show = duration,
) -> Row:
    """Compare two times. The target is how many times faster we must be."""
    ratio = peer / ours
    wanted, met = ("", None) if target is None else (f">= {target:g}x", ratio >= target)
    return Row(work, show(ours), f"{peer_name} {show(peer)}", f"{number(ratio)}x", wanted, met)


def times_as_long(work: str, ours: float, other_name: str, other: float, limit: float) -> Row:
    """Compare with the time of other work. The limit is how many times as long we may take."""
    ratio, peer = ours / other, f"{other_name} {duration(other)}"
    return Row(work, duration(ours), peer, f"{number(ratio)}x", f"<= {limit:g}x", ratio <= limit)


def at_most(work: str, value: float, limit: float, *, show: Show = duration) -> Row:
    return Row(work, show(value), target=f"<= {show(limit)}", met=value <= limit)


def at_least(work: str, value: float, limit: float, *, show: Show = number) -> Row:
    return Row(work, show(value), target=f">= {show(limit)}", met=value >= limit)


def missing(work: str, need: str, ours: str = "") -> Row:
    """Say that a comparison was not made, for lack of a peer or data such as "--edax"."""
    return Row(work, ours, f"missing: needs {need}", target="not checked")


def print_table(rows: Iterable[Row]) -> None:
    """Print a Markdown table, each row as soon as it is measured."""
    print(f"{hardware()}\n")
    widths = (50, 22, 34, 7, 13, 3)

    def print_line(*cells: str) -> None:
        padded = (cell.ljust(width) for cell, width in zip(cells, widths, strict=True))
        print(f"| {' | '.join(padded)} |", flush=True)

    print_line("Work", "Roundel", "Peer", "Ratio", "Target", "Met")
    print_line(*("-" * width for width in widths))
    for row in rows:
        verdict = "" if row.met is None else "yes" if row.met else "NO"
        print_line(row.work, row.ours, row.peer, row.ratio, row.target, verdict)


def hardware() -> str:
    return (
        f"Roundel {roundel.__version__}, Python {platform.python_version()}, "
        f"{platform.system()} {platform.machine()}, {processor()}, {os.cpu_count()} cores"
    )


def processor() -> str:
    try:
        lines = Path("/proc/cpuinfo").read_text().splitlines()
    except OSError:
        lines = []
    facts = {key.strip(): value.strip() for key, _, value in (ln.partition(":") for ln in lines)}
    name = facts.get("model name") or platform.processor() or "unknown processor"
    flags = facts.get("flags", "").split()
    if "avx512_vbmi2" in flags:
        return f"{name} with AVX-512"
    return f"{name} with AVX2" if "avx2" in flags else name
