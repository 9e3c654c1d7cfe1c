// lower-primitives: primitives become accesses to the gang and its block, calls of the runtime's services, and
// suspensions. This pass assumes that the vectoriser has already done the warp operations of a vector gang, so those
// that are left belong to single threads, and that an index is wanted for the gang's first lane. It leaves no
// primitive. In a kernel's own body, a thread that fails an assertion exits, so that the others can report theirs.
#include <llvm/ADT/SmallVectorExtras.h>

#include "lowering/cpu/ir/scheduling.hpp"
#include "lowering/cpu/lower/passes.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;
using abi::Block;
using abi::Gang;
using abi::Services;

namespace {

// The shared address of a block's first byte, as on an H100. No object is at 0.
constexpr unsigned first_shared_address = abi::memory_margin;

class CallLowering {
 public:
  CallLowering(CallInst& call, const Options& options, bool is_kernel)
      : call_(call), builder_(&call), options_(options), is_kernel_(is_kernel) {}

  Value* lower(Primitive primitive) {
    switch (primitive) {
      case Primitive::thread_index:
        return along_axis(gang(), offsetof(Gang, thread));
      case Primitive::block_index:
        return along_axis(block(), offsetof(Block, index));
      case Primitive::block_size:
        return along_axis(block(), offsetof(Block, size));
      case Primitive::grid_size:
        return along_axis(block(), offsetof(Block, grid_size));
      case Primitive::cluster_size:
        return along_axis(block(), offsetof(Block, cluster_size));
      case Primitive::lane_index:
        return builder_.CreateAnd(word_at(gang(), offsetof(Gang, rank)), options_.warp_size - 1);
      case Primitive::processor_index:
        return word_at(block(), offsetof(Block, processor));
      case Primitive::processor_count:
        return word_at(block(), offsetof(Block, processor_count));
      case Primitive::static_shared_size:
        return word_at(block(), offsetof(Block, static_shared_bytes));
      case Primitive::dynamic_shared_size:
        return word_at(block(), offsetof(Block, dynamic_shared_bytes));
      case Primitive::is_cooperative:
        return word_at(block(), offsetof(Block, is_cooperative));
      case Primitive::shuffle:
        store_field(builder_, builder_.CreateAnd(argument(2), options_.warp_size - 1), gang(), offsetof(Gang, operand));
        return converge(abi::wait_shuffle);
      case Primitive::ballot:
        return converge(abi::wait_ballot);
      case Primitive::match:
        return converge(abi::wait_match);
      case Primitive::warp_sync:
        return converge(abi::wait_warp);
      case Primitive::active_mask:
        return suspend(abi::wait_step);
      case Primitive::barrier:
      case Primitive::barrier_arrive:
        return suspend(announce_barrier(builder_, primitive, argument(0), argument(1), nullptr));
      case Primitive::barrier_count:
        return suspend(announce_barrier(builder_, primitive, argument(0), argument(1),
                                        builder_.CreateZExt(builder_.CreateIsNotNull(argument(2)), word())));
      case Primitive::grid_sync:
        return suspend(abi::wait_grid);
      case Primitive::sleep:
        return suspend(abi::wait_spin);
      case Primitive::exit:
        return suspend(abi::wait_done);
      case Primitive::trap:
        emit_abandon(builder_, abi::Fault::trap);
        return nullptr;
      case Primitive::clock:  // the device's clock rate is 1 GHz
      case Primitive::nanoseconds:
        return call_runtime(block(), offsetof(Block, nanoseconds), {});
      case Primitive::address_space:
        return call_runtime(block(), offsetof(Block, space_of), {block(), argument(0)});
      case Primitive::is_parameter:
        return is_parameter(argument(0));
      case Primitive::to_shared:
        return builder_.CreateTrunc(builder_.CreatePtrDiff(builder_.getInt8Ty(), argument(0), shared_origin()), word());
      case Primitive::from_shared:
        return builder_.CreatePtrAdd(shared_origin(), builder_.CreateZExt(argument(0), builder_.getInt64Ty()));
      case Primitive::printf:
        return call_service(offsetof(Services, print));
      case Primitive::assert_fail:
        return fail_assertion();
      case Primitive::malloc:
        return call_service(offsetof(Services, allocate));
      case Primitive::free:
        return call_service(offsetof(Services, release));
      case Primitive::runtime_call:
        return call_service(offsetof(Services, runtime_call));
    }
    llvm_unreachable("every primitive has a case");
  }

