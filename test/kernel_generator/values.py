"""Expressions without side effects. A value has the type U. Floating-point arithmetic is exact, so that neither
contraction nor the order of a sum can change it."""

from .indices import confine, index
from .scope import BYTES, INTEGERS, REACH, Index


def stored(text, type):
    return f"({type})({text})" if type in INTEGERS else f"({type})(({text}) & 1023)"


def loaded(text, type):
    if type in ("U64", "S64"):
        return f"fold({text})"
    return f"(U){text}" if type in INTEGERS else f"(U)(int){text}"


def subscript(s, length, lowest=0):
    x = index(s) if s.chance(0.8) else Index(s.variable(), 0, 2**32 - 1)
    return confine(s, x, length, lowest)


def element(s, array):
    return array.element.format(f"({subscript(s, array.length)})")


def load(s):
    type = s.pick("U", "U", "U", "U", "U8", "S8", "S16", "U64")
    reach = REACH * 4 // max(4, BYTES[type])
    array = "in" if type == "U" else f"((const {type}*)in)"
    if s.chance(0.15):
        x = index(s)
        return f"((U64){x} < {reach} ? {loaded(f'{array}[{x}]', type)} : 7u)"
    return loaded(f"{array}[{subscript(s, reach, -reach)}]", type)


def load_past_overflow(s):
    counter = s.rng.choice(s.counters)
    key = f"(int)((U){counter if max(-counter.low, counter.high) < 2 * REACH else 'threadIdx.x'} + big)"
    return f"({key} < 0 ? in[(S64){key} + 2147483648ll - {REACH}] : 1u)"


def integer(s, x, y):
    narrow = s.pick("U8", "S8", "U16", "S16")
    return s.pick(
        *(f"({x} {operator} {y})" for operator in "+-*^"),
        f"({x} / ({y} % 9 + 1))",
        f"(U)((int){x} {s.pick('/', '%')} (int)({y} % 9 + 1))",
        f"({x} {s.pick('<<', '>>')} {y} % 32)",
        f"(U)((int){x} >> {y} % 32)",
        f"{s.pick('min', 'max')}({x}, {y})",
        f"(U)(({narrow}){x} {s.pick('+', '-')} ({narrow}){y})",
        f"fold((U64){x} * {y})",
        f"fold((S64)(int){x} * (int){y} >> 7)",
        f"(U)(__popc({x}) + __clz({y}) + __dp4a((U)({x}), (U)({y}), 0U))",
        f"__byte_perm({x}, {y}, {s.pick('a', 'b >> 3', '0x6420')})",
        f"({condition(s, 0)} ? {x} : {y})",
    )


def floating(s, x, y):
    type = s.pick("float", "double")
    first, second = stored(x, type), stored(y, type)
    return s.pick(
        f"(U)(int)({first} * {second} - 77)",
        f"(U)(int)({first} * ({type})0.25 - {second})",
        f"(U)({first} < {second})",
        # The product is a denormal double, which no option may flush.
        f"(U)__double_as_longlong({stored(x, 'double')} * 0x1p-530 * ({stored(y, 'double')} * 0x1p-540))",
    )


def value(s, depth=1):
    choice = s.rng.random()
    if depth and choice < 0.45:
        combine = floating if "floats" in s.kernel.families and s.chance(0.6) else integer
        return combine(s, value(s, depth - 1), value(s, depth - 1))
    if s.arrays and s.chance(0.35):
        array = s.rng.choice(s.arrays)
        return loaded(element(s, array), array.type)
    if s.chance(0.25):
        return load_past_overflow(s) if s.chance(0.04) else load(s)
    return f"(U){index(s)}" if s.chance(0.25) else s.pick("a", "b", "c", "a", "b", "c", "n", "5u")


def uniform_condition(s):
    """One on which a whole block agrees."""
    return s.pick(
        "n % 2", "n > 60", "blockIdx.x != 1", "(blockIdx.x + n) % 3", "in[block] & 8", "(t + size * n) / size % 2"
    )


def condition(s, depth=1):
    if depth and s.chance(0.12):
        return f"({condition(s, 0)} {s.pick('&&', '||')} {condition(s, 0)})"
    if s.chance(0.35):
        return s.pick(f"{s.variable()} % 3 == 0", f"({s.variable()} & 4) != 0", "a < b")
    x = index(s)
    bound = s.pick(f"({x.type})n", f"({x.type})n", 0, 5, 16, 31, 32, 64)
    return f"{x} {s.pick('<', '<', '<=', '>', '>=', '==', '!=')} {bound}"


def absorb(s, text):
    """A statement after which a wrong value would show in the result."""
    variable = s.variable()
    return s.pick(f"{variable} += {text};", f"{variable} ^= {text};", f"{variable} = {variable} * 3 + {text};")
