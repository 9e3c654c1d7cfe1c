// Sums keep the hardware's layout from one product to the next, through phis too, and as floats even if they are
// halves. They go back to NVIDIA's layout in the blocks where other code reads them.
//
//   loop: c = phi(0, d); d = product(load(p), load(q), c)         loop: s = phi(0, t); t = mfma(load', load', s)
//   exit: store(d)                                          ->    exit: store(shuffles of t)
#include "lowering/amd/matrix/rewriter.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>

#include <algorithm>
#include <deque>
#include <functional>

#include "lowering/amd/matrix/groups.hpp"
#include "lowering/amd/matrix/loads.hpp"

namespace cuferry::lowering::amd::matrix {

using namespace llvm;

namespace {

// The registers of a group's tiles, in the group's order. Those of an absent tile are null.
struct Sums {
  const Unit* unit;
  StringRef type;
  Values registers;

  unsigned per_tile() const { return registers.size() / 4; }
  auto key() const { return std::pair(type, registers); }
};

Sums sums_of(const Group& group, StringRef type, Values Chain::* member) {
  Sums sums{group[0]->unit, type};
  for (const std::optional<Chain>& chain : group) {
    sums.registers.append(chain ? (*chain).*member : Values(((*group[0]).*member).size()));
  }
  return sums;
}

Fragment fragment_of(const Group& group, Role role, std::size_t first) {
  Fragment fragment{group[0]->unit, role, Order::interleaved};
  for (std::size_t depth = first; depth < first + fragment.unit->depth(); ++depth) {
    for (const std::optional<Chain>* chain : {&group[0], &group[role == Role::a ? 1 : 2]}) {
      const bool exists = *chain && depth < (*chain)->a.size();
      fragment.registers.push_back(!exists ? nullptr : role == Role::a ? (*chain)->a[depth] : (*chain)->b[depth]);
    }
  }
  return fragment;
}

// `matrix`, whose registers are phis, as it comes from that block.
template <class Matrix>
Matrix coming_from(Matrix matrix, BasicBlock* block) {
  for (Value*& word : matrix.registers) {
    if (word) word = without_casts(cast<PHINode>(word)->getIncomingValueForBlock(block));
  }
  return matrix;
}

Values as_words(IRBuilder<>& builder, Values registers) {
  for (Value*& word : registers) {
    if (word) word = builder.CreateBitCast(word, builder.getInt32Ty());
  }
  return registers;
}

Spread as_vectors(IRBuilder<>& builder, ArrayRef<Value*> words, unsigned warps) {
  const unsigned length = words.size() / warps;
  Spread spread(warps, PoisonValue::get(FixedVectorType::get(builder.getInt32Ty(), length)));
  for (const auto [index, word] : enumerate(words)) {
    spread[index / length] = builder.CreateInsertElement(spread[index / length], word, index % length);
  }
  return spread;
}

Type* vector_of_sums(IRBuilder<>& builder, const Unit& unit, StringRef type) {
  return FixedVectorType::get(type == "s32"   ? builder.getInt32Ty()
                              : type == "f16" ? builder.getHalfTy()
                                              : builder.getFloatTy(),
                              unit.sums());
}

class Rewriter {
 public:
  Rewriter(const WaveRegion& region, const Architecture& architecture, const FunctionFacts& facts)
      : region_(region),
        architecture_(architecture),
        facts_(facts),
        lanes_(*region.entry->getSinglePredecessor()->getTerminator(), architecture.wave_size),
        loads_(region, facts.uniform, lanes_) {}

  void run() {
    fold_exit_phis();
    for (BasicBlock* block : ReversePostOrderTraversal(region_.entry)) {
      if (!region_.whole.contains(block)) continue;
      for (const Group& group : group_products(*block, architecture_)) emit(group);
    }
    for (; !unfilled_phis_.empty(); unfilled_phis_.pop_front()) unfilled_phis_.front()();
    for (const auto& [word, holder] : holders_) replace_uses(word, word);
    for (CallInst* call : calls_) {
      call->replaceAllUsesWith(PoisonValue::get(call->getType()));
      call->eraseFromParent();
    }
  }

