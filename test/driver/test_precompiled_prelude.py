"""The cache of precompiled preludes changes nothing but the time, whatever state it is in."""

import os
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import NVIDIA, assert_passes, nvcc, run, toolkit, write

SOURCE = """#include <cstdio>
#include <cassert>
__device__ float twice(float x) { assert(x >= 0); return 2 * sqrtf(x); }
__global__ void kernel(float* x) { *x = twice(*x) + __shfl_sync(1, *x, 0); asm volatile("" ::: "memory"); }
int main() {
  float* x;
  cudaMallocManaged(&x, sizeof *x);
  *x = 4;
  kernel<<<1, 1>>>(x);
  cudaDeviceSynchronize();
  puts(*x == 8 ? "PASSED" : "FAILED");
}
"""


@pytest.fixture
def build(tmp_path):
    write(tmp_path, {"a.cu": SOURCE})

    def call(*arguments, target="cpu", status=0, once=False, **variables):
        """Builds again after a build that has wanted a prelude for the first time."""
        env = {"XDG_CACHE_HOME": str(tmp_path / "cache"), **variables}
        while True:
            before = wanted(tmp_path)
            result = nvcc(target, *arguments, cwd=tmp_path, env=env, status=status)
            if once or wanted(tmp_path) <= before:
                return result

    return call


def wanted(tmp_path):
    return {index for index in (tmp_path / "cache/cuferry").glob("*.index") if not index.with_suffix(".pch").exists()}


def headers(tmp_path):
    return sorted((tmp_path / "cache/cuferry").glob("*.pch"))


@pytest.mark.parametrize("target", ["cpu", NVIDIA])
@pytest.mark.parametrize("flags", ["-O3 -rdc=true -MMD", "-g -G -MD"])
def test_output_is_the_same_with_and_without(build, tmp_path, target, flags):
    results = []
    # A prelude is made when it is wanted a second time.
    for size, count in (("0", 0), ("512", 0), ("512", 2), ("512", 2)):
        build(*flags.split(), "-c", "a.cu", target=target, once=True, CUFERRY_CACHE_SIZE=size)
        assert len(headers(tmp_path)) == count
        results.append([(tmp_path / name).read_bytes() for name in ("a.o", "a.d")])
    assert results[0] == results[1] == results[2] == results[3]


@pytest.mark.parametrize("target", [NVIDIA])
def test_the_first_build_has_textures_too(build, tmp_path, target):
    write(tmp_path, {"a.cu": "__global__ void k(cudaTextureObject_t t, float* x) { *x = tex1D<float>(t, *x); }"})
    assert build("-ptx", "a.cu", target=target, once=True).stderr == ""
    assert "tex.1d.v4.f32.f32" in (tmp_path / "a.ptx").read_text()


def test_only_flags_that_touch_the_prelude_make_another(build, tmp_path):
    write(tmp_path, {"own/own.h": "", "b.cu": "#include <own.h>\nstatic_assert(OWN_EXTENT == 3);\n"})
    build("-c", "a.cu")
    first = {header: header.stat().st_ino for header in headers(tmp_path)}
    build("-c", "b.cu", "-DOWN_EXTENT=3", "-Iown")
    assert {header: header.stat().st_ino for header in headers(tmp_path)} == first

    # The prelude declares this name, so the macro has to reach it.
    write(tmp_path, {"c.cu": "#undef cudaFree\nint f() { return renamed(nullptr); }\n"})
    build("-c", "c.cu", "-DcudaFree=renamed")
    assert len(headers(tmp_path)) == 4


@pytest.mark.parametrize("absolute", [False, True])
def test_a_header_that_comes_to_shadow_the_preludes_is_seen(build, tmp_path, absolute):
    write(
        tmp_path,
        {"own/own.h": "", "b.cu": "#ifdef MARK\nstatic_assert(MARK == WANTED);\n#else\nint unmarked;\n#endif\n"},
    )
    flags = ["-I", tmp_path / "own" if absolute else "own", "-c", "b.cu"]
    build(*flags)
    for mark in (1, 22):
        write(tmp_path, {"own/time.h": f"#include_next <time.h>\n#define MARK {mark}\n"})
        build(*flags, f"-DWANTED={mark}")
        assert b"unmarked" not in (tmp_path / "b.o").read_bytes()


def version_seen(build, tmp_path):
    """What a file makes of `version`, which a header of the prelude declares."""
    write(tmp_path, {"b.cu": "#include <time.h>\nint main() { return version; }\n"})
    build(f"-I{tmp_path}/early", f"-I{tmp_path}/own", "b.cu", "-o", "b")
    assert len(headers(tmp_path)) >= 2
    return run(tmp_path / "b", status=None).returncode


