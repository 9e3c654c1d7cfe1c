"""A build for a vendor's GPU stops where that GPU would hang or give a wrong result, and nowhere else."""

import json
import re

import pytest
from harness import CASES, ROOT, chosen, run, write
from mocks import sdks

DATA = ROOT / "test/data/hazards"
LOCK = "__global__ void k(int* l) {\n  if (threadIdx.x % 32) return;\n  while (atomicExch(l, 1));\n  *l = 0;\n}\n"


@pytest.fixture(scope="module")
def sdk(tmp_path_factory):
    variables = {}
    for name in ("iluvatar", "metax", "musa", "hygon-gpufusion"):
        variables |= sdks.MOCKS[name][1](tmp_path_factory.mktemp(name))
    return variables


@pytest.fixture
def check(sdk, tmp_path):
    """Runs only the step that looks for hazards. Returns its status and what it prints."""

    def run_step(target, *arguments):
        script = 'cuferry explain --json -c --keep "$@"'
        steps = json.loads(chosen(target, script, *arguments, env=sdk, cwd=tmp_path).stdout)["commands"]
        (command,) = (step["command"] for step in steps if step["name"] == "hazards")
        command = [re.sub(r".*/(?=[^/]+\.hazards\.bc$)", f"{tmp_path}/", word) for word in command]
        result = run(*command, cwd=tmp_path, status=None)
        return result.returncode, result.stderr

    return run_step


def found(text):
    return {(name, int(line), kind) for name, line, kind in re.findall(r"([\w.]+)\((\d+)\): (error|warning): ", text)}


def marked(*names):
    return {
        (name, number, mark[1])
        for name in names
        for number, line in enumerate((DATA / name).read_text().splitlines(), 1)
        if (mark := re.search(r"// (error|warning)$", line))
    }


def test_waits_and_missed_meetings_are_found_at_their_lines(check):
    status, text = check("metax", DATA / "waits.cu")
    assert (status, found(text)) == (2, marked("waits.cu", "helpers.cuh"))
    assert "waits.cu(7): note: called from here" in text


def test_right_programs_get_no_word(check, tmp_path):
    assert check("iluvatar", DATA / "right.cu") == (0, "")
    assert (tmp_path / "right.hazards.bc").exists()


def test_data_in_doubles_is_found_and_literals_are_not(check):
    status, text = check("iluvatar", DATA / "doubles.cu", "-DREAL=double")
    assert (status, found(text)) == (2, marked("doubles.cu"))
    assert check("metax", DATA / "doubles.cu", "-DREAL=double") == (0, "")


def test_atomics_of_64_bits_are_found(check):
    status, text = check("iluvatar", DATA / "wide_atomics.cu", "--accept-risk=doubles")
    assert (status, found(text)) == (2, marked("wide_atomics.cu"))
    assert "doctor --full=wide-atomics" in text and "--accept-risk=wide-atomics," in text
    assert check("iluvatar", DATA / "wide_atomics.cu", "--accept-risk=doubles,wide-atomics") == (0, "")
    assert check("metax", DATA / "wide_atomics.cu") == (0, "")


@pytest.mark.parametrize(
    "case",
    [
        "atomic_wait_in_warp",
        "bounded_lock",
        "cas_wait_for_change",
        "shuffle_in_both_arms",
        "shuffle_in_different_iterations",
        "spin_with_watchdog",
    ],
)
def test_cases_that_need_threads_to_run_apart_are_stopped(check, case):
    assert check("metax", CASES / f"execution/{case}.cu")[0] == 2


@pytest.mark.parametrize(
    ("target", "flags", "status"),
    [("musa", "-arch=mp_31", 0), ("musa", "-arch=mp_22", 2), ("hygon-gpufusion", "-O2", 2), ("metax", "-w", 2)],
)
def test_the_width_of_the_wave_decides(check, target, flags, status, tmp_path):
    write(tmp_path, {"a.cu": LOCK})
    assert check(target, "a.cu", flags)[0] == status


@pytest.mark.parametrize(
    "text",
    [
        "#define EITHER(c, a, b) if (c) a; else b\n__global__ void k() { EITHER(threadIdx.x % 2, f(), f()); }",
        "__global__ void k() { auto g = [] { f(); }; if (threadIdx.x % 2) g(); else g(); }",
        "struct F { __device__ void operator()() { f(); } };\n__global__ void k(F g) { threadIdx.x % 2 ? g() : g(); }",
        "template <void (*g)()> __global__ void k() { threadIdx.x % 2 ? g() : g(); }\nvoid h() { k<f><<<1, 2>>>(); }",
    ],
    ids=["macro", "lambda", "operator", "pointer"],
)
def test_the_filter_follows_indirect_calls(check, text, tmp_path):
    write(tmp_path, {"a b,中/f.h": "__device__ void f() { __syncwarp(); }\n", "a.cu": f"#include <f.h>\n{text}\n"})
    status, errors = check("metax", "a.cu", '-I"a b,中"')
    assert (status, found(errors)) == (2, {("f.h", 1, "error")})


def test_a_plain_file_is_not_compiled_again(check, tmp_path):
    assert check("iluvatar", CASES / "programs/tiled_matmul.cu") == (0, "")
    assert not list(tmp_path.glob("*.bc"))


def test_a_file_that_only_the_vendor_can_read_says_so(check, tmp_path):
    write(tmp_path, {"a.cu": "#include <ixinfer.h>\n" + LOCK.replace("% 32", "> 9")})
    status, text = check("iluvatar", "a.cu")
    assert status == 0 and "are not checked" in text and "'ixinfer.h' file not found" in text
    assert found(text) == {("a.cu", 4, "warning")}


def test_a_stopped_build_leaves_no_object_and_names_the_option(sdk, tmp_path):
    write(tmp_path, {"a.cu": LOCK + "__global__ void d(double* x) { *x += 1; }\n"})
    errors = chosen("iluvatar", 'nvcc -I"$CUDA_HOME/include" -c a.cu', env=sdk, cwd=tmp_path, status=2).stderr
    assert found(errors) == {("a.cu", 3, "error"), ("a.cu", 6, "error")}
    assert [path.name for path in tmp_path.iterdir()] == ["a.cu"]
    (option,) = re.findall(r"--accept-risk=[\w,]*\w", errors)
    assert chosen("iluvatar", 'nvcc "$1" -c a.cu', option, env=sdk, cwd=tmp_path).stderr == ""
    assert (tmp_path / "a.o").exists()