 private:
  // Sums in both layouts, and the copies that were made of the second in the first.
  struct Held {
    Sums sums;
    Spread spread;
    std::map<BasicBlock*, Values> restored;
  };

  // A value that leaves a loop would otherwise be read inside it.
  void fold_exit_phis() {
    for (BasicBlock* block : region_.whole) {
      for (PHINode& phi : make_early_inc_range(block->phis())) {
        if (phi.getNumIncomingValues() != 1 || !region_.is_chosen_together(phi) || !comes_from_product(&phi)) continue;
        phi.replaceAllUsesWith(phi.getIncomingValue(0));
        phi.eraseFromParent();
      }
    }
  }

  bool comes_from_product(Value* word) const {
    SmallSetVector<Value*, 8> origins;
    origins.insert(word);
    for (std::size_t i = 0; i < origins.size(); ++i) {
      auto* part = dyn_cast<ExtractValueInst>(origins[i]);
      if (part && region_.contains(part) && called_product(*part->getAggregateOperand())) return true;
      auto* phi = dyn_cast<PHINode>(origins[i]);
      if (!phi || !region_.is_chosen_together(*phi)) continue;
      for (Value* incoming : phi->incoming_values()) origins.insert(without_casts(incoming));
    }
    return false;
  }

  // The first of the registers, if all are phis of one block that can have any layout.
  PHINode* as_phis(const Values& registers) const {
    auto* first = dyn_cast<PHINode>(registers[0]);
    const auto is_beside = [&](Value* word) {
      return !word || (isa<PHINode>(word) && cast<PHINode>(word)->getParent() == first->getParent());
    };
    return first && region_.is_chosen_together(*first) && all_of(registers, is_beside) ? first : nullptr;
  }

  // Its values are filled in once all products have their results.
  template <class Matrix>
  Spread make_phis(PHINode& original, const Matrix& matrix, Type* type) {
    IRBuilder<> builder(&original);
    Spread phis;
    for (unsigned warp = 0; warp < matrix.unit->warps(); ++warp) phis.push_back(builder.CreatePHI(type, 2));
    unfilled_phis_.emplace_back([this, &original, matrix, phis] {
      for (BasicBlock* from : original.blocks()) {
        const Spread incoming = spread(coming_from(matrix, from), from);
        for (const auto [phi, vector] : zip(phis, incoming)) cast<PHINode>(phi)->addIncoming(vector, from);
      }
    });
    return phis;
  }

  bool is_in_loop_without(const BasicBlock* block, const BasicBlock* other) const {
    const Loop* loop = facts_.loops.getLoopFor(block);
    return loop && !loop->contains(other);
  }

  // As early as the registers are known, so that a loop does not convert what it does not change.
  BasicBlock::iterator place_for(const Values& registers, BasicBlock* user) const {
    Instruction* last = nullptr;
    for (Value* word : registers) {
      if (!word || !region_.contains(word)) continue;
      auto* known = cast<Instruction>(word);
      const bool is_later = !last || (last->getParent() == known->getParent()
                                          ? last->comesBefore(known)
                                          : facts_.dominators.dominates(last->getParent(), known->getParent()));
      if (is_later) last = known;
    }
    if (!last) return region_.entry->getTerminator()->getIterator();
    return is_in_loop_without(last->getParent(), user) ? user->getFirstInsertionPt() : region_.after(last);
  }

  bool is_loaded(const Fragment& fragment) const {
    const PHINode* phi = as_phis(fragment.registers);
    if (!phi) return loads_.last_load(fragment);
    return any_of(phi->blocks(), [&](BasicBlock* from) { return loads_.last_load(coming_from(fragment, from)); });
  }

