// Runs the rewrite rules on expanded launches and asm statements, and applies the repairs that change tokens.
#include "dialect/plugin/token_filter.hpp"

#include <clang/Lex/Preprocessor.h>

#include <algorithm>
#include <utility>

#include "dialect/rewrite/rules.hpp"

namespace cuferry::dialect {
namespace {

namespace tok = clang::tok;

const clang::PragmaLoopHintInfo& hint_of(const clang::Token& token) {
  return *static_cast<const clang::PragmaLoopHintInfo*>(token.getAnnotationValue());
}

bool is_unroll(const clang::Token& token) {
  return token.is(tok::annot_pragma_loop_hint) &&
         hint_of(token).PragmaName.getIdentifierInfo()->getName().ends_with("unroll");
}

bool may_start_loop(const clang::Token& token) {
  return token.isOneOf(tok::kw_for, tok::kw_while, tok::kw_do, tok::l_square, tok::annot_pragma_loop_hint);
}

}  // namespace

TokenFilter::TokenFilter(clang::Preprocessor& preprocessor, clang::LangOptions& language, const Repairs& repairs)
    : preprocessor_(preprocessor), language_(language), repairs_(repairs), repairing_(repairs != Repairs()) {
  for (const Insertion& insertion : repairs.insertions) {
    text_after_[insertion.open_after] += " " + insertion.open;
    if (!insertion.close.empty()) text_after_[insertion.close_after].insert(0, insertion.close);
  }
  // The watcher is handed the parser's own token, so it can replace it.
  preprocessor.setTokenWatcher([this](const clang::Token& token) { watch(const_cast<clang::Token&>(token)); });
}

std::optional<Position> TokenFilter::position_of(clang::SourceLocation location) {
  for (; indexed_ < seen_.size(); ++indexed_) positions_.try_emplace(seen_[indexed_].location, indexed_);
  const auto found = positions_.find(location);
  return found == positions_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Position> TokenFilter::position_before(clang::SourceLocation location) {
  const std::optional<Position> position = position_of(location);
  return position && seen_[*position].location == location ? *position - 1 : position;
}

tok::TokenKind TokenFilter::kind_after(clang::SourceLocation location) {
  // The token is nearly always one of the latest, and an index of all is costly.
  const auto latest = llvm::ArrayRef(seen_).take_back(4096);
  for (size_t after = latest.size(); after > 0; --after) {
    if (latest[after - 1].location == location) return after < latest.size() ? latest[after].kind : tok::unknown;
  }
  const std::optional<Position> position = position_of(location);
  return position && *position + 1 < seen_.size() ? seen_[*position + 1].kind : tok::unknown;
}

bool TokenFilter::note_skipped_body() {
  if (seen_.empty() || seen_.back().kind != tok::l_brace) return false;
  skipped_bodies_.push_back(seen_.size() - 1);
  return true;
}

bool TokenFilter::is_named_in_skipped_body(const clang::IdentifierInfo* name) {
  for (const Position open : std::exchange(skipped_bodies_, {})) {
    int depth = 1;
    for (Position at = open + 1; at < seen_.size() && depth > 0; ++at) {
      depth += nesting_change(seen_[at].kind);
      if (seen_[at].identifier) skipped_names_.insert(seen_[at].identifier);
    }
  }
  return skipped_names_.contains(name);
}

void TokenFilter::watch(clang::Token& token) {
  const Position position = seen_.size();
  seen_.push_back(
      {token.getLocation(), token.getKind(), token.is(tok::identifier) ? token.getIdentifierInfo() : nullptr});
  if (token.is(tok::identifier) && identifier_watcher_) identifier_watcher_(token);
  if (token.is(tok::lesslessless) && position > 0) launched_.insert(seen_[position - 1].location);
  if (repairing_) {
    if (repairs_.dropped_tokens.contains(position)) return preprocessor_.Lex(token);
    apply_repairs(token, position);
  }
  if (!token.isOneOf(tok::kw_asm, tok::lesslessless, tok::annot_pragma_loop_hint)) return;
  // Tokens that are read during a tentative parse would come again when it is undone.
  if (preprocessor_.isBacktrackEnabled()) return;
  if (token.is(tok::kw_asm)) {
    rewrite_ahead(token, {rewrite_assembly, splice_assembly_constants});
  } else if (token.is(tok::lesslessless)) {
    if (position > 0 && seen_[position - 1].kind != tok::kw_operator) rewrite_ahead(token, {rewrite_launches});
  } else {
    check_loop_hint(token, position);
  }
}

void TokenFilter::apply_repairs(const clang::Token& token, Position position) {
  if (repairs_.visible_on_both_sides.contains(position)) both_sides_.insert(token.getLocation());

  // Severities are kept by place, so this holds whenever the error arises, also in an instantiation.
  for (auto error = repairs_.accepted_errors.lower_bound({position, 0});
       error != repairs_.accepted_errors.end() && error->first == position; ++error) {
    clang::DiagnosticsEngine& engine = preprocessor_.getDiagnostics();
    engine.setSeverity(error->second, clang::diag::Severity::Ignored, token.getLocation());
    engine.setSeverity(error->second, clang::diag::Severity::Error, token.getLocation().getLocWithOffset(1));
  }

  // The parser asks for this option as it reaches a function's body, before any `;` or `}` of it.
  const auto late = repairs_.late_templates.lower_bound({position, 0});
  if (late != repairs_.late_templates.end() && late->name == position) {
    language_.DelayedTemplateParsing = true;
    late_declarator_end_ = late->end;
  } else if (late_declarator_end_ && position > *late_declarator_end_ && token.isOneOf(tok::semi, tok::r_brace)) {
    language_.DelayedTemplateParsing = false;
    late_declarator_end_.reset();
  }

  const auto text = text_after_.find(position);
  if (text == text_after_.end()) return;
  const std::vector<clang::Token> inserted = tokenize(text->second, token.getLocation());
  for (const clang::Token& added : inserted) positions_[added.getLocation()] = position;
  enter(inserted);
}

void TokenFilter::check_loop_hint(clang::Token& hint, Position position) {
  if (!is_unroll(hint)) return;
  for (const clang::Token& count : hint_of(hint).Toks.drop_back(hint_of(hint).Toks.empty() ? 0 : 1)) {
    positions_[count.getLocation()] = position;
  }
  clang::Token next;
  preprocessor_.Lex(next);
  if (may_start_loop(next) && !is_unroll(next)) {
    enter(next);
  } else {
    hint = next;
  }
}

// Reads to the end of the statement or bracket that holds `first`, and hands the parser what the rules make of it.
void TokenFilter::rewrite_ahead(const clang::Token& first, llvm::ArrayRef<Rule*> rules) {
  std::vector<clang::Token> tokens = {first};
  for (int depth = 0; depth >= 0;) {
    clang::Token& token = tokens.emplace_back();
    preprocessor_.Lex(token);
    depth += nesting_change(token.getKind());
    const bool ends_assembly = first.is(tok::kw_asm) && token.is(tok::r_paren);
    if (token.is(tok::eof) || (depth == 0 && (token.is(tok::semi) || ends_assembly))) break;
  }
  for (Rule* rule : rules) tokens = apply_rule(tokens, *rule);
  enter(llvm::ArrayRef(tokens).drop_front());
}

std::vector<clang::Token> TokenFilter::apply_rule(const std::vector<clang::Token>& tokens, Rule& rule) {
  std::vector<std::string> spellings;
  std::vector<Token> view;
  spellings.reserve(tokens.size());
  for (const clang::Token& token : tokens) {
    spellings.push_back(token.isAnnotation() ? "" : preprocessor_.getSpelling(token));
    view.push_back({token.getKind(), spellings.back()});
  }
  Edits edits;
  rule(view, edits);
  std::ranges::sort(edits, {}, &Edit::first);
  std::vector<clang::Token> result;
  auto copied = tokens.begin();
  for (const Edit& edit : edits) {
    const auto first = tokens.begin() + (edit.first - view.data());
    if (first < copied) continue;
    result.insert(result.end(), copied, first);
    llvm::append_range(result, tokenize(edit.text, first->getLocation()));
    copied = first + edit.count;
  }
  result.insert(result.end(), copied, tokens.end());
  return result;
}

// The new tokens look like the expansion of a macro at `where`, so diagnostics name the user's line.
std::vector<clang::Token> TokenFilter::tokenize(llvm::StringRef text, clang::SourceLocation where) {
  const std::string terminated = text.str();
  const char* begin = terminated.c_str();
  clang::Lexer lexer(clang::SourceLocation(), language_, begin, begin, begin + terminated.size());
  std::vector<clang::Token> tokens;
  clang::Token token;
  for (lexer.LexFromRawLexer(token); token.isNot(tok::eof); lexer.LexFromRawLexer(token)) {
    preprocessor_.CreateString({lexer.getBufferLocation() - token.getLength(), token.getLength()}, token, where, where);
    if (token.is(tok::raw_identifier)) preprocessor_.LookUpIdentifierInfo(token);
    tokens.push_back(token);
  }
  return tokens;
}

void TokenFilter::enter(llvm::ArrayRef<clang::Token> tokens) {
  if (tokens.empty()) return;
  auto copy = std::make_unique<clang::Token[]>(tokens.size());
  std::ranges::copy(tokens, copy.get());
  preprocessor_.EnterTokenStream(std::move(copy), tokens.size(), /*DisableMacroExpansion=*/true, /*IsReinject=*/true);
}

}  // namespace cuferry::dialect
