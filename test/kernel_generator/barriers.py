"""Threads that exchange values through memory, with a barrier between each write and the reads of others."""

from .calls import outline
from .scope import BYTES, FULL_MASK, MOST_BLOCKS, MOST_IN_BLOCK, MOST_THREADS, REACH, Index
from .statements import block, braces, statement
from .values import absorb, condition, loaded, stored, subscript, value


def named(instruction, number, count):
    operands = f'"r"({number}), "r"({count})'
    asm = f'asm volatile("{instruction} %0, %1;" :: {operands} : "memory")'
    return f"PTX(twin::{instruction.partition('.')[2]}({number}, {count}), {asm});"


def has_whole_warps(s):
    return s.whole_block and s.kernel.block_multiple >= 32


def through_cells(s, type, write_body):
    """Gives the body a cell for each thread, in some kind of memory and behind some kind of pointer."""
    kernel = s.kernel
    visible, cells, storage = dict(kernel.parameters), kernel.new_name("cells"), kernel.new_name("tile")
    body = write_body(cells)
    # In shared memory the cells of threads that are absent would hold anything.
    place = s.pick("static", "static", "inside", "dynamic", "global") if s.whole_block else "global"
    declaration = f"__shared__ {type} {storage}[{MOST_IN_BLOCK + 2}];"
    if place == "global":
        declaration, storage = "", f"{kernel.region('zeros', MOST_THREADS, type)} + block * size"
    elif place == "dynamic":
        declaration, storage = "__syncthreads();", f"({type}*)dynamic_shared"
        body += "\n__syncthreads();"
    elif place == "inside":
        storage += " + 2"
    pointer = s.pick("{}*", "{}*", "{}* __restrict__", "{}* __restrict__", "volatile {}*").format(type)
    if s.chance(0.5):
        return braces(declaration, f"{pointer} {cells} = {storage};", body)
    name, used = outline(s, body, visible, s.pick("", "", "__noinline__ "), [f"{pointer} {cells}"])
    return braces(declaration, f"{name}({', '.join([storage, *used])});")


def exchange_among(s, meet, first, count):
    """Threads `first` to `first + count - 1` trade values, and `meet` is their barrier."""
    type, d, x = s.pick("U", "U", "U", "U8", "U16", "U64"), s.kernel.new_name("d"), s.kernel.new_name("x")
    own = f"(t - {first})" if first != "0" else "t"
    steps = s.pick(f"for (U {d} = 1; {d} < {count}; {d} *= 2)", f"for (U {d} = 1; {d} < 8; {d} *= 2)")

    def write_body(cells):
        other = s.pick(f"{count} - 1 - {own}", f"({own} + 1) % {count}", f"(U)({subscript(s, 256)}) % {count}", "0")
        scan = braces(f"{type} {x} = {own} >= {d} ? {cells}[t - {d}] : 0;", meet, f"{cells}[t] += {x};", meet)
        tree = braces(f"if ({own} % (2 * {d}) == 0 && {own} + {d} < {count}) {cells}[t] += {cells}[t + {d}];", meet)
        packed = f"if (2 * {d} * {own} + {d} < {count}) {cells}[{first} + 2 * {d} * {own}] ^= "
        packed = braces(packed + f"{cells}[{first} + 2 * {d} * {own} + {d}];", meet)
        again = "\n".join([absorb(s, f"{cells}[{first} + {other}]"), meet, f"{cells}[t] = ({type})a;", meet])
        middle = s.pick("", again, f"{steps} {scan}", f"{steps} {tree}", f"{steps} {packed}")
        read = absorb(s, loaded(f"{cells}[{first} + {other}]", type))
        lines = [f"{cells}[t] = {stored(value(s, 0), type)};", meet, middle, read, "" if s.once else meet]
        return "\n".join(filter(None, lines))

    return through_cells(s, type, write_body)


@statement("barriers", 3, where=lambda s: s.together and s.cell)
def block_exchange(s):
    return exchange_among(s, "__syncthreads();", "0", "size")


@statement("barriers", 1.5, where=lambda s: s.whole_block and s.cell)
def halving_tree(s):
    """Fewer threads work after each barrier."""
    d = s.kernel.new_name("d")

    def write_body(cells):
        step = f"if (t {s.pick('<', '<', '+ 1 <=')} {d}) {cells}[t] += t + {d} < size ? {cells}[t + {d}] : n;"
        tree = f"for (U {d} = {s.pick('size / 2', 'n', '128')}; {d} > 0; {d} /= 2) " + braces(step, "__syncthreads();")
        ending = "" if s.once else "__syncthreads();"
        return braces(f"{cells}[t] = a;", "__syncthreads();", tree, absorb(s, f"{cells}[t / 2]"), ending)

    return through_cells(s, "U", write_body)


