// An attribute's handler is the only hook that runs before a declaration is checked, so every declaration gets one.
// __shared__ is an attribute of ours as well, since clang's refuses forms that nvcc accepts.
#include "dialect/plugin/declarations.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/ParsedAttr.h>
#include <clang/Sema/Sema.h>
#include <llvm/ADT/SetVector.h>

#include <utility>

#include "abi/sections.hpp"
#include "dialect/plugin/asm_operands.hpp"
#include "dialect/plugin/host_uses.hpp"
#include "dialect/plugin/spaces.hpp"
#include "dialect/plugin/traversal.hpp"

namespace cuferry::dialect {
namespace {

constexpr const char* hook_name = "cuferry_declaration";

// clang makes one handler for the whole process, and gives it no way to the compilation's plugin.
Declarations* current = nullptr;

struct DeclarationHook : clang::ParsedAttrInfo {
  DeclarationHook() {
    static constexpr Spelling spelling{clang::ParsedAttr::AS_GNU, hook_name};
    Spellings = spelling;
  }

  AttrHandling handleDeclAttribute(clang::Sema&, clang::Decl* declaration, const clang::ParsedAttr&) const override {
    if (auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration)) current->see_function(*function);
    if (auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration)) current->see_variable(*variable);
    return AttributeApplied;
  }
};

struct SharedAttribute : clang::ParsedAttrInfo {
  SharedAttribute() {
    static constexpr Spelling spelling{clang::ParsedAttr::AS_GNU, "cuferry_shared"};
    Spellings = spelling;
  }

  AttrHandling handleDeclAttribute(clang::Sema&, clang::Decl* declaration,
                                   const clang::ParsedAttr& attribute) const override {
    // nvcc ignores it on a member, a parameter or a type.
    auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
    if (variable && !llvm::isa<clang::ParmVarDecl>(variable)) current->make_shared(*variable, attribute.getRange());
    return AttributeApplied;
  }
};

const clang::ParsedAttrInfoRegistry::Add<DeclarationHook> hook_registration(hook_name, "");
const clang::ParsedAttrInfoRegistry::Add<SharedAttribute> shared_registration("cuferry_shared", "");

// Stands in for __shared__ until `finish`. Both sides may name such a variable, and clang lets it have a constructor.
using SharedObjectMark = clang::HIPManagedAttr;

bool has_written_initializer(const clang::VarDecl& variable) {
  if (!variable.hasInit()) return false;
  const auto* construction = llvm::dyn_cast<clang::CXXConstructExpr>(variable.getInit()->IgnoreImplicit());
  return !construction || construction->getParenOrBraceRange().isValid() ||
         variable.getInitStyle() == clang::VarDecl::CInit;
}

// Under NVRTC's -default-device.
bool defaults_to_device(const clang::Sema& sema, const clang::Decl& declaration) {
  return sema.PP.isMacroDefined("__CUFERRY_DEFAULT_DEVICE__") && !is_in_prelude(declaration);
}

void give_to_device(clang::FunctionDecl& function) {
  const Spaces spaces = declared_spaces(function);
  const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
  if (spaces.host || spaces.on_device() || (method && method->getParent()->isLambda())) return;
  if (!llvm::isa<clang::CXXDeductionGuideDecl>(function)) set_spaces(function, {.device = true});
}

// clang gives the device a constant by itself.
void give_to_device(clang::VarDecl& variable) {
  const bool has_space = variable.hasAttr<clang::CUDADeviceAttr>() || variable.hasAttr<clang::CUDAConstantAttr>() ||
                         variable.hasAttr<clang::CUDASharedAttr>();
  if (has_space || !variable.isFileVarDecl() || variable.isConstexpr() || variable.getType().isConstQualified()) return;
  variable.addAttr(clang::CUDADeviceAttr::Create(variable.getASTContext(), variable.getLocation()));
}

}  // namespace

Declarations::Declarations(clang::Sema& sema, TokenFilter& tokens)
    : sema_(sema),
      tokens_(tokens),
      redeclarations_(sema, tokens),
      prelude_names_(sema.Context, sema.PP),
      factory_(std::make_unique<clang::AttributeFactory>()),
      pool_(std::make_unique<clang::AttributePool>(*factory_)) {
  current = this;
  clang::IdentifierInfo& name = sema.Context.Idents.get(hook_name);
  clang::ParsedAttr* hook = pool_->create(&name, {}, {}, nullptr, 0, clang::ParsedAttr::Form::GNU());
  const clang::Sema::PragmaAttributeEntry entry{
      {}, hook, {clang::attr::SubjectMatchRule_function, clang::attr::SubjectMatchRule_variable}, /*IsUsed=*/true};
  sema.PragmaAttributeStack.push_back({{}, &name, {entry}});
  sema.Diags.setSeverity(clang::diag::err_pragma_attribute_no_pop_eof, clang::diag::Severity::Ignored, {});
  tokens.watch_identifiers([this](const clang::Token& token) { prelude_names_.see_identifier(token); });
}

Declarations::~Declarations() {
  if (current == this) current = nullptr;
}

