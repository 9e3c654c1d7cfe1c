// Execution spaces as nvcc has them: one function has one set of spaces, and the spaces choose no overload.
#pragma once

#include <clang/Basic/SourceLocation.h>
#include <llvm/ADT/DenseSet.h>

namespace clang {
class Decl;
class FunctionDecl;
class Sema;
}  // namespace clang

namespace cuferry::dialect {

// The spaces that the program gave a function. An unannotated one has none.
struct Spaces {
  bool host = false;
  bool device = false;
  bool global = false;

  bool on_host() const { return host || (!device && !global); }
  bool on_device() const { return device || global; }
};

Spaces declared_spaces(const clang::Decl& declaration);

// To be called before clang matches `function` with earlier declarations. It gets their spaces, and they get its.
// With `lend`, clang takes the function for __host__ __device__ until `return_lent_spaces`.
void merge_spaces(clang::Sema& sema, clang::FunctionDecl& function, bool lend);

// Whether `function` looks like a function of both sides only because one was lent to it.
bool has_lent_space(const clang::FunctionDecl& function);
void return_lent_spaces(clang::FunctionDecl& function);

// The names of the functions that follow `#pragma nv_exec_check_disable`.
using UncheckedFunctions = llvm::DenseSet<clang::SourceLocation>;

// Replaces clang's check of calls to the other side with nvcc's, for the rest of the compilation. It is an error where
// nvcc reports one. Where nvcc lets the call through, the callee is marked to stop the program.
void check_calls_like_nvcc(clang::Sema& sema, const UncheckedFunctions& unchecked);

}  // namespace cuferry::dialect
