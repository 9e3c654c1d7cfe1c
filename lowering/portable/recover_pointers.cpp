// recover-pointers: in PTX an address is an integer, and optimisers can tell little about a pointer made from one. This
// pass assumes a module from the PTX reader, and leaves others alone. Where address_traits.hpp proves that an address
// stays in one object, it leaves a pointer to that object and an offset. A kernel's parameter that is such a root
// becomes a pointer. Every other address stays an integer, which may reach any memory.
//
//   inttoptr (add (ptrtoint %a), %x)         ->   getelementptr %a, %x
//   from_shared (add (to_shared @s), %x)     ->   getelementptr @s, (sext %x)
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "lowering/functions.hpp"
#include "lowering/kernels.hpp"
#include "lowering/portable/address_traits.hpp"
#include "lowering/portable/passes.hpp"
#include "lowering/portable/run_passes.hpp"
#include "lowering/primitives.hpp"
#include "lowering/ptx/signatures.hpp"

namespace cuferry::lowering {
namespace {

// Splits the addresses of one kind in one function. A shared address wraps at 32 bits, so its offset is summed in
// those.
class AddressSplitter {
 public:
  AddressSplitter(llvm::Function& function, const AddressTraits& traits, bool shared)
      : function_(function),
        traits_(traits),
        shared_(shared),
        ir_(function.getContext()),
        offset_type_(ir_.getIntNTy(shared ? 32 : 64)) {}

  void run() {
    auto conversions = instructions_of(function_);
    llvm::erase_if(conversions, [&](const llvm::Instruction* instruction) {
      return shared_ ? called_primitive(*instruction) != Primitive::from_shared
                     : !llvm::isa<llvm::IntToPtrInst>(instruction) || instruction->use_empty();
    });
    for (llvm::Instruction* conversion : conversions) terms_.insert(conversion->getOperand(0));
    for (std::size_t i = 0; i < terms_.size(); ++i) {
      const llvm::SmallVector<llvm::Value*, 2> bases = bases_of(terms_[i]);
      if (!bases.empty()) derived_.insert(terms_[i]);
      terms_.insert_range(bases);
    }
    if (shared_) drop_unknown_roots();
    split_terms();
    // A root may be one of the conversions, so none is replaced until all the new pointers are there.
    llvm::SmallVector<std::pair<llvm::Instruction*, llvm::WeakTrackingVH>> replacements;
    for (llvm::Instruction* conversion : conversions) {
      const auto known = parts_.find(conversion->getOperand(0));
      if (known == parts_.end()) continue;
      ir_.SetInsertPoint(conversion);
      const auto [root, offset] = known->second;
      replacements.emplace_back(conversion, ir_.CreatePtrAdd(root, ir_.CreateSExt(offset, ir_.getInt64Ty())));
    }
    for (const auto& [conversion, pointer] : replacements) replace_conversion(*conversion, pointer);
    if (!shared_) replace_phis();
  }

 private:
  struct Parts {
    llvm::Value* root;
    llvm::Value* offset;
  };

  llvm::SmallVector<llvm::Value*, 2> bases_of(llvm::Value* term) const {
    auto* instruction = llvm::dyn_cast<llvm::Instruction>(term);
    if (!instruction || !traits_.looks_like_address(term)) return {};
    if (auto* phi = llvm::dyn_cast<llvm::PHINode>(term))
      return llvm::to_vector_of<llvm::Value*, 2>(phi->incoming_values());
    if (auto* choice = llvm::dyn_cast<llvm::SelectInst>(term)) return {choice->getTrueValue(), choice->getFalseValue()};
    if (shared_ && llvm::isa<llvm::ZExtInst, llvm::TruncInst>(term) && term->getType()->getIntegerBitWidth() >= 32) {
      return {instruction->getOperand(0)};
    }
    const unsigned opcode = instruction->getOpcode();
    const bool is_sum = opcode == llvm::Instruction::Add || opcode == llvm::Instruction::Sub ||
                        (opcode == llvm::Instruction::Or &&
                         llvm::haveNoCommonBitsSet(instruction->getOperand(0), instruction->getOperand(1),
                                                   llvm::SimplifyQuery(function_.getDataLayout())));
    llvm::Value* base = is_sum ? traits_.base_of(*instruction) : nullptr;
    if (!base) return {};
    return {base};
  }

