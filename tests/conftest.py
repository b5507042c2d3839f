import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """Real data, which lies beside the checkout and is not part of the project."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("no real data beside the checkout")
    return folder


@pytest.fixture
def command(capfd):
    """Run `neurodraw` with these words; give its exit code, standard output and standard error."""
    from neurodraw.cli.main import main

    def run(*words):
        code = main([str(word) for word in words])
        return code, *capfd.readouterr()

    return run