def declaration(version):
    return f"#pragma once\nenum {{ version = {version} }};\n"


def test_an_edit_of_equal_size_and_time_is_seen(build, tmp_path):
    for version in (1, 2):
        write(tmp_path, {"own/time.h": "#include_next <time.h>\n" + declaration(version)})
        os.utime(tmp_path / "own/time.h", (1, 1))
        assert version_seen(build, tmp_path) == version


def test_a_new_header_before_one_that_was_read_is_seen(build, tmp_path):
    files = {
        "own/time.h": '#include_next <time.h>\n#include "port/clock.h"\n',
        "own/port/clock.h": '#include "config.h"',
    }
    write(tmp_path, files)
    # Each is searched before the last: a folder that was absent, and then the includer's own.
    for version, folder in enumerate(["own", "early", "own/port"], 1):
        write(tmp_path, {f"{folder}/config.h": declaration(version)})
        assert version_seen(build, tmp_path) == version


@pytest.mark.parametrize(
    ("spelling", "place"), [("<extra.h>", "early"), ('"extra.h"', "own/port"), ('"{}/other/extra.h"', "other")]
)
def test_a_header_that_was_only_asked_for_is_seen_to_come_and_go(build, tmp_path, spelling, place):
    test = f"#if __has_include({spelling.format(tmp_path)})\n{declaration(2)}#else\n{declaration(1)}#endif\n"
    write(tmp_path, {"own/time.h": '#include_next <time.h>\n#include "port/clock.h"\n', "own/port/clock.h": test})
    assert version_seen(build, tmp_path) == 1
    write(tmp_path, {f"{place}/extra.h": ""})
    assert version_seen(build, tmp_path) == 2
    (tmp_path / place / "extra.h").unlink()
    assert version_seen(build, tmp_path) == 1


def test_parallel_builds_share_a_cold_cache_and_survive_damage(build, tmp_path):
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda n: build("a.cu", "-o", f"program{n}", once=True), range(4)))
    assert len(headers(tmp_path)) == 2
    assert all(path.stat().st_mode & 0o077 == 0 for path in (tmp_path / "cache").rglob("*"))
    whole = [header.read_bytes() for header in headers(tmp_path)]
    headers(tmp_path)[0].write_bytes(whole[0].replace(b"sqrtf", b"cbrtf"))
    headers(tmp_path)[1].with_suffix(".index").write_bytes(b"\0\0F")
    assert build("a.cu", "-o", "program").stderr == ""
    assert_passes(tmp_path / "program")
    assert b"sqrtf" in headers(tmp_path)[0].read_bytes()


def test_the_cache_is_bounded_and_dispensable(build, tmp_path):
    build("-c", "a.cu", CUFERRY_CACHE_SIZE="8")
    assert 0 < sum(path.stat().st_size for path in (tmp_path / "cache/cuferry").iterdir()) <= 8 << 20
    assert build("-c", "a.cu", XDG_CACHE_HOME="/proc/none").stderr == ""
    assert "CUFERRY_CACHE_SIZE is '5G'" in build("-c", "a.cu", CUFERRY_CACHE_SIZE="5G", status=1).stderr

    # Others could put a header of their own there.
    before = headers(tmp_path)
    os.chmod(tmp_path / "cache/cuferry", 0o777)
    build("-c", "a.cu", "-DNDEBUG")
    assert headers(tmp_path) == before


def test_a_build_that_is_killed_while_it_makes_a_prelude_leaves_no_entry(build, tmp_path):
    write(tmp_path, {"scratch/.keep": "", "own/cuda_runtime.h": "#error\n"})
    build("-c", "a.cu", f"-I{tmp_path}/own", once=True, status=None)
    # A prelude that reads this header waits there for good.
    (tmp_path / "own/cuda_runtime.h").unlink()
    os.mkfifo(tmp_path / "own/cuda_runtime.h")
    variables = {"XDG_CACHE_HOME": str(tmp_path / "cache"), "TMPDIR": str(tmp_path / "scratch")}
    command = [toolkit("cpu") / "bin/nvcc", "-c", "a.cu", f"-I{tmp_path}/own"]
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | variables) as process:
        # Each pass makes its prelude in a folder of its own.
        while process.poll() is None and not list(tmp_path.glob("scratch/cuferry-*/cuferry-*")):
            time.sleep(0.01)
        process.terminate()
    assert process.returncode == -signal.SIGTERM
    assert [path.name for path in (tmp_path / "cache/cuferry").iterdir() if path.stat().st_size] == ["answers"]
