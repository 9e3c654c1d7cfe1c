// The names of all the passes of the dialect and the lowering. docs/internals/lowering.md says how to use them.
#pragma once

#include <span>
#include <string_view>

namespace cuferry::passes {

enum class Kind {
  required,      // The program is wrong without it, or cannot be built.
  optimisation,  // It only makes the program or its build faster.
  compat,        // It does a favour to racy programs that happen to work on a GPU.
};

struct Pass {
  std::string_view stage;
  std::string_view name;
  Kind kind;
};

// Each stage's passes are in the order in which they first run.
std::span<const Pass> registry();

// Null if no pass has that name.
const Pass* find_pass(std::string_view name);

std::string_view name_of(Kind kind);

}  // namespace cuferry::passes
