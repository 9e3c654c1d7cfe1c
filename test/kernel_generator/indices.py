"""Indices that mostly follow from lane to lane, but wrap, are clamped or start a new row somewhere inside a gang. Their
bounds are tracked, so that an access needs no remainder that would hide its shape from the vectoriser."""

from .scope import BYTES, INTEGERS, LARGEST_N, Index


def limits(type):
    bits = 8 * BYTES[type]
    return (0, 2**bits - 1) if type.startswith("U") else (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1)


def fits(low, high, type):
    return limits(type)[0] <= low and high <= limits(type)[1]


def cast(x, type):
    low, high = (x.low, x.high) if fits(x.low, x.high, type) else limits(type)
    if BYTES[type] < 4:
        return Index(f"(int)({type}){x}", low, high, "int")
    return Index(f"({type}){x}", low, high, type)


def arithmetic(x, text, low, high):
    """The result of an operation on x, or x itself where a signed type could overflow."""
    if fits(low, high, x.type):
        return Index(f"({text})", low, high, x.type)
    return Index(f"({text})", *limits(x.type), x.type) if x.type.startswith("U") else x


def offset(s, x):
    k, n = s.pick(1, 3, 8, 16, 100, 120, 240, 32760, 65500), f"({x.type})n"
    return s.pick(
        arithmetic(x, f"{x} + {k}", x.low + k, x.high + k),
        arithmetic(x, f"{x} - {k % 50}", x.low - k % 50, x.high - k % 50),
        arithmetic(x, f"{x} + {n}", x.low + 1, x.high + LARGEST_N),
        arithmetic(x, f"{x} - {n}", x.low - LARGEST_N, x.high - 1),
        arithmetic(x, f"{n} - {x}", 1 - x.high, LARGEST_N - x.low),
        arithmetic(x, f"1023 - {x}", 1023 - x.high, 1023 - x.low),
    )


def scale(s, x):
    k = s.pick(2, 2, 3, 4, 8, 9)
    return arithmetic(x, f"{x} * {k}", x.low * k, x.high * k)


def divide(s, x):
    k = s.pick(2, 7, 16, 18, 32, 50, 64)
    below = min(x.low, 0)
    return s.pick(
        arithmetic(x, f"{x} / {k}", x.low // k, -(-x.high // k)),
        arithmetic(x, f"{x} / {k} * 2", x.low // k * 2, -(-x.high // k) * 2),
        arithmetic(x, f"{x} % {k}", max(below, 1 - k), k - 1),
        arithmetic(x, f"{x} / ({x.type})n", below, max(x.high, 0)),
        arithmetic(x, f"{x} % ({x.type})n", max(below, 1 - LARGEST_N), LARGEST_N - 1),
    )


def mask(s, x):
    shift, kept, k = s.pick(1, 2, 4, 5), s.pick(7, 15, 31, 63, 255, 0x3F0, 0x1FE), s.pick(1, 5, 16, 31, 64)
    return s.pick(
        arithmetic(x, f"{x} >> {shift}", x.low >> shift, x.high >> shift),
        arithmetic(x, f"{x} & {kept}", 0, kept),
        arithmetic(x, f"{x} & ~({x.type})15", x.low & ~15, x.high),
        arithmetic(x, f"{x} {s.pick('|', '^')} {k}", x.low & ~127, x.high | 127),
    )


def clamp(s, x):
    k, n = s.pick(0, 9, 40), f"({x.type})n"
    either = min(x.low, 0), max(x.high, LARGEST_N)
    return s.pick(
        arithmetic(x, f"min({x}, {n})", min(x.low, 1), min(x.high, LARGEST_N)),
        arithmetic(x, f"max({x}, ({x.type}){k})", max(x.low, k), max(x.high, k)),
        arithmetic(x, f"{x} {s.pick('<', '>=', '!=')} {n} ? {x} : {k}", *either),
    )


def convert(s, x):
    return cast(x, s.pick("int", "int", *INTEGERS))


def overflow(s, x):
    """`big` is a little below INT_MAX, so the sum changes its sign among the first threads."""
    return cast(Index(f"((U){x} + big)", *limits("U")), s.pick("int", "int", "S16", "S64"))


def add_another(s, x):
    y = s.rng.choice(s.counters)
    return arithmetic(x, f"{x} + ({x.type}){y}", x.low + y.low, x.high + y.high)


def index(s):
    x = s.rng.choice(s.counters)
    if s.chance(0.4):
        x = cast(x, "int")
    for _ in range(s.pick(0, 1, 1, 2, 2, 3)):
        x = s.pick(offset, offset, scale, divide, mask, clamp, convert, convert, overflow, add_another)(s, x)
    return x


def confine(s, x, length, lowest=0):
    """x if it lies in [lowest, length), or else something made from it that does."""
    if lowest <= x.low and x.high < length:
        return x.text
    return s.pick(
        f"(U){x} % {length}",
        f"(U){x} % {length}",
        f"min((U){x}, {length - 1}u)",
        f"min(max((int){x}, {lowest}), {length - 1})",
    )


def permuted(s, cell):
    """An index that is different for different cells, and the length of an array for it."""
    length = (cell.high // 64 + 1) * 64
    k = s.pick(2, 3, 4, 9)
    return s.pick(
        (cell.text, length),
        (cell.text, length),
        (f"{length - 1} - {cell}", length),
        (f"{cell} * {k} + {k // 2}", length * k),
        (f"{cell} ^ {k}", length),
        (f"({cell} + n) % {length}", length),
        (f"{cell} % 16 * {length // 16} + {cell} / 16", length),
        (f"{cell} / 24 * 32 + {cell} % 24", 2 * length),
        (f"{cell} / 256 * 256 + (U8)({cell} + n)", length + 256),
    )
