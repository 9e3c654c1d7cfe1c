"""The dialect, where it is not a program that runs: diagnostics, names of files, several objects, the rewrite tool."""

import re

import pytest
from harness import PRIVATE, assert_passes, need_program, needs_cuda, nvcc, run

TARGETS = ["cpu", pytest.param("nvidia", marks=needs_cuda)]
GBK_COMMENT = "// 中文\n".encode("gbk")


def compile_source(folder, source, *flags, target="cpu", status=0):
    (folder / "a.cu").write_text(source)
    return nvcc(target, "-c", "a.cu", *flags, cwd=folder, status=status).stderr


def test_a_rewritten_header_keeps_its_name_and_lines(tmp_path):
    folder = tmp_path / "头 文件"
    folder.mkdir()
    lines = b"__global__ void k() {}\ninline void go() { k <<\n<{1, 1}, 1>> >(); }\n#warning here\n"
    lines += b'static_assert(__LINE__ == 6, ""); const char *name = __FILE__; void (*keep)() = go;\n'
    header = (b"\xef\xbb\xbf" + GBK_COMMENT + lines).replace(b"\n", b"\r\n")
    (folder / "launch.cuh").write_bytes(header)
    messages = compile_source(tmp_path, '#include "launch.cuh"\n', "-I", folder.name, "-g", "-MD")
    assert "launch.cuh(5): warning: here" in messages
    assert "文件/launch.cuh" in (tmp_path / "a.d").read_text()
    assert "头 文件/launch.cuh\0".encode() in (tmp_path / "a.o").read_bytes()
    assert re.search(r"launch\.cuh +4 ", run("objdump", "--dwarf=decodedline", tmp_path / "a.o").stdout)
    assert (folder / "launch.cuh").read_bytes() == header


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("int h(); __global__ void k() { h(); }", 'calling a __host__ function ("h") from a __global__ function'),
        ("int h(); __device__ int d() { return h(); } __global__ void k() { d(); }", "from a __device__ function"),
        ("__device__ int d(); int h() { return d(); }", 'calling a __device__ function ("d") from a __host__ function'),
        ("__device__ int d(); __host__ __device__ int b() { return d(); }", "from a __host__ __device__ function"),
        ("__global__ void k() { __shared__ int x = 1; }", "initialization is not supported"),
        ("struct S { __device__ S() { x = 1; } int x; }; __shared__ S a; __device__ S b;", "dynamic initialization"),
        ("__global__ void k() { __device__ int x; }", "not allowed on non-static local variables"),
        ("int h(int *p) { return (int)p; }", "loses information"),
        ("struct S { ~S(); }; void h(int n) { switch (n) { case 0: S s; case 1:; } }", "cannot jump"),
        ("template <class T> int f(T t) { return t.none; } int n = f(1);", "not a structure or union"),
    ],
)
def test_what_nvcc_refuses_is_refused(tmp_path, source, message):
    messages = compile_source(tmp_path, source, status=2)
    assert message in messages
    assert "a.cu(1): error" in messages
    assert not (tmp_path / "a.o").exists()


def test_only_the_real_error_is_shown_after_a_repair(tmp_path):
    messages = compile_source(tmp_path, "__global__ void k(void *p) {\np += 1;\ntypo();\n}\n", status=2)
    assert set(re.findall(r"a\.cu\((\d+)\): error", messages)) == {"3"}


def test_a_host_call_that_a_kernel_does_make_stops_it(tmp_path):
    source = """
        int setting() { return 4; }
        __host__ __device__ int both() { return setting(); }
        __global__ void k(int *out) { *out = both(); }
        __managed__ int out;
        int main() { k<<<1, 1>>>(&out); return cudaDeviceSynchronize() == cudaErrorAssert; }
    """
    assert 'a.cu(3): warning: calling a __host__ function ("setting")' in compile_source(tmp_path, source)
    nvcc("cpu", "a.o", cwd=tmp_path)
    result = run(tmp_path / "a.out", status=1)
    assert "setting()" in result.stdout + result.stderr


def test_a_device_call_that_the_host_does_make_stops_it(tmp_path):
    source = """
        struct Lane { __device__ int get() { return __shfl_sync(1, 1, 0); } };
        template <class T> __host__ __device__ int both(T t) { return t.get(); }
        int main() { return both(Lane()); }
    """
    compile_source(tmp_path, source)
    nvcc("cpu", "a.o", cwd=tmp_path)
    assert "Lane::get() was called on the host" in run(tmp_path / "a.out", status=-6).stderr


