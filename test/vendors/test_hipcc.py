"""Target amd-hipcc with a real hipcc: what builds, what the code objects hold, and what host code does."""

import json
import re
import shutil
from pathlib import Path

import pytest
from code_objects import entries, kernels
from harness import CASES, ROOT, case_flags, chosen, needs_x86, nvcc, run, toolkit, write
from mocks import dialect_cases, sdks

TARGET = "amd-hipcc"
DATA = ROOT / "test/data/vendors"
pytestmark = pytest.mark.skipif(not toolkit(TARGET).exists(), reason="hipcc is not installed")
needs_no_gpu = pytest.mark.skipif(Path("/dev/kfd").exists(), reason="there is a GPU")


@pytest.fixture(scope="module", autouse=True)
def amds_defaults():
    """AMD builds its clang to make code that is not position-independent, and Debian does not."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CCC_OVERRIDE_OPTIONS", "#^-fno-pie")
        yield


# docs/limits.md lists these. Each fails at a line, with this in the message.
REFUSED = {
    "device_side_launch": "note: a kernel cannot launch",
    "cluster_group": "clusters are not supported",
    "library_gaps": "undeclared identifier",
}
USERS_CASES = sorted((CASES / "programs").glob("*.cu"))
USERS_CASES += [CASES / f"dialect/{name}.cu" for name in dialect_cases.ACCEPTED + dialect_cases.APART]
USERS_CASES += [path for name in REFUSED if (path := CASES / f"dialect/{name}.cu").exists()]


@pytest.mark.parametrize("source", USERS_CASES, ids=lambda path: path.stem)
def test_case_builds_or_says_why_not(source, tmp_path):
    needs_cccl = re.search(r"include <(thrust|cub|cuda|nv)/", source.read_text(errors="replace"))
    if needs_cccl and source.stem != "shared_cuda_barrier":
        pytest.skip("Debian's hipcc has no rocThrust, hipCUB or libhipcxx")
    reason = REFUSED.get(source.stem)
    # One pass reads all of a source's text, in half the time.
    phase = ["-fatbin"] if source.parent.name == "dialect" else []
    result = nvcc(TARGET, *case_flags(source), *phase, source, "-o", tmp_path / "app", status=1 if reason else 0)
    if reason:
        assert re.search(rf"\(\d+\): .*{re.escape(reason)}", result.stderr), result.stderr
    else:
        assert b"amdgcn-amd-amdhsa--gfx906" in (tmp_path / "app").read_bytes()
        assert "--warp-size" not in result.stderr


def test_cases_that_need_repairs_build(tmp_path):
    sources = [*dialect_cases.paths(dialect_cases.REPAIRED), *dialect_cases.VARIANTS]
    flags = dialect_cases.write_together(tmp_path, sources)
    nvcc(TARGET, *flags, "cases.cu", cwd=tmp_path)
    assert b"amdgcn-amd-amdhsa--gfx906" in (tmp_path / "a.out").read_bytes()


def test_nvrtc_is_hiprtc_with_warps_of_32_lanes(tmp_path):
    data = ROOT / "test/data/jit"
    nvcc(TARGET, data / "compile.cpp", "-lnvrtc", "-o", "compile", cwd=tmp_path)
    result = run("./compile", data / "on_vendors.cu", "-arch=sm_80", cwd=tmp_path)
    assert (result.stdout, result.stderr) == ("_Z5scaleIKiEvPi\n", "")
    built = kernels(entries((tmp_path / "a.cubin").read_bytes())["gfx906"])
    assert "library" in built and built["_Z5scaleIKiEvPi"].count("ds_bpermute_b32") == 1
    write(tmp_path, {"bad.cu": "\n__global__ void k() { x = 1; }\ntemplate <class> __global__ void scale() {}"})
    errors = run("./compile", "bad.cu", cwd=tmp_path, status=1).stderr
    assert errors.startswith('a.cu(2): error: identifier "x" is undefined\n') and "\n1 error detected" in errors


def test_repairs_and_ptx_in_a_header_as_people_save_it(tmp_path):
    header = """#pragma once
        __device__ int lane();
        int lane() { int n; asm("mov.u32 %0, %%laneid;" : "=r"(n)); return n; }
        static_assert(__LINE__ == 4, "");
        #warning in its place
    """
    folder = tmp_path / "a b 中"
    text = b"\xef\xbb\xbf/* " + "中文".encode("gbk") + b" */" + header.replace("\n", "\r\n").encode()
    source = '#include "a.h"\n#include "a.h"\n__global__ void k(void* x) { *(int*)(x + 4) = lane(); }'
    write(folder, {"a.h": text, "a.cu": source})
    assert "a.h(5): warning: in its place" in nvcc(TARGET, "-fatbin", "-MMD", "a.cu", cwd=folder).stderr
    assert sorted(path.name for path in folder.iterdir()) == ["a.cu", "a.d", "a.fatbin", "a.h"]
    assert (folder / "a.h").read_bytes() == text


def test_a_file_that_needs_nothing_is_read_by_one_compiler(tmp_path):
    wrapper = '#!/bin/sh\necho >>"$0.runs"\nexec hipcc "$@"\n'
    toolchain = {"version": 1, "extends": TARGET, "compiler": [str(tmp_path / "counted")]}
    source = '#include <cuda_fp4.h>\nvoid f() { asm volatile("pause"); }\n__global__ void k() {}\n'
    write(tmp_path, {"counted": wrapper, "toolchains/counted.json": json.dumps(toolchain), "a.cu": source})
    (tmp_path / "counted").chmod(0o755)
    chosen("counted", ": >counted.runs; nvcc --keep -fatbin a.cu", cwd=tmp_path, env={"CUFERRY_PATH": str(tmp_path)})
    assert (tmp_path / "counted.runs").read_text() == "\n"
    assert not list(tmp_path.glob("*.log"))


def test_one_shared_array_never_becomes_two(tmp_path):
    source = "__device__ int get() { extern __shared__ int a[2]; return a[0]; }\n"
    source += "__global__ void k(int* x) { extern __shared__ int a[2]; a[0] = *x; *x = get(); }\n"
    write(tmp_path, {"a.cu": source})
    assert "cannot be 'extern'" in nvcc(TARGET, "-fatbin", "a.cu", cwd=tmp_path, status=1).stderr


def test_an_error_that_nvcc_has_too_is_shown_once(tmp_path):
    write(tmp_path, {"a.cu": "int host();\n__global__ void k(int* x) { *x = host(); }\n"})
    assert nvcc(TARGET, "-fatbin", "a.cu", cwd=tmp_path, status=1).stderr.count("a.cu(2): error") == 1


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
    chosen(f"{TARGET}:gfx90a", script, cwd=tmp_path / project)
    assert b"amdgcn-amd-amdhsa--gfx90a" in (tmp_path / project / output).read_bytes()


def code_objects(folder, source, *flags):
    """The metadata and instructions of each code object in the bundle that -fatbin makes, by architecture."""
    write(folder, {"a.cu": source})
    nvcc(TARGET, "-fatbin", *flags, "a.cu", cwd=folder)
    bundle = (folder / "a.fatbin").read_bytes()
    texts = {}
    for name, found in zip(
        re.findall(rb"hipv4-[\w-]+--(gfx[0-9a-f]+)", bundle), re.finditer(rb"\x7fELF", bundle), strict=True
    ):
        write(folder, {"code.o": bundle[found.start() :]})
        notes = run("llvm-readelf-22", "--notes", "code.o", cwd=folder).stdout
        texts[name.decode()] = notes + run("llvm-objdump-22", "-d", "code.o", cwd=folder).stdout
    return texts


def values(text, key):
    return [int(value) for value in re.findall(rf"\.{key}: +(\d+)", text)]


BOUNDED = """
extern "C" __global__ void plain(float* x) { x[threadIdx.x] = __shfl_xor_sync(~0u, x[threadIdx.x], 1); }
extern "C" __global__ void __launch_bounds__(256, 10) busy(float* x) {
  float kept[60];
  for (int i = 0; i < 60; i++) kept[i] = x[i * 256 + threadIdx.x];
  __syncthreads();
  for (int i = 0; i < 60; i++) x[i * 256 + threadIdx.x] = kept[i] * kept[59 - i];
}
"""


def test_bounds_and_wave_sizes(tmp_path):
    texts = code_objects(tmp_path, BOUNDED, "-arch=gfx906,gfx90a,gfx1030")
    assert {name: values(text, "wavefront_size")[0] for name, text in texts.items()} == {
        "gfx906": 64,
        "gfx90a": 64,
        "gfx1030": 32,
    }
    for text in texts.values():
        assert values(text, "max_flat_workgroup_size") == [1024, 256]
        assert values(text, "vgpr_spill_count") == [0, 0]
        assert text.count("ds_bpermute_b32") == 1
    lowered = code_objects(tmp_path, BOUNDED, "--gpu-max-threads-per-block=128")
    assert values(lowered["gfx906"], "max_flat_workgroup_size") == [128, 256]


@pytest.mark.parametrize(
    ("expression", "flags", "instruction", "is_there"),
    [
        ("x[0] * x[1] + x[2]", "", "v_fma", True),
        ("x[0] * x[1] + x[2]", "--fmad=false", "v_fma", False),
        ("__fadd_rn(__fmul_rn(x[0], x[1]), x[2])", "", "v_fma", False),
        ("sinf(x[0])", "--use_fast_math", "v_sin_f32", True),
        ("__double2int_rd(*(double*)x)", "-lineinfo -g --default-stream=per-thread", "v_floor_f64", True),
    ],
)
def test_precision(expression, flags, instruction, is_there, tmp_path):
    source = f"__global__ void k(float* x) {{ x[0] = {expression}; }}\n"
    assert (instruction in code_objects(tmp_path, source, *flags.split())["gfx906"]) == is_there


@pytest.mark.parametrize(("flags", "is_loose"), [("--prec-div=false", False), ("--use_fast_math", True)])
def test_division_is_loosened_only_with_square_roots(flags, is_loose):
    commands = nvcc(TARGET, "--dryrun", flags, "-c", "a.cu").stderr
    assert ("-fno-hip-fp32-correctly-rounded-divide-sqrt" in commands) == is_loose


def test_restrict_keeps_stores_between_barriers(tmp_path):
    source = """__device__ __attribute__((noinline)) void meet() { __syncthreads(); }
