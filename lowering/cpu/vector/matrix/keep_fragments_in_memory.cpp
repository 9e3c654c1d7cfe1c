// keep-fragments-in-memory: a matrix routine finds its registers in memory, and copying them there and back would take
// as long as a product. This pass assumes that gangs are whole warps, and that private arrays are widened. It leaves
// calls that take the addresses of their operands, and after those the addresses of their results.
//
// An operand that is loaded from a private array, or a result that is stored in one, has its address there. The other
// registers are allocated to slots of Gang::locals, as a code generator allocates a processor's: a phi shares a slot
// with its incoming values where their lives do not overlap. A call writes its slots in every lane, which is right
// because all lanes that have not exited make it together.
//
//   loop: c = phi(0, d); d = mma(a, b, c)   ->   *s = 0; loop: mma(&a, &b, s, s)
#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/IntEqClasses.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <vector>

#include "lowering/cpu/ir/gang.hpp"
#include "lowering/cpu/vector/matrix/motion.hpp"
#include "lowering/cpu/vector/matrix/passes.hpp"
#include "lowering/cpu/vector/matrix/routines.hpp"
#include "lowering/cpu/vector/private_arrays.hpp"
#include "lowering/warp_functions.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

bool is_register_operand(const Use& use) {
  const auto* call = dyn_cast<CallInst>(use.getUser());
  return call && has_matrix_routine(*call) && use.getOperandNo() >= first_register_of(*call);
}

unsigned register_bytes(const Value& value) { return value.getType()->getPrimitiveSizeInBits() / 8; }

// For each value, the definitions after which it is alive, with its own. Two values can share a slot if they have none
// in common. The results of a call are defined together, and so are the phis of a block.
class Lives {
 public:
  explicit Lives(ArrayRef<Instruction*> values) {
    for (const Instruction* value : values) {
      const Instruction* point = point_of(*value);
      if (numbers_.try_emplace(point, numbers_.size()).second) points_[point->getParent()].push_back(point);
    }
  }

  BitVector of(Instruction& value) const {
    BitVector life(numbers_.size());
    const Instruction* start = point_of(value);
    life.set(numbers_.at(start));
    SmallPtrSet<const BasicBlock*, 16> seen;
    SmallVector<const Instruction*> ends;
    for (const Use* use : uses_through_casts(value)) {
      const auto* phi = dyn_cast<PHINode>(use->getUser());
      ends.push_back(phi ? phi->getIncomingBlock(*use)->getTerminator() : cast<Instruction>(use->getUser()));
    }
    while (!ends.empty()) {
      const Instruction* end = ends.pop_back_val();
      const BasicBlock* block = end->getParent();
      const bool is_home = block == start->getParent();
      if (const auto points = points_.find(block); points != points_.end()) {
        for (const Instruction* point : points->second) {
          if (point->comesBefore(end) && (!is_home || start->comesBefore(point))) life.set(numbers_.at(point));
        }
      }
      if (is_home) continue;
      for (const BasicBlock* before : predecessors(block)) {
        if (seen.insert(before).second) ends.push_back(before->getTerminator());
      }
    }
    return life;
  }

 private:
  static const Instruction* point_of(const Instruction& value) {
    if (isa<PHINode>(value)) return &value.getParent()->front();
    const auto* call = isa<ExtractValueInst>(value) ? dyn_cast<CallInst>(value.getOperand(0)) : nullptr;
    return call && has_matrix_routine(*call) ? call : &value;
  }

  DenseMap<const Instruction*, unsigned> numbers_;
  DenseMap<const BasicBlock*, SmallVector<const Instruction*>> points_;
};

class Placement {
 public:
  Placement(Function& function, std::uint32_t local_bytes)
      : function_(function), builder_(function.getContext()), end_(local_bytes) {}

  std::uint32_t run(bool warps_divide) {
    for (CallInst* call : instructions_of<CallInst>(function_)) {
      if (has_matrix_routine(*call)) calls_.push_back({call, extract_results(*call), {}});
    }
    if (calls_.empty()) return end_;
    if (warps_divide) {
      // One part of the warp may make the call for all, and does not know the others' indices.
      for (auto& [call, results, accesses] : calls_) accesses.resize(call->arg_size() + results.size());
    } else {
      use_arrays();
    }
    choose_values();
    allocate();
    rewrite();
    return end_;
  }

