// How a gang goes through a function. It takes the blocks in order; a branch on which its lanes agree stays a branch,
// and at any other the lanes are left pending at both successors, to be picked up when the gang gets there.
#pragma once

#include <array>
#include <map>

#include "lowering/block_order.hpp"
#include "lowering/cpu/vector/shapes.hpp"

namespace cuferry::lowering::cpu {

struct Jump {
  static constexpr unsigned out = ~0U;

  unsigned target = out;  // a position in the order
  bool certain = false;   // lanes are known to be there
};

// The positions at which lanes may be pending, each with the latest position that may have sent them.
using Pending = std::map<unsigned, unsigned>;

struct Stage {
  Pending others;             // while this block runs
  bool may_be_empty = false;  // so it is entered through a test of its mask
  bool is_join = false;       // lanes may arrive more than once before it runs
  bool has_parents_lanes = false;
  bool splits = false;      // ends in a suspension that the other lanes must not wait for
  unsigned converging = 0;  // the kinds of warp operation to which the other lanes may come
  Jump skip;
  std::array<Jump, 2> next;  // for each successor; only the first where lanes disagree
};

// What a vector variant is made for.
struct Style {
  unsigned width;
  bool has_mask_registers;
  bool spans_rows;
  bool in_tiles;  // neighbouring blocks work on neighbouring pieces of many rows
  bool is_wide;
  bool adds_only_words;  // in its privatised atomics
  bool is_full;          // every lane is active at the start
  bool compact;  // the kernel is long, so second copies of code for the usual case are not worth their build time
};

class Plan {
 public:
  // The function has been through shape_control_flow, and its loops are in simplified and closed form.
  Plan(llvm::Function& function, Style style, bool speculative);

  bool lanes_disagree(const llvm::BasicBlock& block) const;

  const Style style;

  // A speculative plan is for full gangs. Until it has had an effect, it takes a guarded condition such as i < n to be
  // uniform: if the guard fails, the gang starts again under the other plan.
  const bool speculative;

  BlockOrder order;
  Shapes shapes;
  std::vector<Stage> stages;

 private:
  bool update_shapes();
  bool follow_lanes(std::vector<Pending>& carried);
  Jump jump(Pending pending, unsigned certain_target);

  llvm::DenseSet<const llvm::BasicBlock*> may_start_again_;
};

}  // namespace cuferry::lowering::cpu
