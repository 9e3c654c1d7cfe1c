// Loads, stores, atomics, fences and address spaces.
#include <llvm/ADT/StringSwitch.h>

#include "lowering/ptx/instructions/numbers.hpp"

namespace cuferry::lowering::ptx {
namespace {

using llvm::AtomicOrdering;

constexpr unsigned max_atomic_size = 128;

AtomicOrdering take_ordering(Emitter& e, AtomicOrdering otherwise) {
  return llvm::StringSwitch<AtomicOrdering>(e.take_any({"relaxed", "acquire", "release", "acq_rel", "sc"}))
      .Case("relaxed", AtomicOrdering::Monotonic)
      .Case("acquire", AtomicOrdering::Acquire)
      .Case("release", AtomicOrdering::Release)
      .Case("acq_rel", AtomicOrdering::AcquireRelease)
      .Case("sc", AtomicOrdering::SequentiallyConsistent)
      .Default(otherwise);
}

// The scopes have the names that clang gives them for NVPTX.
llvm::SyncScope::ID take_scope(Emitter& e, llvm::StringRef otherwise = "device") {
  return e.ir.getContext().getOrInsertSyncScopeID(
      llvm::StringSwitch<llvm::StringRef>(e.take_any({"cta", "cluster", "gpu", "gl", "sys"}))
          .Case("cta", "block")
          .Cases({"cluster", "gpu", "gl"}, "device")
          .Case("sys", "")
          .Default(otherwise));
}

// `policy` is the index that the operand of .L2::cache_hint has.
void ignore_cache_hints(Emitter& e, unsigned policy) {
  e.ignore({"weak", "ca", "cs", "lu", "wb", "nc", "L1::evict_normal", "L1::evict_unchanged", "L1::evict_first",
            "L1::evict_last", "L1::no_allocate", "L2::evict_normal", "L2::evict_first", "L2::evict_last", "L2::64B",
            "L2::128B", "L2::256B"});
  if (e.take("L2::cache_hint")) e.operand(policy);
}

// A load or store. A vector that other threads may watch is one access, as programs put a flag and its value in one.
struct Access {
  Access(Emitter& e, unsigned address_index)
      : is_volatile(!e.take_any({"volatile", "mmio"}).empty()),
        length(e.take_vector_length()),
        type(e.take_type(Type::numbers, 8, 128)),
        address(e.address(address_index, e.take_space())) {
    ignore_cache_hints(e, 2);
    // Older code bypasses the first cache to see other blocks' writes.
    const bool uncached = !e.take_any({"cg", "cv", "wt"}).empty();
    const bool watched = uncached || (is_volatile && length * type.size() > 64);
    ordering = take_ordering(e, watched ? AtomicOrdering::Monotonic : AtomicOrdering::NotAtomic);
    scope = take_scope(e, "");
    if (is_volatile || ordering != AtomicOrdering::NotAtomic) {
      per_piece = std::min(length, max_atomic_size / type.size());
    }
  }

  llvm::Align piece_size() const { return llvm::Align(per_piece * type.size() / 8); }
  Value* address_of(Emitter& e, unsigned element) const {
    return e.ir.CreateConstGEP1_32(e.ir.getInt8Ty(), address, element * type.size() / 8);
  }

