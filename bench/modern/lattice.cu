// A lattice of structs of doubles: a thread for each cell, in blocks of three shapes.
#include "bench/modern/lattice.hpp"
#include "bench/styles/style.hpp"

using namespace cuferry::bench;

__global__ void update(Cell* out, const Cell* in, int side) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x > 0 && y > 0 && x < side - 1 && y < side - 1) update_cell(out, in, y * side + x, side);
}

int main() {
  const Lattice problem;
  const int side = problem.side;
  const DeviceArray<double> in(problem.parts);
  const auto style = [&](const char* name, dim3 block) {
    measure_style<double>(name, problem, problem.parts.size(), [&](auto& out) {
      update<<<dim3(side / block.x, side / block.y), block>>>(reinterpret_cast<Cell*>(out.data()),
                                                              reinterpret_cast<const Cell*>(in.data()), side);
    });
  };
  style("rows", 128);
  style("16x16", {16, 16});
  style("columns", {1, 128});
}
