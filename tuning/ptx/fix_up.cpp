// LLVM's registers have no type, so ptxas gives each the type of the instruction that writes it. Where an operand need
// not have its instruction's type, as with a narrow store, an address or a shift's amount, ptxas then converts a
// floating-point value to an integer instead of taking its bits. After a `mov`, which costs nothing, it takes the bits.
// So such a register is moved before every use that is not known to be safe, much as nvcc moves between its typed
// registers. This works on the whole file's tokens, since the back end makes narrow stores of its own, and since inline
// PTX is spaced as its author likes. Registers that inline PTX declares behave as with nvcc, and are left alone.
//
//   add.f32 %r2, %r1, %r1;          add.f32 %r2, %r1, %r1;
//   st.u8 [%rd1], %r2;        ->    { .reg .b32 %bits0; mov.b32 %bits0, %r2; st.u8 [%rd1], %bits0; }
#include "tuning/ptx/fix_up.hpp"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/FormatVariadic.h>

#include <optional>
#include <vector>

#include "lowering/ptx/lexer.hpp"

namespace cuferry::tuning {

using namespace llvm;

namespace {

using lowering::ptx::Token;
using Tokens = ArrayRef<Token>;

// By LLVM's names for its registers; 0 for any other word.
unsigned register_bits(StringRef name) {
  const StringRef kind = name.rtrim("0123456789");
  return kind == name ? 0 : StringSwitch<unsigned>(kind).Case("%rs", 16).Case("%r", 32).Case("%rd", 64).Default(0);
}

bool is_modifier(const Token& token) { return token.kind == Token::Kind::word && token.text.starts_with("."); }

// f32, bf16x2, tf32, e4m3 and so on.
bool is_floating_type(StringRef modifier) {
  const StringRef family = modifier.take_until(isDigit);
  return family != modifier && is_contained({"f", "bf", "tf", "e", "ue"}, family);
}

struct Instruction {
  const Token* first;  // The guard's `@`, or else the opcode.
  const Token* opcode;
  SmallVector<StringRef, 6> parts;  // The opcode's name, and its modifiers.
  Tokens operands;

  const Token& semicolon() const { return *operands.end(); }

  bool is_floating() const { return any_of(drop_begin(parts), is_floating_type); }

  // The tokens of the first operand, unless that is an address.
  Tokens destination() const {
    if (operands.empty() || operands.front().text == "[") return {};
    const StringRef end = operands.front().text == "{" ? "}" : ",";
    return operands.take_until([&](const Token& token) { return token.text == end; });
  }

  // The width of one element that it stores; 0 if it is no store.
  unsigned stored_bits() const {
    if (parts.front() != "st" && parts.front() != "sust") return 0;
    unsigned bits = 0;
    const auto is_type = [&](StringRef type) {
      return !type.empty() && StringRef("bfsu").contains(type.front()) && to_integer(type.drop_front(), bits, 10);
    };
    return any_of(parts, is_type) ? bits : 0;
  }

  // ptxas takes the bits of each operand of these that is not an address. The list only saves moves.
  bool takes_bits() const {
    if (parts.front() == "cvt") return is_floating_type(parts.back());
    return is_contained(parts, "mma") || is_contained(parts, "mma_async") ||
           is_contained({"abs", "add", "div", "ex2", "fma", "max", "min", "mov", "mul", "neg", "selp", "setp", "st",
                         "sub", "tcgen05"},
                        parts.front());
  }
};

// `statement` ends before a semicolon. Labels, braces and directives that need no semicolon may come first. An
// instruction without a modifier, such as `ret`, has no operand that matters here.
std::optional<Instruction> find_instruction(Tokens statement) {
  const Token* opcode = find_if(statement, [](const Token& token) {
    return token.kind == Token::Kind::word && isLower(token.text.front()) &&
           (token.text.contains('.') || is_modifier((&token)[1]));
  });
  if (opcode == statement.end()) return std::nullopt;
  Instruction instruction{.first = opcode, .opcode = opcode};
  for (const Token* start : {opcode - 2, opcode - 3}) {
    if (start >= statement.begin() && start->text == "@") instruction.first = start;
  }
  const Token* rest = opcode;
  do {
    rest->text.split(instruction.parts, '.', -1, /*KeepEmpty=*/false);
  } while (is_modifier(*++rest));
  instruction.operands = Tokens(rest, statement.end());
  return instruction;
}

// Copies the text with changes, which must come in its order.
class Rewriter {
 public:
  explicit Rewriter(StringRef text) : rest_(text) {}

