"""Source sees nvcc over the chosen host compiler, in both passes. docs/differences.md explains the exceptions."""

import fnmatch
import functools
import re
import shutil

import pytest
from dry_run import commands_in, tool
from harness import CUDA, NVIDIA, ON_ARM, need_program, needs_cuda, nvcc, run, toolkit, write

# Only clang has them, and its own headers need them.
CLANGS_OWN = """__CLANG_* *_FMT?__ *_C_SUFFIX__ __BOOL_WIDTH__ __LLONG_WIDTH__ __POINTER_WIDTH__ __UINT*_WIDTH__
__WINT_UNSIGNED__ __BITINT_MAXWIDTH__ __FPCLASS_* *_MEMORY_SCOPE_* __STDC_EMBED_* __seg_?s""".split()
# Only g++ has them, or what they promise.
GCCS_OWN = """__FLT[0-9]* __BFLT16_* __DEC[0-9_]* __DECIMAL_BID_FORMAT__ __STDCPP_*FLOAT*_T__ __SIZEOF_FLOAT80__
__ATOMIC_HLE_* __HAVE_SPECULATION_SAFE_VALUE __FLT_EVAL_METHOD* __???_IS_IEC_60559__
_FORTIFY_SOURCE __cpp_runtime_arrays __cpp_rvalue_reference __cpp_hex_float
__cpp_nontype_template_parameter_class""".split()
# Another spelling of the same value.
RESPELT = "*_MAX__ *_MIN__ *_EPSILON__ *_TYPE__ *_C(c)".split()
VECTORS = "-march=armv8.2-a+fp16+dotprod" if ON_ARM else "-mavx2 -mfma -mno-sse4a"
SERVER = "-mcpu=neoverse-n1 -mbranch-protection=standard" if ON_ARM else "-march=skylake-avx512 -fcf-protection"
FLAG_SETS = [
    "",
    "-O2 -march=native",
    f"-Os {VECTORS} -fPIC -pthread -std=c++20",
    f"-Ofast {SERVER} -fno-pie -fopenmp -fstack-protector-strong",
    "-O1 -ffast-math -fno-finite-math-only -fno-exceptions -fno-rtti -funsigned-char -std=c++14",
    "-fsanitize=address,undefined -fshort-wchar",
    "-fsanitize=thread -fno-math-errno -fno-sized-deallocation -fno-threadsafe-statics",
]


def is_among(name, patterns):
    return any(fnmatch.fnmatchcase(name, pattern) for pattern in patterns)


def listed(*command, **options):
    text = run(*command, "-dM", "-E", **options).stdout
    return dict(re.findall(r"^#define (\S+) ?(.*)$", text, re.M))


def predefined(compiler, flags):
    return listed(compiler, "-x", "c++", "-nostdinc", *flags.split(), "/dev/null")


@functools.cache
def clangs_names():
    clang = [need_program("clang++-22"), "-x", "cuda", "-nocudainc", "-nocudalib", "-march=native", "/dev/null"]
    return {*listed(*clang, "--cuda-host-only"), *listed(*clang, "--cuda-device-only", "--offload-arch=sm_75")}


def macros_of_passes(program, flags, folder, *arguments):
    """What an empty file sees, in each command that preprocesses it."""
    write(folder, {"empty.cu": ""})
    words = [word.replace(",", "\\,") for word in flags.split()]
    plan = run(program, "--dryrun", "-c", "empty.cu", *(f"-Xcompiler={word}" for word in words), *arguments, cwd=folder)
    passes = [c for c in commands_in(plan.stderr) if "empty.cu" in c and tool(c) in ("gcc", "clang++")]
    assert len(passes) == 2
    found = [listed(*command[: command.index("-o")], cwd=folder) for command in passes]
    return sorted(found, key=lambda macros: "__CUDA_ARCH__" in macros)


def differences(ours, theirs, names):
    return {
        name: (ours.get(name), theirs.get(name))
        for name in names
        if ours.get(name) != theirs.get(name)
        and not is_among(name, CLANGS_OWN + GCCS_OWN)
        and not (is_among(name, RESPELT) and name in ours and name in theirs)
        # A feature that clang has in an earlier form is announced as that.
        and not (name.startswith("__cpp_") and name in theirs and ours.get(name, "9") < theirs[name])
    }


