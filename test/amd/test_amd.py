"""The compiler of target amd: what builds, and what the code objects hold."""

import base64
import json
import re
import shutil
import struct
from pathlib import Path

import pytest
from code_objects import dump, entries, kernels
from harness import (
    BUILD,
    CASES,
    PRIVATE,
    VERIFIED,
    case_flags,
    chosen,
    need_program,
    nvcc,
    run,
    skip_for_processor,
    skip_without_cccl,
    write,
)

needs_ocml = pytest.mark.skipif(not (PRIVATE / "ocml.bc").exists(), reason="ROCm's device libraries are not installed")
WAVES = {"gfx906": 64, "gfx90a": 64, "gfx942": 64, "gfx1100": 32}
OWN_CASES = ["device/layouts_and_addresses.cu", "device/heap_and_barriers.cu"]
USERS_CASES = [path for folder in ("programs", "dialect", "source") for path in sorted((CASES / folder).glob("*.cu"))]


def compiled(folder, source, *flags):
    """The entries of the module that -fatbin makes."""
    write(folder, {"a.cu": source})
    nvcc("amd", "-fatbin", *flags, "a.cu", cwd=folder)
    return entries((folder / "a.fatbin").read_bytes())


def compiled_kernels(folder, bodies, *flags, parameters="float* x", architecture="gfx906"):
    source = "".join(
        f'extern "C" __global__ void {name}({parameters}) {{ {body}; }}\n' for name, body in bodies.items()
    )
    return kernels(compiled(folder, source, f"-arch={architecture}", *flags)[architecture])


def diagnostics(folder, source, *flags, status=0):
    write(folder, {"a.cu": source})
    return nvcc("amd", "-fatbin", *flags, "a.cu", cwd=folder, status=status).stderr


@needs_ocml
@pytest.mark.parametrize("source", [*USERS_CASES, *(CASES / name for name in OWN_CASES)], ids=lambda path: path.stem)
def test_case_builds(source, tmp_path):
    skip_for_processor(source)
    skip_without_cccl("amd", source)
    flags = case_flags(source)
    # The host side is the cpu target's, and is built there.
    phase = [] if "-rdc=true" in flags else ["-fatbin"]
    result = nvcc("amd", *flags, *phase, source, "-o", tmp_path / "app", env=VERIFIED, status=None)
    assert result.returncode == 0, result.stderr
    assert b"amdgcn-amd-amdhsa--gfx906" in (tmp_path / "app").read_bytes()
    assert "--warp-size" not in result.stderr


@needs_ocml
@pytest.mark.parametrize(
    ("project", "script", "output"),
    [
        ("host-link", "make", "app"),
        ("driver-api", "make", "offset.ptx"),
        ("toolkit-shared", "cmake . && make", "libkernels.so"),
    ],
)
def test_project_builds(project, script, output, tmp_path):
    shutil.copytree(CASES / "projects", tmp_path, dirs_exist_ok=True)
    chosen("amd:gfx90a,gfx1100", script, cwd=tmp_path / project)
    built = (tmp_path / project / output).read_bytes()
    if output.endswith(".ptx"):
        built = base64.b64decode(built.split(b"// cuferry data")[1].split(b"// cuferry end")[0].replace(b"\n// ", b""))
    assert set(re.findall(rb"hipv4-amdgcn-amd-amdhsa--(gfx\w+?)(?=hip|\b)", built)) == {b"gfx90a", b"gfx1100"}


BOUNDED = """
extern "C" __global__ void plain(float* x) { x[threadIdx.x] = __shfl_sync(~0u, x[threadIdx.x], x[0]) + warpSize; }
extern "C" __global__ void __launch_bounds__(256, 10) busy(float* x) {
  float kept[70];
  for (int i = 0; i < 70; i++) kept[i] = x[i * 256 + threadIdx.x];
  __syncthreads();
  for (int i = 0; i < 70; i++) x[i * 256 + threadIdx.x] = kept[i] * kept[69 - i];
}
"""


def warp_size_of(module):
    magic, version, warp_size = struct.unpack_from("<8sII", module[""])
    assert (magic, version) == (b"cuferryA", 2)
    return warp_size


def test_one_pass_serves_every_architecture(tmp_path):
    arch = f"-arch={','.join(WAVES)}"
    module = compiled(tmp_path, BOUNDED, arch)
    assert nvcc("amd", "--dryrun", arch, "-c", "a.cu", cwd=tmp_path).stderr.count("--cuda-device-only") == 1
    assert list(module) == ["", *WAVES]
    assert warp_size_of(module) == 32
    for name, lanes in WAVES.items():
        assert f"amdgcn-amd-amdhsa--{name}" in dump(module[name], "llvm-readelf-22", "--notes")
        plain, busy = kernels(module[name]).values()
        assert plain.numbers["wavefront_size"] == lanes
        assert plain.count("ds_bpermute_b32") == 1
        assert [kernel.numbers["max_flat_workgroup_size"] for kernel in (plain, busy)] == [1024, 256]
        assert busy.numbers["vgpr_count"] > 64
        assert busy.numbers["vgpr_spill_count"] == 0


