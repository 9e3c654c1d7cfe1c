// lower-half-arithmetic: this pass assumes that kernels have their variants. It leaves the processor's instruction in
// place of each call that keep-half-arithmetic made, or else the operation on floats and a second rounding.
//
// That is right for a sum or a product, since a float has more than twice the precision. For a fused product it is
// wrong only if the first rounding changed the result, and left it halfway between two short numbers. Such a float ends
// in zeros, and so does every NaN that can arise. A gang that has an inexact one takes a slow path, which moves it by
// one unit toward the exact result.
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <algorithm>

#include "lowering/cpu/ir/half_arithmetic.hpp"
#include "lowering/cpu/lower/passes.hpp"
#include "lowering/cpu/lower/processor.hpp"
#include "lowering/kernels.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

class HalfLowering {
 public:
  HalfLowering(CallInst& call, HalfOperation operation, unsigned words_in_register)
      : call_(call),
        builder_(&call),
        operation_(operation),
        count_(call.getType()->getPrimitiveSizeInBits() / 16),
        words_in_register_(words_in_register),
        has_pairs_(call.getType()->getScalarSizeInBits() == 32) {}

  Value* in_halves() {
    Value* result = compute(map_to_vector(call_.args(), [&](Value* bits) { return as(builder_.getHalfTy(), bits); }));
    Value* bits = as(builder_.getInt16Ty(), result);
    return builder_.CreateBitCast(
        builder_.CreateSelect(builder_.CreateFCmpUNO(result, result), ConstantInt::get(bits->getType(), 0x7fff), bits),
        call_.getType());
  }

  Value* through_floats() {
    // An inactive lane may hold poison, and the gang branches on all lanes.
    x_ = map_to_vector(call_.args(), [&](Value* bits) { return to_floats(builder_.CreateFreeze(bits)); });
    Value* result = compute(x_);
    if (x_.size() == 2) return from_floats(with_one_nan(result));
    const auto if_inexact = [&] {
      return if_any(doubts(result), result, [&] { return with_one_nan(toward_exact(result)); });
    };
    // A product of bfloats is so short that it often ends in zeros.
    return from_floats(operation_.is_bfloat ? if_inexact() : if_any(some_end_in_zeros(result), result, if_inexact));
  }

 private:
  Type* vector_of(Type* element) const { return FixedVectorType::get(element, count_); }
  Value* as(Type* element, Value* value) { return builder_.CreateBitCast(value, vector_of(element)); }
  Value* words(Value* floats) { return as(builder_.getInt32Ty(), floats); }
  Value* word(std::uint32_t bits) { return ConstantInt::get(vector_of(builder_.getInt32Ty()), bits); }

  Value* compute(ArrayRef<Value*> x) {
    if (operation_.name == "fadd") return builder_.CreateFAdd(x[0], x[1]);
    if (operation_.name == "fsub") return builder_.CreateFSub(x[0], x[1]);
    if (operation_.name == "fmul") return builder_.CreateFMul(x[0], x[1]);
    // A float holds a product of halves, so a processor that cannot fuse gives the same.
    const bool is_exact = !operation_.is_bfloat && x[0]->getType()->getScalarType()->isFloatTy();
    return builder_.CreateIntrinsic(x[0]->getType(), is_exact ? Intrinsic::fmuladd : Intrinsic::fma, x);
  }

  // Of pairs of bfloats, all the first come before all the second, which takes no shuffle.
  Value* to_floats(Value* bits) {
    Type* number = builder_.getFloatTy();
    if (!operation_.is_bfloat) return builder_.CreateFPExt(as(builder_.getHalfTy(), bits), vector_of(number));
    if (!has_pairs_) {
      Value* extended = builder_.CreateZExt(as(builder_.getInt16Ty(), bits), vector_of(builder_.getInt32Ty()));
      return as(number, builder_.CreateShl(extended, 16));
    }
    Value* pairs = builder_.CreateBitCast(bits, FixedVectorType::get(builder_.getInt32Ty(), count_ / 2));
    return as(number,
              concatenateVectors(builder_, {builder_.CreateShl(pairs, 16), builder_.CreateAnd(pairs, 0xffff0000)}));
  }

  Value* from_floats(Value* floats) {
    const auto result = [&](Value* bits) { return builder_.CreateBitCast(bits, call_.getType()); };
    if (!operation_.is_bfloat) return result(builder_.CreateFPTrunc(floats, vector_of(builder_.getHalfTy())));
    Value* is_odd = builder_.CreateAnd(builder_.CreateLShr(words(floats), 16), 1);
    Value* rounded = builder_.CreateAdd(builder_.CreateAdd(words(floats), word(0x7fff)), is_odd);
    if (!has_pairs_)
      return result(builder_.CreateTrunc(builder_.CreateLShr(rounded, 16), vector_of(builder_.getInt16Ty())));
    const auto part = [&](unsigned which) {
      return builder_.CreateShuffleVector(rounded, createSequentialMask(which * count_ / 2, count_ / 2, 0));
    };
    Value* first = builder_.CreateLShr(part(0), 16);
    return result(builder_.CreateOr(first, builder_.CreateAnd(part(1), 0xffff0000)));
  }

  // Narrowing keeps a NaN's highest bits.
  Value* with_one_nan(Value* floats) {
    Value* nan = word(operation_.is_bfloat ? 0x7fff0000 : 0x7fffe000);
    return as(builder_.getFloatTy(), builder_.CreateSelect(builder_.CreateFCmpUNO(floats, floats), nan, words(floats)));
  }

