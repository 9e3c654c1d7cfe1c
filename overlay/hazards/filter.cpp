#include "overlay/hazards/filter.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

namespace cuferry::overlay {
namespace {

namespace tok = clang::tok;
using dialect::Token;
using dialect::Tokens;
using llvm::StringRef;

// The owner of what any kernel may use with no call by name: operators, types and variables.
constexpr llvm::StringLiteral anyone = "*";
constexpr llvm::StringLiteral kernel = "__global__";
// It stands for each atomic whose result is used.
constexpr llvm::StringLiteral atomic_read = "an atomic's result";

bool has_any(StringRef text, std::initializer_list<llvm::StringLiteral> parts) {
  return llvm::any_of(parts, [&](StringRef part) { return text.contains(part); });
}

bool is_one_of(StringRef text, std::initializer_list<llvm::StringLiteral> words) {
  return llvm::is_contained(words, text);
}

bool names_a_meeting(StringRef word) {
  if (word.starts_with("\"")) return has_any(word, {".sync", "bar.", "barrier."});
  return word.starts_with("__") && has_any(word, {"sync", "shfl"});
}

// The headers of cooperative groups and CUB are not read here.
bool names_a_librarys_meeting(StringRef word) {
  return is_one_of(word, {"sync", "ballot", "any", "all", "reduce", "Sum", "Reduce", "Broadcast", "Sort"}) ||
         word.starts_with("shfl") || word.starts_with("Shuffle") || word.starts_with("match_a") ||
         word.starts_with_insensitive("inclusive") || word.starts_with_insensitive("exclusive");
}

bool names_a_poll(StringRef word) {
  if (word.starts_with("\"")) return has_any(word, {".volatile", ".relaxed", ".acquire", "atom.", ".cv", "_wait"});
  return word.starts_with("__threadfence") || word.ends_with("_semaphore") ||
         is_one_of(word, {"volatile", atomic_read, "__nanosleep", "__ldcv", "atomic_ref", "atomic", "latch",
                          "arrive_and_wait", "consumer_wait"});
}

bool names_double(StringRef word) { return !word.starts_with("\"") && has_any(word, {"double", "Double"}); }

// Barriers and semaphores of libcu++ are made of atomics.
bool names_an_atomic(StringRef word) {
  if (word.starts_with("\"")) return has_any(word, {"atom.", "red.", "mbarrier."});
  return has_any(word, {"atomic", "__sync_", "barrier", "latch", "_semaphore", "make_pipeline"});
}

bool names_64_bits(StringRef word) {
  return has_any(word, {"long", "64", "double", "size_t", "ptr_t", "ptrdiff_t", "max_t"});
}

// Only these take a type that the text need not name, such as a pointer.
bool names_an_atomic_of_any_type(StringRef word) {
  return names_an_atomic(word) && !(word.consume_front("atomic") && !word.empty() && llvm::isUpper(word.front()));
}

bool names_nothing(StringRef /*word*/) { return false; }

bool is_followed_by(Tokens tokens, size_t at, std::initializer_list<llvm::StringLiteral> words) {
  return at + 1 < tokens.size() && is_one_of(tokens[at + 1].text, words);
}

}  // namespace

Filter::Filter(const Overlay& overlay, llvm::ArrayRef<std::string> definitions) {
  for (const StringRef file : overlay.files().keys()) texts_.push_back(overlay.text(file.str()));
  for (const StringRef definition : definitions) {
    texts_.push_back(("#define " + definition.split('=').first + " " + definition.split('=').second + "\n").str());
  }
  for (const std::string& text : texts_) files_.push_back(dialect::lex(text));
  std::vector<Tokens> defines;
  for (const dialect::LexedFile& file : files_) {
    for (const dialect::Directive& directive : file.directives) {
      if (directive.is("define") && directive.tokens.size() > 3)
        defines.push_back(Tokens(directive.tokens).drop_front(2));
    }
  }
  for (const Tokens define : defines) {
    macros_.insert(define[0].text);
    hides_kernels_ |= llvm::any_of(define.drop_front(), [](const Token& token) { return token.text == kernel; });
    if (llvm::any_of(define, [&](const Token& token) { return branches(token); }))
      macros_that_branch_.insert(define[0].text);
  }
  for (const Tokens define : defines) read(define.drop_front(), {.owners = {define[0].text}});
  for (const dialect::LexedFile& file : files_) read(file.code, {});
}

bool Filter::branches(const Token& token) const {
  return is_one_of(token.text, {"if", "else", "switch", "?", "&&", "||", "while"}) ||
         macros_that_branch_.contains(token.text);
}

// Of the names before a parenthesis, one is the function's.
Filter::Scope Filter::open_function(Tokens head) {
  const auto has = [&](StringRef word) {
    return llvm::any_of(head, [&](const Token& token) { return token.text == word; });
  };
  has_template_kernels_ |= has(kernel) && has("template");
  if (has(kernel)) return {.owners = {kernel}};
  if (has("operator") || has("~")) return {.owners = {anyone}};
  Scope scope;
  for (size_t at = 0; at < head.size(); ++at) {
    if (!is_followed_by(head, at, {"("})) continue;
    scope.owners.push_back(head[at].text);
    at = dialect::closing_bracket(head, at + 1);
  }
  return scope;
}

void Filter::note(Tokens tokens, size_t at, const Scope& scope) {
  const StringRef word = tokens[at].text, before = at > 0 ? tokens[at - 1].text : "";
  if (tokens[at].kind != tok::raw_identifier && !tok::isStringLiteral(tokens[at].kind)) return;
  if (word == "volatile" && before.contains("asm")) return;
  const bool is_called = is_followed_by(tokens, at, {"(", "<"});
  if (!is_called && !macros_.contains(word)) passed_on_.insert(word);
  const auto add = [&](StringRef used) {
    auto& users = users_[used];
    if (scope.owners.empty() && !is_followed_by(tokens, at, {"("})) users.emplace_back(anyone, true);
    for (const StringRef owner : scope.owners) users.emplace_back(owner, scope.is_conditional);
  };
  add(word);
  const bool is_statement = is_one_of(before, {";", "{", "}", "else"}) || (before == ")" && scope.is_conditional);
  if (is_called && word.contains("atomic") && !is_statement) add(atomic_read);
}

void Filter::read(Tokens tokens, Scope outermost) {
  std::vector<Scope> scopes{std::move(outermost)};
  // What holds for the present statement.
  Scope scope = scopes.back();
  size_t start = 0;
  int depth = 0;
  for (size_t at = 0; at < tokens.size(); ++at) {
    const Token& token = tokens[at];
    const bool is_in_body = !scope.owners.empty();
    if (is_in_body) note(tokens, at, scope);
    // `if (x) return;` ends threads, but these put the rest of the function under its condition.
    if (is_one_of(token.text, {"continue", "goto"})) {
      for (Scope& open : scopes) open.is_conditional |= !open.owners.empty();
    }
    const bool is_lambda =
        token.kind == tok::r_square && is_followed_by(tokens, at, {"(", "{", "__device__", "__host__"});
    scope.is_conditional |=
        is_in_body && (is_lambda || (branches(token) && !is_followed_by(tokens, at, {"constexpr"})));
    depth += token.kind == tok::l_paren ? 1 : token.kind == tok::r_paren ? -1 : 0;
    if (token.kind != tok::l_brace && token.kind != tok::r_brace && (token.kind != tok::semi || depth > 0)) continue;
    if (!is_in_body) {
      const Tokens head = tokens.slice(start, at - start);
      if (token.kind == tok::l_brace) scope = open_function(head);
      for (size_t word = 0; word < head.size(); ++word) note(head, word, scope);
    }
    if (token.kind == tok::l_brace) scopes.push_back(scope);
    if (token.kind == tok::r_brace && scopes.size() > 1) scopes.pop_back();
    scope = scopes.back();
    start = at + 1;
    depth = 0;
  }
}

bool Filter::reaches_a_kernel(Test always_counts, Test counts_under_a_condition) const {
  using State = std::pair<StringRef, bool>;
  std::vector<State> pending;
  for (const StringRef word : users_.keys()) {
    if (always_counts(word) || counts_under_a_condition(word)) pending.emplace_back(word, always_counts(word));
  }
  for (std::set<State> seen; !pending.empty();) {
    const auto [word, counts] = pending.back();
    pending.pop_back();
    const auto users = users_.find(word);
    if (users == users_.end() || !seen.emplace(word, counts).second) continue;
    for (const auto& [user, is_conditional] : users->second) {
      // A function whose name is passed on may be called anywhere.
      if (user == anyone || (user != kernel && passed_on_.contains(user))) return true;
      if ((user == kernel || hides_kernels_) && (counts || is_conditional)) return true;
      if (user != kernel) pending.emplace_back(user, counts || is_conditional);
    }
  }
  return false;
}

bool Filter::mentions(StringRef text) const {
  return llvm::any_of(texts_, [&](StringRef file) { return file.contains(text); });
}

bool Filter::may_reach_a_kernel(Test names) const {
  // Host code chooses the types of a template.
  if (has_template_kernels_ || users_.contains("thrust") || users_.contains("cub")) {
    return llvm::any_of(users_.keys(), names);
  }
  return reaches_a_kernel(names, names_nothing);
}

bool Filter::may_keep_doubles() const { return may_reach_a_kernel(names_double); }

bool Filter::may_use_wide_atomics() const {
  return may_reach_a_kernel(llvm::any_of(users_.keys(), names_64_bits) ? names_an_atomic : names_an_atomic_of_any_type);
}

bool Filter::may_wait_in_a_wave() const {
  const bool has_libraries = users_.contains("cooperative_groups") || users_.contains("cub");
  return reaches_a_kernel(names_a_poll, [&](StringRef word) {
    return names_a_meeting(word) || (has_libraries && names_a_librarys_meeting(word));
  });
}

}  // namespace cuferry::overlay
