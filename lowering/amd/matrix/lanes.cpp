// Layouts permute the bits of a lane's number, so nearly every bit of a table is the parity of a few of those bits.
#include "lowering/amd/matrix/lanes.hpp"

#include <llvm/ADT/SetVector.h>

#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

namespace cuferry::lowering::amd::matrix {

using namespace llvm;

namespace {

struct Parity {
  unsigned bits;
  bool is_inverted;
};

// The simplest parity that is set in the lanes `ones`, and clear in the others of `known`.
std::optional<Parity> find_parity(std::uint64_t ones, std::uint64_t known) {
  constexpr std::uint64_t lanes_with_bit[] = {0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc, 0xf0f0f0f0f0f0f0f0,
                                              0xff00ff00ff00ff00, 0xffff0000ffff0000, 0xffffffff00000000};
  std::optional<Parity> best;
  for (unsigned bits = 0; bits < 64; ++bits) {
    std::uint64_t odd = 0;
    for (unsigned bit = 0; bit < 6; ++bit) odd ^= bits >> bit & 1 ? lanes_with_bit[bit] : 0;
    const std::uint64_t wrong = (odd ^ ones) & known;
    if ((wrong == 0 || wrong == known) && (!best || std::popcount(bits) < std::popcount(best->bits))) {
      best = {bits, wrong != 0};
    }
  }
  return best;
}

// Returns false, and leaves `table` alone, if the two disagree.
bool merge_tables(LaneTable& table, const LaneTable& more) {
  LaneTable merged = table;
  for (auto [entry, added] : zip(merged, more)) {
    if (added == LaneTable::any) continue;
    if (entry != LaneTable::any && entry != added) return false;
    entry = added;
  }
  table = merged;
  return true;
}

// One shuffle, for which each lane offers one of some words.
struct Shuffle {
  SmallSetVector<Value*, 2> words;
  LaneTable offered, from;
};

// One shuffle makes the whole word, unless some lane is asked for two things.
std::optional<Shuffle> as_one_shuffle(ArrayRef<Lanes::Source> sources) {
  Shuffle shuffle;
  for (const auto [lane, source] : enumerate(sources)) {
    if (!source.word) continue;
    shuffle.words.insert(source.word);
    const int index = find(shuffle.words, source.word) - shuffle.words.begin();
    int& offered = shuffle.offered[source.lane];
    if (offered != LaneTable::any && offered != index) return std::nullopt;
    offered = index;
    shuffle.from[lane] = source.lane;
  }
  return shuffle;
}

// Returns the index of a shuffle that brings `word` to the lanes that need it. Its other lanes may serve other words.
int share_shuffle(std::vector<Shuffle>& shuffles, Value* word, ArrayRef<Lanes::Source> sources) {
  LaneTable from;
  for (const auto [lane, source] : enumerate(sources)) {
    if (source.word == word) from[lane] = source.lane;
  }
  for (const auto [index, shuffle] : enumerate(shuffles)) {
    if (shuffle.words.size() == 1 && shuffle.words[0] == word && merge_tables(shuffle.from, from)) return index;
  }
  Shuffle& added = shuffles.emplace_back();
  added.words.insert(word);
  added.offered.fill(0);
  added.from = from;
  return shuffles.size() - 1;
}

}  // namespace

Value* ballot(IRBuilder<>& builder, Value* predicate, unsigned wave_size) {
  return builder.CreateIntrinsic(builder.getIntNTy(wave_size), Intrinsic::lookupIntrinsicID("llvm.amdgcn.ballot"),
                                 predicate);
}

Lanes::Lanes(Instruction& start, unsigned wave_size) : start_(&start), size_(wave_size), lane_(start_.getInt32(0)) {
  constexpr const char* halves[] = {"llvm.amdgcn.mbcnt.lo", "llvm.amdgcn.mbcnt.hi"};
  for (const StringRef half : ArrayRef(halves).take_front(size_ / 32)) {
    lane_ = start_.CreateIntrinsic(Intrinsic::lookupIntrinsicID(half), {start_.getInt32(UINT32_MAX), lane_});
  }
}

Value* Lanes::number(const LaneTable& table) {
  Value*& result = numbers_[table];
  if (result) return result;
  unsigned constant = 0;
  std::map<int, unsigned> masks;  // by the distance that they move bits of the lane's number
  SmallVector<Value*> terms;
  for (int bit = 0; bit < 31; ++bit) {
    std::uint64_t ones = 0, known = 0;
    for (const auto [lane, entry] : enumerate(table)) {
      if (entry == LaneTable::any) continue;
      known |= std::uint64_t{1} << lane;
      ones |= static_cast<std::uint64_t>(entry >> bit & 1) << lane;
    }
    if (const auto parity = find_parity(ones, known)) {
      constant |= unsigned{parity->is_inverted} << bit;
      for (int from = 0; from < 6; ++from) masks[bit - from] |= (parity->bits >> from & 1) << bit;
    } else {
      Value* own = start_.CreateLShr(start_.getInt64(ones), start_.CreateZExt(lane_, start_.getInt64Ty()));
      terms.push_back(start_.CreateShl(start_.CreateAnd(start_.CreateTrunc(own, start_.getInt32Ty()), 1), bit));
    }
  }
  for (const auto& [distance, mask] : masks) {
    if (mask == 0) continue;
    terms.push_back(
        start_.CreateAnd(distance < 0 ? start_.CreateLShr(lane_, -distance) : start_.CreateShl(lane_, distance), mask));
  }
  result = start_.getInt32(constant);
  for (Value* term : terms) result = start_.CreateXor(term, result);
  return result;
}

Value* Lanes::condition(const LaneTable& table) {
  Value*& result = conditions_[table];
  if (!result) result = start_.CreateIsNotNull(number(table));
  return result;
}

Value* Lanes::choose(IRBuilder<>& builder, ArrayRef<Value*> values, const LaneTable& table) {
  Value* result = nullptr;
  for (int index = 0; index < static_cast<int>(values.size()); ++index) {
    if (!is_contained(table, index)) continue;
    // The lanes of later values are overwritten.
    LaneTable takes;
    for (auto [taken, entry] : zip(takes, table)) {
      if (entry != LaneTable::any && entry <= index) taken = entry == index;
    }
    result = result ? builder.CreateSelect(condition(takes), values[index], result) : values[index];
  }
  return result ? result : PoisonValue::get(builder.getInt32Ty());
}

Value* Lanes::read(IRBuilder<>& builder, Value* word, const LaneTable& table) {
  if (isa<Constant>(word)) return word;
  LaneTable offsets;
  for (auto [offset, lane] : zip(offsets, table)) {
    if (lane != LaneTable::any) offset = 4 * lane;
  }
  Value* offset = number(offsets);
  if (const auto* same = dyn_cast<ConstantInt>(offset)) {
    return builder.CreateIntrinsic(word->getType(), Intrinsic::lookupIntrinsicID("llvm.amdgcn.readlane"),
                                   {word, builder.getInt32(same->getZExtValue() / 4)});
  }
  return builder.CreateIntrinsic(Intrinsic::lookupIntrinsicID("llvm.amdgcn.ds.bpermute"), {offset, word});
}

SmallVector<Value*, 8> Lanes::gather(IRBuilder<>& builder, unsigned count,
                                     function_ref<Source(unsigned word, unsigned lane)> source_of) {
  std::vector<Shuffle> shuffles;
  std::vector<LaneTable> choices(count);
  for (const auto [word, choice] : enumerate(choices)) {
    SmallVector<Source, 64> sources;
    for (unsigned lane = 0; lane < size_; ++lane) sources.push_back(source_of(word, lane));
    if (const auto whole = as_one_shuffle(sources); whole && whole->words.size() > 1) {
      choice.fill(shuffles.size());
      shuffles.push_back(*whole);
      continue;
    }
    SmallDenseMap<Value*, int> parts;
    for (const auto [lane, source] : enumerate(sources)) {
      if (!source.word) continue;
      if (!parts.contains(source.word)) parts[source.word] = share_shuffle(shuffles, source.word, sources);
      choice[lane] = parts[source.word];
    }
  }
  SmallVector<Value*, 8> shuffled, words;
  for (const Shuffle& shuffle : shuffles) {
    shuffled.push_back(read(builder, choose(builder, shuffle.words.getArrayRef(), shuffle.offered), shuffle.from));
  }
  for (const LaneTable& choice : choices) words.push_back(choose(builder, shuffled, choice));
  return words;
}

}  // namespace cuferry::lowering::amd::matrix
