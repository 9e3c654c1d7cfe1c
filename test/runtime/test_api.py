"""The table of CUDA's API: its names against an installed toolkit's, its symbols and stubs, and NVIDIA's sonames."""

import os
import re
import sys
from pathlib import Path

import pytest
from harness import BUILD, CASES, CUDA, PRIVATE, ROOT, chosen, needs_cuda, nvcc, run, toolkit, write

DATA = ROOT / "test/data/api"
OURS = PRIVATE / "include"
# The folder of another toolkit's headers may be named, such as that of CUDA 12.8 itself.
THEIRS = Path(os.environ.get("CUDA_INCLUDE_FOR_TESTS", CUDA / "include"))
# By the table's file: the start of its names, its headers, and its sonames.
LIBRARIES = {
    "cudart": ("cuda|CUDA_[RC]_", "cuda_runtime_api.h cuda_profiler_api.h library_types.h", "libcudart.so.12"),
    "cuda": ("cu[A-Z]|CU|PFN_", "cuda.h cudaProfiler.h cudaTypedefs.h", "libcuda.so.1"),
    "nvidia-ml": ("nvml|NVML", "nvml.h", "libnvidia-ml.so.1"),
    "cublas": ("cublas|CUBLAS", "cublas_v2.h cublasLt.h cublasXt.h", "libcublas.so.12 libcublasLt.so.12"),
    "cufft": ("cufft|CUFFT", "cufftXt.h", "libcufft.so.11"),
    "curand": ("curand|CURAND", "curand.h", "libcurand.so.10"),
    "cusparse": ("cusparse|CUSPARSE", "cusparse.h", "libcusparse.so.12"),
    "nvrtc": ("nvrtc|NVRTC", "nvrtc.h", "libnvrtc.so.12"),
    "nvJitLink": ("nvJitLink|NVJITLINK", "nvJitLink.h", "libnvJitLink.so.12"),
    "cusolver": (
        "cusolver|CUSOLVER",
        "cusolverMg.h cusolverRf.h cusolverSp_LOWLEVEL_PREVIEW.h",
        "libcusolver.so.11 libcusolverMg.so.11",
    ),
}
# Overloads have no one type, the last are nested types, and the rest differ between updates.
UNCOMPARED = (
    r"cublasGemm\w*Ex$|cuCtxCreate_v2|cublasMigrate"
    r"|_VER_(BUILD|PATCH)|CUBLAS_VERSION|CUSPARSE_VERSION|CPP_VER|MemOp\w+Params_st"
)
CHANGED_IN_13 = (
    r"cudaDeviceProp|reserved|Max$|_MAX$|_END$|_NUM_OPTIONS|_VER|ABI|sizeof\((cuda\w+Desc|cudaPointer|CUdevSm|\w+(CHILD|Child))"
    r"|TYPE\(cuda\w*(Dependencies|DependentNodes|GetEdges|GraphAddNode|BatchAsync|MemAdvise|PrefetchAsync)\)"
)


def preprocessed(include, source, *flags):
    return run("g++", "-E", "-P", "-w", *search(include), *flags, "-xc++", "-", stdin=source).stdout


def search(include):
    return [f"-I{include}", f"-I{include}/cccl", f"-idirafter{CUDA}/include/cccl"]


def source_of(library):
    return "".join(f"#include <{header}>\n" for header in LIBRARIES[library][1].split())


def functions_in(text, prefix):
    return set(
        re.findall(
            rf"[;{{}}]\s*(?:extern )?[\w\s*]+?[\s*]((?={prefix})\w+)\s*\((?:[^(){{}};]|\([^()]*\))*\)(?=\s*;)", text
        )
    )


