// A call with several arguments that have effects becomes a sequence: those arguments, from the last to the first,
// and then a copy of the call that takes their values. Templates share nodes, so the call itself is never changed.
#include "dialect/plugin/argument_order.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ASTLambda.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/Builtins.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Basic/TargetInfo.h>

namespace cuferry::dialect {
namespace {

using Expressions = llvm::SmallVector<clang::Expr*>;

// An object with a constructor or destructor has to be built in its parameter's place.
bool can_be_held(const clang::Expr& argument, const clang::ASTContext& context) {
  if (argument.isGLValue()) return argument.getObjectKind() == clang::OK_Ordinary;
  return argument.getType()->isScalarType() ||
         (argument.getType().isTriviallyCopyableType(context) &&
          llvm::isa<clang::CallExpr, clang::CXXConstructExpr, clang::PseudoObjectExpr>(argument));
}

class Sequence {
 public:
  explicit Sequence(clang::ASTContext& context) : context_(context) {}

  // Null if the call stays as it is.
  clang::Expr* of(clang::CallExpr& call) {
    const clang::FunctionDecl* callee = call.getDirectCallee();
    const unsigned builtin = callee ? callee->getBuiltinID() : 0;
    if (!callee || (builtin && !context_.BuiltinInfo.isPredefinedLibFunction(builtin))) return nullptr;
    if (call.getStmtClass() == clang::Stmt::CallExprClass) {
      if (call.getCallee()->HasSideEffects(context_) || !hold_arguments(call)) return nullptr;
      return end_with(clang::CallExpr::Create(context_, call.getCallee(), arguments_, call.getType(),
                                              call.getValueKind(), call.getRParenLoc(), call.getFPFeatures()));
    }
    const auto* member = llvm::dyn_cast<clang::MemberExpr>(call.getCallee());
    if (!llvm::isa<clang::CXXMemberCallExpr>(call) || !member || member->hasQualifier()) return nullptr;
    if (!can_be_held(*member->getBase(), context_) || !hold_arguments(call)) return nullptr;
    // The object comes before all arguments.
    steps_.insert(steps_.begin(), value_of(member->getBase()));
    clang::Expr* method =
        clang::MemberExpr::CreateImplicit(context_, steps_.front(), member->isArrow(), member->getMemberDecl(),
                                          member->getType(), member->getValueKind(), member->getObjectKind());
    return end_with(clang::CXXMemberCallExpr::Create(context_, method, arguments_, call.getType(), call.getValueKind(),
                                                     call.getRParenLoc(), call.getFPFeatures()));
  }

  clang::Expr* of(clang::CXXConstructExpr& construction) {
    if (construction.isListInitialization() || !hold_arguments(construction)) return nullptr;
    return end_with(clang::CXXConstructExpr::Create(
        context_, construction.getType(), construction.getLocation(), construction.getConstructor(),
        /*Elidable=*/false, arguments_, construction.hadMultipleCandidates(), /*ListInitialization=*/false,
        /*StdInitListInitialization=*/false, construction.requiresZeroInitialization(),
        construction.getConstructionKind(), construction.getParenOrBraceRange()));
  }

 private:
  clang::Expr* value_of(clang::Expr* source) const {
    return new (context_) clang::OpaqueValueExpr(source->getExprLoc(), source->getType(), source->getValueKind(),
                                                 source->getObjectKind(), source);
  }

  template <class Call>
  bool hold_arguments(Call& call) {
    if (call.getNumArgs() < 2 || call.isInstantiationDependent()) return false;
    arguments_.assign(call.getArgs(), call.getArgs() + call.getNumArgs());
    for (clang::Expr*& argument : llvm::reverse(arguments_)) {
      if (!argument->HasSideEffects(context_)) continue;
      if (!can_be_held(*argument, context_)) return false;
      argument = steps_.emplace_back(value_of(argument));
    }
    return steps_.size() >= 2;
  }

  clang::Expr* end_with(clang::Expr* call) {
    steps_.push_back(call);
    return clang::PseudoObjectExpr::Create(context_, call, steps_, steps_.size() - 1);
  }

  clang::ASTContext& context_;
  Expressions arguments_;
  Expressions steps_;
};

// Without recursion, since a long chain of operators is a very deep tree.
void reorder_calls(clang::Stmt* body, clang::ASTContext& context) {
  std::vector<clang::Stmt**> places = {&body};
  for (size_t i = 0; i < places.size(); ++i) {
    if (llvm::isa<clang::ConstantExpr, clang::PseudoObjectExpr>(*places[i])) continue;
    for (clang::Stmt*& child : (*places[i])->children()) {
      if (child) places.push_back(&child);
    }
  }
  // Inner calls first, so that the copy of an outer one takes their new form.
  for (clang::Stmt** place : llvm::reverse(places)) {
    clang::Expr* sequence = nullptr;
    if (auto* call = llvm::dyn_cast<clang::CallExpr>(*place)) sequence = Sequence(context).of(*call);
    if (auto* object = llvm::dyn_cast<clang::CXXConstructExpr>(*place)) sequence = Sequence(context).of(*object);
    if (sequence) *place = sequence;
  }
}

}  // namespace

void order_arguments_like_gcc(clang::Decl& declaration) {
  clang::ASTContext& context = declaration.getASTContext();
  if (context.getLangOpts().CUDAIsDevice || !context.getTargetInfo().getTriple().isX86()) return;
  if (declaration.isTemplated() || context.getSourceManager().isInSystemHeader(declaration.getLocation())) return;
  if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration)) {
    const bool is_constant = function->isConstexpr() && !clang::isLambdaCallOperator(function);
    if (function->doesThisDeclarationHaveABody() && function->getBody() && !is_constant) {
      reorder_calls(function->getBody(), context);
    }
  } else if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl, clang::CXXRecordDecl>(declaration)) {
    for (clang::Decl* member : llvm::cast<clang::DeclContext>(declaration).decls()) order_arguments_like_gcc(*member);
  }
}

}  // namespace cuferry::dialect
