"""Memory that one thread has to itself: cells and records in global memory, and arrays in any kind of memory."""

from .indices import permuted
from .scope import BYTES, INTEGERS, MOST_IN_BLOCK, REACH, Array
from .statements import block, braces, statement
from .values import absorb, condition, element, loaded, stored, subscript, value


def owns_a_cell(s):
    return s.cell is not None


@statement("memory", 2, where=owns_a_cell)
def store(s):
    type = s.pick("U", "U", *BYTES)
    position, length = permuted(s, s.cell)
    cell = f"{s.kernel.region('out', length, type)}[{position}]"
    if type not in INTEGERS:
        return f"{cell} = {stored(value(s), type)};"
    read_back = "\n" + absorb(s, loaded(cell, type)) if s.chance(0.3) else ""
    return f"{cell} {s.pick('=', '^=')} {stored(value(s), type)};" + read_back


@statement("memory", 0.5, where=owns_a_cell)
def store_by_one_of_a_group(s):
    group = s.pick(16, 32, 50, 64)
    cells = s.kernel.region("out", s.cell.high // group + 1)
    return f"if ({s.cell} % {group} == {s.pick(0, 7)}) {cells}[{s.cell} / {group}] += {value(s)};"


@statement("memory", 0.5)
def mark(s):
    """Several threads may store to one cell, but all store the same."""
    type, length = s.pick("U", "U8"), s.pick(1, 8, 256)
    return f"if ({condition(s)}) {s.kernel.region('out', length, type)}[{subscript(s, length)}] = ({type})n;"


@statement("memory", 0.25, where=owns_a_cell)
def store_past_overflow(s):
    key = f"(int)((U){s.cell} + big)"
    return f"if ({key} < 0) {s.kernel.region('out', s.cell.high + 1)}[(S64){key} + 2147483648ll] = {value(s)};"


@statement("memory", 0.8, where=owns_a_cell)
def store_record(s):
    type, count = s.pick("U", "U", "U8", "S16", "float", "U64"), s.pick(2, 3, 4)
    records = s.kernel.region("out", (s.cell.high + 1) * count, type)
    fields = s.rng.sample(range(count), s.pick(count, count, count - 1))
    return "\n".join(f"{records}[{s.cell} * {count} + {k}] = {stored(value(s, 0), type)};" for k in fields)


@statement("memory", 0.8)
def load_record(s):
    count, r = s.pick(2, 3, 4, 5), s.kernel.new_name("r")
    type = s.pick(f"Record<{count}>", "Aligned") if count == 4 else f"Record<{count}>"
    reach = REACH // count
    lines = [f"{type} {r} = ((const {type}*)in)[{subscript(s, reach, -reach)}];"]
    if s.chance(0.3):
        lines.append(f"{r}.field[{s.variable()} % {count}] += n;")
    if s.cell and s.chance(0.4):
        lines.append(f"(({type}*){s.kernel.region('out', (s.cell.high + 1) * count)})[{s.cell}] = {r};")
    return braces(*lines, absorb(s, f"({r}.field[{s.pick(0, 1)}] - 2 * {r}.field[{count - 1}])"))


@statement("memory", 2)
def load_packed_block(s):
    """Groups of lanes share a block, as with quantised numbers, and a lane's place in its group picks the fields."""
    lane, group = s.pick("threadIdx.x", "threadIdx.x", "(int)threadIdx.x", "g", "(int)g"), s.pick(2, 4, 8, 16, 32)
    p, j, size = s.kernel.new_name("p"), s.kernel.new_name("j"), s.pick(8, 16, 24)
    first = s.pick("0", "n", f"n % 3 * ({lane} / {group} % 8)", f"({lane} ^ n) % 16")

    def field():
        type = s.pick("U8", "S8", "U16", "S16", "U", "U64")
        place = s.pick("0", j, f"{j} / 2", f"{j} % 4 * 2", f"({j} ^ 1)", f"({group - 1} - {j})")
        return loaded(f"((const {type}*){p})[{place} + {s.rng.randint(-1, 3)}]", type)

    def fields():
        return "(" + " + ".join(f"{factor}u * {field()}" for factor in (1, 3, 5, 7)[: s.pick(1, 2, 4)]) + ")"

    return braces(
        f"const U8* {p} = (const U8*)(in - {REACH // 2}) + (int)({lane} / {group} + {first}) * {size};",
        f"const int {j} = {lane} % {group};",
        absorb(s, fields()),
        f"if ({j} {s.pick('< 2', '% 2', '!= 1')}) {absorb(s, fields())} else {absorb(s, fields())}",
    )


@statement("memory", 0.4)
def unaligned_copy(s):
    type, r = s.pick("U16", "U", "U64"), s.kernel.new_name("r")
    source = f"(const {type}*)((const U8*)in + {subscript(s, REACH)})"
    copy = f"{s.pick('memcpy', '__builtin_memcpy')}(&{r}, {source}, sizeof {r});"
    return braces(f"{type} {r};", copy, absorb(s, loaded(r, type)))


@statement("arrays", 4, where=lambda s: len(s.arrays) < 2, nests=True)
def own_array(s):
    kernel = s.kernel
    type, length = s.pick("U", "U", *BYTES), s.pick(2, 3, 5, 8)
    name, i = kernel.new_name("own", f"{type}*"), kernel.new_name("i")
    place = s.pick("private", "private", "private", "shared", "global") if s.cell else "private"
    if place == "private":
        declaration, form = f"{type} {name}[{length}];", f"{name}[{{}}]"
    elif place == "shared":
        length = min(length, 3)
        declaration = f"__shared__ {type} {name}[{length * MOST_IN_BLOCK}];"
        form = s.pick(f"{name}[t * {length} + {{}}]", f"{name}[{{}} * {MOST_IN_BLOCK} + t]")
    else:
        declaration = f"{type}* {name} = {kernel.region('out', (s.cell.high + 1) * length, type)};"
        form = f"{name}[{s.cell} * {length} + {{}}]"
    array = Array(form, length, type)
    inner = s.inner(arrays=(*s.arrays, array))
    fill = f"for (U {i} = 0; {i} < {length}; ++{i}) {form.format(i)} = {stored(f'{s.variable()} + {i}', type)};"
    if place == "private" and s.chance(0.3):
        declaration, fill = f"{type} {name}[{length}] = {s.pick('{}', '{7, 3}')};", ""
    return braces(declaration, fill, block(inner), array_store(inner), absorb(s, loaded(element(s, array), type)))


@statement("arrays", 2, where=lambda s: s.arrays)
def array_store(s):
    array = s.rng.choice(s.arrays)
    target = element(s, array)
    if array.type in INTEGERS and s.chance(0.2):
        return f"((U8*)&{target})[{s.variable()} % {BYTES[array.type]}] = (U8){value(s, 0)};"
    others = [other for other in s.arrays if other.type == array.type]
    if s.chance(0.2):
        target = f"*({condition(s, 0)} ? &{target} : &{element(s, s.rng.choice(others))})"
    return f"{target} = {stored(value(s), array.type)};"


@statement("long", 20, where=lambda s: s.outermost)
def unrolled_loop(s):
    """It makes a kernel long: to be unrolled, or past the size at which loops stay rolled."""
    i, name, length = s.kernel.new_name("i"), s.kernel.new_name("own"), s.pick(12, 24, 200)
    loop = f"#pragma unroll\nfor (U {i} = 0; {i} < {length}; ++{i})"
    s.kernel.families.remove("long")
    return braces(
        f"U {name}[{length}];",
        f"{loop} {name}[{i}] = in[{subscript(s, REACH - length)} + {i}] * a;",
        f"{loop} a = (a ^ a >> 7) * 5 + ({name}[{i}] ^ {name}[{length - 1} - {i}] >> 3) + (b ^ a << 3);",
    )
