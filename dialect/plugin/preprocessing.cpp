// Lays rewritten text over the files that the preprocessor reads, and teaches it nvcc's pragmas.
#include "dialect/plugin/preprocessing.hpp"

#include <clang/Lex/PPCallbacks.h>
#include <clang/Lex/Pragma.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/StringExtras.h>

#include "dialect/rewrite/rewrite.hpp"
#include "dialect/rewrite/rules.hpp"

namespace cuferry::dialect {
namespace {

bool overlay(clang::SourceManager& sources, clang::FileEntryRef file) {
  const std::optional<llvm::MemoryBufferRef> buffer = sources.getMemoryBufferForFileOrNone(file);
  const std::optional<std::string> text = buffer ? rewrite_source(buffer->getBuffer()) : std::nullopt;
  if (text) sources.overrideFileContents(file, llvm::MemoryBuffer::getMemBufferCopy(*text, file.getName()));
  return text.has_value();
}

class HeaderRewriter : public clang::PPCallbacks {
 public:
  explicit HeaderRewriter(clang::SourceManager& sources) : sources_(sources) {
    clang::OptionalFileEntryRef main = sources.getFileEntryRefForID(sources.getMainFileID());
    if (!main) return;
    seen_.insert(*main);
    // The main file already has its range of locations, which longer text would not fit.
    if (overlay(sources, *main)) sources.setMainFileID(sources.createFileID(*main, {}, clang::SrcMgr::C_User));
  }

  void InclusionDirective(clang::SourceLocation, const clang::Token&, llvm::StringRef, bool, clang::CharSourceRange,
                          clang::OptionalFileEntryRef file, llvm::StringRef, llvm::StringRef, const clang::Module*,
                          bool, clang::SrcMgr::CharacteristicKind) override {
    if (file && seen_.insert(*file).second) overlay(sources_, *file);
  }

 private:
  clang::SourceManager& sources_;
  llvm::DenseSet<const clang::FileEntry*> seen_;
};

void change_diagnostics(clang::DiagnosticsEngine& engine, llvm::StringRef name,
                        llvm::ArrayRef<llvm::StringRef> arguments, clang::SourceLocation from) {
  const std::optional<DiagnosticChange> change = read_diagnostic_pragma(name, arguments);
  if (!change) return;
  if (change->action == "push") engine.pushMappings(from);
  if (change->action == "pop") engine.popMappings(from);
  using clang::diag::Severity;
  const Severity severity = change->action == "ignored" ? Severity::Ignored
                            : change->action == "error" ? Severity::Error
                                                        : Severity::Warning;
  for (const llvm::StringRef group : change->groups) {
    engine.setSeverityForGroup(clang::diag::Flavor::WarningOrError, group, severity, from);
  }
}

class DiagnosticPragma : public clang::PragmaHandler {
 public:
  using PragmaHandler::PragmaHandler;

  void HandlePragma(clang::Preprocessor& preprocessor, clang::PragmaIntroducer introducer, clang::Token&) override {
    std::vector<std::string> words;
    clang::Token token;
    for (preprocessor.Lex(token); token.isNot(clang::tok::eod); preprocessor.Lex(token)) {
      words.push_back(preprocessor.getSpelling(token));
    }
    const std::vector<llvm::StringRef> arguments(words.begin(), words.end());
    change_diagnostics(preprocessor.getDiagnostics(), getName(), arguments, introducer.Loc);
  }
};

class CallbackPragma : public clang::PragmaHandler {
 public:
  CallbackPragma(llvm::StringRef name, std::function<void()> callback)
      : PragmaHandler(name), callback_(std::move(callback)) {}

  void HandlePragma(clang::Preprocessor&, clang::PragmaIntroducer, clang::Token&) override { callback_(); }

 private:
  std::function<void()> callback_;
};

}  // namespace

void rewrite_files(clang::Preprocessor& preprocessor) {
  preprocessor.addPPCallbacks(std::make_unique<HeaderRewriter>(preprocessor.getSourceManager()));
}

void apply_diagnostic_option(clang::DiagnosticsEngine& engine, llvm::StringRef option) {
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(option.ltrim('-'), words, "=, ");
  if (!words.empty()) change_diagnostics(engine, words[0], llvm::ArrayRef(words).drop_front(), {});
}

void add_pragma_handlers(clang::Preprocessor& preprocessor, const std::function<void()>& disable_call_check) {
  for (const char* name : {"nv_diagnostic", "nv_diag_suppress", "nv_diag_warning", "nv_diag_error", "nv_diag_default",
                           "diag_suppress", "diag_warning", "diag_error", "diag_default"}) {
    preprocessor.AddPragmaHandler(new DiagnosticPragma(name));
  }
  for (const char* name : {"nv_exec_check_disable", "hd_warning_disable"}) {
    preprocessor.AddPragmaHandler(new CallbackPragma(name, disable_call_check));
  }
}

}  // namespace cuferry::dialect
