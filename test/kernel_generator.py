"""Writes a CUDA program of random kernels from a seed. Their control flow diverges, but they have no races, so every
correct compiler prints the same checksums."""

import random
import sys

PROLOGUE = """#include <cstdio>
typedef unsigned U;
constexpr U SIZE = 4096;
"""

MAIN = """
int main() {
  U *in, *out;
  cudaMallocManaged(&in, SIZE * sizeof(U));
  cudaMallocManaged(&out, 4 * SIZE * sizeof(U));
  for (U i = 0; i < SIZE; ++i) in[i] = i * 2654435761u >> 7;
  int number = 0;
  for (auto kernel : {KERNELS}) {
    for (dim3 block : {dim3(96), dim3(45), dim3(32, 2), dim3(7, 5), dim3(16, 6), dim3(64)}) {
      cudaMemset(out, 0, 4 * SIZE * sizeof(U));
      kernel<<<3, block>>>(in, out, block.x + 6);
      U sum = cudaDeviceSynchronize();
      for (U i = 0; i < 4 * SIZE; ++i) sum = sum * 31 + out[i];
      printf("kernel%d %u %08x\\n", number, block.x, sum);
    }
    ++number;
  }
}
"""

KERNEL = """
__global__ void NAME(const U* in, U* out, U n) {
  __shared__ U tile[96];
  const U size = blockDim.x * blockDim.y, t = threadIdx.y * blockDim.x + threadIdx.x, g = blockIdx.x * size + t;
  U a = g, b = n, c = in[g], own[5] = {1, 2, 3, 4, 5};
  tile[t] = 0;
  __syncthreads();
BODY
  out[4 * g] = a, out[4 * g + 1] = b, out[4 * g + 2] = c, out[4 * g + 3] += own[a % 5];
}
"""


GRID_STRIDE = """
__global__ void NAME(const U* in, U* out, U n) {
  if (threadIdx.y != 0) return;
  for (U g = blockIdx.x * blockDim.x + threadIdx.x; g < 20 * n; g += gridDim.x * blockDim.x) {
    U t = threadIdx.x, a = g, b = n, c = in[g], own[5] = {1, 2, 3, 4, 5};
BODY
    out[g] = a + 3 * b + 5 * c + own[a % 5];
  }
}
"""

# Little work between barriers, which gets wider gangs.
SWEEP = """
__global__ void NAME(const U* in, U* out, U n) {
  __shared__ U tile[96];
  if (blockDim.y != 1) return;
  const U t = threadIdx.x, g = blockIdx.x * blockDim.x + t;
  U a = g, b = n, c = in[g];
  for (U step = 1; step < blockDim.x; step *= 2) {
    tile[t] = a;
    __syncthreads();
    if (t >= step) a += tile[t - step] ^ tile[BODY % blockDim.x];
    __syncthreads();
  }
  out[g] = a + b + c;
}
"""


