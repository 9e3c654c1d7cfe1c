"""Kernels of numba-cuda, compared with NumPy. Each topic prints its name once it holds."""

import math
import re
from ctypes import c_long, c_void_p
from pathlib import Path

import numpy as np
from numba import cuda, float32, float64, int8, int32, int64, uint32
from numba.cuda.cudadrv import driver

LANES = np.arange(32)


def warps():
    @cuda.jit
    def kernel(out):
        lane = cuda.laneid
        tile = cuda.shared.array(32, int32)
        tile[lane] = lane
        out[0, lane] = cuda.syncthreads_count(int32(lane < 5)) + tile[31 - lane]
        out[1, lane] = cuda.shfl_sync(-1, lane, 7)
        out[2, lane] = cuda.shfl_up_sync(-1, lane, 2)
        out[3, lane] = cuda.shfl_down_sync(-1, lane, 2)
        out[4, lane] = cuda.shfl_xor_sync(-1, int64(lane) << 40, 1)
        out[5, lane] = cuda.ballot_sync(-1, lane % 8 == 0)
        out[6, lane] = cuda.all_sync(-1, lane > 0) + 2 * cuda.any_sync(-1, lane > 0) + 4 * cuda.eq_sync(-1, lane > 40)
        out[7, lane] = uint32(cuda.match_any_sync(-1, lane // 16))
        out[8, lane] = cuda.match_all_sync(-1, lane // 32)[1] + 2 * cuda.match_all_sync(-1, lane)[1]
        cuda.atomic.add(out, (9, lane % 2), lane)

    out = np.zeros((10, 32), np.int64)
    kernel[1, 32](out)
    up, down = np.where(LANES < 2, LANES, LANES - 2), np.where(LANES > 29, LANES, LANES + 2)
    halves = 0xFFFF << LANES // 16 * 16
    rows = [36 - LANES, 7, up, down, (LANES ^ 1) << 40, 0x01010101, 6, halves, 1, [240, 256] + [0] * 30]
    np.testing.assert_array_equal(out, np.broadcast_arrays(*rows))


def math_and_conversions():
    @cuda.jit
    def kernel(x, reals, integers):
        i = cuda.grid(1)
        reals[i] = math.sin(x[i]) + math.erf(float32(x[i])) + x[i] ** (i - 1) + math.frexp(x[i])[1] + x[i] % 3
        integers[0, i] = int32(x[i] * 1e9)
        integers[1, i] = int8(x[i] * 100)
        integers[2, i] = uint32(x[i])

    x, reals, integers = np.array([0.5, 3.0, -4.0]), np.zeros(3), np.zeros((3, 3), np.int64)
    kernel[1, 3](x, reals, integers)
    wanted = [math.sin(a) + math.erf(a) + a ** (i - 1) + math.frexp(a)[1] + a % 3 for i, a in enumerate(x)]
    np.testing.assert_allclose(reals, wanted, atol=1e-6)
    np.testing.assert_array_equal(integers, [[5e8, 2**31 - 1, -(2**31)], [50, 44, 112], [0, 3, 0]])


def links_and_grids():
    is_odd = cuda.declare_device("is_odd", "int32(int32, boolean)")

    @cuda.jit(link=[str(Path(__file__).with_name("linked.cu"))])
    def kernel(out, halves):
        i = cuda.grid(1)
        out[0, i] = is_odd(i, True)
        cuda.cg.this_grid().sync()
        out[1, i] = out[0, 3 - i]
        halves[i] = cuda.fp16.hsqrt(halves[i])

    out, halves = np.zeros((2, 4), np.int32), np.array([1, 4, 9, 16], np.float16)
    kernel[2, 2](out, halves)
    np.testing.assert_array_equal([*out, halves], [[0, 1, 0, 1], [1, 0, 1, 0], [1, 2, 3, 4]])


def exceptions():
    @cuda.jit(debug=True, opt=False)
    def kernel(limit):
        if cuda.threadIdx.x == limit:
            raise ValueError("too far")

    with np.testing.assert_raises_regex(ValueError, r"tid=\[0, 0, 2\].*too far"):
        kernel[1, 4](2)


def ptx_that_is_edited():
    def kernel(x):
        x[0] = math.sin(x[0]) + cuda.shfl_sync(-1, x[0], 0) + 1000.0

    ptx = cuda.compile_ptx_for_current_device(kernel, (float64[::1],))[0]
    name = re.search(r"\.entry (\w+)", ptx)[1]
    for text, added in ((ptx, 1000), (ptx.replace("0d408F4", "0d409F4"), 2000)):
        x = cuda.to_device([1.0])
        function = cuda.current_context().create_module_ptx(text).get_function(name)
        arguments = [c_void_p(), c_void_p(), c_long(1), c_long(8), x.device_ctypes_pointer, c_long(1), c_long(8)]
        driver.launch_kernel(function.handle, 1, 1, 1, 1, 1, 1, 0, None, arguments)
        np.testing.assert_allclose(x[0], math.sin(1) + 1 + added)


def closing():
    """Numba frees what is left while no context is current."""
    cuda.pinned_array(1)
    cuda.close()


for topic in (warps, math_and_conversions, links_and_grids, exceptions, ptx_that_is_edited, closing):
    topic()
    print(topic.__name__)
print("PASSED")
