#include "overlay/ptx/statement.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Regex.h>

#include "overlay/preprocessed.hpp"

namespace cuferry::overlay {
namespace {

namespace tok = clang::tok;
using dialect::Tokens;

std::string take_literals(Tokens& tokens) {
  std::string text;
  while (!tokens.empty() && tokens.front().kind == tok::string_literal) {
    text += literal_value(tokens.consume_front().text);
  }
  return text;
}

// nvcc does not insist on the commas between operands.
std::optional<Statement> read_statement(Tokens tokens) {
  size_t open = 1;
  while (open < tokens.size() && (tokens[open].text.contains("volatile") || tokens[open].text.contains("inline"))) {
    ++open;
  }
  if (open == tokens.size() || tokens[open].kind != tok::l_paren) return std::nullopt;
  const size_t close = dialect::closing_bracket(tokens, open);
  if (close == tokens.size()) return std::nullopt;
  Tokens rest = tokens.slice(open + 1, close - open - 1);
  Statement statement{tokens.take_front(close + 1), take_literals(rest)};
  statement.is_basic = rest.empty();
  while (!rest.empty()) {
    if (llvm::is_contained({tok::colon, tok::coloncolon, tok::comma}, rest.front().kind)) {
      rest.consume_front();
      continue;
    }
    if (rest.front().kind != tok::string_literal) return std::nullopt;
    const std::string constraint = take_literals(rest);
    if (rest.empty() || rest.front().kind != tok::l_paren) {
      statement.clobbers_memory |= constraint == "memory";
      continue;
    }
    statement.operands.push_back({constraint, rest.take_front(dialect::closing_bracket(rest, 0) + 1)});
    rest = rest.drop_front(statement.operands.back().expression.size());
  }
  return statement;
}

// PTX ends each instruction with a semicolon, and nearly every opcode has a modifier after a dot. No other assembly
// that is found in CUDA source has both.
bool holds_ptx(const Statement& statement) {
  static const llvm::Regex comment("//[^\n]*|/\\*([^*]|\\*+[^*/])*\\*+/");
  static const llvm::Regex instruction(
      R"((^|[;{}:])[[:space:]]*(@!?[%$[:alnum:]_]+[[:space:]]+)?)"
      R"(([a-z0-9%]+\.[a-z%]|\.reg|\.pragma|(trap|exit|brkpt)[[:space:]]*;|(bra|pmevent)[[:space:]]+[^;]*;))");
  std::string text = statement.text;
  while (comment.match(text)) text = comment.sub(" ", text);
  if (llvm::any_of(statement.operands, [](const Operand& operand) { return operand.is_text(); })) return true;
  if (!llvm::StringRef(text).trim(" \t\r\n{};").empty()) {
    return llvm::StringRef(text).contains(';') && instruction.match(text);
  }
  // Without instructions, it is a comment, opens or closes a scope, or only keeps values in registers.
  const auto names_register = [](const Operand& operand) {
    return llvm::is_contained({"r", "f", "d", "l", "h"}, operand.code());
  };
  const bool is_blank = llvm::StringRef(statement.text).trim().empty();
  return (!is_blank || !statement.operands.empty()) && llvm::all_of(statement.operands, names_register);
}

}  // namespace

std::vector<Statement> find_ptx_statements(Tokens tokens) {
  std::vector<Statement> statements;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (!llvm::is_contained({"asm", "__asm__", "__asm"}, tokens[i].text)) continue;
    std::optional<Statement> statement = read_statement(tokens.drop_front(i));
    if (statement && holds_ptx(*statement)) statements.push_back(std::move(*statement));
  }
  return statements;
}

}  // namespace cuferry::overlay
