"""What each option does to the code that is produced."""

import re

import pytest
from harness import NVIDIA, NVIDIA_NVCC, assert_passes, needs_cuda, nvcc, run, write

ARITHMETIC = """
extern "C" __global__ void k(float* v, double* d) {
  v[0] = v[1] / v[2];
  v[3] = sqrtf(v[4]);
  v[5] = v[6] * v[7] + v[8];
  v[9] = sinf(v[10]);
  v[11] = (v[12] + v[13]) - v[12];
  v[14] = isnan(v[15]);
  d[0] = d[1] / d[2];
}
"""
HUNGRY = """
__global__ void k(float* v, int n) {
  float held[96];
#pragma unroll
  for (int i = 0; i < 96; ++i) held[i] = v[i * n + threadIdx.x];
  for (int round = 0; round < n; ++round)
#pragma unroll
    for (int i = 0; i < 96; ++i) held[i] = held[i] * held[(i + 7) % 96] + 1;
#pragma unroll
  for (int i = 0; i < 96; ++i) v[i * n + threadIdx.x] = held[i];
}
"""


def ptx(folder, source, *flags):
    write(folder, {"k.cu": source})
    nvcc("nvidia", "-ptx", "k.cu", *flags, cwd=folder)
    return (folder / "k.ptx").read_text()


@needs_cuda
@pytest.mark.parametrize(
    ("flags", "present", "absent"),
    [
        ([], ["div.rn.f32", "sqrt.rn.f32", "fma.rn.f32"], ["sin.approx", "div.rn.ftz", ".loc\t"]),
        (["--ftz=true"], ["div.rn.ftz.f32", "sqrt.rn.ftz.f32"], ["div.rn.f32"]),
        (["--prec-div=false"], ["div.full.f32", "sqrt.rn.f32"], ["div.rn.f32"]),
        (["--prec-sqrt=false"], ["sqrt.approx.f32", "div.rn.f32"], ["sqrt.rn.f32"]),
        (["--use_fast_math"], ["div.approx.ftz.f32", "sqrt.approx.ftz.f32", "sin.approx"], ["div.rn.f32"]),
        (["--prec-div=true", "--use_fast_math"], ["div.rn.ftz.f32", "sin.approx"], ["div.approx"]),
        # -ffast-math would fold the subtraction and the test for NaN away, and weaken the double division.
        (["--use_fast_math"], ["sub.", "setp.nan", "div.rn.f64"], []),
        (["-Xcompiler", "-ffast-math"], ["sub.", "div.rn.f32", "div.rn.f64"], []),
        (["-lineinfo"], [".loc\t"], [", debug"]),
        (["-G"], [", debug", ".debug_info", "__local_depot"], []),
        (["-arch=sm_80"], [".target sm_80"], []),
        (["-arch=sm_90a"], [".target sm_90a"], []),
        (["-arch=sm_100f"], [".target sm_100f"], []),
    ],
)
def test_instructions(flags, present, absent, tmp_path):
    text = ptx(tmp_path, ARITHMETIC, *flags)
    assert [word for word in present if word not in text] == []
    assert [word for word in absent if word in text] == []


@needs_cuda
def test_fmad_keeps_multiplication_and_addition_apart(tmp_path):
    text = ptx(tmp_path, "__global__ void k(float* v) { v[0] = v[1] * v[2] + v[3]; }", "--fmad=false")
    # Without .rn, ptxas would fuse them after all.
    assert "mul.rn.f32" in text and "add.rn.f32" in text and "fma" not in text


@needs_cuda
def test_device_code_is_optimised_whatever_O_says(tmp_path):
    assert ptx(tmp_path, ARITHMETIC, "-O0") == ptx(tmp_path, ARITHMETIC, "-O3")


@pytest.mark.parametrize("target", [NVIDIA, NVIDIA_NVCC])
def test_register_limits(target, tmp_path):
    def registers(*flags):
        report = nvcc(target, "-cubin", "k.cu", "--resource-usage", *flags, cwd=tmp_path).stderr
        return int(re.search(r"Used (\d+) registers", report)[1])

    write(tmp_path, {"k.cu": HUNGRY})
    assert registers() > 96
    assert registers("--maxrregcount=40") <= 40
    # A block of 1024 threads shares 65536 registers.
    assert 40 < registers("--gpu-max-threads-per-block=1024") <= 64


@needs_cuda
def test_register_limit_reaches_the_gpus_own_compiler(tmp_path):
    write(tmp_path, {"k.cu": HUNGRY})
    nvcc("nvidia", "-fatbin", "-arch=compute_75", "--maxrregcount=40", "k.cu", cwd=tmp_path)
    assert b"-maxrregcount=40" in (tmp_path / "k.fatbin").read_bytes()


@needs_cuda
def test_default_stream(tmp_path):
    write(tmp_path, {"k.cu": "__global__ void k() {}\nvoid f(void* p) { k<<<1, 1>>>(); cudaMemset(p, 0, 1); }"})
    for flags, suffixes in (([], ("", "")), (["--default-stream", "per-thread"], ("_ptsz", "_ptds"))):
        nvcc("nvidia", "-c", "k.cu", *flags, cwd=tmp_path)
        symbols = run("nm", "-u", "k.o", cwd=tmp_path).stdout.split()
        assert "cudaLaunchKernel" + suffixes[0] in symbols and "cudaMemset" + suffixes[1] in symbols


@needs_cuda
def test_an_old_architecture_is_raised_and_keeps_ptx(tmp_path):
    write(tmp_path, {"k.cu": ARITHMETIC})
    result = nvcc("nvidia", "-c", "-v", "k.cu", "-gencode", "arch=compute_35,code=sm_35", cwd=tmp_path)
    assert result.stderr.count("nvcc warning : ") == 1 and "sm_35" in result.stderr
    assert "kind=elf" in result.stderr and "kind=ptx" in result.stderr
    assert nvcc("nvidia", "-c", "k.cu", "-arch=sm_35", "-Wno-deprecated-gpu-targets", cwd=tmp_path).stderr == ""


