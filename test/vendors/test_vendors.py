"""The targets whose compilers cannot be had, through strict mocks of them; and the page that adds a vendor."""

import json
import os
import re
import shutil

import pytest
from harness import BUILD, CASES, ROOT, chosen, need_program, run, write
from mocks import dialect_cases, sdks

DATA = ROOT / "test/data/vendors"
SCALE = CASES / "projects/common/scale.cu"
LAYERED = ["hygon", "iluvatar", "metax", "musa"]


class Mock:
    def __init__(self, name, root):
        self.target, install = sdks.MOCKS[name]
        self.root = root
        self.variables = install(root)

    def shell(self, script, *arguments, **options):
        return chosen(self.target, script, *arguments, env=self.variables, **options)

    def explain(self, *arguments):
        return json.loads(self.shell('cuferry explain --json "$@"', *arguments).stdout)

    def commands(self, *arguments):
        return {step["name"]: step["command"] for step in self.explain(*arguments)["commands"]}


@pytest.fixture(scope="module")
def mock(tmp_path_factory):
    made = {}

    def get(name):
        if name == "hygon":
            need_program("hipcc")
        if name not in made:
            made[name] = Mock(name, tmp_path_factory.mktemp(name))
        return made[name]

    return get


MAKE = "make && ./app"
CMAKE = "cmake -S . -B out >/dev/null && cmake --build out && out/app"
# Every map links through g++ and loads a module. Build systems see only the toolkit, so each needs fewer maps.
PROJECTS = [
    *((name, project, MAKE) for name in [*LAYERED, "hygon-gpufusion"] for project in ("host-link", "driver-api")),
    ("metax", "launch-bound", MAKE),
    ("musa", "toolkit-shared", CMAKE),
    ("hygon-gpufusion", "project-cuda", CMAKE),
    ("tianshu", "iluvatar-style", CMAKE),
    ("hygon", "enable-language", CMAKE),
    ("metax", "meson", "meson setup out && ninja -C out && out/app"),
    ("musa", "fixed-path", "cuferry run make && ./app"),
]


@pytest.mark.parametrize(("name", "project", "script"), PROJECTS, ids=[f"{row[0]}-{row[1]}" for row in PROJECTS])
def test_project_runs(mock, name, project, script, tmp_path):
    shutil.copytree(CASES / "projects", tmp_path, dirs_exist_ok=True)
    assert mock(name).shell(script, cwd=tmp_path / project).stdout.endswith("PASSED\n")


@pytest.mark.parametrize(
    ("name", "flags"),
    [*((name, "") for name in LAYERED), ("musa", "-arch=mp_22")],
    ids=lambda value: value or "default",
)
def test_warps_have_32_lanes(mock, name, flags, tmp_path):
    result = mock(name).shell(f'nvcc {flags} "$1" -o app && ./app', DATA / "two_warps.cu", cwd=tmp_path)
    assert result.stdout == "PASSED\n"
    assert "--warp-size" not in result.stderr


def test_nvrtc_has_warps_of_32_lanes(mock, tmp_path):
    script = """nvcc "$1"/compile.cpp -lnvrtc -o compile && nvcc "$1"/run_modules.c -lcuda -o run
        KERNEL=$(./compile "$1"/on_vendors.cu -arch=sm_80) ./run a.cubin"""
    assert mock("iluvatar").shell(script, ROOT / "test/data/jit", cwd=tmp_path).stdout == "42\n"


def test_native_and_nvidia_smi_give_the_targets_capability(mock, tmp_path):
    lists = 'cmake_minimum_required(VERSION 3.24)\nproject(P CUDA)\nmessage("${CMAKE_CUDA_ARCHITECTURES_NATIVE}")\n'
    write(tmp_path, {"CMakeLists.txt": lists})
    script = "cmake . -DCMAKE_CUDA_ARCHITECTURES=native 2>&1 >/dev/null; nvidia-smi --query-gpu=compute_cap,name"
    assert mock("musa").shell(script, cwd=tmp_path).stdout.startswith("60-real\ncompute_cap, name\n6.0, cuferry CPU")


@pytest.mark.parametrize("name", LAYERED)
def test_the_capability_is_the_one_that_kernels_are_built_for(mock, name, tmp_path):
    script = 'nvcc -Xcompiler -fopenmp "$1" && ./a.out'
    assert mock(name).shell(script, DATA / "capability.cu", cwd=tmp_path).stdout == "PASSED\n"


