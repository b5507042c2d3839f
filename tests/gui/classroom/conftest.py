import pytest

from neurodraw.gui.training.playback import INSTANT


@pytest.fixture
def session(window):
    window.draw.session.set_speed(INSTANT)
    return window.draw.session


@pytest.fixture
def wait(qtbot):
    """Long enough for a kernel's first compilation on a busy machine."""
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=120_000)


@pytest.fixture
def train(session, wait):
    """Train to the end, and give the last snapshot."""

    def run():
        session.train()
        assert session.busy, session.notice
        wait(lambda: not session.busy)
        assert not session.notice_is_error, session.notice
        return session.progress

    return run


@pytest.fixture
def type_into(qtbot):
    def run(field, text):
        field.selectAll()
        field.insert(text)
        qtbot.keyClick(field, "\r")

    return run