def facts(include, library):
    """Expressions for the value of each enumerator and macro, each struct's layout, and the type of each function."""
    prefix = LIBRARIES[library][0]
    text = preprocessed(include, source_of(library))
    text = re.sub(r"__attribute__ ?\(\((?:[^()]|\([^()]*\))*\)\)|\[\[.*?\]\]", "", text)
    lists = re.findall(r"\benum\s*\w*\s*\{(.*?)\}", text, re.S)
    values = {entry.split()[0] for body in lists for entry in body.replace("=", " ").split(",") if entry.strip()}
    values |= set(
        re.findall(r"#define (\w+) \(?-?\d[\dxa-fA-FULul]*\)?\n", preprocessed(include, source_of(library), "-dM"))
    )
    found = {f"(long){name}" for name in values if re.match(prefix, name)}
    for name, body in re.findall(r"struct\s+(\w+)\s*\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}", text):
        if re.match(prefix, name):
            outer = re.sub(r"\{(?:[^{}]|\{[^{}]*\})*\}", "", re.sub(r"union\s*\{([^{}]*)\};", r"\1", body))
            found |= {f"offsetof({name}, {member})" for member in re.findall(r"(\w+)(?:\[[^]]*\])*\s*[,;]", outer)}
            found.add(f"sizeof({name})")
    typed = functions_in(text, prefix) | set(re.findall(r"\*\s*(PFN_\w+)\)", text))
    return {fact for fact in found if "union" not in fact} | {
        f"TYPE({name})" for name in typed if not re.search(UNCOMPARED, name)
    }


@needs_cuda
@pytest.mark.parametrize("library", LIBRARIES)
def test_names_values_layouts_and_signatures_are_nvidias(library, tmp_path):
    if not (THEIRS / LIBRARIES[library][1].split()[0]).exists():
        pytest.skip("the installed toolkit lacks this library")
    is_newer = int(re.search(r"define CUDA_VERSION (\d+)", (THEIRS / "cuda.h").read_text())[1]) > 12080
    ours, theirs = ({f for f in facts(include, library) if not re.search(UNCOMPARED, f)} for include in (OURS, THEIRS))
    missing = theirs - ours
    if is_newer:
        # Only the driver's pointer types say which release brought them.
        assert len(missing) < max(len(theirs) / 6, 10)
        missing = {f for f in missing if (since := re.search(r"PFN_\w+_v(\d+)", f)) and int(since[1]) <= 12080}
    assert not missing
    shared = sorted(f for f in ours & theirs if not (is_newer and re.search(CHANGED_IN_13, f)))
    assert len(shared) > (50 if library.startswith("cu") else 15)
    undefine = "".join(f"#undef {f[5:-1]}\n" for f in shared if f.startswith("TYPE"))
    rows = "".join(f'{{"{f}", 0, {f}}},\n' if f.startswith("TYPE") else f'{{"{f}", {f}, ""}},\n' for f in shared)
    source = f"""#include <stddef.h>\n#include <stdio.h>\n#include <typeinfo>\n{source_of(library)}{undefine}
        #define TYPE(entity) typeid(entity).name()
        struct {{ const char* fact; long value; const char* type; }} rows[] = {{{rows}}};
        int main() {{ for (auto& row : rows) printf("%s %ld %s\\n", row.fact, row.value, row.type); }}"""
    answers = []
    for include in (OURS, THEIRS):
        run("g++", "-w", *search(include), "-xc++", "-", "-o", tmp_path / "facts", stdin=source)
        answers.append(set(run(tmp_path / "facts").stdout.splitlines()))
    assert answers[0] == answers[1], sorted(answers[0] - answers[1])


def built(platform, library):
    paths = [PRIVATE / platform / soname for soname in LIBRARIES[library][2].split()]
    return paths if paths[0].exists() else pytest.skip("what this library needs is not installed")


@pytest.mark.parametrize("library", LIBRARIES)
def test_every_function_is_exported_under_nvidias_soname(library):
    text = preprocessed(OURS, source_of(library), "-DCUDA_API_PER_THREAD_DEFAULT_STREAM")
    wanted = functions_in(re.sub(r"__asm__\(.*\)", "", text), LIBRARIES[library][0]) | set(
        re.findall(r'__asm__\("(\w+)', text) if library.startswith("cuda") else []
    )
    assert len(wanted) > 10
    wanted |= set((BUILD / f"api/{library}.symbols").read_text().split())
    for path in built("amd", library) + built("cpu", library):
        version = "" if library == "nvidia-ml" else f"@@{path.name}"
        assert wanted <= set(re.findall(rf" T (\w+){version}\n", run("nm", "-D", path).stdout))
        assert f"soname: [{path.name}]" in run("readelf", "-d", path).stdout


