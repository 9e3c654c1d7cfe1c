// An external source is the one place where clang asks whether a function is emitted, and says when parsing is over.
#include "dialect/plugin/deferral.hpp"

#include <clang/AST/Attr.h>
#include <clang/Sema/MultiplexExternalSemaSource.h>
#include <clang/Sema/Sema.h>

#include <utility>

namespace cuferry::dialect {
namespace {

class EndOfParsing : public clang::ExternalSemaSource {
 public:
  explicit EndOfParsing(std::function<void()> callback) : callback_(std::move(callback)) {}

  void ReadDeclsToCheckForDeferredDiags(llvm::SmallSetVector<clang::Decl*, 4>&) override {
    if (!std::exchange(is_past_, true)) callback_();
  }

  bool is_past() const { return is_past_; }

 private:
  std::function<void()> callback_;
  bool is_past_ = false;
};

// It stands before the reader of a precompiled prelude, if there is one.
class DoubtfulEmission : public clang::MultiplexExternalSemaSource {
 public:
  DoubtfulEmission(clang::ASTContext& context, llvm::IntrusiveRefCntPtr<EndOfParsing> end)
      : MultiplexExternalSemaSource(reader_of(context), llvm::makeIntrusiveRefCnt<ExternalSemaSource>()),
        end_(std::move(end)) {}

  // clang asks a source for more redeclarations only if it has loaded something.
  void install(clang::ASTContext& context) {
    context.setExternalSource(this);
    incrementGeneration(context);
  }

  // In a function that is sure to be emitted, clang fails at a wrong-side call. In any other it only takes a note.
  ExtKind hasExternalDefinitions(const clang::Decl* declaration) override {
    const bool in_doubt = !end_->is_past() && llvm::isa<clang::FunctionDecl>(declaration) &&
                          declaration->hasAttr<clang::CUDADeviceAttr>();
    return in_doubt ? EK_Always : MultiplexExternalSemaSource::hasExternalDefinitions(declaration);
  }

 private:
  static llvm::IntrusiveRefCntPtr<ExternalSemaSource> reader_of(const clang::ASTContext& context) {
    if (auto* reader = llvm::dyn_cast_or_null<ExternalSemaSource>(context.getExternalSource())) return reader;
    return llvm::makeIntrusiveRefCnt<ExternalSemaSource>();
  }

  llvm::IntrusiveRefCntPtr<EndOfParsing> end_;
};

}  // namespace

void defer_errors_about_sides(clang::Sema& sema, std::function<void()> when_parsed) {
  const auto end = llvm::makeIntrusiveRefCnt<EndOfParsing>(std::move(when_parsed));
  llvm::makeIntrusiveRefCnt<DoubtfulEmission>(sema.Context, end)->install(sema.Context);
  sema.addExternalSource(end);
}

}  // namespace cuferry::dialect
