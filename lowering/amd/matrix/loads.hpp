// An operand that comes from the primitive's loads is not shuffled: each lane loads what the hardware wants it to hold.
#pragma once

#include <map>

#include "lowering/amd/matrix/lanes.hpp"
#include "lowering/amd/matrix/regions.hpp"
#include "lowering/amd/matrix/units.hpp"

namespace cuferry::lowering::amd::matrix {

// The registers of A or B for one instruction, by 2 * depth + tile. An absent tile is null, and may hold anything.
// Where both tiles are absent, the line is padded with zeros.
struct Fragment {
  const Unit* unit;
  Role role;
  Order order;
  Values registers;

  bool is_padding(unsigned word) const { return !registers[word / 4 * 2]; }
  auto key() const { return std::tuple(unit, role, order, registers); }
};

class Loads {
 public:
  Loads(const WaveRegion& region, const Machine::UniformValues& uniform, Lanes& lanes)
      : region_(region), uniform_(uniform), lanes_(lanes) {}

  // The last of the loads that made the fragment, if one load there can stand for all. Otherwise null.
  llvm::CallInst* last_load(const Fragment& fragment) const;

  // Returns the words of the first warp, then those of the second. The builder stands at the last load.
  Values load(llvm::IRBuilder<>& builder, const Fragment& fragment);

 private:
  llvm::Value* address(llvm::IRBuilder<>& builder, const Fragment& fragment, unsigned warp, unsigned word,
                       unsigned byte);
  llvm::Value* as_seen_by(llvm::Value* value, const LaneTable& from, unsigned depth = 0);
  llvm::Value* shuffle(llvm::IRBuilder<>& builder, llvm::Value* value, const LaneTable& from);

  const WaveRegion& region_;
  const Machine::UniformValues& uniform_;
  Lanes& lanes_;
  std::map<std::pair<llvm::Value*, LaneTable>, llvm::Value*> seen_;
};

}  // namespace cuferry::lowering::amd::matrix
