// Runs every rule over a file, unless a quick search shows that none can apply.
#include "dialect/rewrite/rewrite.hpp"

#include <llvm/ADT/STLExtras.h>

#include <array>
#include <cstring>

#include "dialect/rewrite/rules.hpp"

namespace cuferry::dialect {
namespace {

size_t offset_of(llvm::StringRef text, llvm::StringRef word, size_t from = 0) {
  const void* found = memmem(text.data() + from, text.size() - from, word.data(), word.size());
  return found ? static_cast<const char*>(found) - text.data() : llvm::StringRef::npos;
}

bool may_hold_launch(llvm::StringRef source) {
  for (size_t at = offset_of(source, "<<"); at != llvm::StringRef::npos; at = offset_of(source, "<<", at + 2)) {
    const llvm::StringRef rest = source.drop_front(at + 2).ltrim(" \t\r\n\\");
    if (rest.starts_with("<") || rest.starts_with("/")) return true;
  }
  return false;
}

// Most of what a compilation reads is system headers, and few of those get past this test.
bool may_need_rewrite(llvm::StringRef source) {
  const auto holds = [&](llvm::StringRef word) { return offset_of(source, word) != llvm::StringRef::npos; };
  constexpr std::array words = {"asm", "unroll", "diag_", "nv_diagnostic", "__shared__"};
  if (llvm::any_of(words, holds) || may_hold_launch(source)) return true;
  for (size_t at = offset_of(source, "pragma"); at != llvm::StringRef::npos; at = offset_of(source, "pragma", at + 1)) {
    const llvm::StringRef before = source.take_front(at).rtrim(" \t#");
    if (!before.empty() && (!before.ends_with("\n") || before.rtrim().ends_with("\\"))) return true;
  }
  return false;
}

// `__device__` adds nothing to `__shared__`, and clang refuses it on a local variable.
void drop_device_beside_shared(Tokens tokens, Edits& edits) {
  const auto is_word = [](const Token& token) { return token.kind == clang::tok::raw_identifier; };
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (!is_word(tokens[i])) continue;
    size_t end = i + 1;
    while (end < tokens.size() && is_word(tokens[end]) && !tokens[end].follows_directive) ++end;
    const Tokens words = tokens.slice(i, end - i);
    const auto named = [&](llvm::StringRef name) {
      return llvm::find_if(words, [&](const Token& word) { return word.text == name; });
    };
    if (named("__shared__") != words.end() && named("__device__") != words.end()) {
      edits.push_back({named("__device__"), 1, ""});
    }
    i = end - 1;
  }
}

void rewrite_code(Tokens tokens, Edits& edits) {
  rewrite_launches(tokens, edits);
  rewrite_assembly(tokens, edits);
  drop_device_beside_shared(tokens, edits);
}

}  // namespace

std::optional<std::string> rewrite_source(llvm::StringRef source) {
  if (!may_need_rewrite(source)) return std::nullopt;
  const LexedFile file = lex(source);
  Edits edits;
  rewrite_code(file.code, edits);
  for (const Directive& directive : file.directives) {
    if (directive.is("define") && directive.tokens.size() > 3) {
      rewrite_code(Tokens(directive.tokens).drop_front(3), edits);
    }
  }
  rewrite_pragmas(file, edits);
  if (edits.empty()) return std::nullopt;
  return apply(source, std::move(edits));
}

}  // namespace cuferry::dialect
