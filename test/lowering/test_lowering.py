"""cuferry-lower: errors in inline PTX, clang's built-in functions, and the device link."""

import os
import random
import re

import pytest
from harness import PRIVATE, assert_passes, nvcc, run

LOWER = PRIVATE / "cuferry-lower"


def write(path, text):
    path.write_text(text)
    return path


def lower_ir(folder, body, declarations="", status=0):
    """Takes a kernel through the portable stage."""
    source = write(
        folder / "kernel.ll",
        f'target triple = "nvptx64-nvidia-cuda"\n{declarations}\n'
        f"define ptx_kernel void @k(i32 %x, ptr %p) {{\n{body}\nret void\n}}\n",
    )
    return run(LOWER, "portable", source, "-o", "-", status=status, timeout=60)


def asm_call(text):
    escaped = "".join(f"\\{byte:02x}" for byte in text.encode())
    return f'call i32 asm sideeffect "{escaped}", "=r,r,l"(i32 %x, ptr %p)'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("wgmma.fence.sync.aligned;", "instruction 'wgmma.fence.sync.aligned' is not supported"),
        ("add.foo.u32 $0, $1, 1;", "modifier .foo is not supported"),
        ("add.u32 $0, $1;", "too few operands"),
        ("add.u32 $0, $1, 1, 2;", "too many operands"),
        ("add $0, $1, 1;", "a type is missing"),
        ("add.u32 $0, $1, 1", "expected ';' at the end"),
        ("add.u32 $0, t, 1;", "'t' is neither declared nor"),
        ("{ .reg .u32 t; } mov.u32 t, 1;", "register 't' is not declared"),
        ("{ .reg .u32 t, t; }", "declared twice"),
        ("mov.u32 1, $1;", "the destination is not a register"),
        ("mov.u32 $0, 1 / 0;", "a constant expression has no value"),
        ("mov.u32 $0, 0f12;", "'0f12' is not a number"),
        ("bra AWAY;", "label 'AWAY' is not defined"),
        ("L: L: exit;", "defined twice"),
        ("ret;", "not supported in an asm statement"),
        ("wmma.load.a.sync.col.m8n8k32.s4 {$0}, [$2];", "shape and layout are not supported"),
        ("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [$2, {$1}], [$1];", "with 2 of those"),
        ("ld.u32 $0, $2;", "must be an address in brackets"),
        ("ld.v2.u32 {$0}, [$2];", "must have 2 elements"),
        ("/* open", "a comment is not closed"),
        ("mov.u32 $0, " + "(" * 100000, "the statement is too long"),
        (".reg .b32 a<65536>, b<65536>;", "too many registers"),
        ("{" * 1000, "nested too deeply"),
    ],
    ids=lambda value: value[:24],
)
def test_bad_ptx_is_explained(tmp_path, text, message):
    assert message in lower_ir(tmp_path, asm_call(text), status=2).stderr


def test_mangled_ptx_never_crashes(tmp_path):
    samples = """add.cc.u32 $0, $1, 5; | mad.wide.s32 T, $1, $1, T; | shfl.sync.up.b32 $0|p, $1, 1, 0, -1;
        | ld.relaxed.gpu.v2.u32 {$0, t}, [$2+8]; | st.v2.b32 [$2], {t, t}; | atom.cas.b32 $0, [$2], t, 1;
        | red.add.noftz.f16x2 [$2], t; | cvt.rn.satfinite.e4m3x2.f32 t, t, t; | cvt.rzi.s32.f64 t, T;
        | cvt.rz.f16.u64 t, T; | cvt.pack.sat.u8.s32.b32 t, t, t, 0; | fma.rm.f32 t, t, 0f3F800000, 1.5;
        | min.xorsign.abs.f16x2 t, t, t; | setp.lt.and.f16x2 p|p, t, t, !p; | set.lt.f16.f32 t, t, t;
        | vadd4.u32.u32.u32 t.b31, t.b0123, t, t; | vmad.s32.s32.s32.sat t, -t.h0, t, t; | mov.b64 {t, $0}, T;
        | bfe.s32 t, t, 3, 4; | mul24.hi.s32 t, t, t; | redux.sync.add.u32 t, t, -1; | sad.u32 t, t, t, t;
        | mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {t, t}, {t}, {t}, {t, t}; | @!p bra L;
        | cp.async.ca.shared.global [t], [$2], 4, t; | testp.normal.f32 p, t; | ex2.approx.f16x2 t, t;"""
    statements = [re.findall(r"\$?[\w]+|\S| ", text.strip()) for text in samples.split("| ")]
    types = [
        "pred",
        "b8",
        "u16",
        "s16x2",
        "b64",
        "s64",
        "b128",
        "f16",
        "bf16x2",
        "tf32",
        "f32",
        "f64",
        "e5m2x2",
        "u8x2",
    ]
    words = sorted({word for statement in statements for word in statement})
    choose = random.Random(1)
    calls = []
    for _ in range(4000):
        tokens = list(choose.choice(statements))
        for _ in range(choose.randint(1, 2)):
            typed = [at for at, token in enumerate(tokens) if re.fullmatch(r"[bsuf]\d+(x2)?", token)]
            if typed and choose.random() < 0.6:
                tokens[choose.choice(typed)] = choose.choice(types)
            else:
                tokens[choose.randrange(len(tokens))] = choose.choice(words)
        calls.append(asm_call("{ .reg .b32 t; .reg .b64 T; .reg .pred p; L: " + "".join(tokens) + " }"))
    assert "error: inline PTX: " in lower_ir(tmp_path, "\n".join(calls), status=2).stderr


