import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def corpus():
    """The folder of public games and problems. They belong to others, so they are not in here."""
    folder = os.environ.get("ROUNDEL_CORPUS")
    if not folder:
        pytest.skip("ROUNDEL_CORPUS does not name a folder of public games")
    return Path(folder)