  Value* last_bits(Value* floats) {
    Value* bits = builder_.CreateBitCast(floats, floats->getType()->getWithNewType(builder_.getInt32Ty()));
    return builder_.CreateAnd(bits, operation_.is_bfloat ? 0x7fff : 0xfff);
  }
  Value* ends_in_zeros(Value* floats) { return builder_.CreateIsNull(last_bits(floats)); }

  // As few conditions as a register holds, one of which is true if any of those above is.
  Value* some_end_in_zeros(Value* floats) {
    Value* least = last_bits(floats);
    for (unsigned half = count_ / 2; half >= words_in_register_; half /= 2) {
      Value* first = builder_.CreateShuffleVector(least, createSequentialMask(0, half, 0));
      Value* second = builder_.CreateShuffleVector(least, createSequentialMask(half, half, 0));
      least = builder_.CreateBinaryIntrinsic(Intrinsic::umin, first, second);
    }
    return builder_.CreateIsNull(least);
  }

  // Taking the larger term from the sum is exact, and gives the other only if the sum was exact.
  Value* may_be_inexact(Value* sum, Value* product, Value* term) {
    Value* differs = builder_.CreateFCmpUNE(builder_.CreateFSub(sum, product), term);
    differs = builder_.CreateOr(differs, builder_.CreateFCmpUNE(builder_.CreateFSub(sum, term), product));
    return operation_.is_bfloat ? builder_.CreateOr(differs, builder_.createIsFPClass(product, fcSubnormal)) : differs;
  }

  // Some condition is true if a sum may need the slow path. They are found a register at a time, since LLVM would pack
  // a longer vector of them.
  Value* doubts(Value* sums) {
    const unsigned length = std::min(count_, words_in_register_);
    Value* any = nullptr;
    for (unsigned first = 0; first < count_; first += length) {
      const auto part = [&](Value* whole) {
        return builder_.CreateShuffleVector(whole, createSequentialMask(first, length, 0));
      };
      Value* sum = part(sums);
      Value* factor = part(x_[0]);
      Value* product = builder_.CreateFMul(factor, part(x_[1]));
      Value* is_inexact = may_be_inexact(sum, product, part(x_[2]));
      Value* doubt = builder_.CreateAnd(is_inexact, ends_in_zeros(sum));
      any = any ? builder_.CreateOr(any, doubt) : doubt;
    }
    return any;
  }

  Value* toward_exact(Value* sum) {
    Type* exact = vector_of(operation_.is_bfloat ? builder_.getDoubleTy() : builder_.getFloatTy());
    const auto extended = [&](Value* floats) { return builder_.CreateFPCast(floats, exact); };
    const auto size = [&](Value* value) { return builder_.CreateUnaryIntrinsic(Intrinsic::fabs, value); };
    Value* factor = extended(x_[0]);
    Value* product = builder_.CreateFMul(factor, extended(x_[1]));
    Value* term = extended(x_[2]);
    Value* size_of_term = size(term);
    Value* product_is_larger = builder_.CreateFCmpOGT(size(product), size_of_term);
    Value* larger = builder_.CreateSelect(product_is_larger, product, term);
    Value* smaller = builder_.CreateSelect(product_is_larger, term, product);
    Value* error = builder_.CreateFAdd(builder_.CreateFSub(larger, extended(sum)), smaller);
    Value* zero = Constant::getNullValue(exact);
    Value* is_negative = builder_.CreateIsNeg(words(sum));
    Value* step =
        builder_.CreateSelect(builder_.CreateXor(builder_.CreateFCmpOGT(error, zero), is_negative), word(1), word(~0U));
    Value* is_doubtful = ends_in_zeros(sum);
    step = builder_.CreateSelect(builder_.CreateAnd(is_doubtful, builder_.CreateFCmpONE(error, zero)), step, word(0));
    return as(builder_.getFloatTy(), builder_.CreateAdd(words(sum), step));
  }

  Value* if_any(Value* conditions, Value* usual, function_ref<Value*()> otherwise) {
    BasicBlock* before = builder_.GetInsertBlock();
    Instruction* next = &*builder_.GetInsertPoint();
    Instruction* end = SplitBlockAndInsertIfThen(builder_.CreateOrReduce(conditions), next, false,
                                                 MDBuilder(call_.getContext()).createUnlikelyBranchWeights());
    builder_.SetInsertPoint(end);
    Value* other = otherwise();
    builder_.SetInsertPoint(next);
    PHINode* merged = builder_.CreatePHI(usual->getType(), 2);
    merged->addIncoming(usual, before);
    merged->addIncoming(other, end->getParent());
    return merged;
  }

  CallInst& call_;
  IRBuilder<> builder_;
  const HalfOperation operation_;
  const unsigned count_;
  const unsigned words_in_register_;
  const bool has_pairs_;
  SmallVector<Value*, 3> x_;
};

}  // namespace

void lower_half_arithmetic(Function& function, const Machine& machine) {
  for (CallInst* call : instructions_of<CallInst>(function)) {
    const std::optional<HalfOperation> operation = half_operation_of(*call);
    if (!operation) continue;
    HalfLowering lowering(*call, *operation, register_bits(machine, function) / 32);
    const bool is_native = !operation->is_bfloat && computes_in_halves(machine, function);
    replace_instruction(*call, is_native ? lowering.in_halves() : lowering.through_floats());
  }
}

}  // namespace cuferry::lowering::cpu
