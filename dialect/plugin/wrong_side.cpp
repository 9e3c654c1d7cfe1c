// nvcc's rules for calls across execution spaces. In device code it checks only what a kernel reaches, and a
// __host__ __device__ function may call a function of one side as long as the other side never takes that path.
#include "dialect/plugin/wrong_side.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/EvaluatedExprVisitor.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaCUDA.h>

#include <utility>

#include "abi/sections.hpp"
#include "dialect/plugin/spaces.hpp"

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

// The function or variable that one of clang's deferred errors says is of the wrong side, unless it is a builtin.
clang::NamedDecl* wrong_side_subject(const clang::PartialDiagnostic& diagnostic) {
  if (diagnostic.getDiagID() != clang::diag::err_ref_bad_target) return nullptr;
  constexpr int subject_argument = 2;
  auto* named = reinterpret_cast<clang::NamedDecl*>(diagnostic.getStorage()->DiagArgumentsVal[subject_argument]);
  const auto* callee = llvm::dyn_cast<clang::FunctionDecl>(named);
  return callee && callee->isImplicit() && callee->getBuiltinID() ? nullptr : named;
}

// A constexpr function or a lambda with no annotation may throw. On the device, doing so stops the kernel.
bool is_harmless_exception(const clang::FunctionDecl& function, const clang::PartialDiagnostic& diagnostic) {
  const auto* annotation = function.getAttr<clang::CUDADeviceAttr>();
  return diagnostic.getDiagID() == clang::diag::err_cuda_device_exceptions && annotation && annotation->isImplicit();
}

class CallCheck {
 public:
  CallCheck(clang::Sema& sema, const UncheckedFunctions& unchecked)
      : sema_(sema), unchecked_(unchecked), device_(sema.getLangOpts().CUDAIsDevice) {}

  void run(llvm::ArrayRef<clang::FunctionDecl*> functions) {
    take_deferred_errors();
    for (clang::FunctionDecl* function : functions) {
      // nvcc ignores the annotation of a defaulted function, and lets a constexpr one be used anywhere.
      if (has_lent_space(*function) && !function->isDefaulted() && !function->isConstexpr()) {
        return_lent_spaces(*function);
        if (!is_available(*function)) absent_.insert(function);
      }
    }
    for (const clang::FunctionDecl* function : functions) {
      if (!function->doesThisDeclarationHaveABody() || function->isDependentContext()) continue;
      if (is_root(*function)) reached_.insert(function);
      if (device_ && !declared_spaces(*function).on_host()) {
        report_deferred_errors(function);
        report_deferred_errors(function->getTemplateInstantiationPattern());
      }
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
          dropping = excuse(*caller, entry);
        }
        if (!dropping) kept.push_back(entry);
      }
      diagnostics = std::move(kept);
    }
  }

  // Whether nvcc lets pass what clang has noted as an error.
  bool excuse(const clang::FunctionDecl& caller, const clang::PartialDiagnosticAt& error) {
    clang::NamedDecl* subject = wrong_side_subject(error.second);
    if (auto* callee = llvm::dyn_cast_or_null<clang::FunctionDecl>(subject)) {
      absent_.insert(callee);
      return true;
    }
    if (auto* variable = llvm::dyn_cast_or_null<clang::VarDecl>(subject);
        variable && declared_spaces(caller).on_host()) {
      // A constant may have been given to the device since.
      if (sema_.CUDA().IdentifyTarget(variable->getMostRecentDecl()) != clang::SemaCUDA::CVT_Host) return true;
      host_variables_[caller.getCanonicalDecl()].emplace_back(variable, error.first);
      mark_absent(*variable);
      return true;
    }
    return is_harmless_exception(caller, error.second);
  }

  // An error in a __device__ function counts whether or not clang can tell that the function is used.
  void report_deferred_errors(const clang::FunctionDecl* function) {
    const auto found = sema_.DeviceDeferredDiags.find(function);
    if (!function || found == sema_.DeviceDeferredDiags.end()) return;
    for (const auto& [location, diagnostic] : std::exchange(found->second, {})) {
      diagnostic.Emit(sema_.Diags.Report(location, diagnostic.getDiagID()));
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
    for (const auto& [variable, location] : host_variables_.lookup(caller.getCanonicalDecl())) {
      sema_.Diags.Report(location, clang::diag::err_diagnose_if_succeeded)
          << "the host variable \"" + variable->getQualifiedNameAsString() + "\" is undefined in device code";
    }
    for (const Call& call : CallFinder::calls_of(caller)) {
      auto& callee = const_cast<clang::FunctionDecl&>(*call.callee->getMostRecentDecl());
      if (!is_available(callee)) {
        // A precompiled function comes without its deferred errors.
        if (!callee.isImplicit()) absent_.insert(&callee);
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
    if (both && annotation->isImplicit() && (!device_ || caller.isConstexpr())) return;
    if (both && !device_ && (pattern || has_lent_space(caller))) return;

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

  // A declaration of a variable gets no section in the module, so its name carries the mark.
  void mark_absent(clang::VarDecl& variable) {
    const std::string name = std::string(sections::wrong_side) + "." + variable.getQualifiedNameAsString();
    for (clang::VarDecl* declaration : variable.redecls()) {
      declaration->dropAttr<clang::AsmLabelAttr>();
      declaration->addAttr(clang::AsmLabelAttr::CreateImplicit(sema_.Context, name));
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
      // It keeps the old body's place, by which warnings about that body are dropped.
      const clang::SourceLocation end = declaration->getEndLoc();
      declaration->setBody(clang::CompoundStmt::Create(context, {}, {}, function.getLocation(), end));
      if (auto* constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(declaration)) {
        constructor->setNumCtorInitializers(0);
      }
    }
  }

  clang::Sema& sema_;
  const UncheckedFunctions& unchecked_;
  const bool device_;
  llvm::SetVector<const clang::FunctionDecl*> reached_;
  llvm::SetVector<clang::FunctionDecl*> absent_;
  // Those that each function of both sides uses, and where.
  llvm::DenseMap<const clang::FunctionDecl*, std::vector<std::pair<const clang::VarDecl*, clang::SourceLocation>>>
      host_variables_;
};

}  // namespace

void check_calls_like_nvcc(clang::Sema& sema, llvm::ArrayRef<clang::FunctionDecl*> functions,
                           const UncheckedFunctions& unchecked) {
  CallCheck(sema, unchecked).run(functions);
}

}  // namespace cuferry::dialect