 private:
  Type* word() { return builder_.getInt32Ty(); }
  Value* argument(unsigned index) const { return call_.getArgOperand(index); }
  Value* gang() { return emit_marker(builder_, Marker::gang); }
  Value* block() { return current_block(builder_); }
  Value* word_at(Value* record, std::size_t offset) { return load_fixed(builder_, word(), record, offset); }
  Value* pointer_at(Value* record, std::size_t offset) {
    return load_fixed(builder_, builder_.getPtrTy(), record, offset);
  }

  Value* along_axis(Value* record, std::size_t offset) {
    return word_at(builder_.CreateGEP(word(), record, argument(0)), offset);
  }

  Value* is_parameter(Value* address) {
    Value* offset =
        builder_.CreatePtrDiff(builder_.getInt8Ty(), address, pointer_at(block(), offsetof(Block, parameters)));
    Value* size = builder_.CreateZExt(word_at(block(), offsetof(Block, parameter_bytes)), offset->getType());
    return builder_.CreateZExt(builder_.CreateICmpULT(offset, size), word());
  }

  Value* shared_origin() {
    return builder_.CreatePtrAdd(pointer_at(block(), offsetof(Block, shared)),
                                 builder_.getInt64(-std::uint64_t{first_shared_address}));
  }

  Value* suspend(std::uint32_t wait) {
    emit_marker(builder_, Marker::suspend, builder_.getInt32(wait));
    return call_.getType()->isVoidTy() ? nullptr : wait_result(builder_, call_.getType());
  }

  Value* converge(std::uint32_t wait) {
    store_field(builder_, argument(0), gang(), offsetof(Gang, members));
    if (call_.arg_size() > 1) {
      store_field(builder_, builder_.CreateZExt(argument(1), builder_.getInt64Ty()), gang(), offsetof(Gang, value));
    }
    return suspend(wait);
  }

  Value* call_runtime(Value* table, std::size_t offset, ArrayRef<Value*> arguments) {
    const auto types = map_to_vector(arguments, [](const Value* value) { return value->getType(); });
    CallInst* call =
        builder_.CreateCall(FunctionType::get(call_.getType(), types, false), pointer_at(table, offset), arguments);
    call->addFnAttr(Attribute::NoCallback);
    return call;
  }

  Value* call_service(std::size_t offset, ArrayRef<Value*> extra = {}) {
    SmallVector<Value*> arguments{pointer_at(block(), offsetof(Block, launch))};
    append_range(arguments, call_.args());
    append_range(arguments, extra);
    return call_runtime(pointer_at(block(), offsetof(Block, services)), offset, arguments);
  }

  Value* fail_assertion() {
    const auto lane = call_.getOperandBundle(gang_bundle);
    Value* thread = field_address(builder_, lane ? lane->Inputs[0].get() : gang(), offsetof(Gang, thread));
    call_service(offsetof(Services, report_assertion),
                 {field_address(builder_, block(), offsetof(Block, index)), thread});
    if (!is_kernel_) {
      emit_abandon(builder_, abi::Fault::assertion);
      return nullptr;
    }
    store_field(builder_, builder_.getInt32(static_cast<std::uint32_t>(abi::Fault::assertion)), block(),
                offsetof(Block, fault));
    if (auto* end = dyn_cast<UnreachableInst>(call_.getNextNode())) {
      IRBuilder<>(end).CreateRetVoid();
      end->eraseFromParent();
    }
    return nullptr;
  }

  CallInst& call_;
  IRBuilder<> builder_;
  const Options& options_;
  bool is_kernel_;
};

}  // namespace

void lower_primitives(Function& function, const Options& options, bool is_kernel) {
  for (CallInst* call : instructions_of<CallInst>(function)) {
    const auto primitive = called_primitive(*call);
    if (primitive) replace_instruction(*call, CallLowering(*call, options, is_kernel).lower(*primitive));
  }
}

}  // namespace cuferry::lowering::cpu
