// define-matrix-routines: a routine is only declared while kernels are lowered, so that it needs no gang, and LLVM's
// optimiser leaves its order of loads and shuffles alone. This pass assumes that those passes are over, and leaves a
// body for each routine that is still called.
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/Module.h>

#include <algorithm>

#include "lowering/cpu/lower/passes.hpp"
#include "lowering/cpu/lower/processor.hpp"
#include "lowering/cpu/vector/matrix/passes.hpp"
#include "lowering/cpu/vector/matrix/routines.hpp"
#include "lowering/warp_functions.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

constexpr StringLiteral routine_prefix = "cpu.matrix.";
constexpr char routine_attribute[] = "cuferry-matrix-routine";

}  // namespace

bool has_matrix_routine(const Instruction& instruction) {
  if (const auto product = called_product(instruction))
    return is_contained({"f16", "bf16", "tf32", "f64", "s8", "u8"}, product->a) &&
           (product->a == product->b || product->d == "s32");
  return called_load(instruction) || called_sums_move(instruction);
}

unsigned first_register_of(const CallInst& call) {
  if (called_product(call)) return 1;
  const auto load = called_load(call);
  return load && load->line_tiles == 0 ? 2 : 3;
}

void call_matrix_routine(IRBuilderBase& builder, const Function& warp_function, ArrayRef<Value*> arguments) {
  const StringRef description = warp_function.getFnAttribute(warp_function_attribute).getValueAsString();
  Function& caller = *builder.GetInsertBlock()->getParent();
  std::string name = (routine_prefix + description + " " + Twine(arguments.size())).str();
  if (has_extensions(caller)) name += " extended";
  std::replace(name.begin(), name.end(), ' ', '.');
  const auto types = map_to_vector(arguments, [](const Value* argument) { return argument->getType(); });
  auto* routine = cast<Function>(
      caller.getParent()->getOrInsertFunction(name, FunctionType::get(builder.getVoidTy(), types, false)).getCallee());
  routine->addFnAttr(routine_attribute, description);
  routine->setDoesNotThrow();
  for (const char* attribute : {"target-cpu", "target-features"}) {
    if (has_extensions(caller) && caller.hasFnAttribute(attribute))
      routine->addFnAttr(caller.getFnAttribute(attribute));
  }
  builder.CreateCall(routine, arguments);
}

void define_matrix_routines(Module& module, Machine& machine) {
  for (Function& routine : module) {
    if (!routine.hasFnAttribute(routine_attribute) || routine.use_empty()) continue;
    const StringRef description = routine.getFnAttribute(routine_attribute).getValueAsString();
    routine.setLinkage(GlobalValue::InternalLinkage);
    IRBuilder<> builder(BasicBlock::Create(module.getContext(), "", &routine));
    builder.SetInsertPoint(builder.CreateRetVoid());
    const SmallVector<Value*> parameters(make_pointer_range(routine.args()));
    if (const auto product = MatrixProduct::from(description)) {
      write_product(builder, *product, parameters, machine);
    } else if (const auto load = MatrixLoad::from(description)) {
      write_load(builder, *load, parameters);
    } else if (const auto move = SumsMove::from(description)) {
      write_move(builder, *move, parameters);
    }
    lower_dot_products(routine, machine);
    machine.run("early-cse", routine);
  }
}

}  // namespace cuferry::lowering::cpu
