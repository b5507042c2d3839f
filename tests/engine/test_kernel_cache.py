"""Kernels are kept in the user's cache, which heals itself and need not be writable."""

import pytest

from neurodraw.cli.printing import explaining_the_compiler
from neurodraw.core import precompile
from neurodraw.core.engine import kernel_cache
from neurodraw.core.engine.compiling import kernel


def triple(x):
    return 3 * x


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setattr(kernel_cache, "folder", lambda: tmp_path / "cache" / "version")
    return tmp_path


def compiles():
    """Whether a fresh copy of a kernel has to be compiled."""
    fresh = kernel(triple)
    assert fresh(14) == 42
    return bool(fresh.stats.cache_misses)


def test_the_cache_is_in_the_users_folder(tmp_path, monkeypatch):
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    monkeypatch.setattr(kernel_cache, "user_cache_path", lambda *_, **__: tmp_path)
    assert kernel_cache.folder.__wrapped__().is_relative_to(tmp_path)


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda whole: whole[:-100], lambda whole: whole[:2048] + bytes(1024) + whole[3072:]],
    ids=["empty", "cut", "zeroed"],
)
def test_a_damaged_kernel_is_compiled_again_once(home, damage):
    assert [compiles(), compiles()] == [True, False]
    (file,) = kernel_cache.folder().iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert [compiles(), compiles()] == [True, False]


def test_a_cache_that_cannot_be_written_is_no_error(home):
    (home / "cache").write_text("a file in the folder's place")
    assert [compiles(), compiles()] == [True, True] and not precompile.is_needed()


def test_compiling_ahead_is_needed_until_it_is_done(home, monkeypatch):
    monkeypatch.setattr(precompile, "LAPS", [compiles])
    assert precompile.is_needed() and precompile.is_needed() and precompile.is_unfinished()
    precompile.compile_all(in_parallel=False)
    assert not precompile.is_needed() and not precompile.is_unfinished() and not compiles()


def test_only_a_real_wait_is_explained(home, monkeypatch):
    said = []
    monkeypatch.setattr("tqdm.tqdm.close", lambda bar: said.append(bar.desc))
    monkeypatch.setattr("tqdm.tqdm.__del__", lambda bar: None)
    with explaining_the_compiler():
        assert [compiles(), compiles()] == [True, False]
    assert len(said) == 1 and "only this once" in said[0] and not kernel_cache.compiler.is_busy