  // The pointer that a term without bases was made from, if any.
  llvm::Value* pointer_behind(llvm::Value* term) const {
    if (auto* cast = llvm::dyn_cast<llvm::PtrToIntInst>(term)) {
      return !shared_ && cast->getPointerAddressSpace() == generic_space ? cast->getPointerOperand() : nullptr;
    }
    if (!shared_ || called_primitive(*term) != Primitive::to_shared) return nullptr;
    llvm::Value* pointer = llvm::cast<llvm::CallInst>(term)->getArgOperand(0);
    return pointer->stripPointerCasts()->getType()->getPointerAddressSpace() == shared_space ? pointer : nullptr;
  }

  // Any other number may be far from the block's memory until its offset is added.
  void drop_unknown_roots() {
    llvm::SetVector<llvm::Value*> unknown;
    for (llvm::Value* term : terms_) {
      if (!derived_.contains(term)) {
        if (!pointer_behind(term)) unknown.insert(term);
      } else if (llvm::any_of(bases_of(term), llvm::IsaPred<llvm::Constant>)) {
        unknown.insert(term);
      }
    }
    for (std::size_t i = 0; i < unknown.size(); ++i) {
      if (llvm::isa<llvm::Constant>(unknown[i])) continue;
      for (llvm::User* user : unknown[i]->users()) {
        if (derived_.contains(user)) unknown.insert(user);
      }
    }
    terms_.remove_if([&](llvm::Value* term) { return unknown.contains(term); });
  }

  Parts split_root(llvm::Value* term) {
    llvm::Value* root = pointer_behind(term);
    if (!root) {
      auto* instruction = llvm::dyn_cast<llvm::Instruction>(term);
      ir_.SetInsertPoint(instruction ? *instruction->getInsertionPointAfterDef() : function_.getEntryBlock().begin());
      root = ir_.CreateIntToPtr(term, ir_.getPtrTy());
    }
    return {root, llvm::Constant::getNullValue(offset_type_)};
  }

  Parts split_derived(llvm::Instruction& term) {
    ir_.SetInsertPoint(&term);
    if (auto* phi = llvm::dyn_cast<llvm::PHINode>(&term)) {
      phis_.push_back(phi);
      return {ir_.CreatePHI(ir_.getPtrTy(), 2), ir_.CreatePHI(offset_type_, 2)};
    }
    const llvm::SmallVector<llvm::Value*, 2> bases = bases_of(&term);
    const Parts first = parts_.at(bases.front());
    if (auto* choice = llvm::dyn_cast<llvm::SelectInst>(&term)) {
      const Parts second = parts_.at(bases.back());
      return {ir_.CreateSelect(choice->getCondition(), first.root, second.root),
              ir_.CreateSelect(choice->getCondition(), first.offset, second.offset)};
    }
    if (term.isCast()) return first;
    llvm::Value* step = ir_.CreateTrunc(term.getOperand(term.getOperand(0) == bases.front() ? 1 : 0), offset_type_);
    const bool subtracts = term.getOpcode() == llvm::Instruction::Sub;
    return {first.root, subtracts ? ir_.CreateSub(first.offset, step) : ir_.CreateAdd(first.offset, step)};
  }

  void split_terms() {
    for (llvm::Value* term : terms_) {
      if (!derived_.contains(term)) parts_[term] = split_root(term);
    }
    for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal<llvm::Function*>(&function_)) {
      for (llvm::Instruction& term : *block) {
        if (!terms_.contains(&term) || !derived_.contains(&term)) continue;
        const Parts parts = split_derived(term);
        parts_[&term] = parts;
      }
    }
    for (llvm::PHINode* phi : phis_) {
      const auto [root, offset] = parts_.at(phi);
      for (const auto& [value, block] : llvm::zip(phi->incoming_values(), phi->blocks())) {
        llvm::cast<llvm::PHINode>(root)->addIncoming(parts_.at(value).root, block);
        llvm::cast<llvm::PHINode>(offset)->addIncoming(parts_.at(value).offset, block);
      }
    }
  }

  // An instruction for shared memory takes a generic address too, and chooses by its size. This one is not generic.
  void replace_conversion(llvm::Instruction& conversion, llvm::Value* pointer) const {
    using namespace llvm::PatternMatch;
    llvm::Value* wide = nullptr;
    if (shared_ && conversion.hasOneUse() && match(conversion.getOperand(0), m_Trunc(m_Value(wide))) &&
        match(conversion.user_back(), m_Select(m_Value(), m_Specific(&conversion), m_IntToPtr(m_Specific(wide))))) {
      llvm::Instruction* choice = conversion.user_back();
      llvm::cast<llvm::Instruction>(choice->getOperand(2))->replaceAllUsesWith(pointer);
      choice->replaceAllUsesWith(pointer);
    }
    conversion.replaceAllUsesWith(pointer);
  }

