// A lane then needs an address that another lane computed, perhaps one of the other warp. It repeats that lane's
// computation, so that the shuffles move to the terms that a loop does not change.
#include "lowering/amd/matrix/loads.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

#include "lowering/kernels.hpp"

namespace cuferry::lowering::amd::matrix {

using namespace llvm;

namespace {

// A bound on the instructions that are repeated for one address.
constexpr unsigned longest_repetition = 12;

CallInst* load_behind(Value* word) {
  auto* part = dyn_cast<ExtractValueInst>(word);
  return part && called_load(*part->getAggregateOperand()) ? cast<CallInst>(part->getAggregateOperand()) : nullptr;
}

// The lanes of a wave move in step, so a fence between them lets no other store in.
bool may_change_memory(const Instruction& instruction) {
  if (const auto* fence = dyn_cast<FenceInst>(&instruction)) {
    return fence->getContext().getSyncScopeName(fence->getSyncScopeID()) != "wavefront";
  }
  const auto* call = dyn_cast<CallInst>(&instruction);
  const Function* callee = call ? call->getCalledFunction() : nullptr;
  if (callee && (load_in(*callee) || product_in(*callee) || callee->getName() == "llvm.amdgcn.wave.barrier")) {
    return false;
  }
  return instruction.mayWriteToMemory();
}

// A pointer, or a shared address as a number, and the constant that the load adds to it.
std::pair<Value*, int> split_address(CallInst& load) {
  using namespace PatternMatch;
  const DataLayout& layout = load.getDataLayout();
  Value* root = load.getArgOperand(1);
  if (auto* cast = dyn_cast<AddrSpaceCastOperator>(root)) root = cast->getPointerOperand();
  for (std::int64_t total = 0;;) {
    Value* inner = nullptr;
    const APInt* term = nullptr;
    APInt offset(root->getType()->isPointerTy() ? layout.getIndexTypeSizeInBits(root->getType()) : 32, 0);
    if (auto* element = dyn_cast<GEPOperator>(root); element && element->accumulateConstantOffset(layout, offset)) {
      inner = element->getPointerOperand();
    } else if (match(root, m_AddLike(m_Value(inner), m_APInt(term)))) {
      offset = *term;
    } else if (!match(root, m_PtrToInt(m_Value(inner))) || inner->getType()->getPointerAddressSpace() != shared_space) {
      return {root, total};
    }
    if (!offset.isSignedIntN(24) || !isInt<24>(total)) return {root, total};
    total += offset.getSExtValue();
    root = inner;
  }
}

// Numbers for some lanes, as the least of them and what each has beyond it. Other addresses can share that table.
class Offsets {
 public:
  void set(unsigned lane, int number) { numbers_[lane] = number; }
  int least() const { return min_element(numbers_, less_second())->second; }
  LaneTable beyond_least() const {
    LaneTable table;
    const int base = least();
    for (const auto& [lane, number] : numbers_) table[lane] = number - base;
    return table;
  }

