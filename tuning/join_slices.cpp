// join-slices: an array that is cleared as halves and then used as words is cut into halves by SROA, and a loop puts
// each word together again in every iteration. Besides the work, ptxas then runs `wgmma` instructions one at a time,
// since their accumulators pass through other registers. This pass carries the whole word instead. It follows single
// bytes through shifts, masks and phis, and acts only if every way round the loop brings one word's bytes back in
// order.
//
//   lo = phi(0, w & 0xffff); hi = phi(0, w >> 16); use(hi << 16 | lo)   ->   use(phi(0, w))

#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include <map>
#include <vector>

#include "tuning/cost_model.hpp"
#include "tuning/passes.hpp"

namespace cuferry::tuning {

using namespace llvm;

namespace {

// A byte of `source`, by its place from the low end; without a source, `number` is the byte itself.
struct Byte {
  Value* source = nullptr;
  uint64_t number = 0;

  auto operator<=>(const Byte&) const = default;
};

using Bytes = std::vector<Byte>;

// 0 for a type that is not cut into bytes here.
size_t byte_count(const Type* type) {
  const unsigned bits = type->isVectorTy() ? 0 : type->getScalarSizeInBits();
  return bits % 8 == 0 && bits <= 64 ? bits / 8 : 0;
}

Bytes bytes_of(Value* value, int depth = cost::deepest_slice);

// Empty unless the instruction only moves or clears whole bytes.
Bytes moved_bytes(Instruction& instruction, int depth) {
  const size_t count = byte_count(instruction.getType());
  const unsigned opcode = instruction.getOpcode();
  if (isa<ZExtInst, TruncInst, BitCastInst>(instruction)) {
    Bytes bytes = bytes_of(instruction.getOperand(0), depth);
    if (!bytes.empty()) bytes.resize(count);
    return bytes;
  }
  if (!is_contained({Instruction::Shl, Instruction::LShr, Instruction::And, Instruction::Or}, opcode)) return {};
  Bytes bytes = bytes_of(instruction.getOperand(0), depth);
  if (instruction.isShift()) {
    const auto* amount = dyn_cast<ConstantInt>(instruction.getOperand(1));
    if (!amount || amount->getZExtValue() % 8 != 0 || amount->getZExtValue() / 8 >= count) return {};
    const auto places = static_cast<ptrdiff_t>(amount->getZExtValue() / 8);
    if (opcode == Instruction::Shl) bytes.insert(bytes.begin(), places, Byte());
    if (opcode == Instruction::LShr) bytes.erase(bytes.begin(), bytes.begin() + places);
    bytes.resize(count);
    return bytes;
  }
  const Byte neutral{nullptr, opcode == Instruction::And ? 0xffU : 0};
  for (auto&& [byte, other] : zip(bytes, bytes_of(instruction.getOperand(1), depth))) {
    if (other == neutral) continue;
    if (byte != neutral && other != Byte()) return {};
    byte = other;
  }
  return bytes;
}

Bytes bytes_of(Value* value, int depth) {
  const size_t count = byte_count(value->getType());
  auto* instruction = dyn_cast<Instruction>(value);
  Bytes bytes = instruction && count != 0 && depth > 0 ? moved_bytes(*instruction, depth - 1) : Bytes();
  const auto* number = dyn_cast<ConstantInt>(value);
  for (size_t i = bytes.size(); i < count; ++i)
    bytes.push_back(number ? Byte{nullptr, number->getZExtValue() >> 8 * i & 0xff} : Byte{value, i});
  return bytes;
}

Value* whole_source(const Bytes& word) {
  Value* source = word.front().source;
  return source && bytes_of(source, 0) == word ? source : nullptr;
}

// The block whose phis supply all the bytes.
BasicBlock* merging_block(const Bytes& word) {
  const auto block_of = [](const Byte& byte) {
    auto* phi = dyn_cast_or_null<PHINode>(byte.source);
    return phi ? phi->getParent() : nullptr;
  };
  return all_equal(map_range(word, block_of)) ? block_of(word.front()) : nullptr;
}

Bytes incoming_word(Bytes word, const BasicBlock* predecessor) {
  for (Byte& byte : word)
    byte = bytes_of(cast<PHINode>(byte.source)->getIncomingValueForBlock(predecessor))[byte.number];
  return word;
}

class WordJoiner {
 public:
  explicit WordJoiner(const DominatorTree& dominators) : dominators_(dominators) {}

