"""The runtime of target amd, over a mock HIP runtime that loads the real code objects."""

import base64
import shutil
import struct
import sys
from pathlib import Path

import pytest
from harness import PRIVATE, PROCESSOR, ROOT, chosen, cuferry, nvcc, run, toolkit, topics_of, write
from mocks import sdks
from rtc import Nvrtc

DATA = ROOT / "test/data/amd_runtime"
TWO_GPUS = "gfx90a:sramecc+:xnack- gfx1100"
PLAYERS = ["players.o", "-Xlinker", "--export-dynamic-symbol=play_*"]
pytestmark = pytest.mark.skipif(not toolkit("amd").exists(), reason="target amd was not built")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    if not sdks.HIP_HEADERS.exists():
        pytest.skip("the mock needs HIP's headers")
    made = tmp_path_factory.mktemp("amd_runtime")
    sdks.install_library(made / "lib", "amdhip64", sdks.HERE / "hip_runtime.cpp")
    # The newest name, so that it comes before any real one that the test machine has.
    (made / "lib/libamdhip64.so.7").symlink_to("libamdhip64.so.0")
    run("g++", "-std=c++20", f"-I{ROOT}", "-c", DATA / "players.cpp", cwd=made)
    nvcc("amd", "-arch=gfx90a,gfx1100", DATA / "host.cu", *PLAYERS, "-o", "host", cwd=made)
    nvcc("amd", DATA / "load.c", "-lcuda", "-cudart=none", "-o", "load", cwd=made)
    return made


def on_mock(folder, gpus=TWO_GPUS, **more):
    return {"ROCM_PATH": str(folder), "MOCK_HIP_GPUS": gpus, **more}


# By topic, what it writes to standard output and to standard error.
SAID = {
    "two_devices": (["device 1 reaches 0"], ["cuferry: kernel add was launched in a stream of another device"]),
    "services": (
        ["stack of 16384", "device says 007", "host says 8", "device says 009"],
        [
            "cuferry: cudaLimitStackSize is 20000, and this HIP runtime gives a thread only 16384 bytes; deeper "
            "recursion overwrites memory",
            "assertion 1 failed",
            "cuferry: a device printf was cut short: on an AMD GPU, one call carries 8 KiB of format and 16 KiB of "
            "strings",
        ],
    ),
}


@pytest.mark.parametrize("topic", topics_of(DATA / "host.cu"))
def test_host_code_on_two_gpus(topic, folder):
    result = run(folder / "host", env=on_mock(folder, TOPIC=topic), timeout=60)
    output, errors = SAID.get(topic, ([], []))
    assert result.stdout.splitlines() == [f"topic {topic}", *output, "PASSED"]
    assert result.stderr.splitlines() == errors


def test_a_hip_without_priorities_or_a_small_stack(folder):
    output = run(folder / "host", env=on_mock(folder, MOCK_HIP_VERSION="71700000"), timeout=60).stdout.splitlines()
    assert {"a hardware queue of its own", "stack of 80000", "PASSED"} <= set(output)


def test_kernels_launch_kernels(folder):
    nvcc("amd", "-rdc=true", "-arch=gfx90a", DATA / "children.cu", *PLAYERS, "-o", "children", cwd=folder)
    result = run(folder / "children", env=on_mock(folder, "gfx90a gfx90a"), timeout=60)
    assert result.stdout == "PASSED\n"
    reasons = ["raise cudaLimitDevRuntimePendingLaunchCount", "cannot wait for its children", "from a kernel"]
    for line, reason in zip(result.stderr.splitlines(), reasons, strict=True):
        assert reason in line


def test_processes_share_memory_and_events(folder):
    nvcc("amd", ROOT / "test/cases/runtime/sharing.cu", "-lcuda", "-o", "sharing", cwd=folder)
    for version in ("60300000", "70100000"):
        assert run(folder / "sharing", env=on_mock(folder, MOCK_HIP_VERSION=version), timeout=60).stdout == "PASSED\n"


