// Tokens and runs of them.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

namespace cuferry::check {

using Names = std::initializer_list<std::string_view>;

inline bool is_among(std::string_view text, Names names) { return std::ranges::find(names, text) != names.end(); }

inline bool holds(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

/// Tokens lie in one array that is padded with semicolons, so a few neighbours of any token may be read.
struct Token {
  enum class Kind : char { name, number, string, other };

  std::string_view text;
  /// For a bracket, how many tokens on its partner lies. Zero if it has none.
  int to_partner = 0;
  Kind kind = Kind::other;

  bool is(std::string_view spelling) const { return text == spelling; }
  bool is_any(Names spellings) const { return is_among(text, spellings); }
  bool is_name() const { return kind == Kind::name; }
  bool opens() const { return to_partner > 0; }
  bool closes() const { return to_partner < 0; }
  const Token* partner() const { return this + to_partner; }
  /// The next token that is not inside this one's brackets.
  const Token* after() const { return opens() ? partner() + 1 : this + 1; }

  bool is_member() const { return this[-1].is_any({".", "->"}); }
  bool is_called() const { return is_name() && this[1].is("(") && this[1].opens(); }
};

using Run = std::span<const Token>;

inline const Token* end_of(Run run) { return run.data() + run.size(); }

inline Run inside(const Token& opening) { return {&opening + 1, opening.opens() ? opening.partner() : &opening + 1}; }

inline bool mentions(Run run, Names spellings) {
  return std::ranges::any_of(run, [&](const Token& token) { return token.is_any(spellings); });
}

inline bool same_tokens(Run first, Run second) {
  return std::ranges::equal(first, second, {}, &Token::text, &Token::text);
}

/// The pieces between separators that are outside brackets.
inline std::vector<Run> split(Run run, std::string_view separator = ",") {
  std::vector<Run> pieces;
  const Token* start = run.data();
  for (const Token* token = start; token < end_of(run); token = token->after()) {
    if (!token->is(separator)) continue;
    pieces.emplace_back(start, token);
    start = token + 1;
  }
  if (!run.empty()) pieces.emplace_back(start, end_of(run));
  return pieces;
}

inline std::vector<Run> arguments_of(const Token& callee) { return split(inside((&callee)[1])); }

}  // namespace cuferry::check