def test_an_unsupported_instruction_is_an_error_at_its_line(tmp_path):
    source = write(
        tmp_path / "a.cu",
        """__device__ void helper() {
          asm volatile("wgmma.fence.sync.aligned;");
        }
        __global__ void k() { helper(); }""",
    )
    errors = nvcc("cpu", "-c", source, "-o", tmp_path / "a.o", status=2).stderr
    assert "a.cu(2): error: inline PTX: instruction 'wgmma.fence.sync.aligned' is not supported" in errors
    assert not (tmp_path / "a.o").exists()


def test_faults_that_no_kernel_reaches_are_not_errors(tmp_path):
    source = write(
        tmp_path / "a.cu",
        """#include <cstdio>
        __device__ int elsewhere();
        __device__ void unused() { asm volatile("no such thing"); }
        __device__ int helper(int version) {
          if (version > 90) asm volatile("tcgen05.fence::before_thread_sync;");
          return version > 80 ? elsewhere() : 7;
        }
        __global__ void k() { if (helper(75) == 7) printf("PASSED\\n"); }
        int main() { k<<<1, 1>>>(); return cudaDeviceSynchronize(); }""",
    )
    nvcc("cpu", source, "-o", tmp_path / "app")
    assert_passes(tmp_path / "app")


def test_an_unknown_intrinsic_is_named(tmp_path):
    errors = lower_ir(tmp_path, "call void @llvm.nvvm.barrier.cluster.wait()", status=2).stderr
    assert "'llvm.nvvm.barrier.cluster.wait' is not supported" in errors


FILES = {
    "main": """#include <cstdio>
        extern __device__ int offset;
        __device__ int scale(int);
        template <class T> __device__ T twice(T);
        static __device__ int result;
        __global__ void k() { result = twice(scale(5)) + offset; }
        extern "C" int compute() {
          int value = 0;
          k<<<1, 1>>>();
          cudaMemcpyFromSymbol(&value, result, sizeof value);
          return value;
        }""",
    "scale": "__device__ int scale(int x) { return 3 * x; }",
    "other_scale": "__device__ int scale(int x) { return 4 * x; }",
    "rest": """__device__ int offset = 100;
        template <class T> __device__ T twice(T x) { return x + x; }
        __global__ void instantiate(int* x) { *x = twice(*x); }""",
}


@pytest.fixture(scope="module")
def objects(tmp_path_factory):
    folder = tmp_path_factory.mktemp("objects")
    for name, text in FILES.items():
        nvcc("cpu", "-dc", "-Xcompiler", "-fPIC", write(folder / f"{name}.cu", text), cwd=folder)
    caller = '#include <stdio.h>\nint compute(void);\nint main(void) { puts(compute() == 130 ? "PASSED" : "no"); }'
    run("cc", "-c", write(folder / "caller.c", caller), cwd=folder)
    return folder


def link(objects, output, *inputs, status=0):
    arguments = ["link", *inputs, "-o", output / "dev.o", f"--module-list={output / 'ids.txt'}"]
    result = run(LOWER, *arguments, cwd=objects, status=status)
    assert (output / "dev.o").exists() == (status == 0)
    return result.stderr


@pytest.mark.parametrize("pack", [["ar", "rc"], ["ar", "rcT"], ["ld", "-r", "-o"]], ids=["archive", "thin", "merged"])
def test_objects_link_from_any_wrapping(objects, tmp_path, pack):
    packed = tmp_path / ("packed.o" if pack[0] == "ld" else "libpacked.a")
    run(*pack, packed, objects / "rest.o", objects / "scale.o")
    again = [] if pack[0] == "ld" else [packed]
    nvcc("cpu", "caller.o", "main.o", packed, *again, "-o", tmp_path / "app", cwd=objects)
    assert_passes(tmp_path / "app")


