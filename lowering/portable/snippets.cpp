// Undoes the rewriting that clang applies to the text of an asm statement.
#include "lowering/portable/snippets.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/Instructions.h>

#include "lowering/portable/intrinsics.hpp"
#include "lowering/portable/precision.hpp"

namespace cuferry::lowering {
namespace {

// `$3` and `${3}` become spellings[3], and `$$` a dollar sign.
std::string substitute(llvm::StringRef text, const std::vector<std::string>& spellings) {
  std::string result;
  while (text.contains('$')) {
    const auto [before, after] = text.split('$');
    result += before;
    text = after;
    if (text.consume_front("$")) {
      result += '$';
      continue;
    }
    // The number that makes labels unique is not needed, as each statement's labels are its own.
    if (text.consume_front("{:uid}")) {
      result += '0';
      continue;
    }
    const bool braced = text.consume_front("{");
    std::size_t index = 0;
    if (text.consumeInteger(10, index) || index >= spellings.size()) throw ptx::Error("an operand number is wrong");
    if (braced) text = text.split('}').second;
    result += spellings[index];
  }
  return result + text.str();
}

ptx::Snippet asm_snippet(const llvm::CallBase& call, const llvm::InlineAsm& statement) {
  if (!llvm::isa<llvm::CallInst>(call)) throw ptx::Error("asm goto is not supported");
  ptx::Snippet snippet;
  std::vector<std::string> spellings;
  for (const llvm::InlineAsm::ConstraintInfo& constraint : statement.ParseConstraints()) {
    const llvm::StringRef code = constraint.Codes.empty() ? llvm::StringRef() : constraint.Codes.front();
    if (constraint.Type == llvm::InlineAsm::isClobber) {
      snippet.is_compiler_barrier |= code == "{memory}" && statement.getAsmString().trim().empty();
      continue;
    }
    if (constraint.isIndirect) throw ptx::Error("operands in memory are not supported");
    spellings.push_back("%" + std::to_string(spellings.size()));
    if (constraint.Type != llvm::InlineAsm::isInput) continue;
    // An immediate is spelled out, since it may be part of a name or a modifier.
    const auto* value = llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(snippet.tied_results.size()));
    if (value && (code == "n" || code == "i")) {
      spellings.back() = llvm::toString(value->getValue(), 10, value->getBitWidth() > 1);
    }
    int tied = -1;
    snippet.tied_results.push_back(llvm::to_integer(code, tied, 10) ? tied : -1);
  }
  snippet.text = substitute(statement.getAsmString(), spellings);
  return snippet;
}

unsigned reflect(const llvm::CallBase& call) {
  llvm::StringRef question;
  if (call.arg_size() != 1 || !llvm::getConstantStringInfo(call.getArgOperand(0), question)) {
    throw ptx::Error("__nvvm_reflect needs a string literal");
  }
  if (question == "__CUDA_FTZ") return flushes_denormals(*call.getFunction());
  if (question != "__CUDA_ARCH") return question.starts_with("__CUDA_PREC_");
  llvm::StringRef processor = call.getFunction()->getFnAttribute("target-cpu").getValueAsString();
  unsigned architecture = 0;
  return processor.consume_front("sm_") && !processor.consumeInteger(10, architecture) ? 10 * architecture : 0;
}

}  // namespace

std::optional<ptx::Snippet> SnippetFinder::find(const llvm::CallBase& call) {
  if (call.isInlineAsm()) return asm_snippet(call, *llvm::cast<llvm::InlineAsm>(call.getCalledOperand()));
  const llvm::Function* callee = call.getCalledFunction();
  if (!callee || !callee->isDeclaration()) return std::nullopt;
  llvm::StringRef name = callee->getName();
  if (name == "llvm.trap" || name == "llvm.debugtrap") return ptx::Snippet{"trap;"};
  if (name == "llvm.nvvm.reflect" || name == "__nvvm_reflect") {
    return ptx::Snippet{"mov.u32 %0, " + std::to_string(reflect(call)) + ";"};
  }
  if (!name.consume_front("llvm.nvvm.")) return std::nullopt;
  std::string& text = intrinsics_[callee];
  if (text.empty()) text = ptx_for_intrinsic(name, call.arg_size() + (call.getType()->isVoidTy() ? 0 : 1));
  if (text.empty()) throw ptx::Error("the built-in function behind '" + callee->getName() + "' is not supported");
  return ptx::Snippet{text};
}

}  // namespace cuferry::lowering