 private:
  struct Call {
    CallInst* call;
    SmallVector<Instruction*, 8> results;
    SmallVector<Instruction*, 16> accesses;  // for each argument and then each result, its load or store, or null
  };

  // Brings those loads and stores next to the call, so that it can do them.
  void use_arrays() {
    Motion motion(function_);
    for (auto& [call, results, accesses] : calls_) {
      for (Use& operand : call->args()) {
        auto* load = dyn_cast<LoadInst>(without_casts(operand));
        const bool sinks =
            load && is_register_operand(operand) && is_interleaved(*load) && motion.may_move(*load, *call);
        builder_.SetInsertPoint(call);
        accesses.push_back(sinks ? builder_.Insert(load->clone()) : nullptr);
        if (sinks) operand.set(PoisonValue::get(operand->getType()));
      }
      for (Instruction* result : results) {
        const SmallVector<Use*> uses = uses_through_casts(*result);
        auto* store = uses.size() == 1 ? dyn_cast<StoreInst>(uses[0]->getUser()) : nullptr;
        Instruction& after = *results.back()->getNextNode();
        const bool rises = store && is_interleaved(*store) && motion.may_move(*store, after) &&
                           motion.hoist(store->getPointerOperand(), *call);
        accesses.push_back(rises ? store : nullptr);
        if (!rises) continue;
        store->setOperand(0, result);
        store->moveAfter(results.back());
      }
    }
  }

  void choose_values() {
    for (const auto& [call, results, accesses] : calls_) {
      for (const auto [result, store] : zip(results, drop_begin(accesses, call->arg_size()))) {
        if (!store) values_.insert(result);
      }
    }
    results_ = values_.size();
    for (const Call& each : calls_) {
      for (const Use& operand : make_filter_range(each.call->args(), is_register_operand)) {
        auto* value = dyn_cast<Instruction>(without_casts(operand));
        // A value that one call takes as soon as it is made goes through scratch memory, with no mask.
        if (value &&
            (isa<PHINode>(value) || value->getParent() != each.call->getParent() ||
             count_if(uses_through_casts(*value), [](const Use* use) { return is_register_operand(*use); }) > 1))
          values_.insert(value);
      }
    }
    for (std::size_t i = 0; i < values_.size(); ++i) {
      for (const Use* use : uses_through_casts(*values_[i])) {
        if (auto* phi = dyn_cast<PHINode>(use->getUser())) values_.insert(phi);
      }
      if (!isa<PHINode>(values_[i])) continue;
      for (Value* incoming : values_[i]->operands()) {
        if (auto* phi = dyn_cast<PHINode>(without_casts(incoming))) values_.insert(phi);
      }
    }
  }

  void allocate() {
    const Lives lives(values_.getArrayRef());
    std::vector<BitVector> of_class;
    DenseMap<const Value*, unsigned> numbers;
    for (Instruction* value : values_) {
      numbers[value] = of_class.size();
      of_class.push_back(lives.of(*value));
    }
    IntEqClasses classes(values_.size());
    for (const auto [number, value] : enumerate(values_)) {
      if (!isa<PHINode>(value)) continue;
      for (Value* incoming : value->operands()) {
        const auto found = numbers.find(without_casts(incoming));
        if (found == numbers.end()) continue;
        const unsigned first = classes.findLeader(number);
        const unsigned second = classes.findLeader(found->second);
        if (of_class[first].anyCommon(of_class[second])) continue;
        of_class[first] |= of_class[second];
        of_class[second] = of_class[first];
        classes.join(first, second);
      }
    }
    struct Slot {
      unsigned bytes, offset;
      BitVector taken;
    };
    std::vector<Slot> slots;
    for (const auto [number, value] : enumerate(values_)) {
      // A class's leader is its first member.
      if (const unsigned leader = classes.findLeader(number); leader != number) {
        offsets_[value] = offsets_.lookup(values_[leader]);
        continue;
      }
      const unsigned bytes = register_bytes(*value);
      const BitVector& life = of_class[number];
      auto slot = find_if(slots, [&](const Slot& any) { return any.bytes == bytes && !any.taken.anyCommon(life); });
      if (slot == slots.end()) {
        slot = slots.insert(slot, {bytes, end_, {}});
        end_ += bytes * matrix_lanes;
      }
      slot->taken |= life;
      offsets_[value] = slot->offset;
    }
  }

  Value* slot_of(const Value& value) {
    Value* own = builder_.CreateGEP(value.getType(), locals_, lane_);
    return field_address(builder_, own, offsets_.at(&value));
  }

