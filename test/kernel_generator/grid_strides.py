"""Grid-stride loops: one for each axis that the kernel reads, in any order, and perhaps a plain loop over a batch among
them. In the body a thread owns the element that it is at."""

from dataclasses import replace

from .scope import LARGEST_N, Index
from .statements import block, braces, statement
from .values import absorb, value

MARGIN = 40  # a loop starts at most this far below zero
RESULT = "(a ^ b * 3 ^ c * 5)"

# For loops over one, two and three axes: each extent, and the most that it can be.
EXTENTS = [
    [("n * 9", LARGEST_N * 9)],
    [("n", LARGEST_N), ("n % 7 + 9", 15)],
    [("n % 50 + 30", 79), ("n % 4 + 5", 8), ("n % 2 + 3", 4)],
]


def position_on(s, axis):
    """A thread's first index along an axis, and the number of threads along it."""
    k = "xyz"[axis]
    if axis >= s.kernel.block_axes:
        return f"blockIdx.{k}", f"gridDim.{k}"
    if axis >= s.kernel.grid_axes:
        return f"threadIdx.{k}", f"blockDim.{k}"
    return f"blockIdx.{k} * blockDim.{k} + threadIdx.{k}", s.pick(
        f"gridDim.{k} * blockDim.{k}", f"blockDim.{k} * gridDim.{k}"
    )


def strided(s, first, step, extent, most):
    """A loop in which no two threads have the same index. Returns the index, and the text with BODY for the body, which
    runs only for indices in [0, extent)."""
    type = s.pick("int", "int", "U", "U64", "S64")
    i = s.kernel.new_name("i", type)
    start, bound, guard = f"({type})({first})", f"({s.pick(type, type, type, 'U', 'U64')})({extent})", ""
    if not type.startswith("U") and s.chance(0.3):
        start, guard = f"{start} - {s.pick('8', f'(int)(n % {MARGIN})')}", f"if ({i} >= 0) "
    advance = f"{i} += {s.pick(step, step, f'({type})({step})', f'2 * {step}')}"
    inside = f"if ((U64){i} < {extent}) " + braces("BODY")
    body = guard + braces("BODY")
    forms = [
        *[f"for ({type} {i} = {start}; {i} < {bound}; {advance}) {body}"] * 4,
        *[braces(f"{type} {i} = {start};", f"do {braces(inside, advance + ';')} while ({i} < {bound});")] * 2,
        f"for ({type} {i} = {start}; {i} <= {bound} - 1; {advance}) {body}",
        braces(f"const {type} {i} = {start};", inside),
    ]
    if not type.startswith("U"):
        last = f"({type})({extent}) - 1 - ({type})({first})"
        forms.append(f"for ({type} {i} = {last}; {i} >= 0; {i} -= ({type})({step})) {braces('BODY')}")
    return Index(i, 0, most - 1, type), s.rng.choice(forms)


def nest(s, write_body):
    """`write_body` gets the innermost scope, and an element of the input."""
    kernel = s.kernel
    positions = [position_on(s, axis) for axis in range(max(kernel.block_axes, kernel.grid_axes))]
    if s.chance(0.15):
        positions = [("g", "blocks * size")]
    elif len(positions) == 1 and s.chance(0.15):
        positions = [("threadIdx.x", "blockDim.x"), ("blockIdx.x", "gridDim.x")]
    if len(positions) < 3 and s.chance(0.2):
        positions.append(("0", "1"))
    extents = EXTENTS[len(positions) - 1]
    loops = [strided(s, *position, *extent) for position, extent in zip(positions, extents, strict=True)]
    flat, count = "", 1
    for (i, _), (extent, most) in reversed(list(zip(loops, extents, strict=True))):
        flat, count = f"({flat}) * ({extent}) + {i}" if flat else i.text, count * most
    type = loops[0][0].type
    cell = Index(kernel.new_name("e", type), 0, count - 1, type)
    counters = (cell, cell, *(i for i, _ in loops), Index("threadIdx.x", 0, 255))
    inner = replace(s.in_loop(cell, together=False, mask=None), cell=cell, counters=counters)
    column = loops[0][0]
    source = s.pick(f"in[{cell}]", f"in[{column}]", f"(in + {loops[-1][0]})[{column}]")
    text = f"const {type} {cell} = {flat};\n{write_body(inner, source)}"
    if s.chance(0.25):
        s.rng.shuffle(loops)
    for _, loop in loops:
        text = loop.replace("BODY", text)
    return text


@statement("grid strides", 5, where=lambda s: s.outermost and s.cell, nests=True)
def accumulating_grid_stride(s):
    return nest(s, lambda inner, source: absorb(s, source) + "\n" + block(inner))


@statement("grid strides", 2)
def block_stride(s):
    """The threads of a block take turns along its row."""
    i = s.kernel.new_name("i")
    loop = f"for ({s.pick('int', 'U')} {i} = threadIdx.x; {i} < n * 7; {i} += {s.pick('blockDim.x', '64')})"
    return f"{loop} {braces(absorb(s, f'in[blockIdx.x * 3 + {i}]'))}"


def lone_grid_stride(s):
    """The whole body of a kernel whose iterations keep nothing in variables, so that a back end may reorder them."""

    def write_body(inner, source):
        e = inner.cell
        result = f"{s.kernel.region('out', e.high + 1)}[{e}] {s.pick('=', '+=')} {RESULT};"
        count = f"atomicAdd(&{s.kernel.region('zeros', 256)}[{RESULT} % 256], 1u);"
        # What a thread carries from one iteration to the next in memory shows their order.
        own = f"{s.kernel.region('out', s.cell.high + 1)}[g]"
        ending = s.pick(result, result, result, count, f"{own} = {own} * 3 + {RESULT};")
        return f"U a = (U){e}, b = n, c = {source};\n{s.pick(block, lambda at: absorb(at, value(at)))(inner)}\n{ending}"

    once = f"{s.kernel.region('out', s.cell.high + 1)}[g] += n;"
    loops = nest(s, write_body)
    return s.pick(*[loops] * 6, f"{once}\n{loops}", f"{loops}\n{once}")
