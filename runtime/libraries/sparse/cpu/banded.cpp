// On the processor: tridiagonal and pentadiagonal systems, by LAPACK. It always pivots, so the choice of algorithm
// changes nothing. It works on copies, since it overwrites the diagonals and takes no stride.
#include <cstring>
#include <vector>

#include "runtime/libraries/blas/cpu/openblas.hpp"
#include "runtime/libraries/sparse/cpu/routines.hpp"

namespace cuferry::libraries::sparse {
namespace {

struct BandedSystems {
  int size;
  /// From the lowest to the highest. Element i of each lies in row i.
  std::vector<const void*> diagonals;
  void* unknowns;
  /// The right-hand sides of one matrix.
  int width = 1;
  int64_t pitch = 0;
  int batch = 1;
  /// Between the members of a batch, and between the rows of one.
  int64_t stride = 0;
  int64_t step = 1;
};

/// Returns LAPACK's `info`.
int solve_member(const BandedSystems& systems, int64_t member, const blas::cpu::Fortran& solver, cudaDataType type,
                 const Cells& bands, const Cells& x, int* pivots) {
  const int size = systems.size;
  const int reach = systems.diagonals.size() / 2;
  const int pitch = 3 * reach + 1;
  for (int offset = -reach; offset <= reach; ++offset) {
    const Cells diagonal(systems.diagonals[offset + reach], type);
    for (int64_t row = std::max(0, -offset); row < size - std::max(0, offset); ++row) {
      // gtsv takes the diagonals one after another, and gbsv the columns, with room for pivoting.
      const int64_t place = reach == 1 ? int64_t{offset + 1} * size + row : (row + offset) * pitch + 2 * reach - offset;
      bands.copy(place, diagonal, member * systems.stride + row * systems.step);
    }
  }
  int info = 0;
  if (reach == 1)
    solver(size, systems.width, bands.at(1), bands.at(size), bands.at(int64_t{2} * size), x.data, size, &info);
  if (reach != 1) solver(size, reach, reach, systems.width, bands.data, pitch, pivots, x.data, size, &info);
  return info;
}

void solve_banded_now(const BandedSystems& systems, cudaDataType type) {
  const blas::cpu::InOpenBlas guard;
  const int reach = systems.diagonals.size() / 2;
  const blas::cpu::Fortran solver(type, reach == 1 ? "gtsv" : "gbsv");
  const std::size_t column_size = systems.size * size_of(type);
  std::vector<char> band_bytes((3 * reach + 1) * column_size), x_bytes(systems.width * column_size);
  std::vector<int> pivots(systems.size);
  const Cells bands(band_bytes.data(), type), x(x_bytes.data(), type), unknowns(systems.unknowns, type);
  for (int64_t member = 0; member < systems.batch; ++member) {
    const auto each_unknown = [&](const auto& visit) {
      for (int64_t column = 0; column < systems.width; ++column) {
        for (int64_t row = 0; row < systems.size; ++row) {
          visit(column * systems.size + row, member * systems.stride + column * systems.pitch + row * systems.step);
        }
      }
    };
    each_unknown([&](int64_t i, int64_t place) { x.copy(i, unknowns, place); });
    // No status reports a singular matrix, so its solution is NaN, and not what LAPACK left half done.
    if (solve_member(systems, member, solver, type, bands, x, pivots.data()) != 0)
      std::memset(x.data, 0xff, x_bytes.size());
    each_unknown([&](int64_t i, int64_t place) { unknowns.copy(place, x, i); });
  }
}

void solve_banded(const Routine& routine, const BandedSystems& systems) {
  check(systems.size >= 0 && systems.width >= 0 && systems.batch >= 0);
  if (systems.size == 0 || systems.width == 0 || systems.batch == 0) return;
  for (const void* diagonal : systems.diagonals) check(diagonal && systems.unknowns);
  require(blas::cpu::load_openblas(), CUSPARSE_STATUS_NOT_INITIALIZED);
  submit(routine.handle, [systems, type = routine.type] { solve_banded_now(systems, type); });
}

}  // namespace

void routines::tridiagonal(const Routine& routine, int size, int width, const void* lower, const void* diagonal,
                           const void* upper, void* x, int pitch, void* /*buffer*/) {
  check(pitch >= size);
  solve_banded(routine,
               {.size = size, .diagonals = {lower, diagonal, upper}, .unknowns = x, .width = width, .pitch = pitch});
}

void routines::strided_tridiagonal(const Routine& routine, int size, const void* lower, const void* diagonal,
                                   const void* upper, void* x, int batch, int stride, void* /*buffer*/) {
  check(stride >= size);
  solve_banded(routine,
               {.size = size, .diagonals = {lower, diagonal, upper}, .unknowns = x, .batch = batch, .stride = stride});
}

void routines::interleaved_tridiagonal(const Routine& routine, int algorithm, int size, void* lower, void* diagonal,
                                       void* upper, void* x, int batch, void* /*buffer*/) {
  check(algorithm >= 0 && algorithm <= 2);
  solve_banded(
      routine,
      {.size = size, .diagonals = {lower, diagonal, upper}, .unknowns = x, .batch = batch, .stride = 1, .step = batch});
}

void routines::interleaved_pentadiagonal(const Routine& routine, int algorithm, int size, void* lowest, void* lower,
                                         void* diagonal, void* upper, void* highest, void* x, int batch,
                                         void* /*buffer*/) {
  check(algorithm == 0);
  solve_banded(routine, {.size = size,
                         .diagonals = {lowest, lower, diagonal, upper, highest},
                         .unknowns = x,
                         .batch = batch,
                         .stride = 1,
                         .step = batch});
}

}  // namespace cuferry::libraries::sparse
