// Holds an attempt's diagnostics back until it is known to be the last, and drops the warnings that nvcc lacks.
#pragma once

#include <clang/Basic/Diagnostic.h>

#include <memory>
#include <vector>

namespace clang {
class FunctionDecl;
class Sema;
}  // namespace clang

namespace cuferry::dialect {

class TokenFilter;

struct RecordedDiagnostic {
  clang::StoredDiagnostic diagnostic;
  std::vector<clang::StoredDiagnostic> notes;
  // The function that was being parsed or instantiated, if any.
  const clang::FunctionDecl* function;
  bool in_instantiation;
  // An error by itself, not through -Werror.
  bool is_hard_error;
};

class Recorder : public clang::DiagnosticConsumer {
 public:
  // Takes the place of the engine's consumer.
  Recorder(clang::Sema& sema, TokenFilter& tokens);

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& diagnostic) override;

  const std::vector<RecordedDiagnostic>& recorded() const { return recorded_; }
  // Puts the engine's consumer back, and shows it what was recorded.
  void replay();

 private:
  bool is_wanted_warning(const clang::Diagnostic& diagnostic) const;
  bool may_be_used_by_device(const clang::Diagnostic& diagnostic) const;
  void drop_late_device_warnings();

  clang::Sema& sema_;
  TokenFilter& tokens_;
  clang::DiagnosticConsumer* original_;
  std::unique_ptr<clang::DiagnosticConsumer> owned_original_;
  std::vector<RecordedDiagnostic> recorded_;
  bool dropping_notes_ = true;
};

}  // namespace cuferry::dialect
