// Blocks that lie side by side, run a row of threads at a time. They then read memory in a few long streams, and not
// in a short one for each row. Only for blocks that never wait and have no shared memory.
#pragma once

#include <vector>

#include "runtime/cpu/kernel_abi.h"

namespace cuferry::cpu {

class BlockStrip {
 public:
  // Forgets the last launch's blocks.
  void reset() { blocks_.clear(); }

  // Runs `first` and up to `most` - 1 blocks after it along x, and returns how many it ran. Their faults and their
  // wish for another round are noted in `first`.
  std::uint32_t run(const Program& program, Block& first, std::uint32_t most);

 private:
  std::vector<Block> blocks_;
  std::vector<Gang> gangs_;  // one row of each block
};

}  // namespace cuferry::cpu