  // The operand as it is at the builder's place.
  Value* read(Value* operand) {
    const Value* value = without_casts(operand);
    return offsets_.contains(value) ? builder_.CreateLoad(operand->getType(), slot_of(*value)) : operand;
  }

  void copy_on_edge(BasicBlock* from, BasicBlock* to) {
    SmallVector<std::pair<PHINode*, Value*>> copies;
    for (PHINode& phi : to->phis()) {
      Value* incoming = phi.getIncomingValueForBlock(from);
      if (!offsets_.contains(&phi) || isa<UndefValue>(incoming)) continue;
      if (offsets_.lookup_or(without_casts(incoming), ~0U) != offsets_.at(&phi)) copies.emplace_back(&phi, incoming);
    }
    if (copies.empty()) return;
    if (!from->getUniqueSuccessor()) from = SplitBlockPredecessors(to, from, ".copies");
    builder_.SetInsertPoint(from->getTerminator());
    for (auto& copy : copies) copy.second = read(copy.second);
    for (const auto& [phi, value] : copies) builder_.CreateStore(value, slot_of(*phi));
  }

  void call_with_addresses(const Call& each) {
    const auto& [call, results, accesses] = each;
    builder_.SetInsertPoint(call);
    SmallVector<Value*, 32> arguments(call->args());
    arguments.append(results.begin(), results.end());
    for (unsigned i = first_register_of(*call); i < arguments.size(); ++i) {
      const Value* value = without_casts(arguments[i]);
      if (accesses[i]) arguments[i] = getLoadStorePointerOperand(accesses[i]);
      if (!accesses[i] && offsets_.contains(value)) arguments[i] = slot_of(*value);
    }
    // Any of the operands may still be a value, so the function takes whatever it is given.
    const Function& old = *call->getCalledFunction();
    auto* type = FunctionType::get(builder_.getVoidTy(), true);
    auto* function = cast<Function>(
        function_.getParent()->getOrInsertFunction((old.getName() + ".in_memory").str(), type).getCallee());
    function->addFnAttr(old.getFnAttribute(warp_function_attribute));
    function->setConvergent();
    builder_.CreateCall(function, arguments);
  }

  void rewrite() {
    builder_.SetInsertPoint(function_.front().begin());
    locals_ = emit_locals(builder_);
    lane_ = builder_.CreateZExt(emit_marker(builder_, Marker::lane), builder_.getInt64Ty());
    SmallSetVector<BasicBlock*, 16> joins;
    for (const auto [number, value] : enumerate(values_)) {
      if (isa<PHINode>(value)) joins.insert(value->getParent());
      if (number >= results_ && !isa<PHINode>(value)) {
        builder_.SetInsertPoint(value->getNextNode());
        builder_.CreateStore(value, slot_of(*value));
        continue;
      }
      for (Use* use : uses_through_casts(*value)) {
        if (isa<PHINode>(use->getUser()) || is_register_operand(*use)) continue;
        builder_.SetInsertPoint(cast<Instruction>(use->getUser()));
        use->set(read(*use));
      }
    }
    for (BasicBlock* block : joins) {
      for (BasicBlock* from : SmallSetVector<BasicBlock*, 4>(from_range, predecessors(block)))
        copy_on_edge(from, block);
    }
    for (const Call& each : calls_) call_with_addresses(each);
    const auto erase = [](Instruction* old) { replace_instruction(*old, PoisonValue::get(old->getType())); };
    for (Instruction* phi : make_filter_range(values_, IsaPred<PHINode>)) erase(phi);
    for (const auto& [call, results, accesses] : calls_) {
      for (Instruction* access : accesses) {
        if (access) access->eraseFromParent();
      }
      for_each(results, erase);
      call->eraseFromParent();
    }
  }

  Function& function_;
  IRBuilder<> builder_;
  std::uint32_t end_;
  std::vector<Call> calls_;
  SetVector<Instruction*> values_;  // those that have slots; the calls' results come first
  std::size_t results_ = 0;
  DenseMap<const Value*, unsigned> offsets_;
  Value* locals_ = nullptr;
  Value* lane_ = nullptr;
};

}  // namespace

std::uint32_t keep_fragments_in_memory(Function& function, std::uint32_t local_bytes, bool warps_divide) {
  return Placement(function, local_bytes).run(warps_divide);
}

}  // namespace cuferry::lowering::cpu
