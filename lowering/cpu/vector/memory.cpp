// Loads and stores: one vector where the lanes' addresses follow each other, and otherwise a gather or a loop. Each
// quick form is behind the guard of its address, with the slow one as its fallback.
//
// coalesce-records: where the stores of a full gang fill the records of an array of small structs, it shuffles their
// fields and writes whole records. clusters.cpp has the loads.
//
// coalesce-runs: where rows are shorter than the gang, a guard looks for runs of lanes with consecutive addresses.
//
// prefetch-tiles: a kernel that works on tiles prefetches for the blocks beside its own, which is right anywhere.
// So does one that streams through memory, for the blocks that come later.
#include <llvm/Analysis/VectorUtils.h>

#include "lowering/cpu/analysis/effects.hpp"
#include "lowering/cpu/analysis/memory_spaces.hpp"
#include "lowering/cpu/ir/thresholds.hpp"
#include "lowering/cpu/vector/lanes.hpp"
#include "lowering/cpu/vector/private_arrays.hpp"
#include "lowering/primitives.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

bool is_in_rows(const Lanes& lanes, const Value* value, unsigned depth) {
  const auto* instruction = dyn_cast<Instruction>(value);
  if (!instruction || !depth || lanes.shape(instruction).is_linear()) return false;
  if (isa<LoadInst>(instruction))
    return lanes.plan.style.spans_rows && instruction->hasMetadata(LLVMContext::MD_invariant_load);
  const bool wraps = is_contained({Instruction::URem, Instruction::SRem, Instruction::And}, instruction->getOpcode());
  if (wraps && lanes.shape(instruction->getOperand(0)).stride == 1) return true;
  if (isa<PHINode>(instruction))
    return is_in_rows(lanes, instruction->getOperand(0), depth / 2) ||
           is_in_rows(lanes, instruction->getOperand(instruction->getNumOperands() - 1), depth / 2);
  return isa<BinaryOperator, CastInst, GetElementPtrInst>(instruction) &&
         any_of(instruction->operands(), [&](const Value* operand) { return is_in_rows(lanes, operand, depth - 1); });
}

namespace {

// Whether arithmetic on blockIdx.x gives the value, so that other blocks are likely to read other memory.
bool moves_with_block(const Value* value, unsigned depth = cost::longest_recomputed_chain / 2) {
  const auto* instruction = dyn_cast<Instruction>(value);
  if (!instruction || !depth) return false;
  if (called_primitive(*instruction) == Primitive::block_index) {
    const auto* axis = dyn_cast<ConstantInt>(instruction->getOperand(0));
    return axis && axis->isZero();
  }
  return (is_arithmetic(*instruction) || isa<PHINode>(instruction)) &&
         any_of(instruction->operands(), [&](const Value* operand) { return moves_with_block(operand, depth - 1); });
}

class AccessEmitter {
 public:
  AccessEmitter(Lanes& lanes, Instruction& original)
      : lanes_(lanes),
        builder_(lanes.builder),
        original_(original),
        store_(dyn_cast<StoreInst>(&original)),
        pointer_(getLoadStorePointerOperand(&original)),
        type_(getLoadStoreType(&original)),
        size_(original.isAtomic() ? 0 : element_size(type_, original.getDataLayout())),
        address_(lanes.emitted(pointer_)),
        shape_(lanes.shape(pointer_)),
        alignment_(commonAlignment(getLoadStoreAlignment(&original), size_)) {}

  void emit(Records& records) {
    if (records.stores.contains(&original_)) return store_records(records.stores[&original_]);
    if (records.clusters.contains(&original_)) return emit_cluster(lanes_, records.clusters[&original_]);
    const bool is_linear = size_ && shape_.is_linear();
    if (is_linear && shape_.stride == 0) return store_ ? store_last_lane() : load_once();
    if (is_linear && std::abs(shape_.stride) == size_) {
      if (!is_between_barriers_of_a_loop()) prefetch_for_later_tiles(address_.base);
      if (shape_.stride > 0 && streams())
        prefetch_for_later_blocks(lanes_, original_, size_ * lanes_.width, [&] { return address_.base; });
      return define(original_,
                    lanes_.either(address_.valid, [&] { return contiguous(); }, [&] { return scattered(original_); }));
    }
    const bool is_record = is_linear && shape_.stride > 0 && shape_.stride % size_ == 0 &&
                           shape_.stride <= cost::most_fields * size_ && !original_.isVolatile();
    if (store_ && ((is_record && defer_stores(records)) || emit_store_in_pieces(lanes_, *store_))) return;
    const bool may_have_runs = size_ >= 4 && !original_.isVolatile() && !lanes_.plan.style.compact &&
                               !shape_.is_linear() && lanes_.width > cost::run_length && is_in_rows(lanes_, pointer_);
    define(original_, may_have_runs && lanes_.choose("coalesce-runs") ? in_runs() : scattered(original_));
  }

