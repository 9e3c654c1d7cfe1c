"""Each pass of the registry, alone on small IR, and the means to run, skip, print and report passes.

test/passes/NAME.ll tests the pass NAME. Its first line, `; run: [PASS...] [--OPTION...]`, names the passes that must
run with it and gives options of cuferry-lower. FileCheck reads the module that is left. Each file also holds the
cases that the pass must leave alone. The host is x86-64, on any machine, unless the options name another.
"""

import pytest
from harness import PRIVATE, ROOT, need_program, nvcc, run

TESTS = ROOT / "test/passes"
LOWER = PRIVATE / "cuferry-lower"
AXPY = ROOT / "examples/axpy.cu"


@pytest.mark.parametrize("source", sorted(TESTS.glob("*.ll")), ids=lambda path: path.stem)
def test_pass(source):
    words = source.read_text().partition("\n")[0].removeprefix("; run:").split()
    options = [word for word in words if word.startswith("-")]
    names = ",".join([source.stem, *(word for word in words if word not in options)])
    if not any(option.startswith("--host=") for option in options):
        options.append("--host=x86_64")
    result = run(LOWER, "passes", f"--run={names}", "--report", "--verify", *options, source, "-o", "-")
    assert f"fired {source.stem}: " in result.stderr
    run(need_program("FileCheck-22"), source, stdin=result.stdout + result.stderr)


def test_every_pass_has_a_test():
    names = [line.split()[1] for line in run(LOWER, "list").stdout.splitlines()]
    assert sorted(names) == sorted(path.stem for path in TESTS.glob("*.ll"))


def compile_with(settings, folder, **options):
    return nvcc("cpu", "-c", AXPY, "-o", folder / "axpy.o", env={"CUFERRY_PASSES": settings}, **options).stderr


def test_a_build_reports_and_prints_passes(tmp_path):
    errors = compile_with("report,print-after=read-builtin-variables", tmp_path)
    assert "fired read-builtin-variables: " in errors
    assert "fired define-missing-virtuals" not in errors
    assert "@llvm.nvvm.read.ptx.sreg.tid.x()" in errors.partition("; after read-builtin-variables\n")[2]


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ("skip=read-builtin-variables", "is required, so it cannot be skipped"),
        ("print-after=nothing", "no pass is named 'nothing'"),
        ("quickly", "'quickly' is none of"),
    ],
)
def test_bad_settings_are_refused(settings, reason, tmp_path):
    assert reason in compile_with(settings, tmp_path, status=None)
    assert list(tmp_path.iterdir()) == []


def test_a_kernel_gets_the_same_variants_wherever_it_stands(tmp_path):
    def kernel(number):
        work = "".join(f"  %v{i + 1} = mul i32 %v{i}, %v0\n" for i in range(300 + 7 * (number % 5)))
        start = "  %v0 = call i32 @__cuferry_thread_index(i32 1)\n"
        return f"define ptx_kernel void @k{number}() {{\n{start}{work}  ret void\n}}\n"

    def variants(numbers):
        head = 'target triple = "nvptx64-nvidia-cuda"\ndeclare i32 @__cuferry_thread_index(i32)\n'
        (tmp_path / "many.ll").write_text(head + "".join(map(kernel, numbers)))
        names = "annotate-primitives,pack-parameters,vectorise,variant-narrow,variant-extended"
        report = run(LOWER, "passes", f"--run={names}", "--report", tmp_path / "many.ll", "-o", "-").stderr
        return {line for line in report.splitlines() if line.startswith("fired variant-")}

    forwards = variants(range(12))
    assert 0 < len(forwards) < 2 * 12
    assert variants(reversed(range(12))) == forwards
