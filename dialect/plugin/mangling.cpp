// The signature of a template is part of its symbol, and the two compilers differ in the qualified names of its
// expressions. For `std::is_pod<T>::value` clang spells out each qualifier, `sr3std6is_podIT_EE5value`, and g++ writes
// the class as it writes any type, `srSt6is_podIT_E5value`. For `std::is_pod_v<T>` g++ writes no namespace. So each
// such name gets a qualifier that means the same and that clang writes in g++'s way: `typeof(std::is_pod<T>)::`, or
// none.
#include "dialect/plugin/mangling.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>

#include <cstring>

#include "dialect/plugin/traversal.hpp"

namespace cuferry::dialect {
namespace {

// Types share their expressions, so one must change where it is. `changed` has the same trailing objects.
template <class Expression>
void overwrite(Expression& expression, const Expression& changed) {
  std::memcpy(static_cast<void*>(&expression), &changed, sizeof expression);
}

class Requalifier : public clang::DynamicRecursiveASTVisitor {
 public:
  explicit Requalifier(clang::ASTContext& context) : context_(context) {}

  // A symbol is made from the canonical type, whose expressions are those of the first declaration that had it.
  bool TraverseType(clang::QualType type, bool /*qualifier*/ = true) override {
    if (type.isNull() || !type->isInstantiationDependentType()) return true;
    const clang::QualType written = type->isDependentType() ? type.getCanonicalType() : type;
    return !seen_.insert(written.getTypePtr()).second || clang::DynamicRecursiveASTVisitor::TraverseType(written);
  }
  bool TraverseTypeLoc(clang::TypeLoc type, bool /*qualifier*/ = true) override {
    return type.isNull() || TraverseType(type.getType());
  }

  bool VisitDependentScopeDeclRefExpr(clang::DependentScopeDeclRefExpr* name) override {
    if (!needs_change(name->getQualifier())) return true;
    clang::TemplateArgumentListInfo arguments;
    name->copyTemplateArgumentsInto(arguments);
    overwrite(*name, *clang::DependentScopeDeclRefExpr::Create(context_, requalify(name->getQualifierLoc()),
                                                               name->getTemplateKeywordLoc(), name->getNameInfo(),
                                                               name->hasExplicitTemplateArgs() ? &arguments : nullptr));
    return true;
  }

  bool VisitUnresolvedLookupExpr(clang::UnresolvedLookupExpr* name) override {
    if (!needs_change(name->getQualifier())) return true;
    clang::TemplateArgumentListInfo arguments;
    name->copyTemplateArgumentsInto(arguments);
    overwrite(*name,
              *clang::UnresolvedLookupExpr::Create(
                  context_, name->getNamingClass(), requalify(name->getQualifierLoc()), name->getTemplateKeywordLoc(),
                  name->getNameInfo(), name->requiresADL(), name->hasExplicitTemplateArgs() ? &arguments : nullptr,
                  name->decls_begin(), name->decls_end(), name->isTypeDependent(), name->isInstantiationDependent()));
    return true;
  }

 private:
  static bool is_class(clang::NestedNameSpecifier qualifier) {
    return qualifier.getKind() == clang::NestedNameSpecifier::Kind::Type;
  }

  static bool needs_change(clang::NestedNameSpecifier qualifier) {
    return qualifier && !(is_class(qualifier) && llvm::isa<clang::TypeOfType>(qualifier.getAsType()));
  }

  clang::NestedNameSpecifierLoc requalify(clang::NestedNameSpecifierLoc written) const {
    const clang::NestedNameSpecifier qualifier = written.getNestedNameSpecifier();
    if (!is_class(qualifier)) return {};
    const clang::QualType type = context_.getTypeOfType({qualifier.getAsType(), 0}, clang::TypeOfKind::Qualified);
    clang::NestedNameSpecifierLocBuilder builder;
    builder.Make(context_, context_.getTrivialTypeSourceInfo(type, written.getBeginLoc())->getTypeLoc(),
                 written.getEndLoc());
    return builder.getWithLocInContext(context_);
  }

  clang::ASTContext& context_;
  llvm::DenseSet<const clang::Type*> seen_;
};

}  // namespace

void mangle_like_gcc(clang::ASTContext& context) {
  Requalifier requalifier(context);
  for_each_declaration(context, [&](clang::Decl& declaration) {
    const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration);
    const clang::FunctionTemplateDecl* primary = function ? function->getPrimaryTemplate() : nullptr;
    if (primary) requalifier.TraverseType(primary->getTemplatedDecl()->getType());
  });
}

}  // namespace cuferry::dialect