def test_numba_compiles_and_loads_a_kernel(folder, client_python):
    script = """import math
from numba import cuda
@cuda.jit("void(float32[::1])")
def kernel(x):
    cuda.atomic.add(x, 0, cuda.shfl_down_sync(-1, math.sin(x[cuda.grid(1)]), 1))
print(b"amdgcn-amd-amdhsa--gfx1100" in kernel.overloads[kernel.signatures[0]].library.get_cubin())"""
    result = chosen("amd", '"$@"', client_python, "-c", script, env=on_mock(folder, "gfx1100"), cwd=folder)
    assert result.stdout == "True\n"


def test_references_compile(tmp_path):
    nvcc("amd", "-arch=gfx90a", "-cubin", "-DMODULE", ROOT / "test/data/runtime/references.cu", cwd=tmp_path)
    assert b"\0canvas\0" in (tmp_path / "references.cubin").read_bytes()


def test_nvidia_smi_lists_each_gpu(folder):
    query = [toolkit("amd") / "bin/nvidia-smi", "--query-gpu=index,count,name", "--format=csv,noheader"]
    assert run(*query, env=on_mock(folder)).stdout == "0, 2, Mock DCU\n1, 2, Mock DCU\n"
    assert run(*query, "-i", "1", env=on_mock(folder)).stdout == "1, 2, Mock DCU\n"


def test_profile_has_the_kernels_and_copies(folder):
    result = cuferry("profile", folder / "host", target="amd", env=on_mock(folder), cwd=folder)
    for name in ("measure_heap", "memcpy DtoH", "memset"):
        assert name in result.stdout + result.stderr


@pytest.mark.parametrize(
    ("gpus", "more", "error", "message"),
    [
        ("gfx90a", {"MOCK_HIP_VERSION": "50221153"}, "InsufficientDriver", "needs ROCm 5.3 or newer"),
        ("", {}, "NoDevice", "the HIP runtime finds none"),
    ],
)
def test_a_program_that_cannot_run_says_why_once(folder, gpus, more, error, message):
    result = run(folder / "host", "launch", env=on_mock(folder, gpus, **more))
    assert result.stdout.splitlines()[0] == "cudaError" + error
    assert len(result.stderr.splitlines()) == 1
    assert message in result.stderr


@pytest.mark.skipif(Path("/dev/kfd").exists(), reason="this machine has an AMD GPU")
def test_the_machine_as_it_is_has_no_device(folder):
    result = run(folder / "load", env={"ROCM_PATH": ""})
    assert result.stdout == "start 100\n"
    assert "built for AMD GPUs" in result.stderr


