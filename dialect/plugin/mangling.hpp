// Gives function templates the symbols that g++ gives them.
#pragma once

namespace clang {
class ASTContext;
}

namespace cuferry::dialect {

// To be called between parsing and code generation, in both passes, which must agree on the names of kernels.
void mangle_like_gcc(clang::ASTContext& context);

}  // namespace cuferry::dialect
