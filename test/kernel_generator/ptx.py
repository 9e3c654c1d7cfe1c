"""Inline PTX. PTX(what the twin does, the asm statement) keeps both side by side."""

from .scope import FULL_MASK, REACH
from .statements import braces, statement
from .values import absorb, condition, subscript, value
from .waits import turns

# %0 is r, and %1 to %3 are x, y and z.
ARITHMETIC = [
    ("mad.lo.u32 %0, %1, %2, %3;", "x * y + z"),
    ("mul.hi.s32 %0, %1, %2;", "(S64)(int)x * (int)y >> 32"),
    ("sad.u32 %0, %1, %2, %3;", "max(x, y) - min(x, y) + z"),
    ("lop3.b32 %0, %1, %2, %3, 0xe8;", "(x & y) | (x & z) | (y & z)"),
    ("shf.l.wrap.b32 %0, %1, %2, %3;", "((U64)y << 32 | x) << z % 32 >> 32"),
    ("{ .reg .b32 k; and.b32 k, %2, 63; shr.u32 %0, %1, k; }", "(U64)x >> y % 64"),
    ("bfe.s32 %0, %1, 5, 9;", "(int)(x << 18) >> 23"),
    ("bfi.b32 %0, %1, %2, 8, 12;", "(y & ~0xfff00u) | (x & 0xfff) << 8"),
    ("prmt.b32 %0, %1, %2, 0x5410;", "(x & 0xffff) | y << 16"),
    ("cvt.sat.u8.s32 %0, %1;", "min(max((int)x, 0), 255)"),
    ("{ .reg .pred p; setp.lt.s32 p, %1, %2; selp.b32 %0, %3, %1, p; }", "(int)x < (int)y ? z : x"),
    ("{ .reg .pred p; .reg .b32 k; mov.b32 k, %3; setp.gt.u32 p, %1, %2; @p add.u32 k, k, %1; mov.b32 %0, k; }",
     "x > y ? z + x : z"),
    ("{ .reg .b32 k; add.cc.u32 k, %1, %2; addc.u32 %0, %3, k; }", "z + x + y + (x + y < x)"),
    ("{ .reg .b64 w; .reg .b32 l, h; mul.wide.u32 w, %1, %2; mov.b64 {l, h}, w; xor.b32 %0, l, h; }",
     "(U64)x * y >> 32 ^ x * y"),
    ("{ .reg .pred p; .reg .b32 k, s; and.b32 k, %1, 3; mov.b32 s, %2; AGAIN: add.u32 s, s, %3; setp.ne.u32 p, k, 0; "
     "sub.u32 k, k, 1; @p bra AGAIN; mov.b32 %0, s; }", "y + z * (x % 4 + 1)"),
]  # fmt: skip


def spaced(s, text):
    return s.pick(text, text, f"{text} ", f"{{ {text} }}", f"\\n\\t{text}\\n", text.replace(", ", ","))


def ptx(s, twin, text, operands, volatile=True):
    return f'PTX(({twin}), asm{" volatile" * volatile}("{spaced(s, text)}" : {operands}));'


def with_operands(s, *lines):
    """The names x, y, z and r are the statement's own: every other name has a number, or is declared at the top."""
    return braces(f"U x = {value(s, 0)}, y = {value(s, 0)}, z = {s.variable()}, r = 0;", *lines, absorb(s, "r"))


@statement("ptx", 3)
def ptx_arithmetic(s):
    text, twin = s.rng.choice(ARITHMETIC)
    return with_operands(s, ptx(s, f"r = {twin}", text, '"=r"(r) : "r"(x), "r"(y), "r"(z)', s.chance(0.3)))


@statement("ptx", 0.5)
def carry_between_statements(s):
    return with_operands(
        s,
        ptx(s, "x += y", "add.cc.u32 %0, %0, %1;", '"+r"(x) : "r"(y)'),
        ptx(s, "r = z + (x < y)", "addc.u32 %0, %1, 0;", '"=r"(r) : "r"(z)'),
        "r ^= x;",
    )


