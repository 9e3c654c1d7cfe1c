"""What editors and PyTorch's extension builder ask of a toolkit."""

import json
import re

import pytest
from harness import NVIDIA, chosen, cuferry, need_program, run, toolkit, write

PROJECT = {
    "CMakeLists.txt": """cmake_minimum_required(VERSION 3.18)
project(edited LANGUAGES CUDA)
add_executable(main main.cu)
target_include_directories(main PRIVATE "own headers")
target_compile_definitions(main PRIVATE "GREETING=\\"a b\\"")
target_compile_options(main PRIVATE --expt-relaxed-constexpr -Xcompiler=-Wall)
set_target_properties(main PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_ARCHITECTURES 80)
""",
    "own headers/own.h": "constexpr int width = sizeof GREETING;\n",
    "main.cu": """#include <own.h>
#include <vector>
__global__ void kernel(float* x) {
  __shared__ float tile[width];
  tile[threadIdx.x] = __shfl_sync(~0u, sqrtf(*x), 0);
  __syncthreads();
  atomicAdd(x, tile[0]);
}
int main() { kernel<<<1, width>>>(std::vector<float>(1).data()); return cudaDeviceSynchronize(); }
""",
}


@pytest.mark.parametrize("target", ["cpu", NVIDIA])
def test_clangd_reads_cuda_files(target, tmp_path):
    write(tmp_path, PROJECT)
    chosen(target, "cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON; cuferry compile-commands build", cwd=tmp_path)
    check = [need_program("clangd-22"), "--check=main.cu", "--check-locations=false"]
    assert "0 errors" in run(*check, cwd=tmp_path).stderr
    write(tmp_path, {"main.cu": PROJECT["main.cu"].replace("atomicAdd", "atomicAdder")})
    assert "atomicAdder" in run(*check, cwd=tmp_path, status=3).stderr


def test_other_commands_are_kept_and_a_bad_database_is_refused(tmp_path):
    other = {"directory": str(tmp_path), "file": "b.c", "command": "gcc -c b.c"}
    ours = {"directory": str(tmp_path), "file": "a.cu", "arguments": ["ccache", "nvcc", "-DA=1", "-c", "a.cu"]}
    database = tmp_path / "compile_commands.json"
    database.write_text("\ufeff" + json.dumps([other, ours]))
    cuferry("compile-commands", ".", cwd=tmp_path)
    kept, rewritten = json.loads(database.read_text())
    assert kept == other and "clang" in rewritten["arguments"][0] and "-DA=1" in rewritten["arguments"]
    for text in ("[" * 100_000, '[{"file": 1}]', "{}"):
        database.write_text(text)
        assert "compile_commands.json: " in cuferry("compile-commands", ".", cwd=tmp_path, status=1).stderr
        assert database.read_text() == text


def test_the_commands_of_a_pytorch_extension(tmp_path):
    source = """#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <string_view>
static_assert(__CUDACC_VER_MAJOR__ * 1000 + __CUDACC_VER_MINOR__ * 10 == CUDART_VERSION);
static_assert(std::string_view(PYBIND11_COMPILER_TYPE) == "_gcc");
// PyTorch defines these itself, and switches the toolkit's off.
__device__ __half operator+(const __half& a, const __half& b) { return __hadd(a, b); }
__global__ void kernel(__half* x) { x[0] = x[1] + x[2]; }
extern "C" void launch(__half* x) { kernel<<<1, 1>>>(x); }
"""
    write(tmp_path, {"op.cu": source})
    script = """$CUDA_HOME/bin/nvcc --version
    $CUDA_HOME/bin/nvcc --generate-dependencies-with-compile --dependency-output op.o.d -DTORCH_EXTENSION_NAME=op \\
      -DPYBIND11_COMPILER_TYPE=\\"_gcc\\" -isystem $CUDA_HOME/include -D_GLIBCXX_USE_CXX11_ABI=1 \\
      -D__CUDA_NO_HALF_OPERATORS__ -D__CUDA_NO_HALF_CONVERSIONS__ -D__CUDA_NO_BFLOAT16_CONVERSIONS__ \\
      -D__CUDA_NO_HALF2_OPERATORS__ --expt-relaxed-constexpr -gencode=arch=compute_80,code=compute_80 \\
      -gencode=arch=compute_90,code=sm_90 --compiler-options '-fPIC' -std=c++17 -ccbin gcc -c op.cu -o op.o
    c++ op.o -shared -L$CUDA_HOME/lib64 -lcudart -Wl,-z,defs -o op.so"""
    result = chosen("cpu", script, cwd=tmp_path, env={"CUFERRY_CUDA_VERSION": "13.1"})
    assert re.search(r"release (\d+[.]\d+)", result.stdout)[1] == "13.1"
    assert (tmp_path / "op.o.d").read_text().startswith("op.o : op.cu")
    assert "release 12.8" in run(toolkit("cpu") / "bin/nvcc", "--version").stdout


@pytest.mark.parametrize("version", ["12", "twelve.1", "12.1.x", "9.0"])
def test_a_bad_cuda_version_is_refused(version):
    assert "CUFERRY_CUDA_VERSION" in cuferry("env", "cpu", env={"CUFERRY_CUDA_VERSION": version}, status=1).stderr