 private:
  using Fields = Records::Fields;

  void define(Instruction& access, Value* vector) {
    if (!store_) lanes_.define(&access, {vector});
  }

  // No other core touches this memory, and it has margins, so inactive lanes' places may be read and rewritten.
  bool is_ours() const { return is_shared(*pointer_) || is_private(*pointer_); }

  // A tile has more rows than the processor follows by itself.
  void prefetch_for_later_tiles(Value* address) {
    if (lanes_.plan.style.in_tiles && !is_ours() && lanes_.choose("prefetch-tiles"))
      emit_prefetch(builder_, address, cost::tile_prefetch_distance);
  }

  // A loop has a direction of its own, and a long kernel gives the processor time to fetch by itself.
  bool streams() const {
    const Style& style = lanes_.plan.style;
    return !style.in_tiles && !style.compact && !lanes_.plan.order.loops[original_.getParent()];
  }

  // Such a loop goes from tile to tile by itself, as a matrix product does.
  bool is_between_barriers_of_a_loop() const {
    const Loop* loop = lanes_.plan.order.loops[original_.getParent()];
    return loop && (loop->getParentLoop() ||
                    any_of(loop->blocks(), [](const BasicBlock* block) { return any_of(*block, waits_at_barrier); }));
  }

  bool has_masked_moves() const { return size_ >= 4 || lanes_.has_mask_registers; }

  Value* scattered(Instruction& access) {
    if (size_ < 4 || (store_ && !lanes_.has_mask_registers)) return lanes_.run_in_each_lane(access);
    if (lanes_.width <= 32) return in_one_instruction(access);
    // A gather takes as long for a few lanes as for all.
    Value* count = builder_.CreateUnaryIntrinsic(Intrinsic::ctpop, lanes_.mask);
    return lanes_.either(
        builder_.CreateICmpUGT(count, ConstantInt::get(count->getType(), lanes_.width / 2)),
        [&] { return in_one_instruction(access); }, [&] { return lanes_.run_in_each_lane(access); });
  }

  Value* in_one_instruction(Instruction& access) {
    Value* addresses = lanes_.vector(getLoadStorePointerOperand(&access));
    Value* active = lanes_.to_conditions(lanes_.mask);
    if (store_) return builder_.CreateMaskedScatter(lanes_.vector(access.getOperand(0)), addresses, alignment_, active);
    Type* type = lanes_.vector_type(type_);
    return builder_.CreateMaskedGather(type, addresses, alignment_, active, Constant::getNullValue(type));
  }

  // Looks whether each few lanes have addresses that follow each other.
  Value* in_runs() {
    Value* addresses = builder_.CreateFreeze(lanes_.vector(pointer_));
    prefetch_for_later_tiles(builder_.CreateExtractElement(addresses, lanes_.width - 1));
    SmallVector<int> leaders;
    SmallVector<Constant*> offsets;
    for (unsigned lane = 0; lane < lanes_.width; ++lane) {
      leaders.push_back(lane - lane % cost::run_length);
      offsets.push_back(builder_.getInt64(lane % cost::run_length * size_));
    }
    Value* expected =
        builder_.CreatePtrAdd(builder_.CreateShuffleVector(addresses, leaders), ConstantVector::get(offsets));
    Value* follow = builder_.CreateAndReduce(builder_.CreateICmpEQ(addresses, expected));
    const auto run_by_run = [&]() -> Value* {
      SmallVector<Value*> loaded;
      for (unsigned first = 0; first < lanes_.width; first += cost::run_length) {
        Value* start = builder_.CreateExtractElement(addresses, first);
        if (!store_) {
          loaded.push_back(
              builder_.CreateAlignedLoad(FixedVectorType::get(type_, cost::run_length), start, alignment_));
          continue;
        }
        Value* values = lanes_.vector(store_->getValueOperand());
        builder_.CreateAlignedStore(
            builder_.CreateShuffleVector(values, createSequentialMask(first, cost::run_length, 0)), start, alignment_);
      }
      return store_ ? nullptr : concatenateVectors(builder_, loaded);
    };
    return lanes_.either(builder_.CreateAnd(follow, lanes_.all_active()), run_by_run,
                         [&] { return scattered(original_); });
  }