@pytest.mark.parametrize("target", TARGETS)
def test_warnings_that_only_clang_has_do_not_stop_a_build(tmp_path, target):
    source = """
        class Kept { int unused_field; };
        const int unused_constant = 1;
        static __device__ int unused_on_device() { return 1; }
        __device__ int returns_on_device() {
        #ifdef __CUDA_ARCH__
            return 1;
        #endif
        }
        __global__ void k(int unused, unsigned n) { for (int i = 0; i < n; ++i) {} }
        int h(int x) { x = x; return [x] { return 1; }(); }
        static int only_measured[3];
        static __constant__ int only_read[2];
        static __host__ __device__ int only_called(int) { return 1; }
        static __host__ __device__ int operator-(const Kept&) { return 2; }
        template <class T> __global__ void uses(T* out) {
            *out = only_called(*out) + -Kept() + only_read[0] + sizeof only_measured;
        }
        void start() { uses<int><<<1, 1>>>(nullptr); }
    """
    flags = ["-Werror", "all-warnings", "-Xcompiler", "-Wall,-Wextra,-Werror"]
    assert compile_source(tmp_path, source, *flags, target=target) == ""


def test_what_no_device_function_names_is_unused(tmp_path):
    source = "static int idle;\nstatic int lazy() { return 1; }\n__global__ void k(int* i) {}\nvoid h() { int i; }"
    messages = compile_source(tmp_path, source, "-Xcompiler", "-Wall")
    assert sorted(re.findall(r"warning: unused \w+ '(\w+)'", messages)) == ["i", "idle", "lazy"]


def test_a_device_function_that_a_later_declaration_gives_to_the_host_runs_there(tmp_path):
    source = """
        __device__ int seven() { return 7; }
        template <class T> __device__ T twice(T x) { return 2 * x; }
        __host__ __device__ int seven();
        template <class T> __host__ __device__ T twice(T x);
        int main() { return twice(seven()); }
    """
    compile_source(tmp_path, source)
    nvcc("cpu", "a.o", cwd=tmp_path)
    run(tmp_path / "a.out", status=14)


def test_shared_warnings_stop_a_build_unless_suppressed(tmp_path):
    source = "[[deprecated]] __device__ int old(); __device__ int old() { return 1; } __global__ void k() { old(); }"
    assert "deprecated" in compile_source(tmp_path, source, "-Werror", "all-warnings", status=2)
    for option in (["-diag-suppress", "177,1215"], ["-Xcudafe", "--diag_suppress=deprecated_entity"]):
        assert compile_source(tmp_path, source, "-Werror", "all-warnings", *option) == ""


PART = """
    static __device__ int own = VALUE;
    extern __managed__ int total;
    static __global__ void add() { total += own; }
    void NAME() { int twice = 2 * VALUE; cudaMemcpyToSymbol(own, &twice, 4); add<<<1, 1>>>(); }
"""
WHOLE = """
    __managed__ int total = 1;
    void first(), second();
    int main() { first(); second(); cudaDeviceSynchronize(); puts(total == 221 ? "PASSED" : "wrong"); }
"""


@pytest.mark.parametrize("target", TARGETS)
def test_one_source_compiled_twice_has_its_own_static_variables(tmp_path, target):
    (tmp_path / "part.cu").write_text(PART)
    (tmp_path / "main.cu").write_text(WHOLE)
    for name, value in (("first", 10), ("second", 100)):
        nvcc(target, "-dc", "part.cu", f"-DNAME={name}", f"-DVALUE={value}", "-o", f"{name}.o", cwd=tmp_path)
    nvcc(target, "-rdc=true", "main.cu", "first.o", "second.o", cwd=tmp_path)
    if target == "cpu":
        assert_passes(tmp_path / "a.out")


def test_each_file_launches_its_own_instance_of_a_kernel_template(tmp_path):
    (tmp_path / "part.cu").write_text("""
        template <class T> __global__ void add(T *sum) { *sum += VALUE; }
        void NAME(int *sum) { add<<<1, 1>>>(sum); }
        #if VALUE == 1
        void second(int *);
        __managed__ int sum;
        int main() { first(&sum); second(&sum); cudaDeviceSynchronize(); puts(sum == 11 ? "PASSED" : "wrong"); }
        #endif
    """)
    nvcc("cpu", "-c", "part.cu", "-DNAME=second", "-DVALUE=10", cwd=tmp_path)
    nvcc("cpu", "part.cu", "part.o", "-DNAME=first", "-DVALUE=1", cwd=tmp_path)
    assert_passes(tmp_path / "a.out")


