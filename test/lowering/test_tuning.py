"""The tuning passes, each from small IR; the PTX that they leave together; and bench/run."""

import itertools
import operator
import random
import re

import pytest
from harness import BUILD, CASES, CUDA, PRIVATE, ROOT, need_program, needs_cuda, nvcc, run

DATA = ROOT / "test/data/tuning"
BENCH = ROOT / "bench"


def opt(passes, source):
    plugin = PRIVATE / "cuferry-tuning.so"
    return run(need_program("opt-22"), f"-load-pass-plugin={plugin}", f"-passes={passes}", "-S", source).stdout


@pytest.mark.parametrize("source", sorted(DATA.glob("*.ll")), ids=lambda path: path.stem)
def test_pass(source):
    passes = source.read_text().partition("\n")[0].removeprefix("; passes: ")
    run(need_program("FileCheck-22"), source, stdin=opt(passes, source))


def test_every_pass_has_a_test():
    names = re.findall(r"^\w+Transform (\w+);", (ROOT / "tuning/passes.hpp").read_text(), re.MULTILINE)
    assert len(names) > 20
    assert [name for name in names if not (DATA / f"{name}.ll").exists()] == []


def test_ptx_is_fixed_up():
    source = DATA / "fix_up.ptx"
    fixed = run(PRIVATE / "cuferry-fix-ptx", source, "sm_100f", "-o", "-").stdout
    run(need_program("FileCheck-22"), source, stdin=re.sub("//.*", "", fixed))


def test_malformed_ptx_is_refused(tmp_path):
    source = tmp_path / "in.ptx"
    source.write_text(".entry k() { /* never closed")
    result = run(PRIVATE / "cuferry-fix-ptx", source, "sm_90", "-o", tmp_path / "out.ptx", status=1)
    assert "a comment is not closed" in result.stderr
    assert list(tmp_path.iterdir()) == [source]


def lanes(word, count, kind):
    bits = 32 // count
    values = [word >> shift & (1 << bits) - 1 for shift in range(0, 32, bits)]
    return [value - (value >> bits - 1 << bits) for value in values] if kind == "s32" else values


def test_video_instructions_keep_their_values(tmp_path):
    """Constant operands fold, so the expansion's value can be compared with each lane's."""
    operations = {"add": operator.add, "sub": operator.sub, "min": min, "max": max, "absdiff": lambda a, b: abs(a - b)}
    operations |= {f"{name}.sat": operations[name] for name in ("add", "sub")}
    operations |= {f"set.{name}": getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}
    edges = random.Random(1)
    words = [int.from_bytes(edges.choices(b"\x00\x01\x35\x7e\x7f\x80\x81\xca\xff", k=4), "big") for _ in range(12)]
    calls, expected = [], []
    for name, count, kind, a, b in itertools.product(operations, (2, 4), ("u32", "s32"), words, words):
        if (name, count) == ("absdiff", 4):
            continue
        bits = 32 // count
        least = -(1 << bits - 1) if kind == "s32" else 0
        values = map(operations[name], lanes(a, count, kind), lanes(b, count, kind))
        if name.endswith("sat"):
            values = (min(max(value, least), least + (1 << bits) - 1) for value in values)
        expected.append(sum(value % (1 << bits) << lane * bits for lane, value in enumerate(values)))
        stem, dot, modifier = name.partition(".")
        text = f"v{stem}{count}{f'.{kind}' * (2 if stem == 'set' else 3)}{dot}{modifier} $0,$1,$2,$3;"
        calls.append(f'%r{len(calls)} = call i32 asm "{text}", "=r,r,r,r"(i32 {a}, i32 {b}, i32 0)')
    body = "".join(f"{call}\nstore i32 %r{number}, ptr %out\n" for number, call in enumerate(calls))
    source = tmp_path / "video.ll"
    source.write_text(f"define void @all(ptr %out) {{\n{body}ret void\n}}\n")
    assert [int(word) % 2**32 for word in re.findall(r"store i32 (-?\d+)", opt("expand-video", source))] == expected


def ptx(source, folder, *flags):
    nvcc("nvidia", "-arch=sm_90", f"-I{ROOT}", *flags, "-ptx", source, "-o", folder / "out.ptx")
    return (folder / "out.ptx").read_text()


