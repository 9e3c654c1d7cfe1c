// Asynchronous copies, which are done at once, and the mbarrier objects that wait for them.
#include "lowering/ptx/instructions/table.hpp"
#include "lowering/ptx/instructions/tensor_maps.hpp"

namespace cuferry::lowering::ptx {
namespace {

// Adds to the barrier's three counts, and returns its state from before.
Value* update_barrier(Emitter& e, Value* barrier, Value* pending, Value* expected, Value* bytes) {
  const auto or_zero = [&](Value* change) { return change ? change : e.ir.getInt32(0); };
  return e.call("ptx_mbarrier_update", e.type(u64), {barrier, or_zero(pending), or_zero(expected), or_zero(bytes)});
}

void arrive(Emitter& e, Space space, bool drops) {
  const bool expects_bytes = e.take("expect_tx");
  e.take("noComplete");
  Value* count = e.ir.CreateNeg(e.has_operand(2) && !expects_bytes ? e.read(2, u32) : e.ir.getInt32(1));
  Value* bytes = expects_bytes ? e.read(2, u32) : nullptr;
  e.write(0, update_barrier(e, e.address(1, space), count, drops ? count : nullptr, bytes), u64);
}

void test_phase(Emitter& e, Space space) {
  Value* parity = e.take("parity") ? e.read(2, u32) : e.call("ptx_mbarrier_parity", e.type(u32), e.read(2, u64));
  if (e.has_operand(3)) e.operand(3);
  e.write(0, e.ir.CreateIsNotNull(e.call("ptx_mbarrier_test", e.type(u32), {e.address(1, space), parity})), pred);
}

void mbarrier(Emitter& e) {
  const llvm::StringRef action = e.require_any(
      {"init", "inval", "arrive", "arrive_drop", "expect_tx", "complete_tx", "test_wait", "try_wait", "pending_count"});
  e.ignore({"relaxed", "acquire", "release", "cta", "cluster", "b64"});
  const Space space = e.take_space();
  if (action == "init") {
    e.call("ptx_mbarrier_init", e.ir.getVoidTy(), {e.address(0, space), e.read(1, u32)});
  } else if (action == "inval") {
    e.address(0, space);
  } else if (action.starts_with("arrive")) {
    arrive(e, space, action == "arrive_drop");
  } else if (action.ends_with("_tx")) {
    Value* bytes = action == "expect_tx" ? e.read(1, u32) : e.ir.CreateNeg(e.read(1, u32));
    update_barrier(e, e.address(0, space), nullptr, nullptr, bytes);
  } else if (action.ends_with("_wait")) {
    test_phase(e, space);
  } else {
    e.write(0, e.call("ptx_mbarrier_pending", e.type(u32), e.read(1, u64)), u32);
  }
}

struct Ends {
  Value* destination;
  Value* source;
};

Ends copy_ends(Emitter& e) {
  Value* destination = e.address(0, e.take_space());
  return {destination, e.address(1, e.take_space())};
}

void small_copy(Emitter& e) {
  auto& ir = e.ir;
  e.require_any({"ca", "cg"});
  e.ignore({"L2::64B", "L2::128B", "L2::256B"});
  const auto [destination, source] = copy_ends(e);
  const std::uint64_t size = e.read_constant(2);
  if (size != 4 && size != 8 && size != 16) throw Error("the size must be 4, 8 or 16");
  const unsigned hints = e.take("L2::cache_hint") ? 1 : 0;
  const bool partial = e.has_operand(3 + hints);
  if (hints > 0) e.operand(partial ? 4 : 3);
  if (!partial) {
    ir.CreateMemCpy(destination, llvm::Align(size), source, llvm::Align(size), size);
    return;
  }
  // The operand is the number of bytes to read, or a predicate that says to read none.
  const Operand& limit = e.operand(3);
  const std::optional<Register> named = e.registers.find(limit.text);
  const bool is_predicate = limit.is("!", 1) || (named && named->type->isIntegerTy(1));
  Value* available =
      is_predicate ? ir.CreateSelect(e.read(limit, pred), ir.getInt32(0), ir.getInt32(size)) : e.read(limit, u32);
  e.call("ptx_copy_and_fill", ir.getVoidTy(), {destination, source, ir.getInt32(size), available});
}

void prefetch_in_bulk(Emitter& e) {
  const bool has_second = !e.take("tensor") || e.take("im2col");
  e.ignore({"L2", "global", "tile", "1d", "2d", "3d", "4d", "5d"});
  e.operand((has_second ? 1 : 0) + (e.take("L2::cache_hint") ? 1 : 0));
}

void bulk_copy(Emitter& e) {
  if (e.take("prefetch")) return prefetch_in_bulk(e);
  const bool reduces = e.take("reduce");
  const bool has_offsets = e.has("im2col");
  const bool signals = e.require_any({"mbarrier::complete_tx::bytes", "bulk_group"}) != "bulk_group";
  unsigned next = 2;
  Value* size = nullptr;
  if (e.take("tensor")) {
    size = copy_tensor(e, reduces);
    if (signals != (size != nullptr)) throw Error("only a copy into shared memory signals a barrier");
  } else {
    const auto [destination, source] = copy_ends(e);
    size = e.read(next++, u32);
    if (reduces) {
      reduce_bytes(e, destination, source, size);
    } else {
      e.ir.CreateMemCpy(destination, llvm::Align(16), source, llvm::Align(16), size);
    }
  }
  if (signals) update_barrier(e, e.address(next++, Space::shared), nullptr, nullptr, e.ir.CreateNeg(size));
  if (e.take("L2::cache_hint")) e.operand(next + (has_offsets ? 1 : 0));
}

void copy(Emitter& e) {
  e.require_any({"async"});
  const bool bulk = e.take("bulk");
  if (!e.take_any({"commit_group", "wait_all"}).empty()) return;
  if (e.take("wait_group")) {
    e.take("read");
    e.operand(0);
  } else if (e.take("mbarrier")) {
    e.ignore({"arrive", "b64"});
    e.take_space();  // libcu++ names none, and gives an address in shared memory
    // Without .noinc the arrival is first added to those that are awaited, and so cancels.
    Value* barrier = e.address(0, Space::shared);
    if (e.take("noinc")) update_barrier(e, barrier, e.ir.getInt32(UINT32_MAX), nullptr, nullptr);
  } else if (bulk) {
    bulk_copy(e);
  } else {
    small_copy(e);
  }
}

}  // namespace

void add_asynchronous_instructions(Table& table) {
  table.add({"mbarrier"}, mbarrier);
  table.add({"cp"}, copy);
}

}  // namespace cuferry::lowering::ptx
