// A clang plugin that gives an access through a cast the alignment of the type cast to, as nvcc does. Where clang sees
// the variable behind a cast it keeps the variable's: `*(float4*)&tile[i]` is four accesses, and `((float*)bytes)[i]`
// is four as well. The plugin assumes what CUDA demands, that the offset suits the type; nvcc's code faults otherwise.
// The dialect's align-for-casts makes the variable itself live up to it, on every target and under -G. Casts of local
// variables and parameters stay as they are.
//
//   *(float4*)&tile[i]   ->   *(float4*)(void*)&tile[i]

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/DeclFriend.h>
#include <clang/AST/Expr.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>

namespace cuferry::tuning {
namespace {

using namespace clang;

// What an address or an lvalue is a part of, as far as no pointer is loaded on the way.
const Expr* enclosing(const Expr* part) {
  if (const auto* cast = dyn_cast<CastExpr>(part)) {
    return cast->getCastKind() == CK_LValueToRValue ? nullptr : cast->getSubExpr();
  }
  if (const auto* unary = dyn_cast<UnaryOperator>(part)) return unary->getSubExpr();
  if (const auto* element = dyn_cast<ArraySubscriptExpr>(part)) return element->getBase();
  if (const auto* member = dyn_cast<MemberExpr>(part)) return member->getBase();
  const auto* sum = dyn_cast<BinaryOperator>(part);
  if (!sum || !sum->isAdditiveOp()) return nullptr;
  return sum->getLHS()->getType()->isPointerType() ? sum->getLHS() : sum->getRHS();
}

// A local variable ends up in registers, and a parameter's alignment is not ours to raise.
bool is_in_local_variable(const Expr* part) {
  for (; part; part = enclosing(part)) {
    part = part->IgnoreParens();
    const auto* name = dyn_cast<DeclRefExpr>(part);
    const auto* variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
    if (variable) return variable->hasLocalStorage() && !variable->getType()->isReferenceType();
  }
  return false;
}

class CastRewriter : public ASTConsumer {
 public:
  explicit CastRewriter(ASTContext& context) : context_(context) {}

  // Instantiations of templates arrive here too, each before code is generated for it.
  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (Decl* declaration : group) visit(*declaration);
    return true;
  }

 private:
  void visit(Decl& declaration) {
    if (const auto* function = dyn_cast<FunctionDecl>(&declaration)) {
      if (function->doesThisDeclarationHaveABody() && !function->isDependentContext()) visit(function->getBody());
    } else if (const auto* befriended = dyn_cast<FriendDecl>(&declaration)) {
      if (NamedDecl* named = befriended->getFriendDecl()) visit(*named);
    } else if (isa<NamespaceDecl, LinkageSpecDecl, RecordDecl>(declaration)) {
      for (Decl* member : cast<DeclContext>(declaration).noload_decls()) visit(*member);
    }
  }

  void visit(Stmt* body) {
    SmallVector<Stmt*, 64> pending{body};
    while (!pending.empty()) {
      Stmt* statement = pending.pop_back_val();
      if (!statement) continue;
      append_range(pending, statement->children());
      auto* cast = dyn_cast<ExplicitCastExpr>(statement);
      if (cast && !cast->isInstantiationDependent() && !cast->containsErrors()) rewrite(*cast);
    }
  }

  bool has_plain_layout(QualType type) const {
    if (type.isNull() || !type->isObjectType() || type->isIncompleteType() || type.hasAddressSpace()) return false;
    const RecordDecl* record = type->getBaseElementTypeUnsafe()->getAsRecordDecl();
    return !record || !record->isInvalidDecl();
  }

  // clang trusts a cast from `void*`.
  void rewrite(ExplicitCastExpr& cast) {
    const bool to_reference = cast.getCastKind() == CK_LValueBitCast;
    if (!to_reference && cast.getCastKind() != CK_BitCast) return;
    Expr* source = cast.getSubExpr();
    const QualType from = to_reference ? source->getType() : source->getType()->getPointeeType();
    const QualType to = to_reference ? cast.getType() : cast.getType()->getPointeeType();
    if (!has_plain_layout(from) || !has_plain_layout(to) || is_in_local_variable(source)) return;
    if (context_.getTypeAlign(to) <= context_.getTypeAlign(from)) return;
    if (!to_reference) {
      cast.setSubExpr(converted(source, context_.VoidPtrTy));
      return;
    }
    Expr* address = converted(unary(source, UO_AddrOf, context_.getPointerType(from), VK_PRValue), context_.VoidPtrTy);
    cast.setSubExpr(unary(converted(address, context_.getPointerType(to)), UO_Deref, to, VK_LValue));
    cast.setCastKind(CK_NoOp);
  }

  Expr* converted(Expr* pointer, QualType type) const {
    return ImplicitCastExpr::Create(context_, type, CK_BitCast, pointer, nullptr, VK_PRValue, FPOptionsOverride());
  }

  Expr* unary(Expr* operand, UnaryOperatorKind kind, QualType type, ExprValueKind category) const {
    return UnaryOperator::Create(context_, operand, kind, type, category, OK_Ordinary, operand->getExprLoc(),
                                 /*CanOverflow=*/false, FPOptionsOverride());
  }

  ASTContext& context_;
};

class TrustCasts : public PluginASTAction {
  bool ParseArgs(const CompilerInstance& compiler, const std::vector<std::string>&) override {
    return compiler.getLangOpts().CUDAIsDevice;
  }

  ActionType getActionType() override { return CmdlineBeforeMainAction; }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& compiler, StringRef) override {
    return std::make_unique<CastRewriter>(compiler.getASTContext());
  }
};

const FrontendPluginRegistry::Add<TrustCasts> registration("trust-casts", "take a cast pointer's alignment on trust");

}  // namespace
}  // namespace cuferry::tuning
