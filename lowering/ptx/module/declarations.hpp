// A PTX module as written. Initialisers and bodies stay text until they are needed, which bounds the memory in use.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringMap.h>

#include <variant>

#include "lowering/ptx/lexer.hpp"
#include "lowering/ptx/syntax.hpp"
#include "lowering/ptx/types.hpp"

namespace cuferry::lowering::ptx {

enum class Linkage { none, external, visible, weak, common };

struct Variable {
  unsigned line = 0;
  Linkage linkage = Linkage::none;
  llvm::StringRef space;  // with its dot
  llvm::StringRef name;
  Type type = u32;
  std::uint64_t alignment = 1;
  // Those of an array, and then the length of a vector. The first is 0 if it is left open.
  std::vector<std::uint64_t> dimensions;
  unsigned vector_length = 1;
  bool is_managed = false;
  std::optional<Source> initialiser;

  std::uint64_t element_size() const { return (type.size() + 7) / 8; }
  std::uint64_t size() const;
};

// A kernel, a function or a prototype.
struct Routine {
  unsigned line = 0;
  Linkage linkage = Linkage::none;
  bool is_kernel = false;
  llvm::StringRef name;
  std::vector<Variable> results;
  std::vector<Variable> parameters;
  llvm::StringMap<std::vector<std::uint64_t>> directives;  // such as .maxntid
  std::optional<Source> body;
};

struct Alias {
  unsigned line;
  llvm::StringRef name;
  llvm::StringRef target;
};

struct Declarations {
  llvm::StringRef architecture;  // such as sm_80
  std::vector<Variable> variables;
  std::vector<Routine> routines;
  std::vector<Alias> aliases;
};

// .branchtargets or .calltargets
struct Targets {
  llvm::StringRef name;
  bool are_functions;
  std::vector<Operand> names;
};

using Directive = std::variant<Variable, Routine, Targets>;

struct Body {
  std::vector<Statement> statements;
  std::vector<Directive> directives;  // one for each statement of that kind, in order
};

Declarations parse_module(llvm::StringRef text);
Body parse_body(Source source);

// Visits each element that the initialiser names, in order.
void parse_initialiser(const Variable& variable, llvm::function_ref<void(const Operand&)> visit);

// Gives `line` to an error that has none.
template <class Step>
void at_line(unsigned line, Step step) {
  try {
    step();
  } catch (const Error& error) {
    throw Error(error.what(), error.line() == 0 ? line : error.line());
  }
}

}  // namespace cuferry::lowering::ptx
