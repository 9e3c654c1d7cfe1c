// coalesce-clusters: where the lanes' addresses are a few bases and constants, as in blocks of quantised numbers and in
// arrays of structs, the gang loads windows of 16 bytes and shuffles them. A cluster is the loads of one basic block
// that have the same bases, with no write between; they share their windows and their guard. The guard is that every
// lane that can come here has come, and that no index wraps. Its fallback is one loop over the lanes for the whole
// cluster, which copies their bytes to a buffer of the same layout, or else makes the vectors.
//
// A window lies between bytes that the lanes read, less than a page apart, so it touches no page that they do not.
// Stores write only their own bytes, in the order of the lanes.
//
//   block[lane / 2].words[lane % 2 * 2], and the word after   ->   a window for each block, and two shuffles
#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>

#include <bit>
#include <map>
#include <numeric>
#include <set>

#include "lowering/cpu/ir/thresholds.hpp"
#include "lowering/cpu/vector/lanes.hpp"
#include "lowering/primitives.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

// Every processor shuffles quickly within so many bytes.
constexpr std::int64_t window_bytes = 16;
constexpr std::int64_t word_bytes = 4;
constexpr std::int64_t smallest_page = 4096;
// Offsets are compared as numbers, so they must be far from wrapping.
constexpr unsigned offset_bits = 48;

const Pattern& address_pattern(const Lanes& lanes, const Instruction& access) {
  return *lanes.offsets.of(getLoadStorePointerOperand(&access));
}

std::int64_t access_bytes(const Instruction& access) {
  return element_size(getLoadStoreType(&access), access.getDataLayout());
}

SmallVector<unsigned> lanes_of(const Lanes& lanes, const Instruction& access) {
  const std::uint64_t possible = lanes.offsets.possible_lanes(*access.getParent());
  return filter_to_vector(seq(lanes.width), [&](unsigned lane) { return possible >> lane & 1; });
}

unsigned count_bases(const Lanes& lanes, const Instruction& access) {
  SmallDenseSet<unsigned, 8> symbols;
  for (const unsigned lane : lanes_of(lanes, access)) symbols.insert(address_pattern(lanes, access).terms[lane].symbol);
  return symbols.size();
}

// Whether it has a pattern, and no simpler form.
bool may_cluster(const Lanes& lanes, const Instruction& access) {
  const Value* pointer = getLoadStorePointerOperand(&access);
  if (!pointer || access.isAtomic() || access.isVolatile() || !access_bytes(access)) return false;
  const Shape shape = lanes.shape(pointer);
  if (shape.is_linear() && (!shape.stride || std::abs(shape.stride) == access_bytes(access))) return false;
  return lanes.offsets.of(pointer) && lanes.offsets.possible_lanes(*access.getParent()) &&
         all_of(address_pattern(lanes, access).terms, [](Term term) { return isIntN(offset_bits, term.offset); });
}

// The scalars behind the symbols of some accesses, and the guard under which they are right.
class Bases {
 public:
  Bases(Lanes& lanes, const Instruction& access)
      : lanes_(lanes),
        builder_(lanes.builder),
        access_(access),
        possible_(lanes_of(lanes, access)),
        recomputes_(count_bases(lanes, access) <= cost::most_recomputed_bases) {}

  ArrayRef<unsigned> possible() const { return possible_; }

  Value* guard(ArrayRef<Instruction*> accesses) {
    const std::uint64_t all = lanes_.offsets.possible_lanes(*access_.getParent());
    Value* holds = builder_.CreateICmpEQ(lanes_.mask, ConstantInt::get(lanes_.mask_type(), all));
    // What is computed for an inactive lane may be poison.
    const auto require = [&](Value* condition) { holds = builder_.CreateAnd(holds, builder_.CreateFreeze(condition)); };
    SmallPtrSet<Instruction*, 4> seen;
    bool needs_whole_rows = false;
    for (const Instruction* access : accesses) {
      const Pattern& pattern = address_pattern(lanes_, *access);
      needs_whole_rows |= pattern.needs_whole_rows;
      for (Instruction* linear : pattern.linear) require(lanes_.emitted(linear).valid);
      for (Instruction* user : pattern.unwrapped) {
        if (seen.insert(user).second) require(does_not_wrap(*user));
      }
    }
    if (needs_whole_rows) {
      Module& module = *builder_.GetInsertBlock()->getModule();
      Value* row = builder_.CreateCall(declare(module, Primitive::block_size), builder_.getInt32(0));
      require(builder_.CreateIsNull(builder_.CreateAnd(row, lanes_.width - 1)));
    }
    return holds;
  }

