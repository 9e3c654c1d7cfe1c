// nvcc's rules for calls across execution spaces. In device code it checks only what a kernel reaches, and a
// __host__ __device__ function may call a function of one side as long as the other side never takes that path.
#include <clang/AST/Attr.h>
#include <clang/AST/EvaluatedExprVisitor.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Sema/ExternalSemaSource.h>
#include <clang/Sema/Sema.h>

#include "abi/sections.hpp"
#include "dialect/plugin/spaces.hpp"
#include "dialect/plugin/traversal.hpp"

namespace cuferry::dialect {
namespace {

struct Call {
  const clang::FunctionDecl* callee;
  clang::SourceLocation location;
};

class CallFinder : public clang::ConstEvaluatedExprVisitor<CallFinder> {
 public:
  static std::vector<Call> calls_of(const clang::FunctionDecl& definition) {
    CallFinder finder(definition.getASTContext());
    if (const auto* constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(&definition)) {
      for (const clang::CXXCtorInitializer* initializer : constructor->inits()) finder.Visit(initializer->getInit());
    }
    if (definition.getBody()) finder.Visit(definition.getBody());
    return std::move(finder.calls_);
  }

  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): that is how clang's visitors are written.
  void VisitCallExpr(const clang::CallExpr* call) {
    if (call->getDirectCallee()) calls_.push_back({call->getDirectCallee(), call->getExprLoc()});
    ConstEvaluatedExprVisitor::VisitCallExpr(call);
  }

  void VisitCXXConstructExpr(const clang::CXXConstructExpr* construction) {
    if (!construction->getConstructor()->isTrivial()) {
      calls_.push_back({construction->getConstructor(), construction->getExprLoc()});
    }
    VisitStmt(construction);
  }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

 private:
  explicit CallFinder(const clang::ASTContext& context) : ConstEvaluatedExprVisitor(context) {}

  std::vector<Call> calls_;
};

// The function that one of clang's deferred errors says is of the wrong side, unless it is a builtin.
clang::FunctionDecl* wrong_side_callee(const clang::PartialDiagnostic& diagnostic) {
  if (diagnostic.getDiagID() != clang::diag::err_ref_bad_target) return nullptr;
  constexpr int callee_argument = 2;
  auto* named = reinterpret_cast<clang::NamedDecl*>(diagnostic.getStorage()->DiagArgumentsVal[callee_argument]);
  auto* callee = llvm::dyn_cast<clang::FunctionDecl>(named);
  return callee && !(callee->isImplicit() && callee->getBuiltinID()) ? callee : nullptr;
}

// An external source is the one place where clang asks whether a function is emitted, and says when parsing is over.
class CallCheck : public clang::ExternalSemaSource {
 public:
  CallCheck(clang::Sema& sema, const UncheckedFunctions& unchecked)
      : sema_(sema), unchecked_(unchecked), device_(sema.getLangOpts().CUDAIsDevice) {}

  // In a function that is sure to be emitted, clang fails at a wrong-side call. In any other it only takes a note.
  ExtKind hasExternalDefinitions(const clang::Decl* declaration) override {
    const bool in_doubt =
        parsing_ && llvm::isa<clang::FunctionDecl>(declaration) && declaration->hasAttr<clang::CUDADeviceAttr>();
    return in_doubt ? EK_Always : EK_ReplyHazy;
  }

  // Called just before clang reports the errors that it noted.
  void ReadDeclsToCheckForDeferredDiags(llvm::SmallSetVector<clang::Decl*, 4>&) override {
    if (!std::exchange(parsing_, false)) return;
    take_deferred_errors();
    std::vector<const clang::FunctionDecl*> definitions;
    for_each_declaration(sema_.Context, [&](clang::Decl& declaration) {
      auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration);
      if (!function) return;
      // nvcc ignores the annotation of a defaulted function, and lets a constexpr one be used anywhere.
      if (has_lent_space(*function) && !function->isDefaulted() && !function->isConstexpr()) {
        return_lent_spaces(*function);
        if (!is_available(*function)) absent_.insert(function);
      }
      if (function->doesThisDeclarationHaveABody() && !function->isDependentContext()) definitions.push_back(function);
    });
    for (const clang::FunctionDecl* definition : definitions) {
      if (is_root(*definition)) reached_.insert(definition);
    }
    for (size_t i = 0; i < reached_.size(); ++i) check(*reached_[i]);
    for (clang::FunctionDecl* function : absent_) mark_absent(*function);
  }

