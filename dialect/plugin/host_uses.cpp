#include "dialect/plugin/host_uses.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/Expr.h>

#include <utility>

#include "dialect/plugin/spaces.hpp"

namespace cuferry::dialect {
namespace {

class HostUses : public clang::DynamicRecursiveASTVisitor {
 public:
  explicit HostUses(llvm::DenseSet<const clang::VarDecl*>& used) : used_(used), doubtful_(std::exchange(used, {})) {
    ShouldVisitTemplateInstantiations = true;
    ShouldVisitImplicitCode = true;
  }

  // The traversal ends when no variable is left in doubt.
  bool TraverseDecl(clang::Decl* declaration) override {
    if (doubtful_.empty()) return false;
    if (llvm::isa_and_nonnull<clang::FunctionDecl>(declaration) && !declared_spaces(*declaration).on_host())
      return true;
    return clang::DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }
  bool VisitDeclRefExpr(clang::DeclRefExpr* name) override { return see(name->getDecl(), name->isNonOdrUse()); }
  bool VisitMemberExpr(clang::MemberExpr* name) override { return see(name->getMemberDecl(), name->isNonOdrUse()); }

 private:
  bool see(const clang::ValueDecl* declaration, clang::NonOdrUseReason exemption) {
    const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
    if (variable && exemption == clang::NOUR_None && doubtful_.erase(variable)) used_.insert(variable);
    return true;
  }

  llvm::DenseSet<const clang::VarDecl*>& used_;
  llvm::DenseSet<const clang::VarDecl*> doubtful_;
};

}  // namespace

void forget_uses_by_lent_hosts(clang::ASTContext& context) {
  HostUses uses(context.CUDADeviceVarODRUsedByHost);
  for (clang::Decl* declaration : context.getTranslationUnitDecl()->noload_decls()) {
    if (!is_in_prelude(*declaration) && !uses.TraverseDecl(declaration)) return;
  }
}

}  // namespace cuferry::dialect
