// Finds the names that nvcc finds and clang does not.
#pragma once

namespace clang {
class Sema;
}

namespace cuferry::dialect {

class Declarations;
class TokenFilter;

// A launch finds its kernel as a call finds its function: also through its arguments, and at instantiation if those
// depend on a template's parameters. clang looks only at the scopes around the launch, and only where it is written.
void look_up_kernels_like_functions(clang::Sema& sema, const TokenFilter& tokens, const Declarations& declarations);

// `texture<...>` and `surface<...>` are the templates of CUDA 11, unless the program has something of that name.
void look_up_image_references(clang::Sema& sema, TokenFilter& tokens);

}  // namespace cuferry::dialect