  Value* address(Term term) {
    const ArrayRef<Term> terms = address_pattern(lanes_, access_).terms;
    const unsigned lane = *find_if(possible_, [&](unsigned other) { return terms[other].symbol == term.symbol; });
    Value* known = in_lane(const_cast<Value*>(getLoadStorePointerOperand(&access_)), lane);
    return builder_.CreatePtrAdd(known, builder_.getInt64(term.offset - terms[lane].offset));
  }

 private:
  Value* in_lane(Value* original, unsigned lane) {
    return leaders_.try_emplace(lane, lanes_, builder_.getInt64(lane), nullptr, recomputes_).first->second[original];
  }

  // Each symbol of the operand, and its sum with each offset, lie on one side of the place where the type wraps.
  Value* does_not_wrap(Instruction& user) {
    struct Range {
      unsigned lane;
      std::int64_t lowest = 0, highest = 0;
    };
    Value* operand = user.getOperand(0);
    const ArrayRef<Term> terms = lanes_.offsets.of(operand)->terms;
    const unsigned bits = operand->getType()->getIntegerBitWidth();
    SmallMapVector<unsigned, Range, 4> ranges;
    for (const unsigned lane : possible_) {
      if (!may_be_guarded(terms[lane], bits)) continue;
      Range& range = ranges.try_emplace(terms[lane].symbol, Range{lane}).first->second;
      range.lowest = std::min(range.lowest, terms[lane].offset);
      range.highest = std::max(range.highest, terms[lane].offset);
    }
    const APInt least = extends_sign(user) ? APInt::getSignedMinValue(bits) : APInt::getZero(bits);
    const APInt span = user.isIntDivRem() ? APInt::getSignedMaxValue(bits) : APInt::getAllOnes(bits);
    Value* holds = builder_.getTrue();
    for (const auto& [symbol, range] : ranges) {
      Value* lowest = builder_.CreateAdd(in_lane(operand, range.lane),
                                         builder_.getInt(-least + (range.lowest - terms[range.lane].offset)));
      holds = builder_.CreateAnd(
          holds, builder_.CreateICmpULE(lowest, builder_.getInt(span - (range.highest - range.lowest))));
    }
    return holds;
  }

  Lanes& lanes_;
  Lanes::Builder& builder_;
  const Instruction& access_;
  const SmallVector<unsigned> possible_;
  const bool recomputes_;
  std::map<unsigned, Lanes::Lane> leaders_;
};

class ClusterEmitter {
 public:
  ClusterEmitter(Lanes& lanes, ArrayRef<Instruction*> loads)
      : lanes_(lanes), builder_(lanes.builder), loads_(loads), bases_(lanes, *loads.front()) {
    for (const Instruction* load : loads) {
      for (const unsigned lane : bases_.possible()) {
        std::int64_t& size = touched_[place_of(*load, lane)];
        size = std::max(size, access_bytes(*load));
      }
    }
    SmallVector<Instruction*, 8> rising(loads);
    stable_sort(rising, [&](const Instruction* a, const Instruction* b) {
      return place_of(*a, bases_.possible()[0]) < place_of(*b, bases_.possible()[0]);
    });
    for (Instruction* load : rising) {
      if (none_of(reads_, [&](Read& read) { return join(read, *load); })) add_read(*load);
    }
    for (Read& read : reads_) {
      read.places.resize(Runs(lanes.width, read.hoped_run).count());
      for (const unsigned lane : bases_.possible()) {
        const auto [symbol, offset] = place_of(*read.parts[0].load, lane);
        read.places[Runs(lanes.width, read.hoped_run).position_of(lane)] = {symbol, offset - read.parts[0].byte};
      }
    }
  }