  bool is_volatile;
  unsigned length;
  Type type;
  Value* address;
  AtomicOrdering ordering;
  llvm::SyncScope::ID scope;
  unsigned per_piece = 1;
};

void load(Emitter& e) {
  const Access access(e, 1);
  llvm::Type* piece = access.per_piece == 1 ? e.type(access.type) : e.ir.getIntNTy(8 * access.piece_size().value());
  Values values;
  for (unsigned i = 0; i < access.length; i += access.per_piece) {
    auto* value = e.ir.CreateAlignedLoad(piece, access.address_of(e, i), access.piece_size(), access.is_volatile);
    if (access.ordering != AtomicOrdering::NotAtomic) value->setAtomic(access.ordering, access.scope);
    values.append(e.split(value, access.per_piece));
  }
  e.write_vector(0, values, access.type);
}

void store(Emitter& e) {
  const Access access(e, 0);
  const Values values = e.read_vector(1, access.type, access.length);
  for (unsigned i = 0; i < access.length; i += access.per_piece) {
    Value* piece = e.join(llvm::ArrayRef(values).slice(i, access.per_piece));
    auto* stored = e.ir.CreateAlignedStore(piece, access.address_of(e, i), access.piece_size(), access.is_volatile);
    if (access.ordering != AtomicOrdering::NotAtomic) stored->setAtomic(access.ordering, access.scope);
  }
}

llvm::AtomicRMWInst::BinOp atomic_operation(llvm::StringRef name, Type type) {
  using Atomic = llvm::AtomicRMWInst;
  return llvm::StringSwitch<Atomic::BinOp>(name)
      .Case("and", Atomic::And)
      .Case("or", Atomic::Or)
      .Case("xor", Atomic::Xor)
      .Case("inc", Atomic::UIncWrap)
      .Case("dec", Atomic::UDecWrap)
      .Case("add", type.is_float() ? Atomic::FAdd : Atomic::Add)
      .Case("min", type.is_float()    ? Atomic::FMin
                   : type.is_signed() ? Atomic::Min
                                      : Atomic::UMin)
      .Case("max", type.is_float()    ? Atomic::FMax
                   : type.is_signed() ? Atomic::Max
                                      : Atomic::UMax)
      .Default(Atomic::Xchg);
}

// atom, and red, which is atom without its first operand. Vectors and pairs of halves are atomic element by element.
void atomic(Emitter& e) {
  auto& ir = e.ir;
  const unsigned first = e.opcode() == "atom" ? 1 : 0;
  const AtomicOrdering ordering = take_ordering(e, AtomicOrdering::Monotonic);
  const llvm::SyncScope::ID scope = take_scope(e);
  const llvm::StringRef name = e.require_any({"and", "or", "xor", "cas", "exch", "add", "inc", "dec", "min", "max"});
  e.take("noftz");
  const unsigned length = e.take_vector_length();
  const Type type = e.take_type(Type::numbers, 16, 128);
  Value* address = e.address(first, e.take_space());
  ignore_cache_hints(e, first + (name == "cas" ? 3 : 2));
  Values values = e.read_vector(first + 1, type, length);
  if (name == "cas") {
    Value* exchange = ir.CreateAtomicCmpXchg(address, values[0], e.read(first + 2, type), {}, ordering,
                                             llvm::AtomicCmpXchgInst::getStrongestFailureOrdering(ordering), scope);
    return e.write(0, ir.CreateExtractValue(exchange, 0), type);
  }
  llvm::Type* element_type = type.element() == f16 ? ir.getHalfTy() : e.type(type.element());
  for (Value*& value : values) {
    Values elements = e.split(value, type.count);
    for (Value*& element : elements) {
      if (type.element() == bf16) {
        if (name != "add" && name != "min" && name != "max") throw Error("type .bf16 is not supported here");
        element = e.resize(e.call("ptx_atomic_bfloat_" + name, e.type(u32), {address, e.resize(element, 32)}), 16);
      } else {
        element = ir.CreateBitCast(element, element_type);
        element = ir.CreateAtomicRMW(atomic_operation(name, type), address, element, {}, ordering, scope);
        element = ir.CreateBitCast(element, e.type(type.element()));
      }
      address = ir.CreateConstGEP1_32(element_type, address, 1);
    }
    value = e.join(elements);
  }
  if (first == 1) e.write_vector(0, values, type);
}

void fence(Emitter& e) {
  // Asynchronous copies are done at once, so a fence between proxies is an ordinary one.
  e.ignore({"proxy", "alias", "async", "async::generic", "mbarrier_init", "sync_restrict::shared::cta",
            "sync_restrict::shared::cluster"});
  if (e.take("tensormap::generic") && e.has("acquire")) e.operand(1);
  e.take_space();
  const AtomicOrdering ordering = take_ordering(
      e, e.opcode() == "membar" ? AtomicOrdering::SequentiallyConsistent : AtomicOrdering::AcquireRelease);
  e.ir.CreateFence(ordering, take_scope(e, "block"));
}

void convert_address(Emitter& e) {
  const bool from_generic = e.take("to");
  const Space space = e.take_space();
  const Type type = e.take_type(Type::integers, 32);
  if (space == Space::generic) throw Error("the state space is missing or not supported");
  Value* pointer = e.pointer(e.operand(1), from_generic ? Space::generic : space);
  e.write(0, from_generic && space == Space::shared ? e.call(Primitive::to_shared, pointer) : pointer, type);
}

void test_space(Emitter& e) {
  const Space space = e.take_space();
  if (space == Space::generic) throw Error("the state space is missing or not supported");
  Value* pointer = e.pointer(e.operand(1), Space::generic);
  if (space == Space::parameter)
    return e.write(0, e.ir.CreateIsNotNull(e.call(Primitive::is_parameter, pointer)), pred);
  Value* found = e.call(Primitive::address_space, pointer);
  e.write(0, e.ir.CreateICmpEQ(found, e.ir.getInt32(static_cast<unsigned>(space))), pred);
}

// These change no result.
void cache_hint(Emitter& e) {
  e.ignore({"L1", "L2", "L2::evict_last", "L2::evict_normal", "tensormap"});
  e.address(0, e.take_space());
  if (!e.opcode().starts_with("prefetch")) e.operand(1);
}

void create_policy(Emitter& e) {
  e.ignore({"range", "fractional", "cvt", "global", "L2", "L2::evict_last", "L2::evict_normal", "L2::evict_first",
            "L2::evict_unchanged", "b64"});
  for (unsigned index = 1; e.has_operand(index); ++index) e.operand(index);
  e.write(0, e.ir.getInt64(0), u64);
}

}  // namespace

void add_memory_instructions(Table& table) {
  table.add({"ld", "ldu"}, load);
  table.add({"st"}, store);
  table.add({"atom", "red"}, atomic);
  table.add({"fence", "membar"}, fence);
  table.add({"cvta"}, convert_address);
  table.add({"isspacep"}, test_space);
  table.add({"prefetch", "prefetchu", "applypriority", "discard"}, cache_hint);
  table.add({"createpolicy"}, create_policy);
}

}  // namespace cuferry::lowering::ptx
