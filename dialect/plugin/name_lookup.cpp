#include "dialect/plugin/name_lookup.hpp"

#include <clang/AST/ExprCXX.h>
#include <clang/Sema/ExternalSemaSource.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/TemplateInstCallback.h>

#include "dialect/plugin/declarations.hpp"
#include "dialect/plugin/token_filter.hpp"
#include "dialect/plugin/traversal.hpp"

namespace cuferry::dialect {
namespace {

// Answers for a launched name that the scopes around it do not have.
class UndeclaredKernels : public clang::ExternalSemaSource {
 public:
  UndeclaredKernels(clang::Sema& sema, const TokenFilter& tokens, const Declarations& declarations)
      : sema_(sema), tokens_(tokens), declarations_(declarations) {}

  bool LookupUnqualified(clang::LookupResult& result, clang::Scope*) override {
    if (result.getLookupKind() != clang::Sema::LookupOrdinaryName || !tokens_.is_launched(result.getNameLoc())) {
      return false;
    }
    // The arguments are not parsed yet. If one namespace has all the kernels of this name, it can only be theirs.
    const llvm::ArrayRef<clang::FunctionDecl*> kernels = declarations_.kernels_named(result.getLookupName());
    const auto beside_first = [&](const clang::FunctionDecl* kernel) {
      return kernel->getDeclContext()->getRedeclContext()->Equals(kernels[0]->getDeclContext()->getRedeclContext());
    };
    if (llvm::all_of(kernels, beside_first)) {
      for (clang::FunctionDecl* kernel : kernels) {
        clang::NamedDecl* pattern = kernel->getDescribedFunctionTemplate();
        if (!kernel->isFunctionTemplateSpecialization()) result.addDecl(pattern ? pattern : kernel);
      }
    }
    if (sema_.CurContext->isDependentContext()) {
      const clang::DeclarationName stand_in = &sema_.Context.Idents.get("__cuferry_undeclared_kernel");
      for (clang::NamedDecl* found : sema_.Context.getTranslationUnitDecl()->lookup(stand_in)) result.addDecl(found);
    }
    if (result.empty()) return false;
    result.resolveKind();
    undeclared_.insert(result.getNameLoc());
    return true;
  }

  bool was_undeclared(clang::SourceLocation name) const { return undeclared_.contains(name); }

 private:
  clang::Sema& sema_;
  const TokenFilter& tokens_;
  const Declarations& declarations_;
  llvm::DenseSet<clang::SourceLocation> undeclared_;
};

// Answers for `texture<` and `surface<` where the program has nothing of that name: see cuferry/device/references.h.
class UndeclaredReferences : public clang::ExternalSemaSource {
 public:
  UndeclaredReferences(clang::Sema& sema, TokenFilter& tokens) : sema_(sema), tokens_(tokens) {}

  bool LookupUnqualified(clang::LookupResult& result, clang::Scope*) override {
    const clang::IdentifierInfo* name = result.getLookupName().getAsIdentifierInfo();
    if (!name || (!name->isStr("texture") && !name->isStr("surface"))) return false;
    if (result.getLookupKind() != clang::Sema::LookupOrdinaryName || result.isForRedeclaration()) return false;
    if (tokens_.kind_after(result.getNameLoc()) != clang::tok::less || is_member(result.getNameLoc())) return false;
    const auto* home = sema_.Context.getTranslationUnitDecl()
                           ->lookup(&sema_.Context.Idents.get("__cuferry_references"))
                           .find_first<clang::NamespaceDecl>();
    if (!home) return false;
    for (clang::NamedDecl* found : home->lookup(name)) result.addDecl(found);
    result.resolveKind();
    return !result.empty();
  }

 private:
  // As in `material.texture < count`, where the object's type is not known yet.
  bool is_member(clang::SourceLocation name) const {
    const Position position = *tokens_.position_of(name);
    const clang::tok::TokenKind before = position ? tokens_.seen()[position - 1].kind : clang::tok::unknown;
    return before == clang::tok::period || before == clang::tok::arrow;
  }