  void replace(StringRef old, const Twine& text) {
    const size_t kept = old.begin() - rest_.begin();
    result_ += (rest_.take_front(kept) + text).str();
    rest_ = rest_.drop_front(kept + old.size());
  }

  std::string finish() { return std::move(result_.append(rest_)); }

 private:
  StringRef rest_;
  std::string result_;
};

// With LLVM's untyped test for equality, ptxas peels an iteration off each loop that it unrolls; nvcc's is signed.
// Inline PTX may compare floating-point registers or constants so, which a signed test refuses.
void sign_equality(const Instruction& instruction, Rewriter& rewriter) {
  const StringRef opcode = instruction.opcode->text;
  const auto is_integer = [](const Token& token) {
    return token.kind == Token::Kind::punctuation || register_bits(token.text) != 0 || all_of(token.text, isDigit);
  };
  if (is_contained({"setp.eq.b", "setp.ne.b"}, opcode.rtrim("0123456789")) &&
      all_of(instruction.operands.drop_front(instruction.destination().size()), is_integer)) {
    rewriter.replace(opcode.substr(opcode.rfind('b'), 1), "s");
  }
}

void guard_operands(const Instruction& instruction, const DenseSet<StringRef>& floating, Rewriter& rewriter) {
  SmallVector<StringRef> guarded;
  const unsigned stored_bits = instruction.stored_bits();
  bool in_address = false;
  for (const Token& token : instruction.operands.drop_front(instruction.destination().size())) {
    if (token.text == "[" || token.text == "]") in_address = token.text == "[";
    // A narrow store is guarded whatever wrote its register.
    const bool is_too_wide = !in_address && stored_bits != 0 && register_bits(token.text) > stored_bits;
    if (is_too_wide || (floating.contains(token.text) && (in_address || !instruction.takes_bits())))
      guarded.push_back(token.text);
  }
  if (guarded.empty()) return;
  rewriter.replace(instruction.first->text.take_front(0), "{ ");
  for (const auto [index, name] : enumerate(guarded)) {
    rewriter.replace(instruction.first->text.take_front(0),
                     formatv(".reg .b{0} %bits{1}; mov.b{0} %bits{1}, {2}; ", register_bits(name), index, name));
  }
  for (const auto [index, name] : enumerate(guarded)) rewriter.replace(name, "%bits" + Twine(index));
  rewriter.replace(instruction.semicolon().text, "; }");
}

void fix_up_function(Tokens tokens, Rewriter& rewriter) {
  std::vector<Instruction> instructions;
  // In a loop, a register's use can come before the instruction that writes it.
  DenseSet<StringRef> floating;
  while (true) {
    const Tokens statement = tokens.take_until([](const Token& token) { return token.text == ";"; });
    if (statement.size() == tokens.size()) break;
    tokens = tokens.drop_front(statement.size() + 1);
    const std::optional<Instruction> instruction = find_instruction(statement);
    if (!instruction) continue;
    instructions.push_back(*instruction);
    if (!instruction->is_floating()) continue;
    for (const Token& token : instruction->destination()) {
      if (register_bits(token.text) != 0) floating.insert(token.text);
    }
  }
  for (const Instruction& instruction : instructions) {
    sign_equality(instruction, rewriter);
    guard_operands(instruction, floating, rewriter);
  }
}

}  // namespace

std::string fix_up_ptx(StringRef ptx, StringRef target) {
  const std::vector<Token> all = lowering::ptx::tokenize(ptx);
  Rewriter rewriter(ptx);
  Tokens tokens = Tokens(all).drop_until([](const Token& token) { return token.text == ".target"; });
  if (tokens.size() > 2) rewriter.replace(tokens[1].text, target);
  // Each function numbers its registers anew.
  const auto begins_function = [](const Token& token) { return token.text == ".entry" || token.text == ".func"; };
  for (tokens = tokens.drop_until(begins_function); !tokens.empty();) {
    const Tokens function = tokens.drop_front().take_until(begins_function);
    fix_up_function(function, rewriter);
    tokens = tokens.drop_front(function.size() + 1);
  }
  return rewriter.finish();
}

}  // namespace cuferry::tuning
