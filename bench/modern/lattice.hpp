// The lattice problem: one step of diffusion with drift by the lattice Boltzmann method. A cell is a struct of five
// doubles, which relax towards their equilibrium and then move to the neighbours. Cells on the border send nothing.
#pragma once

#include "bench/support/measure.hpp"

#ifndef __CUDACC__
#define CUFERRY_BENCH_ANYWHERE
#else
#define CUFERRY_BENCH_ANYWHERE __host__ __device__
#endif

namespace cuferry::bench {

struct Cell {
  double rest, east, west, south, north;
};

CUFERRY_BENCH_ANYWHERE inline void update_cell(Cell* __restrict__ out, const Cell* __restrict__ in, int i, int side) {
  constexpr double rate = 1.2;
  const Cell cell = in[i];
  const double mass = cell.rest + cell.east + cell.west + cell.south + cell.north;
  const double along = (cell.east - cell.west) / mass, down = (cell.south - cell.north) / mass;
  const auto relaxed = [&](double part, double share) { return part + rate * (mass * share - part); };
  out[i].rest = relaxed(cell.rest, 1.0 / 3);
  out[i + 1].east = relaxed(cell.east, (1 + 3 * along) / 6);
  out[i - 1].west = relaxed(cell.west, (1 - 3 * along) / 6);
  out[i + side].south = relaxed(cell.south, (1 + 3 * down) / 6);
  out[i - side].north = relaxed(cell.north, (1 - 3 * down) / 6);
}

struct Lattice {
  int side = sized(384, 3072);
  std::vector<double> parts = noise<double>(5 * side * side, 1);

  bool solved_by(const std::vector<double>& out) const {
    const auto expected = [&](int element) {
      constexpr int steps_x[] = {0, 1, -1, 0, 0}, steps_y[] = {0, 0, 0, 1, -1};
      const int part = element % 5, x = element / 5 % side - steps_x[part], y = element / 5 / side - steps_y[part];
      if (std::min(x, y) < 1 || std::max(x, y) >= side - 1) return 0.0;
      const double* cell = &parts[5 * (y * side + x)];
      double mass = 0, flow = 0;
      for (int k = 0; k < 5; ++k) {
        mass += cell[k];
        flow += cell[k] * (steps_x[k] * steps_x[part] + steps_y[k] * steps_y[part]);
      }
      return 1.2 * (part == 0 ? mass / 3 : mass / 6 + flow / 2) - 0.2 * cell[part];
    };
    return matches(out, expected, 1e-12);
  }
};

}  // namespace cuferry::bench
