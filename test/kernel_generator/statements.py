"""The registry of statements. Each has a family and says where it may stand; a block draws from those that suit."""

from collections.abc import Callable
from dataclasses import dataclass

from .scope import Scope


@dataclass(frozen=True)
class Statement:
    write: Callable[[Scope], str]
    family: str
    weight: float
    suits: Callable[[Scope], object]
    nests: bool


STATEMENTS: list[Statement] = []


def statement(family, weight=1.0, where=lambda s: True, nests=False):
    def register(write):
        STATEMENTS.append(Statement(write, family, weight, where, nests))
        return write

    return register


def block(s, most=2):
    kernel = s.kernel
    lines = []
    for _ in range(s.rng.randint(1, most)):
        if lines and kernel.budget <= 0:
            break
        may_nest = s.depth > 0 and kernel.budget > 0
        kinds = [k for k in STATEMENTS if k.family in kernel.families and (may_nest or not k.nests) and k.suits(s)]
        # Otherwise the order of imports would decide what a seed gives.
        kinds.sort(key=lambda kind: kind.write.__name__)
        kind = s.rng.choices(kinds, [kind.weight for kind in kinds])[0]
        kernel.budget -= 1
        lines.append(kind.write(s))
    return "\n".join(lines)


def braces(*lines):
    return "{\n" + "\n".join(filter(None, lines)) + "\n}"
