// AMD's matrix instructions, and where they keep each element. All that are used here multiply 16 by 16 lines, which
// are two by two of the primitive's tiles, with every lane of the wave. So a wave of two warps runs one for each warp.
//
// They are given B first, and compute the transpose: a lane's registers then run along a row, as NVIDIA's do. Which
// line is where is free too. The second warp has its two tiles the other way round, so that one shuffle serves both.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "lowering/amd/architecture.hpp"
#include "lowering/matrices.hpp"

namespace cuferry::lowering::amd::matrix {

using Values = llvm::SmallVector<llvm::Value*, 8>;

// 16 lines as the hardware holds them: a vector for each warp of the wave.
using Spread = llvm::SmallVector<llvm::Value*, 2>;

enum class Role { a, b };

// The order along the lines, on which A and B must agree. One is cheap to shuffle into, and the other to load.
enum class Order { interleaved, contiguous };

struct OperandPlace {
  unsigned tile, line;
  unsigned word;  // along the line, and through the tiles of the instruction's depth
};

struct SumPlace {
  unsigned row_tile, column_tile;
  unsigned lane;  // of the warp
};

struct Unit {
  enum Family { cdna, rdna3, rdna4 };

  unsigned first_version, last_version;
  Family family;
  llvm::StringRef type;  // of A and B
  unsigned words;        // that a lane gives of each
  llvm::StringRef intrinsic;
  bool flushes_denormals = false;

  unsigned warps() const { return family == cdna ? 2 : 1; }
  unsigned sums() const { return 8 / warps(); }  // that a lane holds for each warp
  // Groups of 16 lanes share a line, but on gfx11, where each has all of it.
  unsigned groups() const { return family == rdna3 ? 1 : 2 * warps(); }
  unsigned depth() const { return words * groups() / 4; }  // in tiles

  OperandPlace operand_place(Role role, Order order, unsigned warp, unsigned lane, unsigned word) const;
  // Of the sums 2 * pair and 2 * pair + 1.
  SumPlace sum_place(unsigned warp, unsigned lane, unsigned pair) const;
};

// Null if the architecture has no instruction for the product.
const Unit* find_unit(const Architecture& architecture, const MatrixProduct& product);

struct Operand {
  Spread words;
  llvm::Value* has_denormals = nullptr;  // for the whole wave; null if they need no care
};

Operand make_operand(llvm::IRBuilder<>& builder, const Unit& unit, const Spread& words);

// Returns a * b + sums. Every lane of the wave must be active.
Spread multiply(llvm::IRBuilder<>& builder, const Unit& unit, const MatrixProduct& product, const Operand& a,
                const Operand& b, Spread sums);

}  // namespace cuferry::lowering::amd::matrix
