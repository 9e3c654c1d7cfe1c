"""What the generator knows while it writes: about the kernel as a whole, and about one place in it."""

import random
import re
from dataclasses import dataclass, field, replace

MOST_THREADS = 1024  # in a grid
MOST_IN_BLOCK = 256
MOST_BLOCKS = 32
LARGEST_N = 200
REACH = 4096  # in[-REACH] to in[REACH - 1] exist
FULL_MASK = "0xffffffffu"

BYTES = {"U8": 1, "S8": 1, "U16": 2, "S16": 2, "U": 4, "int": 4, "U64": 8, "S64": 8, "float": 4, "double": 8}
INTEGERS = [name for name in BYTES if name not in ("float", "double")]


@dataclass(frozen=True)
class Index:
    """An integer expression, with bounds that are both included."""

    text: str
    low: int
    high: int
    type: str = "U"

    def __str__(self):
        return self.text


@dataclass(frozen=True)
class Array:
    """Memory that one thread has to itself. `element` has {} in place of the index."""

    element: str
    length: int
    type: str


@dataclass
class Kernel:
    name: str
    rng: random.Random
    families: set[str]  # of the statements that it may have
    budget: int  # statements left
    block_axes: int  # that the kernel reads
    grid_axes: int
    block_multiple: int  # of every block's size
    ignores_rows: bool = False  # it is launched with rows that it cannot tell apart, so no thread owns any memory
    waits_for_earlier_blocks: bool = False
    words: dict[str, int] = field(default_factory=lambda: {"out": 0, "zeros": 0})
    helpers: list[str] = field(default_factory=list)
    opening: list[str] = field(default_factory=list)
    parameters: dict[str, str] = field(default_factory=dict)  # for each name, how a helper declares it
    names: int = 0

    def new_name(self, stem, passed_as=None):
        self.names += 1
        name = f"{stem}{self.names}"
        if passed_as:
            self.parameters[name] = f"{passed_as} {name}"
        return name

    def region(self, buffer, count, type="U"):
        """A pointer to global memory that no other statement uses. `out` starts as noise, and `zeros` as zeros."""
        start = self.words[buffer]
        self.words[buffer] += (count * BYTES[type] + 15) // 16 * 4
        return f"({buffer} + {start})" if type == "U" else f"(({type}*)({buffer} + {start}))"


@dataclass(frozen=True)
class Scope:
    kernel: Kernel
    counters: tuple[Index, ...]  # what indices start from
    cell: Index | None  # no two threads of the grid have the same
    arrays: tuple[Array, ...] = ()
    depth: int = 3  # of nesting that is left
    together: bool = True  # all threads of the block that have not exited get here, equally often
    everyone: bool = True  # no thread of the grid has exited
    mask: str | None = None  # the lanes that get here together, if that is known
    living: str | None = None  # the lanes of the warp that have not exited
    once: bool = True  # no thread gets here twice
    outermost: bool = True  # every block gets here, in the kernel's own body
    exits: tuple[str, ...] = ()  # which of break, continue and return may stand here

    @property
    def rng(self):
        return self.kernel.rng

    @property
    def whole_block(self):
        return self.together and self.everyone and self.cell is not None

    def pick(self, *choices):
        return self.rng.choice(choices)

    def chance(self, probability):
        return self.rng.random() < probability

    def variable(self):
        return self.pick("a", "b", "c")

    def inner(self, **changes):
        return replace(self, depth=self.depth - 1, outermost=False, **changes)

    def in_loop(self, counter, **changes):
        exits = tuple(word for word in self.exits if word == "return")
        return self.inner(**{"counters": (*self.counters, counter), "once": False, "exits": exits, **changes})


def mentions(text, name):
    return re.search(rf"\b{name}\b", text) is not None
