"""Atomics whose outcome does not depend on their order: a word that several threads update gets one operation that
commutes, and what an atomic returns is used only in ways that all orders share."""

from .scope import MOST_BLOCKS, MOST_THREADS
from .statements import braces, statement
from .values import absorb, load, loaded, subscript, value

OPERATIONS = [
    *[("atomicAdd", "U")] * 5,
    *[("atomicAdd", type) for type in ("int", "U64", "float", "double")],
    *[(name, "U") for name in ("atomicSub", "atomicMax", "atomicOr", "atomicXor")],
    ("atomicMin", "int"),
    ("atomicMax", "U64"),
]


def term(s, type):
    text = value(s, 0)
    return f"({type})({text} & 7)" if type in ("float", "double") else f"({type}){text}"


def bin_of(s, length):
    return s.pick(f"{load(s)} % {length}", subscript(s, length), subscript(s, length), f"n % {length}")


@statement("atomics", 3)
def global_atomic(s):
    (name, type), length = s.rng.choice(OPERATIONS), s.pick(1, 16, 256, 1024, 5000)
    if not s.kernel.words["zeros"] and s.chance(0.5):
        name, type = OPERATIONS[0]
    bins = s.kernel.region("zeros", length, type)
    return "\n".join(f"{name}(&{bins}[{bin_of(s, length)}], {term(s, type)});" for _ in range(s.pick(1, 1, 2)))


@statement("atomics", 1, where=lambda s: s.cell)
def atomics_on_own_word(s):
    """One thread's accesses to a word happen in order, whatever their types and kinds."""
    stride = s.pick(1, 2)
    word = f"&{s.kernel.region('zeros', 2 * s.cell.high + 2)}[{stride} * {s.cell}]"
    reset = "" if s.once else f"*{word} = 0;\n"
    mixed = [
        f"{reset}atomicAdd({word}, 0x3f800000u);\natomicAdd((float*){word}, {term(s, 'float')});",
        f"atomicAdd({word}, {value(s, 0)});\natomicAdd((U64*){word}, 0xfffffff0ull);",
    ]
    plain = [
        f"atomicAdd({word}, {value(s, 0)});",
        f"atomic{s.pick('Xor', 'Max', 'And', 'Exch', 'Inc', 'Dec')}({word}, {value(s, 0)});",
        absorb(s, f"atomicAdd({word}, 3u)"),
        absorb(s, f"*{word}"),
        absorb(s, f"((U8*){word})[1]"),
        f"*{word} ^= {value(s, 0)};",
    ]
    return "\n".join([s.pick(*mixed[:stride], plain[0]), *s.rng.sample(plain, s.pick(0, 1, 2))])


@statement("atomics", 0.6)
def tickets(s):
    """Who gets which ticket is open, but each is given once."""
    counters, marks = s.kernel.region("zeros", 4), s.kernel.region("zeros", 64)
    counter = f"&{counters}[{s.pick('0', subscript(s, 4))}]"
    ticket = s.pick(f"atomicAdd({counter}, 1u)", f"atomicInc({counter}, 40u)", f"atomicSub({counter}, 3u)")
    return f"atomicAdd(&{marks}[{ticket} % 64], 1u);"


@statement("atomics", 0.5)
def retried_exchange(s):
    word, seen, old, operand = (s.kernel.new_name(stem) for stem in ("word", "seen", "old", "x"))
    update = s.pick(f"{old} + {operand}", f"max({old}, {operand})", f"({old} + 1) * ({operand} | 1) - 1")
    return braces(
        f"U* {word} = &{s.kernel.region('zeros', 8)}[{subscript(s, 8)}];",
        f"U {seen} = 0, {old}, {operand} = {value(s, 0)};",
        "do " + braces(f"{old} = {seen};", f"{seen} = atomicCAS({word}, {old}, {update});"),
        f"while ({seen} != {old});",
    )


@statement("atomics", 1.5, where=lambda s: s.whole_block)
def shared_histogram(s):
    bins, i, length = s.kernel.new_name("bins"), s.kernel.new_name("i"), s.pick(1, 16, 64, 100)
    name, type = s.rng.choice(OPERATIONS)
    each = f"for (U {i} = t; {i} < {length}; {i} += size)"
    publish = f"{each} {name}(&{s.kernel.region('zeros', length, type)}[{i}], {bins}[{i}]);"
    return braces(
        f"__shared__ {type} {bins}[{length}];",
        f"{each} {bins}[{i}] = 0;",
        "__syncthreads();",
        f"{name}(&{bins}[{bin_of(s, length)}], {term(s, type)});",
        "__syncthreads();",
        s.pick(publish, absorb(s, loaded(f"{bins}[{subscript(s, length)}]", type))),
        "" if s.once else "__syncthreads();",
    )


@statement("atomics", 1, where=lambda s: s.cell and (s.together or s.mask and s.once))
def sum_read_back(s):
    """A block, or some lanes of a warp, add in global memory and then look at the sum."""
    name, type = s.rng.choice(OPERATIONS)
    if s.mask and s.once and (not s.together or s.chance(0.6)):
        total = f"{s.kernel.region('zeros', MOST_THREADS, type)}[block * size + t / 32 * 32 + __ffs({s.mask}) - 1]"
        meet = f"__syncwarp({s.mask});"
    else:
        total, meet = f"{s.kernel.region('zeros', MOST_BLOCKS, type)}[block]", "__syncthreads();"
    return "\n".join(
        [f"{name}(&{total}, {term(s, type)});", meet, absorb(s, loaded(total, type))] + [meet] * (not s.once)
    )


@statement("atomics", 0.4, where=lambda s: s.outermost and s.whole_block)
def last_thread_sums_up(s):
    parts, count, i = s.kernel.region("zeros", MOST_BLOCKS), s.kernel.region("zeros", 2), s.kernel.new_name("i")
    total = f"for (U {i} = 0; {i} < blocks; ++{i}) {count}[1] = {count}[1] * 3 + ((volatile U*){parts})[{i}];"
    return "\n".join(
        [
            f"atomicAdd(&{parts}[block], {value(s, 0)});",
            "__threadfence();",
            f"if (atomicAdd({count}, 1u) == blocks * size - 1) " + braces("__threadfence();", total),
        ]
    )