  void emit() {
    Value* guard = bases_.guard(loads_);
    const auto in_place = [&] {
      prefetch_stream();
      return together();
    };
    Value* all = may_stage() ? staged(guard) : lanes_.either(guard, in_place, [&] { return lane_by_lane(); });
    for (const auto [index, read] : enumerate(reads_)) {
      Value* whole = builder_.CreateExtractValue(all, index);
      for (const auto& [load, byte] : read.parts) {
        Value* part = whole;
        if (load->getType() != read.type) {
          part = builder_.CreateTrunc(builder_.CreateLShr(whole, 8 * byte),
                                      whole->getType()->getWithNewBitWidth(8 * access_bytes(*load)));
          part = builder_.CreateBitCast(part, whole->getType()->getWithNewType(load->getType()));
        }
        lanes_.define(load, {spread(part, read.run, 1)});
      }
    }
  }

 private:
  using Place = std::pair<unsigned, std::int64_t>;  // a symbol and an offset
  using Window = std::pair<Place, std::int64_t>;    // and a number of bytes

  struct Part {
    Instruction* load;
    std::int64_t byte;
  };

  // One load, or a word that holds several shorter ones.
  struct Read {
    Type* type;
    std::int64_t size;
    SmallVector<Part, 2> parts;
    unsigned run;                              // of lanes that get one value, also in the fallback
    unsigned hoped_run;                        // of lanes that have one address under the guard
    SmallVector<std::optional<Place>> places;  // for each of the latter
  };

  Place place_of(const Instruction& load, unsigned lane) const {
    const Term term = address_pattern(lanes_, load).terms[lane];
    return {term.symbol, term.offset};
  }

  bool join(Read& read, Instruction& load) {
    if (read.size != word_bytes || !read.type->isIntegerTy() || access_bytes(load) >= word_bytes) return false;
    const auto byte_in = [&](unsigned lane) {
      return place_of(load, lane).second - place_of(*read.parts[0].load, lane).second + read.parts[0].byte;
    };
    const std::int64_t byte = byte_in(bases_.possible()[0]);
    if (byte < 0 || byte + access_bytes(load) > word_bytes) return false;
    if (any_of(bases_.possible(), [&](unsigned lane) { return byte_in(lane) != byte; })) return false;
    // If the guard fails, loads that overlap here may not.
    const auto overlaps = [&](Part part) {
      return part.byte < byte + access_bytes(load) && byte < part.byte + access_bytes(*part.load);
    };
    if (any_of(read.parts, overlaps)) return false;
    read.parts.push_back({&load, byte});
    read.run = std::min(read.run, address_pattern(lanes_, load).run);
    return true;
  }

  // Bytes and shorts are mostly extended at once, and words are quicker to put in place.
  void add_read(Instruction& load) {
    const Pattern& pattern = address_pattern(lanes_, load);
    const std::int64_t size = access_bytes(load);
    Read& read = reads_.emplace_back(
        Read{load.getType(), size, {{&load, 0}}, pattern.run, std::max(pattern.run, run_of(pattern.terms)), {}});
    if (size >= word_bytes) return;
    for (const std::int64_t byte : {std::int64_t{0}, word_bytes - size}) {
      const auto has_word = [&](unsigned lane) {
        const Place place = place_of(load, lane);
        return covers(window_from(place, size), {place.first, place.second - byte}, word_bytes);
      };
      if (!all_of(bases_.possible(), has_word)) continue;
      read.type = builder_.getInt32Ty();
      read.size = word_bytes;
      read.parts[0].byte = byte;
      return;
    }
  }

  static unsigned length_of(const Value* vector) { return cast<FixedVectorType>(vector->getType())->getNumElements(); }

  Value* spread(Value* vector, unsigned from_run, unsigned to_run) {
    return builder_.CreateShuffleVector(vector, Runs(lanes_.width, to_run).shuffle_from({lanes_.width, from_run}));
  }

  Value* collect(function_ref<Value*(unsigned)> vector) {
    const auto vectors = map_to_vector(seq<unsigned>(reads_.size()), vector);
    Value* all = PoisonValue::get(
        StructType::get(builder_.getContext(), map_to_vector(vectors, [](Value* one) { return one->getType(); })));
    for (const auto [index, one] : enumerate(vectors)) all = builder_.CreateInsertValue(all, one, index);
    return all;
  }