  void load_once() {
    Value* vector = lanes_.either(
        address_.valid,
        [&] {
          return lanes_.splat(builder_.CreateAlignedLoad(type_, address_.base, alignment_, original_.isVolatile()));
        },
        [&] { return scattered(original_); });
    if (!lanes_.shape(&original_).is_linear()) return define(original_, vector);
    // A phi of its own, so that the vector can go if only the base is used.
    auto* merged = dyn_cast<PHINode>(vector);
    Value* base = merged ? builder_.CreatePHI(type_, 2) : builder_.CreateExtractElement(vector, std::uint64_t{0});
    if (merged) {
      cast<PHINode>(base)->addIncoming(getSplatValue(merged->getIncomingValue(0)), merged->getIncomingBlock(0));
      cast<PHINode>(base)->addIncoming(Constant::getNullValue(type_), merged->getIncomingBlock(1));
    }
    lanes_.define(&original_, {vector, base, address_.valid});
  }

  void store_last_lane() {
    const auto store_once = [&] {
      Value* stored = store_->getValueOperand();
      Value* value = lanes_.base(stored);
      if (!lanes_.shape(stored).is_uniform()) {
        Value* above = builder_.CreateBinaryIntrinsic(Intrinsic::ctlz, lanes_.mask, builder_.getTrue());
        Value* last = builder_.CreateXor(above, lanes_.width - 1);
        value = builder_.CreateExtractElement(lanes_.vector(stored), last);
      }
      return builder_.CreateAlignedStore(value, address_.base, alignment_, original_.isVolatile());
    };
    lanes_.either(address_.valid, store_once, [&] { return scattered(original_); });
  }

  Value* contiguous() {
    const bool backwards = shape_.stride < 0;
    const auto in_order = [&](Value* vector) { return backwards ? builder_.CreateVectorReverse(vector) : vector; };
    Value* start = lanes_.advance(address_.base, builder_.getInt64(backwards ? shape_.stride * (lanes_.width - 1) : 0));
    Type* type = lanes_.vector_type(type_);
    const auto active = [&] { return in_order(lanes_.to_conditions(lanes_.mask)); };
    const auto load_all = [&] { return builder_.CreateAlignedLoad(type, start, alignment_, original_.isVolatile()); };
    if (!store_) {
      if (is_ours()) return in_order(load_all());
      const auto load_some = [&]() -> Value* {
        if (!has_masked_moves()) return scattered(original_);
        return in_order(builder_.CreateMaskedLoad(type, start, alignment_, active(), Constant::getNullValue(type)));
      };
      // On Zen 3 and Zen 5, a stream of masked loads that miss the cache takes twice as long as plain ones.
      if (has_masked_moves() && lanes_.plan.style.compact) return load_some();
      return lanes_.either(lanes_.all_active(), [&] { return in_order(load_all()); }, load_some);
    }
    Value* value = in_order(lanes_.vector(store_->getValueOperand()));
    const auto store_all = [&](Value* all) {
      return builder_.CreateAlignedStore(all, start, alignment_, original_.isVolatile());
    };
    const auto store_some = [&]() -> Value* {
      if (is_ours() && !lanes_.has_mask_registers) {
        Value* old = load_all();
        return store_all(builder_.CreateSelect(active(), value, old));
      }
      return has_masked_moves() ? builder_.CreateMaskedStore(value, start, alignment_, active()) : scattered(original_);
    };
    if (lanes_.alone && is_interleaved(original_)) return store_all(value);
    // AVX2's masked store is many times slower than a plain one.
    return lanes_.has_mask_registers || (is_ours() && lanes_.plan.style.compact)
               ? store_some()
               : lanes_.either(lanes_.all_active(), [&] { return store_all(value); }, store_some);
  }

