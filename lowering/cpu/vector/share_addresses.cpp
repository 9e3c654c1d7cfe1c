// share-addresses: a gang that waits should keep one pointer for a tile, and not one for each element that an unrolled
// loop reads. So an access that is a constant away from an earlier one is addressed from that one. This pass assumes
// only that an addition marked as not wrapping does not wrap. The earlier access must dominate, and not lie in a loop
// that has ended.
//
//   load p[i]; load p[i + 1]   ->   q = &p[i]; load q[0]; load q[1]
#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/PatternMatch.h>

#include <map>

#include "lowering/cpu/analysis/address_sum.hpp"
#include "lowering/cpu/ir/gang.hpp"
#include "lowering/cpu/vector/passes.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

// The index less a constant that may be added after its extension instead, and whether it is extended with zeros.
std::pair<Value*, bool> without_constant(Value* index, APInt& constant) {
  using namespace PatternMatch;
  bool with_zeros = false;
  if (isa<SExtInst, ZExtInst>(index)) {
    with_zeros = isa<ZExtInst>(index);
    index = cast<User>(index)->getOperand(0);
  }
  Value* rest = nullptr;
  const APInt* added = nullptr;
  const bool is_sum = with_zeros ? match(index, m_NUWAddLike(m_Value(rest), m_APInt(added)))
                                 : match(index, m_NSWAddLike(m_Value(rest), m_APInt(added)));
  if (!is_sum) return {index, with_zeros};
  constant = with_zeros ? added->zextOrTrunc(64) : added->sextOrTrunc(64);
  return {rest, with_zeros};
}

}  // namespace

void share_addresses(Function& function) {
  struct Earlier {
    Instruction* access;
    APInt constant;
  };
  const DominatorTree tree(function);
  const LoopInfo loops(tree);
  using Terms = std::map<std::pair<Value*, bool>, std::uint64_t>;
  std::map<std::pair<Value*, Terms>, Earlier> seen;
  for (const DomTreeNode* node : depth_first(tree.getRootNode())) {
    for (Instruction& access : *node->getBlock()) {
      Use* address = address_operand(access);
      if (!address) continue;
      AddressSum sum(*address, function.getDataLayout());
      if (!sum.root || sum.scales.empty()) continue;
      Terms terms;
      for (const auto& [index, scale] : sum.scales) {
        APInt added(64, 0);
        terms[without_constant(index, added)] += scale.getZExtValue();
        sum.constant += added * scale;
      }
      const auto [entry, is_new] = seen.try_emplace({sum.root, std::move(terms)}, Earlier{&access, sum.constant});
      if (is_new) continue;
      Earlier& earlier = entry->second;
      Value* base = *address_operand(*earlier.access);
      const Loop* loop = loops[earlier.access->getParent()];
      if (!tree.dominates(earlier.access->getParent(), node->getBlock()) || (loop && !loop->contains(&access)) ||
          base->getType() != address->get()->getType()) {
        earlier = {&access, sum.constant};
        continue;
      }
      IRBuilder<> builder(&access);
      address->set(builder.CreatePtrAdd(base, builder.getInt(sum.constant - earlier.constant)));
    }
  }
}

}  // namespace cuferry::lowering::cpu
