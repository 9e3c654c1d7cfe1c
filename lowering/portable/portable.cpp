// The order of the portable stage's steps.
#include "lowering/portable/portable.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include "lowering/math/library.hpp"
#include "lowering/portable/precision.hpp"
#include "lowering/portable/reachability.hpp"
#include "lowering/portable/shared_indices.hpp"
#include "lowering/portable/snippets.hpp"
#include "lowering/primitives.hpp"
#include "lowering/ptx/state.hpp"
#include "lowering/ptx/translator.hpp"

namespace cuferry::lowering {
namespace {

void translate_ptx(llvm::Module& module, const Options& options, DeferredErrors& errors) {
  ptx::Translator translator(options);
  SnippetFinder finder;
  std::vector<std::pair<llvm::CallInst*, ptx::Snippet>> work;
  std::vector<std::pair<llvm::CallBase*, std::string>> failures;
  const auto attempt = [&](llvm::CallBase& call, const auto& step) {
    try {
      step();
    } catch (const ptx::Error& error) {
      failures.emplace_back(&call, std::string(call.isInlineAsm() ? "inline PTX: " : "") + error.what());
    }
  };
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      if (!call) continue;
      attempt(*call, [&] {
        std::optional<ptx::Snippet> snippet = finder.find(*call);
        if (!snippet) return;
        translator.preview(*snippet);
        work.emplace_back(llvm::cast<llvm::CallInst>(call), std::move(*snippet));
      });
    }
  }
  for (const auto& item : work) attempt(*item.first, [&] { translator.replace(*item.first, item.second); });
  for (const auto& [call, message] : failures) errors.defer(*call, message);
}

}  // namespace

void make_portable(llvm::Module& module, const Options& options, Linking linking) {
  internalize(module);
  remove_unreachable(module);
  wrap_shared_indices(module);
  apply_denormal_rules(module, options);
  DeferredErrors errors;
  translate_ptx(module, options, errors);
  apply_contraction_rules(module);
  ptx::localize_state(module);
  link_library(module, options);
  annotate_primitives(module);
  remove_unreachable(module);
  errors.report_reachable(module, linking);
}

}  // namespace cuferry::lowering
