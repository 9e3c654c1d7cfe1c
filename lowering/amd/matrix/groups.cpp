// Tiles join the first that fit them, so products that are written alike in two blocks are grouped alike.
#include "lowering/amd/matrix/groups.hpp"

#include <tuple>

namespace cuferry::lowering::amd::matrix {

using namespace llvm;

namespace {

using Chains = std::vector<std::optional<Chain>>;

Chain cut_tile(CallInst& call, const Unit& unit, const MatrixProduct& product, unsigned row, unsigned column) {
  const auto operand = [&](unsigned index) { return without_casts(call.getArgOperand(1 + index)); };
  const unsigned first_of_b = product.depth * product.row_tiles;
  const unsigned first_of_c = first_of_b + product.depth * product.column_tiles;
  const unsigned tile = column * product.row_tiles + row;
  Chain chain{&unit, product};
  for (unsigned depth = 0; depth < product.depth; ++depth) {
    chain.a.push_back(operand(depth * product.row_tiles + row));
    chain.b.push_back(operand(first_of_b + depth * product.column_tiles + column));
    chain.calls.push_back(&call);
  }
  const unsigned starts = product.c == "f16" ? 1 : 2;
  for (unsigned i = 0; i < starts; ++i) chain.start.push_back(operand(first_of_c + tile * starts + i));
  chain.result.resize(product.d == "f16" ? 1 : 2);
  for (User* user : call.users()) {
    const unsigned index = cast<ExtractValueInst>(user)->getIndices()[0];
    if (index / chain.result.size() == tile) chain.result[index % chain.result.size()] = user;
  }
  return chain;
}

void find_readers(Value* value, SmallVectorImpl<Instruction*>& readers) {
  for (User* user : value->users()) {
    if (isa<BitCastInst>(user)) {
      find_readers(user, readers);
    } else {
      readers.push_back(cast<Instruction>(user));
    }
  }
}

SmallVector<Instruction*> readers_of(const Chain& chain) {
  SmallVector<Instruction*> readers;
  for (Value* result : chain.result) find_readers(result, readers);
  return readers;
}

bool continues(const Chain& next, const Chain& chain) {
  const MatrixProduct &first = chain.product, &second = next.product;
  return next.start == chain.result && std::tie(first.a, first.b, first.d) == std::tie(second.a, second.b, second.c) &&
         !first.saturates && !second.saturates && readers_of(chain).size() == chain.result.size();
}

void add_tile(Chains& chains, Chain tile) {
  for (std::optional<Chain>& chain : chains) {
    if (!continues(tile, *chain)) continue;
    chain->a.append(tile.a);
    chain->b.append(tile.b);
    chain->calls.append(tile.calls);
    chain->result = tile.result;
    chain->product.d = tile.product.d;
    return;
  }
  chains.emplace_back(std::move(tile));
}

bool are_alike(const MatrixProduct& first, const MatrixProduct& second) {
  return std::tie(first.a, first.b, first.c, first.d, first.saturates) ==
         std::tie(second.a, second.b, second.c, second.d, second.saturates);
}

bool unpacks_result(const Value* value) {
  const auto* instruction = dyn_cast<Instruction>(value);
  if (!instruction || !(isa<CastInst, ExtractElementInst>(instruction) || instruction->isShift())) return false;
  const auto* part = dyn_cast<ExtractValueInst>(instruction->getOperand(0));
  return part ? called_product(*part->getAggregateOperand()).has_value() : unpacks_result(instruction->getOperand(0));
}

// A result that is cut into its halves at once would keep its product from waiting for another.
void unpack_results_late(BasicBlock& block) {
  for (Instruction& instruction : make_early_inc_range(reverse(block))) {
    if (!unpacks_result(&instruction)) continue;
    Instruction* first = block.getTerminator();
    for (User* user : instruction.users()) {
      auto* reader = cast<Instruction>(user);
      if (!isa<PHINode>(reader) && reader->getParent() == &block && reader->comesBefore(first)) first = reader;
    }
    instruction.moveBefore(first->getIterator());
  }
}

// Whether all can be computed at the last call of any.
bool can_wait(ArrayRef<const Chain*> chains) {
  return all_of(chains, [&](const Chain* chain) {
    return all_of(readers_of(*chain), [&](const Instruction* reader) {
      return all_of(chains, [&](const Chain* other) {
        const CallInst* last = other->calls.back();
        return isa<PHINode>(reader) || reader->getParent() != last->getParent() || last->comesBefore(reader);
      });
    });
  });
}

// Takes chains[first], and those that go with it, out of the list.
Group take_group(Chains& chains, std::size_t first) {
  Group group{std::exchange(chains[first], std::nullopt)};
  const Chain& corner = *group[0];
  const auto fits = [&](const std::optional<Chain>& chain) {
    return chain && are_alike(chain->product, corner.product);
  };
  const auto below = find_if(chains, [&](const std::optional<Chain>& chain) {
    return fits(chain) && chain->b == corner.b && can_wait({&corner, &*chain});
  });
  if (below != chains.end()) group[1].swap(*below);
  for (std::optional<Chain>& beside : chains) {
    if (!fits(beside) || beside->a != corner.a) continue;
    if (group[1]) {
      const auto opposite = find_if(chains, [&](const std::optional<Chain>& chain) {
        return &chain != &beside && fits(chain) && chain->a == group[1]->a && chain->b == beside->b &&
               can_wait({&corner, &*group[1], &*beside, &*chain});
      });
      if (opposite == chains.end()) continue;
      group[3].swap(*opposite);
    } else if (!can_wait({&corner, &*beside})) {
      continue;
    }
    group[2].swap(beside);
    break;
  }
  return group;
}

}  // namespace

Value* without_casts(Value* value) {
  while (auto* cast = dyn_cast<BitCastInst>(value)) value = cast->getOperand(0);
  return value;
}

CallInst* last_call(const Group& group, std::size_t depth) {
  CallInst* last = nullptr;
  for (const std::optional<Chain>& chain : group) {
    CallInst* call = chain ? chain->calls[std::min(depth, chain->calls.size()) - 1] : nullptr;
    if (call && (!last || last->comesBefore(call))) last = call;
  }
  return last;
}

std::vector<Group> group_products(BasicBlock& block, const Architecture& architecture) {
  unpack_results_late(block);
  Chains chains;
  for (Instruction& instruction : block) {
    const auto product = called_product(instruction);
    const Unit* unit = product ? find_unit(architecture, *product) : nullptr;
    if (!unit) continue;
    for (unsigned tile = 0; tile < product->row_tiles * product->column_tiles; ++tile) {
      add_tile(chains, cut_tile(cast<CallInst>(instruction), *unit, *product, tile % product->row_tiles,
                                tile / product->row_tiles));
    }
  }
  std::vector<Group> groups;
  for (std::size_t first = 0; first < chains.size(); ++first) {
    if (chains[first]) groups.push_back(take_group(chains, first));
  }
  sort(groups, [](const Group& first, const Group& second) {
    return last_call(first, SIZE_MAX)->comesBefore(last_call(second, SIZE_MAX));
  });
  return groups;
}

}  // namespace cuferry::lowering::amd::matrix
