"""cuferry profile: the tables, the timeline, NVTX, and how the command ends."""

import json
import os
import re
import signal
import subprocess

import pytest
from harness import BUILD, PRIVATE, ROOT, needs_cuda, nvcc, run, toolkit

DATA = ROOT / "test/data/profile"
CUFERRY = BUILD / "bin/cuferry"
CALLS = {
    "void scale<float>(float*)": 3,
    "linger()": 1,
    "memcpy HtoD": 1,
    "memcpy DtoD": 1,
    "memcpy DtoH": 1,
    "memset": 1,
    'whole "run"': 1,
    "round": 3,
    "上传": 1,
}


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    path = tmp_path_factory.mktemp("profile") / "work"
    nvcc("cpu", DATA / "work.cu", "-o", path)
    return path


def profile(folder, *command, target="cpu", **options):
    return run(CUFERRY, "profile", *command, cwd=folder, env={"CUFERRY_TOOLKIT": str(toolkit(target))}, **options)


def calls(output):
    rows = re.findall(r"^ +(\d+)(?: +[\d.]+%?){5}  (.*?)(?: \(\d+ bytes.*)?$", output, re.M)
    return {name: int(count) for count, name in rows}


def events(path):
    return json.loads(path.read_text())["traceEvents"]


def test_tables_and_timeline(program, tmp_path):
    output = profile(tmp_path, program).stdout
    assert "depth 0" in output
    assert calls(output) == CALLS
    assert "memcpy HtoD (4096 bytes" in output
    timeline = events(tmp_path / "cuferry-profile.json")

    def named(name):
        return [event for event in timeline if event["name"] == name]

    (linger,), (copy,) = named("linger()"), named("memcpy DtoD")
    # The kernel counts 20 ms on the device's own clock, so a busy machine cannot shorten it.
    assert linger["dur"] >= 20000
    assert copy["ts"] >= linger["ts"] + linger["dur"]
    kernels = named("void scale<float>(float*)")
    assert copy["tid"] == linger["tid"] != kernels[0]["tid"]
    assert "grid 4x1x1, block 256x1x1" in kernels[0]["args"]["launch"]
    for kernel, around in zip(kernels, named("round"), strict=True):
        assert around["ts"] <= kernel["ts"] <= kernel["ts"] + kernel["dur"] <= around["ts"] + around["dur"]
    assert [event["ph"] for event in named("上传") + named("lingering")] == ["b", "e", "i"]


def test_a_run_without_it_leaves_nothing(program, tmp_path):
    assert run(program, cwd=tmp_path).stdout == "depth -2\n"
    assert list(tmp_path.iterdir()) == []


def test_child_processes_add_up(program, tmp_path):
    output = profile(
        tmp_path, "-o", "two.json", "sh", "-c", '"$0" & cd / && "$0"; wait; cat', program, stdin="typed"
    ).stdout
    assert calls(output) == {name: 2 * count for name, count in CALLS.items()}
    assert "typed" in output
    assert len({event["pid"] for event in events(tmp_path / "two.json")}) == 2


@pytest.mark.parametrize(("ending", "status"), [("7", 7), ("abort", 128 + signal.SIGABRT)])
def test_a_failing_program_keeps_its_status_and_profile(program, tmp_path, ending, status):
    assert calls(profile(tmp_path, program, ending, status=status).stdout) == CALLS


def test_a_signal_reaches_the_program(program, tmp_path):
    environment = {**os.environ, "CUFERRY_TOOLKIT": str(toolkit("cpu"))}
    command = [CUFERRY, "profile", program, "wait"]
    with subprocess.Popen(command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE, text=True) as process:
        process.stdout.readline()
        process.terminate()
        assert calls(process.stdout.read()) == CALLS
    assert process.returncode == 128 + signal.SIGTERM


@pytest.mark.parametrize("flags", [["-lnvToolsExt"], ["-DOWN_DECLARATIONS", "-lnvToolsExt"]])
def test_nvtx_from_c(tmp_path, flags):
    root = toolkit("cpu")
    run("gcc", "-Wall", "-Werror", DATA / "markers.c", f"-I{root}/include", f"-L{root}/lib64", *flags, cwd=tmp_path)
    assert calls(profile(tmp_path, "./a.out").stdout) == {"solver:step": 1}


@pytest.mark.skipif(not (PRIVATE / "include/cub").exists(), reason="CCCL is not installed")
def test_nvtx_classes(tmp_path):
    (tmp_path / "a.cpp").write_text(
        '#include <nvtx3/nvtx3.hpp>\nint main() { NVTX3_FUNC_RANGE(); nvtx3::scoped_range r{"in"}; }'
    )
    nvcc("cpu", "a.cpp", cwd=tmp_path)
    assert calls(profile(tmp_path, "./a.out").stdout) == {"main": 1, "in": 1}


@needs_cuda
def test_other_targets_name_their_own_profiler(tmp_path):
    assert "nsys profile --stats=true ./app 3" in profile(tmp_path, "./app", "3", target="nvidia", status=1).stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [([], "usage"), (["./absent"], "./absent"), (["-o", "no/folder.json", "true"], "no/folder.json")],
)
def test_bad_arguments(tmp_path, arguments, message):
    assert message in profile(tmp_path, *arguments, status=1).stderr
    assert list(tmp_path.iterdir()) == []