@pytest.mark.parametrize("platform", ["cpu", "amd"])
def test_each_stub_fails_and_says_so_once(platform):
    stubs = {name for name in (OURS / "cuferry/api/stubs.txt").read_text().split() if not re.search(r"_v\d", name)}
    statuses = {"cudart": 801, "cuda": 801, "nvidia-ml": 3, "cublas": 15, "cufft": 16, "curand": 204, "cusparse": 10}
    has_first_version = set(re.findall(r"(\w+)_v1 ", (BUILD / "api/runtime.renames").read_text()))
    calls = [
        (str(path), name, statuses.get(library, 9))
        for library in LIBRARIES
        if (path := PRIVATE / platform / LIBRARIES[library][2].split()[0]).exists()
        for name in sorted(stubs & set((BUILD / f"api/{library}.symbols").read_text().split()))
        # The name without a version would be the first version.
        if name not in has_first_version and name != "cuGetExportTable"
    ]
    assert len(calls) > 300
    script = f"import ctypes\nfor path, name, status in {calls} * 2: assert ctypes.CDLL(path)[name]() == status, name"
    errors = run(sys.executable, "-", stdin=script).stderr
    said = re.findall(r"(?m)^cuferry: (\w+) is not implemented on this target, and returns \w+\.$", errors)
    assert said == [name for _, name, _ in calls] and len(said) == errors.count("\n")


def test_libraries_open_by_name_and_share_the_static_runtimes_state(tmp_path):
    built("cpu", "cublas")
    script = 'nvcc "$1"/by_name.c -ldl && ./a.out && nvcc "$1"/dlopen_by_soname.cu -ldl -lcublas -lcuda && ./a.out'
    output = chosen("cpu", script, DATA, cwd=tmp_path).stdout
    assert output.count("PASSED\n") == 2 and output.count(f" is {toolkit('cpu')}/") == 5, output
    assert not re.search(r"NEEDED.*\[lib(cuda|cublas)", run("readelf", "-d", tmp_path / "a.out").stdout)


def test_the_driver_opens_by_name_with_its_versioned_symbols(tmp_path):
    script = 'for source; do nvcc "$source" -ldl && ./a.out; done'
    sources = CASES / "api/driver_opened_by_name.cu", CASES / "api/driver_v2_symbols.cu"
    assert chosen("cpu", script, *sources, cwd=tmp_path).stdout == "PASSED\n" * 2


def test_a_stub_of_the_runtime_sets_the_last_error(tmp_path):
    main = "int main(void) { return cudaGraphicsUnmapResources(0, 0, 0) != 801 || cudaGetLastError() != 801; }"
    write(tmp_path, {"a.c": "#include <cuda_runtime_api.h>\n" + main})
    nvcc("cpu", "a.c", cwd=tmp_path)
    run(tmp_path / "a.out")


@needs_cuda
def test_a_program_with_nvidias_runtime_gets_one_message(tmp_path):
    write(tmp_path, {"a.c": "int cudaFree(void*); int main(void) { return !cudaFree(0) || !cudaFree(0); }"})
    run("gcc", "a.c", CUDA / "lib64/libcudart_static.a", "-lstdc++", cwd=tmp_path)
    errors = chosen("cpu", "./a.out", cwd=tmp_path).stderr
    assert errors.count("\n") == 1 and "holds NVIDIA's own CUDA runtime" in errors


@needs_cuda
def test_occupancy_is_computed_as_by_nvidias_header(tmp_path):
    answers = []
    for include in (OURS, THEIRS):
        run("g++", f"-I{include}", DATA / "occupancy.cpp", cwd=tmp_path)
        answers.append(run(tmp_path / "a.out").stdout.splitlines())
    assert answers[0] == answers[1]


@pytest.mark.parametrize("compiler", ["gcc -xc -std=c89", "g++ -xc++ -std=c++98"])
def test_the_headers_work_in_old_languages(compiler):
    source = "".join(map(source_of, ["cudart", "cuda", "nvidia-ml"])) + "#include <cuda_occupancy.h>\n"
    run(*compiler.split(), f"-I{OURS}", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", "-", stdin=source)


def test_a_bad_row_is_named_by_its_line(tmp_path):
    write(tmp_path, {"a.api": "library a A\nstatus int A_BAD\nheader a.h\n\nstub void a(int x,\n    int y)\n"})
    errors = run(BUILD / "api/generate-api", *[tmp_path] * 4, status=1).stderr
    assert "a.api:5: a function with no status to return must be done" in errors


def test_the_page_of_the_api_is_current():
    page = ROOT / "docs/reference/api.md"
    assert (BUILD / "api/api.md").read_text() == page.read_text(), f"cp build/api/api.md {page}"