__global__ void k(int* __restrict__ x) {
  x[threadIdx.x] = 1;
  meet();
  meet();
  x[threadIdx.x] += 1;
}
"""
    assert code_objects(tmp_path, source)["gfx906"].count("global_store") == 2


def test_code_for_wider_warps_gets_a_warning(tmp_path):
    lines = [
        "__global__ void k(int* x, unsigned long long lanes, volatile int* flag) {",
        "  x[0] = __ballot_sync(0xffffffffffffffffull, 1);",
        "  x[1] = __shfl_sync(0xffffffff, x[1], 0, 64);",
        "  x[2] = __any_sync(lanes, 1);",
        "  x[3] = __shfl_sync(-1, x[3], 0, 32) + __all_sync(0xffffffffUL, 1) + __any_sync(__activemask(), 1);",
        "  __shared__ volatile int ready; if (threadIdx.x == 32) ready = 1; while (!ready) {}",
        "}",
    ]
    write(tmp_path, {"a.cu": "\n".join(lines)})
    warnings = nvcc(TARGET, "-c", "a.cu", cwd=tmp_path).stderr
    assert set(re.findall(r"a\.cu\((\d)\): warning: .*--warp-size=native", warnings)) == {"2", "3", "4"}
    # The flag is set before any lane begins to wait.
    assert "a.cu(6)" not in warnings
    assert "--warp-size" not in nvcc(TARGET, "-c", "--warp-size=native", "a.cu", cwd=tmp_path).stderr


@pytest.fixture(scope="module")
def host_calls(tmp_path_factory):
    folder = tmp_path_factory.mktemp("host")
    root = toolkit(TARGET)
    nvcc(TARGET, "-Werror=all-warnings", "-c", DATA / "host_calls.cu", cwd=folder)
    run("gcc", "-Wall", "-Werror", f"-I{root}/include", "-c", DATA / "lanes.c", cwd=folder)
    run("g++", "host_calls.o", "lanes.o", f"-L{root}/lib64", "-lcudart_static", "-lcuda", "-o", "app", cwd=folder)
    return folder / "app"


@needs_no_gpu
def test_no_gpu_is_an_error_and_no_crash(host_calls):
    assert run(host_calls).stdout == "cudaErrorNoDevice CUDA_ERROR_NO_DEVICE 5\nno CUDA-capable device is detected\n"


def test_host_code_against_a_mock_runtime(host_calls, tmp_path):
    sdks.install_library(tmp_path, "amdhip64", sdks.HERE / "hip_runtime.cpp")
    assert run(host_calls, env={"LD_PRELOAD": str(tmp_path / "libamdhip64.so.0")}).stdout.splitlines() == [
        "managed shared_with_device",
        "cudaSuccess CUDA_SUCCESS 5",
        "launch _Z6kerneli<<<2, 1024>>>(7)",
        "invalid configuration argument",
        "Mock DCU 6.0 32 32 32",
        "called",
        "cudaSuccess",
        "launch _Z6kerneli<<<3, 64>>>(8)",
        "cudaSuccess cudaErrorNotSupported",
    ]


def test_error_numbers_are_the_same_in_hip():
    def numbers(pattern, path):
        return {match["name"]: match["value"] for match in re.finditer(pattern, path.read_text())}

    ours = numbers(
        r"\(cudaError(?P<name>\w+), (?P<value>\d+)", toolkit("cpu") / "include/cuferry/api/runtime_errors.def"
    )
    hips = numbers(
        r"hipError(?P<name>\w+) =\s+(?P<value>\d+)", toolkit(TARGET).joinpath(hip_header("hip_runtime_api.h"))
    )
    common = ours.keys() & hips.keys()
    assert len(common) > 40
    assert {name: ours[name] for name in common} == {name: hips[name] for name in common}


def hip_header(name):
    return re.search(r'#include "(.*)"', (toolkit(TARGET) / "include/hip" / name).read_text())[1]


def test_separate_compilation_links_each_object_once(tmp_path):
    files = {
        "f.cu": "__device__ int f() { return 1; }\nint on_host() { return 0; }\n",
        "main.cu": "__device__ int f();\nint on_host();\n"
        "__global__ void k(int* x) { *x = f(); }\nint main() { return on_host(); }\n",
    }
    write(tmp_path / "a b 中", files)
    script = """nvcc -dc -MMD f.cu main.cu && ar rcsT libthin.a f.o && nvcc -dlink main.o libthin.a -o linked.o
        nvcc main.o f.o linked.o -o twice && ./twice && nvcc -rdc=true main.cu f.o -o direct && ./direct
        nvcc -dlink -o nothing.o linked.o && g++ nothing.o linked.o -L"$CUDA_HOME/lib64" -lcudart
        ./a.out && cat f.d"""
    assert chosen(TARGET, script.replace(" && ", "\n"), cwd=tmp_path / "a b 中").stdout.split()[:3] == [
        "f.o",
        ":",
        "f.cu",
    ]
    assert "undefined" in nvcc(TARGET, "main.o", cwd=tmp_path / "a b 中", status=1).stderr


def test_openmp_runs_on_the_threads_of_gcc(tmp_path):
    region = "#pragma omp parallel num_threads(3) reduction(+ : n)\nn += {};\n"
    team = "#include <omp.h>\nint {}() {{ int n = 0;\n" + region + "return n; }}\n"
    files = {
        "a.cu": "int place();\n" + team.format("first", "place()"),
        "b.cu": team.format("second", "omp_get_num_threads()"),
        "main.cpp": "#include <omp.h>\nint first(), second();\nint place() { return omp_get_thread_num(); }\n"
        "int main() { return 10 * first() + second(); }\n",
    }
    write(tmp_path, files)
    script = 'nvcc -Xcompiler -fopenmp -c a.cu b.cu && g++ -fopenmp main.cpp a.o b.o -L"$CUDA_HOME/lib64" -lcudart'
    chosen(TARGET, script, cwd=tmp_path)
    run(tmp_path / "a.out", status=39)


def test_a_vendors_header_can_test_for_nodiscard(tmp_path):
    source = "#include <cuferry/vendor/enter.h>\n#if !__has_cpp_attribute(nodiscard)\n#error\n#endif\n"
    write(tmp_path, {"a.cu": source + "#include <cuferry/vendor/leave.h>\nvoid f() { cudaFree(0); }\n"})
    assert nvcc(TARGET, "-fatbin", "a.cu", cwd=tmp_path).stderr == ""


@pytest.mark.parametrize(("section", "flag"), [(".llvm.offloading", "-r"), (".text", "--emit-static-lib")])
def test_the_device_link_suits_the_offload_driver(section, flag, tmp_path):
    write(tmp_path, {"a.o": section})
    script = ROOT / "vendors/hip-device-link.sh"
    assert flag in run("sh", script, "out.o", "echo", "a.o", cwd=tmp_path, status=None).stdout.split()


def test_ptx_in_a_file_as_people_save_it(tmp_path):
    folder = tmp_path / "a b 中"
    for name in ("forms.cu", "repeated.h"):
        text = (DATA / "ptx" / name).read_text().replace("\n", "\r\n")
        write(folder, {name: b"\xef\xbb\xbf/* " + "中文".encode("gbk") + b" */" + text.encode()})
    assert nvcc(TARGET, "-c", "-MMD", "-arch=gfx906,gfx1030", "forms.cu", cwd=folder).stderr == ""
    names = (folder / "forms.d").read_text()
    assert "repeated.h" in names and "overlay" not in names
    assert sorted(path.name for path in folder.iterdir()) == ["forms.cu", "forms.d", "forms.o", "repeated.h"]


@needs_x86
def test_only_ptx_is_translated_and_a_carry_chain_needs_no_memory(tmp_path):
    source = r"""
        unsigned ticks() { unsigned low, high; asm volatile("rdtsc" : "=a"(low), "=d"(high)); return low; }
        __global__ void k(unsigned* x) {
          unsigned a = x[0], b = x[1];
          asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(x[2]));
          asm volatile("addc.u32 %0, %0, 0;" : "+r"(b));
          asm volatile("s_sleep 5");
          x[threadIdx.x] = a ^ b;
        }"""
    text = code_objects(tmp_path, source)["gfx906"]
    assert "s_sleep 5" in text
    assert values(text, "group_segment_fixed_size") == [0]


def test_ptx_in_a_header_that_only_the_compiler_finds(tmp_path):
    header = '__device__ int lane() { int n; asm("mov.u32 %0, %%laneid;" : "=r"(n)); return n; }\n'
    write(tmp_path, {"system/lane.h": header, "a.cu": "#include <lane.h>\n__global__ void k(int* x) { *x = lane(); }"})
    assert nvcc(TARGET, "-fatbin", "a.cu", cwd=tmp_path, env={"CPATH": str(tmp_path / "system")}).stderr == ""


def test_what_the_hardware_cannot_do_is_an_error_at_its_line(tmp_path):
    statements = ["bar.sync 1, 64;", "wgmma.fence.sync.aligned;", "mov.u32 %0, %%laneid;", "exit;"]
    lines = "".join(f'asm volatile("{text}" : "+r"(*x));\n' for text in statements)
    write(tmp_path, {"a.cu": "__global__ void k(int* x) {\n" + lines + "}\n"})
    errors = nvcc(TARGET, "-fatbin", "--warp-size=native", "a.cu", cwd=tmp_path, status=1).stderr
    for line, reason in enumerate(["a part of a block", "is not supported", "32 lanes", "cannot end"], 2):
        assert re.search(rf"a\.cu\({line}\): error: .*inline PTX: .*{reason}", errors), errors


@pytest.mark.parametrize("function", ["__isConstant", "__isGridConstant"])
def test_a_space_that_cannot_be_told_apart_is_an_error(function, tmp_path):
    write(tmp_path, {"a.cu": f"__global__ void k(int** x) {{ **x = {function}(*x); }}\n"})
    assert f"{function} is not supported" in nvcc(TARGET, "-fatbin", "a.cu", cwd=tmp_path, status=1).stderr
