// Translates the pragmas that nvcc reads more freely than clang, or that only nvcc knows.
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSwitch.h>

#include <array>

#include "dialect/rewrite/rules.hpp"

namespace cuferry::dialect {
namespace {

namespace tok = clang::tok;

struct Warning {
  llvm::StringRef number;
  llvm::StringRef name;
  llvm::StringRef clang_group;
};

// Those of nvcc's warnings that dialect.cfg enables. Any other number has nothing to switch.
constexpr std::array warnings = {
    Warning{"39", "divide_by_zero", "division-by-zero"},
    Warning{"62", "negative_shift_count", "shift-count-negative"},
    Warning{"63", "shift_count_too_large", "shift-count-overflow"},
    Warning{"117", "no_value_returned_in_non_void_function", "return-type"},
    Warning{"179", "mod_by_zero", "division-by-zero"},
    Warning{"940", "implicit_return_from_non_void_function", "return-type"},
    Warning{"1056", "returning_ptr_to_local_variable", "return-stack-address"},
    Warning{"1215", "deprecated_entity", "deprecated-declarations"},
    Warning{"1444", "deprecated_entity_with_custom_message", "deprecated-declarations"},
    Warning{"20011", "", "user-defined-warnings"},
    Warning{"20014", "", "user-defined-warnings"},
};

bool is_unroll(const Directive& directive) {
  return directive.is("pragma") && directive.tokens.size() > 2 &&
         (directive.tokens[2].text == "unroll" || directive.tokens[2].text == "nounroll");
}

// An identifier may be a macro for a loop's head, unless what follows shows a declaration or an expression.
bool may_start_loop(Tokens code) {
  if (code.size() < 2) return true;
  if (code[0].kind == tok::l_square) return true;
  if (code[0].kind != tok::raw_identifier) return false;
  if (code[0].text == "do") return true;
  constexpr std::array keywords = {"if",    "switch",   "return", "int",  "float",     "double",
                                   "const", "unsigned", "auto",   "long", "__shared__"};
  if (llvm::is_contained(keywords, code[0].text)) return false;
  return code[1].kind == tok::l_paren || code[1].kind == tok::l_brace || code[1].kind == tok::raw_identifier;
}

bool is_refused_unroll(const LexedFile& file, size_t index) {
  const Directive& directive = file.directives[index];
  if (!is_unroll(directive)) return false;
  const Tokens count =
      Tokens(directive.tokens).drop_front(3).drop_while([](const Token& token) { return token.kind == tok::l_paren; });
  if (!count.empty() && count[0].kind == tok::minus) return true;
  const bool directive_follows =
      index + 1 < file.directives.size() && file.directives[index + 1].next_code_token == directive.next_code_token;
  if (directive_follows && is_unroll(file.directives[index + 1])) return true;
  return !directive_follows && !may_start_loop(Tokens(file.code).drop_front(directive.next_code_token));
}

std::string pragma_operator(llvm::StringRef text) {
  std::string quoted = "_Pragma(\"";
  while (!text.empty()) {
    // A token may hold a spliced line end, which is none of its text.
    if (text.consume_front("\\\n") || text.consume_front("\\\r\n")) continue;
    if (text.front() == '"' || text.front() == '\\') quoted += '\\';
    quoted += text.front();
    text = text.drop_front();
  }
  return quoted + "\")";
}

// Empty if `pragma`, which starts with its name, is not about diagnostics.
std::string diagnostic_operators(Tokens pragma) {
  std::vector<llvm::StringRef> arguments;
  for (const Token& token : pragma.drop_front()) arguments.push_back(token.text);
  const std::optional<DiagnosticChange> change = read_diagnostic_pragma(pragma[0].text, arguments);
  if (!change) return "";
  const std::string command = "clang diagnostic " + change->action.str();
  if (pragma[0].text == "nv_diagnostic") return pragma_operator(command);
  std::string operators;
  for (const llvm::StringRef group : change->groups)
    operators += pragma_operator(command + " \"-W" + group.str() + "\"");
  return operators;
}

}  // namespace

std::optional<DiagnosticChange> read_diagnostic_pragma(llvm::StringRef name,
                                                       llvm::ArrayRef<llvm::StringRef> arguments) {
  if (name == "nv_diagnostic" && !arguments.empty()) return DiagnosticChange{arguments[0], {}};
  name.consume_front("nv_");
  DiagnosticChange change{llvm::StringSwitch<llvm::StringRef>(name)
                              .Case("diag_suppress", "ignored")
                              .Case("diag_warning", "warning")
                              .Case("diag_default", "warning")
                              .Case("diag_error", "error")
                              .Default(""),
                          {}};
  if (change.action.empty()) return std::nullopt;
  for (const Warning& warning : warnings) {
    if (llvm::is_contained(arguments, warning.number) || llvm::is_contained(arguments, warning.name)) {
      change.groups.push_back(warning.clang_group);
    }
  }
  return change;
}

void rewrite_pragmas(const LexedFile& file, Edits& edits) {
  for (size_t i = 0; i < file.directives.size(); ++i) {
    const Directive& directive = file.directives[i];
    const Tokens tokens = directive.tokens;
    if (is_refused_unroll(file, i)) {
      edits.push_back({tokens.data(), tokens.size(), ""});
    } else if (directive.is("pragma") && tokens.size() > 2) {
      std::string operators = diagnostic_operators(tokens.drop_front(2));
      if (!operators.empty()) edits.push_back({tokens.data(), tokens.size(), std::move(operators)});
    } else if (directive.is("define") && tokens.size() > 5 && tokens[3].kind == tok::hash &&
               tokens[4].text == "pragma") {
      const std::string operators = diagnostic_operators(tokens.drop_front(5));
      edits.push_back({&tokens[3], tokens.size() - 3,
                       operators.empty() ? pragma_operator(spell(tokens.drop_front(5))) : operators});
    }
  }
}

}  // namespace cuferry::dialect
