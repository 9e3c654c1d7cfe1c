// The order in which host code evaluates the arguments of a call.
#pragma once

namespace clang {
class Decl;
}

namespace cuferry::dialect {

// Gives the functions in `declaration` g++'s order on x86, from right to left. C++ leaves the order open, but
// `make_float2(rand(), rand())` shows it. To be called when all templates are instantiated.
void order_arguments_like_gcc(clang::Decl& declaration);

}  // namespace cuferry::dialect