@statement("ptx", 1, where=lambda s: s.outermost and s.cell)
def named_register(s):
    """A register outlives its statement. The first value that is read from it is needed only later, and not always."""
    p = f"{s.kernel.name}_{s.kernel.new_name('p')}"
    s.kernel.opening.append(f'PTX(0, asm volatile(".reg .pred {p};"));')
    test = f"setp.gt.u32 {p}, %0, 99;"
    return with_operands(
        s,
        "U first;",
        ptx(s, "0", test, ': "r"(x)'),
        ptx(s, "first = x > 99 ? z : 1", f"selp.b32 %0, %1, 1, {p};", '"=r"(first) : "r"(z)', False),
        ptx(s, "0", test, ': "r"(y)'),
        ptx(s, "r = y > 99 ? z : 2", f"selp.b32 %0, %1, 2, {p};", '"=r"(r) : "r"(z)', False),
        f"if ({condition(s)}) {s.kernel.region('out', s.cell.high + 1)}[{s.cell}] = first;",
    )


@statement("ptx", 1)
def ptx_load(s):
    type, suffix = s.pick(("U", "u32"), ("S8", "s8"), ("U16", "u16"))
    address = f"(const {type}*)in + {subscript(s, REACH - 4)}"
    text = f"ld{s.pick('', '.global', '.global.nc')}.{suffix} %0, [%1+4];"
    return with_operands(s, ptx(s, f"r = ({address})[4 / sizeof({type})]", text, f'"=r"(r) : "l"({address})', False))


@statement("ptx", 1.5, where=lambda s: s.cell)
def ptx_store(s):
    type, suffix = s.pick(("U", "u32"), ("U8", "u8"), ("U8", "b8"), ("U16", "u16"))
    cell = f"{s.kernel.region('out', s.cell.high + 1, type)}[{s.cell}]"
    # The sum leaves its integer in the low bits of a float.
    source = s.pick("x", "__float_as_uint((float)(x & 1023) + 12582912.0f)")
    text = f"st{s.pick('', '.global')}.{suffix} [%0], %1;"
    store = ptx(s, f"{cell} = ({type}){source}", text, f': "l"(&{cell}), "r"({source}) : "memory"')
    return with_operands(s, store, s.pick("", f"r = {cell};"))


@statement("ptx", 0.7)
def ptx_reduction(s):
    word = f"&{s.kernel.region('zeros', 64)}[{subscript(s, 64)}]"
    name, suffix = s.pick(("Add", "add.u32"), ("Max", "max.u32"), ("Xor", "xor.b32"))
    text, operands = f"red.global.{suffix} [%0], %1;", f': "l"({word}), "r"(x) : "memory"'
    return with_operands(s, ptx(s, f"atomic{name}({word}, x)", text, operands))


@statement("ptx", 2, where=lambda s: s.mask == FULL_MASK)
def ptx_shuffle(s):
    twin = f"r = __shfl_up_sync({FULL_MASK}, x, 2) + (lane >= 2 ? y : 0)"
    text = "{ .reg .pred p; .reg .b32 k; shfl.sync.up.b32 k|p, %1, 2, 0, -1; @p add.u32 k, k, %2; mov.b32 %0, k; }"
    return with_operands(s, ptx(s, twin, text, '"=r"(r) : "r"(x), "r"(y)'))


@statement("warps", 1.5, where=lambda s: s.mask == FULL_MASK)
def matrix_products(s):
    """The second product adds to the first, shares an operand with it, or has its sums as operands.

    Where lanes have first waited for each other, their warp comes to the products in parts.
    """
    wait = [turns(s), "__syncwarp();"] if s.whole_block and s.once and s.chance(0.5) else []
    i, second = s.kernel.new_name("i"), s.pick("y, z, r, t", "x, z, z, y", "z, y, x, z", "r, t, x, y")
    products = f"multiply_bytes(x, y, r, t); multiply_bytes({second});"
    loop = f"for (U {i} = 0; {i} < {s.pick('1', 'n % 4')}; ++{i}) {braces(products)}"
    return with_operands(s, *wait, "U t = n;", loop, "r ^= t + x + y + z;")


@statement("ptx", 1)
def pair_of_halves(s):
    """The loop carries the two halves apart. Neither is a NaN, and the product negates the second."""
    i = s.kernel.new_name("i")
    product = ptx(s, "r = y ^ 0x80000000", "mul.f16x2 %0, %1, %2;", '"=r"(r) : "r"(y), "r"(0xbc003c00)', False)
    body = braces("y = low | (U)high << 16;", product, "low = r >> 16, high = r & 0xbfff;")
    return with_operands(s, "U16 low = x & 0xbfff, high = z & 0xbfff;", f"for (U {i} = 0; {i} < n % 5; ++{i}) {body}")
