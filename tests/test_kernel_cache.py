import importlib.util
import resource
import sys
from contextlib import contextmanager

import pytest

KERNEL = """\
from vrguide.compiled import compiled

@compiled
def scaled(x):
    return {factor} * x
"""


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Gives the kernel as a new process would find it."""
    monkeypatch.setattr("sys.dont_write_bytecode", True)

    def imported(factor=2):
        if not (file := tmp_path / "kernel.py").exists() or str(factor) not in file.read_text():
            file.write_text(KERNEL.format(factor=factor))
        spec = importlib.util.spec_from_file_location("kernel", file)
        module = importlib.util.module_from_spec(spec)
        monkeypatch.setitem(sys.modules, "kernel", module)
        spec.loader.exec_module(module)
        return module.scaled

    return imported


@contextmanager
def files_of_at_most(size):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize(
    ("suffix", "damage"),
    [
        ("nbi", lambda data: b""),
        ("nbi", lambda data: data[:40]),
        ("nbc", lambda data: b""),
        ("nbc", lambda data: data[:200] + bytes(500) + data[700:]),  # within the machine code
    ],
)
def test_damaged_code_is_compiled_again_and_kept(start, tmp_path, suffix, damage):
    assert start()(3) == 6
    (file,) = tmp_path.rglob(f"*.{suffix}")
    file.write_bytes(damage(file.read_bytes()))
    for hits in (0, 1):
        kernel = start()
        assert (kernel(3), kernel.stats.cache_hits.total()) == (6, hits)


def test_an_upgrade_with_room_for_the_index_alone_never_runs_the_old_code(start):
    assert start(factor=2)(3) == 6
    kernel = start(factor=5)
    with files_of_at_most(3000):
        result = kernel(3)
    assert (result, start(factor=5)(3)) == (15, 15)


def test_with_nowhere_to_write_it_is_compiled_all_the_same(start, tmp_path, monkeypatch):
    (tmp_path / "__pycache__").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "__pycache__"))
    kernel = start()
    assert (kernel(3), kernel.stats.cache_path) == (6, None)
