"""The device library outside its self-checking programs: other compilers, other options, and what it refuses."""

import pytest
from harness import CASES, ROOT, assert_passes, case_flags, nvcc, run, toolkit


@pytest.mark.parametrize("compiler", ["gcc -x c -std=c99", "g++ -x c++ -std=c++11"])
def test_types_work_outside_cuda(compiler, tmp_path):
    source = ROOT / "test/data/device_library/host.c"
    include = toolkit("cpu") / "include"
    run(*compiler.split(), "-Wall", "-Wextra", "-Werror", "-I", include, source, "-lm", "-o", tmp_path / "host")
    assert_passes(tmp_path / "host")


@pytest.mark.parametrize("case", ["intrinsics", "warps_and_groups"])
def test_works_unoptimised(case, tmp_path):
    source = CASES / f"device/{case}.cu"
    nvcc("cpu", *case_flags(source), "-G", source, "-o", tmp_path / case)
    assert_passes(tmp_path / case)


def test_half_operators_can_be_turned_off(tmp_path):
    source = tmp_path / "a.cu"
    source.write_text("#include <cuda_bf16.h>\n__global__ void add(half* h) { h[0] = __hadd(h[1], h[2]) + h[3]; }\n")
    switches = ["-D__CUDA_NO_HALF_OPERATORS__", "-D__CUDA_NO_HALF_CONVERSIONS__"]
    errors = nvcc("cpu", *switches, "-c", source, cwd=tmp_path, status=None).stderr
    assert "a.cu(2): error: invalid operands" in errors and errors.count(": error:") == 1


def test_cluster_barrier_is_refused(tmp_path):
    source = tmp_path / "a.cu"
    source.write_text(
        "#include <cooperative_groups.h>\n__global__ void wait() { cooperative_groups::this_cluster().sync(); }\n"
    )
    result = nvcc("cpu", "-arch=sm_90", "-c", source, cwd=tmp_path, status=None)
    assert result.returncode != 0 and "a.cu(2)" in result.stderr and "cluster" in result.stderr