def test_references_to_built_in_variables_and_long_double_members_stay_valid(tmp_path):
    (tmp_path / "a.cu").write_text("""
        struct Mixed { long double wide; int last; };
        __device__ const dim3 &shape() { return blockDim; }
        __managed__ int out;
        __global__ void k(Mixed mixed) { out = mixed.last + shape().y; }
        int main() { k<<<1, {1, 3}>>>({0, 40}); cudaDeviceSynchronize(); puts(out == 43 ? "PASSED" : "wrong"); }
    """)
    nvcc("cpu", "a.cu", cwd=tmp_path)
    assert_passes(tmp_path / "a.out")


def test_templates_are_mangled_as_by_gcc(tmp_path):
    declaration = "#include <type_traits>\ntemplate <class T, std::enable_if_t<sizeof(T) == 4, int> = 0> T f(T x)"
    (tmp_path / "f.cpp").write_text(declaration + " { return x; } template int f(int);")
    (tmp_path / "a.cu").write_text(declaration + '; int main() { puts(f(1) ? "PASSED" : "wrong"); }')
    nvcc("cpu", "a.cu", "f.cpp", cwd=tmp_path)
    assert_passes(tmp_path / "a.out")


@needs_cuda
def test_attributes_and_precision_reach_the_ptx(tmp_path):
    (tmp_path / "a.cu").write_text("""
        __managed__ float value;
        template <int N> __global__ void __maxnreg__(N) __cluster_dims__(N / 10) k() {
          value = sqrtf(value) + expf(value) + tanf(value);
        }
        template __global__ void k<40>();
    """)
    nvcc("nvidia", "-arch=sm_90", "-ptx", "a.cu", cwd=tmp_path)
    precise = (tmp_path / "a.ptx").read_text()
    assert all(text in precise for text in (".attribute(.managed)", ".maxnreg 40", "percluster 4, 1, 1", "sqrt.rn.f32"))
    assert "sin.approx" not in precise
    nvcc("nvidia", "-arch=sm_90", "-ptx", "--use_fast_math", "a.cu", cwd=tmp_path)
    assert "sin.approx" in (tmp_path / "a.ptx").read_text()


def test_the_tool_serves_a_compiler_without_the_plugin(tmp_path):
    (tmp_path / "inc").mkdir()
    (tmp_path / "inc/launch.h").write_text("void go() { k << <{1, 2}, 1>> >(); }\nconst char *name = __FILE__;\n")
    (tmp_path / "a.cu").write_text("""
        struct dim3 { dim3(int, int = 1); };
        int cudaConfigureCall(dim3, dim3);
        __attribute__((global)) void k();
        #define HEADER <launch.h>
        #include HEADER
    """)
    clang = [need_program("clang++-22"), "--cuda-host-only", "-nocudainc", "-nocudalib", "--cuda-path=inc", "-Iinc"]
    clang += ["-S", "-o-", "a.cu"]
    run(*clang, cwd=tmp_path, status=1)
    run(PRIVATE / "cuferry-rewrite", "a.cu", "-Iinc", "-o", "overlay.yaml", cwd=tmp_path)
    assert '"inc/launch.h"' in run(*clang, "-ivfsoverlay", "overlay.yaml", cwd=tmp_path).stdout


def test_the_tool_reports_a_missing_source(tmp_path):
    result = run(PRIVATE / "cuferry-rewrite", "none.cu", "-o", "overlay.yaml", cwd=tmp_path, status=1)
    assert "none.cu" in result.stderr
    assert not (tmp_path / "overlay.yaml").exists()


@needs_cuda
def test_effects_that_clangs_headers_hide_are_kept(tmp_path):
    source = """
__global__ void add(float2* p) { atomicAdd(p, make_float2(1, 2)); }
__global__ void reread(cudaSurfaceObject_t s, int* p) {
  surf1Dwrite(surf1Dread<int>(s, 0) + 1, s, 0);
  *p = surf1Dread<int>(s, 0);
}
__global__ void parent(float2* p) { add<<<1, 1, 0, cudaStreamTailLaunch>>>(p); }
"""
    (tmp_path / "k.cu").write_text(source)
    nvcc("nvidia", "-ptx", "-arch=sm_90", "-rdc=true", "k.cu", cwd=tmp_path)
    ptx = (tmp_path / "k.ptx").read_text()
    assert "atom.add.v2.f32" in ptx and ptx.count("suld.") == 2 and "__cudaCDP2LaunchDeviceV2" in ptx


