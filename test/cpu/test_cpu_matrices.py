"""The matrix routines of vector variants give the bits of the scalar variant, whose lanes use shuffles."""

from harness import ROOT, nvcc, run

SOURCE = ROOT / "test/data/cpu/fragments.cu"


def test_routines_give_the_bits_of_the_scalar_variant(tmp_path):
    def build_and_run(name, *flags, **env):
        report = nvcc("cpu", "-arch=sm_80", *flags, SOURCE, "-o", tmp_path / name, env=env).stderr
        return report, run(tmp_path / name).stdout.splitlines()

    _, expected = build_and_run("scalar", CUFERRY_CPU_LOWERING="scalar")
    report, hashes = build_and_run("whole", CUFERRY_PASSES="report,verify")
    assert "fired join-products: " in report
    assert "fired divide-warps: " not in report
    assert hashes == expected

    report, hashes = build_and_run("parted", "-DPARTED", CUFERRY_PASSES="report,verify")
    assert all(f"fired meet-at-matrices: _Z{len(name)}{name}" in report for name, _ in map(str.split, expected))
    assert hashes == expected
