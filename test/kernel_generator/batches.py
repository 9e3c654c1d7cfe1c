"""Kernels are built a few to a file. With more, the allowance that `cpu` has for a module's variants would run out."""

from pathlib import Path

from .kernel import kernel_source

KERNELS_IN_A_FILE = 16
FLAGS = ["", "--use_fast_math", "-O3", "-rdc=true", "--use_fast_math", "", "-G", "--fmad=false", "-lineinfo", ""]


def source(seed, numbers):
    """A file whose first line gives nvcc's flags, as in test/cases. They depend only on the kernels' numbers."""
    flags = FLAGS[numbers[0] // KERNELS_IN_A_FILE % len(FLAGS)]
    kernels = "\n".join(kernel_source(seed, number) for number in numbers)
    return f'{f"// nvcc: {flags}".rstrip()}\n#include "kernels.h"\n\n{kernels}'


def write_batches(folder: Path, seed, count):
    for first in range(0, count, KERNELS_IN_A_FILE):
        path = folder / f"batch{first:05}.cu"
        path.write_text(source(seed, range(first, min(first + KERNELS_IN_A_FILE, count))))
        yield path
