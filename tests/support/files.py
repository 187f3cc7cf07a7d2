"""What differs between the file systems that the tests run on."""

from pathlib import Path

import pytest

with pytest.raises(FileNotFoundError) as _missing:
    Path(__file__).with_name("missing.txt").stat()
NO_SUCH_FILE = _missing.value.strerror


def link(path, target):
    """Make a symbolic link, or skip the test."""
    try:
        path.symlink_to(target)
    except OSError:
        pytest.skip("this user cannot make links")
    if not path.is_symlink():
        pytest.skip("Wine only pretends to make links")
