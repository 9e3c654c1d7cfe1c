"""The grids, blocks and arguments with which a kernel runs. They include the shapes for which `cpu` has variants."""

from math import prod

from .scope import LARGEST_N, MOST_BLOCKS, MOST_IN_BLOCK, MOST_THREADS

# By the number of axes, groups of shapes. A kernel gets one launch from each group.
BLOCKS = {
    1: [[(64,), (128,), (256,), (192,)], [(32,), (96,), (160,)], [(1,), (7,), (16,), (33,), (45,), (100,), (250,)]],
    2: [
        [(32, 2), (64, 3), (32, 8)],
        [(16, 4), (16, 16), (48, 2)],
        [(8, 8), (4, 8), (24, 4)],
        [(7, 5), (1, 40), (33, 3)],
    ],
    3: [
        [(32, 2, 2), (64, 1, 2)],
        [(16, 2, 3), (16, 4, 2)],
        [(8, 4, 2), (4, 4, 4)],
        [(3, 5, 7), (1, 1, 33), (17, 2, 3)],
    ],
}


def draw(rng, shapes, is_allowed):
    return rng.choice([shape for shape in shapes if is_allowed(prod(shape))] or [None])


def launches(kernel):
    """Yields initialisers of `Launch`."""
    rng = kernel.rng
    groups = BLOCKS[2][:3] + BLOCKS[1][:1] if kernel.ignores_rows else BLOCKS[kernel.block_axes]
    for shapes in [*groups, groups[0]]:
        block = draw(rng, shapes, lambda size: size % kernel.block_multiple == 0 and size <= MOST_IN_BLOCK)
        if block is None:
            continue
        grid = [rng.choice([1, 2, 3, 3, 5, 11]) for _ in range(kernel.grid_axes)]
        while prod(grid) > min(MOST_BLOCKS, MOST_THREADS // prod(block)):
            grid[grid.index(max(grid))] -= 1
        n = rng.choice([rng.randint(1, LARGEST_N), rng.randint(40, LARGEST_N), rng.choice([16, 32, 64, 128])])
        sizes = ", ".join(str(size) for shape in (grid, block) for size in [*shape, 1, 1][:3])
        yield f"{{{sizes}, {n}, {2**31 - rng.randint(1, 70)}u}}"
