// A register whose lanes do not lie side by side in memory goes through scratch memory.
#include "lowering/cpu/vector/matrix/calls.hpp"

#include "lowering/cpu/vector/matrix/routines.hpp"
#include "lowering/primitives.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

class MatrixCall {
 public:
  MatrixCall(Lanes& lanes, CallInst& original)
      : lanes_(lanes), builder_(lanes.builder), original_(original), first_(first_register_of(original)) {
    const auto product = called_product(original);
    const auto move = called_sums_move(original);
    const auto load = move ? move->layout : called_load(original);
    const bool has_doubles = product ? product->d == "f64" : load && load->element_bytes == 8;
    register_ = lanes.vector_type(builder_.getIntNTy(has_doubles ? 64 : 32));
    inputs_ = move && move->stores ? original.arg_size() : first_;
    if (product)
      inputs_ += product->registers_of_a() + product->registers_of_b() + product->registers_of_sums(product->c);
  }

  void emit() {
    // What may run lane by lane comes first, since that takes scratch memory too.
    SmallVector<Value*, 32> arguments = source_of_matrix();
    for (Value* operand : drop_begin(original_.args(), first_))
      arguments.push_back(is_side_by_side(operand) ? lanes_.base(operand) : lanes_.vector(operand));
    SmallVector<std::pair<Value*, Value*>> scattered;
    for (const auto [index, argument] : enumerate(arguments)) {
      if (!argument->getType()->isVectorTy()) continue;
      Value* memory = lanes_.scratch(register_);
      if (index + (original_.arg_size() - arguments.size()) >= inputs_) {
        scattered.emplace_back(memory, argument);
      } else if (argument->getType()->isPtrOrPtrVectorTy()) {
        store(builder_.CreateMaskedGather(register_, argument, Align(4), active()), memory);
      } else if (auto* known = dyn_cast<Constant>(argument); known && known->isNullValue()) {
        memory = zeros();
      } else {
        store(argument, memory);
      }
      argument = memory;
    }
    const ArrayRef<Type*> results = original_.getType()->subtypes();
    for (std::size_t i = 0; i < results.size(); ++i) arguments.push_back(lanes_.scratch(register_));
    call_matrix_routine(builder_, *original_.getCalledFunction(), arguments);
    for (const auto& [memory, addresses] : scattered)
      builder_.CreateMaskedScatter(load(register_, memory), addresses, Align(4), active());
    if (!results.empty()) define_results(ArrayRef(arguments).take_back(results.size()));
    lanes_.release_scratch();
  }

 private:
  Value* active() { return lanes_.to_conditions(lanes_.mask); }
  Value* load(Type* type, Value* memory) { return builder_.CreateAlignedLoad(type, memory, Align(32)); }
  void store(Value* vector, Value* memory) { builder_.CreateAlignedStore(vector, memory, Align(32)); }

  bool is_side_by_side(Value* operand) const {
    const Shape shape = lanes_.shape(operand);
    return operand->getType()->isPointerTy() && shape.is_linear() && shape.exact &&
           shape.stride == register_->getScalarSizeInBits() / 8;
  }

  Value* zeros() {
    Module& module = *original_.getModule();
    Type* type = ArrayType::get(builder_.getInt64Ty(), matrix_lanes);
    return module.getOrInsertGlobal("cpu.zeros", type, [&] {
      auto* variable = new GlobalVariable(module, type, true, GlobalValue::InternalLinkage,
                                          Constant::getNullValue(type), "cpu.zeros");
      variable->setAlignment(Align(64));
      return variable;
    });
  }

  SmallVector<Value*, 32> source_of_matrix() {
    if (first_ == 1) return {};
    if (first_ == 2) {
      Value* shared =
          builder_.CreateCall(declare(*original_.getModule(), Primitive::from_shared), builder_.getInt32(0));
      Value* operand = original_.getArgOperand(1);
      if (is_side_by_side(operand)) return {shared, lanes_.base(operand)};
      // The routine reads for every lane, so one that is absent must not give it a wild address.
      Value* addresses = lanes_.vector(operand);
      return {shared, builder_.CreateSelect(active(), addresses, Constant::getNullValue(addresses->getType()))};
    }
    // PTX asks for the same pointer and stride in all lanes.
    Value* index = builder_.CreateBinaryIntrinsic(Intrinsic::cttz, lanes_.mask, builder_.getTrue());
    Lanes::Lane lane(lanes_, builder_.CreateZExt(index, builder_.getInt64Ty()), nullptr);
    Value* start = builder_.CreatePointerBitCastOrAddrSpaceCast(lane[original_.getArgOperand(1)], builder_.getPtrTy());
    return {start, lane[original_.getArgOperand(2)]};
  }

  void define_results(ArrayRef<Value*> places) {
    Value* results = PoisonValue::get(lanes_.vector_type(original_.getType()));
    for (const auto [index, type, place] : enumerate(results->getType()->subtypes(), places))
      results = builder_.CreateInsertValue(results, load(type, place), index);
    lanes_.define(&original_, {results});
  }

  Lanes& lanes_;
  Lanes::Builder& builder_;
  CallInst& original_;
  const unsigned first_;
  unsigned inputs_;  // how many of the call's arguments are not the addresses of results
  Type* register_;
};

}  // namespace

void emit_matrix_call(Lanes& lanes, CallInst& original) { MatrixCall(lanes, original).emit(); }

}  // namespace cuferry::lowering::cpu