@pytest.mark.parametrize(
    ("name", "source"),
    [
        *((name, CASES / "programs/inline_ptx.cu") for name in LAYERED),
        ("hygon", CASES / "ptx/syntax.cu"),
        ("iluvatar", DATA / "ptx/forms.cu"),
        ("musa", CASES / "ptx/integers.cu"),
    ],
    ids=lambda value: getattr(value, "stem", value),
)
def test_inline_ptx_runs(mock, name, source, tmp_path):
    assert mock(name).shell('nvcc "$1" && ./a.out', source, cwd=tmp_path).stdout == "PASSED\n"


@pytest.mark.parametrize("name", LAYERED)
def test_the_dialect_runs(mock, name, tmp_path):
    every = [*dialect_cases.paths(dialect_cases.ACCEPTED + dialect_cases.REPAIRED), *dialect_cases.VARIANTS]
    # Each mock takes a quarter, unless all are asked for.
    sources = every if os.environ.get("CUFERRY_TEST_ALL_MOCKS") else every[LAYERED.index(name) :: len(LAYERED)]
    flags = dialect_cases.write_together(tmp_path, sources)
    output = mock(name).shell('nvcc "$@" cases.cu && ./a.out', *flags, cwd=tmp_path).stdout
    assert output == "".join(f"{source.stem}: PASSED\n" for source in sources)


def test_a_blocks_barrier_runs_over_hip(mock, tmp_path):
    assert mock("hygon").shell('nvcc "$1" && ./a.out', DATA / "block_barrier.cu", cwd=tmp_path).stdout == "PASSED\n"


def test_the_mock_refuses_the_dialect(mock, tmp_path):
    source = CASES / "dialect/space_on_declaration_only.cu"
    result = run(mock("musa").root / "bin/mcc", "-mtgpu", "--offload-arch=mp_31", source, cwd=tmp_path, status=2)
    assert "cannot overload" in result.stderr


def test_the_mock_refuses_ptx(mock, tmp_path):
    write(tmp_path, {"a.cu": '__global__ void k() { asm("trap;"); }\n'})
    result = run(mock("musa").root / "bin/mcc", "-mtgpu", "--offload-arch=mp_31", "a.cu", cwd=tmp_path, status=2)
    assert "inline assembly is disabled" in result.stderr


def test_an_unknown_gpu_does_not_get_the_default_architecture(tmp_path):
    toolchain = {"version": 1, "extends": "amd", "devices": {"query": ["echo", "Name: gfx9999"]}}
    write(tmp_path, {"toolchains/amd.json": json.dumps(toolchain)})
    result = run(BUILD / "bin/cuferry", "env", "amd", env={"CUFERRY_PATH": str(tmp_path)}, status=1)
    assert "cannot build for this machine's gfx9999" in result.stderr


def test_the_same_program_fails_on_bare_waves(mock, tmp_path):
    script = 'nvcc --warp-size=native --accept-risk=waits "$1" -o app && { ./app || true; }'
    assert "sum_from_warp_size: thread 0" in mock("iluvatar").shell(script, DATA / "two_warps.cu", cwd=tmp_path).stdout


@pytest.mark.parametrize("name", ["hygon", "metax"])
def test_native_warps_reach_files_that_nvcc_never_saw(mock, name, tmp_path):
    script = (
        'gcc -std=c99 -Wall -Werror -I"$CUDA_HOME/include" -c "$2" && nvcc --warp-size=native "$1" lanes.o && ./a.out'
    )
    assert mock(name).shell(script, DATA / "whole_wave.cu", DATA / "lanes.c", cwd=tmp_path).stdout == "64 64 63 64 64\n"


def test_cub_has_the_programs_warps_and_the_vendors_headers_keep_their_own(mock, tmp_path):
    vendor = mock("iluvatar")
    shutil.copytree(sdks.HERE / "cub", vendor.root / "include/cub")
    output = vendor.shell('nvcc "$1" && ./a.out', DATA / "cub_warps.cu", cwd=tmp_path).stdout
    assert output == "1520 2 8 33064 f0000000 1 1 3 33 -38 22222222 ff00\n"
    # A copy that is the program's own is read with the program's warps.
    shutil.copytree(sdks.HERE / "cub", tmp_path / "own/cub")
    write(tmp_path, {"a.cu": "#include <cub/warp/warp_scan.cuh>\n#include <cuda.h>\ncub::WarpScan<int, 32> scan;\n"})
    vendor.shell("nvcc -Iown -c a.cu", cwd=tmp_path)