  Spread spread(const Fragment& fragment, BasicBlock* user) {
    const Unit& unit = *fragment.unit;
    CallInst* load = loads_.last_load(fragment);
    const BasicBlock::iterator place = load ? load->getIterator() : place_for(fragment.registers, user);
    Spread& result = fragments_[{fragment.key(), place->getParent()}];
    if (!result.empty()) return result;
    IRBuilder<> builder(place->getParent(), place);
    if (load) return result = as_vectors(builder, loads_.load(builder, fragment), unit.warps());
    if (PHINode* phi = as_phis(fragment.registers); phi && is_loaded(fragment)) {
      return result = make_phis(*phi, fragment, FixedVectorType::get(builder.getInt32Ty(), unit.words));
    }
    const Values words = as_words(builder, fragment.registers);
    const auto source_of = [&](unsigned index, unsigned lane) {
      const unsigned warp = index / unit.words;
      const auto [tile, line, word] = unit.operand_place(fragment.role, fragment.order, warp, lane, index % unit.words);
      return Lanes::Source{fragment.is_padding(word) ? builder.getInt32(0) : words[word / 4 * 2 + tile],
                           32 * warp + 4 * line + word % 4};
    };
    return result = as_vectors(builder, lanes_.gather(builder, unit.warps() * unit.words, source_of), unit.warps());
  }

  Operand operand(const Fragment& fragment, BasicBlock* user) {
    const Spread words = spread(fragment, user);
    Operand& result = operands_[{fragment.unit, words}];
    if (!result.words.empty()) return result;
    const BasicBlock::iterator place = region_.after(isa<Constant>(words.back()) ? words.front() : words.back());
    IRBuilder<> builder(place->getParent(), place);
    return result = make_operand(builder, *fragment.unit, words);
  }

  // The register and lane that have word `index` of the hardware's lane. The first warp's words come first.
  static std::pair<unsigned, unsigned> home_of(const Sums& sums, unsigned index, unsigned lane) {
    const unsigned per_warp = sums.registers.size() / sums.unit->warps();
    const unsigned warp = index / per_warp;
    const SumPlace place = sums.unit->sum_place(warp, lane, index % per_warp / sums.per_tile());
    return {(2 * place.column_tile + place.row_tile) * sums.per_tile() + index % sums.per_tile(),
            32 * warp + place.lane};
  }

  Spread spread(const Sums& sums, BasicBlock* user) {
    if (const auto known = held_.find(sums.key()); known != held_.end()) return known->second.spread;
    const BasicBlock::iterator place = place_for(sums.registers, user);
    IRBuilder<> builder(place->getParent(), place);
    Type* type = vector_of_sums(builder, *sums.unit, sums.type == "f16" ? "f32" : sums.type);
    if (PHINode* phi = as_phis(sums.registers); phi && comes_from_product(phi)) {
      return hold(sums, make_phis(*phi, sums, type));
    }
    Values words = as_words(builder, sums.registers);
    // An instruction can start from a constant only if that is all of its sums.
    if (isa<Constant>(words[0])) std::ranges::replace(words, nullptr, words[0]);
    const auto source_of = [&](unsigned index, unsigned lane) {
      const auto [word, holder] = home_of(sums, index, lane);
      return Lanes::Source{words[word], holder};
    };
    Spread result = as_vectors(builder, lanes_.gather(builder, words.size(), source_of), sums.unit->warps());
    for (Value*& vector : result) {
      vector = builder.CreateBitCast(vector, vector_of_sums(builder, *sums.unit, sums.type));
      if (sums.type == "f16") vector = builder.CreateFPExt(vector, type);
    }
    return result;
  }

  Spread hold(const Sums& sums, const Spread& vectors) {
    Held& held = held_[sums.key()] = {sums, vectors};
    for (Value* word : sums.registers) {
      if (word) holders_.try_emplace(word, &held);
    }
    return vectors;
  }

  void emit(const Group& group) {
    const Chain& corner = *group[0];
    const MatrixProduct& product = corner.product;
    BasicBlock* block = corner.calls[0]->getParent();
    const Spread start = spread(sums_of(group, product.c, &Chain::start), block);
    Spread total = product.saturates ? Spread(start.size(), Constant::getNullValue(start[0]->getType())) : start;
    IRBuilder<> builder(block->getContext());
    for (std::size_t depth = 0; depth < corner.a.size(); depth += corner.unit->depth()) {
      Fragment a = fragment_of(group, Role::a, depth);
      Fragment b = fragment_of(group, Role::b, depth);
      if (depth + corner.unit->depth() <= corner.a.size() && is_loaded(a) && is_loaded(b)) {
        a.order = b.order = Order::contiguous;
      }
      const Operand rows = operand(a, block);
      const Operand columns = operand(b, block);
      builder.SetInsertPoint(last_call(group, depth + corner.unit->depth()));
      total = multiply(builder, *corner.unit, product, rows, columns, total);
    }
    if (product.saturates) {
      for (auto [sum, first] : zip(total, start)) sum = builder.CreateBinaryIntrinsic(Intrinsic::sadd_sat, first, sum);
    }
    const Sums result = sums_of(group, product.d, &Chain::result);
    hold(result, total);
    // Conversions of the results are placed by these, so they must say when the results are known.
    for (Value* word : result.registers) {
      if (word) cast<Instruction>(word)->moveBefore(builder.GetInsertPoint());
    }
    for (const std::optional<Chain>& chain : group) {
      if (chain) calls_.insert_range(chain->calls);
    }
  }