  Value* lane_by_lane() {
    const auto runs_of = [&](const Read& read) { return Runs(lanes_.width, read.run); };
    const auto type_of = [&](const Read& read) { return FixedVectorType::get(read.type, runs_of(read).count()); };
    SmallVector<Value*> results;
    lanes_.each_lane(builder_.getVoidTy(), [&](Lanes::Lane& lane) {
      lane.recomputes = true;
      for (const Read& read : reads_) {
        results.push_back(lanes_.scratch(type_of(read)));
        Value* element = builder_.CreateGEP(read.type, results.back(),
                                            builder_.CreateLShr(lane.index, Log2_32(runs_of(read).run())));
        for (const auto& [load, byte] : read.parts) {
          Value* value = lane.run(*load);
          builder_.CreateAlignedStore(value, field_address(builder_, element, byte), Align(1));
        }
      }
      return nullptr;
    });
    return collect([&](unsigned i) {
      const Runs runs = runs_of(reads_[i]);
      SmallVector<int, 32> mask(runs.count());
      for (unsigned lane = 0; lane < lanes_.width; ++lane) mask[runs.position_of(lane)] = lane / runs.run();
      return builder_.CreateShuffleVector(builder_.CreateAlignedLoad(type_of(reads_[i]), results[i], Align(32)), mask);
    });
  }

  void prefetch_stream() {
    const auto [first, last] = std::pair(touched_.begin()->first, touched_.rbegin()->first);
    std::int64_t bytes = 0;
    for (const std::int64_t size : make_second_range(touched_)) bytes += size;
    const std::int64_t reach = last.second - first.second + 1;
    if (first.first == last.first && reach > cost::cache_line && reach <= cost::sparsest_stream * bytes)
      prefetch_for_later_blocks(lanes_, *loads_.front(), reach,
                                [&] { return bases_.address({first.first, first.second}); });
  }

  std::int64_t lowest() const { return touched_.begin()->first.second; }
  std::int64_t span() const { return touched_.rbegin()->first.second - lowest() + window_bytes; }

  // Whether the lanes' bytes fit side by side in a buffer, even if an index has wrapped in some lanes and not in
  // others.
  bool may_stage() const {
    if (touched_.begin()->first.first != touched_.rbegin()->first.first || span() > smallest_page / 2) return false;
    const ArrayRef<Instruction*> guards = address_pattern(lanes_, *loads_.front()).unwrapped;
    if (guards.size() > 1 || !all_of(guards, IsaPred<CastInst>)) return false;
    SmallVector<std::optional<Term>> indices(span());  // of the lanes that read each byte
    for (const Instruction* load : loads_) {
      const Pattern& pattern = address_pattern(lanes_, *load);
      if (pattern.needs_whole_rows || !pattern.linear.empty() || !equal(pattern.unwrapped, guards)) return false;
      for (const unsigned lane : bases_.possible()) {
        const Term own = guards.empty() ? Term{} : lanes_.offsets.of(guards[0]->getOperand(0))->terms[lane];
        for (auto& index : MutableArrayRef(indices).slice(pattern.terms[lane].offset - lowest(), access_bytes(*load))) {
          if (index.value_or(own) != own) return false;
          index = own;
        }
      }
    }
    return true;
  }

  // Only an address comes out of the branch, so the code generator is free to load each window where it is used.
  Value* staged(Value* guard) {
    const auto in_place = [&] {
      prefetch_stream();
      return builder_.CreateAddrSpaceCast(bases_.address({touched_.begin()->first.first, lowest()}),
                                          builder_.getPtrTy());
    };
    const auto copied = [&] {
      Value* buffer = nullptr;
      lanes_.each_lane(builder_.getVoidTy(), [&](Lanes::Lane& lane) {
        lane.recomputes = true;
        buffer = lanes_.scratch(ArrayType::get(builder_.getInt8Ty(), span()));
        for (Instruction* load : loads_) {
          const std::int64_t first = place_of(*load, bases_.possible()[0]).second;
          SmallVector<std::uint16_t> distances(lanes_.width);
          for (const unsigned one : bases_.possible()) distances[one] = place_of(*load, one).second - first;
          Value* distance =
              builder_.CreateExtractElement(ConstantDataVector::get(builder_.getContext(), distances), lane.index);
          Value* place =
              builder_.CreateGEP(builder_.getInt8Ty(), field_address(builder_, buffer, first - lowest()), distance);
          builder_.CreateAlignedStore(lane.run(*load), place, Align(1));
        }
        return nullptr;
      });
      return buffer;
    };
    stage_ = lanes_.either(guard, in_place, copied);
    for (Read& read : reads_) read.run = read.hoped_run;
    return together();
  }

