"""How large a sample the tests take: a small one, or the whole with `pytest --thorough`."""

from math import ceil

THOROUGH = False  # conftest.py sets this before any test module is imported.


def scaled(full, quick=None):
    """`full` with --thorough. Otherwise `quick`, which for a count is by default a tenth."""
    if THOROUGH:
        return full
    return ceil(full / 10) if quick is None else quick
