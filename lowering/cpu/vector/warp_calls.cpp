// Operand i, and afterwards result i, is a vector at the start of slot i.
#include "lowering/cpu/vector/warp_calls.hpp"

#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "lowering/cpu/vector/matrix/routines.hpp"
#include "lowering/primitives.hpp"
#include "lowering/warp_functions.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

constexpr unsigned slot_bytes = 32 * sizeof(double);
constexpr Align slot_alignment = Align::Constant<32>();

}  // namespace

std::string name_of_vector_form(const Function& warp_function, const Style& style) {
  return (warp_function.getName() + (style.has_mask_registers ? ".avx512" : ".lanes")).str();
}

Function* outline_vector_form(Function& warp_function, const Style& style) {
  Module& module = *warp_function.getParent();
  IRBuilder<> builder(module.getContext());
  Function* form = Function::Create(FunctionType::get(builder.getVoidTy(), builder.getPtrTy(), false),
                                    GlobalValue::InternalLinkage, name_of_vector_form(warp_function, style), module);
  form->setDoesNotThrow();
  form->addParamAttr(0, Attribute::NoAlias);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", form));
  Value* lane = builder.CreateZExt(builder.CreateCall(declare(module, Primitive::lane_index)), builder.getInt64Ty());
  const auto place = [&](unsigned slot, Type* type) {
    return builder.CreateGEP(type, field_address(builder, form->getArg(0), slot * slot_bytes), lane);
  };
  SmallVector<Value*> operands{builder.getInt64(UINT32_MAX)};
  for (const auto [slot, parameter] : enumerate(drop_begin(warp_function.args()))) {
    operands.push_back(builder.CreateLoad(parameter.getType(), place(slot, parameter.getType())));
  }
  CallInst* call = builder.CreateCall(&warp_function, operands);
  for (const auto [slot, type] : enumerate(call->getType()->subtypes())) {
    Value* result = builder.CreateExtractValue(call, slot);
    builder.CreateStore(result, place(slot, type));
  }
  builder.CreateRetVoid();
  inline_warp_calls(*form);
  return form;
}

void emit_warp_call(Lanes& lanes, CallInst& original) {
  Lanes::Builder& builder = lanes.builder;
  auto operands = map_to_vector(drop_begin(original.args()), [&](Value* operand) { return lanes.vector(operand); });
  const std::size_t slots = std::max<std::size_t>(operands.size(), original.getType()->getStructNumElements());
  Value* memory = lanes.scratch(ArrayType::get(builder.getInt8Ty(), slots * slot_bytes));
  for (const auto [slot, operand] : enumerate(operands)) {
    builder.CreateAlignedStore(operand, field_address(builder, memory, slot * slot_bytes), slot_alignment);
  }
  const std::string name = name_of_vector_form(*original.getCalledFunction(), lanes.plan.style);
  builder.CreateCall(original.getModule()->getFunction(name), memory);
  Value* results = PoisonValue::get(lanes.vector_type(original.getType()));
  for (const auto [slot, type] : enumerate(results->getType()->subtypes())) {
    Value* result = builder.CreateAlignedLoad(type, field_address(builder, memory, slot * slot_bytes), slot_alignment);
    results = builder.CreateInsertValue(results, result, slot);
  }
  lanes.release_scratch();
  lanes.define(&original, {results});
}

void inline_warp_calls(Function& function, bool keeps_routines) {
  for (CallInst* call : instructions_of<CallInst>(function)) {
    InlineFunctionInfo inlining;
    if (calls_warp_function(*call) && !(keeps_routines && has_matrix_routine(*call))) InlineFunction(*call, inlining);
  }
}

}  // namespace cuferry::lowering::cpu
