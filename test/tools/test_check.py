"""cuferry check: the hazards that it finds, its verdict for each target, and odd input."""

import json
import re
import shutil

import pytest
from harness import BUILD, ROOT, needs_cuda, run

DATA = ROOT / "test/data/check"


def check(*arguments, target="cpu-as-hygon", **options):
    return run(BUILD / "bin/cuferry", "check", f"--target={target}", *arguments, **options)


def warnings(*paths, **options):
    return json.loads(check("--json", *paths, **options).stdout)["warnings"]


def places(found):
    return {(warning["line"], warning["kind"]) for warning in found}


def marked(path):
    lines = enumerate(path.read_text().splitlines(), 1)
    marks = ((number, re.search(r"warns: ([a-z -]+)$", line)) for number, line in lines)
    return {(number, kind) for number, mark in marks if mark for kind in mark[1].split()}


@pytest.mark.parametrize("path", sorted(DATA.iterdir()), ids=lambda path: path.name)
def test_warns_on_the_marked_lines_and_no_others(path):
    assert places(warnings(path)) == marked(path)


def test_text_has_place_verdict_and_remedy(tmp_path):
    (tmp_path / "a.cu").write_text("__global__ void k(int* p) {\n  p[threadIdx.x % 32] = 1;\n}\n")
    problem = "a.cu:2:19: warning: 'threadIdx.x % 32' assumes 32 lanes in a warp; "
    rehearsed = check("a.cu", cwd=tmp_path).stdout
    assert rehearsed == problem + "not covered on cpu-as-hygon: write warpSize [warp-size]\n"
    chosen = run(
        BUILD / "bin/cuferry", "check", "a.cu", cwd=tmp_path, env={"CUFERRY_TOOLKIT": str(BUILD / "toolkits/cpu")}
    )
    assert chosen.stdout == problem + "covered on cpu: its warps have 32 lanes [warp-size]\n"


@pytest.mark.parametrize(
    ("target", "covered"),
    [
        (
            "cpu",
            {"warp-size", "lane-mask", "warp-synchrony", "thread-wait", "inline-ptx", "launch-bound", "idle-lanes"},
        ),
        ("cpu-as-hygon", set()),
        ("cpu-as-iluvatar", {"launch-bound"}),
    ],
)
def test_verdicts_follow_the_target(target, covered):
    found = warnings(*DATA.glob("*.cu"), target=target)
    assert {warning["kind"] for warning in found if warning["covered"]} == covered
    left = [warning for warning in found if not warning["covered"] and warning["kind"] in covered]
    lines = (DATA / "synchrony.cu").read_text().splitlines()
    # Without `volatile`, any compiler may reorder a race.
    races = ["s[threadIdx.x] += s[threadIdx.x + step];", "out[lane] = first[warp];", "while (!unmarked);"]
    assert [lines[warning["line"] - 1].partition("//")[0].strip() for warning in left] == (
        races if "warp-synchrony" in covered else []
    )


def test_a_users_toolchain_file_decides(tmp_path):
    (tmp_path / "toolchains").mkdir()
    toolchain = {
        "version": 1,
        "extends": "cpu-as-hygon",
        "limits": {"launch-bound": 128},
        "covers": {"inline-ptx": "it has a translator"},
        "lacks": {"double": "write float", "cudaMallocM*": "write cudaMalloc"},
    }
    (tmp_path / "toolchains/acme.json").write_text(json.dumps(toolchain))
    (tmp_path / "a.cu").write_text(
        '__global__ void k(double* p) { asm("trap;"); }\n'
        "void f(double* p) { cudaMallocManaged(&p, 8); k<<<1, 192>>>(p); }\n"
    )
    output = check(
        tmp_path / "a.cu", target="acme", env={"CUFERRY_PATH": str(tmp_path), "XDG_DATA_HOME": str(tmp_path)}
    )
    expected = ["acme: write float", "; covered on acme: it has a translator", "write cudaMalloc", "bound of 128"]
    assert [text in line for text, line in zip(expected, output.stdout.splitlines(), strict=True)] == [True] * 4


@needs_cuda
def test_names_are_those_of_the_targets_own_headers(tmp_path):
    (tmp_path / "a.cu").write_text(
        "void f() {\n  cudaGraphicsGLRegisterBuffer(0, 0, 0);\n  cudaBindTexture(0, t, p);\n}\n"
    )
    assert places(warnings(tmp_path, target="nvidia")) == {(3, "missing-api")}


