"""cuBLAS, cuBLASLt and NVML: how programs link them, and their way to hipBLAS; and
CCCL's CMake packages."""

import re

import pytest
from harness import BUILD, CASES, PRIVATE, ROOT, assert_passes, chosen, nvcc, run, toolkit, write

DATA = ROOT / "test/data/blas"
CPU = toolkit("cpu")
ROUTINES = BUILD / "api/via/cublas_api.def"
NO_PATH = {"LD_LIBRARY_PATH": ""}

pytestmark = pytest.mark.skipif(not (CPU / "lib64/libcublas.so").exists(), reason="OpenBLAS is not installed")


@pytest.mark.parametrize("libraries", ["-lcublas", "-lcublas_static -lcublasLt_static -lculibos -lcudart_static"])
def test_gcc_links_a_program_that_needs_no_library_path(libraries, tmp_path):
    run("gcc", f"-I{CPU}/include", DATA / "dot.c", f"-L{CPU}/lib64", *libraries.split(), "-o", tmp_path / "app")
    assert_passes(tmp_path / "app", env=NO_PATH)


def test_cmake_finds_the_libraries(tmp_path):
    lists = f"""cmake_minimum_required(VERSION 3.18)
        project(dot C)
        find_package(CUDAToolkit REQUIRED)
        add_executable(targets "{DATA}/dot.c")
        target_link_libraries(targets CUDA::cublas CUDA::cublasLt CUDA::nvml)
        find_package(CUDA REQUIRED)
        add_executable(variables "{DATA}/dot.c")
        target_include_directories(variables PRIVATE ${{CUDA_INCLUDE_DIRS}})
        target_link_libraries(variables ${{CUDA_LIBRARIES}} ${{CUDA_CUBLAS_LIBRARIES}})"""
    write(tmp_path, {"CMakeLists.txt": lists})
    run("cmake", f"-DCUDAToolkit_ROOT={CPU}", f"-DCUDA_TOOLKIT_ROOT_DIR={CPU}", ".", cwd=tmp_path)
    run("make", cwd=tmp_path)
    for program in ("targets", "variables"):
        assert_passes(tmp_path / program, env=NO_PATH)


@pytest.mark.skipif(not (PRIVATE / "include/thrust").exists(), reason="CCCL is not installed")
def test_cmake_finds_thrust_for_a_project_in_cxx14_that_defines_its_name(tmp_path):
    lists = """cmake_minimum_required(VERSION 3.18)
        project(version CXX)
        set(CMAKE_CXX_STANDARD 14)
        find_package(CUB REQUIRED CONFIG)
        find_package(Thrust REQUIRED CONFIG)
        thrust_create_target(Thrust)
        add_library(version OBJECT a.cpp)
        target_compile_definitions(version PRIVATE THRUST)
        target_link_libraries(version Thrust)"""
    write(tmp_path, {"CMakeLists.txt": lists, "a.cpp": "#include <thrust/detail/type_traits.h>\n"})
    chosen("cpu", "cmake . && make", cwd=tmp_path)
    assert f"-I{CPU}/include" in (tmp_path / "CMakeFiles/version.dir/flags.make").read_text()


def mock_rows(rocm):
    letters = {"Operation": "o", "FillMode": "u", "DiagType": "d", "SideMode": "s", "GemmAlgo": "g"}
    letters |= {"ComputeType": "c", "cudaDataType": "t"}
    for symbol, parameters in re.findall(r"(cublas\w+)\((.*)\) {", ROUTINES.read_text()):
        kinds = "".join(next((letters[key] for key in letters if key in one), ".") for one in parameters.split(","))
        name = "hip" + symbol[2:].replace("_v2", "")
        if "rotm" not in name and (not name.endswith("_64") or name.startswith("hipblasI")):
            for ending in ("", "_v2") if rocm == 6 and name.endswith("Ex") else ("",):
                yield f'FORWARD({name}{ending}, {symbol}, "{kinds}")\n'


@pytest.fixture(scope="module")
def programs_over_hip(tmp_path_factory):
    """They have the cpu target's runtime, whose streams the mock takes for HIP's."""
    folder = tmp_path_factory.mktemp("over_hip")
    over_hip = [PRIVATE / f"hip-libraries/lib64/lib{name}.so" for name in ("cublas", "nvidia-ml")]
    for source in (CASES / "libraries/cublas_routines.cu", DATA / "over_hip.cpp"):
        inputs = ["-xc++", source, "-xnone", *over_hip, CPU / "lib64/libcudart_static.a"]
        run("g++", f"-I{CPU}/include", *inputs, "-o", folder / source.stem)
    return folder


@pytest.mark.parametrize("rocm", [5, 6, 7])
def test_calls_reach_a_mock_hipblas(programs_over_hip, rocm, tmp_path):
    write(tmp_path, {"routines.def": "".join(mock_rows(rocm))})
    flags = [
        "-std=c++20",
        "-shared",
        "-fPIC",
        f"-DROCM={rocm}",
        "-I.",
        f"-I{CPU}/include",
        f"-L{CPU}/lib64",
        "-Wl,-Bsymbolic",
    ]
    run("g++", *flags, ROOT / "test/mocks/hipblas.cpp", "-lcublas", "-o", "libhipblas.so", cwd=tmp_path)
    (tmp_path / "libamdhip64.so").symlink_to("libhipblas.so")
    found = {"LD_LIBRARY_PATH": str(tmp_path)}
    assert_passes(programs_over_hip / "cublas_routines", env=found)
    result = run(programs_over_hip / "over_hip", rocm, env=found)
    assert result.stderr == "cuferry: the installed libhipblas.so has no hipblasSrotm.\n"


@pytest.mark.skipif(not toolkit("amd-hipcc").exists(), reason="hipcc is not installed")
def test_a_program_says_that_hipblas_is_absent(tmp_path):
    root = toolkit("amd-hipcc")
    if list(root.glob("lib64/libhipblas*")):
        pytest.skip("hipBLAS is installed")
    nvcc("amd-hipcc", DATA / "dot.c", "-lcublas", "-lcublasLt", "-o", tmp_path / "app")
    assert "cuBLAS needs libhipblas.so" in run(tmp_path / "app", status=1).stderr
