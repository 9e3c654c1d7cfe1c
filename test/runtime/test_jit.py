"""Compiling and linking at run time: NVRTC, nvJitLink, the driver's linker, and modules that carry IR."""

import base64
import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from harness import CUDA, ROOT, needs_x86, nvcc, run, toolkit, write
from rtc import Nvrtc, jit_link

DATA = ROOT / "test/data/jit"
LIB64 = toolkit("cpu") / "lib64"
HEADER = ".version 8.0\n.target sm_75\n.address_size 64\n"
PTX, LTOIR, ANY = 2, 3, 10


def kernel(value, before=""):
    return f'{before}\nextern "C" __global__ void compute(int* result) {{ *result = {value}; }}\n'


@pytest.fixture(scope="module")
def nvrtc():
    return Nvrtc(LIB64 / "libnvrtc.so.12")


@pytest.fixture(scope="module")
def result_of(tmp_path_factory):
    """Runs one module, or the link of several by their files' names, and returns what run_modules.c prints."""
    folder = tmp_path_factory.mktemp("jit")
    nvcc("cpu", DATA / "run_modules.c", "-lcuda", "-cudart=none", "-o", "run", cwd=folder)

    def call(modules, **env):
        files = modules if isinstance(modules, dict) else {"a module": modules}
        write(folder, files)
        return run("./run", *["link"] * (files is modules), *files, cwd=folder, env=env).stdout.strip()

    return call


def test_what_is_built_in(nvrtc, result_of):
    program = nvrtc.compile((DATA / "built_in.cu").read_text(), "-arch=sm_80")
    assert (program.log, result_of(program.ptx), result_of(program.cubin)) == ("", "42", "42")
    assert b".visible .entry compute(\n\t.param .u64 compute_param_0\n)" in program.ptx


@pytest.mark.parametrize("name", ["toolkit_headers", "cccl"])
def test_headers_need_none_of_the_hosts(name, nvrtc, result_of):
    if name == "cccl" and not (toolkit("cpu") / "include/cub").exists():
        pytest.skip("CCCL is not installed")
    assert result_of(nvrtc.compile((DATA / f"{name}.cu").read_text(), f"-I{toolkit('cpu')}/include").ptx) == "42"


NAMED = """namespace n {
  template <class T, int N> __global__ void f(T*) {}
  __constant__ int c[4];
  template <class T> __device__ T v;
  __device__ void helper() {}
}"""
HEADERS = {"d/a.h": '#pragma once\n#include "b.h"\nstruct A;', "b.h": "#define B 1", "d/b.h": "", "../up.h": ""}
MACROS = 'static_assert(__USE_FAST_MATH__ == {} && __CUDA_FTZ == {} && __CUDA_PREC_DIV == {} && {}, "");'
# The source, its options, the status, and a pattern for the log.
ANSWERS = [
    ("__global__ void k() {\nx = 1; }", "", "COMPILATION", r'^a.cu\(2\): error: identifier "x" is undefined\n  x = 1;'),
    ("\n#include <stdio.h>", "-I.", "COMPILATION", r'a.cu\(2\): catastrophic error: cannot open source file "stdio.h"'),
    ("__device__ int v;", "-std=c++03", "SUCCESS", "^$"),
    ("#warning hi", "", "SUCCESS", r"^a.cu\(1\): warning.*hi"),
    ("", "-foo", "INVALID_OPTION", "^nvrtc: error: unrecognized option -foo found\n$"),
    ("", "-arch=sm_10", "INVALID_OPTION", "^nvrtc: error: "),
    ("", "--ftz=1", "INVALID_OPTION", "^nvrtc: error: "),
    (MACROS.format(0, 0, 1, "A + 0 == 2 && __cplusplus == 201402"), "-DA=2 --std=c++14", "SUCCESS", "^$"),
    (MACROS.format(1, 1, 0, "__CUDACC_RDC__"), "-use_fast_math -rdc=true", "SUCCESS", "^$"),
    ("int v; int f() { return v; } __global__ void k(int* p) { *p = f(); }", "-default-device", "SUCCESS", "^$"),
    ('#include <d/a.h>\n#include "d/a.h"\n#include "../up.h"\nstatic_assert(B == 1, "");', "", "SUCCESS", "^$"),
    ("A* a();", "-include=d/a.h -default-device", "SUCCESS", "^$"),
]


