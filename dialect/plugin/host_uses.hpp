// Tells clang which device variables host code really names.
#pragma once

namespace clang {
class ASTContext;
}

namespace cuferry::dialect {

// clang exports a `static` device variable that the host names, and then can no longer fold its value. It has counted
// the uses in functions to which the host was only lent. To be called after lent spaces are returned.
void forget_uses_by_lent_hosts(clang::ASTContext& context);

}  // namespace cuferry::dialect
