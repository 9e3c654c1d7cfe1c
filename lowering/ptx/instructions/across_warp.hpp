// Matrices that are spread over a warp. In nearly every layout, a row of 8 (a column of B) lies with a group of four
// lanes.
#pragma once

#include <array>

#include "lowering/matrices.hpp"
#include "lowering/ptx/instructions/numbers.hpp"

namespace cuferry::lowering::ptx {

class Warp {
 public:
  explicit Warp(Emitter& e) : e_(e), lane_(e.call(Primitive::lane_index)) {}

  Value* lane() const { return lane_; }
  Value* group() const { return e_.ir.CreateLShr(lane_, 2); }
  Value* place() const { return e_.ir.CreateAnd(lane_, 3); }
  // Each lane holds two neighbouring columns.
  Value* column(unsigned which) const { return scaled(place(), 2, which); }
  Value* scaled(Value* index, unsigned factor, unsigned offset) const {
    return e_.ir.CreateAdd(e_.ir.CreateMul(index, e_.ir.getInt32(factor)), e_.ir.getInt32(offset));
  }

  Value* fetch(Value* value, Value* lane) const {
    Values words = e_.split(value, value->getType()->isIntegerTy(32) ? 1 : 2);
    for (Value*& word : words) word = e_.call(Primitive::shuffle, {e_.ir.getInt64(UINT32_MAX), word, lane});
    return e_.join(words);
  }

  Value* transpose(Value* fragment) const {
    auto& ir = e_.ir;
    Values halves;
    for (const unsigned which : {0, 1}) {
      Value* holder = ir.CreateAdd(scaled(column(which), 4, 0), ir.CreateLShr(lane_, 3));
      Value* pair = fetch(fragment, holder);
      halves.push_back(e_.resize(ir.CreateLShr(pair, scaled(ir.CreateAnd(group(), 1), 16, 0)), 16));
    }
    return e_.join(halves);
  }

 private:
  Emitter& e_;
  Value* lane_;
};

Emitter& require_whole_warp(Emitter& e);

using Expansion = llvm::function_ref<Values(const Warp& warp, llvm::ArrayRef<Value*> operands)>;

// The expansion depends on nothing but the instruction's modifiers, and gives `count` values of the type `result`.
// The description is the text of a matrix primitive, if the instruction is one.
Values across_warp(Emitter& e, Values operands, llvm::Type* result, unsigned count, Expansion expand,
                   llvm::StringRef description = "");

// The three numbers of a shape such as m16n8k16.
std::array<unsigned, 3> sizes_in(llvm::StringRef shape);

// wmma's operands of halves always have this many registers.
constexpr unsigned half_registers = 8;

// Turns the registers of wmma's A or B from NVIDIA's order into that of lowering/matrices.hpp, or back.
void reorder_tiles(llvm::MutableArrayRef<Value*> tiles, unsigned line_tiles, bool is_b);

// mma, and the wmma.mma of a shape with these sizes (products.cpp).
void multiply_accumulate(Emitter& e);
void multiply_whole(Emitter& e, std::array<unsigned, 3> sizes);

}  // namespace cuferry::lowering::ptx
