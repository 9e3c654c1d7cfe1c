// report-unresolved: this pass assumes that everything which we can define is defined, and that untranslatable PTX has
// become markers. If any marker or undefined symbol is in use, it optimises a copy of the module, and reports those
// that the copy still uses. It leaves the others defined as traps, so the back end sees none.
#include "lowering/portable/report_unresolved.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "lowering/diagnostics.hpp"
#include "lowering/math/library.hpp"
#include "lowering/portable/run_passes.hpp"
#include "lowering/primitives.hpp"

namespace cuferry::lowering {
namespace {

constexpr llvm::StringLiteral marker_prefix = "cuferry.error.";
constexpr unsigned shared_address_space = 3;

std::vector<llvm::GlobalObject*> unresolved_symbols(llvm::Module& module) {
  std::vector<llvm::GlobalObject*> symbols;
  for (llvm::GlobalObject& symbol : module.global_objects()) {
    symbol.removeDeadConstantUsers();
    const llvm::StringRef name = symbol.getName();
    if (!symbol.isDeclaration() || symbol.use_empty() || symbol.hasExternalWeakLinkage()) continue;
    const bool provided = llvm::isa<llvm::Function>(symbol)
                              ? name.starts_with("llvm.") || primitive_named(name) || is_libm_function(name)
                              : symbol.getAddressSpace() == shared_address_space;
    if (!provided) symbols.push_back(&symbol);
  }
  return symbols;
}

// Those of `symbols` that an optimised copy still uses. The optimiser may add calls of its own, which do not count.
std::vector<llvm::GlobalObject*> survivors(llvm::Module& copy, const std::vector<llvm::GlobalObject*>& symbols) {
  for (llvm::Function& function : copy) {
    function.removeFnAttr(llvm::Attribute::OptimizeNone);
    function.removeFnAttr(llvm::Attribute::NoInline);
  }
  std::vector<llvm::GlobalObject*> left;
  for (const char* pipeline : {"function(sroa,sccp,simplifycfg),globaldce", "default<O2>"}) {
    run_passes(copy, pipeline);
    left = unresolved_symbols(copy);
    std::erase_if(left, [&](const llvm::GlobalObject* symbol) {
      return !symbols.front()->getParent()->getNamedValue(symbol->getName());
    });
    if (left.empty()) break;
  }
  return left;
}

void define_as_never_used(llvm::GlobalObject& symbol) {
  if (auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&symbol)) {
    variable->replaceInitializer(llvm::ConstantInt::getFalse(symbol.getContext()));
  } else {
    llvm::IRBuilder<> ir(llvm::BasicBlock::Create(symbol.getContext(), "", llvm::cast<llvm::Function>(&symbol)));
    ir.CreateCall(declare(*symbol.getParent(), Primitive::trap));
    ir.CreateUnreachable();
    symbol.clearMetadata();
  }
  symbol.setLinkage(llvm::GlobalValue::InternalLinkage);
}

void report_undefined(const llvm::GlobalObject& symbol, Linking linking) {
  const llvm::StringRef name = symbol.getName();
  std::string message = linking == Linking::separate        ? "Undefined reference to"
                        : llvm::isa<llvm::Function>(symbol) ? "Unresolved extern function"
                                                            : "Unresolved extern variable";
  message += " '" + name.str() + "'";
  if (const std::string readable = llvm::demangle(name); readable != name) message += " (" + readable + ")";
  if (linking == Linking::whole_program) message += "; if another file defines it, compile both with -rdc=true";
  const auto use = llvm::find_if(symbol.users(), llvm::IsaPred<llvm::Instruction>);
  if (use == symbol.user_end()) return symbol.getContext().emitError(message);
  report_error(*llvm::cast<llvm::Instruction>(*use), message);
}

}  // namespace

void DeferredErrors::defer(llvm::CallBase& call, const std::string& message) {
  llvm::IRBuilder<> ir(&call);
  const std::string name = marker_prefix.str() + std::to_string(messages_.size());
  ir.CreateCall(call.getModule()->getOrInsertFunction(name, ir.getVoidTy()));
  messages_.push_back(message);
  if (!call.use_empty()) call.replaceAllUsesWith(ir.CreateFreeze(llvm::PoisonValue::get(call.getType())));
  if (call.isTerminator()) ir.CreateBr(call.getSuccessor(0));
  call.eraseFromParent();
}

void DeferredErrors::report_reachable(llvm::Module& module, Linking linking) const {
  const std::vector<llvm::GlobalObject*> symbols = unresolved_symbols(module);
  if (symbols.empty()) return;
  const std::unique_ptr<llvm::Module> copy = llvm::CloneModule(module);
  Status status = Status::undefined_symbol;
  bool needs_link = false;
  for (const llvm::GlobalObject* symbol : survivors(*copy, symbols)) {
    llvm::StringRef name = symbol->getName();
    if (std::size_t index = 0; name.consume_front(marker_prefix) && llvm::to_integer(name, index)) {
      report_error(*llvm::cast<llvm::Instruction>(symbol->user_back()), messages_[index]);
      status = Status::source_error;
    } else if (linking == Linking::at_run_time) {
      needs_link = true;
    } else {
      report_undefined(*symbol, linking);
    }
  }
  stop_on_errors(module.getContext(), status);
  if (needs_link) throw NeedsLink();
  for (llvm::GlobalObject* symbol : symbols) define_as_never_used(*symbol);
}

}  // namespace cuferry::lowering
