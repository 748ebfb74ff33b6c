"""No state of the disk cache changes a result or stops a job."""

import errno
import os
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

from nx_bipartite_rw.support.compiling import compile_kernel, compiled_as, helper

numba = pytest.importorskip("numba")
lanes = pytest.importorskip("nx_bipartite_rw.support.lanes")
load = lanes.load

SOURCE = """
SCALE = {scale}
def make(shift):
    return helper(lambda a, b: np.{pick}(a, b) + shift)
pick = make({shift})
def same(x):
    return x
compiled_as(same, lambda x: {same})
def {name}(a, b):
    return SCALE * pick(same(a), b) {tail}
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    return tmp_path


def run(name="kernel", pick="minimum", scale=1, tail="", shift=0, same="x"):
    """The value at (2, 3) of a kernel defined anew, as in a new process, and if it was cached."""
    names = {"np": np, "helper": helper, "compiled_as": compiled_as, "__name__": __name__}
    exec(compile(SOURCE.format(**locals()), __file__, "exec"), names)
    kernel = compile_kernel(names[name])
    return kernel(2.0, 3.0), bool(kernel.stats.cache_hits)


def files(folder):
    return sorted(path for path in folder.rglob("*") if path.is_file())


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        ({"pick": "maximum"}, 3),
        ({"scale": 5}, 10),
        ({"tail": "+ b"}, 5),
        ({"shift": 7}, 9),
        ({"same": "-x"}, -2),
    ],
)
def test_an_edit_to_anything_that_a_kernel_reaches_is_seen(folder, edit, expected):
    assert [run(), run(), run(**edit)] == [(2, False), (2, True), (expected, False)]
    assert run(**edit) == (expected, True)
    assert len(files(folder)) == 1


@pytest.mark.parametrize(
    ("owner", "name", "value"),
    [(numba, "__version__", "0.1"), (np, "__version__", "9.0"), (numba.config, "BOUNDSCHECK", 1)],
)
def test_other_tools_compile_again(folder, owner, name, value, monkeypatch):
    run()
    monkeypatch.setattr(owner, name, value)
    assert run() == (2, False)


def test_files_that_are_mixed_up(folder):
    run("least"), run("most", "maximum")
    first, second = files(folder)
    contents = first.read_bytes(), second.read_bytes()
    first.write_bytes(contents[1]), second.write_bytes(contents[0])
    assert [run("least"), run("most", "maximum")] == [(2, False), (3, False)]


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"",
        lambda content: content[: len(content) // 2],
        lambda content: content[:1000] + bytes([content[1000] ^ 1]) + content[1001:],
    ],
    ids=["empty", "cut off", "one bit"],
)
def test_a_damaged_file_is_replaced(folder, damage):
    run()
    [file] = files(folder)
    file.write_bytes(damage(file.read_bytes()))
    assert [run(), run()] == [(2, False), (2, True)]


def test_a_disk_that_fills_up_after_an_upgrade(folder, monkeypatch):
    def write_half(path, content):
        with path.open("wb") as file:
            file.write(content[: len(content) // 2])
        raise OSError(errno.ENOSPC, "No space left on device")

    run()
    monkeypatch.setattr(Path, "write_bytes", write_half)
    assert [run(pick="maximum"), run(pick="maximum")] == [(3, False), (3, False)]
    assert len(files(folder)) == 1


def test_a_file_that_can_be_neither_read_nor_written(folder):
    run()
    [file] = files(folder)
    file.unlink(), file.mkdir()
    assert run() == (2, False)
    assert not files(folder)


def test_nowhere_to_cache(monkeypatch):
    monkeypatch.setattr(numba.core.caching.CacheImpl, "_locator_classes", [])
    assert [run(), run()] == [(2, False), (2, False)]


def test_two_writers_on_a_cold_cache(folder, monkeypatch):
    """The second writes all of its file while the first is between writing and renaming."""
    write = Path.write_bytes

    def overtaken(path, content):
        write(path, content)
        monkeypatch.setattr(Path, "write_bytes", write)
        assert run(pick="maximum") == (3, False)
        overtook.set()

    overtook = threading.Event()
    monkeypatch.setattr(Path, "write_bytes", overtaken)
    assert run() == (2, False)
    assert overtook.is_set()
    assert [run(), run(pick="maximum")] == [(2, True), (3, False)]


def test_an_edit_to_an_operator_of_lanes_is_seen(folder, monkeypatch):
    def above(values):
        return load(values, 0) > 13.0

    assert compile_kernel(above)(np.arange(16.0)) == 0b11 << 14
    for edited in False, True:
        if edited:
            monkeypatch.setattr(lanes, "COMPARISONS", ())
        kernel = compile_kernel(above)
        kernel(np.arange(16.0))
        assert bool(kernel.stats.cache_hits) != edited


def test_numba_that_is_told_not_to_compile_is_not_used():
    code = "import nx_bipartite_rw as brw; print(brw.matrix.project([[1], [1]], top_k=1).nnz)"
    settings = os.environ | {"NUMBA_DISABLE_JIT": "1", "NX_BIPARTITE_RW_NUMBA": "1"}
    assert int(subprocess.check_output([sys.executable, "-c", code], env=settings)) == 2
