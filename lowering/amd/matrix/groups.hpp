// NVIDIA's products have many shapes, most of them smaller than AMD's. They are cut into tiles of sums, and those are
// put together again: along the depth where one product adds to another's result, and into groups of two by two.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "lowering/amd/matrix/units.hpp"

namespace cuferry::lowering::amd::matrix {

// The register that `value` is, whatever type it has been cast to.
llvm::Value* without_casts(llvm::Value* value);

// One tile of sums: result = start + a[0] * b[0] + a[1] * b[1] + ...
struct Chain {
  const Unit* unit;
  MatrixProduct product;  // for its types
  Values start, result;   // two registers each, or one of halves
  Values a, b;
  llvm::SmallVector<llvm::CallInst*> calls;  // that each term comes from
};

// By 2 * column + row. The first is always there.
using Group = std::array<std::optional<Chain>, 4>;

// The last call with a term of the group below `depth`. Nothing uses the group's results before its very last call.
llvm::CallInst* last_call(const Group& group, std::size_t depth);

// Each result of a product must be taken out of its struct by one instruction. A group comes after those that it uses.
std::vector<Group> group_products(llvm::BasicBlock& block, const Architecture& architecture);

}  // namespace cuferry::lowering::amd::matrix