  Value* together() {
    return collect([&](unsigned i) { return spread(load_distinct(reads_[i]), reads_[i].hoped_run, reads_[i].run); });
  }

  Value* load_at(Type* type, Place place) {
    Value* address = stage_ ? builder_.CreatePtrAdd(stage_, builder_.getInt64(place.second - lowest()))
                            : bases_.address({place.first, place.second});
    return builder_.CreateAlignedLoad(type, address, Align(1));
  }

  // The longest window over the element that stays between bytes that are read.
  Window window_from(Place place, std::int64_t size) const {
    const auto [symbol, offset] = place;
    std::int64_t begin = offset, end = offset + size;
    for (auto other = touched_.lower_bound({symbol, offset - smallest_page + 1});
         other != touched_.end() && other->first < Place{symbol, offset + smallest_page} && end < offset + window_bytes;
         ++other) {
      begin = std::min(begin, other->first.second);
      end = std::max(end, other->first.second + other->second);
    }
    const auto bytes = std::min<std::int64_t>(window_bytes, std::bit_floor<std::uint64_t>(end - begin));
    return {{symbol, std::min(offset, end - bytes)}, bytes};
  }

  static bool covers(const Window& window, Place place, std::int64_t size) {
    const auto [start, bytes] = window;
    return start.first == place.first && start.second <= place.second && place.second + size <= start.second + bytes;
  }

  static bool is_like(const Read& a, const Read& b) { return a.size == b.size && a.places.size() == b.places.size(); }

  // The windows for some elements of the result. They also suit the loads that are like this one, which so share them.
  SmallVector<Window> choose_windows(const Read& read, unsigned first, unsigned count) const {
    std::set<Place> wanted;
    for (const Read& other : reads_) {
      if (!is_like(read, other)) continue;
      for (const auto& place : ArrayRef(other.places).slice(first, count)) {
        if (place) wanted.insert(*place);
      }
    }
    SmallVector<Window> windows;
    for (const Place& place : wanted) {
      if (windows.empty() || !covers(windows.back(), place, read.size))
        windows.push_back(window_from(place, read.size));
    }
    erase_if(windows, [&](const Window& window) {
      return none_of(ArrayRef(read.places).slice(first, count),
                     [&](const auto& place) { return place && covers(window, *place, read.size); });
    });
    return windows;
  }

  Value* load_window(const Window& window) {
    Value*& loaded = windows_[window];
    if (loaded) return loaded;
    const auto [start, bytes] = window;
    if (bytes == window_bytes) return loaded = load_at(FixedVectorType::get(builder_.getInt32Ty(), bytes / 4), start);
    Value* part = load_at(builder_.getIntNTy(8 * bytes), start);
    Type* whole = FixedVectorType::get(part->getType(), window_bytes / bytes);
    return loaded = builder_.CreateInsertElement(Constant::getNullValue(whole), part, std::uint64_t{0});
  }

  Value* load_elements(const Read& read) {
    Value* vector = PoisonValue::get(FixedVectorType::get(read.type, read.places.size()));
    for (const auto [index, place] : enumerate(read.places)) {
      if (place) vector = builder_.CreateInsertElement(vector, load_at(read.type, *place), index);
    }
    return vector;
  }

