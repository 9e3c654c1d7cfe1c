// Walks declaration contexts only. That reaches every declaration, and costs far less than a walk of statements.
#include "dialect/plugin/traversal.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclFriend.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/Stmt.h>

#include "dialect/plugin/spaces.hpp"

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
    // The instances of a partial specialization are listed with the primary template, which may be the prelude's.
    if (auto* partial = llvm::dyn_cast<clang::ClassTemplatePartialSpecializationDecl>(declaration)) {
      enter(partial->getSpecializedTemplate()->getCanonicalDecl());
    }
    if (!context) return;
    for (clang::Decl* member : context->decls()) enter(member);
  }

 private:
  template <class Template>
  void enter_template(clang::Decl* declaration) {
    auto* pattern = llvm::dyn_cast<Template>(declaration);
    if (!pattern) return;
    enter(pattern->getTemplatedDecl());
    // The first declaration may be one that no walk reaches, such as an instantiated friend.
    if (!listed_.insert(pattern->getCanonicalDecl()).second) return;
    for (auto* specialization : pattern->specializations()) {
      for (clang::Decl* redeclaration : specialization->redecls()) enter(redeclaration);
    }
  }

  llvm::function_ref<void(clang::Decl&)> visit_;
  llvm::DenseSet<const clang::Decl*> entered_;
  llvm::DenseSet<const clang::Decl*> listed_;
};

}  // namespace

void for_each_declaration(clang::Decl& root, llvm::function_ref<void(clang::Decl&)> visit) { Walk(visit).enter(&root); }

void for_each_declaration(clang::ASTContext& context, llvm::function_ref<void(clang::Decl&)> visit) {
  Walk walk(visit);
  for (clang::Decl* declaration : context.getTranslationUnitDecl()->noload_decls()) {
    if (!is_in_prelude(*declaration)) walk.enter(declaration);
  }
}

void for_each_statement(clang::Stmt* root, llvm::function_ref<void(clang::Stmt&)> visit) {
  for (llvm::SmallVector<clang::Stmt*> pending{root}; !pending.empty();) {
    clang::Stmt* statement = pending.pop_back_val();
    if (!statement) continue;
    visit(*statement);
    llvm::append_range(pending, statement->children());
  }
}

}  // namespace cuferry::dialect
