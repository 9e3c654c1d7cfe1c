// Code generation looks through the casts on an argument, but not through one whose operand is `void*` already. So
// each pointer gets one more cast, which does nothing. The optimiser still finds the alignment that it can prove.
#include "dialect/plugin/byte_copies.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>

#include <array>

#include "dialect/plugin/traversal.hpp"

namespace cuferry::dialect {
namespace {

bool works_on_bytes(const clang::CallExpr& call) {
  const clang::FunctionDecl* callee = call.getDirectCallee();
  if (!callee || !callee->getBuiltinID()) return false;
  // With their forms that begin with __builtin_, or end in _inline or _chk.
  const auto is_in_name = [&](llvm::StringRef word) { return callee->getName().contains(word); };
  return llvm::any_of(std::array{"memcpy", "mempcpy", "memmove", "memset", "bcopy", "bzero"}, is_in_name);
}

// The instances of a template may share a call.
bool is_hidden(const clang::Expr& argument) {
  const auto* cast = llvm::dyn_cast<clang::ImplicitCastExpr>(&argument);
  return cast && cast->getCastKind() == clang::CK_NoOp;
}

void hide_types(clang::CallExpr& call, const clang::ASTContext& context) {
  for (unsigned i = 0; i < call.getNumArgs(); ++i) {
    clang::Expr* argument = call.getArg(i);
    if (!argument->getType()->isVoidPointerType() || is_hidden(*argument)) continue;
    call.setArg(i, clang::ImplicitCastExpr::Create(context, argument->getType(), clang::CK_NoOp, argument, nullptr,
                                                   clang::VK_PRValue, clang::FPOptionsOverride()));
  }
}

void hide_types_in(clang::Stmt* code, const clang::ASTContext& context) {
  for_each_statement(code, [&](clang::Stmt& statement) {
    auto* call = llvm::dyn_cast<clang::CallExpr>(&statement);
    if (call && !call->isInstantiationDependent() && works_on_bytes(*call)) hide_types(*call, context);
  });
}

}  // namespace

void forget_alignment_in_byte_copies(clang::Decl& root) {
  const clang::ASTContext& context = root.getASTContext();
  for_each_declaration(root, [&](clang::Decl& declaration) {
    if (declaration.isTemplated()) return;
    if (const auto* constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(&declaration)) {
      for (const auto* initializer : constructor->inits()) hide_types_in(initializer->getInit(), context);
    }
    if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration)) {
      // A defaulted assignment copies arrays with memcpy, and those are aligned.
      if (function->doesThisDeclarationHaveABody() && !function->isDefaulted()) {
        hide_types_in(function->getBody(), context);
      }
    } else if (auto* variable = llvm::dyn_cast<clang::VarDecl>(&declaration)) {
      hide_types_in(variable->getInit(), context);
    } else if (const auto* field = llvm::dyn_cast<clang::FieldDecl>(&declaration)) {
      hide_types_in(field->getInClassInitializer(), context);
    }
  });
}

}  // namespace cuferry::dialect
