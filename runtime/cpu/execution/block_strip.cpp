// A gang finds its indices through its own pointer to a block, so one call of a program can serve many blocks.
#include "runtime/cpu/execution/block_strip.hpp"

#include <algorithm>
#include <span>

namespace cuferry::cpu {

std::uint32_t BlockStrip::run(const Program& program, Block& first, std::uint32_t most) {
  // Their records must stay in the first level of the cache.
  constexpr std::uint32_t most_gangs = 64;
  const std::uint32_t gangs_in_row = first.gang_count / (first.size[1] * first.size[2]);
  const std::uint32_t room = std::max(1U, most_gangs / gangs_in_row);
  if (blocks_.empty()) {
    blocks_.assign(room, first);
    gangs_.clear();
    for (Block& block : blocks_) {
      for (const Gang& gang : std::span(first.gangs, gangs_in_row)) gangs_.emplace_back(gang).block = &block;
    }
  }
  const std::span blocks = std::span(blocks_).first(std::min(room, most));
  for (std::uint32_t i = 0; i < blocks.size(); ++i) {
    std::ranges::copy(first.index, blocks[i].index);
    blocks[i].index[0] += i;
    blocks[i].round = first.round;
    blocks[i].has_next_round = 0;
  }
  Block row = first;
  row.gangs = gangs_.data();
  row.gang_count = blocks.size() * gangs_in_row;
  for (std::uint32_t leader = 0; leader < first.gang_count; leader += gangs_in_row) {
    const Gang model = first.gangs[leader];
    for (Gang& gang : std::span(row.gangs, row.gang_count)) {
      gang.thread[1] = model.thread[1];
      gang.thread[2] = model.thread[2];
      gang.rank = model.rank + gang.thread[0];
    }
    program.run(&row);
  }
  for (const Block& block : blocks) {
    first.has_next_round |= block.has_next_round;
    if (block.fault != Fault::none) first.fault = block.fault;
  }
  return blocks.size();
}

}  // namespace cuferry::cpu