def test_every_named_architecture_compiles(tmp_path):
    names = json.loads((BUILD / "share/cuferry/toolchains/amd.json").read_text())["architectures"]["names"]
    source = "__global__ void k(long* x) { *x = clock64() + __syncthreads_count(__ballot_sync(~0u, *x)); }"
    assert list(compiled(tmp_path, source, f"-arch={','.join(names)}"))[1:] == names


@pytest.mark.parametrize(("architecture", "lanes"), [("gfx90a", 64), ("gfx1100", 32)])
def test_native_warps(architecture, lanes, tmp_path):
    source = f"static_assert(warpSize == {lanes} && sizeof(__activemask()) == 8);\n" + BOUNDED
    assert warp_size_of(compiled(tmp_path, source, "--warp-size=native", f"-arch={architecture}")) == lanes


def test_native_warps_have_one_width(tmp_path):
    assert "one width" in diagnostics(tmp_path, BOUNDED, "--warp-size=native", "-arch=gfx906,gfx1100", status=1)


def test_each_file_keeps_its_bound_and_denormals_through_a_device_link(tmp_path):
    caller = 'extern __device__ float f(float); extern "C" __global__ void a(float* x) { *x = f(*x); }'
    callee = '__device__ float f(float x) { return x * x; } extern "C" __global__ void b(float* x) { *x = f(*x); }'
    write(tmp_path, {"a.cu": caller, "b.cu": callee})
    nvcc("amd", "-dc", "a.cu", cwd=tmp_path)
    nvcc("amd", "-dc", "b.cu", "--gpu-max-threads-per-block=128", "--ftz=true", cwd=tmp_path)
    nvcc("amd", "-dlink", "-arch=gfx90a", "a.o", "b.o", "-o", "link.o", cwd=tmp_path)
    code = entries((tmp_path / "link.o").read_bytes())["gfx90a"]
    assert [kernel.numbers["max_flat_workgroup_size"] for kernel in kernels(code).values()] == [1024, 128]
    assert re.findall(r"denorm_mode_32 (\d)", dump(code, "llvm-objdump-22", "-D", "-j", ".rodata")) == ["3", "0"]


@pytest.mark.parametrize("flag", ["-O3", "-G"])
def test_only_a_kernel_that_calls_the_device_runtime_has_more_arguments_than_it_needs(flag, tmp_path):
    source = """extern "C" __global__ void child(void (*f)()) { f(); }
      extern "C" __global__ void parent(char c) { child<<<1, c>>>(nullptr); }"""
    write(tmp_path, {"a.cu": source})
    nvcc("amd", "-rdc=true", "-dlink", flag, "-arch=gfx1100", "a.cu", "-o", "link.o", cwd=tmp_path)
    code = entries((tmp_path / "link.o").read_bytes())["gfx1100"]
    assert {name: kernel.arguments for name, kernel in kernels(code).items()} == {
        "child": [(0, 8)],
        "parent": [(0, 1), (8, 8)],
    }
    # On a bus without atomics, HIP refuses a kernel that asks for these.
    assert not re.findall("hidden_(hostcall|heap)", dump(code, "llvm-readelf-22", "--notes"))


def test_layouts_are_the_hosts(tmp_path):
    source = """struct Wide { char tag; __int128 value; short tail; }; struct alignas(32) Aligned { int word; };
      extern "C" __global__ void k(char, __int128, bool, Wide, Aligned, Wide* wide) { wide[1].tail = 1; }"""
    kernel = kernels(compiled(tmp_path, source)["gfx906"])["k"]
    assert kernel.arguments == [(0, 1), (16, 16), (32, 1), (48, 48), (96, 32), (128, 8)]
    assert kernel.count("global_store_short .* offset:80") == 1


@needs_ocml
@pytest.mark.parametrize(
    ("flags", "present", "absent"),
    [
        ("", {"fused": "v_fma", "divide": "v_div_fixup", "root": "v_fma"}, {"rounded": "v_fma", "sine": "v_sin"}),
        ("--fmad=false", {}, {"fused": "v_fma"}),
        ("--prec-div=false", {"root": "v_fma"}, {"divide": "v_div_fixup"}),
        ("--prec-sqrt=false", {"divide": "v_div_fixup"}, {"root": "v_fma"}),
        ("--use_fast_math", {"sine": "v_sin_f32", "wide": "v_div_fixup_f64"}, {"divide": "v_div_fixup"}),
    ],
)
def test_precision(flags, present, absent, tmp_path):
    bodies = {
        "fused": "*x = x[0] * x[1] + x[2]",
        "rounded": "*x = __fadd_rn(__fmul_rn(x[0], x[1]), x[2])",
        "divide": "*x /= x[1]",
        "wide": "*(double*)x /= x[2]",
        "root": "*x = sqrtf(*x)",
        "sine": "*x = sinf(*x)",
    }
    found = compiled_kernels(tmp_path, bodies, *flags.split())
    assert [name for name, instruction in present.items() if not found[name].count(instruction)] == []
    assert [name for name, instruction in absent.items() if found[name].count(instruction)] == []