def test_objects_that_a_device_link_has_served_are_left_out(objects, tmp_path):
    nvcc("cpu", "-dlink", "main.o", "scale.o", "rest.o", "-o", tmp_path / "dlink.o", cwd=objects)
    link(objects, tmp_path, "main.o", "scale.o", "rest.o", tmp_path / "dlink.o", "caller.o")
    assert (tmp_path / "ids.txt").read_text() == ""


def test_two_shared_libraries_keep_their_own_images(objects, tmp_path):
    for name in ["scale", "other_scale"]:
        flags = ["-shared", "-cudart", "shared", "-Xlinker", "-Bsymbolic-functions"]
        nvcc("cpu", *flags, "main.o", f"{name}.o", "rest.o", "-o", tmp_path / f"lib{name}.so", cwd=objects)
    script = "import ctypes, sys; print([ctypes.CDLL(path).compute() for path in sys.argv[1:]])"
    output = run("python3", "-c", script, tmp_path / "libscale.so", tmp_path / "libother_scale.so").stdout
    assert output == "[130, 140]\n"


def test_relocatable_code_launches_a_kernel_of_a_whole_program_file(tmp_path):
    nvcc(
        "cpu",
        "-c",
        write(tmp_path / "a.cu", '#include <cstdio>\n__global__ void k() { printf("PASSED\\n"); }'),
        cwd=tmp_path,
    )
    main = "__global__ void k();\nint main() { k<<<1, 1>>>(); return cudaDeviceSynchronize(); }"
    nvcc("cpu", "-rdc=true", write(tmp_path / "b.cu", main), "a.o", "-o", "app", cwd=tmp_path)
    assert_passes(tmp_path / "app")


def test_each_file_keeps_its_precision_options(tmp_path):
    functions = """__device__ float square_{0}(float x) {{ return x * x; }}
        __device__ float residue_{0}(float x, float y) {{ return x * x - y; }}"""
    nvcc("cpu", "-dc", "-ftz=true", "-fmad=false", write(tmp_path / "a.cu", functions.format("a")), cwd=tmp_path)
    main = """#include <cstdio>
        __device__ float square_a(float), residue_a(float, float);
        __global__ void k(float tiny, float x, float y) {
          bool flushed = square_a(tiny) == 0 && square_b(tiny) > 0;
          if (flushed && residue_a(x, y) == 0 && residue_b(x, y) != 0) printf("PASSED\\n");
        }
        int main() { k<<<1, 1>>>(1e-20f, 1.1f, 1.1f * 1.1f); return cudaDeviceSynchronize(); }"""
    source = write(tmp_path / "b.cu", functions.format("b") + "\n" + main)
    nvcc("cpu", "-rdc=true", source, "a.o", "-o", "app", cwd=tmp_path)
    assert_passes(tmp_path / "app")


def test_undefined_and_duplicate_symbols(objects, tmp_path):
    errors = link(objects, tmp_path, "main.o", "rest.o", status=255)
    assert "main.cu(6): error: Undefined reference to '_Z5scalei' (scale(int))" in errors
    errors = link(objects, tmp_path, "main.o", "scale.o", "other_scale.o", status=1)
    assert "Multiple definition of '_Z5scalei' in 'other_scale.o', first defined in 'scale.o'" in errors
    errors = nvcc("cpu", "-c", "main.cu", "-o", tmp_path / "whole.o", cwd=objects, status=255).stderr
    assert "Unresolved extern function '_Z5scalei'" in errors


@pytest.mark.parametrize(
    ("offset", "patch", "message"),
    [
        (8, b"\x07", "format version 7"),
        (16, b"\xff\xff\xff", "is damaged"),
        (600, b"scribble", "is damaged"),
        (0, b"\x50\xed\x55\xba", "for NVIDIA GPUs"),
    ],
)
def test_foreign_and_damaged_device_code(objects, tmp_path, offset, patch, message):
    data = bytearray((objects / "scale.o").read_bytes())
    start = data.index(b"cuferryR") + offset
    data[start : start + len(patch)] = patch
    (tmp_path / "bad.o").write_bytes(data)
    assert message in link(objects, tmp_path, tmp_path / "bad.o", status=1)


def test_other_bad_inputs(objects, tmp_path):
    assert "with warps of 32 lanes" in link(objects, tmp_path, "--warp-size=64", "scale.o", status=1)
    assert "cannot read 'absent.o'" in link(objects, tmp_path, "absent.o", status=1)
    run("ar", "rc", tmp_path / "cut.a", objects / "scale.o")
    os.truncate(tmp_path / "cut.a", 1000)
    assert "cannot read" in link(objects, tmp_path, tmp_path / "cut.a", status=1)
    junk = write(tmp_path / "junk.bc", "not bitcode")
    assert "cannot read the device code" in run(LOWER, "compile", junk, "-o", tmp_path / "x.o", status=1).stderr
