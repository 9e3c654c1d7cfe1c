"""Device functions around other statements. A function takes whatever its body names as parameters."""

from dataclasses import replace

from .scope import mentions
from .statements import block, braces, statement
from .values import condition


def outline(s, body, visible, attribute="", extra=()):
    """Makes a function of the body, and returns its name and the arguments that follow the `extra` ones. `visible` are
    the kernel's parameters from before the body was written."""
    name = f"{s.kernel.name}_{s.kernel.new_name('f')}"
    used = [each for each in visible if mentions(body, each)]
    declarations = [visible[each].replace("*", "* __restrict__") if s.chance(0.4) else visible[each] for each in used]
    body = body.replace("SELF", name).replace("ARGUMENTS", "".join(f", {each}" for each in used))
    s.kernel.helpers.append(f"__device__ {attribute}void {name}({', '.join([*extra, *declarations])}) {braces(body)}")
    return name, used


def in_function(s, **changes):
    """A function may return early only where nobody waits for it inside."""
    return s.inner(exits=() if s.together or s.mask else ("return",), **changes)


@statement("calls", 3, nests=True)
def call(s):
    visible, times = dict(s.kernel.parameters), s.pick(1, 1, 2)
    attribute = s.pick("", "__forceinline__ ", "__noinline__ ", "COLD ")
    name, used = outline(s, block(in_function(s, once=s.once and times == 1)), visible, attribute)
    return "\n".join([f"{name}({', '.join(used)});"] * times)


@statement("calls", 0.7, nests=True)
def recursion(s):
    visible = dict(s.kernel.parameters)
    inner, levels = (s, "n % 3") if s.chance(0.5) else (replace(s, together=False, mask=None), f"{s.variable()} % 3")
    body = f"if (levels) SELF(levels - 1ARGUMENTS);\n{block(in_function(inner, once=False), 1)}"
    name, used = outline(s, body, visible, extra=["U levels"])
    return f"{name}({', '.join([levels, *used])});"


@statement("calls", 0.7, nests=True)
def indirect_call(s):
    visible = {name: text for name, text in s.kernel.parameters.items() if name not in "abc"}
    inner = in_function(replace(s, together=False, mask=None))
    bodies = [block(inner, 1), "a ^= b + 1;"]
    # Both functions need one type.
    shared = [name for name in visible if mentions(bodies[0], name)]
    extra = ["U& a", "U& b", "U& c", *(visible[name] for name in shared)]
    first, second = (outline(s, body, {}, extra=extra)[0] for body in bodies)
    return f"({condition(s)} ? {first} : {second})({', '.join(['a', 'b', 'c', *shared])});"
