#include "overlay/hazards/launches.hpp"

#include <llvm/ADT/StringSet.h>

#include <algorithm>
#include <optional>

namespace cuferry::overlay {
namespace {

namespace tok = clang::tok;

// `tokens` follow a name.
std::optional<unsigned> launched_block(dialect::Tokens tokens) {
  const bool is_split = tokens.size() > 1 && tokens[0].text == "<<" && tokens[1].text == "<";
  if (!is_split && tokens[0].text != "<<<") return std::nullopt;
  size_t at = 0;
  while (at < tokens.size() && tokens[at].kind != tok::comma) {
    at = 1 + (dialect::nesting_change(tokens[at].kind) > 0 ? dialect::closing_bracket(tokens, at) : at);
  }
  unsigned threads = 0;
  if (at + 2 >= tokens.size() || tokens[at + 1].text.getAsInteger(0, threads)) return std::nullopt;
  const bool is_whole = tokens[at + 2].kind == tok::comma || tokens[at + 2].text.starts_with(">>");
  return is_whole ? std::optional(threads) : std::nullopt;
}

}  // namespace

llvm::StringMap<unsigned> find_largest_blocks(llvm::ArrayRef<dialect::LexedFile> files) {
  llvm::StringMap<unsigned> largest;
  llvm::StringSet<> unknown;
  const auto read = [&](dialect::Tokens tokens) {
    for (size_t at = 0; at + 1 < tokens.size(); ++at) {
      if (tokens[at].kind != tok::raw_identifier || tokens[at + 1].kind == tok::l_paren) continue;
      if (const std::optional<unsigned> threads = launched_block(tokens.drop_front(at + 1))) {
        largest[tokens[at].text] = std::max(largest[tokens[at].text], *threads);
      } else {
        unknown.insert(tokens[at].text);
      }
    }
  };
  for (const dialect::LexedFile& file : files) {
    read(file.code);
    for (const dialect::Directive& directive : file.directives) read(directive.tokens);
  }
  for (const llvm::StringRef name : unknown.keys()) largest.erase(name);
  return largest;
}

}  // namespace cuferry::overlay
