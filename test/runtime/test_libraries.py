"""cuRAND, cuFFT and cuSPARSE: how programs link them and their way to HIP; absent libraries."""

import re

import pytest
from harness import (
    CASES,
    PRIVATE,
    ROOT,
    assert_passes,
    cuferry,
    nvcc,
    run,
    skip_without_cccl,
    toolkit,
    write,
)

CPU = toolkit("cpu")
needs_libraries = pytest.mark.skipif(
    not all((CPU / f"lib64/lib{name}.so").exists() for name in ("cublas", "cufft", "cusparse")),
    reason="OpenBLAS, pocketfft or Eigen is not installed",
)
USER = ROOT / "test/data/libraries/user.c"


@needs_libraries
def test_cmake_links_the_libraries_and_is_not_stopped_by_absent_ones(tmp_path):
    lists = f"""cmake_minimum_required(VERSION 3.18)
        project(user C)
        find_package(CUDAToolkit REQUIRED)
        foreach(kind "" _static)
          add_executable(user${{kind}} "{USER}")
          target_link_libraries(user${{kind}} CUDA::cufft${{kind}} CUDA::curand${{kind}} CUDA::cusparse${{kind}})
        endforeach()
        add_executable(images EXCLUDE_FROM_ALL "{USER}")
        target_link_libraries(images CUDA::cufft CUDA::curand CUDA::cusparse CUDA::nppif)
        find_library(CUDNN cudnn PATHS "${{CUDAToolkit_LIBRARY_DIR}}" NO_DEFAULT_PATH)
        message("${{CUDNN}}")"""
    write(tmp_path, {"CMakeLists.txt": lists})
    assert "CUDNN-NOTFOUND" in run("cmake", f"-DCUDAToolkit_ROOT={CPU}", ".", cwd=tmp_path).stderr
    run("make", cwd=tmp_path)
    for program in ("user", "user_static"):
        assert_passes(tmp_path / program, env={"LD_LIBRARY_PATH": ""})
    assert "-lnppif: target cpu does not have NPP" in run("make", "images", cwd=tmp_path, status=2).stderr


@needs_libraries
@pytest.mark.parametrize(("name", "mock"), [("cufft", "hipfft"), ("cusparse", "hipsparse"), ("curand", "amdhip64")])
def test_calls_reach_a_mock_of_rocm(name, mock, tmp_path):
    """The programs have the cpu target's runtime, whose streams the mocks take for HIP's."""
    flags = ["-std=c++20", "-shared", "-fPIC", f"-I{CPU}/include", f"-L{CPU}/lib64", "-Wl,-Bsymbolic"]
    source = ROOT / "test/mocks" / ("hipsparse.cpp" if name == "cusparse" else "hipfft.cpp")
    run("g++", *flags, source, "-lcufft", "-lcusparse", "-o", tmp_path / f"lib{mock}.so")
    if mock != "amdhip64":
        (tmp_path / "libamdhip64.so").symlink_to(f"lib{mock}.so")
    language = "cu" if name == "curand" else "c++"
    over_hip = [f"-L{PRIVATE}/hip-libraries/lib64", f"-l{name}", "-DOVER_HIP"]
    for case in [name, "cusparse_routines"] if name == "cusparse" else [name]:
        nvcc("cpu", "-std=c++17", "-x", language, CASES / f"libraries/{case}.cu", *over_hip, "-o", tmp_path / "app")
        assert mock.encode() in (tmp_path / "app").read_bytes()
        for version in ("200308", "300101"):
            assert_passes(tmp_path / "app", env={"LD_LIBRARY_PATH": str(tmp_path), "MOCK_HIPSPARSE_VERSION": version})


