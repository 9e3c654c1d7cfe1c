"""One kernel from a seed and a number. It draws only a few families of statements, since most optimisations are for
kernels that lack the others."""

import random
from dataclasses import replace

from . import atomics, barriers, calls, control, memory, ptx, waits, warps  # noqa: F401 (they register statements)
from .grid_strides import RESULT, lone_grid_stride
from .launches import launches
from .scope import FULL_MASK, MOST_IN_BLOCK, MOST_THREADS, Index, Kernel, Scope, mentions
from .statements import block, braces
from .values import condition

FAMILIES = {
    "memory": 5,
    "arrays": 3,
    "floats": 2,
    "calls": 3,
    "ptx": 2,
    "atomics": 4,
    "grid strides": 2,
    "barriers": 4,
    "named barriers": 1.5,
    "warps": 5,
    "waits": 2.5,
    "long": 0.3,
}


def linear(index, size, axes):
    text = f"{index}.{'xyz'[axes - 1]}"
    for k in reversed("xyz"[: axes - 1]):
        text = f"({text}) * {size}.{k} + {index}.{k}"
    return text


def coordinates(s):
    """The constants that a body may name. Each depends only on those before it."""
    kernel = s.kernel
    number = "block * size + t"
    if kernel.block_axes == kernel.grid_axes == 2 and s.chance(0.5):
        x, y = (f"blockIdx.{k} * blockDim.{k} + threadIdx.{k}" for k in "xy")
        number = f"({y}) * (gridDim.x * blockDim.x) + {x}"
    return {
        "size": " * ".join(f"blockDim.{k}" for k in "xyz"[: kernel.block_axes]),
        "blocks": " * ".join(f"gridDim.{k}" for k in "xyz"[: kernel.grid_axes]),
        "t": linear("threadIdx", "blockDim", kernel.block_axes),
        "block": linear("blockIdx", "gridDim", kernel.grid_axes),
        "g": number,
        "lane": "lane_id()" if kernel.ignores_rows or s.chance(0.2) else "t % 32",
        "present": "size - t / 32 * 32 >= 32 ? ~0u : (1u << size % 32) - 1",
    }


def early_exit(s):
    """A statement by which some threads leave, and the scope of those that stay."""
    stays, after = s.kernel.new_name("p"), replace(s, everyone=False)
    lines = [f"const bool {stays} = {s.pick('g < n * 3', condition(s))};"]
    if s.mask:
        mask = s.kernel.new_name("m", "U")
        after = replace(after, mask=mask, living=mask)
        lines.append(f"const U {mask} = __ballot_sync({s.mask}, {stays});")
    else:
        after = replace(after, exits=("return",))
    return "\n".join([*lines, f"if (!{stays}) {s.pick('return;', braces(result(s), 'return;'))}"]), after


def result(s):
    cell = f"{s.kernel.region('out', MOST_THREADS)}[g]"
    return f"{cell} = {RESULT};" if s.cell else f"atomicAdd(&{cell}, {RESULT});"


def general_body(s):
    lines = ["U a = g, b = n, c = in[g];"]
    if s.chance(0.75):
        lines.append(block(s, 3))
    if len(lines) == 1 or s.chance(0.15):
        text, s = early_exit(s)
        lines += [text, block(s, 3)]
    return "\n".join([*lines, result(s)])


def plan(name, rng):
    families = {"plain", *rng.choices(list(FAMILIES), list(FAMILIES.values()), k=rng.choice([1, 2, 2, 3]))}
    block_axes = rng.choice([1, 1, 1, 2, 2, 3])
    grid_axes = rng.choice([block_axes, block_axes, 1, 2])
    multiple = (
        rng.choice([32, 64]) if "named barriers" in families else rng.choice([1, 32]) if "warps" in families else 1
    )
    kernel = Kernel(name, rng, families, rng.randint(1, 4), block_axes, grid_axes, multiple)
    if rng.random() < 0.02:
        kernel = replace(kernel, ignores_rows=True, block_axes=1, block_multiple=32, budget=3)
        kernel.families = {"plain", "warps", rng.choice(["long", "long", "atomics"])}
    kernel.parameters = {
        name: f"U {name}" for name in ("n", "big", "size", "blocks", "t", "block", "g", "lane", "present")
    }
    kernel.parameters |= {"in": "const U* in", "out": "U* out", "zeros": "U* zeros"}
    kernel.parameters |= {name: f"U& {name}" for name in "abc"}
    return kernel


def outermost_scope(kernel):
    g = Index("g", 0, MOST_THREADS - 1)
    counters = [g, g, Index("t", 0, MOST_IN_BLOCK - 1), Index("threadIdx.x", 0, MOST_IN_BLOCK - 1)]
    counters += [Index(f"threadIdx.{k}", 0, 63) for k in "xyz"[1 : kernel.block_axes]]
    mask = None if "warps" not in kernel.families else FULL_MASK if kernel.block_multiple >= 32 else "present"
    return Scope(kernel, tuple(counters), None if kernel.ignores_rows else g, mask=mask, living=mask)


def indented(text):
    depth, lines = 0, []
    for line in text.splitlines():
        depth -= line.startswith("}")
        lines.append("  " * depth + line)
        depth += line.endswith("{")
    return "\n".join(lines)


def kernel_source(seed, number):
    """The kernel, its functions, and the TEST that launches it."""
    kernel = plan(f"kernel{number}", random.Random(f"{seed} {number}"))
    s = outermost_scope(kernel)
    is_lone_loop = s.cell and s.chance(0.18)
    body = lone_grid_stride(s) if is_lone_loop else general_body(s)
    for name, text in reversed(coordinates(s).items()):
        if mentions(body, name):
            body = f"const U {name} = {text};\n{body}"
    bounds = f"__launch_bounds__({MOST_IN_BLOCK}) " if kernel.ignores_rows or s.chance(0.15) else ""
    pointer = s.pick("*", "*", "* __restrict__")
    head = f"__global__ void {bounds}{kernel.name}(const U{pointer} in, U{pointer} out, U{pointer} zeros, U n, U big)"
    facts = f"{kernel.words['out']}, {kernel.words['zeros']}, {int(kernel.waits_for_earlier_blocks)}"
    test = f"TEST({kernel.name}, {facts}, {', '.join(launches(kernel))});"
    return indented("\n".join([*kernel.helpers, f"{head} {braces(*kernel.opening, body)}", test])) + "\n"
