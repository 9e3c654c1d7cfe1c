// The OpenMP twin of lattice.cu.
#include "bench/modern/lattice.hpp"

using namespace cuferry::bench;

static void update(Cell* out, const Cell* in, int side) {
#pragma omp parallel for
  for (int y = 1; y < side - 1; ++y) {
    for (int x = 1; x < side - 1; ++x) update_cell(out, in, y * side + x, side);
  }
}

int main() {
  const Lattice problem;
  std::vector<double> out(problem.parts.size());
  const double time = time_on_host([&] {
    update(reinterpret_cast<Cell*>(out.data()), reinterpret_cast<const Cell*>(problem.parts.data()), problem.side);
  });
  return report(time, problem.solved_by(out));
}
