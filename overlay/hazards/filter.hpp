// Tells from the text alone whether a source may have a hazard, so that most files are never compiled a second time.
// It follows names from function to function, with no regard for scopes or #if, and so errs towards yes.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringMap.h>

#include <deque>

#include "dialect/rewrite/tokens.hpp"
#include "overlay/overlay.hpp"

namespace cuferry::overlay {

class Filter {
 public:
  // `definitions` are the macros of the command line, as NAME=VALUE.
  Filter(const Overlay& overlay, llvm::ArrayRef<std::string> definitions);

  bool mentions(llvm::StringRef text) const;
  bool may_keep_doubles() const;
  bool may_use_wide_atomics() const;
  // Whether a kernel may poll, or may shuffle or reach a barrier under a condition.
  bool may_wait_in_a_wave() const;

  llvm::ArrayRef<dialect::LexedFile> files() const { return files_; }

 private:
  using Names = llvm::SmallVector<llvm::StringRef, 2>;
  using Test = llvm::function_ref<bool(llvm::StringRef)>;

  struct Scope {
    // The function or macro, under each name that may be its own. None outside functions.
    Names owners;
    bool is_conditional = false;
  };

  bool branches(const dialect::Token& token) const;
  Scope open_function(dialect::Tokens head);
  void note(dialect::Tokens tokens, size_t at, const Scope& scope);
  void read(dialect::Tokens tokens, Scope outermost);
  bool may_reach_a_kernel(Test names) const;
  bool reaches_a_kernel(Test always_counts, Test counts_under_a_condition) const;

  std::deque<std::string> texts_;
  std::vector<dialect::LexedFile> files_;
  // For each word, who uses it, and whether under a condition.
  llvm::StringMap<llvm::SmallVector<std::pair<llvm::StringRef, bool>, 1>> users_;
  llvm::StringSet<> macros_, macros_that_branch_, passed_on_;
  bool has_template_kernels_ = false, hides_kernels_ = false;
};

}  // namespace cuferry::overlay
