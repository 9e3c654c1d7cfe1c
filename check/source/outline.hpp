// A file's functions and macros, and each place where a name gets a value.
#pragma once

#include <unordered_map>

#include "check/source/lexer.hpp"

namespace cuferry::check {

struct Write {
  enum class Kind { declaration, assignment, update };

  const Token* name = nullptr;
  Kind kind = Kind::declaration;
  /// Empty if nothing is known of it. For `dim3 block(16, 16)`, the arguments with their parentheses.
  Run value;
  /// The end of the block that it stands in.
  const Token* block_end = nullptr;
  /// The x of `block.x = 16`.
  std::string_view member;
};

/// In the order of the text.
using Writes = std::unordered_map<std::string_view, std::vector<Write>>;

/// A function, or a macro, which is read as if it were one.
struct Function {
  const Token* name = nullptr;
  /// All before the body, with the parameters.
  Run head;
  Run body;
  bool is_macro = false;
  bool runs_on_device = false;
  bool uses_warps = false;
  Writes writes;

  Run all() const { return {head.data(), end_of(body)}; }
};

struct Outline {
  std::vector<Function> functions;
  /// Macros without arguments, enumerators, and variables outside functions.
  Writes globals;
};

Outline make_outline(const Lexed& file);

/// Whether a type stands before this name.
bool is_declared_here(const Token& name);

}  // namespace cuferry::check
