// The searches that find_hazards runs.
#pragma once

#include "lowering/waves/divergence.hpp"
#include "lowering/waves/hazards.hpp"

namespace cuferry::lowering::waves {

// A shuffle, vote, match or __syncwarp.
bool is_warp_operation(const llvm::Instruction& instruction);
bool is_barrier(const llvm::Instruction& instruction);

void find_missed_meetings(const Divergence& divergence, std::vector<Hazard>& hazards);
void find_waits(const Divergence& divergence, std::vector<Hazard>& hazards);

}  // namespace cuferry::lowering::waves
