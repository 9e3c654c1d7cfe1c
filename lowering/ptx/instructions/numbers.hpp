// Operations on integers and floating-point formats that several families of instructions share.
#pragma once

#include "lowering/math/rounding.hpp"
#include "lowering/ptx/instructions/table.hpp"

namespace cuferry::lowering::ptx {

// `which` is "min" or "max".
Value* integer_extreme(Emitter& e, llvm::StringRef which, Value* a, Value* b, bool is_signed);

// Limits a signed value to the range of a narrower type, and keeps its width.
Value* clamp_to(Emitter& e, Value* value, Type range);

// `how` is "and", "or" or "xor".
Value* combine_bits(Emitter& e, llvm::StringRef how, Value* a, Value* b);

llvm::CmpInst::Predicate take_integer_relation(Emitter& e, bool is_signed);

std::optional<Rounding> take_rounding(Emitter& e);

// The elements of a floating-point operand, each as float or double.
Values read_floats(Emitter& e, unsigned index, Type type, bool ftz);

// One element of any floating-point type, as float or double.
Value* widen(Emitter& e, Value* element, Type type);

// A float or double as one element of `type`. With `finite`, an overflow gives the largest finite value.
Value* narrow(Emitter& e, Value* value, Type type, Rounding rounding, bool finite = false);

// An element of `type`, with a subnormal turned into a zero of its sign.
Value* flush(Emitter& e, Value* element, Type type);

// Limits to [0, 1]; NaN gives 0.
Value* saturate(Emitter& e, Value* value);

// Negative numbers give 0, and NaN stays.
Value* rectify(Emitter& e, Value* value);

}  // namespace cuferry::lowering::ptx
