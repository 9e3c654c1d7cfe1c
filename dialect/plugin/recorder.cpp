// Decides which warnings a user sees: those that nvcc or g++ could have given, once, from the side they concern.
#include "dialect/plugin/recorder.hpp"

#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Sema/Sema.h>

#include <array>

#include "dialect/plugin/spaces.hpp"
#include "dialect/plugin/token_filter.hpp"
#include "dialect/plugin/traversal.hpp"

namespace cuferry::dialect {
namespace {

// Enough errors for an attempt to find all its repairs. The user's limit is applied to what is shown.
constexpr unsigned recorded_error_limit = 1000;

// The groups in which clang warns about no more than nvcc or g++ does. -Wall and -Wextra enable many others.
constexpr std::array shared_groups = {
    "#pragma-messages",
    "#warnings",
    "comment",
    "deprecated-declarations",
    "division-by-zero",
    "float-equal",
    "format",
    "format-extra-args",
    "format-insufficient-args",
    "macro-redefined",
    "non-pod-varargs",
    "non-virtual-dtor",
    "old-style-cast",
    "reorder-ctor",
    "return-stack-address",
    "return-type",
    "shadow",
    "shift-count-negative",
    "shift-count-overflow",
    "sign-compare",
    "sign-conversion",
    "switch",
    "undef",
    "unused-function",
    "unused-label",
    "unused-parameter",
    "unused-result",
    "unused-variable",
    "user-defined-warnings",
};

// The declaration that a warning is about, or else the function that it is in.
const clang::Decl* subject_of(const clang::Diagnostic& diagnostic, const clang::FunctionDecl* function) {
  if (function || diagnostic.getNumArgs() == 0) return function;
  for (unsigned i = 0; i < diagnostic.getNumArgs(); ++i) {
    if (diagnostic.getArgKind(i) == clang::DiagnosticsEngine::ak_nameddecl) {
      return reinterpret_cast<const clang::NamedDecl*>(diagnostic.getRawArg(i));
    }
  }
  return nullptr;
}

}  // namespace

Recorder::Recorder(clang::Sema& sema, TokenFilter& tokens)
    : sema_(sema), tokens_(tokens), original_(sema.Diags.getClient()), owned_original_(sema.Diags.takeClient()) {
  sema.Diags.setClient(this, /*ShouldOwnClient=*/false);
  sema.Diags.setErrorLimit(recorded_error_limit);
}

bool Recorder::is_wanted_warning(const clang::Diagnostic& diagnostic) const {
  // g++ would heed the attribute, so the user must hear that clang does not.
  if (diagnostic.getID() == clang::diag::warn_unsupported_target_attribute) return !sema_.getLangOpts().CUDAIsDevice;
  const llvm::StringRef group = sema_.Diags.getDiagnosticIDs()->getWarningOptionForDiag(diagnostic.getID());
  if (!llvm::is_contained(shared_groups, group)) return false;
  if (diagnostic.getID() == clang::diag::warn_diagnose_if_succeeded) return true;
  const clang::Decl* subject = subject_of(diagnostic, sema_.getCurFunctionDecl(/*AllowLambda=*/true));
  const bool device_pass = sema_.getLangOpts().CUDAIsDevice;
  if (!subject) return true;
  const auto* function = llvm::dyn_cast<clang::FunctionDecl>(subject);
  if (group == "unused-function" && function && function->isInlined()) return false;
  if ((group == "unused-function" || group == "unused-variable") && !device_pass && may_be_used_by_device(diagnostic))
    return false;
  const Spaces spaces = declared_spaces(*subject);
  return device_pass ? spaces.on_device() : spaces.on_host();
}

// The host pass does not parse the bodies of device functions, and so does not see what they use.
bool Recorder::may_be_used_by_device(const clang::Diagnostic& diagnostic) const {
  const auto* unused = llvm::cast_or_null<clang::NamedDecl>(subject_of(diagnostic, nullptr));
  if (!unused || unused->getParentFunctionOrMethod()) return false;
  if (const clang::IdentifierInfo* name = unused->getIdentifier()) return tokens_.is_named_in_skipped_body(name);
  return declared_spaces(*unused).on_device();
}

void Recorder::HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& diagnostic) {
  if (level == clang::DiagnosticsEngine::Note) {
    if (!dropping_notes_) recorded_.back().notes.emplace_back(level, diagnostic);
    return;
  }
  const bool is_warning = sema_.Diags.getDiagnosticIDs()->isWarningOrExtension(diagnostic.getID());
  dropping_notes_ = is_warning && !is_wanted_warning(diagnostic);
  if (dropping_notes_) return;
  recorded_.push_back({{level, diagnostic},
                       {},
                       sema_.getCurFunctionDecl(/*AllowLambda=*/false),
                       sema_.inTemplateInstantiation(),
                       !is_warning && level >= clang::DiagnosticsEngine::Error});
}

// Some warnings come only after their function has ended. Those in device code, g++ would never see.
void Recorder::drop_late_device_warnings() {
  const auto is_late = [](const RecordedDiagnostic& entry) {
    return !entry.is_hard_error && entry.diagnostic.getLocation().isValid();
  };
  if (sema_.getLangOpts().CUDAIsDevice || llvm::none_of(recorded_, is_late)) return;
  const clang::SourceManager& sources = sema_.SourceMgr;
  for_each_declaration(sema_.Context, [&](const clang::Decl& declaration) {
    if (!llvm::isa<clang::FunctionDecl>(declaration) || declared_spaces(declaration).on_host()) return;
    const clang::CharSourceRange range = sources.getExpansionRange(declaration.getSourceRange());
    if (range.isInvalid() || sources.isInSystemHeader(range.getBegin())) return;
    llvm::erase_if(recorded_, [&](const RecordedDiagnostic& entry) {
      return is_late(entry) && sources.isPointWithin(sources.getExpansionLoc(entry.diagnostic.getLocation()),
                                                     range.getBegin(), range.getEnd());
    });
  });
}

void Recorder::replay() {
  drop_late_device_warnings();
  clang::DiagnosticsEngine& engine = sema_.Diags;
  const bool owned = owned_original_ != nullptr;
  engine.setClient(owned ? owned_original_.release() : original_, owned);
  const unsigned limit = engine.getDiagnosticOptions().ErrorLimit;
  unsigned errors = 0;
  for (const RecordedDiagnostic& entry : recorded_) {
    if (entry.diagnostic.getLevel() >= clang::DiagnosticsEngine::Error && ++errors > limit && limit > 0) break;
    engine.Report(entry.diagnostic);
    for (const clang::StoredDiagnostic& note : entry.notes) engine.Report(note);
  }
  // The engine has counted the dropped warnings that -Werror made errors, and would generate no code.
  if (errors == 0) engine.Reset(/*soft=*/true);
  engine.setErrorLimit(limit);
}

}  // namespace cuferry::dialect
