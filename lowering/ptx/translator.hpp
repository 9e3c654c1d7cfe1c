// Replaces calls with the IR for a piece of PTX.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <compare>
#include <map>

#include "lowering/options.hpp"
#include "lowering/ptx/registers.hpp"

namespace llvm {
class CallInst;
class FunctionType;
}  // namespace llvm

namespace cuferry::lowering::ptx {

// What the PTX of a call means by %0, %1, ...: first the call's results, then its arguments.
struct Snippet {
  std::string text;
  std::vector<int> tied_results;  // for each argument, the result that it is the initial value of, or -1
  bool is_compiler_barrier = false;
  // The numbers, for `wanted_label`, of other snippets' labels by their names, and of its own by their statements.
  std::map<std::string, unsigned> exits;
  std::map<std::size_t, unsigned> entries;

  auto operator<=>(const Snippet&) const = default;
};

class Translator {
 public:
  explicit Translator(const Options& options) : options_(options) {}
  Translator(const Translator&) = delete;
  Translator& operator=(const Translator&) = delete;
  ~Translator();

  // Comes for all snippets before the first `replace`, as one may use the registers of another.
  void preview(const Snippet& snippet);

  // If this throws Error, the call is unchanged.
  void replace(llvm::CallInst& call, const Snippet& snippet);

 private:
  void fill(llvm::Function& function, const Snippet& snippet);

  const Options& options_;
  LastingRegisters lasting_;
  std::map<std::pair<Snippet, llvm::FunctionType*>, llvm::Function*> translations_;
};

}  // namespace cuferry::lowering::ptx
