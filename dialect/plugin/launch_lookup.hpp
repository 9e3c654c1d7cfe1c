// A launch finds its kernel as a call finds its function: also through its arguments, and at instantiation if those
// depend on a template's parameters. clang looks only at the scopes around the launch, and only where it is written.
#pragma once

namespace clang {
class Sema;
}

namespace cuferry::dialect {

class Declarations;
class TokenFilter;

void look_up_kernels_like_functions(clang::Sema& sema, const TokenFilter& tokens, const Declarations& declarations);

}  // namespace cuferry::dialect
