"""Compiles, links and launches kernels in each of PyCUDA's three ways."""

from pathlib import Path

import numpy as np
import pycuda.autoinit  # noqa: F401
from pycuda import driver, gpuarray
from pycuda.compiler import DynamicModule, SourceModule

numbers = np.arange(1000, dtype=np.int32)

module = SourceModule("""
__constant__ int factor;
__global__ void reverse(int* values) {
  extern __shared__ int staged[];
  staged[threadIdx.x] = values[threadIdx.x];
  __syncthreads();
  values[threadIdx.x] = factor * staged[blockDim.x - 1 - threadIdx.x];
}""")
driver.memcpy_htod(module.get_global("factor")[0], np.int32(3))
reverse, values = module.get_function("reverse"), numbers.copy()
reverse(driver.InOut(values), block=(1000, 1, 1), shared=values.nbytes)
assert (values == 3 * numbers[::-1]).all()

on_device = gpuarray.to_gpu(numbers)
assert gpuarray.sum(on_device).get() == 499500

linked = DynamicModule()
linked.add_source("__device__ int square(int x) { return x * x; }", nvcc_options=["-rdc=true"])
linked.add_source(
    "__device__ int square(int); __global__ void apply(int* v) { v[blockIdx.x] = square(v[blockIdx.x]); }",
    nvcc_options=["-rdc=true"],
)
linked.add_stdlib("cudadevrt").link().get_function("apply")(on_device, block=(1, 1, 1), grid=(1000, 1))
assert (on_device.get() == numbers**2).all()

assert "libcurand.so.10." not in Path("/proc/self/maps").read_text(), "NVIDIA's cuRAND was loaded"
print("PASSED")
