"""The C++ that vendors' compilers get for inline PTX, with NVIDIA's nvcc as that compiler."""

import os
import re

import pytest
from harness import CASES, ROOT, assert_passes, case_flags, chosen, need_program, needs_cuda, needs_gpu, write

DATA = ROOT / "test/data/vendors"
FOLDER = DATA / "nvcc-as-vendor"
pytestmark = needs_cuda


def build(folder, source, *flags):
    need_program("bwrap")
    variables = {"CUFERRY_PATH": str(FOLDER), "PATH": f"{FOLDER}:{os.environ['PATH']}"}
    chosen("nvcc-as-vendor", 'nvcc "$@"', *case_flags(source), *flags, source, cwd=folder, env=variables)


def test_no_instruction_is_left_as_written(tmp_path):
    build(tmp_path, CASES / "programs/inline_ptx.cu", "-ptx")
    ptx = (tmp_path / "inline_ptx.ptx").read_text()
    assert "shfl.sync.idx" in ptx and "shfl.sync.up" not in ptx and "%laneid" not in ptx


@needs_gpu
@pytest.mark.parametrize("name", ["integers", "floats", "conversions", "warps_and_memory", "syntax", "synchronisation"])
def test_the_gpu_gives_the_checksums_of_the_real_instructions(name, tmp_path):
    # These need what docs/reference/vendors.md lists as errors.
    refused = r"(?m)^.*(dynamic_smem_size|(barriers|leaving)<<<).*$|^__\w+ .*(barriers|leav\w+)\(.*\n(.*\n)*?}"
    write(tmp_path, {"a.cu": re.sub(refused, "", (CASES / f"ptx/{name}.cu").read_text())})
    build(tmp_path, tmp_path / "a.cu", f"-I{CASES}/ptx")
    assert_passes(tmp_path / "a.out")
