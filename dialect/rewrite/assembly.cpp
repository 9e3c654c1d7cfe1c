// Brings asm statements with operands into the form that clang's stricter parser takes.
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <map>

#include "dialect/rewrite/rules.hpp"

namespace cuferry::dialect {
namespace {

namespace tok = clang::tok;

struct Statement {
  Tokens text;      // The instructions, as string literals and macros.
  Tokens operands;  // From the first colon to the closing parenthesis.
};

bool is_colon(const Token& token) { return token.kind == tok::colon || token.kind == tok::coloncolon; }

bool is_keyword(const Token& token) { return token.text == "asm" || token.text == "__asm__" || token.text == "__asm"; }

// Statements without a colon are left out: both compilers take their text as it is.
std::vector<Statement> find_statements(Tokens tokens) {
  std::vector<Statement> statements;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (!is_keyword(tokens[i])) continue;
    size_t open = i + 1;
    while (open < tokens.size() && (tokens[open].text.contains("volatile") || tokens[open].text.contains("inline"))) {
      ++open;
    }
    if (open == tokens.size() || tokens[open].kind != tok::l_paren) continue;
    const size_t close = closing_bracket(tokens, open);
    size_t colon = open + 1;
    while (colon < close && !is_colon(tokens[colon])) {
      colon = nesting_change(tokens[colon].kind) > 0 ? closing_bracket(tokens, colon) + 1 : colon + 1;
    }
    if (colon >= close || close == tokens.size()) continue;
    statements.push_back({tokens.slice(open + 1, colon - open - 1), tokens.slice(colon, close + 1 - colon)});
    i = close;
  }
  return statements;
}

llvm::StringRef contents(const Token& literal) {
  if (!literal.text.starts_with("R")) return literal.text.drop_front().drop_back();
  return literal.text.slice(literal.text.find('(') + 1, literal.text.rfind(')'));
}

// Whether what follows a `%` is a register's name, rather than an operand with a one-letter modifier.
bool names_register(llvm::StringRef rest) {
  if (rest.empty() || (!llvm::isAlpha(rest[0]) && rest[0] != '_')) return false;
  return rest.size() > 1 && !llvm::isDigit(rest[1]) && rest[1] != '[';
}

// A percent sign and its register may be in different literals, so the literals are read as one text.
void escape_registers(Tokens text, Edits& edits) {
  std::string joined;
  std::vector<std::pair<const Token*, size_t>> origins;
  for (const Token& token : text) {
    const bool is_literal = token.kind == tok::string_literal;
    // A macro might expand to anything. Read as a digit, it leaves a percent sign before it alone.
    const llvm::StringRef part = is_literal ? contents(token) : "0";
    joined += part;
    for (size_t i = 0; i < part.size(); ++i) {
      origins.emplace_back(&token, is_literal ? part.data() - token.text.data() + i : 0);
    }
  }
  std::map<const Token*, std::string> escaped;
  for (size_t at = joined.find('%'); at != std::string::npos; at = joined.find('%', at + 2)) {
    if (!names_register(llvm::StringRef(joined).substr(at + 1))) continue;
    const auto [token, offset] = origins[at];
    std::string& spelling = escaped.try_emplace(token, token->text).first->second;
    spelling.insert(offset + spelling.size() - token->text.size(), "%");
  }
  for (auto& [token, spelling] : escaped) edits.push_back({token, 1, std::move(spelling)});
}

bool starts_operand(Tokens tokens) {
  return tokens.size() > 1 && tokens[0].kind == tok::string_literal && tokens[1].kind == tok::l_paren;
}

void repair_commas(Tokens operands, Edits& edits) {
  for (size_t i = 0; i + 1 < operands.size(); ++i) {
    if (starts_operand(operands.drop_front(i))) {
      i = closing_bracket(operands, i + 1);
      const Tokens rest = operands.drop_front(i + 1);
      if (starts_operand(rest) && !rest[0].follows_directive) edits.push_back({rest.data(), 0, ","});
    } else if (nesting_change(operands[i].kind) > 0) {
      i = closing_bracket(operands, i);
    } else if (operands[i].kind == tok::comma && !operands[i + 1].follows_directive &&
               (is_colon(operands[i + 1]) || i + 2 == operands.size())) {
      edits.push_back({&operands[i], 1, ""});
    }
  }
}

// Turns each "C" operand into an unused immediate, so that the others keep their numbers.
std::map<unsigned, std::string> take_constants(Tokens operands, Edits& edits) {
  std::map<unsigned, std::string> constants;
  unsigned number = 0;
  for (size_t i = 0; i < operands.size(); ++i) {
    if (!starts_operand(operands.drop_front(i))) continue;
    const size_t close = closing_bracket(operands, i + 1);
    if (contents(operands[i]) == "C") {
      constants[number] = spell(operands.slice(i + 1, close - i));
      edits.push_back({&operands[i], close + 1 - i, "\"n\"(0)"});
    }
    ++number;
    i = close;
  }
  return constants;
}

// Cuts a literal at each reference to a constant: "a %1 b" becomes the arguments "a ", (constant), " b".
std::string splice(const Token& literal, const std::map<unsigned, std::string>& constants) {
  llvm::StringRef rest = contents(literal);
  const std::string open(literal.text.begin(), rest.begin());
  const std::string close(rest.end(), literal.text.end());
  std::string arguments = open;
  for (size_t at = rest.find('%'); at != llvm::StringRef::npos; at = rest.find('%')) {
    llvm::StringRef after = rest.drop_front(at + 1);
    unsigned number = 0;
    if (!after.consumeInteger(10, number) && constants.contains(number)) {
      arguments += (rest.take_front(at) + close + ", " + constants.at(number) + ", " + open).str();
      rest = after;
    } else {
      arguments += rest.take_front(at + 2);
      rest = rest.substr(at + 2);
    }
  }
  return arguments + rest.str() + close;
}

}  // namespace

void rewrite_assembly(Tokens tokens, Edits& edits) {
  for (const Statement& statement : find_statements(tokens)) {
    // Text in parentheses is a constant expression, whose literals are not the instructions.
    if (!statement.text.empty() && statement.text[0].kind != tok::l_paren) escape_registers(statement.text, edits);
    repair_commas(statement.operands, edits);
  }
}

void splice_assembly_constants(Tokens tokens, Edits& edits) {
  for (const Statement& statement : find_statements(tokens)) {
    const auto is_literal = [](const Token& token) { return token.kind == tok::string_literal; };
    if (statement.text.empty() || !llvm::all_of(statement.text, is_literal)) continue;
    const std::map<unsigned, std::string> constants = take_constants(statement.operands, edits);
    if (constants.empty()) continue;
    std::string text = "(::__cuferry_dialect::__join(";
    for (const Token& literal : statement.text) text += splice(literal, constants) + " ";
    edits.push_back({statement.text.data(), statement.text.size(), text + "))"});
  }
}

}  // namespace cuferry::dialect