@pytest.mark.parametrize("library", [LIB64 / "libnvrtc.so.12", CUDA / "lib64/libnvrtc.so"], ids=["ours", "nvidias"])
def test_statuses_logs_and_names_are_nvidias(library):
    if not library.exists():
        pytest.skip("no CUDA toolkit is installed")
    compiler = Nvrtc(library)
    for source, options, status, log in ANSWERS:
        program = compiler.attempt(source, *options.split(), headers=HEADERS)
        assert program.status == status and re.search(log, program.log), (source, options, program.log)
    program = compiler.compile(NAMED, expressions=["n::f<char, 1 + 1>", "&n::c", "&n::v<int>"])
    assert program.names == ["_ZN1n1fIcLi2EEEvPT_", "_ZN1n1cE", "_ZN1n1vIiEE"]
    assert program.ptx.endswith(b"\n\0") and not program.cubin
    for expression in ("n::helper", "&n::c[1]"):
        assert compiler.attempt(NAMED, expressions=[expression]).log.startswith("__nv_name_map(")
    compiler.compile((DATA / "built_in.cu").read_text(), "-arch=sm_80")


def test_options_change_the_arithmetic(nvrtc, result_of):
    source = kernel("(tiny * 0.5f != 0) + 2 * (x * x - 16785408 != 0)", "__device__ float tiny = 2e-38f, x = 4097;")
    assert result_of(nvrtc.compile(source).ptx) == "3"
    assert result_of(nvrtc.compile(source, "--ftz=true", "--fmad=false").ptx) == "0"


def test_threads_get_their_own_results(nvrtc, result_of):
    def build(number):
        return nvrtc.compile(kernel("N"), "-include=n.h", headers={"n.h": f"#define N {number}"}).ptx

    with ThreadPoolExecutor(6) as threads:
        assert [result_of(ptx) for ptx in threads.map(build, [1, 2, 3] * 2)] == ["1", "2", "3"] * 2


