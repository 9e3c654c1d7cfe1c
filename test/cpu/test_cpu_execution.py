"""The CPU back end: faults are reported, and gdb and AddressSanitizer see device code."""

import re

import pytest
from harness import CASES, ROOT, assert_passes, case_flags, need_program, nvcc, run

DATA = ROOT / "test/data/cpu"


def line_of(source, text):
    return next(number for number, line in enumerate(source.read_text().splitlines(), 1) if line.endswith(text))


@pytest.mark.parametrize("name", ["barriers", "progress", "arithmetic"])
def test_cases_pass_unoptimised_on_any_number_of_workers(name, tmp_path):
    source = CASES / f"execution/{name}.cu"
    nvcc("cpu", *case_flags(source), "-G", source, "-o", tmp_path / "app")
    for workers in ("1", "5"):
        assert_passes(tmp_path / "app", env={"CUFERRY_CPU_WORKERS": workers})


def test_wide_accesses_touch_only_the_pages_of_active_lanes(tmp_path):
    nvcc("cpu", "-std=c++17", "-arch=sm_75", DATA / "lane_addresses.cu", "-o", tmp_path / "app")
    assert_passes(tmp_path / "app")


@pytest.fixture(scope="module")
def faults(tmp_path_factory):
    app = tmp_path_factory.mktemp("faults") / "app"
    nvcc("cpu", DATA / "faults.cu", "-o", app)
    return app


@pytest.mark.parametrize("kernel", ["too_few_arrive", "warp_against_block"])
def test_a_deadlock_names_its_kernel(faults, kernel):
    result = run(faults, kernel, timeout=30)
    assert result.stdout != "cudaSuccess\n"
    assert f"kernel {kernel}() deadlocked" in result.stderr


def test_a_bad_address_is_an_error(faults):
    assert run(faults, "write_to").stdout == "cudaErrorIllegalAddress\n"


def test_a_fault_in_merged_blocks_names_them_all(faults):
    result = run(faults, "write_from", env={"CUFERRY_CPU_WORKERS": "1"})
    assert re.search(r"in one of the blocks \(32,0,0\) to \((39|47|63),0,0\)", result.stderr)


def test_every_failed_assertion_of_a_block_is_printed(faults):
    result = run(faults, "assert_small")
    assert result.stdout == "cudaErrorAssert\n"
    assert re.findall(r"thread: \[(\d+),0,0\]", result.stderr) == ["62", "63"]


def test_endless_recursion_is_an_error(faults):
    assert "kernel recurse(int) overflowed its stack" in run(faults, "recurse").stderr


def test_gdb_shows_variables_and_the_thread(tmp_path):
    source = DATA / "debugged.cu"
    nvcc("cpu", "-G", source, "-o", tmp_path / "app")
    commands = [
        "set breakpoint pending on",
        f"break debugged.cu:{line_of(source, 'after the barrier')} if threadIdx.x == 5 && blockIdx.x == 1",
        "run",
        "print doubled",
        "print threadIdx",
        "print tile[63]",
        "up",
        "print index",
    ]
    output = run(need_program("gdb"), "-nx", "-batch", *(f"--eval-command={c}" for c in commands), tmp_path / "app")
    assert re.findall(r"^\$\d = (.*)", output.stdout, re.M) == ["138", "{x = 5, y = 0, z = 0}", "254", "69"]


def test_address_sanitizer_names_the_line(tmp_path):
    source = DATA / "debugged.cu"
    nvcc("cpu", "-Xcompiler", "-fsanitize=address", source, "-o", tmp_path / "app")
    assert_passes(tmp_path / "app")
    for kind in ("global", "shared", "dynamic"):
        report = run(tmp_path / "app", kind, status=1).stderr
        assert re.search(rf"#0 .* in work.*debugged\.cu:{line_of(source, '// ' + kind)}\b", report), report
