"""Stock CMake of three ages, Make and Ninja, with and without env.sh."""

import os
import re
import time

import pytest
from harness import BUILD, NVIDIA, NVIDIA_NVCC, ROOT, chosen, dependency, need_program, run, runs_here, toolkit, write

EXAMPLES = ROOT / "examples"
SOURCES = {
    "factor.h": "#define FACTOR 3\n",
    "scale.cu": '#ifdef __CUDA_ARCH__\n#include "factor.h"\n#else\n#define FACTOR 0\n#endif\n'
    "__device__ int scale(int x) { return FACTOR * x; }\n",
    "main.cu": """#include <cstdio>
__device__ int scale(int);
__global__ void k(int* v) { *v = scale(7); }
int main() { int* v; cudaMallocManaged(&v, 4); k<<<1, 1>>>(v); cudaDeviceSynchronize(); printf("%d\\n", *v); }
""",
}
PROJECTS = {
    "language": """project(P CXX)
include(CheckLanguage)
check_language(CUDA)
enable_language(CUDA)
if(CMAKE_VERSION VERSION_GREATER 3.17)
  find_package(CUDAToolkit REQUIRED)
  message(STATUS "runtime ${CUDA_cudart_LIBRARY}")
endif()
set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
add_library(scale STATIC scale.cu)
add_executable(app main.cu)
set_target_properties(app scale PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
target_link_libraries(app scale)
""",
    "find-cuda": """project(P CXX)
find_package(CUDA 10.0 REQUIRED)
message(STATUS "runtime ${CUDA_CUDART_LIBRARY}")
set(CUDA_SEPARABLE_COMPILATION ON)
cuda_add_executable(app main.cu scale.cu)
""",
}


@pytest.fixture(params=["3.16", "system", "4"])
def cmake(request):
    return "cmake" if request.param == "system" else dependency(f"cmake-{request.param}") / "bin/cmake"


@pytest.fixture
def cmake4():
    return dependency("cmake-4") / "bin/cmake"


def write_project(folder, body, policies="3.16...3.25", sources=None):
    write(folder, {"CMakeLists.txt": f"cmake_minimum_required(VERSION {policies})\n{body}", **(sources or {})})


@pytest.mark.parametrize(
    ("kind", "generator"), [("language", "Ninja"), ("language", "Unix Makefiles"), ("find-cuda", "Unix Makefiles")]
)
def test_separable_project_rebuilds_when_a_device_header_changes(cmake, kind, generator, tmp_path):
    write_project(tmp_path, PROJECTS[kind], sources=SOURCES)
    log = chosen("cpu", '"$1" -S . -B out -G "$2"', cmake, generator, cwd=tmp_path).stdout
    if kind == "language":
        assert "The CUDA compiler identification is NVIDIA 12.8" in log
    assert all(path.startswith(str(BUILD)) for path in re.findall(r"-- runtime (.*)", log))
    # The cache builds the same thing from a shell that has chosen nothing.
    run(cmake, "--build", "out", cwd=tmp_path)
    assert run(tmp_path / "out/app").stdout == "21\n"
    time.sleep(0.01)
    write(tmp_path, {"factor.h": "#define FACTOR 5\n"})
    run(cmake, "--build", "out", cwd=tmp_path)
    assert run(tmp_path / "out/app").stdout == "35\n"


@pytest.mark.parametrize("target", [NVIDIA, NVIDIA_NVCC])
def test_our_toolkit_is_found_beside_nvidias(cmake, target, tmp_path):
    write_project(tmp_path, PROJECTS["language"] + "find_package(CUDA REQUIRED)\n", sources=SOURCES)
    log = chosen(target, '"$1" -S . -B out -G Ninja && "$1" --build out', cmake, cwd=tmp_path).stdout
    assert "The CUDA compiler identification is NVIDIA" in log
    assert f"CUDA_TOOLKIT_ROOT_DIR:PATH={toolkit(target)}\n" in (tmp_path / "out/CMakeCache.txt").read_text()
    if runs_here(target):
        assert run(tmp_path / "out/app").stdout == "21\n"


@pytest.mark.parametrize("example", ["find-cuda", "enable-language", "project-cuda"])
def test_cmake_example(example, tmp_path):
    result = chosen("cpu", 'cmake "$1" && make && ./axpy', EXAMPLES / example, cwd=tmp_path)
    assert result.stdout.endswith("PASSED!\n") and result.stderr == ""


