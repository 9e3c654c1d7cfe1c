// Walks declaration contexts only. That reaches every declaration, and costs far less than a walk of statements.
#include "dialect/plugin/traversal.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclFriend.h>
#include <clang/AST/DeclTemplate.h>

namespace cuferry::dialect {
namespace {

class Walk {
 public:
  explicit Walk(llvm::function_ref<void(clang::Decl&)> visit) : visit_(visit) {}

  void enter(clang::Decl* declaration) {
    if (!declaration || llvm::isa<clang::ParmVarDecl>(declaration)) return;
    auto* context = llvm::dyn_cast<clang::DeclContext>(declaration);
    const bool has_parts = context || llvm::isa<clang::TemplateDecl>(declaration);
    if (has_parts && !entered_.insert(declaration).second) return;
    visit_(*declaration);
    if (auto* befriending = llvm::dyn_cast<clang::FriendDecl>(declaration)) enter(befriending->getFriendDecl());
    enter_template<clang::FunctionTemplateDecl>(declaration);
    enter_template<clang::ClassTemplateDecl>(declaration);
    enter_template<clang::VarTemplateDecl>(declaration);
    if (!context) return;
    for (clang::Decl* member : context->decls()) enter(member);
  }

 private:
  template <class Template>
  void enter_template(clang::Decl* declaration) {
    auto* pattern = llvm::dyn_cast<Template>(declaration);
    if (!pattern) return;
    enter(pattern->getTemplatedDecl());
    if (!pattern->isCanonicalDecl()) return;
    for (auto* specialization : pattern->specializations()) {
      for (clang::Decl* redeclaration : specialization->redecls()) enter(redeclaration);
    }
  }

  llvm::function_ref<void(clang::Decl&)> visit_;
  llvm::DenseSet<const clang::Decl*> entered_;
};

}  // namespace

void for_each_declaration(clang::ASTContext& context, llvm::function_ref<void(clang::Decl&)> visit) {
  Walk(visit).enter(context.getTranslationUnitDecl());
}

}  // namespace cuferry::dialect
