"""64-bit Arm, from another machine: the runtime is cross-built, and programs run under qemu.

qemu keeps this machine's memory order, so the instructions that Arm's weaker one needs are read, not run.
"""

import re

import pytest
from harness import (
    BUILD,
    CASES,
    ON_ARM,
    ROOT,
    VERIFIED,
    assert_passes,
    case_flags,
    need_program,
    nvcc,
    run,
    skip_without_cccl,
)

DATA = ROOT / "test/data/aarch64"
CROSS = ["-ccbin", "aarch64-linux-gnu-g++"]
# Armv8.0, as in Phytium's FT-2000, and Armv8.2, as in Kunpeng 920.
EARLY, LATE = "cortex-a72", "neoverse-n1"

pytestmark = [
    pytest.mark.skipif(ON_ARM, reason="the whole suite runs on Arm here"),
    pytest.mark.xdist_group("aarch64"),
]

SAMPLE = [
    ("device/narrow_floats", LATE),
    ("device/warps_and_groups", EARLY),
    ("dialect/device_side_launch", LATE),
    ("dialect/float_to_int_saturates", EARLY),
    ("dialect/managed_variants", EARLY),
    ("execution/barriers", EARLY),
    ("execution/bounded_lock", LATE),
    ("execution/dot_products", LATE),
    ("execution/fast_math_keeps_doubles", EARLY),
    ("execution/shuffle_in_both_arms", EARLY),
    ("programs/atomics_last_block", EARLY),
    ("programs/device_heap_virtual", EARLY),
    ("programs/graph_capture", EARLY),
    ("programs/half_bf16", EARLY),
    ("programs/inline_ptx", LATE),
    ("programs/streams_events_callback", EARLY),
    ("programs/texture_linear", LATE),
    ("programs/tiled_matmul", EARLY),
    ("programs/wmma_gemm", LATE),
    ("ptx/flush_denormals", EARLY),
    ("ptx/integers", LATE),
    ("runtime/faults", EARLY),
    ("source/long_double_constants", EARLY),
]


@pytest.fixture(scope="module")
def libraries():
    need_program("aarch64-linux-gnu-g++")
    folder = BUILD / "aarch64"
    settings = ["-DCUFERRY_USE_LLVM=OFF", "-DCMAKE_CXX_FLAGS_RELEASE=-O0"]
    run("cmake", "-S", ROOT, "-B", folder, "-GNinja", f"-DCMAKE_TOOLCHAIN_FILE={ROOT}/cmake/Aarch64.cmake", *settings)
    run("cmake", "--build", folder, "-j2", "--target", "cpu_cudart_static", "cpu_cudadevrt", timeout=1800)
    return folder / "lib/cuferry/cpu"


def qemu(processor, *options):
    return [need_program("qemu-aarch64"), "-L", "/usr/aarch64-linux-gnu", "-cpu", processor, *options]


def build(source, libraries, folder, *flags):
    nvcc("cpu", *CROSS, *case_flags(source), *flags, source, "-L", libraries, "-o", folder / "app", env=VERIFIED)
    return folder / "app"


@pytest.mark.parametrize(("name", "processor"), SAMPLE, ids=lambda word: word)
def test_case_passes_on_aarch64(name, processor, libraries, tmp_path):
    source = CASES / f"{name}.cu"
    skip_without_cccl("cpu", source)
    assert_passes(*qemu(processor), build(source, libraries, tmp_path), cwd=tmp_path)


def test_host_and_device_agree_on_aarch64_with_large_pages(libraries, tmp_path):
    app = build(DATA / "host_types.cu", libraries, tmp_path, "-rdc=true")
    assert_passes(*qemu(LATE, "-p", "65536"), app, env={"CUFERRY_CPU_DEVICES": "2"})


def test_host_code_has_the_vectors_of_aarch64(libraries, tmp_path):
    assert_passes(*qemu(LATE), build(DATA / "host_vectors.cu", libraries, tmp_path))


def test_structures_are_passed_as_gcc_passes_them_on_aarch64(libraries, tmp_path):
    assert_passes(*qemu(EARLY), build(DATA / "records.cu", libraries, tmp_path, DATA / "records.cpp"))


def test_the_package_of_a_build_for_aarch64_says_so(libraries):
    assert 'CPACK_DEBIAN_PACKAGE_ARCHITECTURE "arm64"' in (BUILD / "aarch64/CPackConfig.cmake").read_text()


def test_an_early_aarch64_refuses_code_for_a_later_one(libraries, tmp_path):
    app = build(ROOT / "examples/axpy.cu", libraries, tmp_path, "-arch=armv8.2-a")
    assert "PASSED" in run(*qemu(LATE), app).stdout
    errors = run(*qemu(EARLY), app, status=None).stderr
    assert re.search(r"too old for device code built for armv8.2-a: it lacks .*dotprod", errors), errors


def test_openmp_is_refused_for_aarch64_from_here(tmp_path):
    need_program("aarch64-linux-gnu-g++")
    result = nvcc("cpu", *CROSS, "-Xcompiler=-fopenmp", "-c", ROOT / "examples/axpy.cu", cwd=tmp_path, status=1)
    assert "need a cuferry that was built for aarch64" in result.stderr and not list(tmp_path.iterdir())


@pytest.fixture(scope="module")
def kernels(tmp_path_factory):
    """By kernel, the instructions of each of its variants."""
    need_program("aarch64-linux-gnu-g++")
    module = tmp_path_factory.mktemp("instructions") / "module"
    nvcc("cpu", *CROSS, "-cubin", DATA / "instructions.cu", "-o", module)
    listing = run(need_program("llvm-objdump-22"), "-d", "--no-show-raw-insn", "--mattr=+all", module).stdout
    found = {}
    for name, text in re.findall(r"^\w+ <(\w+)[^>]*>:\n(.*?)(?=^$|\Z)", listing, re.MULTILINE | re.DOTALL):
        found.setdefault(name, []).append(re.sub(r"[ \t]+", " ", text))
    return found


@pytest.mark.parametrize(
    ("kernel", "pattern"),
    [
        ("wait_for_flag", r"ldr w.*dmb ishld"),
        ("raise_flag", r"dmb ish\n.*str w"),
        ("fence_between_stores", r"dmb ish\n"),
        ("take_lock", r"ldaxr|casal"),
        ("give_up_lock", r"stlx?r|swpal"),
        ("take_ticket", r"stlxr|ldaddal|casal"),
        ("load_relaxed", r"ldar"),
    ],
)
def test_every_variant_orders_memory_on_aarch64(kernel, pattern, kernels):
    assert kernels[kernel] and all(re.search(pattern, text, re.DOTALL) for text in kernels[kernel])


def test_a_block_needs_no_barrier_for_its_own_memory_on_aarch64(kernels):
    assert not any(re.search(r"dmb|ldaxr|ldadd", text) for text in kernels["within_block"])


@pytest.mark.parametrize(
    ("kernel", "pattern"),
    [("floats", r"fmla v\d+\.4s"), ("halves", r"fmla v\d+\.8h"), ("bytes", r"sdot v\d+\.4s"), ("take_lock", "casal")],
)
def test_some_variant_has_the_best_instruction_of_aarch64(kernel, pattern, kernels):
    assert any(re.search(pattern, text) for text in kernels[kernel])
