"""A kernel is a symbol like any other, whichever file names it and whichever linker links it."""

import pytest
from harness import NVIDIA, assert_passes, need_program, nvcc, run, runs_here, toolkit, write

KERNELS = """
#include <type_traits>
extern "C" __global__ void first(int* out) { out[0] = 1; }
namespace own { __global__ void second(int* out) { out[1] = 2; } }
template <class T> __global__ std::enable_if_t<std::is_integral<T>::value> third(T* out) { out[2] = 3; }
template __global__ void third(int*);
static __global__ void fourth(int* out) { out[3] = 4; }
template <int N> __global__ void numbered(int* out) { out[N - 1] = N; }
void launch_others(int* out) { fourth<<<1, 1>>>(out), numbered<5><<<1, 1>>>(out), numbered<6><<<1, 1>>>(out); }
"""
FROM_C = """
#include <cuda_runtime_api.h>
void first(int* out);
void launch_first(int* out) {
  const dim3 one = {1, 1, 1};
  void* arguments[] = {&out};
  cudaLaunchKernel((const void*)first, one, one, arguments, 0, 0);
}
"""
MAIN = """
#include <cuda_runtime.h>
#include <cstdio>
#include <type_traits>
namespace own { __global__ void second(int* out); }
template <class T> __global__ std::enable_if_t<std::is_integral<T>::value> third(T* out);
extern "C" void launch_first(int* out);
void launch_others(int* out);
int main() {
  int* out;
  cudaMallocManaged(&out, 6 * sizeof(int));
  void* arguments[] = {&out};
  launch_first(out);
  cudaLaunchKernel(own::second, 1, 1, arguments);
  cudaLaunchKernel(third<int>, 1, 1, arguments);
  launch_others(out);
  bool is_right = cudaGetLastError() == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess;
  for (int i = 0; i < 6; ++i) is_right &= out[i] == i + 1;
  puts(is_right ? "PASSED" : "FAILED");
}
"""
FILES = {"kernels.cu": KERNELS, "from_c.c": FROM_C, "main.cpp": MAIN}


@pytest.mark.parametrize(
    ("target", "flags"), [("cpu", "-rdc=true"), ("amd", "-O2"), pytest.param("nvidia", "-O2", marks=NVIDIA.marks)]
)
def test_c_and_cpp_files_name_kernels(target, flags, tmp_path):
    if not toolkit(target).exists():
        pytest.skip(f"{target} is not built")
    write(tmp_path, FILES)
    nvcc(target, flags, *FILES, "-Xlinker=--gc-sections", cwd=tmp_path)
    if target != "amd" and runs_here(target):
        assert_passes(tmp_path / "a.out")


@pytest.fixture(scope="module")
def objects(tmp_path_factory):
    folder = tmp_path_factory.mktemp("objects")
    write(folder, FILES)
    nvcc("cpu", "-O2", "-Xcompiler=-ffunction-sections,-fdata-sections,-fPIC", "-c", *FILES, cwd=folder)
    return folder


@pytest.mark.parametrize("linker", ["bfd", "gold", "lld", "mold"])
def test_each_linker_keeps_kernels_apart_and_the_runtime_whole(linker, objects, tmp_path):
    tools = tmp_path / "tools"
    tools.mkdir()
    (tools / f"ld.{linker}").symlink_to(need_program("ld.lld-22" if linker == "lld" else f"ld.{linker}"))
    flags = [f"-Xcompiler=-B{tools},-fuse-ld={linker}", "-Xlinker=--gc-sections" + ",--icf=all" * (linker != "bfd")]
    callers = [objects / "main.o", objects / "from_c.o"]
    assert nvcc("cpu", *flags, objects / "kernels.o", *callers, cwd=tmp_path).stderr == ""
    assert_passes(tmp_path / "a.out")

    # The program and the library each have a copy of the runtime, and the copies must find each other.
    nvcc("cpu", *flags, "-shared", objects / "kernels.o", "-Xlinker=--exclude-libs,ALL", "-o", "libk.so", cwd=tmp_path)
    nvcc("cpu", *flags, *callers, tmp_path / "libk.so", cwd=tmp_path)
    assert_passes(tmp_path / "a.out")


def test_a_program_at_a_fixed_address_names_a_librarys_kernel(objects, tmp_path):
    write(tmp_path, FILES)
    nvcc("cpu", "-shared", objects / "kernels.o", "-o", "libk.so", cwd=tmp_path)
    nvcc("cpu", "-Xcompiler=-fno-pie,-no-pie", "main.cpp", "from_c.c", tmp_path / "libk.so", cwd=tmp_path)
    assert " first\n" in run("nm", "-D", tmp_path / "a.out").stdout
    assert_passes(tmp_path / "a.out")