  // Each 16 bytes of the result come from a few windows. Row n has the nth window of each, in the same place, so that
  // no shuffle crosses from one 16 bytes to another.
  Value* load_distinct(const Read& read) {
    const unsigned elements = read.places.size();
    const unsigned in_piece = std::min<unsigned>(elements, window_bytes / read.size);
    SmallVector<SmallVector<Window>> pieces;
    std::size_t rows = 0;
    for (unsigned first = 0; first < elements; first += in_piece)
      rows = std::max(rows, pieces.emplace_back(choose_windows(read, first, in_piece)).size());
    const auto shares_window = [&](const Read& other) {
      return &other != &read && is_like(read, other) && other.places[0] && !pieces[0].empty() &&
             covers(pieces[0][0], *other.places[0], other.size);
    };
    if (2 * rows > in_piece && (read.size < word_bytes || none_of(reads_, shares_window))) return load_elements(read);

    SmallVector<std::pair<int, std::int64_t>> sources(elements, {-1, 0});  // the row, and the byte in it
    std::int64_t unit = read.size;
    for (const auto [index, place] : enumerate(read.places)) {
      if (!place) continue;
      const ArrayRef<Window> windows = pieces[index / in_piece];
      const Window* window =
          find_if(windows, [&, at = *place](const Window& one) { return covers(one, at, read.size); });
      sources[index] = {window - windows.begin(),
                        index / in_piece * window_bytes + place->second - window->first.second};
      unit = std::gcd(unit, sources[index].second);
    }
    Type* piece_type = FixedVectorType::get(builder_.getIntNTy(8 * unit), window_bytes / unit);
    SmallVector<Value*> vectors;
    for (std::size_t row = 0; row < rows; ++row) {
      const auto parts = map_to_vector(pieces, [&](ArrayRef<Window> windows) -> Value* {
        return row < windows.size() ? builder_.CreateBitCast(load_window(windows[row]), piece_type)
                                    : PoisonValue::get(piece_type);
      });
      vectors.push_back(parts.size() == 1 ? parts[0] : concatenateVectors(builder_, parts));
    }
    SmallVector<std::pair<int, int>> units;
    for (const auto& [row, byte] : sources) {
      for (std::int64_t at = 0; at < read.size; at += unit) units.emplace_back(row, (byte + at) / unit);
    }
    Value* numbers =
        builder_.CreateBitCast(pick(vectors, units), FixedVectorType::get(builder_.getIntNTy(8 * read.size), elements));
    return builder_.CreateBitOrPointerCast(numbers, FixedVectorType::get(read.type, elements));
  }

  // A shuffle of many vectors, as a tree of shuffles of two. Each source is a vector's number, or -1, and a place in
  // it.
  Value* pick(SmallVector<Value*> vectors, SmallVector<std::pair<int, int>> sources) {
    do {
      const int length = length_of(vectors[0]);
      SmallVector<Value*> merged;
      if (vectors.size() % 2) vectors.push_back(PoisonValue::get(vectors[0]->getType()));
      for (int left = 0; left < std::ssize(vectors); left += 2) {
        const auto mask = map_to_vector(sources, [&](std::pair<int, int> source) {
          return source.first == left ? source.second : source.first == left + 1 ? source.second + length : -1;
        });
        merged.push_back(builder_.CreateShuffleVector(vectors[left], vectors[left + 1], mask));
      }
      for (auto [index, source] : enumerate(sources)) source = {source.first >> 1, index};
      vectors = std::move(merged);
    } while (vectors.size() > 1);
    return vectors[0];
  }

  Lanes& lanes_;
  Lanes::Builder& builder_;
  const ArrayRef<Instruction*> loads_;
  Bases bases_;
  SmallVector<Read, 4> reads_;
  std::map<Place, std::int64_t> touched_;  // how many bytes are read at each
  std::map<Window, Value*> windows_;
  Value* stage_ = nullptr;  // the lowest byte that is read, or its copy
};

// Moves the arithmetic that a value needs to before `place`, in the same block. False if it needs anything else.
bool hoist_before(Value* value, Instruction& place, unsigned depth = cost::longest_recomputed_chain) {
  auto* instruction = dyn_cast<Instruction>(value);
  if (!instruction || instruction->getParent() != place.getParent() || instruction->comesBefore(&place)) return true;
  if (!depth || !is_arithmetic(*instruction)) return false;
  if (!all_of(instruction->operands(), [&](Value* operand) { return hoist_before(operand, place, depth - 1); }))
    return false;
  instruction->moveBefore(place.getIterator());
  return true;
}

