from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

REFERENCE = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def reference():
    """Outside reference data, which is kept beside the checkout and not in it."""
    if not (REFERENCE / "data").is_dir():
        pytest.skip("the reference data is not in a folder named shared beside the checkout")
    return REFERENCE
