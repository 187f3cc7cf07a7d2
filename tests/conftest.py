import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpus():
    """The folder of public games and problems. They belong to others, so they are not in here."""
    folder = os.environ.get("ROUNDEL_CORPUS")
    if not folder:
        pytest.skip("ROUNDEL_CORPUS does not name a folder of public games")
    return Path(folder)
