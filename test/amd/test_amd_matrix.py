"""The matrix units of target amd: their layouts, run on a model of a wave, and the instructions of their loops."""

import re

import pytest
from code_objects import entries, kernels
from harness import BUILD, ON_ARM, PRIVATE, ROOT, need_program, nvcc, run, skip_without_cccl, write

SOURCE = ROOT / "test/data/amd_matrix/products.cu"
KERNELS = re.findall(r"^KERNEL\((\w+)\)", SOURCE.read_text(), re.M)
# Conversions of halves need no library then.
HALVES = [] if ON_ARM else ["-mf16c"]
FAMILIES = {"gfx908": "cdna", "gfx90a": "cdna2", "gfx942": "cdna", "gfx1100": "rdna3", "gfx1201": "rdna4"}


def matrix_instruction(declaration):
    """A definition that hands the operands to the model's `multiply`."""
    result, name, parameters = declaration.groups()
    depth, kind = re.search(r"16x16x(\d+)_?(bf16|f16|i|x?f32)", name).groups()
    types = [re.match(r"<.*>|\w+", text)[0] for text in parameters.split(", ")]
    a, b, c = (1, 3, 4) if "iu8" in name else (0, 1, 2)
    signs = ("%p0", "%p2") if "iu8" in name else ("true", "true")
    letter = {"f16": "h", "bf16": "b", "i": "i"}.get(kind, "f")
    stores = "".join(f"%m{i} = alloca [32 x i8], align 32\nstore {types[i]} %p{i}, ptr %m{i}\n" for i in (a, b, c))
    return f"""define {result} @{name}({", ".join(f"{text} %p{i}" for i, text in enumerate(types))}) {{
        {stores}
        call void @multiply(ptr %m{a}, ptr %m{b}, ptr %m{c}, i32 {depth}, i32 {ord(letter)},
                            i1 zeroext {signs[0]}, i1 zeroext {signs[1]})
        %sums = load {result}, ptr %m{c}
        ret {result} %sums
    }}"""


def for_the_model(ir):
    """AMD's IR as the CPU's, in which each call of an intrinsic says where it is."""
    ir = re.sub(r"^target .*|,? addrspace\(\d\)| amdgpu_kernel| immarg| inreg", "", ir, flags=re.M)
    ir = ir.replace("addrspacecast", "bitcast")
    ir = re.sub(r'call (.*?) asm "", "=[sv],0"\((.*)\).*', r"bitcast \2 to \1", ir.replace("tail call", "call"))
    ir = re.sub(r"@llvm\.(amdgcn[\w.]+)", lambda name: "@" + name[1].replace(".", "_"), ir)
    ir = re.sub(r"^declare (<.*?>) @(amdgcn_(?:mfma|wmma)\w+)\((.*)\).*", matrix_instruction, ir, flags=re.M)
    lines, first = [], 0
    for number, line in enumerate(ir.splitlines()):
        if line.startswith("define"):
            # A lane in a callee is behind those that wait in the kernel.
            first = 1_000_000 if any(f"@{name}(" in line for name in KERNELS) else 0
        if re.search(r"call .*@amdgcn_", line):
            lines.append(f"store i32 {first + number}, ptr @site")
        lines.append(line)
    return "\n".join([*lines, "@site = external global i32", "declare void @multiply(ptr, ptr, ptr, i32, i32, i1, i1)"])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """It has the kernels' bitcode and the model's object."""
    folder = tmp_path_factory.mktemp("matrix")
    nvcc("amd", "-arch=sm_80", "-fatbin", "-rdc=true", "--keep", SOURCE, cwd=folder)
    run(need_program("clang-22"), "-O1", *HALVES, "-c", SOURCE.with_name("wave.c"), cwd=folder)
    return folder


