"""Compiling and linking at run time: NVRTC, nvJitLink, the driver's linker, and modules that carry IR."""

import pytest
from harness import ROOT, nvcc, run, toolkit, write
from rtc import Nvrtc, jit_link

DATA = ROOT / "test/data/jit"
LIB64 = toolkit("cpu") / "lib64"
HEADER = ".version 8.0\n.target sm_75\n.address_size 64\n"
CUBIN, PTX, LTOIR, OBJECT, ANY = 1, 2, 3, 5, 10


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
    for alone in (caller, {"a.ptx": caller}):
        assert "Undefined reference to 'twice'" in result_of(alone)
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
