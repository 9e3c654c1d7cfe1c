// The optimiser runs on a copy, and only when there is something to report.
#include "lowering/portable/reachability.hpp"

#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "lowering/diagnostics.hpp"
#include "lowering/math/library.hpp"
#include "lowering/primitives.hpp"

namespace cuferry::lowering {
namespace {

constexpr llvm::StringLiteral marker_prefix = "cuferry.error.";
constexpr unsigned shared_address_space = 3;

void run_passes(llvm::Module& module, const char* pipeline) {
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  llvm::cantFail(llvm::unwrap(LLVMRunPasses(llvm::wrap(&module), pipeline, nullptr, options)));
  LLVMDisposePassBuilderOptions(options);
}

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

void internalize(llvm::Module& module) {
  // Clang lists here the kernels that host code launches, which may be in another image.
  llvm::removeFromUsedLists(module, [](llvm::Constant* used) {
    return used->stripPointerCasts()->getName().starts_with("__clang_gpu_used_external");
  });
  for (llvm::GlobalValue& symbol : module.global_values()) {
    if (symbol.isDeclaration() || symbol.hasAppendingLinkage()) continue;
    const auto* function = llvm::dyn_cast<llvm::Function>(&symbol);
    const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&symbol);
    const bool is_kernel = function && function->getCallingConv() == llvm::CallingConv::PTX_Kernel;
    const bool is_named_by_host = variable && variable->isExternallyInitialized() && !variable->hasLocalLinkage();
    symbol.setLinkage(is_kernel || is_named_by_host ? llvm::GlobalValue::ExternalLinkage
                                                    : llvm::GlobalValue::InternalLinkage);
    if (auto* object = llvm::dyn_cast<llvm::GlobalObject>(&symbol)) object->setComdat(nullptr);
  }
}

void remove_unreachable(llvm::Module& module) { run_passes(module, "globaldce"); }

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
  for (const llvm::GlobalObject* symbol : survivors(*copy, symbols)) {
    llvm::StringRef name = symbol->getName();
    if (std::size_t index = 0; name.consume_front(marker_prefix) && llvm::to_integer(name, index)) {
      report_error(*llvm::cast<llvm::Instruction>(symbol->user_back()), messages_[index]);
      status = Status::source_error;
    } else {
      report_undefined(*symbol, linking);
    }
  }
  stop_on_errors(module.getContext(), status);
  for (llvm::GlobalObject* symbol : symbols) define_as_never_used(*symbol);
}

}  // namespace cuferry::lowering