void Declarations::see_function(clang::FunctionDecl& function) {
  const clang::SourceLocation name = function.getLocation();
  by_name_[name] = &function;
  if (std::exchange(next_is_unchecked_, false)) unchecked_.insert(name);
  const bool may_befriend_kernel = function.getFriendObjectKind() && kernels_.contains(function.getDeclName());
  if (defaults_to_device(sema_, function) && !may_befriend_kernel) give_to_device(function);
  redeclarations_.merge_spaces(function, tokens_.is_visible_on_both_sides(name));
  if (function.hasAttr<clang::CUDAGlobalAttr>()) kernels_[function.getDeclName()].push_back(&function);
  const clang::LangOptions& language = sema_.getLangOpts();
  if (language.CUDAIsDevice && language.GPURelocatableDeviceCode && function.hasAttr<clang::CUDAGlobalAttr>()) {
    function.addAttr(clang::SectionAttr::CreateImplicit(sema_.Context, llvm::StringRef(sections::kernel)));
  }
}

llvm::ArrayRef<clang::FunctionDecl*> Declarations::kernels_named(clang::DeclarationName name) const {
  const auto found = kernels_.find(name);
  return found == kernels_.end() ? llvm::ArrayRef<clang::FunctionDecl*>() : found->second;
}

void Declarations::see_variable(clang::VarDecl& variable) {
  if (variable.isLocalVarDecl()) by_name_[variable.getLocation()] = &variable;
  if (defaults_to_device(sema_, variable)) give_to_device(variable);
  if (variable.hasAttr<SharedObjectMark>()) variable.dropAttr<clang::CUDADeviceAttr>();
}

void Declarations::make_shared(clang::VarDecl& variable, clang::SourceRange keyword) {
  const clang::FunctionDecl* function = sema_.getCurFunctionDecl(/*AllowLambda=*/true);
  if (function && variable.hasLocalStorage() && !declared_spaces(*function).on_device() && !function->isConstexpr()) {
    sema_.Diag(keyword.getBegin(), clang::diag::err_cuda_host_shared) << clang::CUDAFunctionTarget::Host;
  }
  if (variable.hasLocalStorage()) variable.setStorageClass(clang::SC_Static);
  const clang::Type* element = variable.getType()->getBaseElementTypeUnsafe();
  const bool may_have_constructor = element->isRecordType() || element->isDependentType();
  if (may_have_constructor && !variable.hasExternalStorage()) {
    variable.addAttr(SharedObjectMark::Create(sema_.Context, keyword));
  } else {
    variable.addAttr(clang::CUDASharedAttr::Create(sema_.Context, keyword));
  }
}

void Declarations::finish_shared_object(clang::VarDecl& variable) {
  if (has_written_initializer(variable)) sema_.Diag(variable.getLocation(), clang::diag::err_shared_var_init);
  // Code generation runs no constructor and no destructor for a __shared__ variable, and neither does nvcc.
  variable.dropAttr<SharedObjectMark>();
  variable.addAttr(clang::CUDASharedAttr::Create(sema_.Context, variable.getLocation()));
}

bool Declarations::may_skip_body(const clang::FunctionDecl& function) {
  // An empty constructor or destructor decides which variables are valid, and a virtual function where the table is.
  const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
  if (method && (method->isVirtual() || llvm::isa<clang::CXXConstructorDecl, clang::CXXDestructorDecl>(method)))
    return false;
  if (function.getParentFunctionOrMethod()) return false;
  const Spaces spaces = declared_spaces(function);
  return !spaces.on_host() && !(spaces.global && function.getFriendObjectKind()) && tokens_.note_skipped_body();
}

// A kernel needs some body to get the stub that launches it.
void Declarations::finish_skipped_body(clang::FunctionDecl& function) {
  const Spaces spaces = declared_spaces(*function.getMostRecentDecl());
  misses_a_body_ |= spaces.on_host();
  if (!spaces.global || function.isDependentContext()) return;
  function.setHasSkippedBody(false);
  function.setBody(clang::CompoundStmt::Create(sema_.Context, {}, {}, function.getEndLoc(), function.getEndLoc()));
}

void Declarations::finish() {
  llvm::SetVector<clang::FunctionDecl*> functions;
  const auto collect = [&](clang::Decl& declaration) {
    if (auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration)) functions.insert(function);
    auto* variable = llvm::dyn_cast<clang::VarDecl>(&declaration);
    if (variable && variable->hasAttr<SharedObjectMark>() && !variable->isTemplated()) finish_shared_object(*variable);
  };
  // A conversion can instantiate more functions, with asm statements of their own.
  for (bool changed = true; std::exchange(changed, false); sema_.PerformPendingInstantiations()) {
    for_each_declaration(sema_.Context, collect);
    for (clang::FunctionDecl* function : functions) {
      if (function->doesThisDeclarationHaveABody() && !function->isDependentContext() &&
          sema_.getLangOpts().CUDAIsDevice && declared_spaces(*function).on_device()) {
        changed |= convert_asm_operands(sema_, *function);
      }
    }
  }
  for (clang::Decl* declaration : prelude_names_.lent()) for_each_declaration(*declaration, collect);
  for (clang::FunctionDecl* function : functions) {
    if (function->hasSkippedBody()) finish_skipped_body(*function);
  }
  check_calls_like_nvcc(sema_, functions.getArrayRef(), unchecked_);
  forget_uses_by_lent_hosts(sema_.Context);
}

}  // namespace cuferry::dialect