def test_make_example(tmp_path):
    result = chosen("cpu", 'make -f "$1/Makefile" VPATH="$1" && ./axpy', EXAMPLES, cwd=tmp_path)
    assert result.stdout.endswith("PASSED!\n") and result.stderr == ""


@pytest.mark.parametrize("way", ["option", "CUDACXX", "PATH", "link"])
def test_without_env_sh(way, tmp_path):
    compiler = toolkit("cpu") / "bin/nvcc"
    (tmp_path / "nvcc").symlink_to(compiler)
    first = {"PATH": compiler.parent, "link": tmp_path}.get(way)
    env = {"PATH": f"{first}:{os.environ['PATH']}"} if first else {"CUDACXX": str(compiler)} if way == "CUDACXX" else {}
    options = [f"-DCMAKE_CUDA_COMPILER={compiler}"] if way == "option" else []
    run("cmake", EXAMPLES / "project-cuda", *options, cwd=tmp_path, env=env)
    run("make", cwd=tmp_path)
    assert run(tmp_path / "axpy").stdout == "PASSED!\n"


def test_a_program_finds_the_shared_runtime_from_any_shell(tmp_path):
    chosen("cpu", 'cmake "$1" -DCMAKE_CUDA_RUNTIME_LIBRARY=Shared', EXAMPLES / "project-cuda", cwd=tmp_path)
    run("make", cwd=tmp_path)
    assert run(tmp_path / "axpy").stdout == "PASSED!\n"


def test_find_cuda_where_cmake_has_removed_it(cmake4, tmp_path):
    write_project(tmp_path, PROJECTS["find-cuda"], "3.30", SOURCES)
    assert "CUDAConfig.cmake" in run(cmake4, "-S", ".", "-B", "stock", cwd=tmp_path, status=1).stderr
    assert chosen("cpu", '"$1" -S . -B out && make -C out && out/app', cmake4, cwd=tmp_path).stdout.endswith("21\n")
    log = run(cmake4, "-S", ".", "-B", "path", cwd=tmp_path, env={"PATH": f"{toolkit('cpu')}/bin:{os.environ['PATH']}"})
    assert f"runtime {toolkit('cpu')}" in log.stdout


def test_a_projects_own_find_cuda_is_kept(tmp_path):
    body = "project(P NONE)\nlist(APPEND CMAKE_MODULE_PATH ${CMAKE_SOURCE_DIR})\nfind_package(CUDA)\n"
    write_project(tmp_path, body, sources={"FindCUDA.cmake": 'message(STATUS "their own")\n'})
    assert "their own" in chosen("cpu", "cmake -S . -B out", cwd=tmp_path).stdout


@pytest.mark.parametrize("cmake", ["system", "4"], indirect=True)
def test_vendors_architecture_before_cuda_is_enabled(cmake, tmp_path):
    body = "project(P CXX)\nset(CMAKE_CUDA_ARCHITECTURES gfx906)\nenable_language(CUDA)\n"
    write_project(tmp_path, body + f'add_executable(app "{EXAMPLES}/axpy.cu")\n')
    stock = run(
        cmake, "-S", ".", "-B", "stock", cwd=tmp_path, env={"CUDACXX": str(toolkit("cpu") / "bin/nvcc")}, status=1
    )
    assert "CMAKE_CUDA_ARCHITECTURES" in stock.stderr
    log = chosen("cpu", '"$1" -S . -B out && make -C out VERBOSE=1 && out/app', cmake, cwd=tmp_path).stdout
    assert "sm_gfx906" in log and log.endswith("PASSED!\n")


def test_the_users_toolchain_file_is_kept(tmp_path):
    write_project(
        tmp_path, 'project(P NONE)\nmessage(STATUS "mark ${MARK}")\n', sources={"mine.cmake": "set(MARK kept)\n"}
    )
    env = {"CMAKE_TOOLCHAIN_FILE": str(tmp_path / "mine.cmake")}
    assert "mark kept" in chosen("cpu", 'eval "$(cuferry env cpu)"; cmake -S . -B out', cwd=tmp_path, env=env).stdout


def test_meson_shared_library(tmp_path):
    need_program("meson")
    build = "project('p', 'cuda')\nshared_library('l', 'l.cu')\nexecutable('app', 'axpy.cu')\n"
    write(
        tmp_path,
        {"meson.build": build, "l.cu": "__global__ void k() {}\n", "axpy.cu": (EXAMPLES / "axpy.cu").read_text()},
    )
    assert chosen("cpu", "meson setup out && ninja -C out && out/app", cwd=tmp_path).stdout.endswith("PASSED!\n")
