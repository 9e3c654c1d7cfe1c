"""cuferry-lower reads modules of PTX text: clang's, those written by hand, and broken ones."""

import re
import shutil

import pytest
from harness import (
    CASES,
    PRIVATE,
    ROOT,
    VERIFIED,
    assert_passes,
    case_flags,
    need_program,
    nvcc,
    run,
    skip_for_processor,
    skip_without_cccl,
    toolkit,
)

LOWER = PRIVATE / "cuferry-lower"
DATA = ROOT / "test/data/ptx"
HEADER = ".version 8.0\n.target sm_80\n.address_size 64\n"

IN_CI = {"programs/device_heap_virtual-O0", "programs/tiled_matmul-O2"}
# What cannot make the trip, and why.
LEFT_OUT = {
    "device/heap_and_barriers": "clang's optimiser removes a malloc that must fail",
    "device/layouts_and_addresses": "clang's PTX turns a NaN into the integer 0",
}


def trips():
    for source in sorted(CASES.glob("*/*.cu")):
        name = f"{source.parent.name}/{source.stem}"
        for level in ("-O0", "-O2"):
            if re.search(rb'__global__|<<<|[.]cuh"', source.read_bytes()) and name not in LEFT_OUT:
                marks = [] if name + level in IN_CI else [pytest.mark.sweep]
                yield pytest.param(source, level, id=name + level, marks=marks)


def nvcc_through_ptx(folder, level, *arguments):
    """Runs nvcc for cpu with a cuferry-lower that gets PTX in place of bitcode."""
    shutil.copy(LOWER, folder)
    swap = [need_program("bwrap"), "--dev-bind", "/", "/", "--bind", ROOT / "test/mocks/lower-through-ptx", LOWER]
    env = VERIFIED | {"PTX_FOLDER": str(folder), "PTX_LEVEL": level}
    result = run(*swap, toolkit("cpu") / "bin/nvcc", *arguments, env=env, cwd=folder, status=None)
    if "no libcall available" in result.stderr:
        pytest.skip("clang has no PTX for a math function without libdevice")
    assert result.returncode == 0, result.stderr
    (folder / LOWER.name).unlink()
    assert list(folder.glob("*.ptx"))


@pytest.mark.parametrize(("source", "level"), trips())
def test_a_program_runs_from_clangs_ptx(source, level, tmp_path):
    skip_for_processor(source)
    skip_without_cccl("cpu", source)
    nvcc_through_ptx(tmp_path, level, *case_flags(source), source, "-o", "app")
    assert_passes(tmp_path / "app", cwd=tmp_path)


def test_ptx_and_bitcode_call_each_other(tmp_path):
    nvcc_through_ptx(tmp_path, "-O2", "-dc", "-DSIDE=0", DATA / "mixed.cu", "-o", "ptx.o")
    nvcc("cpu", "-rdc=true", "-DSIDE=1", DATA / "mixed.cu", "ptx.o", "-o", "app", cwd=tmp_path, env=VERIFIED)
    assert_passes(tmp_path / "app")


def test_ptx_written_by_hand_runs(tmp_path):
    text = (DATA / "by_hand.ptx").read_bytes()
    source = tmp_path / "手写 module.ptx"
    source.write_bytes(b"\xef\xbb\xbf// \xd6\xd0\xce\xc4\r\n" + text.replace(b"\n", b"\r\n") + b"\0")
    nvcc("cpu", DATA / "by_hand.cu", "-lcuda", "-o", tmp_path / "app")
    for options in ([], ["--skip=recover-pointers", "--skip=step-racing-accesses"]):
        run(LOWER, "compile", "--verify", *options, source, "-o", tmp_path / "a.o")
        run("ld.lld-22", "-shared", "-Bsymbolic", "--undefined=__cuferry_module", "a.o", "-o", "a.cubin", cwd=tmp_path)
        assert run(tmp_path / "app", tmp_path / "a.cubin").stdout == "77\nPASSED\n"
    if (PRIVATE / "ocml.bc").exists():
        amd = ["--platform=amd", "--arch=gfx90a", f"--math-library={PRIVATE / 'ocml.bc'}"]
        run(LOWER, "compile", "--verify", *amd, source, "-o", tmp_path / "a.o")


AXPY = """.entry axpy(.param .u64 x, .param .u64 y, .param .f32 a) {
  .reg .b32 %r<3>; .reg .b64 %rd<3>; .reg .f32 %f<3>;
  mov.u32 %r0, %ctaid.x; mov.u32 %r1, %ntid.x; mov.u32 %r2, %tid.x; mad.lo.s32 %r0, %r0, %r1, %r2;
  mul.wide.s32 %rd0, %r0, 4; ld.param.u64 %rd1, [x]; ld.param.u64 %rd2, [y]; ld.param.f32 %f0, [a];
  add.s64 %rd1, %rd1, %rd0; add.s64 %rd2, %rd0, %rd2;
  ld.global.f32 %f1, [%rd1]; ld.global.f32 %f2, [%rd2]; fma.rn.f32 %f2, %f0, %f1, %f2; st.global.f32 [%rd2], %f2;
}"""


def lower(folder, text, command="portable", *more, **options):
    (folder / "a.ptx").write_text(text)
    return run(LOWER, command, "a.ptx", *more, "-o", "out", cwd=folder, timeout=60, **options)