def test_the_cache_follows_all_that_changes_a_result(nvrtc, result_of, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cache = Path(os.environ["XDG_CACHE_HOME"]) / "cuferry"

    def entries():
        return set(cache.glob("*.jit"))

    def value():
        return result_of(nvrtc.compile(kernel("N", "#include <n.h>"), "-Ifirst", "-Isecond").ptx)

    write(tmp_path, {"second/n.h": "#define N 1", "other/second/n.h": "#define N 4"})
    before = entries()
    assert value() == "1"
    (entry,) = entries() - before
    # A hit needs no room for temporary files, and a compilation does.
    with monkeypatch.context() as patch:
        patch.setenv("TMPDIR", "/proc")
        assert value() == "1"
        patch.setenv("CUDA_CACHE_DISABLE", "1")
        assert nvrtc.attempt(kernel("N", "#include <n.h>"), "-Ifirst", "-Isecond").status != "SUCCESS"
    entry.write_bytes(entry.read_bytes()[:-40] + b"A" * 40)
    assert value() == "1"
    times = (tmp_path / "second/n.h").stat()
    write(tmp_path, {"second/n.h": "#define N 2"})
    os.utime("second/n.h", ns=(times.st_atime_ns, times.st_mtime_ns))
    assert value() == "2"
    write(tmp_path, {"first/n.h": "#define N 3"})
    assert value() == "3"
    monkeypatch.chdir("other")
    assert value() == "4"
    # The prelude was precompiled, and the result depends on its files all the same.
    assert b"/cuferry/device/warp.h\0" in entry.read_bytes()


def test_the_cache_is_bounded(result_of, tmp_path):
    old = {f"cuferry/{number}.jit": b"x" * (1 << 18) for number in range(8)}
    write(tmp_path, old)
    (tmp_path / "cuferry").chmod(0o700)
    module = HEADER + ".entry compute(.param .u64 p) { .reg .b64 a; ld.param.u64 a, [p]; st.u32 [a], 9; }"
    assert result_of(module, XDG_CACHE_HOME=str(tmp_path), CUFERRY_CACHE_SIZE="1") == "9"
    assert len(list(tmp_path.glob("cuferry/*.jit"))) == 4


def test_a_program_finds_its_toolkit_with_no_environment(tmp_path):
    nvcc("cpu-as-hygon", DATA / "compile.cpp", "-lnvrtc", "-o", "compile", cwd=tmp_path)
    write(
        tmp_path,
        {"a.cu": 'static_assert(__CUFERRY_WARP_SIZE__ == 64, ""); template <class> __global__ void scale() {}'},
    )
    for shell in ([], [f"LD_LIBRARY_PATH={LIB64}", f"CUFERRY_TOOLKIT={toolkit('cpu')}"]):
        assert run("env", "-i", *shell, "./compile", "a.cu", cwd=tmp_path).stdout == "_Z5scaleIKiEvv\n"


@needs_x86
def test_a_processor_that_was_not_named_runs_the_ir(result_of, tmp_path):
    if " fma4 " in Path("/proc/cpuinfo").read_text():
        pytest.skip("this processor has FMA4")
    write(tmp_path, {"a.cu": kernel("42")})
    for code, expected in [("compute_75", "^42$"), ("sm_75", "^CUDA_ERROR_NO_BINARY_FOR_GPU.*too old.*lacks fma4")]:
        nvcc("cpu", "-fatbin", f"-gencode=arch=compute_75,code={code}", "a.cu", cwd=tmp_path)
        image = (tmp_path / "a.fatbin").read_bytes()
        assert b",avx2," in image
        assert re.search(expected, result_of(image.replace(b",avx2,", b",fma4,")), re.S)


CALLER = kernel("twice(base)", 'extern "C" __device__ int twice(int); __device__ int base = 21;')
TWICE = 'extern "C" __device__ int twice(int x) { return 2 * x; }'
TWICE_PTX = (
    HEADER + ".visible .func (.param .b32 r) twice(.param .b32 x) {\n"
    ".reg .b32 v; ld.param.b32 v, [x];\nshl.b32 v, v, 1; st.param.b32 [r], v; ret; }"
)


def test_the_driver_links_ptx_ir_and_objects(nvrtc, result_of, tmp_path):
    caller = nvrtc.compile(CALLER, "-rdc=true").ptx
    write(tmp_path, {"twice.cu": TWICE})
    nvcc("cpu", "-dc", "twice.cu", cwd=tmp_path)
    nvcc("cpu", "-ptx", "-rdc=true", "twice.cu", cwd=tmp_path)
    run("ar", "r", "twice.a", "twice.o", cwd=tmp_path)
    for name in ("twice.o", "twice.a", "twice.ptx"):
        assert result_of({"a.ptx": caller, name: (tmp_path / name).read_bytes()}) == "42", name
    assert result_of({"a.ptx": caller, "b.ptx": TWICE_PTX}) == "42"
    for alone, error in ((caller, "INVALID_PTX"), ({"a.ptx": caller}, "INVALID_SOURCE")):
        assert re.match(f"CUDA_ERROR_{error}\n.*Undefined reference to 'twice'", result_of(alone), re.S)
    assert "Multiple definition" in result_of({"a.ptx": caller, "b.ptx": TWICE_PTX, "c.ptx": TWICE_PTX})
    bad = TWICE_PTX.replace("shl", "lhs")
    assert result_of({"a.ptx": caller, "b.ptx": bad}).startswith("CUDA_ERROR_INVALID_PTX\nb.ptx, line 6; error")
    assert "the module in memory, line 6; error" in result_of(bad)


def test_nvjitlink(nvrtc, result_of):
    library, arch = LIB64 / "libnvJitLink.so.12", "-arch=sm_80"
    caller = nvrtc.compile(CALLER, "-dlto", "-rdc=true").ltoir
    status, log, cubin, ptx = jit_link(library, [arch, "-lto", "-ptx"], (LTOIR, caller), (ANY, TWICE_PTX.encode()))
    assert (status, log, result_of(cubin), result_of(ptx)) == (0, "\0", "42", "42")
    for options, inputs, expected, message in [
        ([], [], 2, "-arch"),
        ([arch, "-x"], [], 1, "unrecognized option: -x"),
        ([arch], [(LTOIR, caller)], 3, "needs -lto"),
        ([arch], [(ANY, b"junk")], 8, "not PTX"),
        ([arch], [(PTX, TWICE_PTX.replace("shl", "lhs").encode())], 4, "the input, line 6; error"),
        ([arch, "-lto"], [(LTOIR, caller)], 6, "Undefined reference to 'twice'"),
    ]:
        status, log, cubin, _ = jit_link(library, options, *inputs)
        assert (status, cubin) == (expected, b"") and message in log, log


@needs_x86
def test_modules_of_the_release_load_and_link(nvrtc, result_of):
    text = (DATA / "released/cpu.ptx").read_bytes()
    image = base64.b64decode(text.partition(b"\n")[2])
    assert [result_of(text), result_of(image), result_of({"a.ptx": text})] == ["42"] * 3
    assert "only machine code, which cannot be linked" in result_of({"a.cubin": image, "b.ptx": TWICE_PTX})
    container = base64.b64decode((DATA / "released/twice.base64").read_bytes())
    assert result_of({"a.ptx": nvrtc.compile(CALLER, "-rdc=true").ptx, "b.fatbin": container}) == "42"