def test_ptx_that_keeps_denormals_keeps_them_under_ftz(tmp_path):
    add = 'asm("add{}.f32 %0, %0, %0;" : "+f"(*x))'
    source = "".join(
        f"__global__ void k{index}(float* x) {{ {add.format(suffix)}; }}" for index, suffix in enumerate(["", ".ftz"])
    )
    code = compiled(tmp_path, source, "--ftz=true")["gfx906"]
    assert re.findall(r"denorm_mode_32 (\d)", dump(code, "llvm-objdump-22", "-D", "-j", ".rodata")) == ["3", "0"]


def test_halves_use_the_hardwares_instructions_and_keep_each_rounding(tmp_path):
    source = """#include <cuda_fp16.h>
      extern "C" __global__ void fused(half2* x) { x += threadIdx.x; *x = __hfma2(x[64], x[128], x[192]); }
      extern "C" __global__ void apart(half* x) { *x = __hadd_rn(__hmul_rn(x[1], x[2]), x[3]); }
      extern "C" __global__ void narrowed(half* x, float a, float b) { *x = a * b; }"""
    found = kernels(compiled(tmp_path, source)["gfx906"])
    assert [found["fused"].count(pattern) for pattern in ("v_pk_fma_f16", "v_cvt|v_cmp")] == [1, 0]
    assert [found["apart"].count(pattern) for pattern in ("v_mul_f16", "v_add_f16", "v_fma")] == [1, 1, 0]
    # v_fma_mixlo_f16 would add +0, and so lose the sign of a zero product.
    assert [found["narrowed"].count(pattern) for pattern in ("v_mul_f32", "v_fma")] == [1, 0]


def test_an_access_through_a_cast_has_the_alignment_of_its_type(tmp_path):
    body = "__shared__ float tile[999]; *(float4*)&tile[threadIdx.x * n] = *x; __syncthreads(); x->x = tile[n]"
    assert compiled_kernels(tmp_path, {"k": body}, parameters="float4* x, int n")["k"].count("ds_write_b128") == 1


@needs_ocml
def test_expm1_and_log1p_keep_the_sign_of_zero(tmp_path):
    calls = ["expm1f(-0.f * *x)", "expm1(-0. * *x)", "log1p(-0. * *x)"]
    bodies = {f"k{index}": f"*x = 1; *x = signbit({call}) ? 77 : 99" for index, call in enumerate(calls)}
    for kernel in compiled_kernels(tmp_path, bodies, parameters="int* x").values():
        assert (kernel.count(f".*, {77:#x}$"), kernel.count(f".*, {99:#x}$")) == (1, 0)


def test_scopes_of_atomics_and_fences(tmp_path):
    # On gfx942 the bits sc0 and sc1 show the scope.
    expected = {
        "atomicAdd(x + threadIdx.x, 1)": r"global_atomic_add [^c]*$",
        "atomicAdd_system(x + threadIdx.x, 1)": "global_atomic_add .* sc1$",
        "atomicAdd((float*)x + threadIdx.x, 1)": r"global_atomic_add_f32 [^c]*$",
        "__shared__ int s[64]; atomicMax(s + *x, 1); *x = s[0]": "ds_max_i32",
        "*x = 1; __threadfence(); x[1] = 1": "buffer_wbl2 sc1$",
        "*x = 1; __threadfence_system(); x[1] = 1": "buffer_wbl2 sc0 sc1$",
        r'asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(*x) : "l"(x + 1))': r"\w+_load_dword [^c]* sc1$",
        r'asm volatile("st.relaxed.gpu.v2.u64 [%0], {1, 2};" :: "l"(x))': r"\w+_store_dwordx4 .* sc1$",
    }
    bodies = {f"k{index}": body for index, body in enumerate(expected)}
    bodies["block"] = "*x = 1; __threadfence_block(); atomicCAS_block(x + 1, 0, 1); __syncthreads()"
    found = compiled_kernels(tmp_path, bodies, parameters="int* x", architecture="gfx942")
    for index, pattern in enumerate(expected.values()):
        assert found[f"k{index}"].count(pattern) == 1, found[f"k{index}"].instructions
    assert found["block"].count("s_barrier") == 1
    assert found["block"].count("buffer_|.*sc1") == 0


