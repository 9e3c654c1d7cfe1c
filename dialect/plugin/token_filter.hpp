// Sits between the preprocessor and the parser, to mend what only shows once macros are expanded.
#pragma once

#include <clang/Basic/LangOptions.h>
#include <clang/Lex/Token.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "dialect/plugin/repairs.hpp"
#include "dialect/rewrite/tokens.hpp"

namespace clang {
class Preprocessor;
}

namespace cuferry::dialect {

class TokenFilter {
 public:
  struct Seen {
    clang::SourceLocation location;
    clang::tok::TokenKind kind;
    const clang::IdentifierInfo* identifier;
  };

  TokenFilter(clang::Preprocessor& preprocessor, clang::LangOptions& language, const Repairs& repairs);

  // Every token so far, by position.
  const std::vector<Seen>& seen() const { return seen_; }
  // A token that a repair inserted, or one inside a loop pragma, has the position of the token that it goes with.
  std::optional<Position> position_of(clang::SourceLocation location);
  // The position after which text must go to precede the token at `location`.
  std::optional<Position> position_before(clang::SourceLocation location);
  // The kind of the token that follows the one at `location`, if the parser has got that far.
  clang::tok::TokenKind kind_after(clang::SourceLocation location);
  bool is_visible_on_both_sides(clang::SourceLocation name) const { return both_sides_.contains(name); }
  bool is_launched(clang::SourceLocation name) const { return launched_.contains(name); }
  // Notes that the parser skips the body that the latest token opens. False if that token opens none.
  bool note_skipped_body();
  bool is_named_in_skipped_body(const clang::IdentifierInfo* name);
  // `watcher` sees each identifier before the parser does.
  void watch_identifiers(std::function<void(const clang::Token&)> watcher) { identifier_watcher_ = std::move(watcher); }

 private:
  using Rule = void(Tokens, Edits&);

  void watch(clang::Token& token);
  void apply_repairs(const clang::Token& token, Position position);
  void check_loop_hint(clang::Token& hint, Position position);
  void rewrite_ahead(const clang::Token& first, llvm::ArrayRef<Rule*> rules);
  std::vector<clang::Token> apply_rule(const std::vector<clang::Token>& tokens, Rule& rule);
  std::vector<clang::Token> tokenize(llvm::StringRef text, clang::SourceLocation where);
  void enter(llvm::ArrayRef<clang::Token> tokens);

  clang::Preprocessor& preprocessor_;
  clang::LangOptions& language_;
  const Repairs& repairs_;
  const bool repairing_;
  std::map<Position, std::string> text_after_;
  std::optional<Position> late_declarator_end_;
  llvm::DenseSet<clang::SourceLocation> both_sides_;
  llvm::DenseSet<clang::SourceLocation> launched_;
  std::function<void(const clang::Token&)> identifier_watcher_;
  std::vector<Seen> seen_;
  // Filled from `seen_` only when an error asks for a position.
  llvm::DenseMap<clang::SourceLocation, Position> positions_;
  Position indexed_ = 0;
  // The bodies become names only when a warning asks.
  std::vector<Position> skipped_bodies_;
  llvm::DenseSet<const clang::IdentifierInfo*> skipped_names_;
};

}  // namespace cuferry::dialect