  // This access, and those after it to other fields of the same record with nothing in the way.
  Fields find_fields() const {
    const std::int64_t count = shape_.stride / size_;
    Fields fields{{0, &original_}};
    Instruction* other = &original_;
    for (int i = 0; i < cost::field_reach && (other = other->getNextNode()); ++i) {
      const bool is_alike = other->getOpcode() == original_.getOpcode() && getLoadStoreType(other) == type_ &&
                            !other->isAtomic() && !other->isVolatile();
      const auto offset =
          is_alike ? getLoadStorePointerOperand(other)->getPointerOffsetFrom(pointer_, original_.getDataLayout())
                   : std::nullopt;
      const std::int64_t index = offset.value_or(0) / size_;
      const bool fits = offset && *offset % size_ == 0 && index - fields.begin()->first < count &&
                        fields.rbegin()->first - index < count;
      if (fits && fields.try_emplace(index, other).second) continue;
      if (other->mayReadOrWriteMemory()) break;
    }
    return fields;
  }

  // Leaves the stores of a whole record to the last of them, which has all the values.
  bool defer_stores(Records& records) {
    const Fields fields = find_fields();
    if (std::ssize(fields) != shape_.stride / size_ || !lanes_.choose("coalesce-records")) return false;
    const auto last = max_element(fields, [](const auto& a, const auto& b) { return a.second->comesBefore(b.second); });
    for (const auto& [index, store] : fields) {
      records.stores[last->second][index - last->first] = store;
      if (store != last->second) records.taken.insert(store);
    }
    return true;
  }

  Value* start_of(const Fields& fields) {
    return lanes_.advance(address_.base, builder_.getInt64(fields.begin()->first * size_));
  }
  Value* is_whole() {
    if (lanes_.plan.style.compact && shape_.stride * lanes_.width > cost::most_compact_record_bytes)
      return builder_.getFalse();
    return builder_.CreateAnd(address_.valid, lanes_.all_active());
  }

  void store_records(const Fields& fields) {
    const auto together = [&] {
      const auto values =
          map_to_vector(fields, [&](const auto& field) { return lanes_.vector(field.second->getOperand(0)); });
      Value* mixed = builder_.CreateShuffleVector(concatenateVectors(builder_, values),
                                                  createInterleaveMask(lanes_.width, fields.size()));
      return builder_.CreateAlignedStore(mixed, start_of(fields), alignment_);
    };
    lanes_.either(is_whole(), together, [&] {
      return lanes_.each_lane(builder_.getVoidTy(), [&](Lanes::Lane& lane) {
        for (const auto& field : fields) lane.run(*field.second);
        return nullptr;
      });
    });
  }

  Lanes& lanes_;
  Lanes::Builder& builder_;
  Instruction& original_;
  StoreInst* const store_;
  Value* const pointer_;
  Type* const type_;
  const std::int64_t size_;
  const Emitted address_;
  const Shape shape_;
  const Align alignment_;
};

}  // namespace

std::int64_t element_size(Type* type, const DataLayout& layout) {
  if (!VectorType::isValidElementType(type)) return 0;
  const std::uint64_t bits = layout.getTypeSizeInBits(type);
  return isPowerOf2_64(bits) && bits >= 8 && bits <= 64 ? bits / 8 : 0;
}

// The processor's own prefetcher stops at each page, and does not follow warps that take turns at a row.
void prefetch_for_later_blocks(Lanes& lanes, const Instruction& access, std::int64_t bytes,
                               function_ref<Value*()> first) {
  const Value* pointer = getLoadStorePointerOperand(&access);
  if (is_shared(*pointer) || is_private(*pointer) || !moves_with_block(pointer) || !lanes.choose("prefetch-tiles"))
    return;
  Value* address = first();
  for (unsigned offset = 0; offset < bytes; offset += cost::cache_line)
    emit_prefetch(lanes.builder, address, cost::stream_prefetch_distance + offset);
}

void emit_access(Lanes& lanes, Instruction& original, Records& records) {
  AccessEmitter(lanes, original).emit(records);
}

}  // namespace cuferry::lowering::cpu
