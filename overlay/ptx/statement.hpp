// The asm statements of preprocessed source that hold PTX.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "dialect/rewrite/tokens.hpp"

namespace cuferry::overlay {

struct Operand {
  std::string constraint;
  dialect::Tokens expression;  // with its parentheses

  bool is_output() const { return constraint.starts_with("=") || constraint.starts_with("+"); }
  bool is_text() const { return constraint == "C"; }
  bool is_constant() const { return is_text() || constraint == "n" || constraint == "i"; }
  // The constraint without `=`, `+` and `&`.
  llvm::StringRef code() const { return llvm::StringRef(constraint).ltrim("=+&"); }
};

struct Statement {
  dialect::Tokens tokens;  // from the keyword to the closing parenthesis
  std::string text;
  std::vector<Operand> operands;
  bool is_basic = true;  // it has no colon, so a percent sign is only itself
  bool clobbers_memory = false;
};

// Assembly for the host, or for the vendor's own GPU, is left out.
std::vector<Statement> find_ptx_statements(dialect::Tokens tokens);

}  // namespace cuferry::overlay
