"""Debian's popular C++ libraries work in a .cu file. CI runs a few; scripts/check-libraries runs them all."""

import pytest
from harness import NVIDIA, ROOT, assert_passes, case_flags, nvcc, runs_here, skip_for_processor, toolkit

PROGRAMS = sorted((ROOT / "test/data/popular_libraries").glob("*.cu"))
# Eigen, fmt and spdlog are also among test/cases/source.
QUICK = {("glm", 17, "cpu"), ("glm", 20, "amd"), ("glibc", 17, "cpu"), ("fmt", 20, "cpu"), ("xxhash", 20, "nvidia")}


def combinations():
    for source in PROGRAMS:
        for standard in (17, 20):
            for target in ("cpu", "amd", "nvidia"):
                marks = [] if (source.stem, standard, target) in QUICK else [pytest.mark.sweep]
                marks += NVIDIA.marks if target == "nvidia" else []
                yield pytest.param(source, standard, target, marks=marks, id=f"{source.stem}-c++{standard}-{target}")


@pytest.mark.parametrize(("source", "standard", "target"), list(combinations()))
def test_library_works_in_a_cuda_file(source, standard, target, tmp_path):
    skip_for_processor(source)
    if not toolkit(target).exists():
        pytest.skip(f"{target} is not built")
    nvcc(target, f"-std=c++{standard}", source, *case_flags(source), cwd=tmp_path)
    if target != "amd" and runs_here(target):
        assert_passes(tmp_path / "a.out", cwd=tmp_path)
