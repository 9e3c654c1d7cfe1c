// The prelude has a host and a device version of much of the C library, which clang must go on telling apart. A name
// with functions of one side only, such as `atomicAdd` or `declval`, has no such twins. Going by the names that the
// program spells leaves the rest of a precompiled prelude unloaded.
#include "dialect/plugin/prelude_names.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Lex/Preprocessor.h>

#include <utility>

#include "dialect/plugin/spaces.hpp"
#include "dialect/plugin/traversal.hpp"

namespace cuferry::dialect {
namespace {

llvm::SmallVector<clang::NamedDecl*> prelude_functions_named(clang::ASTContext& context, clang::DeclarationName name) {
  const clang::DeclContext* global = context.getTranslationUnitDecl();
  const clang::DeclContext* standard = global->lookup(&context.Idents.get("std")).find_first<clang::NamespaceDecl>();
  llvm::SmallVector<clang::NamedDecl*> found;
  for (const clang::DeclContext* scope : {global, standard}) {
    if (!scope) continue;
    for (clang::NamedDecl* declaration : scope->lookup(name)) {
      clang::NamedDecl* target = declaration->getUnderlyingDecl();
      if (target->getAsFunction() && !target->isImplicit() && is_in_prelude(*target)) found.push_back(target);
    }
  }
  return found;
}

}  // namespace

// To place a token is costly, and the answer changes only with the file.
bool PreludeNames::is_past_prelude(const clang::Token& token) {
  if (is_past_prelude_) return true;
  const clang::PreprocessorLexer* lexer = preprocessor_.getCurrentFileLexer();
  if (lexer && std::exchange(file_, lexer->getFileID()) == lexer->getFileID()) return false;
  return is_past_prelude_ = !is_in_prelude(context_.getSourceManager(), token.getLocation());
}

void PreludeNames::see_identifier(const clang::Token& token) {
  if (!is_past_prelude(token) || !seen_.insert(token.getIdentifierInfo()).second) return;
  const llvm::SmallVector<clang::NamedDecl*> named = prelude_functions_named(context_, token.getIdentifierInfo());
  bool some_lack_host = false;
  bool some_lack_device = false;
  for (const clang::NamedDecl* declaration : named) {
    const Spaces spaces = declared_spaces(*declaration->getAsFunction());
    some_lack_host |= !spaces.on_host();
    some_lack_device |= !spaces.on_device();
  }
  if (some_lack_host == some_lack_device) return;
  for (clang::NamedDecl* function : named) {
    for (clang::Decl* declaration : function->redecls()) {
      lent_.push_back(declaration);
      for_each_declaration(*declaration, [&](clang::Decl& part) {
        auto* instance = llvm::dyn_cast<clang::FunctionDecl>(&part);
        if (instance && instance->getDeclName() == function->getDeclName()) lend_missing_space(*instance);
      });
    }
  }
}

}  // namespace cuferry::dialect