def test_names_are_those_of_a_vendors_sdk(tmp_path):
    sdk = tmp_path / "corex"
    for name, text in {
        "bin/clang++": "",
        "include/cuda_runtime.h": "int cudaMalloc();",
        "lib64/libcublas.so": "",
    }.items():
        (sdk / name).parent.mkdir(parents=True)
        (sdk / name).write_text(text)
    (sdk / "bin/clang++").chmod(0o755)
    (tmp_path / "a.cu").write_text("#include <cuda_runtime.h>\nint a = cudaMalloc();\nint b = cudaMallocAsync();\n")
    (tmp_path / "Makefile").write_text("LIBS = -lcublas\nLIBS += -lcufft\n")
    environment = {"COREX_HOME": str(sdk), "XDG_DATA_HOME": str(tmp_path)}
    found = warnings(tmp_path / "a.cu", tmp_path / "Makefile", target="iluvatar", env=environment)
    assert places(found) == {(3, "missing-api"), (2, "missing-library")}


def test_a_target_without_its_sdk_is_checked_for_all_else():
    report = json.loads(check("--json", DATA / "launches.cu", target="metax").stdout)
    if report["names-checked"]:
        pytest.skip("the SDK is installed")
    assert "inline-ptx" in {warning["kind"] for warning in report["warnings"]}


def test_encodings_and_paths_change_nothing(tmp_path):
    folder = tmp_path / "移植 项目"
    folder.mkdir()
    for path in DATA.iterdir():
        text = path.read_bytes().replace(b"warns:", "警告".encode("gbk")).replace(b"\n", b"\r\n")
        (folder / path.name).write_bytes(b"\xef\xbb\xbf" + text)

    def outcome(root):
        return [{**warning, "file": warning["file"].removeprefix(str(root))} for warning in warnings(root)]

    assert outcome(folder) == outcome(DATA)


def test_folders_are_searched_once_and_without_build_trees(tmp_path):
    (tmp_path / "build").mkdir()
    (tmp_path / "build/CMakeCache.txt").touch()
    (tmp_path / "loop").symlink_to(tmp_path)
    for folder in (tmp_path, tmp_path / "build"):
        shutil.copy(DATA / "meson.build", folder)
    assert len(warnings(tmp_path, tmp_path / "meson.build")) == len(marked(DATA / "meson.build"))


@pytest.mark.parametrize(
    "text",
    [
        "(" * 50000,
        "{" * 20000 + "}" * 20000,
        "void f() { int lane = " + "(" * 20000 + "threadIdx.x" + ")" * 20000 + "; }",
        "#define A B\n#define B A\nvoid f() { k<<<A, B>>>(); x % A; k<<< ; k<<<1, >>>(); asm;  __shfl_sync(); }",
        "#define A0 1\n" + "".join(f"#define A{i + 1} (A{i} + A{i})\n" for i in range(200)) + "void f() { x % A200; }",
        '#else\n#endif\n#define\n#include <\n#include "\n}]) "unterminated /* \0\xff',
    ],
    ids=range(6),
)
def test_broken_source_is_read_to_its_end(tmp_path, text):
    (tmp_path / "a.cu").write_bytes(text.encode("latin-1"))
    assert warnings(tmp_path / "a.cu") == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [([], "usage"), ([DATA, "absent.cu"], "absent.cu"), (["--jsn", DATA], "--jsn"), (["--target=cpi", DATA], "'cpu'")],
)
def test_bad_arguments(arguments, message):
    result = check(*arguments, status=1)
    assert message in result.stderr
    assert result.stdout == ""


def test_one_huge_function(tmp_path):
    line = (
        "for (int o{0} = 16; o{0}; o{0} /= 2) v += __shfl_xor_sync(m, v, o{0}); {{ dim3 b(32, 32); k<<<1, b>>>(); }}\n"
    )
    (tmp_path / "a.cu").write_text("__global__ void k() {\n" + "".join(map(line.format, range(20000))) + "}")
    assert len(check(tmp_path / "a.cu").stdout.splitlines()) == 40000


def test_waits_alone_in_a_compilers_form():
    path = DATA / "synchrony.cu"
    lines = re.findall(
        r"synchrony\.cu\((\d+)\): warning: ", run(BUILD / "lib/cuferry/cuferry-check", "--waits", path).stderr
    )
    assert {(int(line), "thread-wait") for line in lines} == {mark for mark in marked(path) if mark[1] == "thread-wait"}
