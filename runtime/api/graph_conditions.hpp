// Conditional nodes: graphs that run never, once or again and again, as a word that kernels write decides.
#pragma once

#include "runtime/api/graph.hpp"

namespace cuferry::runtime {

// The program's handle is the word's address, so a kernel sets the condition with one store.
struct Condition {
  Condition(unsigned initial, bool resets);
  Condition(const Condition&) = delete;
  ~Condition();

  std::shared_ptr<void> word;
  unsigned initial;
  bool resets;  // at each launch of the graph
  bool has_node = false;
};

// With empty bodies, whose handles it puts into the description.
ConditionalOperation describe_conditional(cudaConditionalNodeParams& conditional);

void reset_condition(const Condition& condition, Stream& stream);

// Blocks until the condition has been read for the last time.
void run_conditional(const ConditionalOperation& conditional, Stream& stream);

}  // namespace cuferry::runtime