@pytest.mark.parametrize("flags", FLAG_SETS)
def test_both_passes_have_the_host_compilers_macros(flags, tmp_path):
    expected = predefined("g++", flags)
    names = {name for name in {*expected, *clangs_names()} if not name.startswith("__CUDA_ARCH")}
    assert {"__CUDA__", "__clang__", "__NVPTX__", "__GNUC__"} < names
    for macros in macros_of_passes(toolkit("cpu") / "bin/nvcc", flags, tmp_path):
        assert differences(macros, expected, names) == {}


@needs_cuda
@pytest.mark.parametrize(("target", "flags"), [("amd", FLAG_SETS[1]), *(("nvidia", flags) for flags in FLAG_SETS)])
def test_both_passes_have_nvccs_macros(target, flags, tmp_path):
    # The default capability of amd depends on the GPU.
    ours = macros_of_passes(toolkit(target) / "bin/nvcc", flags, tmp_path, "-arch=sm_75")
    theirs = macros_of_passes(CUDA / "bin/nvcc", flags, tmp_path)
    nvccs_own = {"__NVCC__", "__CUDACC__", "__NVCC_DIAG_PRAGMA_SUPPORT__", "CUDA_DOUBLE_MATH_FUNCTIONS"}
    names = {*predefined("g++", flags), *clangs_names(), *nvccs_own}
    assert [differences(*pair, names) for pair in zip(ours, theirs, strict=True)] == [{}, {}]


@pytest.mark.parametrize("target", ["cpu", NVIDIA])
def test_respelt_macros_have_the_host_compilers_values(target, tmp_path):
    checks = ["#include <type_traits>"]
    for name, text in predefined("g++", "").items():
        if not is_among(name, RESPELT) or is_among(name, GCCS_OWN):
            continue
        if name.endswith("_TYPE__"):
            checks.append(f"static_assert(std::is_same_v<{name}, {text}>);")
        else:
            ours, theirs = name.replace("(c)", "(1)"), re.sub(r"^c( ## )?", "1", text)
            checks.append(f"static_assert({ours} == {theirs} && std::is_same_v<decltype({ours}), decltype({theirs})>);")
    assert len(checks) > 100
    write(tmp_path, {"a.cu": "\n".join(checks)})
    nvcc(target, "-c", "a.cu", cwd=tmp_path)


def test_ccbin_chooses_whose_macros(tmp_path):
    clang = need_program("clang++-22")
    expected = predefined(clang, VECTORS)
    for macros in macros_of_passes(toolkit("cpu") / "bin/nvcc", VECTORS, tmp_path, "-ccbin", clang):
        assert differences(macros, expected, {*expected, "__CUDA__", "__GCC_IEC_559"}) == {}


def test_the_host_compiler_is_asked_once_and_again_when_it_changes(tmp_path):
    def build(minor):
        write(tmp_path, {"a.cu": f"#if __GNUC_MINOR__ != {minor}\n#error\n#endif\n"})
        nvcc("cpu", "-ccbin", tmp_path / "g++", "-E", "a.cu", cwd=tmp_path, env={"XDG_CACHE_HOME": str(tmp_path)})
        return (tmp_path / "calls").read_text().count("-dM")

    def install(minor):
        flags = f"-U__GNUC_MINOR__ -D__GNUC_MINOR__={minor}"
        write(tmp_path, {"g++": f'#!/bin/sh\necho "$@" >>calls\nexec {shutil.which("g++")} {flags} "$@"\n'})
        (tmp_path / "g++").chmod(0o755)

    install(7)
    assert [build(7), build(7)] == [1, 1]
    for answer in (tmp_path / "cuferry/answers").iterdir():
        answer.write_text(answer.read_text().replace("__GNUC_MINOR__ 7", "__GNUC_MINOR__ 8"))
    assert build(7) == 2
    install(71)
    assert build(71) == 3


def test_a_flag_that_the_host_compiler_refuses_stops_the_build(tmp_path):
    write(tmp_path, {"a.cu": ""})
    assert "-fblocks" in nvcc("cpu", "-c", "a.cu", "-Xcompiler=-fblocks", cwd=tmp_path, status=1).stderr
    assert not (tmp_path / "a.o").exists()