def hipsolver_rows():
    """hipSOLVER's functions have the parameters of cuSOLVER's 32-bit ones."""
    letters = {"Operation": "o", "FillMode": "u", "SideMode": "s", "EigMode": "v", "EigType": "t", "EigRange": "r"}
    letters |= {"int* info": "*", "jInfo_t jacobi": "*"}
    lacking = "_bufferSize|^X(?!\\w+j[GS]et)|^IRS|Params|lauum|laswp|sytri|^(?!SS|DD|CC|ZZ)[A-Z]{2}ge"
    for name, parameters in re.findall(r"cusolverDn(\w+)\((.*)\);", (CPU / "include/cusolverDn.h").read_text()):
        special = {"* ipiv": "*"} if re.search("getrs|gesv$|sytrf", name) else {}
        special |= {"* A": "A"} if re.search("gesv$|gels|gesvda", name) else {}
        words = [one for one in parameters.split(",") if not re.search("(float|double) (vl|vu|tolerance)", one)]
        kinds = "".join(next((v for k, v in (letters | special).items() if k in one), ".") for one in words)
        if not re.search(lacking, name):
            yield f'FORWARD({name}, "{kinds}")\n'


@needs_libraries
def test_calls_reach_a_mock_hipsolver(tmp_path):
    write(tmp_path, {"routines.def": "".join(hipsolver_rows())})
    flags = ["-std=c++20", f"-I{CPU}/include", f"-L{CPU}/lib64"]
    mock = ["-shared", "-fPIC", "-Wl,-Bsymbolic", "-I.", ROOT / "test/mocks/hipsolver.cpp", "-lcusolver"]
    run("g++", *flags, *mock, "-o", "libhipsolver.so", cwd=tmp_path)
    (tmp_path / "libamdhip64.so").symlink_to("libhipsolver.so")
    inputs = ["-xc++", CASES / "libraries/cusolver.cu", "-xnone", PRIVATE / "hip-libraries/lib64/libcusolver.so"]
    run("g++", *flags, "-DOVER_HIP", *inputs, "-lcudart_static", "-o", tmp_path / "app")
    assert_passes(tmp_path / "app", env={"LD_LIBRARY_PATH": str(tmp_path)})


@pytest.mark.skipif(not toolkit("amd-hipcc").exists(), reason="hipcc is not installed")
def test_the_headers_work_over_hips(tmp_path):
    kernel = """#include <curand_kernel.h>
        #include <nvtx3/nvToolsExtCudaRt.h>
        __global__ void draw(curandState* a, curandStateSobol32* b, float* x) {
          curand_init(1, threadIdx.x, 0, a);
          *x = curand_normal(a) + curand_poisson(a, *x) + curand_normal(b);
        }\n"""
    write(tmp_path, {"a.cu": kernel})
    nvcc("amd-hipcc", "a.cu", USER, "-lcufft", "-lcurand", "-lcusparse", "-lnvToolsExt", cwd=tmp_path)
    assert b"amdgcn-amd-amdhsa--gfx906" in (tmp_path / "a.out").read_bytes()


MAIN = "int main() {}\n"
SOLVE = "#include <cusparse.h>\nint main() {\ncusparseHybMat_t d;\ncusparseCreateHybMat(&d); other(d); }\n"


@pytest.mark.parametrize(
    ("file", "text", "flags", "message"),
    [
        ("a.cu", "#include <cudnn.h>\n", "", r"a\.cu.*1.*cudnn\.h.*: target cpu-as-hygon does not have cuDNN\."),
        (
            "a.cpp",
            '#include "nccl.h"\n',
            "",
            r"a\.cpp:1.*nccl\.h.* does not have NCCL\. Turn off the project.s option for NCCL",
        ),
        ("a.c", "#include <cufftw.h>\n", "", r"does not have this part of cuFFT\."),
        ("a.c", MAIN, "-lcudnn", r"cannot link -lcudnn: target cpu-as-hygon does not have cuDNN\."),
        ("a.c", MAIN, "-lnvjpeg", r"cpu-as-hygon does not have nvJPEG\."),
        ("a.c", MAIN, "-lnppig -lnppc", r"does not have NPP\."),
        ("a.cu", SOLVE, "", r"a\.cu.*3.*'cusparseHybMat_t'.* does not have this part of cuSPARSE\."),
        ("a.cpp", SOLVE, "", r"a\.cpp:3.*'cusparseHybMat_t'.* does not have this part of cuSPARSE\."),
        (
            "a.c",
            "void curandGenerateGamma(); int main() { curandGenerateGamma(); }",
            "-lcurand",
            "part of cuRAND",
        ),
    ],
)
def test_what_is_absent_is_named_once(file, text, flags, message, tmp_path):
    write(tmp_path, {file: text})
    result = nvcc("cpu-as-hygon", file, *flags.split(), cwd=tmp_path, status=None, env={"LC_ALL": "C.UTF-8"})
    assert result.returncode != 0 and not (tmp_path / "a.out").exists()
    assert re.search(message, result.stderr), result.stderr
    assert result.stderr.count(", or build for another target.") == 1, result.stderr


