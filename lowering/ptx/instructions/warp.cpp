// Shuffles, votes and reductions across a warp. The old forms without .sync act on the lanes that are active.
#include "lowering/ptx/instructions/numbers.hpp"

namespace cuferry::lowering::ptx {
namespace {

Value* members_of(Emitter& e, unsigned index) {
  return e.take("sync") ? e.read_members(index) : e.call(Primitive::active_mask);
}

Value* ballot(Emitter& e, Value* members, Value* predicate) {
  return e.call(Primitive::ballot, {members, e.resize(predicate, 32)});
}

// The members that have not exited.
Value* present(Emitter& e, Value* members) { return ballot(e, members, e.ir.getTrue()); }

void shuffle(Emitter& e) {
  auto& ir = e.ir;
  Value* members = members_of(e, 4);
  const llvm::StringRef mode = e.require_any({"up", "down", "bfly", "idx"});
  e.require_any({"b32"});
  const unsigned lane_bits = e.options.warp_size - 1;
  Value* lane = e.call(Primitive::lane_index);
  Value* b = ir.CreateAnd(e.read(2, u32), lane_bits);
  Value* c = e.read(3, u32);
  Value* segment = ir.CreateAnd(ir.CreateLShr(c, 8), lane_bits);
  Value* within = ir.CreateXor(segment, lane_bits);
  Value* first = ir.CreateAnd(lane, segment);
  Value* bound = ir.CreateOr(first, ir.CreateAnd(c, within));
  Value* source = mode == "up"     ? ir.CreateSub(lane, b)
                  : mode == "down" ? ir.CreateAdd(lane, b)
                  : mode == "bfly" ? ir.CreateXor(lane, b)
                                   : ir.CreateOr(first, ir.CreateAnd(b, within));
  Value* in_range = mode == "up" ? ir.CreateICmpSGE(source, bound) : ir.CreateICmpSLE(source, bound);
  Value* value = e.read(1, u32);
  e.write_pair(e.call(Primitive::shuffle, {members, value, ir.CreateSelect(in_range, source, lane)}), u32, in_range);
}

void vote(Emitter& e) {
  auto& ir = e.ir;
  Value* members = members_of(e, 2);
  const llvm::StringRef mode = e.require_any({"all", "any", "uni", "ballot"});
  e.require_any({"pred", "b32"});
  Value* predicate = e.read(1, pred);
  if (mode == "ballot") return e.write(0, ballot(e, members, predicate), u64);
  const auto nobody = [&](Value* says) { return ir.CreateIsNull(ballot(e, members, says)); };
  if (mode == "any") return e.write(0, ir.CreateNot(nobody(predicate)), pred);
  Value* all = nobody(ir.CreateNot(predicate));
  e.write(0, mode == "all" ? all : ir.CreateOr(all, nobody(predicate)), pred);
}

void match(Emitter& e) {
  Value* members = members_of(e, 2);
  Value* value = e.resize(e.read(1, e.take_type(Type::untyped, 32)), 64);
  Value* peers = e.call(Primitive::match, {members, value});
  if (e.require_any({"any", "all"}) == "any") return e.write(0, peers, u64);
  Value* all = e.ir.CreateICmpEQ(peers, present(e, members));
  e.write_pair(e.ir.CreateSelect(all, peers, e.ir.getInt64(0)), u64, all);
}

// Folds the members' values by pointer jumping: each lane links to the next member, and doubles its reach each round.
void reduce(Emitter& e) {
  auto& ir = e.ir;
  Value* members = members_of(e, 2);
  const llvm::StringRef how = e.require_any({"add", "min", "max", "and", "or", "xor"});
  const Type type = e.take_type(Type::integers, 32, 32);
  const auto lowest = [&](Value* lanes) {
    return e.resize(ir.CreateBinaryIntrinsic(llvm::Intrinsic::cttz, lanes, ir.getFalse()), 32);
  };
  Value* lanes = present(e, members);
  Value* lane = e.call(Primitive::lane_index);
  Value* next = lowest(ir.CreateAnd(lanes, ir.CreateShl(constant(lanes, -2), e.resize(lane, 64))));
  Value* total = e.read(1, type);
  for (unsigned reach = 1; reach < e.options.warp_size; reach *= 2) {
    Value* has_next = ir.CreateICmpULT(next, ir.getInt32(64));
    Value* source = ir.CreateSelect(has_next, next, lane);
    Value* other = e.call(Primitive::shuffle, {members, total, source});
    Value* combined = how == "add"                   ? ir.CreateAdd(total, other)
                      : how == "min" || how == "max" ? integer_extreme(e, how, total, other, type.is_signed())
                                                     : combine_bits(e, how, total, other);
    total = ir.CreateSelect(has_next, combined, total);
    if (2 * reach < e.options.warp_size) next = e.call(Primitive::shuffle, {members, next, source});
  }
  e.write(0, e.call(Primitive::shuffle, {members, total, lowest(lanes)}), type);
}

void active_mask(Emitter& e) {
  e.require_any({"b32"});
  e.write(0, e.call(Primitive::active_mask), u64);
}

void elect(Emitter& e) {
  Value* lanes = present(e, members_of(e, 1));
  Value* leader = e.resize(e.ir.CreateBinaryIntrinsic(llvm::Intrinsic::cttz, lanes, e.ir.getFalse()), 32);
  e.write_pair(leader, u32, e.ir.CreateICmpEQ(leader, e.call(Primitive::lane_index)));
}

}  // namespace

void add_warp_instructions(Table& table) {
  table.add({"shfl"}, shuffle);
  table.add({"vote"}, vote);
  table.add({"match"}, match);
  table.add({"redux"}, reduce);
  table.add({"activemask"}, active_mask);
  table.add({"elect"}, elect);
}

}  // namespace cuferry::lowering::ptx