  // A loop then counts with the offset alone.
  void replace_phis() {
    for (llvm::PHINode* phi : phis_) {
      const auto [root, offset] = parts_.at(phi);
      ir_.SetInsertPoint(phi->getParent()->getFirstInsertionPt());
      phi->replaceAllUsesWith(ir_.CreateAdd(ir_.CreatePtrToInt(root, offset_type_), offset));
    }
  }

  llvm::Function& function_;
  const AddressTraits& traits_;
  const bool shared_;
  llvm::IRBuilder<> ir_;
  llvm::Type* offset_type_;
  llvm::SetVector<llvm::Value*> terms_;   // the addresses, and the bases that they derive from
  llvm::DenseSet<llvm::Value*> derived_;  // those of them that have bases
  llvm::DenseMap<llvm::Value*, Parts> parts_;
  llvm::SmallVector<llvm::PHINode*> phis_;
};

bool is_used_as_pointer(const llvm::Value& value) {
  return value.getType()->isIntegerTy(64) && llvm::any_of(value.users(), llvm::IsaPred<llvm::IntToPtrInst>);
}

void use_pointer(llvm::Value& number, llvm::Value& pointer, llvm::IRBuilder<>& ir) {
  llvm::Value* bits = ir.CreatePtrToInt(&pointer, number.getType());
  for (llvm::User* user : llvm::make_early_inc_range(number.users())) {
    if (auto* cast = llvm::dyn_cast<llvm::IntToPtrInst>(user)) replace_instruction(*cast, &pointer);
  }
  number.replaceAllUsesWith(bits);
}

// Back ends know that the host's pointers lead to global memory.
void take_pointers_from_host(llvm::Function& kernel) {
  for (llvm::LoadInst* load : instructions_of<llvm::LoadInst>(kernel)) {
    if (!comes_from_host(*load) || !is_used_as_pointer(*load)) continue;
    llvm::IRBuilder<> ir(load);
    use_pointer(*load, *ir.CreateAlignedLoad(ir.getPtrTy(), load->getPointerOperand(), load->getAlign()), ir);
  }
  llvm::SmallVector<llvm::Type*> types;
  for (const llvm::Argument& parameter : kernel.args()) {
    types.push_back(is_used_as_pointer(parameter) ? llvm::PointerType::getUnqual(kernel.getContext())
                                                  : parameter.getType());
  }
  auto* typed =
      llvm::Function::Create(llvm::FunctionType::get(kernel.getReturnType(), types, false), kernel.getLinkage());
  kernel.getParent()->getFunctionList().insert(kernel.getIterator(), typed);
  typed->copyAttributesFrom(&kernel);
  typed->copyMetadata(&kernel, 0);
  typed->takeName(&kernel);
  typed->splice(typed->end(), &kernel);
  for (auto [old, parameter] : llvm::zip(kernel.args(), typed->args())) {
    llvm::IRBuilder<> ir(&typed->getEntryBlock(), typed->getEntryBlock().begin());
    if (old.getType() == parameter.getType()) {
      old.replaceAllUsesWith(&parameter);
    } else {
      use_pointer(old, parameter, ir);
    }
  }
  kernel.replaceAllUsesWith(typed);
  kernel.eraseFromParent();
}

void split_addresses(llvm::Module& module, bool shared) {
  llvm::SmallVector<llvm::Constant*> variables(llvm::make_pointer_range(module.globals()));
  llvm::convertUsersOfConstantsToInstructions(variables);
  const AddressTraits traits(module);
  for (llvm::Function* function : definitions(module)) AddressSplitter(*function, traits, shared).run();
}

}  // namespace

void recover_pointers(llvm::Module& module) {
  if (llvm::none_of(module, [](llvm::Function& each) { return each.hasFnAttribute(ptx::from_ptx_attribute); })) return;
  for (llvm::Function* function : definitions(module)) llvm::EliminateUnreachableBlocks(*function);
  const char* const tidy = "function(sroa<preserve-cfg>,adce)";
  run_passes(module, tidy);
  split_addresses(module, true);
  split_addresses(module, false);
  // Code that was not optimised keeps its pointers in a local array, which can only now be taken apart.
  run_passes(module, tidy);
  split_addresses(module, true);
  split_addresses(module, false);
  run_passes(module, "function(adce)");
  for (llvm::Function* function : definitions(module)) {
    if (function->getCallingConv() == llvm::CallingConv::PTX_Kernel) take_pointers_from_host(*function);
  }
}

}  // namespace cuferry::lowering