OBSERVER = """
#include <cstdio>
constexpr int twice(int x) { return 2 * x; }
template <class F> __global__ void apply(float* v, F f) { v[7] = f(twice(v[7])); }
__global__ void k(float* v) {
  v[0] = v[0] * v[1];
  v[2] = v[2] * v[2] + v[3];
  v[4] = isnan(v[4]);
  v[5] = (v[5] + v[6]) - v[5];
#ifdef __CUDA_ARCH__
  v[6] = __CUDA_ARCH__;
#endif
}
int main() {
  float* v;
  cudaMallocManaged(&v, 8 * sizeof(float));
  const float start[] = {1e-30f, 1e-10f, 4097.0f, -16785408.0f, NAN, 1e10f, 1.0f, 3.0f};
  for (int i = 0; i < 8; ++i) v[i] = start[i];
  k<<<1, 1>>>(v);
#if defined(__CUDACC_EXTENDED_LAMBDA__) && defined(__CUDACC_RELAXED_CONSTEXPR__)
  apply<<<1, 1>>>(v, [] __device__(int x) { return x + 1; });
#endif
  cudaDeviceSynchronize();
  printf("denormal=%d fused=%g nan=%g absorbed=%g arch=%g lambda=%g", v[0] != 0, v[2], v[4], v[5], v[6], v[7]);
  printf(" big-block=%d", (k<<<1, 512>>>(v), cudaGetLastError() == cudaSuccess));
}
"""
USUAL = {"denormal": "1", "fused": "1", "nan": "1", "absorbed": "0", "arch": "750", "lambda": "3", "big-block": "1"}


@pytest.mark.parametrize(
    ("flags", "changes"),
    [
        ([], {}),
        (["--ftz=true"], {"denormal": "0"}),
        (["--use_fast_math"], {"denormal": "0"}),
        (["--fmad=false"], {"fused": "0"}),
        (["-arch=sm_86"], {"arch": "860"}),
        (["-arch=iv11"], {}),
        (["--extended-lambda", "--expt-relaxed-constexpr"], {"lambda": "7"}),
        (["--gpu-max-threads-per-block=256"], {"big-block": "0"}),
    ],
)
def test_results_on_cpu(flags, changes, tmp_path):
    write(tmp_path, {"k.cu": OBSERVER})
    nvcc("cpu", "k.cu", *flags, cwd=tmp_path)
    assert dict(pair.split("=") for pair in run(tmp_path / "a.out").stdout.split()) == USUAL | changes


@needs_cuda
def test_lambda_and_constexpr_options_add_the_kernel(tmp_path):
    assert "apply" not in ptx(tmp_path, OBSERVER)
    assert "apply" in ptx(tmp_path, OBSERVER, "--extended-lambda", "--expt-relaxed-constexpr")


def test_flags_written_for_gcc_are_harmless(tmp_path):
    listing = run("gcc", "--help=optimizers").stdout
    flags = [flag for flag in re.findall(r"^  (-f[\w-]+) ", listing, re.MULTILINE) if "single-precision" not in flag]
    flags = [flag for flag in flags if flag not in ("-fshort-wchar", "-fshort-enums", "-fpack-struct")]
    flags += [
        "-Wno-maybe-uninitialized",
        "-Wlogical-op",
        "-fno-gnu-unique",
        "-fabi-version=11",
        "-flto",
        "-Wl\\,-z\\,now",
    ]
    write(tmp_path, {"k.cu": "__global__ void k() {}\n"})
    assert len(flags) > 100
    nvcc("cpu", "-c", "k.cu", "-Werror", "all-warnings", "-Xcompiler", ",".join(flags), cwd=tmp_path)


def test_a_host_flag_that_changes_results_is_not_dropped(tmp_path):
    write(tmp_path, {"k.cu": ""})
    result = nvcc("cpu", "-c", "k.cu", "-Xcompiler", "-fsingle-precision-constant", cwd=tmp_path, status=1)
    assert "-fsingle-precision-constant" in result.stderr


def test_openmp_shares_its_threads_with_objects_from_gcc(tmp_path):
    write(
        tmp_path,
        {
            "team.cu": "void count(int*);\nvoid team(int* total) {\n#pragma omp parallel num_threads(3)\n"
            "for (int i = 0; i < 10000; ++i) {\ncount(total);\n#pragma omp critical\n++*total;\n}\n}\n",
            "main.cpp": "#include <omp.h>\n#include <cstdio>\nvoid team(int*);\n"
            "void count(int* total) {\n#pragma omp critical\n"
            "*total += omp_get_thread_num() + omp_get_num_threads();\n}\n"
            'int main() { int total = 0; team(&total); std::puts(total == 150000 ? "PASSED" : "wrong"); }\n',
        },
    )
    nvcc("cpu", "-c", "-Xcompiler", "-fopenmp", "team.cu", cwd=tmp_path)
    run("g++", "-fopenmp", "main.cpp", "team.o", cwd=tmp_path)
    assert_passes(tmp_path / "a.out")


def test_host_code_links_with_the_thread_sanitizer(tmp_path):
    source = "struct Big { char c[999]; } a, b;\nint main() { a = b; }\n"
    (tmp_path / "a.cu").write_text(source)
    nvcc("cpu", "-Xcompiler", "-fsanitize=thread", "a.cu", cwd=tmp_path)
    assert b"__tsan_func_entry" in (tmp_path / "a.out").read_bytes()
