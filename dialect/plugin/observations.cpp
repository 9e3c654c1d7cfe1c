#include "dialect/plugin/observations.hpp"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/HeaderSearchOptions.h>
#include <clang/Lex/PPCallbacks.h>
#include <clang/Lex/Preprocessor.h>

#include <fstream>
#include <set>

namespace cuferry::dialect {
namespace {

class Observer : public clang::PPCallbacks {
 public:
  explicit Observer(clang::CompilerInstance& compiler) : compiler_(compiler) {}

  void InclusionDirective(clang::SourceLocation, const clang::Token&, llvm::StringRef name, bool is_angled,
                          clang::CharSourceRange, clang::OptionalFileEntryRef file, llvm::StringRef, llvm::StringRef,
                          const clang::Module*, bool, clang::SrcMgr::CharacteristicKind) override {
    looked_for(name, is_angled, file);
  }

  void HasInclude(clang::SourceLocation, llvm::StringRef name, bool is_angled, clang::OptionalFileEntryRef file,
                  clang::SrcMgr::CharacteristicKind) override {
    looked_for(name, is_angled, file);
  }

  void MacroExpands(const clang::Token& name, const clang::MacroDefinition&, clang::SourceRange,
                    const clang::MacroArgs*) override {
    for (const llvm::StringRef changing : {"__DATE__", "__TIME__", "__TIMESTAMP__", "__has_embed"}) {
      if (name.getIdentifierInfo()->getName() == changing) records_.insert("U");
    }
  }

  void EmbedDirective(clang::SourceLocation, llvm::StringRef, bool, clang::OptionalFileEntryRef,
                      const clang::LexEmbedParametersResult&) override {
    records_.insert("U");
  }

  void EndOfMainFile() override {
    for (const std::string& plugin : compiler_.getFrontendOpts().Plugins) records_.insert("F" + plugin);
    for (const auto& entry : compiler_.getHeaderSearchOpts().UserEntries) records_.insert("D" + entry.Path);
    // The table has every name that could have been a macro, also those made by pasting.
    for (const auto& entry : compiler_.getPreprocessor().getIdentifierTable()) {
      if (!entry.getKey().starts_with("_")) records_.insert("W" + entry.getKey().str());
    }
    std::ofstream file(compiler_.getFrontendOpts().OutputFile + ".observed", std::ios::binary);
    for (const std::string& record : records_) file << record << '\0';
    if (!file.flush()) compiler_.getDiagnostics().Report(clang::diag::err_cannot_open_file) << "observations" << "";
  }

 private:
  void looked_for(llvm::StringRef name, bool is_angled, clang::OptionalFileEntryRef file) {
    records_.insert((name.starts_with("/") ? "P" : "H") + name.str());
    const clang::PreprocessorLexer* lexer = compiler_.getPreprocessor().getCurrentFileLexer();
    if (const auto includer = lexer && !is_angled ? lexer->getFileEntry() : std::nullopt) {
      records_.insert(("P" + includer->getDir().getName() + "/" + name).str());
    }
    if (file) records_.insert("F" + file->getName().str());
  }

  clang::CompilerInstance& compiler_;
  std::set<std::string> records_;
};

}  // namespace

void record_observations(clang::CompilerInstance& compiler) {
  compiler.getPreprocessor().addPPCallbacks(std::make_unique<Observer>(compiler));
}

}  // namespace cuferry::dialect
