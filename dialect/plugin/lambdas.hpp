// Extended lambdas: those that are annotated __device__ and written in a host function.
#pragma once

namespace clang {
class ASTContext;
class CXXRecordDecl;
class Sema;
}  // namespace clang

namespace cuferry::dialect {

// Answers the closure type traits that <cuferry/dialect.h> defines.
void answer_closure_traits(clang::Sema& sema);

// A bit for each of those traits that holds for the class.
unsigned closure_traits(const clang::CXXRecordDecl& closure);

// Numbers extended lambdas among themselves. Their numbers are part of kernels' names, and would otherwise count
// the lambdas that only one pass sees.
void renumber_extended_lambdas(clang::ASTContext& context);

}  // namespace cuferry::dialect