def test_hygon_launches_1024_threads_unless_the_bound_is_lowered(mock, tmp_path):
    script = 'nvcc "$1" && ./a.out && nvcc --gpu-max-threads-per-block=256 "$1" && { ./a.out || true; }'
    output = mock("hygon").shell(script, CASES / "projects/launch-bound/timed_max.cu", cwd=tmp_path).stdout
    assert output.splitlines()[1::2] == ["PASSED", "launch failed"]


@pytest.mark.parametrize(
    ("name", "arguments", "present", "absent"),
    [
        ("iluvatar", "", "-x ivcore --cuda-gpu-arch=ivcore11 -O2", ""),
        ("iluvatar", "-O0 -G -Xcompiler -O0 -arch=iv10", "-O1 --cuda-gpu-arch=ivcore10", "-O0"),
        ("tianshu", "-arch=ivcore11", "-fPIC --gpu-architecture=iv11 -lcuda", "--cuda-gpu-arch=ivcore11"),
        (
            "metax",
            "-use_fast_math -Xcompiler -pthread",
            "-use-fast-math -offload-arch=xcore1000",
            "-use_fast_math -pthread",
        ),
        ("metax", "-gencode arch=compute_1500,code=sm_1500", "-offload-arch=xcore1500", "-offload-arch=xcore1000"),
        ("musa", "-arch=sm_80 --ftz=true", "-mtgpu --offload-arch=mp_31 -fmusa-flush-denormals-to-zero", ""),
        ("musa", "--use_fast_math", "-fmusa-flush-denormals-to-zero", "-ffast-math"),
        ("iluvatar", "--use_fast_math", "", "-ffast-math"),
        ("hygon", "-arch=gfx936", "--offload-arch=gfx936 --gpu-max-threads-per-block=1024", ""),
        ("hygon-gpufusion", "-arch=gfx928", "-arch=gfx928", ""),
    ],
)
def test_flags(mock, name, arguments, present, absent):
    command = set(mock(name).commands(*arguments.split(), "-c", "a.cu")["object"])
    assert set(present.split()) <= command
    assert not set(absent.split()) & command


@pytest.mark.parametrize(
    ("name", "libraries"),
    [
        ("hygon", "-lcublas -lamdhip64"),
        ("iluvatar", "-lcublas -lcudart"),
        ("metax", "-lmcblas -lmcruntime"),
        ("musa", "-lmublas -lmusart"),
    ],
)
def test_libraries_get_the_vendors_names(mock, name, libraries):
    assert set(libraries.split()) <= set(mock(name).commands("a.cu", "-lcublas", "-lcudart")["host linker"])


def test_a_library_is_renamed_in_source_and_for_any_linker(mock, tmp_path):
    vendor = mock("musa")
    header = "enum { MUBLAS_STATUS_SUCCESS = 7 };\ntypedef int mublasHandle_t;\nint mublasCreate(mublasHandle_t*);\n"
    write(vendor.root, {"include/mublas.h": header, "blas.c": "int mublasCreate(int* handle) { return 7; }\n"})
    run("gcc", "-shared", "-fPIC", vendor.root / "blas.c", "-o", vendor.root / "lib/libmublas.so")
    main = "int main(void) { cublasHandle_t handle; return cublasCreate(&handle) != CUBLAS_STATUS_SUCCESS; }\n"
    write(tmp_path, {"a.c": "#include <cublas_v2.h>\n" + main})
    vendor.shell('gcc -I"$CUDA_HOME/include" a.c -L"$CUDA_HOME/lib64" -lcublas -lcudart && ./a.out', cwd=tmp_path)


def test_explain_gives_sources(mock):
    explanation = mock("iluvatar").explain("-O2", "--fmad=false", "-c", "a.cu")
    sources = {row["argument"]: row["source"] for row in explanation["arguments"]}
    assert "flagos-ai/FlagCX" in sources["--optimize=2"]
    assert sources["--fmad=false"].startswith("unverified")
    assert "unverified" in explanation["sources"]["commands"]
    assert explanation["warnings"] == []


def test_mock_rejects_what_its_sources_do_not_show(mock):
    result = run(mock("metax").root / "mxgpu_llvm/bin/mxcc", "-use_fast_math", "a.cu", status=1)
    assert "unknown argument: '-use_fast_math'" in result.stderr


