"""What "all cores" means."""

import os

import pytest

from roundel._support.runtime import usable_cores


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs Linux's affinity")
@pytest.mark.parametrize("override", ["", "default"])
def test_only_the_cores_that_may_be_used_count(monkeypatch, override):
    monkeypatch.setenv("PYTHON_CPU_COUNT", override)
    allowed = os.sched_getaffinity(0)
    assert 1 <= usable_cores() <= len(allowed)
    os.sched_setaffinity(0, [min(allowed)])
    try:
        assert usable_cores() == 1
    finally:
        os.sched_setaffinity(0, allowed)


def test_python_cpu_count_overrides(monkeypatch):
    monkeypatch.setenv("PYTHON_CPU_COUNT", "37")
    assert usable_cores() == 37


@pytest.mark.parametrize("override", ["0", "-1", "two", "1.5"])
def test_a_bad_count_is_named(monkeypatch, override):
    monkeypatch.setenv("PYTHON_CPU_COUNT", override)
    with pytest.raises(ValueError, match=f"PYTHON_CPU_COUNT .* not '{override}'"):
        usable_cores()
