"""What a test needs beyond the checkout. Its absence skips the test, but in CI it is a failure."""

import os
import shutil

import pytest


def lacking(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def program(*names):
    """The path of a program that goes by one of these names."""
    return next(filter(None, map(shutil.which, names)), None) or lacking(
        f"{names[0]} is not installed"
    )