@needs_cuda
@pytest.mark.parametrize(
    ("name", "wanted", "unwanted"),
    [
        ("address_spaces", r"ld\.shared", r"\bld\.b32"),
        ("bit_count", r"popc\.b64", r"and\.b64"),
        ("butterfly", r"fma\.rn\.f32", r"neg\.f32"),
        ("cast_tile", r"\.extern \.shared \.align 16", r"(ld|st)\.shared\.b32"),
        ("column_sum", r"ld\.global\.nc", r"ld\.global\.b32"),
        ("contended_maximum", r"atom\.global\.cas\.b32", r"fence|acquire"),
        ("conversion", r"cvt\.rzi\.s32\.f64", r"setp\.nan"),
        ("half_sum", r"(?s)(cvt\.f32\.f16.*){4}", r"\.local"),
        ("large_callee", r"fma\.rn\.f32", r"call|\.local"),
        ("long_row", r"(?s)(ld\.global.*){5}", r"\.local"),
        ("packed_bytes", r"xor\.b32", r"vadd4|vsub4|vset4"),
        ("packed_halves", r"mov\.b32\s+%r\d+, \{%rs", r"shl\.b32\s+%r\d+, %r\d+, 16"),
        ("shared_offsets", r"ld\.shared.*\+564\]", r"\.local"),
        ("split_count", r"(?s)(atom\.global\.add.*){3}", r"selp\.b64"),
        ("struct_copy", r"ld\.global\S*\.v[24]", r"\.b8\s+%|\.local"),
        ("tensor_tile", r"wmma\.load\.a\S*\.shared", r"wmma\.(load|store)(?!\S*\.(shared|global))"),
        ("written_parameter", r"st\.local\.b32", r"\.local\.b8\s+\[|st\.local\.v"),
    ],
)
def test_cliff_is_avoided(tmp_path, name, wanted, unwanted):
    text = re.sub("//.*", "", ptx(BENCH / "cliffs" / f"{name}.cu", tmp_path))
    assert re.search(wanted, text)
    assert not re.search(unwanted, text)


@needs_cuda
@pytest.mark.parametrize("flags", [[], ["-G"]], ids=["optimised", "debug"])
def test_asm_statements_keep_their_order(tmp_path, flags):
    text = ptx(CASES / "execution/asm_named_register_sunk.cu", tmp_path, *flags)
    assert re.findall(r"(setp|selp).*positive", text) == ["setp", "selp"] * 2


@needs_cuda
def test_narrow_stores_in_asm_go_through_a_move(tmp_path):
    text = ptx(CASES / "execution/narrow_store_in_asm.cu", tmp_path)
    assert re.findall(r"st\.global\.u8 \[.*\], (%[a-z]+)", text) == ["%bits"] * 3


@needs_cuda
@pytest.mark.parametrize(("flags", "store"), [([], "st.global.b32"), (["-rdc=true"], "st.b32")], ids=["whole", "rdc"])
def test_loaded_pointers_are_global_only_in_a_whole_program(tmp_path, flags, store):
    (tmp_path / "rows.cu").write_text("__global__ void k(int** rows) { **rows = 1; }")
    assert store in ptx(tmp_path / "rows.cu", tmp_path, *flags)


@needs_cuda
@pytest.mark.parametrize(
    ("flags", "granted"),
    [(["-cubin"], True), (["-cubin", "-Xptxas=-maxrregcount=32"], False), (["-ptx"], False)],
    ids=["default", "limited", "ptx"],
)
def test_registers_are_granted_unless_the_user_may_limit_them(tmp_path, flags, granted):
    (tmp_path / "k.cu").write_text("__global__ void k(int* out) { *out = 1; }")
    nvcc("nvidia", "-arch=sm_90", *flags, "--keep", "k.cu", cwd=tmp_path)
    assert (".maxnreg 64" in (tmp_path / "k.ptx").read_text()) == granted


@needs_cuda
def test_constant_table_is_read_from_global_memory(tmp_path):
    text = ptx(DATA / "local_table.cu", tmp_path)
    assert "ld.local" not in text
    assert text.count("ld.global") == 2


@needs_cuda
@pytest.mark.parametrize("flags", [[], ["--fmad=false"]], ids=["default", "no-fmad"])
def test_fuses_what_nvcc_fuses(tmp_path, flags):
    def arithmetic(text):
        kernels = text.split(".entry")[1:]
        return [sorted(re.findall(r"\b(?:fma|mul|add|sub)[.\w]*\.f32", kernel)) for kernel in kernels]

    source = DATA / "contraction.cu"
    run(CUDA / "bin/nvcc", "-arch=sm_90", *flags, "-ptx", source, "-o", tmp_path / "nvcc.ptx")
    assert arithmetic(ptx(source, tmp_path, *flags)) == arithmetic((tmp_path / "nvcc.ptx").read_text())


def bench(*arguments, **options):
    return run(BENCH / "run", "cpu", "--build", BUILD, "--rounds", "1", *arguments, **options)


def test_bench_times_what_was_saved(tmp_path):
    bench("--only", "histogram", "--save", tmp_path)
    report = bench("--only", "histogram", "--load", tmp_path).stdout
    ours, twin, ratio = map(float, re.search(r"histogram(.*)", report)[1].split())
    assert ratio == pytest.approx(ours / twin, abs=0.01)
    assert "empty launch" in report


def test_bench_names_an_unknown_kernel():
    assert "no benchmark named nope" in bench("--only", "nope", status=1).stderr
