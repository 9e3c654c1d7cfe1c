"""Warp operations. Each is reached by all living lanes that it names, and ignores what it gets from any other lane."""

from .calls import outline
from .scope import FULL_MASK, Index
from .statements import block, braces, statement
from .values import absorb, condition, value


def has_mask(s):
    return s.mask is not None


def members(s):
    """A full mask may name lanes that have exited, or that the block does not have."""
    return FULL_MASK if s.mask == s.living and s.chance(0.4) else s.mask


def shuffler(s):
    """Returns a function that writes one kind of shuffle of any value, so that several places can meet."""
    width, k = s.pick(32, 32, 16, 8), s.pick(1, 2, 3, 5)
    within = f"lane % {width}"
    name, operand, source = s.pick(
        ("", f"__ffs({s.mask}) - 1", f"lane - {within} + (__ffs({s.mask}) - 1) % {width}"),
        ("", f"lane * {k} + n", f"lane - {within} + (lane * {k} + n) % {width}"),
        ("_xor", k, f"lane ^ {k}"),
        ("_up", k, f"{within} >= {k} ? lane - {k} : lane"),
        ("_down", k, f"{within} + {k} < {width} ? lane + {k} : lane"),
    )
    is_wide, mask = s.chance(0.15), members(s)

    def shuffle(text):
        call = f"__shfl{name}_sync({mask}, {f'(U64){text} << 9' if is_wide else text}, {operand}, {width})"
        call = f"fold({call})" if is_wide else call
        return call if s.mask == FULL_MASK else f"if_named({call}, {s.mask}, {source})"

    return shuffle


def operator(s):
    """Like `shuffler`, for any warp operation."""
    mask = members(s)
    vote = s.pick("__ballot_sync({}, {} & 2)", "(__any_sync({}, {} % 16 == 0) != 0)", "(__all_sync({}, {} % 16) != 0)")
    return s.pick(
        shuffler(s),
        shuffler(s),
        shuffler(s),
        lambda text: vote.format(mask, text),
        lambda text: vote.format(mask, text),
        lambda text: f"__match_any_sync({mask}, {text} % 4)",
    )


@statement("warps", 3, where=has_mask)
def warp_operation(s):
    return absorb(s, operator(s)(value(s, 0)))


@statement("warps", 1, where=lambda s: s.mask == FULL_MASK)
def butterfly(s):
    d, variable = s.kernel.new_name("d"), s.variable()
    shuffle = f"__shfl_{s.pick('xor', 'down', 'up')}_sync({s.mask}, {variable}, {d})"
    return f"for (int {d} = {s.pick('16', '4', 'n % 16')}; {d} > 0; {d} /= 2) {variable} += {shuffle};"


@statement("warps", 0.7, where=has_mask)
def meeting_across_arms(s):
    operate = operator(s)
    if s.chance(0.4):
        name, used = outline(s, f"c += {operate('operand')};", dict(s.kernel.parameters), extra=["U operand"])
        arms = [f"{name}({', '.join([value(s, 0), *used])});" for _ in range(2)]
    else:
        arms = [absorb(s, operate(value(s, 0))) for _ in range(2)]
    return f"if ({condition(s)}) {braces(arms[0])} else {braces(absorb(s, value(s, 0)), arms[1])}"


@statement("warps", 0.7, where=has_mask)
def meeting_in_different_iterations(s):
    i, found, phase = (s.kernel.new_name(stem) for stem in ("i", "found", "phase"))
    meet = braces(absorb(s, operator(s)(f"({s.variable()} + {i})")), f"++{found};")
    loop = s.pick(f"{found} < 2", f"{found} < n % 3", f"{i} < 6")
    return braces(
        f"const U {phase} = {value(s, 0)} % 3;",
        f"for (U {i} = 0, {found} = 0; {loop}; ++{i}) " + braces(f"if (({i} + {phase}) % 3 == 0) {meet}"),
    )


@statement("warps", 1, where=has_mask, nests=True)
def loop_on_a_vote(s):
    i, left, mask = s.kernel.new_name("i", "U"), s.kernel.new_name("left"), s.kernel.new_name("m", "U")
    start, counter = f"const U {left} = {value(s, 0)} % 4;", Index(i, 0, 3)
    if s.chance(0.5):
        body = braces(block(s.in_loop(counter, together=False)))
        return braces(start, f"for (U {i} = 0; __any_sync({s.mask}, {i} < {left}); ++{i}) {body}")
    # The mask shrinks as lanes leave.
    body = braces(block(s.in_loop(counter, together=False, mask=mask)))
    head = f"U {i} = 0, {mask} = __ballot_sync({s.mask}, 0 < {left})"
    return braces(start, f"for ({head}; {i} < {left}; ++{i}, {mask} = __ballot_sync({mask}, {i} < {left})) {body}")


@statement("warps", 0.7, where=has_mask, nests=True)
def groups_of_lanes(s):
    mask = s.kernel.new_name("m", "U")
    group = s.pick(f"{s.mask} & 0xffu << (lane & 24)", f"__match_any_sync({s.mask}, {value(s, 0)} % 3)")
    return braces(f"const U {mask} = {group};", block(s.inner(mask=mask)))


@statement("warps", 0.5)
def aggregated_count(s):
    """However the active lanes are grouped, the leaders count each lane once."""
    mask, count = s.kernel.new_name("m"), s.kernel.region("zeros", 1)
    return braces(
        f"const U {mask} = __ballot_sync(__activemask(), {condition(s)});",
        f"if ((int)lane == __ffs({mask}) - 1) atomicAdd({count}, (U)__popc({mask}));",
    )
