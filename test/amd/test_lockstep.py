"""amd's independent scheduling: mocks/lockstep.py runs its code on the CPU, in waves with one program counter.

CI runs one program with every kind of hazard. scripts/check-lockstep runs the rest.
"""

import json
import re
import shlex
import shutil

import pytest
from harness import (
    BUILD,
    CASES,
    PRIVATE,
    ROOT,
    assert_passes,
    case_flags,
    need_program,
    run,
    skip_without_cccl,
    toolkit,
    write,
)
from kernel_generator import programs
from kernel_generator.kernel import kernel_source

LOWER = PRIVATE / "cuferry-lower"
MOCKS = ROOT / "test/mocks"
EVERY_KIND = ROOT / "test/data/lockstep/apart_in_a_wave.cu"
SLOWER = [
    "execution/atomic_wait_in_warp",
    "execution/barriers",
    "execution/bounded_lock",
    "execution/cas_wait_for_change",
    "execution/shuffle_in_different_iterations",
    "execution/spin_with_watchdog",
    "execution/waits_with_exits",
    "execution/warp_operations_apart",
    "ptx/synchronisation",
    "device/pipeline",
]


def lockstep_toolkit(folder, lanes, passes="clamp-shifts,schedule-lanes"):
    """Makes the folder a toolkit whose nvcc is that of cpu, with the stand-in for its cuferry-lower."""
    shutil.copy(LOWER, folder)
    settings = {
        "folder": folder,
        "lanes": lanes,
        "passes": passes,
        "library": BUILD / "lowering/amd",
        "model": MOCKS / "wave.cpp",
    }
    swap = [need_program("bwrap"), "--dev-bind", "/", "/", "--bind", MOCKS / "lockstep.py", LOWER]
    command = ["env", f"LOCKSTEP={json.dumps(settings, default=str)}", *swap, toolkit("cpu") / "bin/nvcc"]
    write(folder, {"bin/nvcc": f'#!/bin/sh\nexec {shlex.join(map(str, command))} "$@"\n'})
    (folder / "bin/nvcc").chmod(0o755)
    return folder


def built(source, folder, *settings):
    run(lockstep_toolkit(folder, *settings) / "bin/nvcc", *case_flags(source), source, "-o", folder / "app")
    return folder / "app"


@pytest.mark.parametrize("lanes", [64, 32])
@pytest.mark.parametrize(
    "source",
    [EVERY_KIND, *(pytest.param(CASES / f"{name}.cu", marks=pytest.mark.sweep) for name in SLOWER)],
    ids=lambda path: path.stem,
)
def test_threads_of_a_wave_run_apart(source, lanes, tmp_path):
    skip_without_cccl("cpu", source)
    assert_passes(built(source, tmp_path, lanes))


def test_they_do_not_without_the_pass(tmp_path):
    assert run(
        built(CASES / "execution/shuffle_in_both_arms.cu", tmp_path, 64, "clamp-shifts"), status=1
    ).stdout.endswith("FAILED\n")


@pytest.mark.sweep
@pytest.mark.parametrize("lanes", [64, 32])
@pytest.mark.parametrize("seed", range(100, 108))
def test_generated_kernels(seed, lanes, tmp_path):
    sources = (kernel_source(seed, number) for number in range(1000))
    chosen = [text for text in sources if len(re.findall(r"_sync\(|WAITING|bar(?:rier)?\.", text)) > 1][:32]
    write(tmp_path, {"some.cu": "\n".join(['#include "kernels.h"', *chosen])})
    programs.Twin(tmp_path).build(tmp_path / "some.cu", tmp_path / "twin")
    programs.Device(tmp_path, lockstep_toolkit(tmp_path, lanes)).build(tmp_path / "some.cu", tmp_path / "app")
    names = programs.kernels_in(tmp_path / "some.cu")
    assert len(names) == 32
    answers = [programs.run(tmp_path / program, names) for program in ("twin", "app")]
    assert list(programs.differences(*answers)) == []