@needs_cuda
def test_atomics_keep_their_sign_order_and_scope(tmp_path):
    source = """
__global__ void k(unsigned* p) {
  p[1] = atomicMin_block(p, 1u);
  p[2] = __nv_atomic_fetch_add(p, 1u, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_SYSTEM);
  p[3] = __nv_atomic_exchange_n(p, 1u, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_DEVICE);
}
"""
    (tmp_path / "k.cu").write_text(source)
    nvcc("nvidia", "-ptx", "k.cu", cwd=tmp_path)
    found = re.findall(r"\b(?:atom|membar)\.[\w.]+", (tmp_path / "k.ptx").read_text().replace(".global", ""))
    assert [re.sub(r"\.[bsu]32", "", name) for name in found[1:]] == [
        "membar.sys",
        "atom.sys.add",
        "atom.exch",
        "membar.gl",
    ]
    assert found[0] == "atom.cta.min.u32"


@needs_cuda
def test_kernels_of_other_files_link(tmp_path):
    (tmp_path / "whole.cu").write_text("__global__ void apart() {}")
    (tmp_path / "b.cu").write_text("""
        struct Range { long first, last; };
        __global__ void child(int*, Range) {}
        template <class T> __global__ void typed(T) {}
        template __global__ void typed(short);
    """)
    (tmp_path / "a.cu").write_text("""
        struct Range { long first, last; };
        __global__ void apart();
        __global__ void child(int*, Range);
        template <class T> __global__ void typed(T);
        __global__ void parent() { child<<<1, 1>>>(nullptr, {}); typed<short><<<1, 1>>>(1); }
        int main() { apart<<<1, 1>>>(); child<<<1, 1>>>(nullptr, {}); parent<<<1, 1>>>(); }
    """)
    nvcc("nvidia", "-arch=sm_100", "-c", "whole.cu", cwd=tmp_path)
    nvcc("nvidia", "-arch=sm_100", "-rdc=true", "a.cu", "b.cu", "whole.o", cwd=tmp_path)
    assert (tmp_path / "a.out").exists()


def test_an_unused_class_needs_no_library(tmp_path):
    source = """
        struct Handle { virtual void reset(); virtual void in_a_library(); };
        inline void Handle::reset() {}
        int main() { puts("PASSED"); }
    """
    (tmp_path / "a.cu").write_text(source)
    nvcc("cpu", "a.cu", cwd=tmp_path)
    assert_passes(tmp_path / "a.out")


@needs_cuda
def test_device_new_works_whichever_header_first_includes_it(tmp_path):
    # As libstdc++ 13 does, this has the runtime's header include <new> before clang's prelude ends.
    (tmp_path / "cuda_runtime.h").write_text("#include_next <cuda_runtime.h>\n#include <new>\n")
    (tmp_path / "k.cu").write_text("__global__ void k(int** p) { delete p[0]; p[1] = new int; }")
    nvcc("nvidia", "-ptx", "-I.", "k.cu", cwd=tmp_path)
    ptx = (tmp_path / "k.ptx").read_text()
    assert re.search(r"\.extern \.func .* malloc", ptx) and "__assertfail" not in ptx


def test_random_distributions_take_no_logarithm_at_run_time(tmp_path):
    source = """#include <cmath>
      #include <cstdio>
      #include <random>
      float draw(std::default_random_engine& engine) { return std::uniform_real_distribution<float>()(engine); }
      double draw(std::mt19937_64& engine) { return std::uniform_real_distribution<double>()(engine); }
      void print() { printf("%La %La %La\\n", logl(2), logl(2147483646), logl(0x1p64L)); }"""
    compile_source(tmp_path, source, "-O2")
    assert "logl" not in run("nm", tmp_path / "a.o").stdout
    (tmp_path / "main.cpp").write_text("void print(); int main() { print(); }")
    nvcc("cpu", "a.o", "main.cpp", "-o", "folded", cwd=tmp_path)
    run("g++", "-x", "c++", "a.cu", "main.cpp", "-o", "by-gcc", cwd=tmp_path)
    assert run(tmp_path / "folded").stdout == run(tmp_path / "by-gcc").stdout