  // Whether the word needs putting together only on the way into a loop.
  bool stays_whole(const Bytes& word, int depth = cost::deepest_slice) {
    if (whole_source(word) ||
        all_of(word, [](const Byte& byte) { return isa_and_nonnull<Constant>(byte.source) || !byte.source; }))
      return true;
    BasicBlock* block = merging_block(word);
    if (!block || depth == 0) return false;
    if (!phis_.try_emplace(word).second) return true;
    const auto is_back_edge = [&](const BasicBlock* from) { return dominators_.dominates(block, from); };
    const bool is_header = any_of(predecessors(block), is_back_edge);
    const bool stays = all_of(predecessors(block), [&](const BasicBlock* from) {
      return stays_whole(incoming_word(word, from), depth - 1) || (is_header && !is_back_edge(from));
    });
    if (!stays) phis_.erase(word);
    return stays;
  }

  Value* join(const Bytes& word, Instruction* place) {
    IRBuilder<> builder(place);
    Type* type = builder.getIntNTy(8 * word.size());
    if (Value* source = whole_source(word)) return builder.CreateBitCast(source, type);
    const auto known = phis_.find(word);
    if (known == phis_.end()) return assemble(word, builder);
    if (known->second) return known->second;
    BasicBlock* block = merging_block(word);
    PHINode* phi = known->second = PHINode::Create(type, 2, "word", block->begin());
    for (BasicBlock* from : predecessors(block)) {
      const bool is_repeated = phi->getBasicBlockIndex(from) >= 0;
      phi->addIncoming(
          is_repeated ? phi->getIncomingValueForBlock(from) : join(incoming_word(word, from), from->getTerminator()),
          from);
    }
    return phi;
  }

 private:
  static Value* assemble(const Bytes& word, IRBuilder<>& builder) {
    Type* type = builder.getIntNTy(8 * word.size());
    Value* sum = Constant::getNullValue(type);
    for (const auto [place, byte] : enumerate(word)) {
      Value* part = builder.getInt8(byte.number);
      if (byte.source) {
        Value* bits = builder.CreateBitCast(byte.source, builder.getIntNTy(8 * byte_count(byte.source->getType())));
        part = builder.CreateTrunc(builder.CreateLShr(bits, 8 * byte.number), builder.getInt8Ty());
      }
      sum = builder.CreateOr(sum, builder.CreateShl(builder.CreateZExt(part, type), 8 * place));
    }
    return sum;
  }

  const DominatorTree& dominators_;
  // The words that get a phi; null until it is made.
  std::map<Bytes, PHINode*> phis_;
};

}  // namespace

bool join_slices(Function& function, FunctionAnalysisManager& analyses) {
  WordJoiner joiner(analyses.getResult<DominatorTreeAnalysis>(function));
  SmallVector<Instruction*> unions;
  for (Instruction& instruction : instructions(function)) {
    if (instruction.getOpcode() == Instruction::Or && byte_count(instruction.getType()) > 1)
      unions.push_back(&instruction);
  }
  bool changed = false;
  for (Instruction* joined : unions) {
    const Bytes word = bytes_of(joined);
    const auto has_first_source = [&](const Byte& byte) { return byte.source == word.front().source; };
    if (all_of(word, has_first_source) || !merging_block(word) || !joiner.stays_whole(word)) continue;
    joined->replaceAllUsesWith(joiner.join(word, joined));
    changed = true;
  }
  return changed;
}

}  // namespace cuferry::tuning
