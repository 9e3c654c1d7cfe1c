// expand-video: clang's __vadd4 and its family use PTX's video instructions on packed bytes or halves. No current GPU
// has them, and ptxas emulates them a lane at a time. This pass turns them into arithmetic on the whole word. It takes
// only a statement that is one such instruction, is not volatile, has one type throughout and selects no lanes, since
// the third operand then plays no part. It leaves every other statement to ptxas.
//
//   vadd4.u32.u32.u32 d, a, b, c;   ->   d = ((a & 0x7f7f7f7f) + (b & 0x7f7f7f7f)) ^ ((a ^ b) & 0x80808080)

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/Regex.h>

#include "tuning/passes.hpp"

namespace cuferry::tuning {

using namespace llvm;

namespace {

// A "flag" is the top bit of a lane; the other bits of a word of flags are zero.
class Lanes {
 public:
  Lanes(Instruction& place, unsigned bits, bool is_signed)
      : builder_(&place), bits_(bits), is_signed_(is_signed), top_(bits == 8 ? 0x80808080 : 0x80008000) {}

  // Null for an operation that is left to ptxas.
  Value* compute(StringRef operation, StringRef modifier, Value* a, Value* b) {
    const bool saturates = modifier == "sat";
    if (operation == "set") return compare(modifier, a, b);
    if (!saturates && !modifier.empty()) return nullptr;
    if (operation == "add") return saturates ? saturated_sum(a, b) : sum(a, b);
    if (operation == "sub") return saturates ? saturated_difference(a, b) : difference(a, b);
    if (operation == "min") return choose(less(a, b), a, b);
    if (operation == "max") return choose(less(a, b), b, a);
    // vabsdiff4 is the one that GPUs kept.
    if (operation != "absdiff" || saturates || bits_ == 8) return nullptr;
    Value* swaps = less(a, b);
    return difference(choose(swaps, b, a), choose(swaps, a, b));
  }

 private:
  Value* flags(Value* word) { return builder_.CreateAnd(word, top_); }
  Value* low(Value* word) { return builder_.CreateAnd(word, ~top_); }
  Value* both(Value* a, Value* b) { return builder_.CreateAnd(a, b); }
  Value* differ(Value* a, Value* b) { return builder_.CreateXor(a, b); }
  Value* agree(Value* a, Value* b) { return builder_.CreateNot(differ(a, b)); }
  Value* ones(Value* flagged) { return builder_.CreateLShr(flagged, bits_ - 1); }
  Value* masks(Value* flagged) { return builder_.CreateMul(ones(flagged), builder_.getInt32((1U << bits_) - 1)); }
  Value* blend(Value* mask, Value* set, Value* clear) { return differ(clear, both(mask, differ(set, clear))); }
  Value* choose(Value* flagged, Value* set, Value* clear) { return blend(masks(flagged), set, clear); }

  Value* sum(Value* a, Value* b) { return differ(builder_.CreateAdd(low(a), low(b)), flags(differ(a, b))); }

  // Each lane's top bit stays set unless its low bits borrow.
  Value* low_difference(Value* a, Value* b) { return builder_.CreateSub(builder_.CreateOr(a, top_), low(b)); }
  Value* difference(Value* a, Value* b) { return differ(low_difference(a, b), flags(agree(a, b))); }

  Value* less(Value* a, Value* b) {
    return flags(blend(differ(a, b), is_signed_ ? a : b, builder_.CreateNot(low_difference(a, b))));
  }

  Value* unequal(Value* a, Value* b) {
    Value* bits = differ(a, b);
    return flags(builder_.CreateOr(builder_.CreateAdd(low(bits), builder_.getInt32(~top_)), bits));
  }

  Value* compare(StringRef relation, Value* a, Value* b) {
    if (!is_contained({"eq", "ne", "lt", "ge", "gt", "le"}, relation)) return nullptr;
    if (relation == "gt" || relation == "le") std::swap(a, b);
    Value* holds = relation == "eq" || relation == "ne" ? unequal(a, b) : less(a, b);
    return ones(is_contained({"eq", "ge", "le"}, relation) ? builder_.CreateXor(holds, top_) : holds);
  }

  // The greatest signed value, or the least in the lanes where `a` is negative.
  Value* limit(Value* a) { return builder_.CreateAdd(ones(flags(a)), builder_.getInt32(~top_)); }

  Value* saturated_sum(Value* a, Value* b) {
    Value* wrapped = sum(a, b);
    if (is_signed_) return choose(flags(both(agree(a, b), differ(a, wrapped))), limit(a), wrapped);
    return builder_.CreateOr(wrapped, masks(flags(blend(differ(a, b), builder_.CreateNot(wrapped), a))));
  }

  Value* saturated_difference(Value* a, Value* b) {
    Value* wrapped = difference(a, b);
    if (is_signed_) return choose(flags(both(differ(a, b), differ(a, wrapped))), limit(a), wrapped);
    return both(wrapped, builder_.CreateNot(masks(less(a, b))));
  }

  IRBuilder<> builder_;
  unsigned bits_;
  bool is_signed_;
  uint32_t top_;
};

// Only the form without lane selectors, in which every type is the same.
Value* expanded(CallInst& call, StringRef text) {
  static const Regex form(
      R"(^v([a-z]+)([24])(\.u32\.u32(\.u32)?|\.s32\.s32(\.s32)?)(\.[a-z]+)? \$0, ?\$1, ?\$2, ?\$3;$)");
  SmallVector<StringRef> parts;
  if (!text.starts_with("v") || !form.match(text, &parts)) return nullptr;
  Lanes lanes(call, parts[2] == "4" ? 8 : 16, parts[3].starts_with(".s"));
  return lanes.compute(parts[1], parts[6].substr(1), call.getArgOperand(0), call.getArgOperand(1));
}

}  // namespace

bool expand_video(Function& function, FunctionAnalysisManager&) {
  bool changed = false;
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    auto* call = dyn_cast<CallInst>(&instruction);
    const auto* assembly = call ? dyn_cast<InlineAsm>(call->getCalledOperand()) : nullptr;
    if (!assembly || assembly->hasSideEffects() || assembly->getConstraintString() != "=r,r,r,r") continue;
    if (!all_of(assembly->getFunctionType()->subtypes(), [](Type* type) { return type->isIntegerTy(32); })) continue;
    Value* result = expanded(*call, assembly->getAsmString());
    if (!result) continue;
    call->replaceAllUsesWith(result);
    call->eraseFromParent();
    changed = true;
  }
  return changed;
}

}  // namespace cuferry::tuning