@pytest.mark.parametrize(
    ("name", "tool", "report", "architecture"),
    [
        ("hygon", "rocminfo", "  Name:    gfx928", "gfx928"),
        ("hygon", "rocminfo", "  Name:    gfx999", "gfx999"),
        ("metax", "macainfo", "  Name:   XCORE1600", "xcore1600"),
        ("musa", "musaInfo", "major: 2\nminor: 1", "mp_21"),
        ("musa", "musaInfo", "compute capability: 2.2", "mp_22"),
    ],
)
def test_the_devices_architecture_is_chosen(mock, name, tool, report, architecture):
    path = mock(name).root / "bin" / tool
    sdks.install_script(path, f"echo '{report}'")
    architectures = mock(name).explain("-c", "a.cu")["architectures"]
    path.unlink()
    assert architectures == [architecture]


@pytest.mark.parametrize(("nodes", "target"), [("kfd", "amd"), ("kfd mkfd", "hygon"), ("", "cpu")])
def test_hygon_is_told_from_amd(mock, nodes, target):
    files = [word for node in nodes.split() for word in ("--dir", f"/dev/{node}")]
    sandbox = [need_program("bwrap"), "--bind", "/", "/", "--dev", "/dev", *files]
    output = run(*sandbox, BUILD / "bin/cuferry", "env", env=mock("hygon").variables).stdout
    assert re.search(rf"toolkits/{target}(-hipcc|-[0-9a-f]+)?/bin", output), output


@pytest.mark.parametrize("when", ["before", "after"])
def test_cmake_takes_a_vendors_architecture(mock, when, tmp_path):
    lines = ['set(CMAKE_CUDA_ARCHITECTURES "iv10")', "enable_language(CUDA)"]
    project = [
        "cmake_minimum_required(VERSION 3.18)\nproject(P CXX)",
        *(lines if when == "before" else reversed(lines)),
        f"add_executable(plain {SCALE})\nfind_package(CUDA)\ncuda_add_library(wrapped k.cu)",
        'message(STATUS "${TIANSHU_INCLUDE_DIRS} ${TIANSHU_LIBRARY_DIRS} ${TIANSHU_CUDA_LIBRARIES}")\n',
    ]
    write(tmp_path, {"CMakeLists.txt": "\n".join(project), "k.cu": "__global__ void k() {}\n"})
    output = mock("iluvatar").shell("cmake . && NVCC_APPEND_FLAGS=-v make 2>&1 && ./plain", cwd=tmp_path).stdout
    assert re.search(r"-- \S+/include \S+/lib64 \S+/libcudart.so;\S+/libcuda.so", output)
    assert set(re.findall(r"--cuda-gpu-arch=(\w+)", output)) == {"ivcore10"}
    assert output.endswith("PASSED\n")


def test_the_page_adds_a_vendor(mock, tmp_path):
    page = (ROOT / "docs/reference/adding-a-vendor.md").read_text()
    write(tmp_path / "acme", dict(re.findall(r"`(\w+/acme\.json)`:\n\n```json\n(.*?)```", page, re.DOTALL)))
    # The page's vendor is made up. Its compiler takes the flags of this mock.
    variables = {"ACME_HOME": str(mock("iluvatar").root), "CUFERRY_PATH": str(tmp_path / "acme")}
    output = chosen("acme", 'nvcc "$1" && ./a.out && cuferry doctor --json', SCALE, cwd=tmp_path, env=variables).stdout
    assert output.startswith("PASSED\n")
    assert json.loads(output.removeprefix("PASSED\n"))["ok"]


def test_hygon_has_nccl_only_with_rccl(mock, tmp_path):
    hygon = mock("hygon")
    write(
        tmp_path, {"a.cu": "#include <nccl.h>\nint main() { return ncclSend(0, 0, ncclHalf, 0, 0, cudaStream_t(7)); }"}
    )
    assert "does not have NCCL" in hygon.shell("nvcc -E a.cu", cwd=tmp_path, status=1).stderr
    send = "int ncclSend(void* a, long b, int type, int c, void* d, long stream) { return type + stream; }"
    run("gcc", "-shared", "-fPIC", "-xc", "-", "-o", hygon.root / "lib/librccl.so", stdin=send)
    hygon.shell('nvcc a.cu -lnccl && test -f "$CUDA_HOME/lib64/libnccl.so" && ./a.out', cwd=tmp_path, status=13)
