"""Hypothesis, seeded and quick. Without it, a file that imports this one is skipped."""

import pytest

hypothesis = pytest.importorskip("hypothesis", reason="property tests need hypothesis")

example, given, settings = hypothesis.example, hypothesis.given, hypothesis.settings
st = hypothesis.strategies

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")
