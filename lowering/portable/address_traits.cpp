// Escapes spread backwards from stores, calls and returns, and the traits forwards. Both only grow, so each takes a
// bounded number of visits to a value.
#include "lowering/portable/address_traits.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

#include "lowering/kernels.hpp"
#include "lowering/primitives.hpp"

namespace cuferry::lowering {
namespace {

enum Trait : unsigned {
  // The channels that a value may have learnt from. A call or an argument counts as memory.
  reads_memory = 1,
  reads_wide_memory = 2,  // enough bits for an address outside shared memory
  reads_host = 4,
  channels = 7,
  // The same channels, as those that may know an address from which the value derives.
  exposed_shift = 3,
  uses_variable = 64,
  // Guesses at which term is the base, of which the higher wins. They pass only through sums and choices.
  is_wide_input = 128,
  is_pointer = 256,
  guesses = is_wide_input | is_pointer,
};

constexpr unsigned exposed_to(unsigned channel) { return channel << exposed_shift; }

// An address that is read here may turn out to be a variable's once the function is inlined.
unsigned of_input(const llvm::Type& type, bool from_host) {
  const bool is_narrow = !type.isAggregateType() && !type.isPointerTy() && type.getPrimitiveSizeInBits() < 64;
  if (is_narrow) return from_host ? 0 : unsigned{reads_memory};
  return (from_host ? reads_host : reads_memory | reads_wide_memory) | exposed_to(reads_wide_memory) | is_wide_input;
}

bool is_input(const llvm::Instruction& instruction) {
  if (llvm::isa<llvm::LoadInst, llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction)) return true;
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  return call && !call->doesNotAccessMemory();
}

bool is_accessed_address(const llvm::Use& use) {
  const llvm::User* user = use.getUser();
  if (llvm::isa<llvm::StoreInst>(user)) return use.getOperandNo() == llvm::StoreInst::getPointerOperandIndex();
  if (llvm::isa<llvm::MemIntrinsic>(user)) return use->getType()->isPointerTy();
  return llvm::isa<llvm::LoadInst, llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(user) && use.getOperandNo() == 0;
}

}  // namespace

bool comes_from_host(const llvm::Value& value) {
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(&value);
  const auto* parameter =
      llvm::dyn_cast<llvm::Argument>(load ? llvm::getUnderlyingObject(load->getPointerOperand()) : &value);
  return parameter && parameter->getParent()->getCallingConv() == llvm::CallingConv::PTX_Kernel &&
         parameter->hasByValAttr() == (load != nullptr);
}

AddressTraits::AddressTraits(llvm::Module& module) {
  find_escapes(module);
  for (llvm::Function& function : module) spread(function);
}

void AddressTraits::find_escapes(llvm::Module& module) {
  std::vector<const llvm::Value*> work;
  const auto add = [&](const llvm::Value* value) {
    if (escaping_.insert(value).second) work.push_back(value);
  };
  for (llvm::Function& function : module) {
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      if (!is_input(instruction) && !llvm::isa<llvm::StoreInst, llvm::ReturnInst>(instruction)) continue;
      for (const llvm::Use& use : instruction.operands()) {
        if (!is_accessed_address(use)) add(use);
      }
    }
  }
  while (!work.empty()) {
    const auto* instruction = llvm::dyn_cast<llvm::Instruction>(work.back());
    work.pop_back();
    if (!instruction || is_input(*instruction) || llvm::isa<llvm::CmpInst>(instruction)) continue;
    for (const llvm::Value* operand : instruction->operands()) add(operand);
  }
}

unsigned AddressTraits::of_variable(const llvm::Value* variable) const {
  const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(variable);
  if (global && global->getAddressSpace() != shared_space) {
    return uses_variable | exposed_to(reads_wide_memory | reads_host);
  }
  const bool escapes =
      escaping_.contains(variable) || (global && !global->isDeclaration() && !global->hasLocalLinkage());
  return uses_variable | (escapes ? exposed_to(global ? reads_memory : reads_wide_memory) : 0);
}

unsigned AddressTraits::of(const llvm::Value* value) const {
  if (const auto* argument = llvm::dyn_cast<llvm::Argument>(value)) {
    return argument->hasByValAttr() ? of_variable(value) : of_input(*value->getType(), comes_from_host(*value));
  }
  return llvm::isa<llvm::GlobalVariable, llvm::AllocaInst>(value) ? of_variable(value) : traits_.lookup(value);
}

unsigned AddressTraits::derive(const llvm::Instruction& instruction) const {
  using namespace llvm::PatternMatch;
  if (instruction.getType()->isVoidTy() || llvm::isa<llvm::CmpInst>(instruction)) return 0;
  if (is_input(instruction)) return of_input(*instruction.getType(), comes_from_host(instruction));
  unsigned traits = 0;
  for (const llvm::Value* operand : instruction.operands()) traits |= of(operand);
  if (llvm::isa<llvm::PtrToIntInst>(instruction) || called_primitive(instruction) == Primitive::to_shared) {
    return traits | is_pointer;
  }
  // An address may arrive in halves.
  if (const llvm::APInt* amount = nullptr;
      match(&instruction, m_Shl(m_Value(), m_APInt(amount))) && amount->uge(32) && (traits & reads_memory)) {
    traits |= reads_wide_memory;
  }
  if (llvm::isa<llvm::TruncInst>(instruction)) return traits & ~is_wide_input;
  const bool keeps_guesses = llvm::isa<llvm::PHINode, llvm::SelectInst, llvm::ZExtInst>(instruction) ||
                             llvm::is_contained({llvm::Instruction::Add, llvm::Instruction::Sub, llvm::Instruction::Or},
                                                instruction.getOpcode());
  return keeps_guesses ? traits : traits & ~guesses;
}

void AddressTraits::spread(llvm::Function& function) {
  llvm::SetVector<const llvm::Instruction*> work;
  const auto all = instructions_of(function);
  work.insert(all.rbegin(), all.rend());
  while (!work.empty()) {
    const llvm::Instruction* instruction = work.pop_back_val();
    const unsigned traits = derive(*instruction);
    if (std::exchange(traits_[instruction], traits) == traits) continue;
    for (const llvm::User* user : instruction->users()) work.insert(llvm::cast<llvm::Instruction>(user));
  }
}

bool AddressTraits::looks_like_address(const llvm::Value* value) const { return (of(value) & guesses) != 0; }

llvm::Value* AddressTraits::base_of(llvm::Instruction& sum) const {
  const auto rank = [&](const llvm::Value* value) { return llvm::bit_floor(of(value) & guesses); };
  llvm::Value* base = sum.getOperand(0);
  llvm::Value* offset = sum.getOperand(1);
  if (sum.getOpcode() != llvm::Instruction::Sub && rank(offset) > rank(base)) std::swap(base, offset);
  const bool may_know_base = (of(offset) & uses_variable) || (of(offset) & channels & (of(base) >> exposed_shift));
  return rank(base) > rank(offset) && !may_know_base ? base : nullptr;
}

}  // namespace cuferry::lowering