 private:
  std::map<unsigned, int> numbers_;
};

// For the lanes that start from one pointer and stride: the lane that has those, the row in memory, and bytes into it.
struct Stream {
  LaneTable from;
  Offsets rows, bytes;
};

}  // namespace

CallInst* Loads::last_load(const Fragment& fragment) const {
  CallInst *first = nullptr, *last = nullptr;
  for (Value* word : fragment.registers) {
    if (!word) continue;
    CallInst* call = load_behind(word);
    if (!call || !region_.whole.contains(call->getParent())) return nullptr;
    if (!first) first = last = call;
    if (call->getParent() != first->getParent() || called_load(*call) != called_load(*first)) return nullptr;
    // Shared addresses may be numbers or pointers, and other pointers must be of one space.
    if (called_load(*call)->line_tiles &&
        split_address(*call).first->getType() != split_address(*first).first->getType())
      return nullptr;
    if (call->comesBefore(first)) first = call;
    if (last->comesBefore(call)) last = call;
  }
  return none_of(make_range(first->getIterator(), last->getIterator()), may_change_memory) ? last : nullptr;
}

Values Loads::load(IRBuilder<>& builder, const Fragment& fragment) {
  const Unit& unit = *fragment.unit;
  const MatrixLoad kind = *called_load(*load_behind(fragment.registers[0]));
  const bool has_runs = !kind.is_transposed && (fragment.order == Order::contiguous || unit.groups() == 1);
  const unsigned run = has_runs ? std::min(unit.words, 4U) : 1;
  const unsigned parts = kind.is_transposed ? 4 / kind.element_bytes : 1;
  Values words;
  for (unsigned warp = 0; warp < unit.warps(); ++warp) {
    for (unsigned word = 0; word < unit.words; word += run) {
      if (fragment.is_padding(unit.operand_place(fragment.role, fragment.order, warp, 0, word).word)) {
        words.append(run, builder.getInt32(0));
      } else if (parts > 1) {
        Type* element = builder.getIntNTy(32 / parts);
        Value* packed = PoisonValue::get(FixedVectorType::get(element, parts));
        for (unsigned part = 0; part < parts; ++part) {
          Value* place = address(builder, fragment, warp, word, part * kind.element_bytes);
          packed = builder.CreateInsertElement(packed, builder.CreateLoad(element, place), part);
        }
        words.push_back(builder.CreateBitCast(packed, builder.getInt32Ty()));
      } else {
        // CUDA asks for rows of 16 bytes' alignment. Only shared memory is faster for knowing it.
        Value* place = address(builder, fragment, warp, word, 0);
        const Align alignment(place->getType()->getPointerAddressSpace() == shared_space ? 4 * run : 4);
        Value* loaded = builder.CreateAlignedLoad(FixedVectorType::get(builder.getInt32Ty(), run), place, alignment);
        for (unsigned i = 0; i < run; ++i) words.push_back(builder.CreateExtractElement(loaded, i));
      }
    }
  }
  return words;
}

Value* Loads::address(IRBuilder<>& builder, const Fragment& fragment, unsigned warp, unsigned word, unsigned byte) {
  const MatrixLoad kind = *called_load(*load_behind(fragment.registers[0]));
  const unsigned size = kind.element_bytes;
  MapVector<std::pair<Value*, Value*>, Stream> streams;
  LaneTable choice;
  for (unsigned lane = 0; lane < lanes_.size(); ++lane) {
    const OperandPlace place = fragment.unit->operand_place(fragment.role, fragment.order, warp, lane, word);
    Value* held = fragment.registers[place.word / 4 * 2 + place.tile];
    if (!held) held = fragment.registers[place.word / 4 * 2];
    CallInst& call = *load_behind(held);
    const unsigned tile = cast<ExtractValueInst>(held)->getIndices()[0];
    const unsigned line = place.line + (kind.line_tiles ? tile % kind.line_tiles * 8 : 0);
    const unsigned along = place.word % 4 * 4 + byte + (kind.line_tiles ? tile / kind.line_tiles * 16 : 0);
    const unsigned row = kind.is_transposed ? along / size : line;
    const auto [root, offset] = split_address(call);
    const auto stream = streams.try_emplace({root, kind.line_tiles ? call.getArgOperand(2) : nullptr}).first;
    choice[lane] = stream - streams.begin();
    stream->second.from[lane] = 32 * warp + (kind.line_tiles ? 0 : 8 * tile + row);
    stream->second.rows.set(lane, row);
    stream->second.bytes.set(lane, offset + static_cast<int>(kind.is_transposed ? line * size : along));
  }
  // The terms that only the lane decides come first, and the constants last.
  int least = INT_MAX;
  for (const auto& [source, stream] : streams) least = std::min(least, stream.bytes.least());
  Values addresses;
  for (const auto& [source, stream] : streams) {
    Value* start = as_seen_by(source.first, stream.from);
    if (!start->getType()->isPointerTy()) start = builder.CreateIntToPtr(start, builder.getPtrTy(shared_space));
    Type* index = builder.GetInsertBlock()->getDataLayout().getIndexType(start->getType());
    Value* own = builder.CreateZExt(lanes_.number(stream.bytes.beyond_least()), index);
    Value* common = ConstantInt::get(index, stream.bytes.least() - least);
    if (source.second) {
      Value* stride = builder.CreateZExt(as_seen_by(source.second, stream.from), index);
      stride = builder.CreateMul(stride, ConstantInt::get(index, size));
      Value* rows = builder.CreateZExt(lanes_.number(stream.rows.beyond_least()), index);
      own = builder.CreateAdd(builder.CreateMul(rows, stride), own);
      common = builder.CreateAdd(builder.CreateMul(stride, ConstantInt::get(index, stream.rows.least())), common);
    }
    addresses.push_back(builder.CreatePtrAdd(builder.CreatePtrAdd(start, own), common));
  }
  return builder.CreatePtrAdd(lanes_.choose(builder, addresses, choice), builder.getInt32(least));
}

// `value` as the lanes in the table hold it. It is used by the whole wave, so it was made by the whole wave.
Value* Loads::as_seen_by(Value* value, const LaneTable& from, unsigned depth) {
  const auto is_uniform = [&](const Value* any) { return isa<Constant>(any) || uniform_.contains(any); };
  if (is_uniform(value)) return value;
  Value*& seen = seen_[{value, from}];
  if (seen) return seen;
  const BasicBlock::iterator place = region_.after(value);
  IRBuilder<> builder(place->getParent(), place);
  auto* original = dyn_cast<Instruction>(value);
  const bool may_vary = region_.is_loop && region_.contains(value) && depth < longest_repetition;
  auto* phi = dyn_cast<PHINode>(value);
  const bool is_repeatable =
      phi ? region_.is_chosen_together(*phi)
          : original && isa<BinaryOperator, CastInst, GetElementPtrInst, SelectInst, CmpInst>(original);
  // Elsewhere, a pointer that is the same in all lanes stays out of the shuffle.
  const auto* element = dyn_cast<GetElementPtrInst>(value);
  if (!is_repeatable || !(may_vary || (element && count_if(element->operands(), std::not_fn(is_uniform)) == 1))) {
    return seen = shuffle(builder, value, from);
  }
  Instruction* copy = original->clone();
  seen = copy;
  if (phi) copy->insertBefore(phi->getIterator());
  for (Use& operand : copy->operands()) operand.set(as_seen_by(operand, from, depth + 1));
  if (!phi) copy->insertBefore(place);
  return copy;
}

Value* Loads::shuffle(IRBuilder<>& builder, Value* value, const LaneTable& from) {
  const unsigned bits = builder.GetInsertBlock()->getDataLayout().getTypeSizeInBits(value->getType());
  Type* whole = builder.getIntNTy(alignTo(bits, 32));
  Value* number = builder.CreateZExt(builder.CreateBitOrPointerCast(value, builder.getIntNTy(bits)), whole);
  Value* words = builder.CreateBitCast(number, FixedVectorType::get(builder.getInt32Ty(), divideCeil(bits, 32)));
  for (unsigned i = 0; 32 * i < bits; ++i) {
    words = builder.CreateInsertElement(words, lanes_.read(builder, builder.CreateExtractElement(words, i), from), i);
  }
  number = builder.CreateTrunc(builder.CreateBitCast(words, whole), builder.getIntNTy(bits));
  return builder.CreateBitOrPointerCast(number, value->getType());
}

}  // namespace cuferry::lowering::amd::matrix
