// Computes the tables by which XORWOW and MRG32k3a skip ahead, and writes them into the folder that it is given.
#include <array>
#include <bitset>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "runtime/include/cuferry/rand/recurrences.h"

namespace {

constexpr int degree = 160;
/// Over the field of two elements. Bit n is the coefficient of x^n.
using Polynomial = std::bitset<2 * degree>;

/// By Berlekamp and Massey's algorithm on one bit of the state. The period is full, so any bit gives the whole of it.
Polynomial characteristic_polynomial() {
  unsigned state[5] = {1};
  Polynomial history;
  Polynomial connection = 1;
  Polynomial earlier = 1;
  for (int count = 0, length = 0; count < 2 * degree; ++count) {
    __cuferry::xorshift_step(state);
    history = history << 1 | Polynomial(state[4] & 1);
    earlier <<= 1;
    if ((history & connection).count() % 2 == 0) continue;
    connection ^= earlier;
    if (2 * length > count) continue;
    earlier ^= connection;
    length = count + 1 - length;
  }
  Polynomial reversed;
  for (int power = 0; power <= degree; ++power) reversed[power] = connection[degree - power];
  return reversed;
}

Polynomial multiply(const Polynomial& left, const Polynomial& right) {
  static const Polynomial modulus = characteristic_polynomial();
  Polynomial product;
  for (int power = degree - 1; power >= 0; --power) {
    product <<= 1;
    if (product[degree]) product ^= modulus;
    if (left[power]) product ^= right;
  }
  return product;
}

void write_xorwow_jumps(std::ostream& out) {
  for (const int first_power : {0, 67}) {
    Polynomial unit = 2;
    for (int power = 0; power < first_power; ++power) unit = multiply(unit, unit);
    out << "{";
    for (int place = 0; place < 16; ++place) {
      Polynomial jump = unit;
      out << "{";
      for (int digit = 1; digit < 16; ++digit, jump = multiply(jump, unit)) {
        out << "{";
        for (int bit = 0; bit < degree; bit += 32) out << (jump >> bit & Polynomial(0xffffffff)).to_ulong() << "u,";
        out << "},\n";
      }
      out << "},";
      unit = jump;
    }
    out << "},\n";
  }
}

void write_mrg_jumps(std::ostream& out) {
  struct Matrix {
    unsigned columns[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  };
  std::array<Matrix, 2> jump;
  for (int column = 0; column < 3; ++column) __cuferry::mrg_step(jump[0].columns[column], jump[1].columns[column]);
  for (int power = 0; power < 127 + 64; ++power) {
    out << "{";
    for (const Matrix& matrix : jump) {
      out << "{";
      for (const auto& column : matrix.columns)
        out << "{" << column[0] << "u," << column[1] << "u," << column[2] << "u},";
      out << "},";
    }
    out << "},\n";
    const std::array<Matrix, 2> half = jump;
    for (int column = 0; column < 3; ++column) {
      __cuferry::mrg_transform<__cuferry::__mrg_modulus_1>(half[0].columns, jump[0].columns[column]);
      __cuferry::mrg_transform<__cuferry::__mrg_modulus_2>(half[1].columns, jump[1].columns[column]);
    }
  }
}

}  // namespace

int main(int count, char** arguments) {
  const std::filesystem::path folder = count == 2 ? arguments[1] : ".";
  std::ofstream xorwow(folder / "xorwow_jumps.def");
  std::ofstream mrg(folder / "mrg32k3a_jumps.def");
  write_xorwow_jumps(xorwow);
  write_mrg_jumps(mrg);
  if (xorwow.flush() && mrg.flush()) return 0;
  std::cerr << "make_jumps: could not write into " << folder << "\n";
  return 1;
}