SmallVector<Instruction*, 4> grow_cluster(const Lanes& lanes, Instruction& first, const Records& records) {
  const auto bytes = [&](const Instruction& load) {
    return access_bytes(load) * Runs(lanes.width, address_pattern(lanes, load).run).count();
  };
  const auto is_near = [](Term a, Term b) {
    return a.symbol == b.symbol && std::abs(a.offset - b.offset) <= cost::cluster_reach_bytes;
  };
  SmallVector<Instruction*, 4> loads{&first};
  std::int64_t total = bytes(first);
  Instruction* other = first.getNextNode();
  for (int i = 0; other && i < cost::field_reach && !other->mayHaveSideEffects(); ++i, other = other->getNextNode()) {
    if (!isa<LoadInst>(other) || records.taken.contains(other) || !may_cluster(lanes, *other)) continue;
    if (!equal(address_pattern(lanes, first).terms, address_pattern(lanes, *other).terms, is_near)) continue;
    if (total + bytes(*other) > cost::most_cluster_bytes) break;
    if (!hoist_before(other->getOperand(0), first)) continue;
    loads.push_back(other);
    total += bytes(*other);
  }
  return loads;
}

// With a base for each lane, only the fields of a record gain on a gather.
bool cluster_pays(const Lanes& lanes, ArrayRef<Instruction*> loads) {
  const unsigned bases = count_bases(lanes, *loads[0]);
  if (bases <= (lanes.plan.style.compact ? cost::most_compact_bases : lanes.width / 2)) return true;
  return loads.size() > 1 && !lanes.plan.style.compact && lanes.width <= cost::most_bases &&
         !is_in_rows(lanes, loads[0]->getOperand(0));
}

}  // namespace

Records find_clusters(Lanes& lanes, BasicBlock& block) {
  Records records;
  for (Instruction& first : block) {
    if (!isa<LoadInst>(first) || records.taken.contains(&first) || !may_cluster(lanes, first)) continue;
    auto loads = grow_cluster(lanes, first, records);
    if (!cluster_pays(lanes, loads) || !lanes.choose("coalesce-clusters")) continue;
    records.taken.insert_range(drop_begin(loads));
    records.clusters[&first] = std::move(loads);
  }
  return records;
}

void emit_cluster(Lanes& lanes, ArrayRef<Instruction*> loads) { ClusterEmitter(lanes, loads).emit(); }

bool emit_store_in_pieces(Lanes& lanes, StoreInst& store) {
  if (!may_cluster(lanes, store) || count_bases(lanes, store) > lanes.width / 4) return false;
  Bases bases(lanes, store);
  const ArrayRef<Term> terms = address_pattern(lanes, store).terms;
  const std::int64_t size = access_bytes(store);
  SmallVector<std::pair<unsigned, unsigned>> pieces;  // the first lane, and how many follow it in memory
  for (const unsigned lane : bases.possible()) {
    const bool follows = !pieces.empty() && pieces.back().first + pieces.back().second == lane &&
                         terms[lane] == Term{terms[lane - 1].symbol, terms[lane - 1].offset + size};
    follows ? ++pieces.back().second : pieces.emplace_back(lane, 1).second;
  }
  const bool is_long = pieces.size() > cost::most_compact_bases;
  if (is_long && (lanes.plan.style.compact || (lanes.has_mask_registers && size >= 4))) return false;
  if (!lanes.choose("coalesce-clusters")) return false;
  Lanes::Builder& builder = lanes.builder;
  const auto in_pieces = [&] {
    Value* values = lanes.vector(store.getValueOperand());
    for (const auto& [first, count] : pieces) {
      Value* piece = count == 1 ? builder.CreateExtractElement(values, first)
                                : builder.CreateShuffleVector(values, createSequentialMask(first, count, 0));
      builder.CreateAlignedStore(piece, bases.address(terms[first]), Align(1));
    }
    return nullptr;
  };
  lanes.either(bases.guard({&store}), in_pieces, [&] {
    return lanes.each_lane(builder.getVoidTy(), [&](Lanes::Lane& lane) {
      lane[store.getValueOperand()];
      lane.recomputes = true;
      return lane.run(store);
    });
  });
  return true;
}

}  // namespace cuferry::lowering::cpu