  clang::Sema& sema_;
  TokenFilter& tokens_;
};

// Marks a template's launches for argument-dependent lookup, before its first instantiation.
class DependentLaunches : public clang::TemplateInstantiationCallback {
 public:
  explicit DependentLaunches(llvm::IntrusiveRefCntPtr<UndeclaredKernels> kernels) : kernels_(std::move(kernels)) {}

  void atTemplateBegin(const clang::Sema& sema, const clang::Sema::CodeSynthesisContext& step) override {
    if (step.Kind != clang::Sema::CodeSynthesisContext::TemplateInstantiation) return;
    const auto* function = llvm::dyn_cast_or_null<clang::FunctionDecl>(step.Entity);
    const clang::FunctionDecl* pattern = function ? function->getTemplateInstantiationPattern() : nullptr;
    if (!pattern || pattern->isFromASTFile() || !pattern->getBody() || !marked_.insert(pattern).second) return;
    for_each_statement(pattern->getBody(), [&](clang::Stmt& statement) {
      if (auto* launch = llvm::dyn_cast<clang::CUDAKernelCallExpr>(&statement)) mark(sema.Context, *launch);
    });
  }

  void atTemplateEnd(const clang::Sema&, const clang::Sema::CodeSynthesisContext&) override {}
  void initialize(const clang::Sema&) override {}
  void finalize(const clang::Sema&) override {}

 private:
  void mark(clang::ASTContext& context, clang::CUDAKernelCallExpr& launch) const {
    if (llvm::none_of(launch.arguments(), [](const clang::Expr* argument) { return argument->isTypeDependent(); }))
      return;
    clang::UnresolvedSet<4> found;
    clang::DeclarationNameInfo name;
    clang::TemplateArgumentListInfo arguments;
    if (const auto* set = llvm::dyn_cast<clang::UnresolvedLookupExpr>(launch.getCallee());
        set && !set->getQualifier()) {
      name = set->getNameInfo();
      set->copyTemplateArgumentsInto(arguments);
      if (!kernels_->was_undeclared(name.getLoc())) found.append(set->decls_begin(), set->decls_end());
    } else if (auto* single = llvm::dyn_cast<clang::DeclRefExpr>(launch.getCallee());
               single && !single->hasQualifier()) {
      name = single->getNameInfo();
      found.addDecl(single->getFoundDecl());
    } else {
      return;
    }
    // A pointer, a member or a local declaration turns that lookup off.
    const auto is_free_function = [](const clang::NamedDecl* declaration) {
      return declaration->getUnderlyingDecl()->getAsFunction() && !declaration->isCXXClassMember() &&
             !declaration->isLocalExternDecl();
    };
    if (!llvm::all_of(found, is_free_function)) return;
    launch.setCallee(clang::UnresolvedLookupExpr::Create(
        context, nullptr, {}, {}, name, /*RequiresADL=*/true, arguments.getLAngleLoc().isValid() ? &arguments : nullptr,
        found.begin(), found.end(), /*KnownDependent=*/false, /*KnownInstantiationDependent=*/false));
  }

  llvm::IntrusiveRefCntPtr<UndeclaredKernels> kernels_;
  llvm::DenseSet<const clang::FunctionDecl*> marked_;
};

}  // namespace

void look_up_image_references(clang::Sema& sema, TokenFilter& tokens) {
  sema.addExternalSource(llvm::makeIntrusiveRefCnt<UndeclaredReferences>(sema, tokens));
}

void look_up_kernels_like_functions(clang::Sema& sema, const TokenFilter& tokens, const Declarations& declarations) {
  const auto kernels = llvm::makeIntrusiveRefCnt<UndeclaredKernels>(sema, tokens, declarations);
  sema.addExternalSource(kernels);
  sema.TemplateInstCallbacks.push_back(std::make_unique<DependentLaunches>(kernels));
}

}  // namespace cuferry::dialect
