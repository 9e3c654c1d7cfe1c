// The grammar of PTX statements, apart from what they mean.
#include <catch2/catch.hpp>

#include "lowering/ptx/syntax.hpp"

namespace cuferry::lowering::ptx {
namespace {

using Names = std::vector<std::string>;

Operand operand_of(const std::string& text) { return parse("mov.b64 x, " + text + ";").at(0).operands.at(1); }

Error error_in(const std::string& text) {
  try {
    parse(text);
  } catch (const Error& error) {
    return error;
  }
  return Error("no error");
}

TEST_CASE("an instruction has a guard, modifiers and operands") {
  const Statement load = parse("@!p ld.shared::cta .v2.u32 {a, b}, [base+8];").at(0);
  CHECK(load.guard.value_or(Operand{}).is("!", 1));
  CHECK(load.name == "ld");
  CHECK(load.modifiers == Names{"shared::cta", "v2", "u32"});
  REQUIRE(load.operands.size() == 2);
  CHECK(load.operands[0].kind == Operand::Kind::vector);
  CHECK(load.operands[1].kind == Operand::Kind::address);
  CHECK(load.operands[1].parts.at(0).is("+", 2));
}

TEST_CASE("numbers have PTX's spellings") {
  const auto [text, kind, bits] = GENERATE(table<std::string, Operand::Kind, std::uint64_t>({
      {"10U", Operand::Kind::integer, 10},
      {"010", Operand::Kind::integer, 8},
      {"0b10", Operand::Kind::integer, 2},
      {"0xFFFFFFFFFFFFFFFF", Operand::Kind::integer, UINT64_MAX},
      {"0f3F800000", Operand::Kind::float32, 0x3F800000},
      {"0d3FF0000000000000", Operand::Kind::float64, 0x3FF0000000000000},
      {"1.0", Operand::Kind::float64, 0x3FF0000000000000},
  }));
  const Operand number = operand_of(text);
  CHECK(number.kind == kind);
  CHECK(number.bits == bits);
}

TEST_CASE("operators bind as in C") {
  const Operand shift = operand_of("1 << 2 + 3 * 4");
  REQUIRE(shift.is("<<", 2));
  REQUIRE(shift.parts[1].is("+", 2));
  CHECK(shift.parts[1].parts[1].is("*", 2));
  CHECK(operand_of("8 - 2 - 1").parts.at(0).is("-", 2));
}

TEST_CASE("a range declares each of its registers, and a scope may stay open") {
  const std::vector<Statement> statements = parse("{ .reg .b32 r<2>, other; // a comment\r\n again: ;");
  REQUIRE(statements.size() == 3);
  CHECK(statements[0].kind == Statement::Kind::open_scope);
  Names declared;
  for (const Operand& name : statements[1].operands) declared.push_back(name.text);
  CHECK(declared == Names{"r0", "r1", "other"});
  CHECK(statements[2].kind == Statement::Kind::label);
  CHECK(statements[2].line == 2);
}

TEST_CASE("an error has its line") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"mov.b32 a, b", "expected ';' at the end"},
      {"mov.b32 a, 0x;", "'0x' is not a number"},
      {"/* open", "a comment is not closed"},
      {".local .b32 x;", "'.local' is not supported"},
      {"mov.b32 a, " + std::string(100'000, '('), "the statement is too long"},
  }));
  const Error error = error_in("ret;\n" + text);
  CHECK(error.what() == message);
  CHECK(error.line() == 2);
}

}  // namespace
}  // namespace cuferry::lowering::ptx