 private:
  void take_deferred_errors() {
    for (auto& [caller, diagnostics] : sema_.DeviceDeferredDiags) {
      bool dropping = false;
      std::vector<clang::PartialDiagnosticAt> kept;
      for (const clang::PartialDiagnosticAt& entry : diagnostics) {
        if (!sema_.Diags.getDiagnosticIDs()->isNote(entry.second.getDiagID())) {
          clang::FunctionDecl* callee = wrong_side_callee(entry.second);
          dropping = callee != nullptr;
          if (callee) absent_.insert(callee);
        }
        if (!dropping) kept.push_back(entry);
      }
      diagnostics = std::move(kept);
    }
  }

  bool is_available(const clang::FunctionDecl& function) const {
    const Spaces spaces = declared_spaces(function);
    if (has_lent_space(function) || spaces.global) return true;
    if (!spaces.host && !spaces.device && (function.isImplicit() || !function.isUserProvided())) return true;
    return device_ ? spaces.on_device() : spaces.on_host();
  }

  bool is_root(const clang::FunctionDecl& definition) const {
    const Spaces spaces = declared_spaces(definition);
    if (!device_) return spaces.on_host() && !sema_.SourceMgr.isInSystemHeader(definition.getLocation());
    return spaces.global || (sema_.getLangOpts().GPURelocatableDeviceCode && spaces.device && !spaces.host &&
                             !clang::isDiscardableGVALinkage(sema_.Context.GetGVALinkageForFunction(&definition)));
  }

  void check(const clang::FunctionDecl& caller) {
    for (const Call& call : CallFinder::calls_of(caller)) {
      const clang::FunctionDecl& callee = *call.callee->getMostRecentDecl();
      if (!is_available(callee)) {
        report(caller, callee, call.location);
      } else if (device_ && callee.getDefinition()) {
        reached_.insert(callee.getDefinition());
      }
    }
  }

  void report(const clang::FunctionDecl& caller, const clang::FunctionDecl& callee, clang::SourceLocation location) {
    const Spaces spaces = declared_spaces(caller);
    const bool both = has_lent_space(caller) || (spaces.host && spaces.device);
    const auto is_exempt = [&](const clang::FunctionDecl* declaration) {
      return unchecked_.contains(declaration->getLocation());
    };
    const clang::FunctionDecl* pattern = caller.getTemplateInstantiationPattern();
    if (both && (sema_.SourceMgr.isInSystemHeader(location) ||
                 llvm::any_of((pattern ? pattern : &caller)->redecls(), is_exempt)))
      return;
    const clang::Attr* annotation = caller.getAttr<clang::CUDADeviceAttr>();
    if (both && !device_ && (pattern || has_lent_space(caller) || annotation->isImplicit())) return;

    const char* caller_space = both            ? "__host__ __device__"
                               : spaces.global ? "__global__"
                               : spaces.device ? "__device__"
                                               : "__host__";
    const std::string message = std::string("calling a ") + (device_ ? "__host__" : "__device__") + " function (\"" +
                                callee.getQualifiedNameAsString() + "\") from a " + caller_space + " function (\"" +
                                caller.getQualifiedNameAsString() + "\") is not allowed";
    // These two of clang's messages are just their argument, and the warning has a group for pragmas to name.
    if (both && device_) {
      sema_.Diags.Report(location, clang::diag::warn_diagnose_if_succeeded) << message + "; the call stops the kernel";
    } else {
      sema_.Diags.Report(location, clang::diag::err_diagnose_if_succeeded) << message;
    }
  }

  void mark_absent(clang::FunctionDecl& function) {
    clang::ASTContext& context = sema_.Context;
    if (function.isDependentContext() || is_available(function)) return;
    for (clang::FunctionDecl* declaration : function.redecls()) {
      declaration->dropAttr<clang::SectionAttr>();
      declaration->addAttr(clang::SectionAttr::CreateImplicit(context, llvm::StringRef(sections::wrong_side)));
      // clang generates a member that is defined in its class wherever it is used, even on the wrong side.
      if (!declaration->doesThisDeclarationHaveABody() || declaration->isConstexpr()) continue;
      declaration->setBody(
          clang::CompoundStmt::Create(context, {}, {}, function.getLocation(), function.getLocation()));
      if (auto* constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(declaration)) {
        constructor->setNumCtorInitializers(0);
      }
    }
  }

  clang::Sema& sema_;
  const UncheckedFunctions& unchecked_;
  const bool device_;
  bool parsing_ = true;
  llvm::SetVector<const clang::FunctionDecl*> reached_;
  llvm::SetVector<clang::FunctionDecl*> absent_;
};

}  // namespace

void check_calls_like_nvcc(clang::Sema& sema, const UncheckedFunctions& unchecked) {
  const auto check = llvm::makeIntrusiveRefCnt<CallCheck>(sema, unchecked);
  sema.Context.setExternalSource(check);
  sema.addExternalSource(check);
}

}  // namespace cuferry::dialect