@pytest.mark.parametrize("file", ["a.cu", "a.cpp"])
def test_errors_after_an_absent_name_are_shown(file, tmp_path):
    write(tmp_path, {file: SOLVE + "int later() { return own_mistake; }\n"})
    errors = nvcc("cpu", "-c", file, cwd=tmp_path, status=None).stderr
    assert "does not have this part of cuSPARSE" in errors and re.search(r"error: .*own_mistake", errors), errors


def test_link_errors_beside_an_absent_library_are_shown(tmp_path):
    write(tmp_path, {"a.c": "void curandGenerateGamma(), own(); int main() { curandGenerateGamma(); own(); }"})
    errors = nvcc("cpu", "a.c", "-lcurand", cwd=tmp_path, status=1).stderr
    assert "does not have this part of cuRAND" in errors and re.search(r"undefined .*own\b", errors), errors


@pytest.mark.parametrize(
    ("file", "text", "standard"),
    [
        ("a.cu", "#include <thrust/pair.h>\n", "17"),
        ("a.cu", "#ifdef __CUDA_ARCH__\n#include <cuda/std/array>\n#endif\n", "17"),
        ("a.cpp", "#include <cuda/std/array>\n", "17"),
        ("a.cu", "#include <cuda_fp16.h>\n#if 0\n#include <cub/cub.cuh>\n#endif\n", "14"),
        ("a.cu", "#error Thrust requires at least C++17\n", "14"),
    ],
)
def test_the_plan_has_the_standard_that_cccl_needs(file, text, standard, tmp_path):
    write(tmp_path, {file: text})
    skip_without_cccl("cpu", tmp_path / file)
    plan = nvcc("cpu", "--dryrun", "-std=c++14", "-MMD", "-c", file, "-o", "a.o", cwd=tmp_path).stderr
    assert set(re.findall(r"(?m)^#\$ .* -std=\w+\+\+(\d+)", plan)) == {standard}
    assert ("need C++17" in plan) == (standard == "17")
    assert [path.name for path in tmp_path.iterdir()] == [file]


def test_cccl_is_also_where_cuda_13_has_it(tmp_path):
    write(tmp_path, {"a.cu": "#include <cuda/std/version>\n#include <nv/target>\n#include <thrust/version.h>\n"})
    skip_without_cccl("cpu", tmp_path / "a.cu")
    rule = nvcc("cpu", "-M", "-I", CPU / "include/cccl", "a.cu", cwd=tmp_path).stdout
    assert all(f"include/cccl/{name}" in rule for name in ("cuda/std/version", "nv/target", "thrust/version.h"))


@pytest.mark.parametrize(
    "text",
    [
        "int main() { cufftDestroy(1); }",
        "#include <cufft.h>\nint main() { cufftDestroy(1); }",
        "int main() { return cusparseHandle; }",
    ],
    ids=["no include", "no flag", "a variable"],
)
def test_a_programs_own_mistake_is_not_blamed_on_the_target(text, tmp_path):
    write(tmp_path, {"a.cpp": text})
    errors = nvcc("cpu", "a.cpp", cwd=tmp_path, status=1).stderr
    assert re.search("cufftDestroy|cusparseHandle", errors) and "target" not in errors


def test_probes_find_absent_libraries_absent(tmp_path):
    probe = "#if __has_include(<cudnn.h>) || __has_include(<nvjpeg.h>) || __has_include(<npp.h>)\n#error\n#endif\n"
    write(tmp_path, {"a.cpp": probe + MAIN, "Makefile": "LIBS = -lnvjpeg -lcurand\n"})
    assert nvcc("cpu", "a.cpp", cwd=tmp_path).stderr == ""
    findings = cuferry("check", tmp_path / "Makefile", status=None)
    assert re.findall(r"library '(\w+)'", findings.stdout + findings.stderr) == ["nvjpeg"]
