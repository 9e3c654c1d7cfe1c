// expand-copies: left to the back end, a struct that is only ever copied whole stays in local memory, and anything from
// 128 bytes up is copied by a loop over bytes. This pass turns memcpy, memmove and memset of a constant size into loads
// and stores, and first copies a kernel's parameter that may be written. It assumes only the alignment that the call
// states or that LLVM proves. It leaves volatile calls, and a memmove too long to be held in registers.
//
//   memcpy(align 4 %to, align 4 %from, 8)   ->   two loads of i32, and then two stores

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include "tuning/cost_model.hpp"
#include "tuning/passes.hpp"

namespace cuferry::tuning {

using namespace llvm;

namespace {

class Expansion {
 public:
  explicit Expansion(MemIntrinsic& call)
      : call_(call), transfer_(dyn_cast<MemTransferInst>(&call)), size_(call.getLengthInBytes()->getZExtValue()) {
    const auto known = [&](Value* pointer, MaybeAlign stated) {
      return std::max(stated.valueOrOne(), getKnownAlignment(pointer, call.getDataLayout()));
    };
    to_ = known(call.getRawDest(), call.getDestAlign());
    from_ = transfer_ ? known(transfer_->getRawSource(), transfer_->getSourceAlign()) : to_;
    word_ = std::min({cost::widest_copied_word, to_.value(), from_.value()});
  }

  bool run() {
    uint64_t looped = 0;
    if (size_ / word_ > cost::most_words_copied_in_line) {
      if (isa<MemMoveInst>(call_)) return false;
      const uint64_t step = cost::words_copied_an_iteration * word_;
      looped = size_ / step * step;
      IRBuilder<> builder(&call_);
      const auto [body, index] = SplitBlockAndInsertSimpleForLoop(builder.getInt64(looped / step), call_.getIterator());
      builder.SetInsertPoint(body);
      emit(builder, builder.CreateNUWMul(index, builder.getInt64(step)), step, step);
    }
    IRBuilder<> builder(&call_);
    emit(builder, builder.getInt64(looped), size_ - looped, looped);
    call_.eraseFromParent();
    return true;
  }

 private:
  // All loads come before all stores, so the two ranges may overlap. `start` is a multiple of `multiple`.
  void emit(IRBuilder<>& builder, Value* start, uint64_t size, uint64_t multiple) {
    const Align from = commonAlignment(from_, multiple), to = commonAlignment(to_, multiple);
    const auto address = [&](Value* base, uint64_t offset) {
      return builder.CreateInBoundsPtrAdd(builder.CreateInBoundsPtrAdd(base, start), builder.getInt64(offset));
    };
    SmallVector<std::pair<uint64_t, Value*>> words;
    for (uint64_t offset = 0, width = word_; offset < size; offset += width) {
      while (width > size - offset) width /= 2;
      IntegerType* type = builder.getIntNTy(8 * width);
      Value* word = transfer_ ? builder.CreateAlignedLoad(type, address(transfer_->getRawSource(), offset),
                                                          commonAlignment(from, offset))
                              : repeated_byte(builder, type);
      words.emplace_back(offset, word);
    }
    for (const auto& [offset, word] : words) {
      builder.CreateAlignedStore(word, address(call_.getRawDest(), offset), commonAlignment(to, offset));
    }
  }

  Value* repeated_byte(IRBuilder<>& builder, IntegerType* type) {
    Constant* ones = ConstantInt::get(type, APInt::getSplat(type->getBitWidth(), APInt(8, 1)));
    return builder.CreateMul(builder.CreateZExt(cast<MemSetInst>(call_).getValue(), type), ones);
  }

  MemIntrinsic& call_;
  MemTransferInst* transfer_;
  uint64_t size_;
  Align from_;
  Align to_;
  uint64_t word_;
};

bool is_only_read(const Argument& parameter) {
  SmallVector<const Value*> pending{&parameter};
  SmallPtrSet<const Value*, 16> seen;
  while (!pending.empty()) {
    for (const Use& use : pending.pop_back_val()->uses()) {
      const User* user = use.getUser();
      const auto* transfer = dyn_cast<MemTransferInst>(user);
      if (isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst>(user)) {
        if (seen.insert(user).second) pending.push_back(user);
      } else if (!isa<LoadInst, ICmpInst>(user) && (!transfer || &use != &transfer->getRawSourceUse())) {
        return false;
      }
    }
  }
  return true;
}

// A kernel cannot write to its parameters. The back end would make this copy itself, too late to be expanded.
bool copy_if_written(Argument& parameter) {
  Function& kernel = *parameter.getParent();
  if (kernel.getCallingConv() != CallingConv::PTX_Kernel || !parameter.hasByValAttr() ||
      kernel.getAttributes().hasParamAttr(parameter.getArgNo(), "nvvm.grid_constant") || is_only_read(parameter)) {
    return false;
  }
  IRBuilder<> builder(&kernel.getEntryBlock(), kernel.getEntryBlock().begin());
  const Align alignment = parameter.getParamAlign().valueOrOne();
  AllocaInst* copy = builder.CreateAlloca(parameter.getParamByValType());
  copy->setAlignment(alignment);
  copy->setMetadata(parameter_copy_metadata, MDNode::get(kernel.getContext(), {}));
  parameter.replaceAllUsesWith(copy);
  builder.CreateMemCpy(copy, alignment, &parameter, alignment,
                       parameter.getPassPointeeByValueCopySize(kernel.getDataLayout()));
  return true;
}

}  // namespace

bool expand_copies(Function& function, FunctionAnalysisManager&) {
  bool changed = false;
  for (Argument& parameter : function.args()) changed |= copy_if_written(parameter);
  SmallVector<MemIntrinsic*> calls;
  for (Instruction& instruction : instructions(function)) {
    auto* call = dyn_cast<MemIntrinsic>(&instruction);
    if (call && !call->isVolatile() && call->getLengthInBytes()) calls.push_back(call);
  }
  for (MemIntrinsic* call : calls) changed |= Expansion(*call).run();
  return changed;
}

}  // namespace cuferry::tuning
