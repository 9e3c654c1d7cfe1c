// weaken-restrict: clang makes a __restrict__ parameter `noalias`, which tells LLVM that no call can reach its memory.
// A barrier does, since every other thread has the same pointer. This pass assumes that nothing has been optimised
// yet. It takes `noalias` from each function that may synchronise, itself or through a callee, known or not. What
// __restrict__ does promise is kept where it can be proved: a kernel's parameter that nothing writes through stays as
// it is, and the others become alias scopes, which part plain accesses from each other and never from a barrier.
//
//   define void @f(ptr noalias %a, ptr %b)        define void @f(ptr %a, ptr %b)
//     store i32 1, ptr %a                           store i32 1, ptr %a, !alias.scope !A
//     call void @barrier()                    ->    call void @barrier()
//     store i32 2, ptr %b                           store i32 2, ptr %b, !noalias !A
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>

#include "abi/attributes.hpp"
#include "dialect/ir/passes.hpp"
#include "dialect/ir/pointer_uses.hpp"

namespace cuferry::dialect {
namespace {

// Finds what may let another thread's accesses come between two of this thread's.
class Synchronisation {
 public:
  explicit Synchronisation(const llvm::Module& module) {
    for (const llvm::Function& function : module) {
      if (llvm::any_of(llvm::instructions(function), [&](const auto& instruction) { return is_in(instruction); })) {
        functions_.insert(&function);
      }
    }
    for (size_t i = 0; i < functions_.size(); ++i) {
      for (const llvm::User* user : functions_[i]->users()) {
        const auto* call = llvm::dyn_cast<llvm::CallBase>(user);
        if (call && is_in(*call)) functions_.insert(call->getFunction());
      }
    }
  }

  bool is_in(const llvm::Function& function) const { return functions_.contains(&function); }

  bool is_in(const llvm::Instruction& instruction) const {
    if (instruction.isAtomic() || instruction.isVolatile()) return true;
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    if (!call) return false;
    if (const llvm::Function* callee = known_callee(*call)) return is_in(*callee);
    // LLVM counts whatever orders memory as a write. libdevice's question is answered at compile time.
    return !call->onlyReadsMemory() && !llvm::isa<llvm::MemIntrinsic>(call) && !llvm::isAssumeLikeIntrinsic(call) &&
           call->getCalledOperand()->getName() != "__nvvm_reflect";
  }

 private:
  llvm::SetVector<const llvm::Function*> functions_;
};

// The alias scopes that stand for the __restrict__ parameters of one function.
class RestrictScopes {
 public:
  RestrictScopes(llvm::Function& function, PointerTracker& tracker) : function_(function), tracker_(tracker) {}

  // `derived` must hold every value that may be based on the parameter.
  void add(const llvm::Argument& parameter, PointerTracker::Values derived) {
    llvm::MDBuilder builder(function_.getContext());
    if (!domain_) domain_ = builder.createAnonymousAliasScopeDomain();
    llvm::MDNode* node = builder.createAnonymousAliasScope(domain_);
    scopes_.push_back({&parameter, std::move(derived), node});
    // Once the function is inlined into a loop, this says that each iteration makes a promise of its own.
    llvm::BasicBlock& entry = function_.getEntryBlock();
    llvm::IRBuilder<>(&entry, entry.getFirstNonPHIOrDbgOrAlloca())
        .CreateNoAliasScopeDeclaration(llvm::MDNode::get(function_.getContext(), node));
  }

  void mark(llvm::Instruction& access) {
    const llvm::Value* address = llvm::getLoadStorePointerOperand(&access);
    if (address ? llvm::isa<llvm::AllocaInst>(address) : llvm::isAssumeLikeIntrinsic(&access)) return;
    for (const Scope& scope : scopes_) {
      const auto is_derived = [&](const llvm::Value* operand) { return scope.derived.contains(operand); };
      if (llvm::none_of(access.operands(), is_derived)) {
        append(access, llvm::LLVMContext::MD_noalias, scope);
      } else if (address && is_always_based_on(address, scope.parameter)) {
        append(access, llvm::LLVMContext::MD_alias_scope, scope);
      }
    }
  }

 private:
  struct Scope {
    const llvm::Argument* parameter;
    PointerTracker::Values derived;
    llvm::MDNode* node;
  };

  static void append(llvm::Instruction& access, unsigned kind, const Scope& scope) {
    llvm::MDNode* list = llvm::MDNode::get(access.getContext(), scope.node);
    access.setMetadata(kind, llvm::MDNode::concatenate(access.getMetadata(kind), list));
  }

  bool is_always_based_on(const llvm::Value* address, const llvm::Argument* parameter) {
    llvm::SmallSetVector<const llvm::Value*, 4> variables;
    const auto is_from_parameter_or_variables = [&](const llvm::Value* pointer) {
      llvm::SmallVector<const llvm::Value*> objects;
      llvm::getUnderlyingObjects(pointer, objects, nullptr, /*MaxLookup=*/0);
      return llvm::all_of(objects, [&](const llvm::Value* object) {
        const auto* load = llvm::dyn_cast<llvm::LoadInst>(object);
        if (!load || !tracker_.is_plain_variable(load->getPointerOperand())) return object == parameter;
        variables.insert(load->getPointerOperand());
        return true;
      });
    };
    if (!is_from_parameter_or_variables(address)) return false;
    for (size_t i = 0; i < variables.size(); ++i) {
      for (const llvm::User* user : variables[i]->users()) {
        const auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
        if (store && !is_from_parameter_or_variables(store->getValueOperand())) return false;
      }
    }
    return true;
  }

  llvm::Function& function_;
  PointerTracker& tracker_;
  llvm::MDNode* domain_ = nullptr;
  llvm::SmallVector<Scope, 2> scopes_;
};

void weaken_parameters(llvm::Function& function, const Synchronisation& synchronisation, PointerTracker& tracker) {
  const bool is_kernel = function.getCallingConv() == llvm::CallingConv::PTX_Kernel;
  RestrictScopes scopes(function, tracker);
  for (llvm::Argument& parameter : function.args()) {
    if (!parameter.hasNoAliasAttr()) continue;
    PointerTracker::Values derived;
    const PointerUses uses = tracker.follow(parameter, derived);
    // All threads run a kernel with the same arguments. Around any other function, they may write as they like.
    if (is_kernel && !uses.escapes && !uses.is_written) continue;
    parameter.removeAttr(llvm::Attribute::NoAlias);
    if (is_kernel) parameter.addAttr(llvm::Attribute::get(function.getContext(), attributes::restrict_parameter));
    if (!uses.escapes && !function.hasOptNone()) scopes.add(parameter, std::move(derived));
  }
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (instruction.mayReadOrWriteMemory() && !synchronisation.is_in(instruction)) scopes.mark(instruction);
  }
}

}  // namespace

void weaken_restrict(llvm::Module& module) {
  const Synchronisation synchronisation(module);
  PointerTracker tracker;
  for (llvm::Function& function : module) {
    if (synchronisation.is_in(function)) weaken_parameters(function, synchronisation, tracker);
  }
}

}  // namespace cuferry::dialect
