"""The tuning passes, each from small IR; the PTX that they leave together; and bench/run."""

import re

import pytest
from harness import BUILD, CUDA, PRIVATE, ROOT, need_program, needs_cuda, nvcc, run

DATA = ROOT / "test/data/tuning"
BENCH = ROOT / "bench"


@pytest.mark.parametrize("source", sorted(DATA.glob("*.ll")), ids=lambda path: path.stem)
def test_pass(source):
    passes = source.read_text().partition("\n")[0].removeprefix("; passes: ")
    plugin = PRIVATE / "cuferry-tuning.so"
    result = run(need_program("opt-22"), f"-load-pass-plugin={plugin}", f"-passes={passes}", "-S", source)
    run(need_program("FileCheck-22"), source, stdin=result.stdout)


def ptx(source, folder, *flags):
    nvcc("nvidia", "-arch=sm_90", f"-I{ROOT}", *flags, "-ptx", source, "-o", folder / "out.ptx")
    return (folder / "out.ptx").read_text()


@needs_cuda
@pytest.mark.parametrize(
    ("name", "wanted", "unwanted"),
    [
        ("address_spaces", r"ld\.shared", r"\bld\.b32"),
        ("butterfly", r"fma\.rn\.f32", r"neg\.f32"),
        ("column_sum", r"ld\.global\.nc", r"ld\.global\.b32"),
        ("conversion", r"cvt\.rzi\.s32\.f64", r"setp\.nan"),
        ("large_callee", r"fma\.rn\.f32", r"call|\.local"),
        ("shared_offsets", r"ld\.shared.*\+564\]", r"\.local"),
        ("struct_copy", r"ld\.global\S*\.v[24]", r"\.b8\s+%|\.local"),
    ],
)
def test_cliff_is_avoided(tmp_path, name, wanted, unwanted):
    text = re.sub("//.*", "", ptx(BENCH / "cliffs" / f"{name}.cu", tmp_path))
    assert re.search(wanted, text)
    assert not re.search(unwanted, text)


@needs_cuda
def test_constant_table_is_read_from_global_memory(tmp_path):
    text = ptx(DATA / "local_table.cu", tmp_path)
    assert "ld.local" not in text
    assert text.count("ld.global") == 2


@needs_cuda
@pytest.mark.parametrize("flags", [[], ["--fmad=false"]], ids=["default", "no-fmad"])
def test_fuses_what_nvcc_fuses(tmp_path, flags):
    def arithmetic(text):
        kernels = text.split(".entry")[1:]
        return [sorted(re.findall(r"\b(?:fma|mul|add|sub)[.\w]*\.f32", kernel)) for kernel in kernels]

    source = DATA / "contraction.cu"
    run(CUDA / "bin/nvcc", "-arch=sm_90", *flags, "-ptx", source, "-o", tmp_path / "nvcc.ptx")
    assert arithmetic(ptx(source, tmp_path, *flags)) == arithmetic((tmp_path / "nvcc.ptx").read_text())


def bench(*arguments, **options):
    return run(BENCH / "run", "cpu", "--build", BUILD, "--rounds", "1", *arguments, **options)


def test_bench_times_what_was_saved(tmp_path):
    bench("--only", "histogram", "--save", tmp_path)
    report = bench("--only", "histogram", "--load", tmp_path).stdout
    ours, twin, ratio = map(float, re.search(r"histogram(.*)", report)[1].split())
    assert ratio == pytest.approx(ours / twin, abs=0.01)
    assert "empty launch" in report


def test_bench_names_an_unknown_kernel():
    assert "no benchmark named nope" in bench("--only", "nope", status=1).stderr