@statement("warps", 1, where=lambda s: s.mask == FULL_MASK and s.cell)
def warp_exchange(s):
    return exchange_among(s, "__syncwarp();", "t / 32 * 32", "32")


@statement("barriers", 1, where=lambda s: s.whole_block)
def voting_barrier(s):
    kind = s.pick("count", "and", "or")
    vote = f"__syncthreads_{kind}({condition(s)})"
    x = s.kernel.new_name("x")
    return braces(f"const U {x} = {vote}{'' if kind == 'count' else ' != 0'};", absorb(s, x))


@statement("barriers", 0.5, where=lambda s: s.whole_block, nests=True)
def loop_on_a_voting_barrier(s):
    i, left = s.kernel.new_name("i", "U"), s.kernel.new_name("left")
    loop = f"for (U {i} = 0, {left} = {value(s, 0)} % 4; __syncthreads_or({i} < {left}); ++{i})"
    return f"{loop} {braces(block(s.in_loop(Index(i, 0, 3))))}"


@statement("barriers", 1, where=lambda s: s.whole_block)
def tile_with_halo(s):
    type, rows, columns = s.pick("U", "U", *BYTES), s.pick(3, 6, 10), s.pick(16, 18, 33)
    tile, k = s.kernel.new_name("tile"), s.kernel.new_name("k")
    source = stored(f"in[{k} / {columns} * 40 + {k} % {columns} + block * 7 % {REACH // 2}]", type)
    row, column = s.kernel.new_name("y"), s.kernel.new_name("x")
    reads = [f"{tile}[{row} + {y}][{column} + {x}]" for y, x in s.rng.sample([(0, 0), (0, 1), (1, 0), (1, 1)], 2)]
    return braces(
        f"__shared__ {type} {tile}[{rows}][{columns}];",
        f"for ({s.pick('U', 'int')} {k} = t; {k} < {rows * columns}; {k} += size)",
        f"{tile}[{k} / {columns}][{k} % {columns}] = {source};",
        "__syncthreads();",
        f"const int {row} = {subscript(s, rows - 1)}, {column} = {subscript(s, columns - 1)};",
        *(absorb(s, loaded(read, type)) for read in reads),
        "" if s.once else "__syncthreads();",
    )


@statement("barriers", 0.5, where=lambda s: s.whole_block, nests=True)
def broadcast_then_own_write(s):
    """All read one cell, and after a loop each writes another cell of the same array."""
    tile, i = s.kernel.new_name("tile"), s.kernel.new_name("i")
    return braces(
        f"__shared__ U {tile}[{MOST_IN_BLOCK + 1}];",
        f"if (t == size - 1) {tile}[0] = {value(s, 0)};",
        "__syncthreads();",
        absorb(s, f"{tile}[0]"),
        f"for (U {i} = 0; {i} < n % 4; ++{i}) {braces(block(s.inner(once=False, together=False, exits=()), 1))}",
        f"{tile}[t + 1] = a;",
        "__syncthreads();",
        absorb(s, f"{tile}[size - t]"),
    )


@statement("named barriers", 2, where=lambda s: has_whole_warps(s) and s.kernel.block_multiple == 64)
def exchange_in_pairs_of_warps(s):
    meet = named(s.pick("bar.sync", "barrier.sync"), "1 + t / 64", "64")
    return exchange_among(s, meet, "t / 64 * 64", "64")


@statement("named barriers", 3, where=has_whole_warps)
def producers_and_consumers(s):
    """One warp arrives and goes on; the others wait for what it has written or added."""
    cells = s.kernel.new_name("cells")
    declaration = f"U* {cells} = {s.kernel.region('zeros', MOST_BLOCKS * 32)} + block * 32;"
    produce = s.pick(f"atomicAdd(&{cells}[{subscript(s, 32)}], {value(s, 0)});", f"{cells}[t % 32] = {value(s, 0)};")
    if "atomicAdd" not in produce and s.chance(0.5):
        declaration = f"__shared__ U {cells}[32];"
    number, spelling = str(s.rng.randint(5, 15)), s.pick("bar", "barrier")
    consume = braces(named(f"{spelling}.sync", number, "size"), absorb(s, f"{cells}[{subscript(s, 32)}]"))
    produce = braces(produce, named(f"{spelling}.arrive", number, "size"))
    # A barrier's number may be used again only when all have left it.
    is_last = s.once and s.chance(0.5)
    if is_last:
        s.kernel.families.remove("named barriers")
    choice = f"if (t / 32 == {s.pick('0', 'size / 32 - 1')}) {produce} else {consume}"
    return braces(declaration, choice, "" if is_last else "__syncthreads();")
