import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of test data that may not be redistributed, with data/, expected/ and tools/."""
    folder = os.environ.get("OPINIONPROBE_TEST_DATA")
    if not folder or not Path(folder, "data").is_dir():
        pytest.skip("OPINIONPROBE_TEST_DATA does not name the folder of test data")
    return Path(folder).resolve()
