// translate-ptx: inline PTX and NVVM's intrinsics become ordinary IR and primitives, by the table in lowering/ptx. This
// pass assumes nothing of the statements, and leaves none. One that cannot be translated becomes a marker for
// report-unresolved. The carry flag and named registers become globals, for localize-ptx-state.
//
//   call i32 asm "add.s32 $0, $1, 7;", "=r,r"(i32 %x)   ->   add i32 %x, 7
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <string>
#include <vector>

#include "lowering/portable/distant_labels.hpp"
#include "lowering/portable/passes.hpp"
#include "lowering/portable/report_unresolved.hpp"
#include "lowering/portable/snippets.hpp"
#include "lowering/ptx/translator.hpp"

namespace cuferry::lowering {

void translate_ptx(llvm::Module& module, const Options& options, DeferredErrors& errors) {
  ptx::Translator translator(options);
  SnippetFinder finder;
  std::vector<PtxCall> work;
  std::vector<std::pair<llvm::CallBase*, std::string>> failures;
  const auto attempt = [&](llvm::CallBase& call, const auto& step) {
    try {
      step();
    } catch (const ptx::Error& error) {
      failures.emplace_back(&call, std::string(call.isInlineAsm() ? "inline PTX: " : "") + error.what());
    }
  };
  for (llvm::Function& function : module) {
    const std::size_t earlier = work.size();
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
    connect_distant_labels(llvm::MutableArrayRef(work).drop_front(earlier));
  }
  for (const auto& item : work) attempt(*item.first, [&] { translator.replace(*item.first, item.second); });
  for (const auto& [call, message] : failures) errors.defer(*call, message);
}

}  // namespace cuferry::lowering
