"""Stock CMake of three ages, Make and Ninja, with and without env.sh."""

import os
import re
import time

import pytest
from harness import (
    BUILD,
    CUDA,
    NVIDIA,
    NVIDIA_NVCC,
    ROOT,
    chosen,
    dependency,
    need_program,
    needs_cuda,
    run,
    runs_here,
    toolkit,
    write,
)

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


# Each search has a variable of its own. {0} is an installed CUDA.
SEARCHES = """find_library(HINTED nccl HINTS {0} PATH_SUFFIXES lib lib64)
find_library(ALONE nccl PATHS {0}/lib64/ NO_DEFAULT_PATH)
find_library(DEEP nccl HINTS {0} PATH_SUFFIXES targets/x86_64-linux/lib)
find_library(DETOUR nccl HINTS {0}/include PATH_SUFFIXES ../lib)
find_library(REAL nccl HINTS {0}-13.0/lib)
find_path(HEADER nccl.h PATHS {0} PATH_SUFFIXES include)
find_file(NAMED include/nccl.h HINTS {0})
find_program(TOOL cuda-tool HINTS {0}/bin)
find_package(nccl CONFIG QUIET PATHS {0})
find_library(RUNTIME cudart HINTS {0}/lib64)
find_path(INCLUDE cuda_runtime.h PATHS {0}/include)
find_library(OPTIONAL nvjpeg HINTS $ENV{{CUDA_HOME}} PATH_SUFFIXES lib64 lib64/stubs)
"""
INTO_CUDA = ["HINTED", "ALONE", "DEEP", "DETOUR", "REAL", "HEADER", "NAMED", "TOOL", "nccl_DIR"]


def install_cuda(folder):
    real = folder / "cuda-13.0"
    files = ["lib/libnccl.so", "lib/libcudart.so", "include/nccl.h", "include/cuda_runtime.h", "bin/cuda-tool"]
    write(real, dict.fromkeys([*files, "lib/cmake/nccl/ncclConfig.cmake"], ""))
    (real / "bin/cuda-tool").chmod(0o755)
    (real / "lib64").symlink_to("lib")
    (real / "targets/x86_64-linux").mkdir(parents=True)
    (real / "targets/x86_64-linux/lib").symlink_to("../../lib")
    (folder / "cuda").symlink_to(real)
    return folder / "cuda"


def search(target, cmake, root, folder, env, options=""):
    write_project(folder, "project(P NONE)\n" + SEARCHES.format(root))
    path = f"{os.path.dirname(need_program(cmake))}:/usr/bin:/bin"
    chosen(target, f"cmake -S . -B out {options}", cwd=folder, env={"PATH": path, **env})
    # What was hidden stays so in a shell that has chosen nothing.
    run(cmake, "out", cwd=folder)
    return dict(re.findall(r"^(\w+):\w+=(.*)", (folder / "out/CMakeCache.txt").read_text(), re.M))


def test_searches_pass_over_an_installed_cuda(cmake, tmp_path):
    cuda = install_cuda(tmp_path)
    found = search("cpu", cmake, cuda, tmp_path / "p", {"CUDA_HOME": str(cuda)})
    assert [name for name in [*INTO_CUDA, "OPTIONAL"] if not found[name].endswith("NOTFOUND")] == []
    assert (found["RUNTIME"], found["INCLUDE"]) == (f"{toolkit('cpu')}/lib64/libcudart.so", f"{toolkit('cpu')}/include")


@needs_cuda
def test_usr_local_cuda_is_hidden_only_off_nvidia(tmp_path):
    assert search("cpu", "cmake", CUDA, tmp_path / "a", {"CUDA_HOME": ""})["RUNTIME"].startswith(str(BUILD))
    assert search("nvidia", "cmake", CUDA, tmp_path / "b", {})["RUNTIME"].startswith(str(CUDA))


@pytest.mark.parametrize("reason", ["sdk", "shared prefix", "option"])
def test_what_is_more_than_nvidias_toolkit_is_still_found(reason, tmp_path):
    cuda = install_cuda(tmp_path)
    write(cuda, {"conda-meta/history": ""} if reason == "shared prefix" else {"bin/mcc": "#!/bin/sh\n"})
    if reason == "sdk":
        (cuda / "bin/mcc").chmod(0o755)
    options = "-DCUFERRY_HIDDEN_TOOLKITS=" if reason == "option" else ""
    env = {"CUDA_HOME": str(cuda), "MUSA_HOME": str(cuda)}
    found = search("musa" if reason == "sdk" else "cpu", "cmake", cuda, tmp_path / "p", env, options)
    missed = [name for name in INTO_CUDA if found[name].endswith("NOTFOUND")]
    # A conda environment keeps NVIDIA's files under targets.
    assert missed == (["DEEP"] if reason == "shared prefix" else [])


@pytest.mark.parametrize("cmake", ["system", "4"], indirect=True)
def test_an_absent_library_fails_tests_for_it_and_only_the_links_that_need_it(cmake, tmp_path):
    part = """find_package(CUDAToolkit REQUIRED)
if(TARGET CUDA::nvjpeg)
  message(FATAL_ERROR "found")
endif()
find_package(CUDA REQUIRED)
add_executable(app ../a.c)
add_executable(images EXCLUDE_FROM_ALL ../a.c)
target_link_libraries(images CUDA::nvjpeg)
add_executable(older EXCLUDE_FROM_ALL ../a.c)
target_link_libraries(older ${CUDA_nppc_LIBRARY})
"""
    files = {"a.c": "int main() {}\n", "part/CMakeLists.txt": part}
    write_project(tmp_path, "project(P C)\nadd_subdirectory(part)\n", sources=files)
    chosen("cpu", '"$1" -S . -B out && make -C out', cmake, cwd=tmp_path)
    errors = run("make", "-k", "-C", "out/part", "images", "older", cwd=tmp_path, status=2).stderr
    assert "does not have nvJPEG" in errors and "does not have NPP" in errors


@pytest.mark.parametrize(("cmake", "has_shims"), [("system", False), ("4", True)], indirect=["cmake"])
def test_native_needs_no_gpu(cmake, has_shims, tmp_path):
    if not toolkit("amd").exists():
        pytest.skip("target amd was not built")
    body = 'project(P CUDA)\nmessage(STATUS "native is ${CMAKE_CUDA_ARCHITECTURES_NATIVE}")\n'
    for keyword in ("native", "all", "all-major"):
        body += f"add_library(for-{keyword} k.cu)\n"
        body += f"set_property(TARGET for-{keyword} PROPERTY CUDA_ARCHITECTURES {keyword})\n"
    write_project(tmp_path, body, sources={"k.cu": "__global__ void k() {}\n"})
    options = "-DCMAKE_CUDA_ARCHITECTURES=native" + ("" if has_shims else " -DCMAKE_TOOLCHAIN_FILE=")
    log = chosen("amd:gfx90a", f'"$1" -S . -B out {options} && make -C out', cmake, cwd=tmp_path).stdout
    assert "native is 75-real\n" in log
    assert b"gfx90a" in (tmp_path / "out/libfor-native.a").read_bytes()
