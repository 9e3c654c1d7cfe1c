// Every pipeline runs its passes through a Runner, so that any of them can be run alone, skipped, printed after,
// verified and reported.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Error.h>

#include "passes/registry.hpp"

namespace llvm {
class Function;
class Module;
}  // namespace llvm

namespace cuferry::passes {

class Runner {
 public:
  ~Runner();

  // Takes settings separated by commas: `report`, `time`, `verify`, `skip=NAME` and `print-after=NAME`. NAME may be
  // `all`.
  llvm::Error configure(llvm::StringRef settings);

  // The settings are those of CUFERRY_PASSES.
  llvm::Error configure_from_environment();

  // Leaves out every pass but the named ones, even those that are required.
  llvm::Error run_only(llvm::StringRef names);

  bool allows(llvm::StringRef name) const;

  // Both return whether the pass ran. A pass over a function must not replace it.
  bool run(llvm::StringRef name, llvm::Module& module, llvm::function_ref<void(llvm::Module&)> pass);
  bool run(llvm::StringRef name, llvm::Function& function, llvm::function_ref<void(llvm::Function&)> pass);

  // For an optimisation that is one way of writing code for `function`, and not a rewrite. The caller asks once it
  // has found that the optimisation applies, and uses it if the answer is true.
  bool choose(llvm::StringRef name, const llvm::Function& function);

 private:
  using Passes = llvm::SmallPtrSet<const Pass*, 4>;

  template <class Unit>
  bool run_on(llvm::StringRef name, Unit& unit, llvm::function_ref<void(Unit&)> pass);
  void report(llvm::StringRef name, llvm::StringRef subject);

  Passes skipped_;
  Passes printed_;
  bool reports_ = false;
  bool times_ = false;
  bool verifies_ = false;
  llvm::StringSet<> reported_;
};

}  // namespace cuferry::passes
