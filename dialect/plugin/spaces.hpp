// Execution spaces as nvcc has them: one function has one set of spaces, and the spaces choose no overload.
//
// clang hides a function from callers of the other side, so that overloads, `decltype` and traits would depend on who
// asks. While a file is parsed, a function of one side is therefore lent the other. Calls are checked afterwards.
#pragma once

#include <clang/Basic/SourceLocation.h>

namespace clang {
class Decl;
class FunctionDecl;
class SourceManager;
}  // namespace clang

namespace cuferry::dialect {

// The spaces that the program gave a function. An unannotated one has none.
struct Spaces {
  bool host = false;
  bool device = false;
  bool global = false;

  bool on_host() const { return host || (!device && !global); }
  bool on_device() const { return device || global; }
  bool has_sides_of(Spaces other) const { return on_host() == other.on_host() && on_device() == other.on_device(); }
};

Spaces declared_spaces(const clang::Decl& declaration);
void set_spaces(clang::FunctionDecl& function, Spaces spaces);

// clang takes the function for __host__ __device__ until `return_lent_spaces`.
void lend_missing_space(clang::FunctionDecl& function);
// Whether `function` looks like a function of both sides only because one was lent to it.
bool has_lent_space(const clang::FunctionDecl& function);
void return_lent_spaces(clang::FunctionDecl& function);

// The prelude overloads the C library by space on purpose.
bool is_in_prelude(const clang::SourceManager& sources, clang::SourceLocation location);
bool is_in_prelude(const clang::Decl& declaration);

}  // namespace cuferry::dialect
