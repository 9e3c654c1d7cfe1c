"""The matrix routines of vector variants give the bits of the scalar variant, whose lanes use shuffles."""

from harness import ROOT, nvcc, run

SOURCE = ROOT / "test/data/cpu/fragments.cu"


def test_routines_give_the_bits_of_the_scalar_variant(tmp_path):
    nvcc("cpu", "-arch=sm_80", SOURCE, "-o", tmp_path / "scalar", env={"CUFERRY_CPU_LOWERING": "scalar"})
    report = nvcc(
        "cpu", "-arch=sm_80", SOURCE, "-o", tmp_path / "vector", env={"CUFERRY_PASSES": "report,verify"}
    ).stderr
    assert "fired join-products: " in report
    assert "fired divide-warps: " not in report
    assert run(tmp_path / "vector").stdout.splitlines() == run(tmp_path / "scalar").stdout.splitlines()
