// Has host code pass and return structures in the registers that g++ uses for them.
#pragma once

namespace clang {
class ASTConsumer;
class ASTContext;
}  // namespace clang

namespace cuferry::dialect {

// To be called between parsing and code generation. It does nothing unless `consumer` generates code, or holds one
// that does.
void pass_records_like_gcc(clang::ASTContext& context, clang::ASTConsumer& consumer);

}  // namespace cuferry::dialect