def test_stored_modules(folder, tmp_path):
    (tmp_path / "module.cu").write_text("__device__ int factor = 6;\n__global__ void k(int* x) { *x = factor++; }\n")
    nvcc("amd", "-arch=gfx90a", "-cubin", "module.cu", cwd=tmp_path)
    whole = (tmp_path / "module.cubin").read_bytes()
    version = whole.index(b"cuferryA") + 8
    files = {
        "text": b"// cuferry module 1\r\n" + base64.encodebytes(whole),
        "older": whole[:version] + struct.pack("<I", 1) + whole[version + 4 :],
        "short": whole[:-8],
        "newer": whole[:version] + struct.pack("<I", 999) + whole[version + 4 :],
        "counts": whole[: version + 12] + struct.pack("<I", 1 << 30) + whole[version + 16 :],
        "hipcc": whole.replace(b"cuferryA", bytes(8)),
        "ptx": b".version 8.0\n.target sm_75\n.address_size 64\n.global .u32 factor = 7;",
        "elf": (folder / "load").read_bytes(),
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    result = run(folder / "load", "module.cubin", *files, env=on_mock(folder), cwd=tmp_path)
    assert result.stdout.splitlines() == ["0 6", "0 6", "0 6", "200 0", "222 0", "200 0", "200 0", "0 7", "209 0"]
    reasons = ["cut short", "format version 999", "damaged", "from hipcc", "another compiler or"]
    for line, reason in zip(result.stderr.splitlines(), reasons, strict=True):
        assert reason in line


def test_modules_are_compiled_for_the_gpu_that_is_there(folder, tmp_path):
    data, library = ROOT / "test/data/jit", toolkit("amd") / "lib64"
    nvcc("amd", data / "run_modules.c", "-lcuda", "-cudart=none", "-o", "run", cwd=tmp_path)

    def load(gpu, *words):
        return run("./run", *words, env=on_mock(folder, gpu, VARIABLE="base"), cwd=tmp_path).stdout

    source = (
        '__device__ int base = 40; extern "C" __global__ void compute(int* x) { *x = __shfl_sync(~0u, base++, 1); }'
    )
    caller = '__device__ int base = 41; extern "C" __device__ void f(); extern "C" __global__ void compute() { f(); }'
    nvrtc = Nvrtc(library / "libnvrtc.so.12")
    callee = ".version 8.0\n.target sm_75\n.address_size 64\n.visible .func f() { ret; }"
    write(tmp_path, {"a.cu": source, "rtc.ptx": nvrtc.compile(source).ptx, "callee.ptx": callee})
    write(tmp_path, {"caller.ptx": nvrtc.compile(caller, "-rdc=true").ptx})
    nvcc("amd", "-arch=gfx90a", "-fatbin", "a.cu", cwd=tmp_path)
    nvcc("amd", "-arch=gfx90a", "-cubin", "a.cu", cwd=tmp_path)
    nvcc("amd", "-arch=gfx90a", "-fatbin", "--warp-size=native", "a.cu", "-o", "wide.fatbin", cwd=tmp_path)
    assert [load("gfx1100", name) for name in ("a.fatbin", "rtc.ptx")] == ["40\n"] * 2
    assert load("gfx942", "link", "caller.ptx", "callee.ptx") == "41\n"
    assert load("gfx90a", data / "released/amd.ptx") == "40\n"
    assert "for gfx90a, and device 0 (Mock DCU) is a gfx942; compile with -arch=gfx942" in load("gfx942", "a.cubin")
    assert load("gfx1100", "wide.fatbin").startswith("CUDA_ERROR_NO_BINARY_FOR_GPU")


NCCL = ROOT / "test/data/nccl/collectives.c"
FIND_NCCL = """cmake_minimum_required(VERSION 3.18)
project(user NONE)
set(CMAKE_FIND_LIBRARY_PREFIXES lib)
set(CMAKE_FIND_LIBRARY_SUFFIXES .so)
find_path(HEADER nccl.h PATHS $ENV{CUDA_HOME}/include NO_DEFAULT_PATH)
find_library(LIBRARY nccl PATHS $ENV{CUDA_HOME}/lib64 NO_DEFAULT_PATH)
message("${HEADER} ${LIBRARY}")"""


def test_nccl_is_present_only_with_rccl_and_reaches_it(folder, tmp_path):
    write(tmp_path, {"CMakeLists.txt": FIND_NCCL})
    rocm = shutil.copytree(folder / "lib", tmp_path / "rocm/lib", symlinks=True).parent
    environment = on_mock(rocm, XDG_DATA_HOME=str(tmp_path / "data"))
    build = 'cmake -S . -B "$2" && nvcc "$1" -lnccl && ./a.out'
    if not any(Path(place, "librccl.so").exists() for place in ("/opt/rocm/lib", f"/usr/lib/{PROCESSOR}-linux-gnu")):
        errors = chosen("amd", build, NCCL, "without", cwd=tmp_path, env=environment, status=1).stderr
        assert "HEADER-NOTFOUND LIBRARY-NOTFOUND" in errors and "does not have NCCL. Turn off" in errors
    flags = ["-std=c++20", "-shared", "-fPIC", f"-I{PRIVATE}/nccl/include", f"-I{PRIVATE}/include", "-Wl,-Bsymbolic"]
    run("g++", *flags, sdks.HERE / "rccl.cpp", "libamdhip64.so.0", "-o", "librccl.so", cwd=rocm / "lib")
    result = chosen("amd", build, NCCL, "with", cwd=tmp_path, env=environment, timeout=120)
    assert "NOTFOUND" not in result.stderr and result.stdout.endswith("PASSED with 2\n")
    by_name = "import ctypes; assert ctypes.CDLL('libnccl.so.2').ncclGroupEnd() == 5"
    chosen("amd", '"$1" -c "$2"', sys.executable, by_name, env=environment)
    assert not list(toolkit("cpu").glob("*/*nccl*"))
