// use-matrix-units: matrix primitives become MFMA or WMMA instructions. This pass assumes a module that is linked with
// its libraries, and simplifies it first, so that fragments are values. Products that the architecture has no
// instruction for stay calls, for inline-slow-products. The others do only where the warps of a wave are apart.
//
// In matrix/, regions finds where a wave is whole, groups fits products to the hardware's shape, and rewriter replaces
// them, with loads and lanes to bring each element to the place that units gives it.
#include <llvm/IR/ValueHandle.h>

#include "lowering/amd/matrix/rewriter.hpp"
#include "lowering/amd/matrix/units.hpp"
#include "lowering/amd/passes.hpp"
#include "lowering/amd/support.hpp"
#include "lowering/functions.hpp"
#include "lowering/warp_functions.hpp"

namespace cuferry::lowering::amd {

using namespace llvm;

namespace {

// Gives each field one value, made by `field_at`, and the struct's other users a struct of those.
void take_struct_apart(Instruction& whole, function_ref<Value*(IRBuilder<>&, unsigned)> field_at) {
  const SmallVector<Use*> uses(make_pointer_range(whole.uses()));
  IRBuilder<> builder(whole.getParent(), *whole.getInsertionPointAfterDef());
  SmallVector<Value*> fields;
  for (unsigned i = 0; i < whole.getType()->getStructNumElements(); ++i) fields.push_back(field_at(builder, i));
  Value* rebuilt = nullptr;
  SmallVector<Instruction*> replaced;
  for (Use* use : uses) {
    if (auto* part = dyn_cast<ExtractValueInst>(use->getUser()); part && part->getNumIndices() == 1) {
      part->replaceAllUsesWith(fields[part->getIndices()[0]]);
      replaced.push_back(part);
      continue;
    }
    if (!rebuilt) {
      rebuilt = PoisonValue::get(whole.getType());
      for (const auto [i, field] : enumerate(fields)) rebuilt = builder.CreateInsertValue(rebuilt, field, i);
    }
    use->set(rebuilt);
  }
  for (Instruction* part : replaced) part->eraseFromParent();
}

// The optimiser moves the instructions that take a result apart, even through phis.
void expose_registers(Function& function) {
  SmallVector<PHINode*> phis;
  for (PHINode* phi : instructions_of<PHINode>(function)) {
    if (phi->getType()->isStructTy()) phis.push_back(phi);
  }
  for (PHINode* phi : phis) {
    take_struct_apart(*phi, [&](IRBuilder<>&, unsigned i) {
      PHINode* field = IRBuilder<>(phi).CreatePHI(phi->getType()->getStructElementType(i), 2);
      for (const auto [value, from] : zip(phi->incoming_values(), phi->blocks())) {
        field->addIncoming(IRBuilder<>(from->getTerminator()).CreateExtractValue(value, i), from);
      }
      return field;
    });
    phi->eraseFromParent();
  }
  for (CallInst* call : instructions_of<CallInst>(function)) {
    if (!called_product(*call) && !called_load(*call)) continue;
    take_struct_apart(*call, [&](IRBuilder<>& builder, unsigned i) { return builder.CreateExtractValue(call, i); });
  }
}

// LLVM infers the spaces of pointers that are loaded from, so each of wmma's pointers is, for a moment.
void infer_spaces_of_loads(Function& function, Machine& machine) {
  SmallVector<std::pair<CallInst*, LoadInst*>> probes;
  for (CallInst* call : instructions_of<CallInst>(function)) {
    if (!called_load(*call) || !call->getArgOperand(1)->getType()->isPointerTy()) continue;
    IRBuilder<> builder(call);
    probes.emplace_back(call, builder.CreateLoad(builder.getInt8Ty(), call->getArgOperand(1)));
  }
  machine.run("infer-address-spaces", function);
  for (const auto& [call, probe] : probes) {
    call->setArgOperand(
        1, IRBuilder<>(call).CreateAddrSpaceCast(probe->getPointerOperand(), call->getArgOperand(1)->getType()));
    probe->eraseFromParent();
  }
}

void rewrite_products(Function& function, const Architecture& architecture, Machine& machine) {
  const auto has_unit = [&](const Instruction& instruction) {
    const auto product = called_product(instruction);
    return product && matrix::find_unit(architecture, *product);
  };
  if (function.hasOptNone() || none_of(instructions(function), has_unit)) return;
  machine.run("early-cse,lower-switch,loop-simplify,break-crit-edges", function);
  expose_registers(function);
  infer_spaces_of_loads(function, machine);
  machine.run("lcssa", function);
  const auto regions = matrix::make_regions(function, architecture.wave_size, machine, has_unit);
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  const Machine::UniformValues uniform = machine.uniform_values(function);
  for (const matrix::WaveRegion& region : regions) {
    matrix::rewrite_region(region, architecture, {dominators, loops, uniform});
  }
  machine.run("adce", function);
  // This keeps the SLP vectoriser out, which would hold the results of all products until the last.
  function.addFnAttr(Attribute::NoImplicitFloat);
}

}  // namespace

void use_matrix_units(Module& module, Functions& library, const Options& options, Machine& machine) {
  const Architecture architecture = architecture_of(options);
  const auto has_unit = [&](const Function& function) {
    const auto product = product_in(function);
    return product && matrix::find_unit(architecture, *product);
  };
  const bool uses_units = any_of(module, has_unit);
  SmallVector<Function*> kept;
  for (Function* function : definitions(module)) {
    if (has_unit(*function) || (uses_units && load_in(*function))) {
      // The optimiser changes the parameters of an internal function.
      function->setLinkage(GlobalValue::ExternalLinkage);
      function->addFnAttr(Attribute::NoInline);
      kept.push_back(function);
    } else if (load_in(*function)) {
      always_inline(*function);
    } else if (is_warp_function(*function)) {
      function->addFnAttr(Attribute::NoInline);
    }
  }
  if (!uses_units) return;
  simplify_amdgpu(module, library, machine);
  for (Function* function : definitions(module)) rewrite_products(*function, architecture, machine);
  for (Function* function : kept) {
    function->setLinkage(GlobalValue::InternalLinkage);
    if (load_in(*function)) always_inline(*function);
  }
}

}  // namespace cuferry::lowering::amd
