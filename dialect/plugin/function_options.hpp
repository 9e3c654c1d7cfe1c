// g++ lets a host function have options of its own: `#pragma GCC optimize` and `target`, with `push_options` and its
// kin, and the attribute `optimize`. clang knows none of these.
#pragma once

#include <clang/Basic/SourceLocation.h>

#include <string>
#include <vector>

namespace clang {
class CompilerInstance;
class FunctionDecl;
}  // namespace clang

namespace cuferry::dialect {

class FunctionOptions {
 public:
  // Takes note of the pragmas from now on.
  explicit FunctionOptions(clang::CompilerInstance& compiler);

  // To be called between parsing and code generation. Gives each function the options of the pragmas before it.
  void apply() const;

 private:
  class Pragma;

  struct Options {
    std::vector<std::string> optimize;
    std::vector<std::string> target;
  };

  // It lasts until the next one starts.
  struct Region {
    clang::SourceLocation start;
    Options options;
  };

  const Options* options_of(const clang::FunctionDecl& function) const;

  clang::CompilerInstance& compiler_;
  std::vector<Region> regions_;
  std::vector<Options> pushed_;
};

}  // namespace cuferry::dialect
