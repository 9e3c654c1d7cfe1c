// Places the dialect's passes in clang's pipeline.
#include <llvm/IR/Module.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Passes/PassBuilder.h>

#include <memory>
#include <utility>

#include "dialect/ir/pipeline.hpp"

namespace cuferry::dialect {
namespace {

struct Peepholes : llvm::PassInfoMixin<Peepholes> {
  llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager&) const {
    return run_peephole_passes(function, options, *runner) ? llvm::PreservedAnalyses::none()
                                                           : llvm::PreservedAnalyses::all();
  }

  PassOptions options;
  std::shared_ptr<passes::Runner> runner;
};

}  // namespace

void schedule_passes(llvm::PassBuilder& builder, const PassOptions& options) {
  const auto runner = std::make_shared<passes::Runner>();
  builder.registerPeepholeEPCallback([=](auto& passes, auto) { passes.addPass(Peepholes{{}, options, runner}); });
  // Under -disable-llvm-passes no extension point is reached, but the pass that writes the output is still announced.
  builder.getPassInstrumentationCallbacks()->registerBeforeNonSkippedPassCallback(
      [options, runner, done = false](llvm::StringRef, const llvm::Any& unit) mutable {
        const auto* const* announced = llvm::any_cast<const llvm::Module*>(&unit);
        if (!announced || std::exchange(done, true)) return;
        auto& module = const_cast<llvm::Module&>(**announced);
        if (llvm::Error error = runner->configure_from_environment()) {
          module.getContext().emitError(llvm::toString(std::move(error)));
        }
        run_first_passes(module, options, *runner);
      });
}

}  // namespace cuferry::dialect
