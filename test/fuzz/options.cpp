// Fuzzes nvcc's grammar and the planner. Lines are arguments, and what follows a NUL is the options file `rsp`.
#include "test/fuzz/planning.hpp"

namespace cuferry::fuzz {

void try_input(std::string_view input) try {
  static const std::vector contexts{context_for("nvidia"), context_for("cpu"), context_for("amd"),
                                    context_for("amd-hipcc"), context_for("nvidia-nvcc")};
  // So that an options file can only be one of this folder's.
  if (driver::contains(input, '/')) return;
  const std::size_t end = std::min(input.find('\0'), input.size());
  saved("rsp", input.substr(std::min(end + 1, input.size())));
  const driver::Invocation invocation = driver::parse(driver::split(input.substr(0, end), '\n'));
  plan(invocation, contexts[input.size() % contexts.size()]);
} catch (const driver::Error&) {
  return;
}

}  // namespace cuferry::fuzz
