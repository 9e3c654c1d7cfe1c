// nvcc's rules for calls across execution spaces.
#pragma once

#include <clang/Basic/SourceLocation.h>
#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseSet.h>

namespace clang {
class FunctionDecl;
class Sema;
}  // namespace clang

namespace cuferry::dialect {

// The names of the functions that follow `#pragma nv_exec_check_disable`.
using UncheckedFunctions = llvm::DenseSet<clang::SourceLocation>;

// Takes back the spaces that were lent to `functions`, and replaces clang's deferred errors about calls to the other
// side with nvcc's. Where nvcc lets such a call through, the callee is marked to stop the program.
void check_calls_like_nvcc(clang::Sema& sema, llvm::ArrayRef<clang::FunctionDecl*> functions,
                           const UncheckedFunctions& unchecked);

}  // namespace cuferry::dialect
