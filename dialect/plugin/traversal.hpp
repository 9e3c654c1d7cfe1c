// Visits every declaration of a file: local ones, lambdas and instantiations too.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

namespace clang {
class ASTContext;
class Decl;
}  // namespace clang

namespace cuferry::dialect {

// A declaration is visited before those inside it. It may be visited more than once.
void for_each_declaration(clang::ASTContext& context, llvm::function_ref<void(clang::Decl&)> visit);

}  // namespace cuferry::dialect
