"""Relocatable device code through libraries and a final link by g++. A broken device link still links, so on
NVIDIA's targets a logging runtime shows that the kernels are registered, and on cpu they run."""

import pytest
from harness import NVIDIA, NVIDIA_NVCC, ROOT, chosen, needs_cuda, run, write

SOURCES = {
    "triple.cu": "__device__ int triple(int x) { return 3 * x; }\n",
    "kernel.cu": """
__device__ int triple(int);
extern "C" __global__ void KERNEL(int* v) { *v = triple(*v); }
void LAUNCH(int* v) { KERNEL<<<1, 1>>>(v); }
""",
    "main.cpp": """
#include <cuda_runtime_api.h>
#include <cstdio>
void launch_one(int*), launch_two(int*);
int main(int count, char**) {
  if (count == 1) return 0;
  int *v, result = 2;
  cudaMalloc((void**)&v, 4), cudaMemcpy(v, &result, 4, cudaMemcpyHostToDevice);
  launch_one(v), launch_two(v);
  cudaMemcpy(&result, v, 4, cudaMemcpyDeviceToHost);
  std::printf("%d\\n", result);
}
""",
}
COMPILE = """
for n in one two; do nvcc -dc -Xcompiler -fPIC -DKERNEL=$n -DLAUNCH=launch_$n kernel.cu -o $n.o; done
nvcc -dc -Xcompiler -fPIC triple.cu
nvcc -c main.cpp
runtime="-L$CUDA_HOME/lib64 -lcudart"
"""
# Each makes its own program, so that the objects are compiled once.
LINKS = {
    "by-nvcc": "nvcc -cudart shared main.o one.o two.o triple.o",
    "archives": "nvcc -lib one.o two.o -o libk.a; ar rc libt.a triple.o; nvcc -cudart shared main.o -L. -lt -lk",
    "by-gcc": "nvcc -dlink libk.a -L. -lt -o linked.o; g++ main.o linked.o libk.a libt.a $runtime",
    "linked-twice": "nvcc -cudart shared main.o one.o two.o triple.o linked.o",
    "shared": "for n in one two; do nvcc -shared -cudart shared $n.o libt.a -o lib$n.so; done;"
    "g++ main.o -L. -lone -ltwo -Wl,-rpath,$PWD $runtime",
}


def link_all(target, folder):
    write(folder, SOURCES)
    chosen(target, COMPILE + "\n".join(f"{link} -o {name}" for name, link in LINKS.items()), cwd=folder)


@pytest.mark.parametrize("target", [NVIDIA, NVIDIA_NVCC])
def test_kernels_are_registered(target, tmp_path):
    link_all(target, tmp_path)
    run("gcc", "-shared", "-fPIC", ROOT / "test/data/driver/logging_runtime.c", "-o", tmp_path / "log.so")
    for name in LINKS:
        logged = chosen(target, 'LD_PRELOAD=$PWD/log.so "./$1"', name, cwd=tmp_path).stdout
        assert sorted(logged.splitlines()) == ["kernel one", "kernel two"], name


def test_kernels_run_on_cpu(tmp_path):
    link_all("cpu", tmp_path)
    for name in LINKS:
        assert chosen("cpu", '"./$1" launch', name, cwd=tmp_path).stdout == "18\n", name


@pytest.mark.parametrize("target", ["cpu", NVIDIA])
def test_a_device_link_makes_its_sources_relocatable(target, tmp_path):
    write(tmp_path, SOURCES)
    chosen(target, "nvcc -dlink -cubin -DKERNEL=the_kernel -DLAUNCH=go kernel.cu triple.cu", cwd=tmp_path)
    assert b"the_kernel" in (tmp_path / "a_dlink.cubin").read_bytes()


@needs_cuda
def test_objects_link_with_those_of_nvidias_nvcc(tmp_path):
    write(tmp_path, SOURCES)
    chosen("nvidia-nvcc", "nvcc -dc triple.cu", cwd=tmp_path)
    chosen("nvidia", "nvcc -dc -DKERNEL=one -DLAUNCH=go kernel.cu; nvcc -dlink -cubin kernel.o triple.o", cwd=tmp_path)
    assert b"_Z6triplei" in (tmp_path / "a_dlink.cubin").read_bytes()


@pytest.mark.parametrize("target", ["cpu", NVIDIA])
def test_a_missing_device_link_fails_the_host_link(target, tmp_path):
    write(tmp_path, {**SOURCES, "empty.cpp": "int main() {}"})
    result = chosen(target, "nvcc -rdc=true -nodlink triple.cu empty.cpp", cwd=tmp_path, status=1)
    assert "__cudaRegisterLinkedBinary" in result.stderr


def test_restrict_heeds_a_barrier_in_another_file(tmp_path):
    kernel = """__device__ void meet();
__device__ void exchange(int* __restrict__ cells) {
  cells[threadIdx.x] = threadIdx.x;
  meet();
  cells[63 - threadIdx.x] += 100;
  meet();
  cells[64 + threadIdx.x] = cells[threadIdx.x];
}
__global__ void k(int* cells) { exchange(cells); }
int main() {
  int* cells;
  cudaMallocManaged(&cells, 128 * sizeof(int));
  k<<<1, 64>>>(cells);
  cudaDeviceSynchronize();
  printf("%d %d", cells[64], cells[127]);
}
"""
    write(tmp_path, {"kernel.cu": kernel, "meet.cu": "__device__ void meet() { __syncthreads(); }\n"})
    assert chosen("cpu", "nvcc -rdc=true kernel.cu meet.cu && ./a.out", cwd=tmp_path).stdout == "100 163"