@pytest.mark.parametrize(("architecture", "family"), FAMILIES.items())
def test_products_are_right_on_a_model_of_the_wave(folder, architecture, family):
    passes = [line.split() for line in run(PRIVATE / "cuferry-lower", "list").stdout.splitlines()]
    names = ",".join(name for stage, name, _ in passes if stage in ("portable", "back-ends", "amd"))
    options = [f"--run={names}", "--platform=amd", f"--arch={architecture}", "--verify"]
    ir = run(PRIVATE / "cuferry-lower", "passes", *options, "products.bc", "-o", "-", cwd=folder).stdout
    program = folder / architecture
    program.with_suffix(".ll").write_text(for_the_model(ir))
    # Shared addresses have 32 bits, so the program lies low.
    flags = ["-w", *HALVES, "-no-pie", "-rdynamic"]
    run("clang-22", *flags, program.with_suffix(".ll"), "wave.o", "-lm", "-o", program, cwd=folder)
    lines = run(program, "64" if "cdna" in family else "32", family, *KERNELS).stdout.splitlines()
    outcomes = {name: (int(wrong), int(products) > 0) for name, wrong, products in map(str.split, lines)}
    assert outcomes == {name: (0, name != "tf32s" or "cdna" in family) for name in KERNELS}


def test_loops_of_wmma_are_as_short_as_those_of_built_in_functions():
    command = [ROOT / "bench/amd", "--ftz", "--matrices", "gfx90a", "gfx1201"]
    ratios = re.findall(r"= ([\d.]+)", run(*command, env={"CUFERRY_BUILD": str(BUILD)}).stdout)
    assert len(ratios) == 4
    assert max(map(float, ratios)) <= 1.5


MANY_PRODUCTS = """
extern "C" __global__ void many(int* words) {
  int* x = words + 4 * threadIdx.x;
  int a = x[0], b = x[1], c = 0, d = 0;
#pragma unroll
  for (int i = 0; i < 400; ++i) {
    asm("mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
        : "+r"(c), "+r"(d) : "r"(a + i), "r"(b ^ i));
  }
  x[0] = c, x[1] = d;
}
"""


def test_many_products_with_no_matrix_unit_stay_calls(tmp_path):
    write(tmp_path, {"a.cu": MANY_PRODUCTS})
    nvcc("amd", "-fatbin", "-arch=gfx906", "a.cu", cwd=tmp_path)
    kernel = kernels(entries((tmp_path / "a.fatbin").read_bytes())["gfx906"])["many"]
    assert (kernel.count("s_swappc"), kernel.count("ds_bpermute")) == (400, 0)


PACKED = """
#include <cuda_fp16.h>
#include <cuda/std/semaphore>
static_assert(__CUDA_ARCH_LIST__ == 620);
#ifdef __CUDA_ARCH__
static_assert(__CUDA_ARCH__ == 620);
#endif
extern "C" __global__ void packed(int* words, half2* pairs) {
  int* x = words + 4 * threadIdx.x;
  half2* y = pairs + 4 * threadIdx.x;
  x[0] = __dp4a(x[1] & 0x0f0f0f0f, x[2], __dp4a(x[1] >> 4 & 0x0f0f0f0f, x[3], 0));
  asm("fma.rn.f16x2 %0, %0, %1, %1;" : "+r"(x[1]) : "r"(x[2]));
  y[0] = __hmax2(y[1] - y[2], y[3]);
}
"""


def test_a_gpu_without_matrix_units_gets_a_low_capability_and_packed_instructions(tmp_path):
    write(tmp_path, {"a.cu": PACKED})
    skip_without_cccl("amd", tmp_path / "a.cu")
    nvcc("amd", "-fatbin", "-arch=gfx906,gfx1100", "a.cu", cwd=tmp_path)
    module = entries((tmp_path / "a.fatbin").read_bytes())
    for architecture in ("gfx906", "gfx1100"):
        kernel = kernels(module[architecture])["packed"]
        assert [kernel.count(name) for name in ("v_dot4", "v_pk_fma_f16", "v_pk_add_f16", "v_cvt")] == [2, 1, 1, 0]


@pytest.mark.parametrize(
    ("flags", "capability"),
    [
        ("-arch=gfx1030", 62),
        ("-arch=gfx908,gfx90a,gfx1201", 75),
        ("-arch=sm_80", 80),
        ("-gencode=arch=compute_61,code=sm_61 -gencode=arch=compute_75,code=sm_75", 61),
    ],
)
def test_the_capability_follows_the_gpu_unless_one_is_asked_for(flags, capability):
    plan = nvcc("amd", "--dryrun", *flags.split(), "-c", SOURCE).stderr
    assert f"--cuda-device-only --offload-arch=sm_{capability} " in plan
