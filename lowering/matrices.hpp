// The matrix primitive: warp functions that say which product or load they hold. A back end with something better
// than their expansion replaces their calls, and every other one runs them as they are.
//
// Matrices are cut into tiles of 8 lines, which are the rows of A and of the sums, and the columns of B. Lanes 4i to
// 4i+3 hold line i of a tile. In A and B a line is four registers long, one with each of those lanes. In the sums it is
// 8 elements long, and a lane has two neighbours, in two registers or, as halves, in one.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>

namespace llvm {
class Function;
class Value;
}  // namespace llvm

namespace cuferry::lowering {

// D = A * B + C. After the mask of members come the registers of A, B and C. Those of A and B are in the order of
// their lines first, and those of C and D in the order of their rows first.
struct MatrixProduct {
  llvm::StringRef a, b, c, d;  // types, as PTX names them
  unsigned row_tiles, column_tiles;
  unsigned depth;  // in tiles
  bool saturates;
  bool rounds_each_tile = false;  // It stands for a chain of products with a depth of 1, whose sums are halves.

  unsigned registers_of_a() const { return row_tiles * depth; }
  unsigned registers_of_b() const { return column_tiles * depth; }
  unsigned registers_of_sums(llvm::StringRef type) const { return row_tiles * column_tiles * (type == "f16" ? 1 : 2); }

  std::string text() const;
  static std::optional<MatrixProduct> from(llvm::StringRef text);
  bool operator==(const MatrixProduct&) const = default;
};

// Reads tiles of A or B, whose lines are 16 bytes long, or 32 with doubles.
struct MatrixLoad {
  // wmma's load has a pointer, a stride in elements, and this many tiles of lines. ldmatrix has 0 here, and one shared
  // address from each lane: lanes 8i to 8i+7 say where the rows of tile i are.
  unsigned line_tiles;
  unsigned element_bytes;
  bool is_transposed;  // The rows in memory run across the lines.

  std::string text() const;
  static std::optional<MatrixLoad> from(llvm::StringRef text);
  bool operator==(const MatrixLoad&) const = default;
};

// wmma's load or store of sums. It has a pointer and a stride too, and a store then has the registers.
struct SumsMove {
  MatrixLoad layout;
  bool stores;

  std::string text() const;
  static std::optional<SumsMove> from(llvm::StringRef text);
};

// Both read the text above, which is the value of the warp function's attribute.
std::optional<MatrixProduct> product_in(const llvm::Function& function);
std::optional<MatrixLoad> load_in(const llvm::Function& function);

std::optional<MatrixProduct> called_product(const llvm::Value& value);
std::optional<MatrixLoad> called_load(const llvm::Value& value);
std::optional<SumsMove> called_sums_move(const llvm::Value& value);

}  // namespace cuferry::lowering
