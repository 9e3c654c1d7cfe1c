"""Branches, loops and jumps. Each says what its body may still count on: the block's company, or a mask of lanes."""

from .indices import cast, confine, index
from .scope import REACH, Index
from .statements import block, braces, statement
from .values import absorb, condition, load, subscript, uniform_condition, value


def apart(s, **changes):
    return s.inner(together=False, mask=None, **changes)


@statement("plain", 1.5)
def assignment(s):
    return absorb(s, value(s, s.pick(1, 2)))


@statement("plain", 1.5, nests=True)
def branch(s):
    kernel = s.kernel
    head, test, arms = "", condition(s), [apart(s), apart(s)]
    if s.chance(0.2):
        test, arms = uniform_condition(s), [s.inner(), s.inner()]
    elif s.mask and s.cell and s.chance(0.15):
        test, arms = s.pick("t < 32", "t / 32 % 2"), [s.inner(together=False)] * 2
    elif s.mask and s.chance(0.7):
        taken, holds = kernel.new_name("m", "U"), kernel.new_name("p")
        head = f"const bool {holds} = {test};\nconst U {taken} = __ballot_sync({s.mask}, {holds});"
        test, arms = holds, [s.inner(together=False, mask=mask) for mask in (taken, f"({s.mask} & ~{taken})")]
    text = f"if ({test}) {braces(block(arms[0]))}" + (f" else {braces(block(arms[1]))}" if s.chance(0.4) else "")
    return braces(head, text) if head else text


@statement("plain", 0.2, nests=True)
def switch(s):
    inner = apart(s, exits=())
    cases = [f"case {k}: {braces(block(inner, 1))}" + s.pick("", " break;") for k in (0, 2)]
    return f"switch ({value(s, 0)} % 4) " + braces(*cases, f"default: {absorb(s, '9')}")


@statement("plain", 0.8, nests=True)
def uniform_loop(s):
    i = s.kernel.new_name("i", "U")
    body = braces(block(s.in_loop(Index(i, 0, 3))))
    return f"for (U {i} = 0; {i} < {s.pick('n % 4 + 1', 'n % 4 + 1', '(n + blockIdx.x) % 4', '2')}; ++{i}) {body}"


@statement("plain", 0.8, nests=True)
def divergent_loop(s):
    type = s.pick("U", "int")
    i = s.kernel.new_name("i", type)
    exits = tuple({*s.exits, "break", "continue"})
    body = braces(block(s.in_loop(Index(i, 0, 69, type), together=False, mask=None, exits=exits)))
    return s.pick(
        f"for ({type} {i} = (U){index(s)} % 64; {i} < 70; {i} += n / 2 + 15) {body}",
        f"for ({type} {i} = {s.variable()} % 5; {i} > 0; --{i}) {body}",
        braces(f"{type} {i} = 0;", f"do {body} while (++{i} < 4 && {condition(s)});"),
    )


@statement("plain", 1.2, nests=True)
def index_variable(s):
    """An index that lanes get by different paths, or take out of a loop after different numbers of iterations."""
    j, i = s.kernel.new_name("j", "int"), s.kernel.new_name("i")
    first, second = (cast(index(s), "int") for _ in range(2))
    if max(-first.low, first.high) > 2**30:
        first = cast(s.counters[0], "int")
    test, step = s.pick(condition(s), uniform_condition(s)), s.pick("1", "-3", "32", "(int)n", "(int)blockDim.x")
    variable = Index(j, min(first.low - 12, second.low), max(first.high + 1024, second.high), "int")
    inner = s.inner(counters=(*s.counters, variable, variable, variable))
    each = braces(absorb(s, f"in[{subscript(inner, REACH, -REACH)}]"), s.pick("", f"if ({condition(inner)}) break;"))
    trips = s.pick("n", "a", "threadIdx.x", "threadIdx.x / 16")
    change = s.pick(
        f"if ({test}) {braces(f'{j} = {second};', s.pick('', absorb(s, load(s))))}",
        f"if ({test}) {braces(f'{j} += {step};', absorb(s, load(s)))}",
        f"for (U {i} = 0; {i} < {trips} % 5; ++{i}, {j} += {step}) {each}",
    )
    return braces(
        f"int {j} = {first};", change, absorb(s, f"in[{confine(s, variable, REACH, -REACH)}]"), block(inner, 1)
    )


@statement("plain", 0.1, nests=True)
def loop_with_two_entries(s):
    i, label = s.kernel.new_name("i", "U"), s.kernel.new_name("inside")
    inner = s.in_loop(Index(i, 0, 2), together=False, mask=None)
    body = braces(braces(block(inner, 1)), f"{label}:", absorb(s, value(inner)))
    return braces(f"U {i} = 0;", f"if ({condition(s)}) goto {label};", f"do {body} while (++{i} < 3);")


@statement("plain", 2, where=lambda s: s.exits)
def leave(s):
    return f"if ({condition(s)}) {s.pick(*sorted(s.exits))};"