class Kernel:
    def __init__(self, rng):
        self.rng = rng
        self.uses_warps = rng.random() < 0.5
        self.counters = []
        self.names = 0

    def index(self):
        base = self.rng.choice(["g", "t", "threadIdx.x", "(g + n)", "(g - n)", "(n - t)", "(2 * g)", *self.counters])
        form = self.rng.choice(
            ["X", "X + 3", "X / n", "X % n", "X >> 4", "X >> 5", "X & 31", "X & ~15u", "X | 64", "X / 50", "X % 50"]
            + [
                "min(X, n)",
                "max((int)X - 9, 0)",
                "(unsigned char)(X + 240)",
                "(signed char)(X + 100)",
                "(int)X / (int)n",
            ]
            + ["X < n ? X : 0", "X == n ? 7 : X + 1", "(U)((long long)(int)X * 4 >> 2)"]
        )
        return f"(U)({form.replace('X', base)})"

    def value(self, depth=2):
        choice = self.rng.random()
        if depth == 0 or choice < 0.3:
            return self.rng.choice(["a", "b", "c", "n", "blockIdx.x", "5u", self.index(), *self.counters])
        if choice < 0.45:
            return f"in[{self.index()} % SIZE]"
        if choice < 0.55:
            return f"own[{self.value(depth - 1)} % 5]"
        form = self.rng.choice(["X + Y", "X - Y", "X * Y", "X ^ Y", "X / (Y % 9 + 1)", "X >> Y % 8", "min(X, Y)"])
        return (
            "("
            + form.replace("Y", "{1}").replace("X", "{0}").format(self.value(depth - 1), self.value(depth - 1))
            + ")"
        )

    def condition(self):
        forms = [f"{self.value(1)} % 3 == 0", f"{self.index()} < n", f"{self.index()} >= 32", f"{self.index()} != n"]
        return self.rng.choice([*forms, f"(int){self.index()} > 20", "blockIdx.x == 1", "b % 2"])

    def meeting(self, mask):
        variable = self.rng.choice("abc")
        return self.rng.choice(
            [
                f"{variable} += __ballot_sync({mask}, {self.condition()});",
                f"{variable} ^= __shfl_sync({mask}, {self.value(1)}, __ffs({mask}) - 1);",
                f"{variable} += __match_any_sync({mask}, {self.value(1)} % 4);",
                f"{variable} += __shfl_xor_sync({mask}, {self.value(1)}, 3) * ({mask} >> (t % 32 ^ 3) & 1);",
            ]
        )

    def exchange(self):
        variable = self.rng.choice("abc")
        read = f"{variable} += tile[{self.index()} % size];"
        return f"tile[t] = {self.value()}; __syncthreads(); {read} b += __syncthreads_count({self.condition()});"

    def loop(self, depth, together, mask):
        self.names += 1
        counter = f"i{self.names}"
        is_uniform = self.rng.random() < 0.5
        start, end, step = ("0", "n % 4 + 1", "1") if is_uniform else (self.index() + " % 64", "70", "n / 2 + 9")
        self.counters.append(counter)
        body = self.block(depth - 1, together and is_uniform, mask if is_uniform else None, not is_uniform)
        self.counters.pop()
        return f"for (U {counter} = {start}; {counter} < {end}; {counter} += {step}) {{\n{body}}}"

    def branch(self, depth, mask, may_leave):
        self.names += 1
        test, taken = f"p{self.names}", f"m{self.names}"
        head = f"const bool {test} = {self.condition()};"
        masks = [None, None]
        if mask:
            head += f" const U {taken} = __ballot_sync({mask}, {test});"
            masks = [taken, f"({mask} & ~{taken})"]
        if self.rng.random() < 0.5:
            masks[1] = None
        arms = [self.block(depth - 1, False, arm, may_leave) for arm in masks]
        return f"{head} if ({test}) {{\n{arms[0]}}}" + (f" else {{\n{arms[1]}}}" if self.rng.random() < 0.6 else "")

    def meet_across_arms(self, mask):
        arms = [f"{v} += __shfl_sync({mask}, {self.value(1)}, __ffs({mask}) - 1);" for v in "ab"]
        return f"if ({self.condition()}) {{ {arms[0]} }} else {{ c ^= {self.value(1)}; {arms[1]} }}"

    def statement(self, depth, together, mask, may_leave):
        choice = self.rng.random()
        if depth and choice < 0.22:
            return self.branch(depth, mask, may_leave)
        if depth and choice < 0.42:
            return self.loop(depth, together, mask)
        if together and choice < 0.52:
            return self.exchange()
        if mask and choice < 0.54:
            return self.meet_across_arms(mask) if self.rng.random() < 0.3 else self.meeting(mask)
        if mask and choice < 0.62:
            return self.meeting(mask)
        if may_leave and choice < 0.62:
            return f"if ({self.condition()}) {self.rng.choice(['break', 'continue'])};"
        if choice > 0.93:
            return f"atomicAdd(&out[2 * SIZE + {self.index()} % SIZE], {self.value()});"
        target = self.rng.choice(["a", "b", "c", f"own[{self.value(1)} % 5]", "out[SIZE + g]"])
        return f"{target} {self.rng.choice(['=', '+=', '^='])} {self.value()};"

    def block(self, depth, together, mask, may_leave):
        return "".join(self.statement(depth, together, mask, may_leave) + "\n" for _ in range(self.rng.randint(2, 4)))

    def text(self, name, number):
        if number % 8 == 3:
            return GRID_STRIDE.replace("NAME", name).replace("BODY", self.block(2, False, None, False))
        if number % 8 == 7:
            return SWEEP.replace("NAME", name).replace("BODY", self.index())
        body = "const U all = size - t / 32 * 32 >= 32 ? ~0u : (1u << size % 32) - 1;\n"
        body += self.block(3, True, "all" if self.uses_warps else None, False)
        if not self.uses_warps:
            body += f"if ({self.condition()}) {{ out[SIZE + g] += a; return; }}\n" + self.block(2, True, None, False)
        return KERNEL.replace("NAME", name).replace("BODY", body)


def program(seed, count):
    names = [f"kernel{i}" for i in range(count)]
    kernels = [Kernel(random.Random(f"{seed} {name}")).text(name, number) for number, name in enumerate(names)]
    return PROLOGUE + "".join(kernels) + MAIN.replace("KERNELS", ", ".join(names))


if __name__ == "__main__":
    print(program(int(sys.argv[1]), int(sys.argv[2])))
