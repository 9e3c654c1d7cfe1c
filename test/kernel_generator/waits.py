"""Locks, flags and turns. A wait may have a second exit, which a device on which every thread makes progress never
takes. WAITING is nothing on a device; the twin changes threads there."""

from .calls import outline
from .scope import MOST_BLOCKS, MOST_IN_BLOCK
from .statements import braces, statement
from .values import absorb, subscript, value


def wait_until(s, test):
    tries = s.kernel.new_name("tries")
    pause = s.pick("WAITING;", "WAITING;", "WAITING;", "WAITING; __nanosleep(20);")
    return s.pick(
        f"while (!({test})) {{ {pause} }}",
        f"for (int {tries} = 0; {tries} < 1 << 30; ++{tries}) {{ if ({test}) break; {pause} }}",
        f"for (U64 {tries} = 0; !({test});) {{ if (++{tries} > 1ull << 40) __trap(); {pause} }}",
        f"while (!({test}) && n != 0) {{ {pause} }}",
    )


def poll(s, word):
    return s.pick(f"*(volatile U*){word}", f"*(volatile U*){word}", f"atomicAdd({word}, 0u)", f"acquire({word})")


def publish(s, word, text):
    return "__threadfence();\n" + s.pick(f"*(volatile U*){word} = {text};", f"atomicExch({word}, {text});")


def words_of_block(s, count):
    """Statements that declare words which start as 0, and their name."""
    name, i = s.kernel.new_name("words", "U*"), s.kernel.new_name("i")
    if not (s.whole_block and s.once and s.chance(0.4)):
        return f"U* {name} = {s.kernel.region('zeros', MOST_BLOCKS * count)} + block * {count};", name
    clear = f"for (U {i} = t; {i} < {count}; {i} += size) {name}[{i}] = 0;"
    return f"__shared__ U {name}[{count}];\n{clear}\n__syncthreads();", name


@statement("waits", 2, where=lambda s: s.cell and (s.once or s.depth >= 2))
def lock(s):
    count, own, x = s.pick(1, 4), s.kernel.new_name("lock", "U*"), s.kernel.new_name("x", "U")
    is_for_block = not s.once or s.chance(0.7)
    setup, words = words_of_block(s, 2 * count) if is_for_block else ("", s.kernel.region("zeros", 2 * count))
    attempt = s.pick(f"atomicCAS({own}, 0u, 1u) == 0", f"atomicExch({own}, 1u) == 0")
    section = f"__threadfence();\n((volatile U*){own})[1] = ((volatile U*){own})[1] + {x};\n{publish(s, own, '0u')}"
    visible, take, done = dict(s.kernel.parameters), wait_until(s, attempt), s.kernel.new_name("done")
    if s.chance(0.3):
        name, used = outline(s, take, visible, s.pick("", "__noinline__ "))
        take = f"{name}({', '.join(used)});"
    inside = f"for (bool {done} = false; !{done};) "
    inside += braces(f"if ({attempt}) {braces(section, f'{done} = true;')} else WAITING;")
    return braces(
        setup,
        f"U* {own} = {words} + 2 * ({subscript(s, count)});",
        f"const U {x} = {value(s, 0)};",
        s.pick(f"{take}\n{section}", f"{take}\n{section}", inside),
        "__syncthreads();\n" + absorb(s, f"((volatile U*){own})[1]")
        if is_for_block and s.whole_block and s.once
        else "",
    )


@statement("waits", 1.5, where=lambda s: s.whole_block and s.once)
def turns(s):
    group, turn, place = s.pick(4, 32, 64), s.kernel.new_name("turn"), s.kernel.new_name("place")
    setup, words = words_of_block(s, 2 * MOST_IN_BLOCK // group)
    last = f"min({group}u, size - t / {group} * {group}) - 1"
    return braces(
        setup,
        f"U* {turn} = {words} + t / {group} * 2;",
        f"const U {place} = {s.pick('', f'{last} - ')}t % {group};",
        wait_until(s, f"{poll(s, turn)} == {place}"),
        "__threadfence();",
        f"a += ((volatile U*){turn})[1];\n((volatile U*){turn})[1] = a;",
        publish(s, turn, f"{place} + 1"),
    )


@statement("waits", 2, where=lambda s: s.whole_block and s.once)
def flag(s):
    setup, word = words_of_block(s, 2)
    seen, old = s.kernel.new_name("seen"), s.kernel.new_name("old")
    until_changed = f"U {seen} = 0, {old};\ndo {{ WAITING; {old} = {seen}; {seen} = atomicCAS({word}, {old}, {old}); }}"
    wait = s.pick(*[wait_until(s, f"{poll(s, word)} != 0")] * 2, f"{until_changed} while ({seen} == {old});")
    send = braces(f"((volatile U*){word})[1] = {value(s, 0)};", publish(s, word, "1u"))
    receive = braces(wait, "__threadfence();", absorb(s, f"((volatile U*){word})[1]"))
    sender = s.pick("0", "size - 1", "n % size")
    return braces(
        setup,
        s.pick(
            f"if (t == {sender}) {send} else {receive}",
            f"if (t != {sender}) {receive} else {send}",
            f"if (t == {sender}) {send}\n{receive}",
        ),
    )


@statement("waits", 0.7, where=lambda s: s.whole_block and s.outermost)
def chain_of_blocks(s):
    """Each block waits for the one before it, as in a scan with one pass."""
    s.kernel.waits_for_earlier_blocks = True
    own = s.kernel.new_name("link")
    receive = braces(
        wait_until(s, f"{poll(s, f'({own} - 2)')} != 0"), "__threadfence();", f"a += ((volatile U*){own})[-1];"
    )
    return braces(
        f"U* {own} = {s.kernel.region('zeros', 2 * MOST_BLOCKS)} + 2 * block;",
        f"if (block > 0{s.pick('', ' && t == 0')}) {receive}",
        "if (t == 0) " + braces(f"((volatile U*){own})[1] = a;", publish(s, own, "1u")),
    )
