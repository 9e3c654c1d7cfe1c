"""Bad input, failing tools and signals: a clear message, and nothing left behind."""

import os
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest
from harness import CUDA, NVIDIA, need_program, needs_cuda, nvcc, run, toolkit, write

KERNEL = "__global__ void k(int* v) { *v = 1; }\n"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A working folder with k.cu. The temporary folder is beside it, and must end up empty."""
    (tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    write(tmp_path, {"work/k.cu": KERNEL})
    monkeypatch.chdir(tmp_path / "work")
    yield tmp_path / "work"
    assert list((tmp_path / "tmp").iterdir()) == []


def fake_compiler(folder, body):
    write(folder, {"fake++": f"#!/bin/sh\n{body}\n", "h.cpp": ""})
    (folder / "fake++").chmod(0o755)
    return ["-ccbin", "./fake++", "-c", "h.cpp", "-o", "h.o"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--use-fast-math"], "nvcc fatal   : Unknown option '--use-fast-math'; did you mean '--use_fast_math'?"),
        (["-fPIC"], "did you mean '-Xcompiler -fPIC'?"),
        (["-arch=sm_99"], "Unsupported gpu architecture 'sm_99'"),
        (["-arch=gfx9999"], "Unsupported gpu architecture 'gfx9999'"),
        (["-arch=80"], "Unsupported gpu architecture '80'"),
        (["-ccbin", "g++-none"], "The host compiler 'g++-none' was not found"),
        (["absent.cu"], "absent.cu"),
        (["-o", "k.cu"], "is also an input"),
        (["-o", "absent/k.o"], "absent/k.o"),
        (["--keep", "--keep-dir", "absent"], "'absent' of --keep-dir"),
        (["--optix-ir"], "'--optix-ir' is not supported on target cpu"),
    ],
)
def test_bad_call(arguments, message, folder):
    assert message in nvcc("cpu", "-c", "k.cu", *arguments, status=1).stderr
    assert os.listdir() == ["k.cu"] and (folder / "k.cu").read_text() == KERNEL


@pytest.mark.parametrize("target", ["cpu", NVIDIA])
def test_a_clean_compile_prints_nothing(target, folder):
    result = nvcc(target, "-c", "k.cu", "-O2", "-g", "-Xcompiler", "-Wall,-Wextra")
    assert result.stdout + result.stderr == "" and sorted(os.listdir()) == ["k.cu", "k.o"]


def test_both_passes_warning_is_shown_once(folder):
    write(folder, {"w.cu": "#warning look here\n"})
    assert nvcc("cpu", "-c", "w.cu").stderr.count("w.cu(1): warning") == 1


def test_a_failure_removes_the_other_outputs_too(folder):
    write(folder, {"h.cpp": "", "bad.cu": '#include "absent.h"\n'})
    assert "absent.h" in nvcc("cpu", "-t1", "-MD", "-c", "h.cpp", "bad.cu", status=1).stderr
    assert sorted(os.listdir()) == ["bad.cu", "h.cpp", "k.cu"]


def test_the_wrapper_never_calls_itself(folder):
    assert (
        "called by one of its own steps" in nvcc("cpu", "-ccbin", toolkit("cpu") / "bin/nvcc", "k.cu", status=1).stderr
    )


def test_a_crashing_compiler(folder):
    assert "died of signal 11" in nvcc("cpu", *fake_compiler(folder, "echo half > h.o; kill -SEGV $$"), status=1).stderr
    assert not (folder / "h.o").exists()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_stops_the_steps_and_their_children(number, folder):
    arguments = fake_compiler(folder, "echo half > h.o; mktemp; sleep 60 & echo $! > pid.new; mv pid.new pid; wait")
    driver = subprocess.Popen(
        [toolkit("cpu") / "bin/nvcc", *arguments], preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)
    )
    while not (folder / "pid").exists() and driver.poll() is None:
        time.sleep(0.01)
    driver.send_signal(number)
    assert driver.wait(30) == -number
    assert not Path("/proc", (folder / "pid").read_text().strip()).exists() and not (folder / "h.o").exists()


@pytest.mark.parametrize("target", ["cpu", NVIDIA])
def test_untidy_files_and_names(target, folder):
    name = "内核 $(x) 'a'"
    source = (
        b"\xef\xbb\xbf// "
        + "中文注释".encode("gbk")
        + b'\r\n#include "h.h"\r\n__global__ void k(int* v) { *v = V; }\r\n'
    )
    write(folder, {f"{name}/a b.cu": source, f"{name}/i/h.h": "", "o.rsp": "\ufeff-DV=1\r\n-MMD\r\n"})
    nvcc(target, "-c", f"{name}/a b.cu", "-I", f"{name}/i", "-optf", "o.rsp", "-o", f"{name}/a b.o")
    escaped = "内核\\ $$(x)\\ 'a'"
    rule = (folder / name / "a b.d").read_text()
    assert rule.startswith(f"{escaped}/a\\ b.o : {escaped}/a\\ b.cu \\\n") and f"    {escaped}/i/h.h" in rule


@pytest.mark.parametrize("target", ["cpu", NVIDIA])
def test_the_same_input_gives_the_same_bytes(target, folder):
    objects = []
    for _ in range(2):
        nvcc(target, "-c", "k.cu")
        objects.append((folder / "k.o").read_bytes())
    assert objects[0] == objects[1]


def test_five_thousand_options(folder):
    options = [f"-DM{n}={n}\r\n-Iabsent{n}\r\n" for n in range(2500)]
    write(folder, {"o.rsp": "".join(options), "m.cu": "static_assert(M1 + M2499 == 2500);\n" + KERNEL})
    assert nvcc("cpu", "-optf", "o.rsp", "-c", "m.cu").stderr == ""


@pytest.mark.parametrize("full", ["output", "temporary", "cache"])
def test_a_full_disk(full, folder):
    for name in ("output", "temporary", "cache"):
        (folder / name).mkdir(mode=0o700)
    small = [
        need_program("bwrap"),
        "--dev-bind",
        "/",
        "/",
        "--size",
        "4096",
        "--perms",
        "700",
        "--tmpfs",
        folder / full,
    ]
    # The second build makes a prelude, and the empty index only says that it is wanted.
    script = '"$0" -c k.cu -o output/k.o && ' * (full == "cache") + '"$0" -c k.cu -o output/k.o; status=$?; '
    script += "find output temporary cache -type f ! '(' -name '*.index' -empty ')'; exit $status"
    env = {"TMPDIR": str(folder / "temporary"), "XDG_CACHE_HOME": str(folder / "cache")}
    result = run(*small, "sh", "-c", script, toolkit("cpu") / "bin/nvcc", env=env, status=None)
    left = [name for name in result.stdout.split() if full == "cache" or not name.startswith("cache/")]
    if full == "cache":
        assert (result.returncode, result.stderr, left) == (0, "", ["output/k.o", "cache/cuferry/lock"])
    else:
        assert result.returncode != 0 and left == []
        assert result.stderr.count("No space left on device") == 1, result.stderr


def test_a_temporary_folder_that_cannot_be_written(folder):
    result = nvcc("cpu", "-c", "k.cu", env={"TMPDIR": "/proc"}, status=1)
    assert "Could not make a temporary folder in '/proc'" in result.stderr and os.listdir() == ["k.cu"]


def test_no_configuration_is_read_from_the_current_folder(folder):
    write(
        folder,
        {name: "{broken" for name in ("toolchains/cpu.json", "flagmaps/clang.json", "nvcc.profile", "clang++.cfg")},
    )
    assert nvcc("cpu", "-c", "k.cu", env={"CUFERRY_PATH": ":"}).stderr == ""


def test_standard_input(folder):
    nvcc("cpu", "-x", "cu", "-c", "-", "-o", "s.o", stdin=KERNEL)
    assert "_Z1kPi" in (folder / "s.o").read_text(errors="replace")


def test_keep_time_and_clean(folder):
    nvcc("cpu", "-c", "k.cu", "--keep", "--time", "times.csv")
    assert {"k.bc", "k.fatbin", "k.o"} <= set(os.listdir()) and "\ndevice pass, " in (folder / "times.csv").read_text()
    nvcc("cpu", "-c", "k.cu", "--clean-targets")
    assert not (folder / "k.o").exists()


def test_options_files_past_the_limit_are_refused(folder):
    write(folder, {f"{level}.rsp": f"-optf {level + 1}.rsp " * 10 for level in range(12)} | {"12.rsp": "-DA"})
    assert "Too many options file" in nvcc("cpu", "-optf", "0.rsp", status=1).stderr
    assert "limit of 16 MiB" in nvcc("cpu", "-optf", "/dev/zero", status=1).stderr


@needs_cuda
def test_every_option_of_nvidias_help_is_in_ours():
    def options(text):
        return set(re.findall(r"^(--[\w-]+) .*\((-[\w-]+)\) *$", text, re.MULTILINE))

    theirs = options(run(CUDA / "bin/nvcc", "--help").stdout)
    assert len(theirs) > 100 and theirs <= options(nvcc("nvidia", "--help").stdout)