@needs_ocml
@pytest.mark.parametrize(
    ("flag", "lines", "variables"), [("-O3", False, False), ("-lineinfo", True, False), ("-G", True, True)]
)
def test_debug_information(flag, lines, variables, tmp_path):
    source = """__shared__ float s[9];
      __global__ void k(float* x) { float angle = s[int(*x)] = *x; printf("%f", sinf(angle)); }"""
    code = compiled(tmp_path, source, flag)["gfx906"]
    assert ("a.cu" in dump(code, "llvm-dwarfdump-22", "--debug-line")) == lines
    assert ('"angle"' in dump(code, "llvm-dwarfdump-22", "--debug-info")) == variables


WARNED = """__global__ void k(volatile int* flag, int* x) {
  *x = __shfl_sync(0xffffffffffffffffull, *x, 0);
  *x = __shfl_down_sync(~0u, *x, 1, 64);
  while (*flag == 0) {}
  asm volatile("bar.sync 1, 96;");
  *x = __shfl(*x, 0) + __ballot(*x) + __any(*x) + __shfl_sync(__activemask(), *x, 0);
}
"""


def test_warnings_name_their_lines(tmp_path):
    def warnings(*flags):
        return sorted(re.findall(r"a\.cu\((\d)\): warning: (.*)", diagnostics(tmp_path, WARNED, *flags)))

    assert ".h(" not in "".join(re.findall(r".*warning:", diagnostics(tmp_path, WARNED)))
    found = warnings("-arch=gfx906,gfx90a")
    assert [line for line, _ in found] == ["2", "3"]
    assert all("--warp-size=native" in text for _, text in found)
    assert warnings("--warp-size=native") == []
    assert warnings("-w") == []


@pytest.mark.parametrize(
    ("source", "status", "message"),
    [
        ("__global__ void k(int* x) { __shared__ int s[20000]; s[*x] = 1; *x = s[x[1]]; }", 1, "too much shared data"),
        (
            '__device__ int f(int n) { if (n == 3) asm("exit;"); return n < 2 ? n : f(n - 1) * f(n - 2); }\n'
            "__global__ void k(int* x) { *x = f(*x); }",
            2,
            "a.cu(1): error: on this target a function that is recursive",
        ),
    ],
)
def test_errors(source, status, message, tmp_path):
    assert message in diagnostics(tmp_path, source, status=status)
    assert not (tmp_path / "a.fatbin").exists()


@needs_ocml
def test_math_library_comes_from_rocm_where_the_build_has_none(tmp_path):
    write(
        tmp_path,
        {
            "a.cu": "__global__ void k(double* x) { *x = erf(*x); }",
            "rocm/amdgcn/bitcode/ocml.bc": (PRIVATE / "ocml.bc").read_bytes(),
        },
    )
    nvcc("amd", "-fatbin", "--keep", "a.cu", cwd=tmp_path)
    lower = [PRIVATE / "cuferry-lower", "compile", "--platform=amd", "--arch=gfx906", "a.bc", "-o", "a.o"]
    run(*lower, cwd=tmp_path, env={"ROCM_PATH": str(tmp_path / "rocm")})
    without_rocm = [need_program("bwrap"), "--dev-bind", "/", "/"]
    if Path("/opt/rocm").exists():
        without_rocm += ["--tmpfs", Path("/opt/rocm").resolve()]
    assert (
        "Set ROCM_PATH" in run(*without_rocm, *lower, cwd=tmp_path, env={"ROCM_PATH": str(tmp_path)}, status=1).stderr
    )


@pytest.mark.parametrize("source", ["rocminfo", "driver"])
def test_env_finds_the_architectures(source, tmp_path):
    versions = [0, 90010, 110000]
    write(
        tmp_path,
        {
            f"class/kfd/kfd/topology/nodes/{n}/properties": f"simd_count 4\ngfx_target_version {v}\n"
            for n, v in enumerate(versions)
        },
    )
    listing = (
        "echo '  Name: gfx942'; echo '  Name: amdgcn-amd-amdhsa--gfx942:xnack-'" if source == "rocminfo" else "exit 1"
    )
    write(tmp_path, {"bin/rocminfo": f"#!/bin/sh\n{listing}\n"})
    (tmp_path / "bin/rocminfo").chmod(0o755)
    sandbox = [
        need_program("bwrap"),
        "--bind",
        "/",
        "/",
        "--dev",
        "/dev",
        "--dir",
        "/dev/kfd",
        "--bind",
        tmp_path,
        "/sys",
    ]
    output = run(*sandbox, BUILD / "bin/cuferry", "env", env={"ROCM_PATH": str(tmp_path)}).stdout
    assert ("amd-gfx942-" if source == "rocminfo" else "amd-gfx90a-gfx1100-") in output