def test_a_plain_kernel_is_vectorised(tmp_path):
    printed = lower(tmp_path, HEADER + AXPY, "compile", env={"CUFERRY_CPU_LOWERING": "print"}).stderr
    assert re.search(r"load <\d+ x float>", printed)
    assert re.search(r"store <\d+ x float>", printed)


def test_a_debugger_gets_the_lines_of_the_ptx(tmp_path):
    lower(tmp_path, HEADER + AXPY, "compile", "--debug")
    assert re.search(r"a\.ptx +9 ", run("objdump", "--dwarf=decodedline", tmp_path / "out").stdout)


def kernel(body):
    return HEADER + f".entry k(.param .u64 p) {{ .reg .b16 h; .reg .b32 r<4>; .reg .b64 a; .reg .pred q;\n{body}\n}}"


BAD_MODULES = [
    (".target sm_80", 1, "expected '.version'"),
    (".version 8.0\n.target sm_80\n.address_size 32", 3, "only an address size of 64"),
    (HEADER + "\n.global .texref t;", 5, "'.texref' is not supported"),
    (HEADER + ".entry k() {\nret;", 4, "this '{' is not closed"),
    (HEADER + ".global .u32 a;\n.global .u32 a;", 5, "'a' is defined twice"),
    (HEADER + ".func f(.param .b32 x);\n.func f(.param .b64 x) {}", 5, "differs from its declaration in line 4"),
    (HEADER + ".global .u32 a[2] = {1,\n2,\n3};", 6, "too many elements"),
    (HEADER + ".global .u32 a[2] = {1,\nb};\n.global .u32 b;", 5, "an address does not fit"),
    (HEADER + ".shared .u32 s;\n.global .u64 a = generic(s);", 5, "'s' is not a function, nor a variable"),
    (HEADER + ".shared .u32 s = 1;", 4, "cannot have an initialiser"),
    (HEADER + ".global .u8 a[65536][65536][65536][65536][2];", 4, "is too large"),
    (HEADER + ".global .u8 a[4000000000] = {1};", 4, "the initialised variables are too large"),
    (HEADER + ".global .u32 __cuferry_barrier;", 4, "is reserved"),
    (HEADER + ".entry k(.param .b8 a[30000], .param .b8 b[30000]) {}", 4, "more than 32764 bytes"),
    (kernel("wgmma.fence.sync.aligned;"), 5, "instruction 'wgmma.fence.sync.aligned' is not supported"),
    (kernel("/* one\ntwo */ mov.u32 r4, 0;"), 6, "register 'r4' is not declared"),
    (kernel("add.u32 r0, h, 1;"), 5, "the type of register 'h' does not fit"),
    (kernel("@r0 ret;"), 5, "the type of register 'r0' does not fit"),
    (kernel(".local .u32 v; mov.u32 r0, v;"), 5, "only addresses in shared memory fit in 32 bits"),
    (kernel("{ L: } bra L;"), 5, "label 'L' is not defined"),
    (kernel("call k, (a);"), 5, "'k' is not declared as a .func"),
    (kernel("call a, (r0);"), 5, "needs a prototype"),
    (kernel("call f, (a);") + ".func f(.reg .b32 x) {}", 5, "the size of 'a' is not that of"),
    (kernel("call f;") + ".extern .func f();", 5, "Unresolved extern function 'f'"),
    (kernel("call sinf, (a);") + ".extern .func sinf(.param .b64 x);", 5, "does not fit the parameters of 'sinf'"),
    (kernel("{" * 300 + "}" * 300), 5, "nested too deeply"),
    (kernel("mov.u32 r0, " + "(" * 100000), 5, "the statement is too long"),
    (kernel("mov.u32 r0, \x01;"), 5, "stray byte 0x01"),
]


def test_a_bad_module_is_an_error_at_its_line(tmp_path):
    for text, line, message in BAD_MODULES:
        result = lower(tmp_path, text, status=None)
        assert re.match(f"a.ptx, line {line}; error   : .*{re.escape(message)}", result.stderr), (
            message,
            result.stderr,
        )
        assert result.returncode in (2, 255)
        assert not (tmp_path / "out").exists()


def test_modules_link(tmp_path):
    shared = ".common .global .u32 c;\n.weak .func w() {}\n.global .u32 own;\n"
    (tmp_path / "b.ptx").write_text(HEADER + shared + ".visible .global .u32 v = 1;\n.visible .func f() {}")
    caller = kernel("call f; call w; st.u32 [v], 2;") + shared + ".extern .func f();\n.extern .global .u32 v;"
    lower(tmp_path, caller, "link", "b.ptx", "--module-list=ids", "--verify")
    failed = lower(tmp_path, caller, "link", "b.ptx", "b.ptx", "--module-list=ids", status=1)
    assert "Multiple definition" in failed.stderr


def test_huge_ranges_and_long_functions_take_little_time(tmp_path):
    steps = "".join(f"add.u64 %x{i + 1}, %x{i}, 4; @q bra L{i}; L{i}: " for i in range(5000))
    lower(tmp_path, kernel(f".reg .b64 %x<999999999>; ld.param.u64 %x0, [p]; {steps} st.u32 [%x5000], 1;"))