  Values restore(IRBuilder<>& builder, const Held& held) {
    const Sums& sums = held.sums;
    const unsigned per_warp = sums.registers.size() / sums.unit->warps();
    std::vector<std::array<Lanes::Source, 64>> sources(sums.registers.size());
    for (auto [warp, vector] : enumerate(held.spread)) {
      Value* words = builder.CreateBitCast(
          sums.type == "f16" ? builder.CreateFPTrunc(vector, vector_of_sums(builder, *sums.unit, sums.type)) : vector,
          FixedVectorType::get(builder.getInt32Ty(), per_warp));
      for (unsigned index = 0; index < per_warp; ++index) {
        Value* word = builder.CreateExtractElement(words, index);
        for (unsigned lane = 0; lane < lanes_.size(); ++lane) {
          const auto [home, holder] = home_of(sums, warp * per_warp + index, lane);
          if (sums.registers[home]) sources[home][holder] = {word, lane};
        }
      }
    }
    return lanes_.gather(builder, sources.size(), [&](unsigned word, unsigned lane) { return sources[word][lane]; });
  }

  // In the nearest block that all lanes run, and before any loop that would repeat it.
  Value* restored(Value* word, BasicBlock* user) {
    Held& held = *holders_[word];
    auto* known = cast<Instruction>(held.spread.back());
    BasicBlock* block = user;
    while (block != known->getParent() &&
           (!region_.whole.contains(block) || is_in_loop_without(block, known->getParent()))) {
      block = facts_.dominators.getNode(block)->getIDom()->getBlock();
    }
    Values& words = held.restored[block];
    if (words.empty()) {
      IRBuilder<> builder(block, block == known->getParent() ? region_.after(known) : block->getFirstInsertionPt());
      words = restore(builder, held);
    }
    return words[find(held.sums.registers, word) - held.sums.registers.begin()];
  }

  // `value` is `word`, or a cast of it.
  void replace_uses(Value* value, Value* word) {
    for (Use& use : make_early_inc_range(value->uses())) {
      auto* user = cast<Instruction>(use.getUser());
      if (isa<BitCastInst>(user)) {
        replace_uses(user, word);
      } else if (!holders_.contains(user) && !(isa<CallInst>(user) && calls_.contains(cast<CallInst>(user)))) {
        auto* phi = dyn_cast<PHINode>(user);
        Instruction* place = phi ? phi->getIncomingBlock(use)->getTerminator() : user;
        use.set(IRBuilder<>(place).CreateBitCast(restored(word, place->getParent()), value->getType()));
      }
    }
  }

  const WaveRegion& region_;
  const Architecture& architecture_;
  const FunctionFacts& facts_;
  Lanes lanes_;
  Loads loads_;
  std::map<std::pair<std::tuple<const Unit*, Role, Order, Values>, BasicBlock*>, Spread> fragments_;
  std::map<std::pair<const Unit*, Spread>, Operand> operands_;
  std::map<std::pair<StringRef, Values>, Held> held_;
  MapVector<Value*, Held*> holders_;
  SetVector<CallInst*> calls_;
  std::deque<std::function<void()>> unfilled_phis_;
};

}  // namespace

void rewrite_region(const WaveRegion& region, const Architecture& architecture, const FunctionFacts& facts) {
  Rewriter(region, architecture, facts).run();
}

}  // namespace cuferry::lowering::amd::matrix
